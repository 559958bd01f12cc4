"""Which files merely lie among the inputs: a mirror's assets, a site's data, a crawler's index, another output."""

import os
from collections.abc import Collection, Mapping
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from htmlmill.job.inspect_tasks import TableFacts, Unfit
from htmlmill.job.units import Unit
from htmlmill.options import Options
from htmlmill.output.footer import Recipe
from htmlmill.output.shards import SHARD_NAME, Shard
from htmlmill.sources.formats.files import is_page
from htmlmill.sources.html import Holds
from htmlmill.sources.kinds import MAYBE_PAGE, OTHER, by_content, by_name
from htmlmill.sources.listing.find import Listing, no_pages
from htmlmill.sources.listing.identify import heads_of, skip
from htmlmill.sources.reader import FORMATS
from htmlmill.sources.roles import is_vague_name
from htmlmill.sources.types import Source
from htmlmill.urls.mirrors import mirror_host
from htmlmill.workers.executor import Failed


def decide_kinds(listing: Listing, shards: list[Shard], options: Options) -> None:
    """Settles the format of doubtful files by their first bytes, and takes those that are no input off the listing.

    Files that the output has seen as they are now are not opened again.
    """
    doubtful = [source for source in listing.sources.values() if source.doubtful]
    footers = [shard.footer for shard in shards] if doubtful else []
    recipe = Recipe.of(options)
    tables = {footer.first_name: footer.kind for footer in footers if footer.rows_read and not footer.of_page_files}
    seen = {
        record[:3]: footer
        for footer in footers
        if footer.of_page_files and footer.fits(recipe)
        for record in footer.files
    }
    # Else a README beside tables would bring the columns of page files along, and with them ids that are strings.
    is_among_tables = bool(doubtful) and any(not source.is_page_file for source in listing.sources.values())
    known = {record.name for footer in footers for record in footer.files} if is_among_tables else set()
    new = []
    for source in doubtful:
        # A table known only by its first bytes stays one, or damage to them would leave its old rows in, unremarked.
        if source.name in tables:
            source.kind, source.doubtful = tables[source.name], False
        elif source.is_page_file and (footer := seen.get((source.name, source.size, source.mtime))):
            if source.name in footer.problems:
                new.append(source)
        elif source.is_page_file and source.walked and by_name(os.path.basename(source.location)) == MAYBE_PAGE:
            new.append(source)
    for storage, group in groupby(new, attrgetter("storage")):
        sources = list(group)
        for source, head in zip(sources, heads_of(storage, [source.location for source in sources]), strict=True):
            if isinstance(head, OSError):  # Its reader will say so.
                continue
            kind = by_content(os.path.basename(source.location), MAYBE_PAGE, head, options)
            if is_among_tables and kind == MAYBE_PAGE and not is_page(head) and source.name not in known:
                kind = OTHER
            if kind.format:
                source.kind, source.doubtful = kind.format, kind.doubtful
            else:
                del listing.sources[source.location]
                skip(listing, source.location, kind, source.base + "/")
    if not listing.sources:
        raise no_pages(listing, doubtful[0].location)


class NonInput(NamedTuple):
    reason: str
    note: str = ""
    """What the user must be told, because it may hold pages."""
    among_its_kind: bool = False
    """It is no input even among tables of its format. If False, that would be a fault in one file of a data set."""


