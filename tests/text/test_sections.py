import re
from random import Random

import pytest

import htmlmill
from random_pages import well_formed

PROSE = "<p>" + "The mill at the head of the creek stood idle for sixty years, and then it was mended. " * 4 + "</p>"
MENU = "<nav>" + "<a href=/x>Another page</a> " * 20 + "</nav>"
NAMES = ("Wheel", "Pond")
SETTINGS = [{}, {"format": "markdown"}, {"engine": "elements"}, {"content": "main"}]
SETTINGS += [{"content": "main", "format": "markdown"}]


def cut(html, **options):
    page = htmlmill.convert(html, sections=True, **options)
    return [
        (section["path"], section["anchor"], page.text[section["start"] : section["end"]]) for section in page.sections
    ]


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
    assert [section[0] for section in cut(html, drop=".x")] == [["A"]]


def test_a_page_without_text_has_no_sections_and_a_failed_one_has_null():
    assert htmlmill.convert("<p>", sections=True).sections == []
    assert htmlmill.convert(b"%PDF-1.4", sections=True).sections is None
    assert htmlmill.convert("<h1>A").sections is None


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_sections_cover_the_text_and_do_not_change_it(settings):
    random = Random(1)
    for _ in range(200):
        html = well_formed(random)
        assert "".join(section[2] for section in cut(html, **settings)) == htmlmill.convert(html, **settings).text, html


def test_thousands_of_headings():
    found = cut("".join(f"<section id=s{number}><h2>{number}</h2>" for number in range(1500)) + "<h3>x</h3>" * 20_000)
    assert (len(found), found[1499][:2], found[-1][0]) == (21_500, (["1499"], "s1499"), ["1499", "x"])


def starts(html, **options):
    """Each section's path, its anchor and its first word."""
    found = cut(html, **options)
    return [(path, anchor, re.search(r"\w+", re.sub(r"(?m)^[ >]*\d+\. ", "", text))[0]) for path, anchor, text in found]


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize(
    "template",
    [
        "<dl class='py function'><dt class=sig id={id}>{name}<a class=headerlink href=#{id}>¶</a><dd>{text}</dl>",
        "<dl><dt><a name={id}></a><code>{name}</code></dt><dd>{text}</dd></dl>",
        "<dl><dt><b><dfn id={id}>{name}</dfn></b></dt>\n<dd>{text}</dd></dl>",
        "<dl><div id={id}><dt>{name}<dd>{text}</div></dl>",
    ],
    ids=["sphinx", "marker", "dfn", "group"],
)
def test_a_definition_with_an_id_starts_a_section(template, settings):
    parts = "".join(template.format(id=name.lower(), name=name, text=PROSE.replace("mill", name)) for name in NAMES)
    rest = f"{PROSE.replace('mill', 'inn')}<h2>End</h2>{PROSE.replace('mill', 'barn')}"
    assert starts(f"<main><h1 id=top>Mill</h1>{PROSE}{parts}{rest}</main>", **settings)[:4] == [
        (["Mill"], "top", "Mill"),
        (["Mill", "Wheel"], "wheel", "Wheel"),
        (["Mill", "Pond"], "pond", "Pond"),
        (["Mill"], "top", "The"),
    ]


