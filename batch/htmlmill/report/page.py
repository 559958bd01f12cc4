"""The report as one HTML page with no scripts and no requests. All text passes through `_element`, which escapes it."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from htmlmill.report.plain import MAX_BARS, breakdowns, headline, row_lists
from htmlmill.report.totals import Row, Totals
from htmlmill.terminal import printable

_MAX_DOMAINS = 20
_MAX_ROWS = 200
_SAMPLE_CHARACTERS = 3000
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>htmlmill report</title>"""


class _Markup(str):
    """HTML that this module made."""


def render(totals: Totals) -> str:
    style = _Markup(files(__package__).joinpath("style.css").read_text(encoding="utf-8"))
    charts = (_chart(title, counts) for title, counts in breakdowns(totals).items())
    body = [
        _element("h1", "htmlmill report"),
        _element("p", totals.output, kind="quiet"),
        _element("p", headline(totals), kind="lead" if totals.complete else "lead warning"),
        _element("div", *charts, kind="charts"),
        _table("Inputs not read whole", ("File", "Cause"), totals.problems.items()),
        _table("Unreadable shards", ("File", "Cause"), totals.unreadable.items()),
        _table(
            "Domains with the most trouble",
            ("Domain", "Pages", "Failed", "Empty", "With undecodable bytes"),
            totals.trouble(_MAX_DOMAINS),
        ),
    ]
    for title, rows, total in row_lists(totals):
        cells = [(str(it["id"]), it["url"] or it["source"], it["status"], it["error"]) for it in rows[:_MAX_ROWS]]
        heading = title if total == len(cells) else f"{title} (the first {len(cells)} of {total:,})"
        body.append(_table(heading, ("Id", "URL or file", "Status", "Cause"), cells))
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


def _table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> _Markup:
    if not (rows := list(rows)):
        return _Markup()
    kinds = ("number" if isinstance(value, int) else "" for value in rows[0])
    head = _element("tr", *(_element("th", text, kind=kind) for text, kind in zip(headings, kinds, strict=True)))
    table = _element("table", head, *(_element("tr", *map(_cell, row)) for row in rows), kind="list")
    return _element("section", _element("h2", title), table)


def _cell(value: object) -> _Markup:
    return _element("td", f"{value:,}", kind="number") if isinstance(value, int) else _element("td", value)


def _sample(row: Row) -> _Markup:
    facts = [row["status"], row["error"], row["encoding"] and f"{row['encoding']} ({row['encoding_source']})"]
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
        _element("h3", row["url"] or row["id"]),
        _element("p", " · ".join(filter(None, facts)), kind="quiet"),
        _element("div", *(_side(title, text) for title, text in sides), kind="sides"),
    )


def _side(title: str, text: str | None) -> _Markup:
    shown = text[:_SAMPLE_CHARACTERS] + "…" * (len(text) > _SAMPLE_CHARACTERS) if text else "(none)"
    return _element("div", _element("h4", title), _element("pre", shown, kind="" if text else "quiet"))
