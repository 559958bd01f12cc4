"""Which tables merely lie among the inputs: a site's data, a crawler's index, what a library saves beside its rows."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from htmlmill.job.looks import Look, Unfit
from htmlmill.job.units import Unit
from htmlmill.options import Options
from htmlmill.sources.folders import mirror_host
from htmlmill.sources.html import Holds
from htmlmill.sources.kinds import by_name
from htmlmill.sources.reader import FORMATS
from htmlmill.sources.roles import is_vague_name
from htmlmill.sources.types import Source
from htmlmill.workers.executor import Failed


class Stray(NamedTuple):
    reason: str
    note: str = ""
    """What the user must be told, because it may hold pages."""
    among_its_kind: bool = False
    """It is a stray even among tables like it. Otherwise that is a fault in one file of a data set."""


class Strays:
    """A verdict rests on names and contents alone, so that every run and every part of a job comes to the same."""

    def __init__(self, units: list[Unit], known: Collection[str], options: Options) -> None:
        """`known` names the files that have rows in the output. None of them is ever a stray."""
        self._units, self._known, self._options = units, known, options
        self._among_pages = any(it.is_page_file and not it.doubtful for unit in units for it in unit.sources)
        self._is_mixed = len({_family(unit.first) for unit in units}) > 1

    def is_possible(self, source: Source) -> bool:
        if source.is_page_file or source.name in self._known:
            return False
        return source.doubtful or (self._is_mixed and FORMATS[source.kind].may_lack_pages)

    def find(self, outcomes: Mapping[str, Look | Failed]) -> dict[str, Stray]:
        """If no other input has pages, what these lack is the job's error."""
        firsts = {unit.first.name: unit.first for unit in self._units}
        verdicts = {
            name: self._verdict(firsts[name], it) for name, it in outcomes.items() if self.is_possible(firsts[name])
        }
        lacking = {name: verdict for name, verdict in verdicts.items() if verdict}
        others = [
            unit for unit in self._units if unit.first.name not in lacking and self._may_give_rows(unit, outcomes)
        ]
        kinds = {_family(unit.first) for unit in others}
        if not kinds:  # The likeliest tables are the ones to complain of.
            unlikely = {name: it for name, it in lacking.items() if it.among_its_kind and not it.note}
            return unlikely if len(unlikely) < len(lacking) else {}
        return {name: it for name, it in lacking.items() if it.among_its_kind or kinds - {_family(firsts[name])}}

    def _may_give_rows(self, unit: Unit, outcomes: Mapping[str, Look | Failed]) -> bool:
        if unit.first.is_page_file:
            return any(not it.doubtful for it in unit.sources)
        if isinstance(outcome := outcomes.get(unit.first.name), Look):
            return not outcome.inspection.is_empty
        return unit.needs_work or unit.first.name in self._known

    def _verdict(self, source: Source, outcome: Look | Failed) -> Stray | None:
        # What lies in a site's folder is taken to be the site's own data, unless it holds whole pages.
        in_site = self._among_pages and source.doubtful and bool(mirror_host(source.name.rpartition("/")[0]))
        least = Holds.PAGES if in_site else Holds.MARKUP
        if isinstance(outcome, Failed):
            if isinstance(outcome, Unfit) and source.doubtful and outcome.holds < least and (source.walked or in_site):
                return Stray("other file", among_its_kind=outcome.is_list or in_site)
            return None
        if outcome.inspection.roles:
            is_other = outcome.inspection.is_empty or (source.walked and outcome.sample.get("", least) < least)
            return Stray("other file", among_its_kind=True) if is_other and outcome.sample else None
        if not outcome.html_columns:
            found = [name for name, it in outcome.sample.items() if it >= least]
            if found and not source.walked:
                return None
            remedy = "name its column with --html-column, which takes no nested field, or use --exclude"
            note = f"it has HTML in {found[0]!r}; {remedy}" if found else ""
            return Stray("table without HTML", note, source.doubtful)
        if not source.doubtful or not source.walked or self._options.html_column:
            return None
        seen = [outcome.sample[name] for name in outcome.html_columns if name in outcome.sample]
        is_too_little = bool(seen) and max(seen) < least
        if is_too_little and (in_site or all(map(is_vague_name, outcome.html_columns))):
            return Stray("table without HTML")
        return None


def _family(source: Source) -> tuple[str, bool]:
    """The files of one data set have one format, and not `.jsonl` in some names and `.json` in others."""
    guess = by_name(source.name.rpartition("/")[2])
    return source.kind, guess.is_table and guess.doubtful
