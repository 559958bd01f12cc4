"""What readers of a corpus miss and what they trip over, each in templates that give fewer and fewer hints."""

import json
from pathlib import Path

import pytest

import htmlmill
from main_pages import PARAGRAPHS, REMARKS, news_site, prose
from templates import FOREIGN, REWRITES, as_written, foreign, rewritten

HEADLINE = "<h1>Lock gates return</h1>"
NAMES = ("Ann Reed", "bargee_4", "Tom", "M. Okafor")
TITLES = ("The ferry that sank twice", "Who owns the towpath?", "A year at the weir", "Salt and the old canal")


def each(template, count=4):
    return "".join(template.format(n=n + 2, name=NAMES[n], title=TITLES[n], text=REMARKS[n]) for n in range(count))


def article(between="", last="", after="", first=""):
    body = f'<div class="entry-content">{first}{prose(0, 3)}{between}{prose(3)}{last}</div>'
    return news_site(f"<article>{HEADLINE}{body}</article>{after}")


def gone(*lacks, **parts):
    return {"html": article(**parts), "contains": PARAGRAPHS, "lacks": lacks}


def stays(*contains, **parts):
    return {"html": article(**parts), "contains": [*PARAGRAPHS, *contains]}


def shop(price, facts, head=""):
    form = '<form><label>Quantity <input type="number"></label><button>Add to basket</button></form>'
    offer = f'<div class="buy"><h1>Oak windlass</h1><div class="cost">{price}</div>{form}{facts}</div>'
    return head + news_site(f'<div class="page">{offer}<div class="about">{prose(1, 4)}</div></div>', "Oak windlass")


def sources(link):
    return "<ul>" + each(f'<li><a href="{link}">{{title}}</a></li>') + "</ul>"


