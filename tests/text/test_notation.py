"""Numbering, fractions, tables, formulas and line ends that must keep their meaning."""

from urllib.parse import quote, quote_plus

import pytest


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("<ol type=a>", "a. b. c."),
        ("<ol type=A start=26>", "Z. AA. AB."),
        ("<ol type=i start=3>", "iii. iv. v."),
        ("<ol type=I start=1999>", "MCMXCIX. MM. MMI."),
        ("<ol type=i reversed>", "iii. ii. i."),
        ("<ol type=a start=-1>", "-1. 0. a."),
        ("<ol type=I start=3999>", "MMMCMXCIX. 4000. 4001."),
        ("<ol type=x>", "1. 2. 3."),
        ("<ol type=a style='LIST-STYLE-TYPE: upper-roman'>", "I. II. III."),
        ("<ol style='color:red; list-style: inside lower-latin'>", "a. b. c."),
        ("<ol start=17 style='list-style-type:lower-greek'>", "ρ. σ. τ."),
        ("<ul style='list-style-type:decimal'>", "1. 2. 3."),
        ("<ol style='list-style-type:disc'>", "* * *"),
    ],
)
def test_list_types(text, start, expected):
    assert text(f"{start}<li>x<li>x<li>x").split()[::2] == expected.split()


def test_markdown_keeps_numbers_that_its_lists_cannot_have(markdown):
    assert markdown("<ol start=-2><li>a<li>b<li>c") == "* -2\\. a\n* -1\\. b\n0. c"


def test_an_item_has_its_own_value_and_type(text):
    page = "<ol type=a><li value=5>x<li type=I>y<li style='list-style-type:decimal'>z"
    assert text(page) == "e. x\nVI. y\n7. z"


def test_numbers_in_the_items_text_keep_their_style(text):
    assert text("<ol><li>(a) keep<li>(b) burn") == text("<ol><li>a) keep<li>b) burn") == "a. keep\nb. burn"
    assert text("<ol type=i><li>i) keep<li>ii) burn") == "i. keep\nii. burn"
    assert text("<ol><li>A. Lark<li>B. Wren") == "1. A. Lark\n2. B. Wren"


def test_lettered_items_stay_a_list_in_markdown(markdown):
    assert markdown("<ol><li>Must:<ol type=a start=2><li>keep<p>clear<li><ol type=i><li>shut</ol><li><pre>x</pre>") == (
        "1. Must:\n   * b. keep\n\n     clear\n   * c.\n\n     * i. shut\n   * d.\n\n     ```\n     x\n     ```"
    )


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("1<sup>1</sup>&frasl;<sub>2</sub> cups", "1 1⁄2 cups"),
        ("2<sup>15</sup>/<sub>16</sub>", "2 15/16"),
        ("2<small><sup>3</sup>&#8725;<sub><span>4</span></sub></small>", "2 3∕4"),
        ("2<sup>3&frasl;4</sup>", "2 3⁄4"),
        ("1<span class=a>1</span>&frasl;<span class=b>2</span>", "1 1⁄2"),
        ("1<sup>½</sup>, <sup>1</sup>/<sub>2</sub>", "1½, 1/2"),
        ("10<sup>3</sup>/2 and 2<sup>1/2</sup>", "10^3/2 and 2^(1/2)"),
        ("x<sup>2</sup>/4, x<sup>1/3</sup> and 3 m<sup>2</sup>/s", "x^2/4, x^(1/3) and 3 m2/s"),
        ("101<sub>2</sub>, H<sub>2</sub>O", "101_2, H2O"),
    ],
)
def test_fractions(both_formats, html, expected):
    assert both_formats(f"<p>{html}") == expected


@pytest.mark.parametrize("attributes", ["role=note", "class=footnote", "class=x1 role=doc-footnote", "role=tooltip"])
def test_a_note_within_a_sentence_is_apart(text, attributes):
    assert text(f"<p>film<span {attributes}>one winter</span>but") == "film one winter but"


def aria(table="div role=table", row="div role=row", head="span role=columnheader", cell="span role=cell"):
    def element(start, *children):
        return f"<{start}>{''.join(children)}</{start.split()[0]}>"

    rows = [element(row, *(element(kind, text) for text in texts)) for kind, texts in [(head, "AB"), (cell, "12")]]
    return element(table, element("div role=rowgroup", rows[0]), element("div", rows[1]))


@pytest.mark.parametrize(
    "html",
    [
        aria(),
        aria("section role=grid", "div role=row style=display:flex", cell="div role=gridcell"),
        aria("x-table role=treegrid", "x-row role=row style=display:contents", cell="x-cell role=cell"),
        aria("ul role=table", "li role=row"),
    ],
)
def test_aria_tables(text, markdown, html):
    assert text(html) == "A\tB\n1\t2"
    assert markdown(html) == "| A | B |\n| --- | --- |\n| 1 | 2 |"


def test_odd_aria_tables(text, markdown):
    assert markdown(aria(row="a role=row href=/r")).endswith("| [1](/r) | [2](/r) |")
    assert text(aria("div role=table hidden") + "shown") == "shown"
    assert "\t" not in text(aria("div"))
    assert text(aria().replace("<div><div", "<div>stray<div")).split() == ["A", "B", "stray", "1", "2"]


def test_rows_repeat_the_cells_that_reach_into_them(text, markdown):
    page = "<table><tr><td rowspan=3><a href=/f>Farm</a><td>a<td rowspan=2>9<tr><td>b<tr><td>c<td>7<tr><td>d<td>e"
    assert text(page) == "Farm\ta\t9\nFarm\tb\t9\nFarm\tc\t7\nd\te"
    assert "| [Farm](/f) | b | 9 |" in markdown(page)
    assert text("<table><tbody><tr><td rowspan=0>a<td>1<tr><td>2<tbody><tr><td>b<td>3") == "a\t1\na\t2\nb\t3"