def test_definitions_nest_and_terms_in_a_row_are_one():
    html = """<h6>API</h6><dl><dt id=Mill>Mill<dd>Grinds.<dl><dt>turn()<dt id=spin>spin()<dt id=go>go()<dd>Starts.
        <dt>stop()<dd>Stops.<dt id=hidden hidden>secret()<dd>Hides.<dt id=oil>oil()<dd>Oils.</dl></dl><h2>End</h2>"""
    assert starts(html) == [
        (["API"], None, "API"),
        (["API", "Mill"], "Mill", "Mill"),
        (["API", "Mill", "turn()"], "spin", "turn"),
        (["API", "Mill"], "Mill", "stop"),
        (["API", "Mill", "oil()"], "oil", "oil"),
        (["End"], None, "End"),
    ]
    assert [anchor for _, anchor, _ in starts(html, drop="#oil, #Mill")] == [None, "spin", None, None]


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize(
    ("template", "anchor"),
    [
        ("<div id=x{n} itemscope itemtype=https://schema.org/Comment><p class=author>{name}</p>{text}</div>", "x{n}"),
        ("<div id=post_{n}><p class=author>{name}</p>{text}</div>", "post_{n}"),
        ("<div id=p{n} class=post><p class=author>{name}</p><div id=post_content{n}>{text}</div></div>", "p{n}"),
        (
            "<ol><li id=comment-{n}><article id=div-comment-{n}><p class=fn>{name}</p>{text}</article></ol>",
            "comment-{n}",
        ),
        ("<a name=msg{n}></a><div><p class=author>{name}</p>{text}</div>", "msg{n}"),
        ("<article id={name}><p class=author>{name}</p>{text}</article>", "{name}"),
    ],
    ids=["schema.org", "id", "class", "nested", "marker", "article"],
)
def test_a_post_with_an_id_starts_a_section(template, anchor, settings):
    posts = [
        {"n": n, "name": name, "text": PROSE.replace("mill", name)} for n, name in enumerate(["Ann", "Bo", "Cy"], 7)
    ]
    html = "<main><h1>Mill</h1>" + "".join(template.format(**post) for post in posts) + "</main>"
    found = cut(html, **settings)[1:]
    assert [section[:2] for section in found] == [(["Mill"], anchor.format(**post)) for post in posts]
    assert all(f"The {post['name']} at" in section[2] for post, section in zip(posts, found, strict=True))


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_replies_nest_and_a_posts_headings_end_with_it(format):
    html = f"""<h2>Mill</h2><div id=comment-1><p class=author>Ann</p><h2>Idea</h2>{PROSE}</div>
        <div id=comment-2><pre>first\nsecond</pre>{PROSE}
        <blockquote><p>So<div id=comment-3>{PROSE}</div></blockquote></div>
        <div id=comment-4><table><tr><th>Day<th>Tide<tr><td>Mon<td>High</table>{PROSE}</div>"""
    assert starts(html, format=format)[1:] == [
        (["Mill"], "comment-1", "Ann"),
        (["Idea"], None, "Idea"),
        (["Mill"], "comment-2", "first"),
        (["Mill"], "comment-3", "The"),
        (["Mill"], "comment-4", "Day"),
    ]


@pytest.mark.parametrize(
    "template",
    [
        "<p id=para-{n}>{words}</p>",
        "<div id=c{n} class=frame>{text}</div>",
        "<div id=block-{n} class=post-content>{text}</div>",
        "<div id=faq-question-{n}>{text}</div>",
        "<article id=post-{n} class='post hentry'><time>May</time>{text}</article>",
        "<dl class=footnote><dt id=note{n}>[{n}]<dd>{text}</dl>",
        "<dl><dt>Term {n}<dd id=more{n}>{text}</dl>",
        "<p id=comments-link-{n}>Add a comment</p>",
    ],
)
def test_other_ids_start_no_section(template):
    parts = "".join(template.format(n=n, text=PROSE, words=PROSE[3:-4]) for n in range(3))
    assert starts(f"<article id=post-9 class=post><time>May</time><h1>Mill</h1>{parts}</article>") == [
        ([], None, "May"),
        (["Mill"], "post-9", "Mill"),
    ]


def test_thousands_of_definitions_and_posts():
    terms = "".join(f"<dt id=t{number}>{number}" for number in range(20_000))
    posts = "".join(f"<div id=comment-{number}><b class=author>Ann</b> wrote this." for number in range(1500))
    assert len(cut(f"<dl>{terms}<dd>All</dl>{posts}")) == 1501
    left_open = cut("".join(f"<dl><dt id=t{number}>Term {number}<dd>Text" for number in range(1500)))
    assert (len(left_open), left_open[-1][0]) == (1500, ["Term 0", "Term 1", "Term 2", "Term 1499"])
