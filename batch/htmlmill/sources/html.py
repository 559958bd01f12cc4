"""Sniffing: whether bytes are a page, where no name or content type says so."""

import re
from enum import IntEnum

# These are compiled on first use. Most runs need none, and together they would delay the start.
_TAGS = (
    rb"!doctype\s*html|html|head|body|title|meta|link|base|script|style|frameset|iframe|div|span|p|a|b|i|br|hr|img|"
    rb"h[1-6]|table|ul|ol|dl|pre|font|center|form|main|article|section|header|nav|blockquote"
)
_PROLOGUE = rb"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+"
_START = rb"(?is)%b<(?:%b)[\s/>]" % (_PROLOGUE, _TAGS)
_START_OF_DOCUMENT = rb"(?is)%b<(?:!doctype\s*html|html|head|body)[\s>]" % _PROLOGUE
_DOCUMENT = rb"(?i)(?:^|\n)[^<\n\"']*<(?:!doctype\s*html|html)[\s>]"
_MARKUP = rb"(?i)(?:<|\\u003c)(?:%b)(?:[\s/>]|\\u003e)" % _TAGS
_PAGE_INSIDE = rb"(?i:(?:<|\\u003c)(?:!doctype\s*html|(?:html|body)[\s>\\]))|PCFET0NUWVBF|PCFkb2N0eXBl|PGh0bW"
_MIME_HEADER = rb"(?:\xef\xbb\xbf)?[A-Za-z][\w-]*:.*\n(?:(?:[ \t]|[\w-]+:).*\n)*"
_SAVED_PAGE = rb"(?im)^(?:content-type:\s*multipart/related|from:.*saved by|content-location:)"
_MAIL = rb"(?im)^(?:to|received):"
SNIFF_BYTES = 1 << 14
OWN_OUTPUT = "output of htmlmill"
HTML_TYPES = ("text/html", "application/xhtml+xml")


class Holds(IntEnum):
    NOTHING = 0
    MARKUP = 1
    PAGES = 2


def looks_like_html(data: bytes) -> bool:
    """Whether bytes start like HTML.

    This is WHATWG's sniffing rule with more tags, and with room for the warnings that servers print above a page.
    """
    head = _head(data)
    if re.match(_START, head):
        return True
    if head.lstrip().startswith((b"<?php", b"<%", b"#!", b"{", b"WARC/")):
        return False
    return bool(re.search(_DOCUMENT, head[:1024]))


def is_whole_page(data: bytes) -> bool:
    """Whether bytes start like a whole document. For `README.md` or a feed's items, where fragments are no surprise."""
    return bool(re.match(_START_OF_DOCUMENT, _head(data)))


def has_markup(data: bytes) -> bool:
    """Whether there is a tag anywhere near the start, also as JSON may escape it."""
    return bool(re.search(_MARKUP, _head(data)))


def _head(data: bytes) -> bytes:
    return data[:SNIFF_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")  # Without NULs, UTF-16 is ASCII.


def is_mhtml(data: bytes) -> bool:
    """Whether bytes start with the MIME headers of a saved page. A mail has the same form, but does not count."""
    header = re.match(_MIME_HEADER, data[:SNIFF_BYTES])
    return header is not None and bool(re.search(_SAVED_PAGE, header[0])) and not re.search(_MAIL, header[0])


def is_named_mhtml(name: str) -> bool:
    return ".mht" in name.rpartition("/")[2].lower()


def is_report(data: bytes) -> bool:
    """Whether `htmlmill report --html` wrote it, in any release."""
    return data.find(b"<title>htmlmill report</title>", 0, 512) >= 0


def holds(data: bytes) -> Holds:
    """Whether a table's value, or its first bytes, holds whole pages, only some markup, or neither."""
    if re.search(_PAGE_INSIDE, _head(data)):
        return Holds.PAGES
    return Holds.MARKUP if has_markup(data) else Holds.NOTHING