def test_repeats_grow_in_step_with_the_page(text):
    page = "<table><tr>" + ("<td rowspan=0>" + "word " * 100) * 8 + "<td>x" + "<tr><td>y" * 5000
    assert len(text(page)) < 20 * len(page)


INNER = "<table><tr><td>Apples<td>40<tr><td>Pears<td>4</table>"


@pytest.mark.parametrize("head", ["th", "td"])
def test_a_data_table_may_hold_a_table(text, head):
    page = f"<table><tr><{head}>Farm<{head}>Notes<tr><td rowspan=2>Beck<td>Mixed:{INNER}<tr><td>Fenced</table>"
    page = page if head == "th" else page.replace(" rowspan=2", "").replace("<td>Fenced", "<td>Beck<td>Fenced")
    assert text(page) == "Farm\tNotes\nBeck\tMixed: • Apples 40 • Pears 4\nBeck\tFenced"


def test_a_table_that_arranges_tables_still_flows(text):
    page = f"<table><tr><td>Logo<td>Search<tr><td>Menu<td>{INNER}</table>"
    assert text(page) == "Logo\nSearch\nMenu\nApples\t40\nPears\t4"


TEX = r"\frac{W}{n+1} = x"


@pytest.mark.parametrize(
    "html",
    [
        f"<img src='https://latex.example/svg.latex?{quote(TEX)}'>",
        r"<img src='https://latex.example/png.image?\dpi{110}&space;\frac{W}{n&plus;1}&space;=&space;x'>",
        f"<img src='/cgi-bin/mimetex.cgi?{TEX}' alt=formula>",
        f"<img src='//s.example/latex.php?latex={quote_plus(TEX)}&amp;bg=fff'>",
        f"<img src='//c.example/chart?cht=tx&chl={quote_plus(TEX)}'>",
        f"<img src='//r.example/render/math?math={quote(TEX)}'>",
        f"<img src=blank.gif data-src='//z.example/equation?tex={quote_plus(TEX)}'>",
        f"<img src='//m.example/svg/{quote(TEX)}'>",
        f"<img src='/equation_images/{quote(quote(TEX))}'>",
        f"<img src=img12.png alt='${TEX}$'>",
        f"<img src=a.png data-equation-content='{TEX}'>",
        f"<span data-formula='{TEX}'><svg><path d=M1/></svg></span>",
        f"<svg data-latex='{TEX}'><text>W</text></svg>",
        f"<x-math data-tex='\\({TEX}\\)'></x-math>",
        f"<span data-math='{TEX}'><span class=katex><span class=katex-html aria-hidden>Wn+1=x</span></span></span>",
        f"<span data-math='{TEX}'><math alttext='{TEX}'><mi>W</mi></math></span>",
        f"<mjx-container><mjx-math data-latex='{TEX}'><mjx-mi data-latex=W></mjx-mi></mjx-math>"
        f"<mjx-assistive-mml><math data-latex='{TEX}'><mi>W</mi></math></mjx-assistive-mml></mjx-container>",
    ],
)
def test_a_formula_in_a_url_or_an_attribute_appears_once(text, markdown, html):
    assert text(f"<p>So {html} holds") == f"So {TEX} holds"
    assert markdown(f"<p>So {html} holds") == f"So ${TEX}$ holds"


@pytest.mark.parametrize(
    "html",
    [
        "<img src='/shop/latex?w=300'>it",
        "<img src='/math/banner.png?v=2&formula=basic'>it",
        "<img src='/chart?cht=qr&chl=a%2Bb'>it",
        "<img src='/thumb?file=C:%5Cphotos%5Cpear.jpg'>it",
        "<img src='/photos%5Cpear.jpg' alt='$$$'>it",
        "<span data-math=true>it</span>",
        "<span data-formula=premium_plan>it</span><span data-formula=basic></span>",
        "<span data-formula='=A1+B1'>it</span>",
    ],
)
def test_other_urls_and_attributes_are_no_formulas(text, html):
    assert text(f"<p>So {html} holds") == "So it holds"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>毎年三月に \r\n  接ぎ木の、\n「講習会」", "毎年三月に接ぎ木の、「講習会」"),
        ("<p>果园里\n“每年”\n三月", "果园里“每年”三月"),
        ("<p>果樹園\n<b>講習会</b>\n<a href=/a>案内</a>\n開催", "果樹園講習会案内開催"),
        ("<div><span>山間</span>\n  <span>果樹園</span></div>", "山間果樹園"),
        ("<h1><span class=a>山間</span>\n<span class=b>果樹園</span></h1>", "山間果樹園"),
        ("<div><span class=inline-block>山あいの</span><span class=inline-block>果樹園</span></div>", "山あいの果樹園"),
        ("<p><ruby>果樹<rt>かじゅ</rt></ruby>\n園", "果樹園"),
        ("<p>과수원에서\n강습회가", "과수원에서 강습회가"),
        ("<p>果樹園\nHTML\n講習会 案内\u3000\n開催", "果樹園 HTML 講習会 案内 開催"),
        ("<a href=/a>首页</a>\n<a href=/b>新闻</a>", "首页 新闻"),
        ("<p><span>作者：张三</span>\n<span>来源：新华社</span>", "作者：张三 来源：新华社"),
        ("<p style=white-space:pre-line>古池や\n蛙", "古池や\n蛙"),
    ],
)
def test_line_ends_in_chinese_and_japanese(text, html, expected):
    assert text(html + " " * 40) == expected
