"""The report as lines for a terminal."""

from collections.abc import Iterator

from htmlmill.report.contents import Table, as_text, breakdowns, domain_tables, overview, row_tables
from htmlmill.report.totals import Totals
from htmlmill.report.verdict import Verdict

_MAX_ROWS = 20


def lines(totals: Totals, verdict: Verdict) -> Iterator[str]:
    yield f"{verdict.word.upper()}: {totals.output}"
    yield from (f"  {reason}" for reason in verdict.reasons)
    yield ""
    yield from (f"{title + ':':12}{text}" for title, text in overview(totals).items())
    for table in domain_tables(totals):
        yield from _table(table)
    for title, counts in breakdowns(totals).items():
        yield from ("", title)
        yield from (f"  {count:>11,}  {name}" for name, count in counts)
    for table in row_tables(totals, _MAX_ROWS):
        yield from _table(table)


def _table(table: Table) -> Iterator[str]:
    yield from ("", table.title)
    cells = [list(map(as_text, row)) for row in table.rows]
    if len(table.headings) == 2:
        yield from (f"  {name}: {cause}" for name, cause in cells)
    else:
        cells.insert(0, list(table.headings))
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        aligners = [str.ljust if isinstance(value, str) else str.rjust for value in table.rows[0]]
        for row in cells:
            padded = (align(cell, width) for align, cell, width in zip(aligners, row, widths, strict=True))
            yield f"  {'  '.join(padded)}".rstrip()
    if table.total > len(table.rows):
        yield f"  and {table.total - len(table.rows):,} more; see --json"