class NonInputFinder:
    """Finds the tables that are no input.

    A verdict rests on names and contents alone, so that every run and every part of a job comes to the same.
    """

    def __init__(self, units: list[Unit], known: Collection[str], options: Options) -> None:
        """`known` names the files that have rows in the output. Each of them stays an input."""
        self._units, self._known, self._options = units, known, options
        self._among_pages = any(
            source.is_page_file and not source.doubtful for unit in units for source in unit.sources
        )
        self._is_mixed = len({_family(unit.first) for unit in units}) > 1

    def is_possible(self, source: Source) -> bool:
        if source.is_page_file or source.name in self._known:
            return False
        return source.doubtful or (self._is_mixed and FORMATS[source.kind].may_lack_pages)

    def find(self, outcomes: Mapping[str, TableFacts | Failed]) -> dict[str, NonInput]:
        """The tables that are no input, by name. If no other input has pages, what these lack is the job's error."""
        firsts = {unit.first.name: unit.first for unit in self._units}
        verdicts = {
            name: self._verdict(firsts[name], outcome)
            for name, outcome in outcomes.items()
            if self.is_possible(firsts[name])
        }
        lacking = {name: verdict for name, verdict in verdicts.items() if verdict}
        others = [
            unit for unit in self._units if unit.first.name not in lacking and self._may_give_rows(unit, outcomes)
        ]
        kinds = {_family(unit.first) for unit in others}
        if not kinds:  # The likeliest tables are the ones to complain of.
            unlikely = {
                name: verdict for name, verdict in lacking.items() if verdict.among_its_kind and not verdict.note
            }
            return unlikely if len(unlikely) < len(lacking) else {}
        return {
            name: verdict
            for name, verdict in lacking.items()
            if verdict.among_its_kind or kinds - {_family(firsts[name])}
        }

    def _may_give_rows(self, unit: Unit, outcomes: Mapping[str, TableFacts | Failed]) -> bool:
        if unit.first.is_page_file:
            return any(not source.doubtful for source in unit.sources)
        if isinstance(outcome := outcomes.get(unit.first.name), TableFacts):
            return not outcome.inspection.is_empty
        return unit.needs_work or unit.first.name in self._known

    def _verdict(self, source: Source, outcome: TableFacts | Failed) -> NonInput | None:
        # What lies in a site's folder is taken to be the site's own data, unless it holds whole pages.
        in_site = self._among_pages and source.doubtful and bool(mirror_host(source.name.rpartition("/")[0]))
        least = Holds.PAGES if in_site else Holds.MARKUP
        if isinstance(outcome, Failed):
            if isinstance(outcome, Unfit) and source.doubtful and outcome.holds < least and (source.walked or in_site):
                return NonInput("other file", among_its_kind=outcome.is_list or in_site)
            return None
        if outcome.inspection.roles:
            is_other = outcome.inspection.is_empty or (source.walked and outcome.sample.get("", least) < least)
            return NonInput("other file", among_its_kind=True) if is_other and outcome.sample else None
        if not outcome.html_columns:
            found = [name for name, holds in outcome.sample.items() if holds >= least]
            if found and not source.walked:
                return None
            remedy = "name its column with --html-column, or use --exclude"
            note = f"it has HTML in {found[0]!r}; {remedy}" if found else ""
            return NonInput("table without HTML", note, source.doubtful)
        if not source.doubtful or not source.walked or self._options.html_column:
            return None
        seen = [outcome.sample[name] for name in outcome.html_columns if name in outcome.sample]
        is_too_little = bool(seen) and max(seen) < least
        if is_too_little and (in_site or all(map(is_vague_name, outcome.html_columns))):
            return NonInput("table without HTML")
        return None


def _family(source: Source) -> tuple[str, bool]:
    """A key that the files of one data set share.

    They have one format, and not `.jsonl` in some names and `.json` in others.
    """
    guess = by_name(source.name.rpartition("/")[2])
    return source.kind, guess.is_table and guess.doubtful


def other_outputs(
    units: list[Unit], outcomes: dict[str, TableFacts | Failed], known: set[str], non_inputs: dict[str, NonInput]
) -> dict[str, NonInput]:
    """The shards of other outputs that lie among the inputs.

    Shards of htmlmill are input only where there is no other. `run . -o second` must not read `first` as well.
    """
    outputs = {
        name for name, outcome in outcomes.items() if isinstance(outcome, TableFacts) and outcome.inspection.is_output
    }
    sources = (source for unit in units for source in unit.sources if not (source.doubtful and source.is_page_file))
    names = (source.name for source in sources if source.name not in non_inputs)
    if all(name in outputs or SHARD_NAME.fullmatch(name.rpartition("/")[2]) for name in names):
        return {}
    walked = {unit.first.name for unit in units if unit.first.walked}
    return dict.fromkeys(outputs & walked - known, NonInput("output of htmlmill"))
