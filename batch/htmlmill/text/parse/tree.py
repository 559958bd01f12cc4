"""Builds the lxml tree that selectors run on.

lxml's own repairs of broken markup are not a browser's: it implies no <tbody>, leaves <main> in the head, and lets an
unclosed hidden element swallow the page. So a parser that follows the standard writes the page out again first.
"""

import re

import turbohtml
from lxml import etree

from htmlmill.text import tags

# Like a browser, the first parser flattens what is deeper than 512, and text escapes from its hidden element.
_DEEPEST = 510
_TOO_DEEP = etree.XPath(f"boolean({'/*' * _DEEPEST})")
_RAW_TEXT = "|".join(" ".join(tags.CONTENT.values()).split())
_RAW_TEXT_TAG = re.compile(rf"<(/?)({_RAW_TEXT})(?=[\s/>])[^<>]*>", re.IGNORECASE)


class PageCutShortError(Exception):
    """The tree would lack or misplace some of the page."""


def parse(page: bytes) -> etree._Element:
    document = turbohtml.parse(_close_self_closed(page.decode()), positions=False, allow_declarative_shadow_roots=False)
    for element in document.find_all("plaintext"):  # Nothing ends it, so the end tags after it would be read as text.
        element.tag = "pre"
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(document.html.encode(), parser)
    if _TOO_DEEP(root) or any(entry.type_name in ("ERR_RESOURCE_LIMIT", "ERR_NO_MEMORY") for entry in parser.error_log):
        raise PageCutShortError(
            f"the page is nested over {_DEEPEST} deep, or too large for lxml; use no selector for it"
        )
    return root


def _close_self_closed(page: str) -> str:
    """As in the visitor, <script/> and its like are empty unless their own end tag follows."""
    waiting: dict[str, int] = {}
    unended = []
    for tag in _RAW_TEXT_TAG.finditer(page):
        name = tag[2].lower()
        if (position := waiting.pop(name, None)) and not tag[1]:
            unended.append((position, name))
        if not tag[1] and tag[0].endswith("/>"):
            waiting[name] = tag.end()
    pieces, copied = [], 0
    for position, name in sorted(unended + [(position, name) for name, position in waiting.items()]):
        pieces += [page[copied:position], f"</{name}>"]
        copied = position
    return "".join([*pieces, page[copied:]])
