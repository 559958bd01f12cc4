"""What holds for every generated page."""

from random import Random

import lxml.html
import pytest
import turbohtml
from markdown_it import MarkdownIt

import htmlmill
from htmlmill.text.core import TAG_NAMES
from random_pages import interface, structure, tag_soup, well_formed

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def pages(seed, count=300):
    random = Random(seed)
    return [well_formed(random) for _ in range(count)]


def rendered(markdown):
    tokens = RENDERER.parse(markdown)
    kinds = {child.type for token in tokens for child in [token, *(token.children or ())]}
    assert not kinds & {"html_block", "html_inline", "code_block"}, markdown
    return lxml.html.fromstring(f"<div>{RENDERER.render(markdown)}</div>")


def without_spaces(text):
    """A cell's blocks are parted by signs, which depend on the lists and images that one side lacks."""
    return "".join(text.replace("•", "").replace("⏎", "").split())


@pytest.mark.parametrize("content", ["all", "main"])
@pytest.mark.parametrize("text_format", ["text", "markdown"])
def test_engines_agree_on_well_formed_pages(text_format, content):
    options = {"format": text_format, "content": content, "url": "https://example.org/a/b"}
    for html in pages(1):
        assert htmlmill.convert(html, **options) == htmlmill.convert(html, engine="elements", **options), html


def test_the_visitor_nests_as_a_parser_that_follows_the_standard():
    random = Random(6)
    for html in pages(6):
        for end_tag in random.sample(["</p>", "</li>", "</dd>", "</dt>", "</td>", "</tr>", "</head>", "</h2>"], 3):
            html = html.replace(end_tag, "")
        assert htmlmill.convert(html).text == htmlmill.convert(turbohtml.parse(html).html).text, html


@pytest.mark.parametrize("seed", range(4))
def test_markdown_renders_back_to_exactly_the_pages_characters(seed):
    for html in pages(seed):
        # Plain text has markers for these, and rendered Markdown has for <dd>, so both are taken out.
        html = html.replace("<body>", "<body><p>Start</p>").replace("<dd", "<dt").replace("</dd", "</dt")
        if "<table" in html:  # There, an image's alt text may stand in for it.
            html = html.replace(" alt=", " data-alt=")
        unmarked = html.replace("<li", "<address").replace("</li", "</address")
        markdown = htmlmill.convert(html, format="markdown").text
        assert without_spaces(rendered(markdown).text_content()) == without_spaces(htmlmill.convert(unmarked).text), (
            markdown
        )


@pytest.mark.parametrize("options", [{}, {"format": "markdown"}, {"content": "main"}])
def test_engines_agree_where_special_rules_meet(options):
    random = Random(9)
    for number in range(1200):
        html = f"<p>{interface(random)}" if number < 1000 else structure(random)
        page = htmlmill.convert(html, **options)
        assert page.status in ("ok", "empty"), (html, page.error)
        assert page == htmlmill.convert(html, engine="elements", **options), html
        assert page.text == page.text.strip(), html
        if "format" in options:
            rendered(page.text)


def test_a_short_text_reads_the_same_however_much_of_the_page_follows():
    """Only a text that is far enough from the page's end takes the shortcut for plain words."""
    random = Random(5)
    pieces = [*"ab!~", "words", " ", " ", "  ", *"\n\t\r\0\x01\x7f", "é", "\xa0", "Ã©"]
    for _ in range(3000):
        some = random.sample(pieces, 3)
        text = "".join(random.choices([*some, "a", " "], k=random.randrange(1, 50)))
        html = f"<p>x<b>{text}</b>y"
        assert htmlmill.convert(f"{html}<!--{' ' * 64}-->").text == htmlmill.convert(html).text, repr(text)


def test_tag_soup_gives_trimmed_text_and_markdown_without_html():
    random = Random(2)
    for _ in range(2000):
        html = "<p>" + tag_soup(random, TAG_NAMES[1:])
        page = htmlmill.convert(html, format=random.choice(["text", "markdown"]))
        assert page.status in ("ok", "empty"), (html, page.error)
        assert page.text == page.text.strip(), html
        rendered(htmlmill.convert(html, format="markdown").text)


@pytest.mark.parametrize("options", [{}, {"format": "markdown"}, {"content": "main"}])
def test_tangled_tables_lists_and_links_lose_no_word_on_either_engine(options):
    random = Random(11)
    pieces = (
        "<table>|<tr>|<td>|<td>|<th>|<td rowspan=3>|<td colspan=2>|</table>|<caption>|<div role=table>|<div role=row>|"
        "<a role=row href=/r>|<span role=cell>|<b role=columnheader>|</div>|</span>|</b>|<ol type=i reversed>|<li>|"
        "<li type=a>|</ol>|<a href=/a>|</a>|<img src=i.png>|<pre>|</pre>|<code>|</code>|<br>|<h2>|</h2>|<sup>|1|/|"
        "<sub>|山|\n|\u200b|\U000e0061|🏴|<frame src=f>|<span data-tex=x^2></span>"
    ).split("|")
    for _ in range(1500):
        words = [f"w{number}z" for number in range(random.randrange(30))]
        html = "<p>" + "".join("".join(random.choices(pieces, k=random.randrange(4))) + word for word in words)
        page = htmlmill.convert(html, outlinks=True, **options)
        assert page.status in ("ok", "empty"), (html, page.error)
        assert page == htmlmill.convert(html, outlinks=True, engine="elements", **options), html
        assert page.text == htmlmill.convert(html, **options).text and "\U000e0061" not in page.text, html
        assert "content" in options or all(word in page.text for word in words), html
