"""Reads UTF-8 that has legacy bytes pasted into it, or characters cut in half."""

from collections.abc import Callable
from functools import lru_cache
from itertools import islice

from htmlmill.encoding.scan import stray_spans

# Enough stray words to fill a sample several times over.
_MOST_STRAYS_READ = 200
# The ASCII on both sides of a stray byte shows whether it is a letter of a word or a symbol.
_CONTEXT_BYTES = 40
_CONTROLS = dict.fromkeys(range(0x80, 0xA0), "\ufffd")
_ASCII = bytes(range(0x80))


def stray_text(page: bytes) -> bytes:
    """The page's legacy bytes, with the ASCII beside them. Empty if its only faults are cut characters."""
    spans = islice(((start, end) for start, end, is_debris in stray_spans(page) if not is_debris), _MOST_STRAYS_READ)
    apart: list[bytes] = []
    joined: list[bytes] = []
    for start, end in spans:
        before, after = page[max(0, start - _CONTEXT_BYTES) : start], page[end : end + _CONTEXT_BYTES]
        part = before[len(before.rstrip(_ASCII)) :] + page[start:end] + after.removesuffix(after.lstrip(_ASCII))
        if (before[-1:] + after[:1]).isascii():
            apart.append(part)
        else:
            joined.append(part)
    # A fault beside valid UTF-8 may be half of a legacy character, whose other half is valid by chance.
    return b"<".join(apart or joined)


def repaired(page: bytes, read_stray: Callable[[bytes], str] | None) -> str:
    """The page's text. Cut characters become U+FFFD, and so do stray bytes if there is no way to read them."""
    if read_stray is None:
        return page.decode(errors="replace")
    as_utf8 = lru_cache(1024)(lambda stray: read_stray(stray).translate(_CONTROLS).encode())
    mended, done = bytearray(), 0
    for start, end, is_debris in stray_spans(page):
        if not is_debris:
            mended += page[done:start]
            mended += as_utf8(page[start:end])
            done = end
    mended += page[done:]
    return mended.decode(errors="replace")
