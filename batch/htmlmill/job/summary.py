"""What a run did, what the output holds after it, and whether too many of its pages failed or are empty."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from htmlmill.errors import A_BUG
from htmlmill.job.limits import FEWEST_TO_JUDGE, are_too_many_empty
from htmlmill.options import Options
from htmlmill.records import HARMLESS, NOT_MODIFIED
from htmlmill.terminal import counted, listed

if TYPE_CHECKING:  # It imports Arrow, which must wait until the workers have been started.
    from htmlmill.output.footer import Footer

_MAX_PROBLEMS_SHOWN = 20
_MAX_RULES_SHOWN = 5
_MOST = 0.5


@dataclass
class Summary:
    """The outcome of a run.

    Counts are of all the inputs' rows, also those that earlier runs made. A part of a split job counts its own.
    """

    output: str
    rows: int = 0
    converted: int = 0
    """Rows that this run made."""
    kept: int = 0
    """Further rows in the output, from files that are gone or were not among the inputs."""
    pruned: int = 0
    """Files whose rows were removed."""
    renamed: int = 0
    """Files whose rows were replaced by the same rows under another name."""
    status: Counter[str] = field(default_factory=Counter)
    page_kind: Counter[str] = field(default_factory=Counter)
    encoding_source: Counter[str] = field(default_factory=Counter)
    cache_hits: int = 0
    detector_calls: int = 0
    overruled_labels: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    """Files and records that are not pages, by reason."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Skipped files that may hold pages, with the cause. They are named even in a quiet run, but are no failure."""
    problems: dict[str, str] = field(default_factory=dict)
    """Files that could not be read whole, with the cause."""
    bugs: list[str] = field(default_factory=list)
    """The tracebacks of htmlmill's own failures."""
    unmatched_rules: list[str] = field(default_factory=list)
    """The patterns under `[domains]` that apply to no page."""
    failed: int = 0
    too_many_failed: bool = False
    empty: Counter[str] = field(default_factory=Counter)
    """Empty pages, by reason."""
    too_many_empty: bool = False
    ruined_run: str = ""
    """What is wrong with the last run's pages, if the output as a whole is within the limits."""
    refused_shrink: str = ""
    """How the output would have shrunk, if its old rows were kept instead."""
    refused_notices: str = ""
    """The sites whose pages one notice would have replaced, if their old rows were kept instead."""
    shards_written: int = 0
    shards_removed: int = 0
    workers_lost: int = 0
    complete: bool = False
    seconds: float = 0

    @property
    def is_refused(self) -> bool:
        return bool(self.refused_shrink or self.refused_notices)

    @property
    def exit_status(self) -> int:
        is_over_limits = self.too_many_failed or self.too_many_empty or self.ruined_run or self.is_refused
        return int(any((self.problems, self.bugs, is_over_limits)))

    @property
    def blank(self) -> int:
        """The empty rows, less those that stand for a 304."""
        return self.status["empty"] - self.empty[NOT_MODIFIED]

    def add(self, rows: int, counts: Mapping[str, Mapping[str, int]]) -> None:
        """Takes in a shard's rows and the counts in its footer."""
        self.rows += rows
        for name in ("status", "page_kind", "encoding_source", "skipped", "empty"):
            getattr(self, name).update(counts.get(name, {}))
        for name, count in counts.get("decoder", {}).items():
            setattr(self, name, getattr(self, name) + count)

    def lines(self) -> list[str]:
        done = f"{self.converted:,} converted, {max(self.rows - self.converted, 0):,} unchanged"
        lines = [f"{counted(self.rows, 'page')} in {self.output} ({done}; {self.seconds:.1f} s)"]
        effort = [
            counted(self.cache_hits, "cache hit"),
            counted(self.detector_calls, "detector call"),
            counted(self.overruled_labels, "overruled label"),
        ]
        awaits_other_parts = not (self.complete or self.problems or self.refused_shrink)
        details = {
            "status": listed(self.status),
            "kind": listed(self.page_kind),
            "encoding from": self.encoding_source and f"{listed(self.encoding_source)} ({', '.join(effort)})",
            "skipped": listed(self.skipped),
            "kept": self.kept and f"{counted(self.kept, 'row')} of files that are not inputs now (see --prune)",
            "pruned": self.pruned and f"the rows of {counted(self.pruned, 'file')}",
            "renamed": self.renamed and counted(self.renamed, "file"),
            "replaced": self.workers_lost and counted(self.workers_lost, "lost worker"),
            "incomplete": awaits_other_parts and "other parts of the job are not in yet",
        }
        return lines + [f"  {title}: {text}" for title, text in details.items() if text]

    def errors(self) -> list[str]:
        shown = list(self.problems.items())[:_MAX_PROBLEMS_SHOWN]
        lines = [
            f"could not {'finish' if problem.startswith(A_BUG) else 'read all of'} {name}: {problem}"
            for name, problem in shown
        ]
        if (more := len(self.problems) - len(lines)) > 0:
            lines.append(f"could not read all of {counted(more, 'more file')}; --json lists them")
        lines += [f"left out {name}: {note}" for name, note in list(self.left_out.items())[:_MAX_PROBLEMS_SHOWN]]
        if (more := len(self.left_out) - _MAX_PROBLEMS_SHOWN) > 0:
            lines.append(f"left out {counted(more, 'more file')}; --json lists them")
        if rules := self.unmatched_rules:
            others = f" and {len(rules) - _MAX_RULES_SHOWN:,} more" if len(rules) > _MAX_RULES_SHOWN else ""
            lines.append(f"no page matches these rules under [domains]: {', '.join(rules[:_MAX_RULES_SHOWN])}{others}")
        if self.too_many_failed:
            share = f"{self.failed:,} of {counted(self.rows, 'page')} failed ({self.failed / self.rows:.1%})"
            lines.append(f"{share}, more than --max-failed allows; `htmlmill report {self.output}` lists them")
        if self.too_many_empty:
            share = f"{self.blank:,} of {counted(self.rows, 'page')} are empty"
            lines.append(f"{share}, more than --max-empty allows{likely_cause(self.empty)}")
        if self.ruined_run:
            lines.append(self.ruined_run)
        if self.refused_shrink:
            lines.append(
                f"the output would shrink {self.refused_shrink}, more than --max-shrink allows, so its old rows are "
                "kept; check the crawl, or run once with --max-shrink 100% if this is meant"
            )
        if self.refused_notices:
            lines.append(
                f"one notice came in place of many pages ({self.refused_notices}), so their old rows are kept; check "
                "the crawl, or run once with --max-shrink 100% if this is meant"
            )
        return lines


