"""What `curate` and `diff` did."""

import json
import sys
from dataclasses import dataclass, field

from htmlmill.options import Options
from htmlmill.terminal import counted, listed, printable, say


@dataclass
class CorpusSummary:
    """`rows_in` is `rows_out` plus all that were dropped."""

    output: str
    rows_in: int = 0
    rows_out: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    """Rows, by reason."""
    kept_last_good: int = 0
    """Pages whose row is an older one, because the newest fetch failed."""
    superseded_by_id: int = 0
    """Rows with no URL that gave way to a newer row with their id."""
    unchecked_opt_outs: int = 0
    """Rows from release 0.1.0 that were stored without the page, so that its `<meta>` cannot be read."""
    previous_rows: int | None = None
    """Those of the corpus that was there before."""
    refused: str = ""
    """Why nothing was written."""
    seconds: float = 0

    @property
    def exit_status(self) -> int:
        return int(bool(self.refused))

    def lines(self) -> list[str]:
        pages = f"{counted(self.rows_out, 'page')} {'would be ' * self.exit_status}in {self.output}"
        unchecked = f"{counted(self.unchecked_opt_outs, 'row')} from 0.1.0 without html_content"
        details = {
            "dropped": listed(self.dropped),
            "last good row kept": self.kept_last_good and f"{counted(self.kept_last_good, 'page')} whose newest failed",
            "superseded by id": self.superseded_by_id and f"{counted(self.superseded_by_id, 'row')} without a URL",
            "opt-outs unknown": self.unchecked_opt_outs and f"{unchecked}; run their crawl again to learn them",
        }
        head = f"{pages} (from {counted(self.rows_in, 'row')}; {self.seconds:.1f} s)"
        return [head, *(f"  {title}: {text}" for title, text in details.items() if text)]


@dataclass
class DiffSummary:
    """Counts of pages."""

    output: str
    added: int = 0
    changed: int = 0
    deleted: int = 0
    unchanged: int = 0
    seconds: float = 0

    @property
    def exit_status(self) -> int:
        return 0

    def lines(self) -> list[str]:
        counts = ", ".join(f"{getattr(self, name):,} {name}" for name in ("added", "changed", "deleted"))
        return [f"{counts} in {self.output} ({self.unchanged:,} unchanged; {self.seconds:.1f} s)"]


def announce(summary: CorpusSummary | DiffSummary, options: Options) -> None:
    for line in [] if options.quiet else summary.lines():
        print(printable(line), file=sys.stderr)
    if isinstance(summary, CorpusSummary) and summary.refused:
        say(summary.refused)
    if options.json:
        print(json.dumps(vars(summary) | {"exit_status": summary.exit_status}, indent=2))
