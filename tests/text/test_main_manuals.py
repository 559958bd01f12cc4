"""A manual keeps every entry, label and note, and loses only what stands around them."""

import pytest

import htmlmill
from main_pages import PARAGRAPHS, REMARKS, links, news_site, prose


def main_text(html, **options):
    return htmlmill.convert(html, content="main", **options).text


def entries(count):
    return "".join(
        f"""<dl class="function"><dt id="gate{number}"><code>gate{number}(level)</code></dt>
        <dd><p>{PARAGRAPHS[number % 5] if number % 7 == 0 else f'See <a href="#gate0">gate{number - 1}()</a>.'}</p>
        <div class="deprecated"><p><span>Deprecated</span></p></div></dd></dl>"""
        for number in range(count)
    )


def with_sidebar(body, footer=""):
    return f"""<title>Gates — Lock 2.1 documentation</title>
    <div class="related" role="navigation"><ul><li><a href="index.html">Elsewhere</a></ul></div>
    <div class="document"><div class="body" role="main"><h1>Gates</h1>{body}</div>
    <div class="sidebar" role="navigation"><h3>Elsewhere</h3><ul>{links().replace("/section/", "")}</ul></div></div>
    <div class="footer">© Elsewhere Trust. {footer}</div>"""


def with_bars(body, footer=""):
    bar = """<table><tr><td><a href="a.html">Prev</a><td><a href="b.html">Up</a><td><a href="c.html">Next</a></table>"""
    return f"""<title>Gates</title><div class="navheader">{bar}</div><div class="sect1"><h1>Gates</h1>{body}</div>
    <div class="navfooter">{bar}</div><div id="footer">{footer}</div>"""


def bare(body, footer=""):
    return f"""<title>Gates</title><h1>Gates</h1>{body}<div id="footer">Last updated {footer}</div>"""


DESIGNS = [with_sidebar, with_bars, bare]
PARTS = {
    "a long reference": entries(1500),
    "a warning": '<div class="admonition warning"><p class="admonition-title">Warning</p><p>Stand clear.</p></div>',
    "a footnote": '<aside class="footnote"><a href="#n1">[1]</a><p>Unless the pound is dry.</p></aside>',
    "links at the end": '<h2>See also</h2><ul><li><a href="a.html">paddles</a><li><a href="b.html">beams</a></ul>',
    "a repeated description": f"<h2>open()</h2>{prose(0, 1)}<h2>shut()</h2>{prose(0, 1)}",
    **{
        f"a section about {name}": f'<section id="{name}"><h2>{name.title()}</h2>{prose(3)}</section>'
        for name in ("comments", "cookies", "navigation", "login", "related-work", "copyright", "sharing")
    },
}


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("part", PARTS)
def test_a_manual_is_kept_whole(design, part):
    body = f"{prose(0, 3)}<pre>gate = Gate()\ngate.open()</pre>{entries(4)}{PARTS[part]}"
    assert main_text(design(body)) == htmlmill.convert(f"<h1>Gates</h1>{body}").text


@pytest.mark.parametrize("design", DESIGNS)
def test_the_footer_changes_nothing(design):
    body = f"<h2>NAME</h2><p>gates - list gates</p>{entries(3)}"
    footers = ["2024-01-01", "2031-12-31 23:59:59 UTC", f"<p>{REMARKS[0]}</p>", f"<ul>{links(30)}</ul>"]
    assert len({main_text(design(body, footer)) for footer in footers}) == 1


def test_a_guide_loses_its_trail_its_contents_and_its_link_for_editing():
    sections = "".join(f'<li><a href="#gate{number}">Elsewhere, gate{number}()</a>' for number in range(4))
    body = f"<h1>Gates</h1>{prose(0, 3)}<pre>gate = Gate()\ngate.open()</pre>{entries(4)}"
    html = f"""<title>Gates | Lock documentation</title><nav><ul>{links(30)}</ul></nav><main><article>
    <nav class="breadcrumbs"><ul><li><a href="/">Elsewhere</a><li>Gates and paddles</ul></nav>
    <div><h2>On this page</h2><nav><ul>{sections}</ul></nav></div><div class="markdown">{body}</div>
    <footer><a href="https://code.example/gates.md">Edit this page</a></footer></article>
    <div><ul class="table-of-contents">{sections}</ul></div></main>"""
    assert main_text(html) == htmlmill.convert(body).text


@pytest.mark.parametrize("engine", ["visitor", "elements"])
class TestKeep:
    def test_the_selected_container_stays_whole(self, engine):
        html = news_site(f'<div class="body">{prose(0, 2)}<p>4 May</p><ul>{links(40)}</ul>{entries(30)}</div>')
        assert main_text(html, keep="div.body", engine=engine) == htmlmill.convert(html, keep="div.body").text

    def test_boilerplate_in_it_is_cut(self, engine):
        share = f'<div class="share-buttons"><ul>{links(3)}</ul></div><p>Advertisement</p>'
        html = news_site(f"<article>{prose(0, 3)}{share}{prose(3)}</article>")
        assert main_text(html, keep="article", engine=engine) == htmlmill.convert(prose()).text

    def test_boilerplate_that_it_names_stays(self, engine):
        remarks = "".join(f'<div class="comment"><b class="author">Ann</b><p>{text}</p></div>' for text in REMARKS)
        html = news_site(f'<article>{prose()}</article><div id="comments">{remarks}</div>')
        for keep in ("#comments", "article, #comments", "article, nav", "footer"):
            assert main_text(html, keep=keep, engine=engine) == htmlmill.convert(html, keep=keep).text

    @pytest.mark.parametrize("body", ["<body>", ""])
    def test_the_body_is_no_container(self, engine, body):
        html = news_site(f"<article>{prose()}</article>").replace("<header", body + "<header")
        assert main_text(html, keep="body", engine=engine) == main_text(html)


def test_a_manual_of_a_hundred_thousand_lines_is_kept_whole():
    body = entries(34_000)
    assert main_text(with_sidebar(body)) == htmlmill.convert(f"<h1>Gates</h1>{body}").text
