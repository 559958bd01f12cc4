"""Whether too many pages failed or are empty, in the whole output or in the last run that converted any."""

from collections import Counter
from collections.abc import Collection

from htmlmill.job.summary import Summary, likely_cause
from htmlmill.options import Options
from htmlmill.output.footer import Footer
from htmlmill.records import HARMLESS

_MIN_PAGES = 20  # A handful of empty pages says nothing.
_MOST = 0.5


def check_limits(summary: Summary, footers: Collection[Footer], options: Options) -> None:
    """`footers` are those of the rows in the summary. Only they count, so running again changes no verdict."""
    summary.failed = _failed(summary.status)
    summary.too_many_failed = summary.failed / max(summary.rows, 1) > options.max_failed
    summary.too_many_empty = summary.rows >= _MIN_PAGES and summary.status["empty"] / summary.rows > options.max_empty
    if not (summary.too_many_failed or summary.too_many_empty):
        summary.ruined_run = _ruin_of_last_run(footers, options)


def _ruin_of_last_run(footers: Collection[Footer], options: Options) -> str:
    """Where each night adds a file, the good nights before it would hide any bad one."""
    serial, last, fresh = max((it.serial for it in footers), default=0), Summary(""), 0.0
    for footer in footers:
        if footer.serial == serial:
            last.add(footer.rows, footer.counts)
            fresh += footer.run.get("added", 0) + footer.run.get("changed", 0)
    if fresh < max(_MIN_PAGES, _MOST * last.rows):  # One changed page file redoes its unchanged neighbours too.
        return ""
    pages = f"of the last run's {last.rows:,} pages"
    if (empty := last.status["empty"]) / last.rows > options.max_empty:
        return f"{empty:,} {pages} are empty, more than --max-empty allows{likely_cause(last.empty)}"
    if (failed := _failed(last.status)) / last.rows > max(options.max_failed, _MOST):
        return f"{failed:,} {pages} failed, more than --max-failed allows; `htmlmill report` lists them"
    return ""


def _failed(statuses: Counter[str]) -> int:
    return sum(count for status, count in statuses.items() if status not in HARMLESS)
