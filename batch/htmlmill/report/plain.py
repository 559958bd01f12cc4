"""The report as lines for a terminal."""

from collections import Counter
from collections.abc import Iterator

from htmlmill.report.totals import Row, Totals
from htmlmill.terminal import counted

MAX_BARS = 15
_MAX_ROWS = 50


def headline(totals: Totals) -> str:
    state = "complete" if totals.complete else "incomplete"
    return f"{counted(totals.rows, 'row')} from {counted(totals.sources, 'file')}, {totals.failed:,} failed; {state}"


def breakdowns(totals: Totals) -> dict[str, list[tuple[str, int]]]:
    """The largest counts of each kind, with the rest summed up."""
    kinds = {
        "Status": totals.status,
        "Encoding source": totals.encoding_source,
        "Encoding": totals.encoding,
        "Domain": totals.domain,
        "Skipped, not pages": totals.skipped,
    }
    return {title: _largest(counts) for title, counts in kinds.items() if counts}


def row_lists(totals: Totals) -> list[tuple[str, list[Row], int]]:
    """Titles, rows, and how many such rows there are in all."""
    lists = [
        ("Failed rows", totals.failed_rows, totals.failed),
        ("Empty rows", totals.empty_rows, totals.status["empty"]),
    ]
    return [item for item in lists if item[2]]


def lines(totals: Totals) -> Iterator[str]:
    yield f"{totals.output}: {headline(totals)}"
    for title, counts in breakdowns(totals).items():
        yield from ("", title)
        yield from (f"  {count:>11,}  {name}" for name, count in counts)
    for title, problems in (("Inputs not read whole", totals.problems), ("Unreadable shards", totals.unreadable)):
        if problems:
            yield from ("", title)
            yield from (f"  {name}: {problem}" for name, problem in problems.items())
    for title, rows, total in row_lists(totals):
        yield from ("", title)
        for row in rows[:_MAX_ROWS]:
            where = "" if str(row["id"]).startswith(row["source"]) else f" in {row['source']}"
            yield f"  {row['id']}{where}: {row['status']}: {row['error']}"
        if total > _MAX_ROWS:
            yield f"  and {total - _MAX_ROWS:,} more; see --json"


def _largest(counts: Counter[str]) -> list[tuple[str, int]]:
    top = counts.most_common(MAX_BARS)
    rest = counts.total() - sum(count for _, count in top)
    return top + [(f"({counted(len(counts) - len(top), 'other')})", rest)] * bool(rest)
