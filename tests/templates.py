"""Rewrites of a page that leave what its reader sees in place, and take away what a rule could know it by."""

from collections.abc import Callable
from random import Random
from string import ascii_letters, ascii_lowercase, digits

import lxml.html

BOXES = ("div", "main", "article", "section", "header", "footer", "nav", "aside")
BLOCKS = (*BOXES, "p", "ul", "ol", "dl", "h1", "h2", "h3", "table", "form", "blockquote", "figure")
# No phrase is known in this alphabet.
_GEORGIAN = "".join(map(chr, range(0x10D0, 0x10D0 + 26)))
FOREIGN = str.maketrans(ascii_letters, _GEORGIAN * 2)


def as_written(tree, random):
    pass


def hashed_names(tree, random):
    hashes = {}
    for element in tree.iter():
        for attribute in {"class", "id"} & set(element.attrib):
            fresh = "".join(random.choices(ascii_lowercase + digits, k=6))
            element.set(attribute, f"css-{hashes.setdefault(element.get(attribute), fresh)}")


def no_classes(tree, random):
    for element in tree.iter():
        element.tag = "div" if element.tag in BOXES else element.tag
        for attribute in ("class", "id", "itemprop", "itemtype"):
            element.attrib.pop(attribute, None)


def web_components(tree, random):
    tags = {}
    for element in _containers(tree):
        fresh = "ui-" + "".join(random.choices("bcdfghjklmnpqrstvwxz", k=4))
        element.tag = tags.setdefault((element.tag, element.attrib.pop("class", None)), fresh)
    hashed_names(tree, random)


def table_layout(tree, random):
    no_classes(tree, random)
    for element in _containers(tree):
        row = lxml.html.fragment_fromstring("<tr><td></td></tr>")
        row[0].text, element.text, element.tag = element.text, None, "table"
        row[0].extend(list(element))
        element.append(row)


def foreign(tree, random):
    hashed_names(tree, random)
    for element in tree.iter():
        element.tail = element.tail and element.tail.translate(FOREIGN)
        if element.tag != "script":
            element.text = element.text and element.text.translate(FOREIGN)


REWRITES = [as_written, hashed_names, no_classes, web_components, table_layout, foreign]


def rewritten(html: str, rewrite: Callable) -> str:
    tree = lxml.html.document_fromstring(html)
    rewrite(tree, Random(html))
    return lxml.html.tostring(tree, encoding="unicode")


def _containers(tree):
    return [element for element in tree.iter(*BOXES) if len(element) and all(child.tag in BLOCKS for child in element)]
