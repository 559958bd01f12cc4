"""A block of `Name: value` lines, as WARC, HTTP and MIME have. Names have any case, and lines end in CRLF or LF."""

import re
from functools import cache

BLANK_LINE = re.compile(rb"\n\r?\n")


class Headers:
    """Fields are looked up when they are asked for, since most never are."""

    def __init__(self, block: bytes) -> None:
        self._block, self._lower = (block := b"\n" + block), block.lower()

    def raw(self, name: str) -> list[bytes]:
        """`name` is in lower case."""
        return [self._value(it) for it in _field(name).finditer(self._lower)]

    def all(self, name: str) -> list[str]:
        return [*map(_text, self.raw(name))] if _field(name).search(self._lower) else []

    def get(self, name: str) -> str | None:
        """The first value, if it is not blank."""
        return (_text(self._value(match)) or None) if (match := _field(name).search(self._lower)) else None

    def _value(self, match: re.Match[bytes]) -> bytes:
        value = self._block[match.start(1) : match.end()].strip()
        return b" ".join(map(bytes.strip, value.split(b"\n"))) if b"\n" in value else value

    def number(self, name: str) -> int | None:
        value = self.get(name) or ""
        return int(value) if value.isascii() and value.isdigit() and len(value) < 40 else None


@cache
def _field(name: str) -> re.Pattern[bytes]:
    return re.compile(rb"\n%b[ \t]*:(.*(?:\n[ \t].*)*)" % name.encode())


def _text(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.decode("latin-1")
