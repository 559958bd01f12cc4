"""The same page as an older or a foreign template would have it: without telling tags, or without telling names too."""

import codecs
import re

_TELLING_TAG = re.compile(rb"(</?)(?:main|article|section|nav|aside|header|footer|figure|figcaption)(?=[\s>])", re.I)
_ARIA_OR_MICRODATA = re.compile(rb"""\s(?:role|itemprop)=["'][^"'<>]*["']""", re.I)
_NAMES = re.compile(rb"""(\s(?:class|id)=["'])([^"'<>]*)""", re.I)


def without_tags(utf8: bytes) -> bytes:
    return _ARIA_OR_MICRODATA.sub(b"", _TELLING_TAG.sub(rb"\1div", utf8))


def without_names(utf8: bytes) -> bytes:
    """Names that were equal stay equal, but mean nothing."""
    return _NAMES.sub(lambda match: match[1] + codecs.encode(match[2].decode(), "rot13").encode(), without_tags(utf8))
