"""The same page as an older or a foreign template would have it: with fewer and fewer telling tags and names."""

import codecs
import re

_TELLING_TAG = re.compile(rb"(</?)(?:main|article|section|nav|aside|header|footer|figure|figcaption)(?=[\s>])", re.I)
_ARIA_OR_MICRODATA = re.compile(rb"""\s(?:role|itemprop)=["'][^"'<>]*["']""", re.I)
_NAMES = re.compile(rb"""(\s(?:class|id)=["'])([^"'<>]*)""", re.I)
_DIV_START, _DIV_END = re.compile(rb"<div\b", re.I), re.compile(rb"</div\s*>", re.I)
_H1_START, _H1_END = re.compile(rb"<h1\b", re.I), re.compile(rb"</h1\s*>", re.I)


def without_tags(utf8: bytes) -> bytes:
    return _ARIA_OR_MICRODATA.sub(b"", _TELLING_TAG.sub(rb"\1div", utf8))


def without_names(utf8: bytes) -> bytes:
    """Names that were equal stay equal, but mean nothing."""
    return _NAMES.sub(lambda match: match[1] + codecs.encode(match[2].decode(), "rot13").encode(), without_tags(utf8))


def without_classes(utf8: bytes) -> bytes:
    return _NAMES.sub(rb"\1", without_tags(utf8))


def in_tables(utf8: bytes) -> bytes:
    """Every box is the one cell of a table, and no headline is marked as a heading."""
    tables = _DIV_END.sub(b"</td></tr></table>", _DIV_START.sub(b"<table><tr><td", without_classes(utf8)))
    return _H1_END.sub(b"</b></div>", _H1_START.sub(b"<div><b", tables))
