"""The result of decoding one page."""

from dataclasses import dataclass


@dataclass(slots=True)
class Decoded:
    utf8: bytes
    """The page as valid UTF-8, without a byte-order mark."""
    encoding: str
    source: str
    """The evidence that decided: given, bom, utf8, header, meta, domain, detected or default."""
    replacements: int = 0
    """How many byte sequences could not be decoded and became U+FFFD."""

    @property
    def html(self) -> str:
        return self.utf8.decode()
