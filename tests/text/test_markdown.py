"""Markdown that keeps its sense when it is cut into chunks."""

import pytest
from markdown_it import MarkdownIt

MATH = "<math><mi>x</mi><mo>+</mo><mn>1</mn></math>"


@pytest.mark.parametrize(
    "formula",
    [
        "$a_1 * b_2 * c$",
        r"$ \alpha_{i} \{x\} $",
        r"$2^{*}$ and $x^*$",
        r"$$a \\ b_1 \& c$$",
        r"\(x_1\), \[\|y\|_2\]",
        r"\begin{align} a_1 &= b^* \\ c_1 &= d \end{align}",
        r"$\$5 * n_{*}$",
    ],
)
def test_tex_is_not_escaped(formula, markdown):
    assert markdown(f"<p>So *: {formula.replace('&', '&amp;')} *holds*") == rf"So \*: {formula} \*holds\*"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("$$<br>a_1 \\\\<br>b^*<br>$$ *", "$$  \na_1 \\\\  \nb^*  \n$$ \\*"),
        ("$5 *or* $6, $7-$8 _net_", r"$5 \*or\* $6, $7-$8 \_net\_"),
        ("$HOME/*/$USER/*", r"$HOME/\*/$USER/\*"),
        ("$&lt;b>x&lt;/b> [a](b)$", "$< b>x< /b> [a] (b)$"),
        (f"<mjx-container class=MathJax><mjx-math aria-hidden=true>x+1</mjx-math>{MATH}</mjx-container>", "$x+1$"),
        (
            f"<span class=MathJax_Preview>x</span><span class=MathJax><nobr>x+1</nobr>{MATH}</span>"
            "<script type=math/tex>x+1</script>",
            "$x+1$",
        ),
        (f"<span class=MathJax>{MATH}</span><span class=MathJax>{MATH}</span>", "$x+1$$x+1$"),
        (f"<span class=katex><span class=katex-mathml>{MATH}</span><span class=katex-html aria-hidden=true>x", "$x+1$"),
        ("About ~5 or ~6, in ~/a", "About ~5 or ~6, in ~/a"),
        ("<p>8~12 <b>or</b> 18~22<p>3~4", "8~12 **or** 18\\~22\n\n3~4"),
        ("<ul><li>[x] marks it<li>[ ] is blank<li>[1] cites</ul>", "* \\[x] marks it\n* \\[ ] is blank\n* [1] cites"),
        ("<span style=font-weight:600>a</span> <span style='font-style: italic'>b</span>", "**a** *b*"),
        ("<b>a <span style=font-weight:400>b</span> c</b> <em style=font-style:normal>d</em>", "**a** b **c** d"),
        ("<table><tr><th>a<th>b<tr><td>c<td><pre>d |\n  e</pre>", "| a | b |\n| --- | --- |\n| c | `d \\|` ⏎ `  e` |"),
        ("<ul><li><h3>Oak</h3><p>Hard.<ul><li>Slow</ul><li><h3>Ash</h3></ul>", "### Oak\n\nHard.\n\n* Slow\n\n### Ash"),
        ("<ol><li><h3>Row</h3>Hard.</ol>", "1. ### Row\n\n   Hard."),
    ],
)
def test_markdown(html, expected, markdown):
    assert markdown(html) == expected


@pytest.mark.parametrize(
    "html",
    [
        "<div class='theme-admonition theme-admonition-tip alert'><div>Note</div><div><p>Mind it.</div></div>",
        "<div class='markdown-alert markdown-alert-note'><p>Note<p>Mind it.</div>",
        "<details class=warning><summary>Note</summary><p>Mind it.</details>",
        "<aside class='starlight-aside'><p>Note<div class=callout-body><p>Mind it.</div></aside>",
        "<div class='docs callout'><div class=note><p>Note<p>Mind it.</div></div>",
        "<section role=note><p>Note<p>Mind it.</section>",
        "<blockquote class=warning><p>Note<p>Mind it.</blockquote>",
        "<div class='admonitionblock note'><table><tr><td><i class='fa icon-note' title=Note></i>"
        "<td><p>Mind it.</table></div>",
        "<div class=note><table><tr><td rowspan=2><img alt=''><th>Note<tr><td><p>Mind it.</table></div>",
    ],
    ids=["Docusaurus", "GitHub", "MkDocs", "Starlight", "nested", "role", "quotation", "Asciidoctor", "DocBook"],
)
def test_an_admonition_is_a_block_quote(html, markdown):
    assert markdown(f"{html}<p>Then") == "> Note\n>\n> Mind it.\n\nThen"


def test_other_notes_are_no_admonitions(markdown):
    assert markdown("<span class=note>a</span><div class=notes>b</div>") == "a  \nb"
    assert ">" not in markdown("<div class=note>" + "<p>A whole post, filed as a note." * 300)


def test_definitions_are_indented_but_never_become_code(markdown):
    html = "<dl><dt>a<dd><p>b<ul><li>c</ul><p>d<dl><dt>e<dd><p>f<p>g<dl><dd><p>h<p>i<pre>j</pre></dl></dl></dl>k"
    found = markdown(html)
    assert found.startswith("a\n: b\n\n  * c\n\n  d\n\n  e\n  : f\n\n   g\n")
    assert "<pre><code>j\n</code></pre>\n<p>k" in MarkdownIt().render(found)
    assert MarkdownIt().render(found).count("<pre>") == 1