OFFER = '<script type="application/ld+json">{"@type": "Product", "offers": {"price": "1299.00"}}</script>'
PITCH = "Every Friday we send the best of the week on the river to thousands of readers, and it costs them nothing."
ABSTRACT = "After nine years behind a fence the lowest lock on the river works again, and the boatyards are filling up."
AGES = ("Floods began 3 million years ago", "Last flood: 12 years ago", "Lecture 5", "Inn: 3 rooms with river views")
INGREDIENTS = ("200 g plain flour", "2 large eggs", "300 ml whole milk", "25 g butter, melted")
CASES = {
    "comments with times": gone(
        *REMARKS,
        after=each('<div class="c"><div><b>{name}</b> <span>{n} May 2024, 10:1{n}</span></div><p>{text}</p></div>'),
    ),
    "comments in a list": gone(
        *REMARKS,
        after="<section><h2>What readers think</h2><ol>"
        + each('<li><div><a href="/u/{n}">{name}</a></div><div>{n} days ago</div><div>{text}</div></li>')
        + "</ol></section>",
    ),
    "comments signed below": gone(
        *REMARKS[:3],
        last="<div>" + each("<div><p>{text}</p><p><small>{name}, 0{n}.05.2024</small></p></div>", 3) + "</div>",
    ),
    "two comments": gone(
        *REMARKS[:2],
        after="<div>"
        + each("<article><header>{name} <time>May {n}</time></header><p>{text}</p></article>", 2)
        + "</div>",
    ),
    "teasers": gone(
        *REMARKS[:3],
        *TITLES,
        last="<div>" + each('<div><h3><a href="/a/{n}">{title}</a></h3><p>{text}</p></div>', 3) + "</div>",
    ),
    "teasers that are one link": gone(
        *REMARKS,
        after="<div>"
        + each('<div><a href="/a/{n}"><img src="/i.png"><h2>{title}</h2><p>{text}</p></a></div>')
        + "</div>",
    ),
    "teasers with a link below": gone(
        *REMARKS, after="<div>" + each('<div><h3>{title}</h3><p>{text}</p><a href="/a/{n}">Open</a></div>') + "</div>"
    ),
    "next article with a time": {
        "html": news_site(
            f"<div>{HEADLINE}<div>4 May 2024</div><div>{prose()}</div></div>"
            f"<div><h1>{TITLES[0]}</h1><div>2 May 2024</div><div>{each('<p>{text}</p>')}</div></div>"
        ),
        "contains": PARAGRAPHS,
        "lacks": [*REMARKS, TITLES[0]],
    },
    "form for an address": gone(
        PITCH,
        between=f'<div class="x"><h3>The week afloat</h3><p>{PITCH}</p>'
        '<form><input name="EMAIL"><button>Go</button></form></div>',
    ),
    "text inside the form": gone(PITCH, last=f'<form><p>{PITCH}</p><input type="email"><input type="submit"></form>'),
    "pitch": gone(
        PITCH, last=f'<div class="x"><h3>Enjoying this?</h3><p>{PITCH}</p><p><a href="/subscribe">Join us</a></p></div>'
    ),
    "promotion": gone(
        PITCH,
        between=f'<div class="x"><p><b>Boats for hire</b></p><p>{PITCH}</p>'
        '<div><a href="/hire">Book a day</a></div></div>',
    ),
    "dialog": gone(
        *REMARKS, after=f"<dialog open><h2>Before you go</h2>{each('<p>{text}</p>')}<button>Close</button></dialog>"
    ),
    "label of an advertisement": gone(
        "A word from our friends", between='<div class="x"><span>A word from our friends</span><ins></ins></div>'
    ),
    "counter": gone("140", first='<p class="x">3 days ago · 140 views</p>'),
    "links after a colon": stays(*TITLES, between="<p>The trust has written of this before:</p>" + sources("/a/{n}")),
    "sources under a heading": stays("Papers", *TITLES, last="<h2>Papers</h2>" + sources("https://trust.example/{n}")),
    "files under a heading": stays("Drawings", *TITLES, last="<h2>Drawings</h2>" + sources("/files/{n}.pdf")),
    "linked opening": stays("The survey is out", first='<p><a href="/survey">The survey is out</a> at last.</p>'),
    "quoted post": stays(
        "First boat through",
        between='<figure class="share-embed"><blockquote><p>First boat through at dawn!</p>'
        '<a href="https://social.example/1">4 May 2024</a></blockquote></figure>',
    ),
    "table in a figure": stays(
        "Upper",
        "3.1",
        between="<figure><table><tr><td>Upper<td>3.1<tr><td>Lower<td>2.9</table><figcaption>Tonnes</figcaption></figure>",
    ),
    "labels and values": stays(
        "Date:",
        "May 31",
        "Place:",
        "The lower lock",
        between="<dl><dt>Date:</dt><dd>May 31</dd><dt>Place:</dt><dd>The lower lock</dd></dl>",
    ),
    "last section named like boilerplate": stays(
        "Related work",
        REMARKS[3],
        last=f'<section id="related-work"><h2>Related work</h2><p>{REMARKS[3]}</p></section>',
    ),
    "heading named like boilerplate": stays(
        "Comments from the council", REMARKS[1], between=f"<h2>Comments from the council</h2><p>{REMARKS[1]}</p>"
    ),
    "abstract above the body": {
        "html": news_site(
            f"<div><div>{HEADLINE}<div><i>{ABSTRACT}</i></div></div></div><div><div><div>{prose()}</div></div></div>"
        ),
        "contains": ["Lock gates return", ABSTRACT, *PARAGRAPHS],
    },
    "title that is no heading": {
        "html": '<title>River Post</title><table><tr><td><a href="/">Home</a> | <a href="/news">News</a></table>'
        f'<table><tr><td><font size="5"><b>Lock gates return</b></font><br>{ABSTRACT}</table>'
        f"<table><tr><td>{prose()}</table>",
        "contains": ["Lock gates return", ABSTRACT, *PARAGRAPHS],
    },
    "price and facts": {
        "html": shop("24,50 €", "<ul><li>Length: 30 cm</li><li>Wood: oak</li></ul>"),
        "contains": ["24,50", "30 cm", "Wood: oak", PARAGRAPHS[1]],
    },
    "declared price": {
        "html": shop(
            "<div><s>$1,499</s></div><div>Now only $1,299</div>",
            "<dl><dt>Length</dt><dd>30 cm</dd><dt>Wood</dt><dd>Oak heart</dd></dl>",
            OFFER,
        ),
        "contains": ["1,299", "Length", "30 cm", "Oak heart", PARAGRAPHS[1]],
    },
    # What the rules for boilerplate must leave alone.
    "live blog": {
        "html": news_site(
            f"<article>{HEADLINE}{prose(0, 2)}<div>"
            + each("<div><time>10:1{n}</time><p>{text}</p></div>")
            + "</div></article>"
        ),
        "contains": [*PARAGRAPHS[:2], *REMARKS],
    },
    "live blog whose times can be shared": {
        "html": news_site(
            f"<article>{HEADLINE}{prose(0, 2)}<div>"
            + each("<div><div class=meta><span class=time>10:1{n}</span> <a href=#>Share</a></div><p>{text}</p></div>")
            + "</div></article>"
        ),
        "contains": ["10:12", "10:15", *REMARKS],
    },
    "references in the article's footer": {
        "html": news_site(
            f"<article>{HEADLINE}<div>{prose()}</div><footer><h2>References</h2><ol>"
            + each('<li>{name} (200{n}). {title}. Canal Studies {n}, 11-29. <a href="https://doi.example/{n}">doi</a>')
            + "</ol></footer></article>"
        ),
        "contains": [*PARAGRAPHS, *TITLES],
    },
    "ingredients in a checklist": {
        "html": f"<script type=application/ld+json>{json.dumps({'recipeIngredient': INGREDIENTS})}</script>"
        + article(
            between="<h2>Ingredients</h2><form>"
            + "".join(f"<label><input type=checkbox> {item}</label><br>" for item in INGREDIENTS)
            + "<button>Add to list</button></form>"
        ),
        "contains": INGREDIENTS,
    },
    "caution in an aside": stays(
        "Caution",
        ABSTRACT,
        between=f'<aside class="box box--caution"><p class=title>Caution</p><div><p>{ABSTRACT}</p></div></aside>',
    ),
    "list of recommendations": stays(
        *REMARKS,
        *TITLES,
        last=each('<div><h2><a href="https://books.example/{n}">{title}</a></h2><p>{text}</p><p>{n}. {text}</p></div>'),
    ),
    "sections with large headings": {
        "html": news_site(f"<article>{HEADLINE}{prose()}{each('<h1>{title}</h1><p>{text}</p>')}</article>"),
        "contains": [*PARAGRAPHS, *REMARKS],
    },
    "thread": {
        "html": news_site(
            HEADLINE
            + each(
                '<div class="post"><div class="user"><a href="/u/{n}">{name}</a> {n} May 2024</div>'
                '<div class="message">{text}</div></div>'
            )
        ),
        "contains": REMARKS,
    },
    "lines that look like counters": stays(*AGES, between="".join(f"<p>{line}</p>" for line in AGES)),
    "sentence with an age": stays("He retired 3 years ago.", between="<p>He retired 3 years ago.</p>"),
}
FIXTURES = Path(__file__).parent.parent / "fixtures/main_cases.jsonl"
CASES |= {case["id"]: case for case in map(json.loads, FIXTURES.read_text(encoding="utf-8").splitlines())}
# Only an empty <ins> tells the first from a short line of the text, and only its last link the second from a box of it.
KNOWN_MISSES = {"label of an advertisement", "promotion"}
# A rewrite may take away a case's only evidence, and each training gets a few others wrong.
LEAST_SHARE = 0.92


