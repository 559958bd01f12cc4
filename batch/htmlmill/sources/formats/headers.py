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
        values, search, end = [], _field(name).search, 0
        while match := search(self._lower, end):
            value = self._block[match.start(1) : (end := match.end())].strip()
            values.append(b" ".join(map(bytes.strip, value.split(b"\n"))) if b"\n" in value else value)
        return values

    def all(self, name: str) -> list[str]:
        return [*map(_text, self.raw(name))]

    def get(self, name: str) -> str | None:
        """The first value, if it is not blank."""
        values = self.raw(name)
        return (_text(values[0]) or None) if values else None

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
