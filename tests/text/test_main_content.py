"""The shipped model on pages of the kinds it is for. Its accuracy is measured by `make cross-validate`."""

import re
import sys
from random import Random
from subprocess import run

import pytest

import htmlmill
from main_pages import news_site
from random_pages import well_formed

PROSE = {
    "en": "The gates were lifted out in November, and the oak was replaced plank by plank behind the customs house. ",
    "ru": "Ворота сняли в ноябре, а дубовые доски заменили одну за другой во дворе за старой таможней. ",
    "ja": "水門は十一月に取り外され、税関の裏の作業場で、樫の板が一枚ずつ取り替えられました。",
    "th": "ประตูน้ำถูกยกออกในเดือนพฤศจิกายนและมีการเปลี่ยนแผ่นไม้ทีละแผ่นที่ลานหลังอาคารศุลกากร",
}
LINKS = "".join(f'<li><a href="/{number}">Elsewhere {number}</a>' for number in range(12))


def paragraphs(count, language="en"):
    return "".join(f"<p>{number} {PROSE[language] * 3}</p>" for number in range(count))


def in_site(content):
    return f"""<title>Lock news</title><header><nav><ul>{LINKS}</ul></nav></header>
    <div class="cookie-notice">Elsewhere you agreed to cookies, which this site uses.</div>
    <main>{content}</main>
    <aside><h3>Elsewhere on this site</h3><ul>{LINKS}</ul></aside><footer><p>© Elsewhere Trust</p></footer>"""


@pytest.mark.parametrize("engine", ["visitor", "elements"])
@pytest.mark.parametrize("language", PROSE)
def test_an_article_loses_only_its_surroundings(language, engine):
    article = (
        f"<article>{paragraphs(3, language)}<h2>2026</h2>{paragraphs(6, language).replace('<p>', '<p>1')}</article>"
    )
    assert htmlmill.convert(in_site(article), content="main", engine=engine).text == htmlmill.convert(article).text


def test_lists_tables_code_and_images_stay_whole():
    content = f"""{paragraphs(2)}<ol start="3"><li>Open the sluice.<ul><li>Slowly, at first.</ul><li>Wait for it.</ol>
    <pre class="language-sh">lock --fill\n\n  --slow</pre><p><img src="/gate.png" alt="A gate"></p>
    <table><tr><th>Gate<th>Tonnes<tr><td>Upper<td>3<tr><td>Lower<td>5</table><p>{PROSE["en"] * 4}</p>"""
    expected = htmlmill.convert(content, format="markdown").text
    assert htmlmill.convert(in_site(content), content="main", format="markdown").text == expected


@pytest.mark.parametrize(
    "part",
    [
        "<h2>Example</h2><pre>import lock\nlock.fill()</pre>",
        "<h2>Files</h2><table><tr><th>File<th>Size<tr><td><a href=/a>plan.pdf</a><td>2 MB</table>",
        "<math display=block alttext='v = a h'></math>",
        f"<ol><li>{PROSE['en']}<li><a href=/key>Fetch the key</a><li>{PROSE['en'] * 2}</ol>",
        f"<dl><dt><a href=#fill>fill()</a><dd>{PROSE['en']}<dt><a href=#drain>drain()</a><dd>{PROSE['en']}</dl>",
    ],
    ids=["listing", "table", "formula", "steps", "reference"],
)
def test_an_article_keeps_its_headline_and_its_last_part(part):
    article = f"<article><h1>Lock news</h1>{paragraphs(4)}{part}</article>"
    assert htmlmill.convert(in_site(article), content="main").text == htmlmill.convert(article).text


def test_a_paragraph_that_is_there_twice_is_kept_once():
    assert htmlmill.convert(news_site(paragraphs(5) * 2), content="main").text == htmlmill.convert(paragraphs(5)).text


