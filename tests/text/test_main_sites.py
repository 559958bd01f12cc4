"""What goes from articles, and what stays on threads, products and live blogs."""

import json

import pytest

import htmlmill
from main_pages import PARAGRAPHS, REMARKS, links, news_site, prose

HEADLINE = "<h1>Lock gates return</h1>"


def main_text(html):
    return htmlmill.convert(html, content="main").text


def each_remark(template, count):
    return "".join(template.format(n=n, text=f"{n}. {REMARKS[n % 4]}") for n in range(count))


# What comes before the comments, each of them, and what comes after.
COMMENTS = {
    "a list": (
        '<h3 id="comments">Responses to “Lock gates return”</h3><ol class="commentlist">',
        '<li class="comment thread-even" id="comment-{n}"><cite class="fn">reader{n}</cite> says:'
        '<div class="commentmetadata"><a href="#comment-{n}">May 4th, 2009</a></div><p>{text}</p></li>',
        "</ol>",
    ),
    "terms": (
        '<div class="comments" id="comments"><h4>Comments:</h4><dl id="comments-block">',
        '<dt class="comment-author"><a href="/p/{n}">reader{n}</a> said...</dt><dd class="comment-body"><p>{text}</p>'
        '</dd><dd class="comment-footer"><a href="#c{n}">4 May 2009</a></dd>',
        "</dl></div>",
    ),
    "boxes in a row": (
        '<div class="comments-head">Comments</div>',
        '<div class="comments-body"><p>{text}</p><span class="comments-post">Posted by reader{n}</span></div>',
        "",
    ),
    "only a heading": ("<h2>12 Comments</h2>", "<div><p>{text}</p><p>reader{n}, 4 May 2009</p></div>", ""),
    "Polish names": (
        '<div id="komentarze"><h3>Komentarze</h3>',
        '<div class="wpis"><b>reader{n}</b> 04.05.2009<p>{text}</p></div>',
        "</div>",
    ),
}


def old_blog(post, comments):
    return f"""<title>Towpath notes » Lock gates return</title><div id="page"><div id="header">
    <h1><a href="http://blog.example/">Elsewhere notes</a></h1></div><div id="content"><div class="post">
    <h2>Lock gates return</h2><div class="entry">{post}</div></div>{comments}
    <form id="commentform"><input name="author"><input name="email"><textarea></textarea></form></div>
    <div id="sidebar"><h2>Elsewhere</h2><ul>{links(30)}</ul></div><div id="footer">Elsewhere since 2005</div></div>"""


def new_blog(post, comments):
    return news_site(f'<article>{HEADLINE}<div class="entry-content">{post}</div></article>{comments}')


@pytest.mark.parametrize("site", [old_blog, new_blog])
@pytest.mark.parametrize("design", COMMENTS)
@pytest.mark.parametrize(("paragraphs", "count"), [(5, 2), (5, 60), (1, 12)])
def test_comments_go_however_long_they_are(site, design, paragraphs, count):
    start, template, end = COMMENTS[design]
    text = main_text(site(prose(0, paragraphs), start + each_remark(template, count) + end))
    assert all(paragraph in text for paragraph in PARAGRAPHS[:paragraphs])
    assert not any(part in text for part in (*REMARKS, "reader", "Elsewhere"))


TEASER = '<div class="item"><h3><a href="/story/{n}">Another story, number {n}</a></h3><p>{text}</p></div>'
BOILERPLATE = {
    "teasers": f'<div class="related-posts"><h2>Related posts</h2>{each_remark(TEASER, 2)}</div>',
    "newsletter": f'<div class="newsletter"><p>{REMARKS[0]}</p><form><input><button>Join</button></form></div>',
    "long menu": f"<select>{each_remark('<option>{text}</option>', 12)}</select>",
    "link to the top": '<p><a href="#top">Back to top</a></p>',
    "tags": f'<div class="tagcloud"><ul>{links()}</ul></div>',
    **{label: f"<p>{label}</p>" for label in ("Advertisement", "REKLAMA", "Реклама", "ΔΙΑΦΗΜΙΣΗ", "广告")},
    **{
        label: f'<p>{label}: <a href="/story/1">The ferry that sank twice in a single week</a></p>'
        for label in ("Read more", "Czytaj także", "Читайте также", "Διαβάστε επίσης", "相关阅读")
    },
}