def likely_cause(empty: Counter[str]) -> str:
    for reason, _ in Counter({**empty, NOT_MODIFIED: 0}).most_common(1):
        if "null" in reason:
            return "; most are null, so check the crawl and --html-column"
        if "keep" in reason:
            return f"; on most, {reason.replace(' on the page', '')}, so check that selector"
        return "; most show no text: they may need scripts, or `drop` or `keep` may leave none"
    return ""


def check_limits(summary: Summary, footers: Collection["Footer"], options: Options) -> None:
    """Notes in the summary whether too many pages failed or are empty.

    `footers` are those of the rows in the summary. Only they count, so running again changes no verdict.
    """
    summary.failed = _failed(summary.status)
    rows_read = sum(footer.rows_read for footer in footers)
    summary.too_many_failed = summary.failed > options.max_failed * rows_read
    summary.too_many_empty = are_too_many_empty(summary.blank, rows_read, options.max_empty)
    if not (summary.too_many_failed or summary.too_many_empty):
        summary.ruined_run = _ruin_of_last_run(footers, options)


def _ruin_of_last_run(footers: Collection["Footer"], options: Options) -> str:
    """Says how the last run's own pages break the limits, if they do.

    Where each night adds a file, the good nights before it would hide any bad one.
    """
    serial = max((footer.serial for footer in footers), default=0)
    last, fresh = Summary(""), 0.0
    for footer in footers:
        if footer.serial == serial:
            last.add(footer.rows_read, footer.counts)
            fresh += footer.run.get("added", 0) + footer.run.get("changed", 0)
    if fresh < max(FEWEST_TO_JUDGE, _MOST * last.rows):  # One changed page file redoes its unchanged neighbours too.
        return ""
    pages = f"of the last run's {last.rows:,} pages"
    if are_too_many_empty(last.blank, last.rows, options.max_empty):
        return f"{last.blank:,} {pages} are empty, more than --max-empty allows{likely_cause(last.empty)}"
    if (failed := _failed(last.status)) / last.rows > max(options.max_failed, _MOST):
        return f"{failed:,} {pages} failed, more than --max-failed allows; `htmlmill report` lists them"
    return ""


def _failed(statuses: Counter[str]) -> int:
    return sum(count for status, count in statuses.items() if status not in HARMLESS)
