"""Articles with another site's real comments, teasers and boxes put in, under names that mean nothing.

Labelled pages nearly always name their boilerplate, so without these the model would not learn what it looks like.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import lxml.html
from labelled import PARSER, LabelledPage, fold_by_host, fold_by_source
from lxml.html import HtmlElement
from synthetic import Texts, generate

from templates import without_classes, without_names

# For each kind of boilerplate: the names of its container, and the least and the most characters that it has.
BOILERPLATE = {
    "comments": (re.compile(r"comments\b|comment-?list|kommentare", re.I), 300, 12000),
    "teasers": (re.compile(r"related|recommend|more-(stories|posts|articles)|read-?next|recirc", re.I), 200, 3000),
    "box": (re.compile(r"newsletter|subscri|sign-?up|paywall|promo|\bcta\b|donat", re.I), 80, 700),
}
PROSE = 80  # Characters.


def grafted(articles: list[LabelledPage], texts: Texts, random: Random) -> Iterator[LabelledPage]:
    """Boilerplate stays within its fold and its source, so that cross-validation has seen none of what it scores."""
    groups = defaultdict(list)
    for page in articles:
        if page.main_text:
            groups[fold_by_host(page), fold_by_source(page)].append(page)
    for pages in groups.values():
        trees = [lxml.html.document_fromstring(page.utf8, PARSER) for page in pages]
        boilerplate = defaultdict(list)
        for page, tree in zip(pages, trees, strict=True):
            for kind, markup in _boilerplate_in(tree, _letters(page.main_text or "")):
                boilerplate[kind].append(markup)
        for page, tree in zip(pages, trees, strict=True):
            label = _letters(page.main_text or "")
            paragraphs = _paragraphs_in(tree, label)
            if paragraphs and boilerplate:
                yield _with_grafts(page, tree, paragraphs, boilerplate, texts, random)


def _paragraphs_in(tree: HtmlElement, label: str) -> list[HtmlElement]:
    return [node for node in tree.iter("p") if len(text := _letters(node.text_content())) > PROSE and text in label]


def _with_grafts(
    page: LabelledPage,
    tree: HtmlElement,
    paragraphs: list[HtmlElement],
    boilerplate: dict[str, list[bytes]],
    texts: Texts,
    random: Random,
) -> LabelledPage:
    """The page with a real box or two, and a synthetic part between its paragraphs and at their end."""
    main_text = page.main_text or ""
    for name, place in (("any_insert", random.choice(paragraphs[:-1] or paragraphs)), ("any_ending", paragraphs[-1])):
        markup, text = generate(name, texts, random)
        main_text += "\n" + text
        for element in reversed(lxml.html.fragment_fromstring(markup, create_parent="div")):
            place.addnext(element)
    for kind in random.sample(sorted(boilerplate), min(len(boilerplate), random.choice([1, 1, 2]))):
        markup = random.choice([without_names, without_classes])(random.choice(boilerplate[kind])).decode()
        _place_for(kind, paragraphs, random).addnext(lxml.html.fragment_fromstring(markup, create_parent="div"))
    utf8 = random.choice([bytes, without_names, without_classes])(lxml.html.tostring(tree, encoding="utf-8"))
    return replace(page, utf8=utf8, main_text=main_text)


def _boilerplate_in(tree: HtmlElement, label: str) -> Iterator[tuple[str, bytes]]:
    """The first of each kind that has prose, of which the label has none."""
    for element in list(tree.iter("script", "style")):
        element.text = element.text if element.get("type") == "application/ld+json" else None
    for kind, (names, least, most) in BOILERPLATE.items():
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
