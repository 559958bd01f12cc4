"""What `curate` did, and what its user must be told."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from htmlmill.corpus.engine.rows import REASON, Ledger, Rows
from htmlmill.corpus.engine.steps import Notes, Step
from htmlmill.terminal import counted, listed


@dataclass
class CommandSummary:
    """What the summaries of all these commands have."""

    output: str
    details: dict[str, str] = field(default_factory=dict)
    """The lines below the first, by their titles."""
    warnings: list[str] = field(default_factory=list)
    refused: str = ""
    """Why nothing was written."""
    seconds: float = 0

    @property
    def exit_status(self) -> int:
        return int(bool(self.refused))

    def headline(self) -> str:
        raise NotImplementedError

    def lines(self) -> list[str]:
        return [self.headline(), *(f"  {title}: {text}" for title, text in self.details.items() if text)]

    def add_notes(self, steps: Iterable[Step], ledger: Ledger) -> None:
        for notes in (step.summarize(ledger) for step in steps if step.summarize):
            vars(self).update(notes.fields)
            self.details |= notes.lines
            self.warnings += notes.warnings


@dataclass
class CorpusSummary(CommandSummary):
    """What `curate` did. `rows_in` is `rows_out` plus all that were dropped."""

    rows_in: int = 0
    rows_out: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    """Rows, by reason."""
    kept_last_good: int = 0
    """Pages whose row is an older one, because the newest fetch failed."""
    trimmed_pages: int = 0
    """Pages that have lost template lines."""
    placeholder_sites: dict[str, int] = field(default_factory=dict)
    """Sites that have lately sent one notice in place of many pages, each with the number of such rows."""
    unordered: int = 0
    """Pages with two different responses of which neither is surely the newer."""
    superseded_by_id: int = 0
    """Rows with no URL that gave way to a newer row with their id."""
    tables_kept_apart: list[str] = field(default_factory=list)
    """Tables without URLs that give the same ids to different pages. Their keys start with these names."""
    unchecked_opt_outs: int = 0
    """Rows that were stored with neither `robots` nor the page, so that its `<meta>` cannot be read."""
    removed_lines: int = 0
    """Lines that C4's rules removed from the pages that passed `--quality`."""
    masked: dict[str, int] = field(default_factory=dict)
    """Addresses in the corpus, by kind."""
    previous_rows: int | None = None
    """The rows of the corpus that was there before."""

    def headline(self) -> str:
        place = f"would be in {self.output}" if self.refused else f"in {self.output}"
        return f"{counted(self.rows_out, 'page')} {place} (from {counted(self.rows_in, 'row')}; {self.seconds:.1f} s)"


def _count_drops(rows: Rows) -> None:
    rows.count("dropped", rows.dropped()[REASON])


def _summarize_drops(ledger: Ledger) -> Notes:
    dropped = dict(sorted(ledger.counts["dropped"].items()))
    return Notes({"dropped": dropped}, {"dropped": listed(dropped)})


COUNT_DROPS = Step([], count=_count_drops, summarize=_summarize_drops)
"""Counts the dropped rows by reason. It may stand first in a list of steps, to put its line first in the summary."""