@pytest.mark.parametrize("boilerplate", BOILERPLATE)
def test_boilerplate_inside_an_article_goes(boilerplate):
    html = new_blog(prose(0, 3) + BOILERPLATE[boilerplate] + prose(3), "")
    assert main_text(html) == htmlmill.convert(HEADLINE + prose()).text


INSERTS = {
    "links": "<p>The trust has published its papers:</p><ul>" + links(5).replace("Elsewhere", "Survey") + "</ul>",
    "label": '<div class="alert alert-warning"><p>Warning</p><p>Never stand on a gate while it is moving.</p></div>',
    "listing": '<p>To see the level, run</p><div class="example"><pre>lock -n</pre></div>',
    "linked sentence": '<p><a href="/gates">On the last Friday of March, the new gates held a full lock.</a></p>',
    "references": "<h2>References</h2><ol>"
    + each_remark('<li>Reed, A. (200{n}). <a href="https://journal.example/{n}">On locks, part {n}</a>.</li>', 9)
    + "</ol>",
    "recipe for cookies": f'<div id="cookies"><h2>Cookies</h2><p>{REMARKS[2]}</p></div>',
}


@pytest.mark.parametrize("insert", INSERTS)
def test_short_and_linked_parts_of_an_article_stay(insert):
    post = prose(0, 3) + INSERTS[insert] + prose(3)
    assert main_text(new_blog(post, "")) == htmlmill.convert(HEADLINE + post).text


@pytest.mark.parametrize("name", ["entry-content comments-open", "commentary", "has-footer", "with-sidebar"])
def test_a_misleading_name_loses_no_article(name):
    text = main_text(news_site(f'{HEADLINE}<p>{REMARKS[0]} {REMARKS[1]}</p><div class="{name}">{prose()}</div>'))
    assert all(paragraph in text for paragraph in PARAGRAPHS)


def test_a_thread_keeps_its_authors():
    post = """<div class="post"><div class="postprofile"><a class="username" href="/u/{n}">skipper{n}</a>
    <div>Posts: 1{n}</div><div>Joined: 2009</div></div><div class="postbody"><div class="message">{text}</div>
    <a href="/reply">Reply</a> <a href="/quote">Quote</a></div></div>"""
    text = main_text(news_site(f'{HEADLINE}<div class="topic">{each_remark(post, 6)}</div>'))
    expected = each_remark("<div>skipper{n}</div><div>{text}</div>", 6)
    assert text.split() == htmlmill.convert(HEADLINE + expected).text.split()


def test_a_thread_keeps_the_replies_after_its_declared_body():
    reply = """<div itemscope itemtype="https://schema.org/Comment"><a itemprop="author" href="/u/{n}">skipper{n}</a>
    <div itemprop="text"><p>{text}</p></div></div>"""
    question = f'<a itemprop="author" href="/u/ann">Ann</a><div itemprop="articleBody">{prose(0, 1)}</div>'
    posts = f'<div itemscope itemtype="https://schema.org/DiscussionForumPosting">{question}{each_remark(reply, 4)}'
    text = main_text(news_site(f"{HEADLINE}{posts}</div>"))
    assert all(part in text for part in ("Ann", PARAGRAPHS[0], *REMARKS, "skipper0", "skipper3"))


def test_a_recipe_keeps_its_ingredients_and_steps():
    ingredients, steps = ["200 g oats", "2 eggs", "1 pinch of salt"], ["Stir it all.", "Bake for an hour."]
    recipe = json.dumps({"@type": "Recipe", "recipeIngredient": ingredients, "recipeInstructions": steps})
    lists = "".join(f"<ul>{''.join(f'<li>{line}' for line in lines)}</ul>" for lines in (ingredients, steps))
    html = new_blog(prose(), f'<div class="card">{lists}</div><script type="application/ld+json">{recipe}</script>')
    text = main_text(html)
    assert all(line in text for line in ingredients + steps)


@pytest.mark.parametrize("name", ["hJpRRP", "kAdQrs", "css-1ad9fx", "share-text"])
def test_a_name_that_is_generated_or_that_all_the_prose_has_loses_nothing(name):
    text = main_text(new_blog(prose().replace("<p>", f'<p class="{name}">'), ""))
    assert text == htmlmill.convert(HEADLINE + prose()).text