def faults(case, rewrite):
    text = htmlmill.convert(rewritten(case["html"], rewrite), **{"content": "main"} | case.get("options", {})).text
    text, letters = " ".join(text.split()), FOREIGN if rewrite is foreign else {}
    return [f"lacks {part}" for part in case["contains"] if part.translate(letters) not in text] + [
        f"has {part}" for part in case.get("lacks", []) if part.translate(letters) in text
    ]


@pytest.mark.parametrize("name", [name for name in CASES if name not in KNOWN_MISSES])
def test_a_case_as_written(name):
    assert faults(CASES[name], as_written) == []


def test_most_cases_hold_in_other_templates():
    trials = [(name, rewrite) for name in CASES for rewrite in REWRITES if rewrite is not as_written]
    missed = [(name, rewrite.__name__) for name, rewrite in trials if faults(CASES[name], rewrite)]
    assert 1 - len(missed) / len(trials) >= LEAST_SHARE, missed


def test_a_warning_amid_the_text_stays_although_it_is_an_aside():
    warning = '<aside class="admonition warning"><p>Never open both gates at once.</p></aside>'
    assert "Never open both" in htmlmill.convert(article(between=warning), content="main").text


def test_a_manual_keeps_sections_whose_ids_only_name_their_subjects():
    sections = (
        "<h2 id=cookies>Cookies</h2><p>Set the flag.</p><pre>keep = 1</pre><section id=comments><h2>Comments</h2>"
        "<p>A comment starts with a hash and runs to the end of the line.</p><pre># tide</pre></section>"
        "<section id=related-objects><h2>Related objects</h2><p>Use the manager to follow a key.</p></section>"
    )
    page = f"<nav><a href=/>Home</a></nav><main><article>{HEADLINE}{prose(0, 2)}{sections}</article></main>"
    text = htmlmill.convert(page, content="main").text
    assert all(part in text for part in ("Cookies", "A comment starts", "# tide", "Use the manager")), text


def thread(replies, beside=""):
    posts = "".join(
        f"<div class=post><a class=username href=/user/{n}>{NAMES[n]}</a> <time>{n + 1} May 2024, 10:10</time>"
        f"{heading}<div class=box><div class=content><p>{text}</p></div></div></div>"
        for n, (heading, text) in enumerate(replies)
    )
    page = f"<title>Lock gates return</title><div class=forum-thread>{HEADLINE}{posts}</div>{beside}"
    return htmlmill.convert(page, content="main").text


def test_a_side_bar_that_is_built_like_the_posts_is_none():
    sidebar = "<div class=sidebar><div class=box><div class=content>41 users online now</div></div></div>"
    text = thread([("", remark) for remark in REMARKS], sidebar)
    assert all(remark in text for remark in REMARKS) and "online" not in text


def test_a_reply_keeps_a_heading_of_its_own():
    own = "What we did when the old lock gates return"
    assert own in thread([("", REMARKS[0]), (f"<h3>{own}</h3>", REMARKS[1]), ("", REMARKS[2])])
