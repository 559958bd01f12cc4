"""A report as one HTML page with no scripts and no requests. All text passes through `_element`, which escapes it."""

import re
from html import escape
from importlib.resources import files

from htmlmill.report.layout import SAMPLE_CHARACTERS, Bar, Cell, Chart, Report, Sample, Table, as_text
from htmlmill.terminal import printable, shortened

_OPEN_ROWS = 10  # Of a longer list of details, the rest starts folded.
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>htmlmill report</title>"""


class _Markup(str):
    """HTML that this module made."""


def render(report: Report) -> str:
    style = _Markup(files(__package__).joinpath("style.css").read_text(encoding="utf-8"))
    reasons = _element("ul", *(_element("li", reason) for reason in report.reasons))
    facts = (
        _element(tag, text) for pair in report.overview.items() for tag, text in zip(("dt", "dd"), pair, strict=True)
    )
    body = [
        _element("p", f"htmlmill report on {report.output}", kind="quiet"),
        _element("header", _element("h1", report.heading.capitalize()), reasons, kind=report.heading),
        _element("dl", *facts),
        *(
            _table(part) if isinstance(part, Table) else _element("div", *map(_chart, part), kind="charts")
            for part in report.parts
        ),
    ]
    if report.samples:
        body += [_element("h2", report.samples_title), *map(_sample, report.samples)]
    return f"{_HEAD}{_element('style', style)}{_element('body', *body)}</html>\n"


def _element(tag: str, *children: object, kind: str = "") -> _Markup:
    content = "".join(child if isinstance(child, _Markup) else _escaped(str(child)) for child in children)
    return _Markup(f'<{tag} class="{kind}">{content}</{tag}>' if kind else f"<{tag}>{content}</{tag}>")


def _escaped(text: str) -> str:
    return escape(re.sub(r"[^\t\n]+", lambda line: printable(line[0]), text.replace("\r\n", "\n")))


def _chart(chart: Chart) -> _Markup:
    most = max(count for _, count in chart.counts)
    rows = [(name, Bar(count / most), count) for name, count in chart.counts]
    if chart.others:
        rows.append((chart.others[0], Bar(0), chart.others[1]))
    cells = (_element("tr", _element("th", name), _cell(bar), _cell(count)) for name, bar, count in rows)
    return _element("section", _element("h2", chart.title), _element("table", *cells, kind="chart"))


def _table(table: Table) -> _Markup:
    title, shown = table.title, len(table.rows)
    if table.total > shown:
        title += f" ({shown:,} of {table.total:,})"
    kinds = ("" if isinstance(value, str) else "number" for value in table.rows[0])
    head = _element("tr", *(_element("th", text, kind=kind) for text, kind in zip(table.headings, kinds, strict=True)))
    rows = [_element("tr", *map(_cell, row)) for row in table.rows]
    if not table.is_detail or shown <= _OPEN_ROWS:
        return _element("section", _element("h2", title), _element("table", head, *rows, kind="list"), kind="wide")
    # The style sheet shows the later rows of the one table once this is opened, so that their columns line up.
    more = _element("details", _element("summary", f"{shown - _OPEN_ROWS:,} more"))
    body = _element("tbody", head, *rows[:_OPEN_ROWS]), _element("tbody", *rows[_OPEN_ROWS:], kind="later")
    return _element("section", _element("h2", title), _element("table", *body, kind="list"), more, kind="wide")


def _cell(value: Cell) -> _Markup:
    if isinstance(value, Bar):
        bar = f'<div class="bar" style="width:{value.share:.1%}"></div>' if value.share > 0 else ""
        return _element("td", _Markup(bar), kind="drawn")
    return _element("td", as_text(value), kind="" if isinstance(value, str) else "number")


def _sample(sample: Sample) -> _Markup:
    has_titles = len(sample.sides) > 1
    sides = (
        _element("div", _element("h4", title) if has_titles else "", _text(text))
        for title, text in sample.sides.items()
    )
    return _element(
        "article",
        _element("h3", sample.name),
        _element("p", " · ".join(sample.facts), kind="quiet"),
        _element("div", *sides, kind="sides" if has_titles else ""),
    )


def _text(text: str | None) -> _Markup:
    shown = shortened(text, SAMPLE_CHARACTERS) if text else "(none)"
    return _element("pre", shown, kind="" if text else "quiet")
