"""Bytes to UTF-8."""

from collections import Counter
from dataclasses import dataclass

import webencodings


@dataclass(frozen=True)
class Decoded:
    utf8: bytes
    encoding: str
    source: str
    replacements: int = 0

    @property
    def html(self) -> str:
        return self.utf8.decode()


def canonical_name(label: str) -> str | None:
    found = webencodings.lookup(label)
    return str(found.name) if found else None


class Decoder:
    def __init__(self, detector: str = "auto", domain_cache: bool = True) -> None:
        self.counts: Counter[str] = Counter()

    def decode(
        self, raw: bytes, *, domain: str | None = None, content_type: str | None = None, given: str | None = None
    ) -> Decoded:
        try:
            return Decoded(raw.decode("utf-8-sig").encode(), "utf-8", "utf8")
        except UnicodeDecodeError:
            return Decoded(raw.decode("cp1252", "replace").encode(), "windows-1252", "default")

    def from_text(self, text: str | bytes) -> Decoded:
        """A page that is text already: a str, or the bytes of a string column."""
        return Decoded(text.encode() if isinstance(text, str) else text, "utf-8", "given")
