"""Articles with another site's real comments, teasers and boxes put in, under names that mean nothing.

Labelled pages nearly always name their clutter, so without these the model would not learn what it looks like.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from html import escape
from random import Random

import lxml.html
from labelled import LabelledPage, fold_by_host, fold_by_source
from lxml.html import HtmlElement

from templates import without_classes, without_names

# For each kind of clutter: the names of its container, and the least and the most characters that it has.
CLUTTER = {
    "comments": (re.compile(r"comments\b|comment-?list|kommentare", re.I), 300, 12000),
    "teasers": (re.compile(r"related|recommend|more-(stories|posts|articles)|read-?next|recirc", re.I), 200, 3000),
    "box": (re.compile(r"newsletter|subscri|sign-?up|paywall|promo|\bcta\b|donat", re.I), 80, 700),
}
PROSE = 80  # Characters.
SMALL_SITES = 0.4  # The share of articles that are also learnt in a small site.
_PARSER = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True)


def grafted(articles: list[LabelledPage], random: Random) -> Iterator[LabelledPage]:
    """Clutter stays within its fold and its source, so that cross-validation has seen none of what it scores."""
    groups = defaultdict(list)
    for page in articles:
        if page.main_text:
            groups[fold_by_host(page), fold_by_source(page)].append(page)
    for pages in groups.values():
        trees = [lxml.html.document_fromstring(page.utf8, _PARSER) for page in pages]
        clutter = defaultdict(list)
        for page, tree in zip(pages, trees, strict=True):
            for kind, markup in _clutter_in(tree, _letters(page.main_text or "")):
                clutter[kind].append(markup)
        for page, tree in zip(pages, trees, strict=True):
            label = _letters(page.main_text or "")
            paragraphs = _paragraphs_in(tree, label)
            if paragraphs and clutter:
                small = _small_site(tree, paragraphs, random)
                yield replace(page, utf8=_with_clutter(tree, paragraphs, clutter, random))
                if random.random() < SMALL_SITES and (paragraphs := _paragraphs_in(small, label)):
                    shown = _letters(small.text_content())
                    text = "\n".join(line for line in (page.main_text or "").splitlines() if _letters(line) in shown)
                    yield replace(page, utf8=_with_clutter(small, paragraphs, clutter, random), main_text=text)


def _paragraphs_in(tree: HtmlElement, label: str) -> list[HtmlElement]:
    return [it for it in tree.iter("p") if len(text := _letters(it.text_content())) > PROSE and text in label]


def _with_clutter(
    tree: HtmlElement, paragraphs: list[HtmlElement], clutter: dict[str, list[bytes]], random: Random
) -> bytes:
    for kind in random.sample(sorted(clutter), min(len(clutter), random.choice([1, 1, 2]))):
        markup = random.choice([without_names, without_classes])(random.choice(clutter[kind]))
        graft = lxml.html.fragment_fromstring(markup.decode(), create_parent="div")
        _place_for(kind, paragraphs, random).addnext(graft)
    return random.choice([bytes, without_names, without_classes])(lxml.html.tostring(tree, encoding="utf-8"))


def _small_site(tree: HtmlElement, paragraphs: list[HtmlElement], random: Random) -> HtmlElement:
    """The start and the end of the article's body, among a few of its site's links. Labelled sites are all larger."""
    headline = next((it.text_content().strip() for it in tree.iter("h1")), "")
    links = [(text, it.get("href", "")) for it in tree.iter("a") if 2 < len(text := it.text_content().strip()) < 20]
    menu, foot = (
        "".join(f'<li><a href="{escape(href)}">{escape(text)}</a></li>' for text, href in part)
        for part in (links[: random.randint(0, 8)], links[-random.randint(1, 5) :])
    )
    container = deepcopy(paragraphs[len(paragraphs) // 2].getparent())
    del container[random.randint(3, 6) : -random.randint(2, 6)]
    container.tag = "div"
    body = lxml.html.tostring(container, encoding="unicode", with_tail=False)
    markup = (
        f"<title>{escape(tree.findtext('.//title') or '')}</title><nav><ul>{menu}</ul></nav><main><article>"
        f"<h1>{escape(headline)}</h1>{body}</article></main><footer><ul>{foot}</ul></footer>"
    )
    return lxml.html.document_fromstring(markup)


def _clutter_in(tree: HtmlElement, label: str) -> Iterator[tuple[str, bytes]]:
    """The first of each kind that has prose, of which the label has none."""
    for element in list(tree.iter("script", "style")):
        element.text = element.text if element.get("type") == "application/ld+json" else None
    for kind, (names, least, most) in CLUTTER.items():
        for element in tree.iter("div", "section", "aside", "ol", "ul"):
            if not names.search(f"{element.get('class')} {element.get('id')}"):
                continue
            texts = [_letters(text) for text in element.itertext()]
            prose = [text for text in texts if len(text) > PROSE * 2 // 3]
            if least <= sum(map(len, texts)) <= most and prose and not any(text in label for text in prose):
                yield kind, lxml.html.tostring(element, encoding="utf-8", with_tail=False)
                break


def _place_for(kind: str, paragraphs: list[HtmlElement], random: Random) -> HtmlElement:
    """The element that it follows. A box may interrupt the text. The others come at its end, or after its container."""
    if kind == "box" and random.random() < 2 / 3:
        return random.choice(paragraphs)
    place = paragraphs[-1].getparent()[-1]
    for _ in range(random.randrange(3)):
        place = place if place.getparent().tag in ("body", "html") else place.getparent()
    return place


def _letters(text: str) -> str:
    return "".join(text.split())
