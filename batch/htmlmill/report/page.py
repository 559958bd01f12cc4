"""The report as one HTML page with no scripts and no requests. All text passes through `_element`, which escapes it."""

import re
from html import escape
from importlib.resources import files

from htmlmill.report.contents import (
    MAX_BARS,
    Table,
    as_text,
    breakdowns,
    cause_of,
    domain_tables,
    name_of,
    overview,
    row_tables,
)
from htmlmill.report.totals import Row, Totals
from htmlmill.report.verdict import Verdict
from htmlmill.terminal import printable

_MAX_ROWS = 200
_OPEN_ROWS = 10  # A longer list of rows starts folded.
_SAMPLE_CHARACTERS = 3000
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>htmlmill report</title>"""


class _Markup(str):
    """HTML that this module made."""


def render(totals: Totals, verdict: Verdict) -> str:
    style = _Markup(files(__package__).joinpath("style.css").read_text(encoding="utf-8"))
    reasons = _element("ul", *(_element("li", reason) for reason in verdict.reasons))
    facts = (
        _element(tag, text) for pair in overview(totals).items() for tag, text in zip(("dt", "dd"), pair, strict=True)
    )
    body = [
        _element("p", f"htmlmill report on {totals.output}", kind="quiet"),
        _element("header", _element("h1", verdict.word.capitalize()), reasons, kind=verdict.word),
        _element("dl", *facts),
        *map(_table, domain_tables(totals)),
        _element("div", *(_chart(title, counts) for title, counts in breakdowns(totals).items()), kind="charts"),
        *(_table(table, folded=len(table.rows) > _OPEN_ROWS) for table in row_tables(totals, _MAX_ROWS)),
    ]
    if totals.samples:
        body += [_element("h2", "Samples"), *map(_sample, totals.samples)]
    return f"{_HEAD}{_element('style', style)}{_element('body', *body)}</html>\n"


def _element(tag: str, *children: object, kind: str = "") -> _Markup:
    content = "".join(child if isinstance(child, _Markup) else _escaped(str(child)) for child in children)
    return _Markup(f'<{tag} class="{kind}">{content}</{tag}>' if kind else f"<{tag}>{content}</{tag}>")


def _escaped(text: str) -> str:
    return escape(re.sub(r"[^\t\n]+", lambda line: printable(line[0]), text.replace("\r\n", "\n")))


def _chart(title: str, counts: list[tuple[str, int]]) -> _Markup:
    rows = []
    for index, (name, count) in enumerate(counts):
        # The sum of all the rest would dwarf the other bars.
        bar = _Markup(f'<div class="bar" style="width:{count / counts[0][1]:.1%}"></div>' * (index < MAX_BARS))
        rows.append(_element("tr", _element("th", name), _element("td", bar), _cell(count)))
    return _element("section", _element("h2", title), _element("table", *rows, kind="chart"))


def _table(table: Table, folded: bool = False) -> _Markup:
    title, shown = table.title, len(table.rows)
    title += f" ({shown:,} of {table.total:,})" if table.total > shown else f" ({shown:,})" * folded
    kinds = ("" if isinstance(value, str) else "number" for value in table.rows[0])
    head = _element("tr", *(_element("th", text, kind=kind) for text, kind in zip(table.headings, kinds, strict=True)))
    rows = _element("table", head, *(_element("tr", *map(_cell, row)) for row in table.rows), kind="list")
    if folded:
        return _element("details", _element("summary", _element("h2", title)), rows)
    return _element("section", _element("h2", title), rows)


def _cell(value: str | int | float | None) -> _Markup:
    return _element("td", as_text(value), kind="" if isinstance(value, str) else "number")


def _sample(row: Row) -> _Markup:
    facts = [cause_of(row), row["text_language"], row["encoding"] and f"{row['encoding']} ({row['encoding_source']})"]
    facts.append(row["replacements"] and f"undecodable byte sequences: {row['replacements']:,}")
    source = row.get("html_content") or ""
    # The head of a real page is many screens of scripts and styles, and says little about its text.
    body = re.search(r"<body[\s>]", source, re.IGNORECASE) if len(source) > _SAMPLE_CHARACTERS else None
    sides = [
        ("Source, from <body>" if body else "Source", source[body.start() if body else 0 :]),
        ("Text", row["text"]),
    ]
    return _element(
        "article",
        _element("h3", name_of(row)),
        _element("p", " · ".join(filter(None, facts)), kind="quiet"),
        _element("div", *(_side(title, text) for title, text in sides), kind="sides"),
    )


def _side(title: str, text: str | None) -> _Markup:
    shown = text[:_SAMPLE_CHARACTERS] + "…" * (len(text) > _SAMPLE_CHARACTERS) if text else "(none)"
    return _element("div", _element("h4", title), _element("pre", shown, kind="" if text else "quiet"))
