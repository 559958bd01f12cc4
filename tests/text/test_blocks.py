"""`text_blocks`: where a text has its listings, tables and formulas."""

from itertools import pairwise
from random import Random

import pyarrow as pa
import pytest

import htmlmill
from random_pages import well_formed

PROSE = "<p>" + "The mill at the head of the creek stood idle for sixty years, and then it was mended. " * 4 + "</p>"
TABLE = "<table><caption>Tides</caption><tr><th>Day<th>Höhe<tr><td>Mon<td>4 m</table>"
FORMATS = ["text", "markdown"]


def formula(tex, attributes=""):
    return f'<math {attributes} alttext="{tex}"><mi>x</mi></math>'


def blocks(html, **options):
    page = htmlmill.convert(html, **options)
    return [(block["kind"], page.text[block["start"] : block["end"]]) for block in page.text_blocks or ()]


@pytest.mark.parametrize("content", ["all", "main"])
@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("text", ["a^2", "if ü:\n    go()", "Day\tHöhe\nMon\t4 m", "b_1"]),
        (
            "markdown",
            ["$a^2$", "```py\nif ü:\n    go()\n```", "| Day | Höhe |\n| --- | --- |\n| Mon | 4 m |", "$$b_1$$"],
        ),
    ],
)
def test_each_kind_and_offsets_count_characters(format, expected, content):
    html = f"""<nav><a href=/>Home</a></nav><main>{PROSE}<p>Größe 🌊 {formula("a^2")} and <code>inline()</code></p>
        <pre class=language-py>if ü:\n    go()</pre>{PROSE}{TABLE}{formula("b_1", "display=block")}{PROSE}</main>"""
    kinds = ["math", "code", "table", "math"]
    assert blocks(html, format=format, content=content) == list(zip(kinds, expected, strict=True))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("html", "formulas"),
    [
        (r"<p>Let \(x_1\) be <a href=/x>half of $y^2$</a>.", [r"\(x_1\)", "$y^2$"]),
        (r"<p>So<p>$$a = b<br>= c$$ holds, and \[d\] too", ["$$a = b = c$$", r"\[d\]"]),
        (r"<p>\begin{align} a &amp;= b \end{align}", [r"\begin{align} a &= b \end{align}"]),
        (r"<p>1. \(a\) and \(b\)<p># \(c\)", [r"\(a\)", r"\(b\)", r"\(c\)"]),
        (r"<h2>The case \(n = 1\)</h2>", [r"\(n = 1\)"]),
        (r"<p>From $5 to $10, in $HOME/$USER or <code>$x$</code>", []),
        (r"<p>Inns at $$-$$$, from cheap ($) to dear ($$$), or ${name}${rank}", []),
    ],
    ids=range(7),
)
def test_tex_in_the_text_is_mathematics(html, formulas, format):
    found = blocks(html, format=format)
    assert [(kind, " ".join(text.split())) for kind, text in found] == [("math", tex) for tex in formulas]


@pytest.mark.parametrize("format", FORMATS)
def test_what_a_cell_holds_belongs_to_its_table(format):
    html = rf"<table><tr><th>A<th>B<tr><td>{formula('x^2')} \(y\)<td><pre>a\nb</pre></table>"
    assert blocks(html, format=format) == [("table", htmlmill.convert(html, format=format).text)]


def test_a_block_starts_after_its_marker_and_within_the_text():
    assert blocks("<ul><li><pre>a\nb</pre></ul>", format="markdown") == [("code", "```\n  a\n  b\n  ```")]
    assert blocks("<ul><li><pre>a\nb</pre></ul>") == [("code", "a\nb")]
    assert blocks("<pre>   a\n b</pre><p>c") == [("code", "a\n b")]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "page", [PROSE, f"<table><tr><td><h1>A</h1>{PROSE}<td>B</table>", "A file\n\tof text, $x^2$\n", "", b"%PDF-1.4"]
)
def test_prose_a_layout_table_and_a_text_file_have_null(page, format):
    assert htmlmill.convert(page, format=format).text_blocks is None


@pytest.mark.parametrize("options", [{}, {"format": "markdown"}, {"content": "main"}, {"links": True}], ids=str)
def test_blocks_are_in_order_and_a_batch_has_those_of_its_pages(options):
    random = Random(1)
    pages = [well_formed(random) + random.choice(["", formula("x"), r"\(y\)"]) for _ in range(200)]
    rows = htmlmill.convert_batch(pa.record_batch({"html": pages}), **options)
    rows.validate(full=True)
    assert len(set(rows["text_blocks"].flatten().field("kind").to_pylist())) == 3
    for html, row in zip(pages, rows.to_pylist(), strict=True):
        assert row["text_blocks"] == htmlmill.convert(html, **options).text_blocks
        spans = [(block["start"], block["end"]) for block in row["text_blocks"] or ()]
        assert all(0 <= start < end <= len(row["text"]) for start, end in spans), html
        assert all(earlier[1] <= later[0] for earlier, later in pairwise(spans)), html
        assert row["text"] == htmlmill.convert(html, metadata=False, **options).text