def test_a_forum_keeps_every_post():
    posts = "".join(
        f"""<div class="post"><div class="user"><a href="/u">skipper{number}</a></div>
        <div class="message-body">Post {number}. {PROSE["en"]}</div><a href="/r">Reply</a></div>"""
        for number in range(8)
    )
    text = htmlmill.convert(in_site(f"<h1>Lock news</h1>{posts}"), content="main").text
    assert all(f"Post {number}." in text for number in range(8))
    assert "Elsewhere" not in text


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>Closed.", "Closed."),
        ("<h1>Notice</h1>Closed today.<ul><li>Sorry</ul>", "Notice\n\nClosed today.\n* Sorry"),
        ("<nav><a href=/>Home</a></nav><p>Closed today.<footer>© Trust</footer>", "Closed today."),
        ("<div><a href=/>Home</a> | <a href=/a>News</a></div><p>Closed for repairs.", "Closed for repairs."),
        ("<nav><a href=/>Home</a></nav>", "Home"),
    ],
)
def test_a_short_page_keeps_its_text(html, expected):
    assert htmlmill.convert(html, content="main").text == expected


def test_main_content_is_a_part_of_the_text_and_never_empty():
    random = Random(5)
    for html in [f"<nav><ul>{LINKS * 30}</ul></nav>", *(well_formed(random, tricky=False) for _ in range(300))]:
        main, everything = (htmlmill.convert(html, content=content).text for content in ("main", "all"))
        assert bool(main) == bool(everything)
        remaining = iter(everything)
        assert all(letter in remaining for letter in main if letter.isalpha())


def test_the_format_has_no_say_in_the_choice():
    """Markdown has quotation marks, rules, images and links' ends, which plain text lacks."""
    random = Random(11)
    pieces = [
        "<p><q>{words}</q></p>",
        "<div>{words} <q>Notes</q></div>",
        "<hr><div>{words}</div>",
        "<p>{words}</p><img src=/a.png alt=''>{words}",
        "<div><a href=/a>{words}</a><a href=/b>more</a></div>",
        "<table><tr><td><img src=/a.png alt=Yes><td>{words}<tr><td>Gate<td>Three</table>",
        "<ul><li><a href=/plan.pdf>{words}</a> <q>{words}</q></ul>",
        f"<p>{PROSE['en'] * 2} {{words}}</p>",
    ]
    for _ in range(200):
        parts = [(random.choice(pieces), PROSE["en"][: random.randint(5, 100)]) for _ in range(14)]
        html = news_site("".join(piece.format(words=f"mark{n}x {words}") for n, (piece, words) in enumerate(parts)))
        plain, markdown = (
            htmlmill.convert(html, content="main", format=format).text for format in ("text", "markdown")
        )
        assert re.findall(r"mark\d+x", plain) == re.findall(r"mark\d+x", markdown)


def test_show_explains_what_was_dropped(tmp_path):
    box = f"<div class='letter box'><b>Our letter</b><p>Join. {PROSE['en']}</p><form><input type=email></form></div>"
    dialog = f"<div role=dialog>Wait. {PROSE['en']}</div>"
    page = tmp_path / "page.html"
    page.write_text(in_site(f"<article><h1>Lock news</h1>{paragraphs(3)}{box}{paragraphs(6)}</article>{dialog}"))
    command = [sys.executable, "-m", "htmlmill", "show", page, "--content", "main"]
    quiet, explained = (
        run(command + flags, capture_output=True, text=True, check=True) for flags in ([], ["--explain"])
    )
    assert (explained.stdout, quiet.stderr) == (quiet.stdout, "")
    assert "main took the page for an article" in explained.stderr
    for note in (
        r'12 lines in header, "Elsewhere 0 Elsewhere 1 .*…": unlikely to be content \(probability \d%\)',
        r'2 lines in div\.letter\.box, "Our letter Join\. .*: (unlikely to be content|a box of comments)',
        r'1 line, "Wait\. .*": a dialog',
        r'1 line, "© Elsewhere Trust": the footer',
    ):
        assert re.search(f"^main dropped {note}", explained.stderr, re.MULTILINE), note
