from random import Random

import pytest

import htmlmill
from random_pages import well_formed

PROSE = "<p>" + "The mill at the head of the creek stood idle for sixty years, and then it was mended. " * 4 + "</p>"
MENU = "<nav>" + "<a href=/x>Another page</a> " * 20 + "</nav>"
SETTINGS = [{}, {"format": "markdown"}, {"engine": "elements"}, {"content": "main"}]
SETTINGS += [{"content": "main", "format": "markdown"}]


def cut(html, **options):
    page = htmlmill.convert(html, sections=True, **options)
    return [(it["path"], it["anchor"], page.text[it["start"] : it["end"]]) for it in page.sections]


def test_a_section_runs_to_the_next_heading_and_offsets_count_characters():
    html = "<p>Größe 🌊<h1 id=a>潮 <i>mill</i></h1><p>one<h3>Deep</h3><h2 id='b&amp;é'>Up</h2><p>two"
    assert cut(html, format="markdown") == [
        ([], None, "Größe 🌊\n\n"),
        (["潮 mill"], "a", "# 潮 *mill*\n\none\n\n"),
        (["潮 mill", "Deep"], None, "### Deep\n\n"),
        (["潮 mill", "Up"], "b&é", "## Up\n\ntwo"),
    ]


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize(
    "template",
    [
        "<section id={id}><span id=old-{id}></span><h2>{name}<a class=headerlink href=#{id}>¶</a></h2>{text}</section>",
        "<div class=sect1 id={id}><div class=titlepage><div><div><h2>{name}</h2></div></div></div>{text}</div>",
        "<div class=section><div class=titlepage><h2 class=title><a id={id}></a>{name}</h2></div>{text}</div>",
        "<section class=detail id={id}><h3>{name}</h3>{text}</section>",
        "<a name={id}><!-- --></a><ul class=blockList><li><h4>{name}</h4>{text}</ul>",
        "<h2><span class=mw-headline id={id}>{name}</span></h2>{text}",
        "<div><h2>{name}</h2><a id={id} class=anchor href=#{id}></a></div>{text}",
    ],
    ids=["sphinx", "docbook", "docbook-anchor", "javadoc", "javadoc-8", "mediawiki", "github"],
)
def test_each_generators_anchors(template, settings):
    parts = "".join(template.format(id=name.lower(), name=name, text=PROSE) for name in ("Wheel", "Pond"))
    found = cut(f"{MENU}<main>{PROSE}{parts}</main>", **settings)
    assert [(path, anchor) for path, anchor, _ in found if path] == [(["Wheel"], "wheel"), (["Pond"], "pond")]


@pytest.mark.parametrize(
    "html",
    [
        "<p id=a>First</p><h2 id=a>Heading</h2>",
        f"<div id=page>{PROSE}<h2>Heading</h2></div>",
        "<a id=a hidden></a><h2>Heading</h2>",
    ],
)
def test_an_id_that_leads_elsewhere_is_no_anchor(html):
    assert cut(html)[-1][:2] == (["Heading"], None)


def test_only_headings_that_are_in_the_text_count():
    html = "<h1>A</h1><h2 hidden>B</h2><h2></h2><h2 class=x>C</h2><pre># D</pre>"
    assert [it[0] for it in cut(html, drop=".x")] == [["A"]]


def test_a_page_without_text_has_no_sections_and_a_failed_one_has_null():
    assert htmlmill.convert("<p>", sections=True).sections == []
    assert htmlmill.convert(b"%PDF-1.4", sections=True).sections is None
    assert htmlmill.convert("<h1>A").sections is None


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_sections_cover_the_text_and_do_not_change_it(settings):
    random = Random(1)
    for _ in range(200):
        html = well_formed(random)
        assert "".join(it[2] for it in cut(html, **settings)) == htmlmill.convert(html, **settings).text, html


def test_thousands_of_headings():
    found = cut("".join(f"<section id=s{number}><h2>{number}</h2>" for number in range(1500)) + "<h3>x</h3>" * 20_000)
    assert (len(found), found[1499][:2], found[-1][0]) == (21_500, (["1499"], "s1499"), ["1499", "x"])
