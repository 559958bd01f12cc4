"""Tells a crawling service's response, `{"status": "completed", "data": [PAGE, ...]}`, from a row that has a list."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from htmlmill.options import Options
from htmlmill.sources.fields import bare_name
from htmlmill.sources.html import has_markup
from htmlmill.sources.roles import is_html_name, is_vague_name, leads_to

PREAMBLE = rb"(?:\xef\xbb\xbf)?(?:\s|(?://|```).*+)*+"
"""What may stand before the JSON in a file that was typed, or copied from a README."""
_KEYS = ("data", "results", "items", "pages", "documents", "records")
_LIST = re.compile(rf'"(?:{"|".join(_KEYS)})"\s*:\s*\[(?:\s*null\s*,)*\s*\{{'.encode())
_START = re.compile(rf"{PREAMBLE.decode()}(?=\{{)")
_KEY = re.compile(r'\s*[{,]\s*"([^"\\]*)"\s*:\s*')
_BEFORE_AN_ITEM = re.compile(r"\s*[\[,](?:\s*null\s*,)*\s*(?=\{)")
_FIRST_BYTES, _MOST_BYTES = 1 << 20, 64 << 20
_decode = json.JSONDecoder(strict=False).raw_decode


class Envelope(NamedTuple):
    key: bytes
    offset: int
    """Where its first item begins."""


def may_be_envelope(members: dict[str, Any]) -> bool:
    return any(isinstance(members.get(key), list) for key in _KEYS)


def find_envelope(head: bytes, read_head: Callable[[int], bytes], options: Options) -> Envelope | None:
    """The list of pages in a file's first object, unless that object has a page or a URL of its own."""
    if not _LIST.search(head):
        return None
    for size in (_FIRST_BYTES, _MOST_BYTES):
        text = read_head(size).decode("latin-1")  # So that its characters count as bytes.
        envelope, is_settled = _search(text, options)
        if is_settled or len(text) < size:
            break
    return envelope


def _search(text: str, options: Options) -> tuple[Envelope | None, bool]:
    """Goes through the first object's members. Also says whether more of the file could change the result."""
    if not (start := _START.match(text)):
        return None, True
    envelope, position = None, start.end()
    try:
        while key := _KEY.match(text, position):
            if _is_own_page(key[1], text, key.end(), options) or bare_name(key[1]) == "url":
                return None, True
            if not envelope and key[1] in _KEYS and _lists_pages(text, key.end(), options):
                envelope = Envelope(key[1].encode(), key.end() + 1)
            _, position = _decode(text, key.end())
    except (ValueError, RecursionError):
        return envelope, envelope is not None
    return envelope, True


def _is_own_page(name: str, text: str, position: int, options: Options) -> bool:
    """Whether a member of the first object is a page. A response's `content` or `body` may be only a message."""
    if not is_html_name(name, options):
        return False
    if options.html_column or not is_vague_name(name):
        return True
    value, _ = _decode(text, position)
    return isinstance(value, str) and has_markup(value.encode(errors="replace"))


def _lists_pages(text: str, position: int, options: Options) -> bool:
    """Whether any item of the list at `position` has a page. A failed fetch has none, so the first items need not."""
    while start := _BEFORE_AN_ITEM.match(text, position):
        item, position = _decode(text, start.end())
        if any(_names_a_page(name, item, options) for name in item):
            return True
    return False


def _names_a_page(name: str, item: dict[str, Any], options: Options) -> bool:
    if options.html_column:
        return is_html_name(name, options) or leads_to(name, options.html_column)
    return is_html_name(name, options) and (not is_vague_name(name) or "url" in map(bare_name, item))