def test_a_table_layout_loses_its_small_print():
    rows = [f"<ul>{links(4)}</ul>", HEADLINE + prose(), "Copyright 2004 Elsewhere Trust. All rights reserved."]
    html = "<title>Lock gates return</title><table>" + "".join(f"<tr><td>{row}" for row in rows) + "</table>"
    assert main_text(html) == htmlmill.convert(HEADLINE + prose()).text


def test_a_live_blog_keeps_its_times():
    entry = '<div class="update"><header><a href="#e{n}"><time>1{n}:05</time></a></header><p>{text}</p></div>'
    post = prose(0, 1) + each_remark(entry, 4)
    assert main_text(new_blog(post, "")) == htmlmill.convert(HEADLINE + post).text


def test_a_product_keeps_its_price_and_specifications_but_no_reviews():
    review = '<div class="review"><span class="review-author">reader{n}</span><p>{text}</p></div>'
    product = f"""<div class="product"><h1 class="product-title">Oak windlass</h1><p class="price">£24.50</p>
    <form class="cart"><input name="quantity"><button>Add to cart</button></form><p>Free shipping and returns</p>
    <div class="product-description"><h2>Description</h2>{prose(1, 3)}</div>
    <table class="specs"><tr><th>Weight<td>1.2 kg<tr><th>Length<td>30 cm</table>
    <div class="reviews"><h2>Customer reviews</h2>{each_remark(review, 4)}</div></div>"""
    text = main_text(news_site(product, title="Oak windlass"))
    assert all(part in text for part in ("Oak windlass", "£24.50", PARAGRAPHS[1], "1.2 kg", "30 cm"))
    assert not any(part in text for part in REMARKS)


def product_with_cards(card, container):
    offer = '<h1>Oak windlass</h1><p class="price">£24.50</p><form><input name="n"><button>Add to cart</button></form>'
    details = f'<div class="{container}">{prose(1, 4)}{each_remark(card, 4)}</div>'
    return main_text(news_site(f'<div class="product">{offer}{details}</div>', title="Oak windlass"))


CARD = '<div><a href="/{n}"><img>Brass key no. {n}</a><p>{text}</p><p>£1{n}.00</p></div>'
VARIANT = '<div><img><p>{text} See the <a href="/sizes">size guide</a>.</p><p>£1{n}.00</p></div>'


def test_a_product_loses_the_products_under_it():
    text = product_with_cards(CARD, "x")
    assert all(part in text for part in ("£24.50", *PARAGRAPHS[1:4]))
    assert not any(part in text for part in ("Brass key", "£10.00", *REMARKS))


@pytest.mark.parametrize(("card", "container"), [(CARD, "description"), (VARIANT, "x")])
def test_a_product_keeps_its_own_parts_and_variants(card, container):
    assert all(remark in product_with_cards(card, container) for remark in REMARKS)


def test_a_footer_that_is_left_open_takes_no_text_along():
    rest = each_remark("<p>{text}</p>", 14)
    text = main_text(f'<div id="content">{HEADLINE}{prose()}<footer class="byline">By Ann Reed{rest}</div>')
    assert all(part in text for part in (*PARAGRAPHS, *REMARKS))


@pytest.mark.parametrize("start", ["<footer>", '<footer role="contentinfo"><section>'])
def test_a_footer_goes_however_long_its_legal_notes_are(start):
    notes = f"{start}<ol>{each_remark('<li>{text}</li>', 40)}</ol>"
    assert main_text(f"<main>{HEADLINE}{prose()}</main>{notes}") == main_text(f"<main>{HEADLINE}{prose()}</main>")
    assert REMARKS[3] in main_text(f"<article>{HEADLINE}{prose()}{notes}")


@pytest.mark.parametrize("line", ["<p>Updated 2031-03-14</p>", f"<p>{REMARKS[0]}</p>", f"<ul>{links(50)}</ul>"])
def test_the_footer_changes_nothing(line):
    post = f"<article>{HEADLINE}<p>By Ann Reed</p>{prose(0, 2)}<p>More soon</p></article>"
    assert main_text(news_site(post, footer=line)) == main_text(news_site(post))


def test_a_footer_between_kept_text_leaves_nothing_behind():
    footer = '<div id="footer"><img src="/seal.png" alt="Elsewhere"><p>Elsewhere Trust</p></div>'
    html = f"<div>{prose(0, 3)}{footer}{prose(3)}</div>"
    assert htmlmill.convert(html, content="main", format="markdown").text == htmlmill.convert(prose()).text
