"""Encodings that show in the form of the bytes: by a byte-order mark, by zeros or by escape sequences."""

import re

from htmlmill.encoding.labels import Label
from htmlmill.encoding.scan import HEAD_BYTES, is_utf8

# UTF-32LE stands before UTF-16LE, whose mark it starts with.
_MARKS = {"\ufeff".encode(name): name for name in ("utf-8", "utf-32le", "utf-32be", "utf-16le", "utf-16be")}
_ANY_MARK = tuple(_MARKS)
_WIDE = ("utf-32le", "utf-32be", "utf-16le", "utf-16be")
_TAG = re.compile(r"<[!/?]?[A-Za-z][A-Za-z0-9]*[\s/>]")
_ASCII_TEXT = re.compile(r"[\t\n\r -~]")
# Only the escapes that select a character set: a terminal's colour codes in a pasted log must not count.
_ESCAPES = {
    "iso-2022-jp": re.compile(rb"\x1b(?:\$[@B]|\(I)"),
    "iso-2022-kr": re.compile(rb"\x1b\$\)C"),
    "iso-2022-cn": re.compile(rb"\x1b\$\)[AG]"),
}


def marked_encoding(raw: bytes) -> str | None:
    if not raw.startswith(_ANY_MARK):
        return None
    return next(name for mark, name in _MARKS.items() if raw.startswith(mark))


def evident_encoding(raw: bytes, high_bytes: int, labels: list[Label]) -> Label | None:
    """An encoding that does not extend ASCII, so that the page may pass for valid UTF-8 without being so."""
    name = _wide_encoding(raw) or _seven_bit_encoding(raw, high_bytes, labels)
    if name:
        return next((label for label in labels if label.encoding == name), Label(name, "detected"))
    # Chinese or Japanese with no markup has no zeros to show, so there the header is all the evidence.
    is_labelled_wide = labels and labels[0].encoding in _WIDE and len(raw) % 2 == 0
    return labels[0] if is_labelled_wide and b"<" not in raw[:HEAD_BYTES] and not is_utf8(raw) else None


def _wide_encoding(raw: bytes) -> str | None:
    """UTF-16 or UTF-32 without a mark: the page's head shows more tags when read so, or is mostly ASCII."""
    if raw.find(0, 0, HEAD_BYTES) < 0:
        return None
    head = raw[:HEAD_BYTES]
    narrow_tags = len(_TAG.findall(head.decode("latin-1")))
    for name in _WIDE:
        text = head.decode(name, "replace")
        if len(_TAG.findall(text)) > narrow_tags:
            return name
        if not narrow_tags and len(_ASCII_TEXT.findall(text)) > max(len(text) / 2, 1):
            return name
    return None


def _seven_bit_encoding(raw: bytes, high_bytes: int, labels: list[Label]) -> str | None:
    """ISO-2022 or HZ. Both are all ASCII, but a page with many escapes is allowed a stray byte."""
    if 0x1B in raw:
        for name, escape in _ESCAPES.items():
            if sum(1 for _ in escape.finditer(raw)) > high_bytes:
                return name
    if labels and labels[0].encoding == "hz-gb-2312" and not high_bytes:
        return "hz-gb-2312"
    return None
