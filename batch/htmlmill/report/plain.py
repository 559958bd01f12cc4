"""A report as lines for a terminal."""

from collections.abc import Iterator

from htmlmill.report.layout import Bar, Report, Table, as_text
from htmlmill.terminal import shortened

_MAX_ROWS = 20
_SAMPLES, _SAMPLE_CHARACTERS = 5, 200


def lines(report: Report) -> Iterator[str]:
    yield f"{report.heading.upper()}: {report.output}"
    yield from (f"  {reason}" for reason in report.reasons)
    yield ""
    yield from (f"{title + ':':12}{text}" for title, text in report.overview.items())
    for part in report.parts:
        if isinstance(part, Table):
            yield from _table(part)
            continue
        for chart in part:
            yield from ("", chart.title)
            yield from (f"  {count:>11,}  {name}" for name, count in filter(None, [*chart.counts, chart.others]))
    samples = report.samples[:_SAMPLES]
    texts = [(sample.name, sample.sides["Text"] or "") for sample in samples if len(sample.sides) == 1]
    if texts:
        yield from ("", report.samples_title)
        for name, text in texts:
            words = " ".join(text.split())
            yield from (f"  {name}", f"    {shortened(words, _SAMPLE_CHARACTERS)}")


def _table(table: Table) -> Iterator[str]:
    yield from ("", table.title)
    rows = table.rows[:_MAX_ROWS] if table.is_detail else table.rows
    shown = [index for index, cell in enumerate(rows[0]) if not isinstance(cell, Bar)]
    cells = [[as_text(row[index]) for index in shown] for row in (table.headings, *rows)]
    if len(shown) == 2:
        yield from (f"  {name}: {cause}" for name, cause in cells[1:])
    else:
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        aligners = [str.ljust if isinstance(rows[0][index], str) else str.rjust for index in shown]
        for row in cells:
            padded = (align(cell, width) for align, cell, width in zip(aligners, row, widths, strict=True))
            yield f"  {'  '.join(padded)}".rstrip()
    if (more := max(table.total, len(table.rows)) - len(rows)) > 0:
        yield f"  and {more:,} more; see --json"
