"""The decision: which encoding a page is in."""

import re
from collections import Counter

from htmlmill.encoding.decoded import Decoded
from htmlmill.encoding.labels import canonical_name
from htmlmill.encoding.plain import is_plain, is_utf8
from htmlmill.encoding.prescan import header_label, page_labels

_BOMS = {b"\xef\xbb\xbf": "utf-8", b"\xff\xfe": "utf-16le", b"\xfe\xff": "utf-16be"}


def _read(raw: bytes, encoding: str, source: str) -> Decoded:
    import turbohtml.detect  # noqa: F401  (registers the whatwg-* codecs)

    text = raw.decode(f"whatwg-{encoding}").lstrip("\ufeff")
    return Decoded(text.encode(), encoding, source, text.count("\ufffd"))


class Decoder:
    def __init__(self, detector: str = "auto", domain_cache: bool = True) -> None:
        self.counts: Counter[str] = Counter()

    def decode(
        self,
        raw: bytes,
        *,
        domain: str | None = None,
        content_type: str | None = None,
        given: str | None = None,
        notes: list[str] | None = None,
    ) -> Decoded:
        header = (content_type or "").encode(errors="replace")
        if given:
            return _read(raw, given, "given")
        if is_plain(raw, header):
            return Decoded(raw, "utf-8", "utf8")
        for mark, encoding in _BOMS.items():
            if raw.startswith(mark):
                return _read(raw, encoding, "bom")
        if is_utf8(raw) and b"\x1b" not in raw:
            return Decoded(raw, "utf-8", "utf8")
        for source, label in [("header", header_label(header)), *(("meta", label) for label in page_labels(raw, 4))]:
            if name := canonical_name(label):
                return _read(raw, name, source)
        from turbohtml.detect import detect

        self.counts["detector_calls"] += 1
        return _read(raw, (detect(raw).encoding or "windows-1252").lower(), "detected")

    def from_text(self, text: str | bytes) -> Decoded:
        """A page that is text already: a str, or the bytes of a string column."""
        if isinstance(text, bytes):
            text = text.decode(errors="replace")
        text, replacements = re.subn("[\ud800-\udfff]", "\ufffd", text.lstrip("\ufeff"))
        return Decoded(text.encode(), "utf-8", "given", replacements)
