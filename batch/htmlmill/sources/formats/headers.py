"""A block of `Name: value` lines, as WARC, HTTP and MIME have. Names have any case, and lines end in CRLF or LF."""

import re
from functools import cache

BLANK_LINE = re.compile(rb"\n\r?\n")
_FOLD = re.compile(rb"\s*\n\s*")


class Headers:
    """Fields are looked up when they are asked for, since most never are."""

    def __init__(self, block: bytes) -> None:
        self._block, self._lower = b"\n" + block, b"\n" + block.lower()

    def raw(self, name: str) -> list[bytes]:
        """`name` is in lower case."""
        values = [self._block[match.start(1) : match.end()].strip() for match in _field(name).finditer(self._lower)]
        return [_FOLD.sub(b" ", value) if b"\n" in value else value for value in values]

    def all(self, name: str) -> list[str]:
        return list(map(_text, self.raw(name)))

    def get(self, name: str) -> str | None:
        """The first value, if it is not blank."""
        match = _field(name).search(self._lower)
        value = self._block[match.start(1) : match.end()].strip() if match else b""
        return _text(_FOLD.sub(b" ", value) if b"\n" in value else value) or None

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
