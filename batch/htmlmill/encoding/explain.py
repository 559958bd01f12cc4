"""The lines of `htmlmill show --explain` that stand before and after those of the ranking."""

from htmlmill.charsets import canonical_name
from htmlmill.encoding.decoded import Decoded
from htmlmill.encoding.labels import written_labels
from htmlmill.encoding.scan import census_of
from htmlmill.encoding.signatures import marked_encoding

_PLACES = {"header": "the HTTP header", "meta": "the page"}
_REASONS = {
    "given": "the options name it, which beats all other evidence",
    "bom": "the byte-order mark beats any label",
    "utf8": "the bytes are UTF-8, which beats any label",
    "header": "the HTTP header names it and the bytes fit",
    "meta": "the page names it and the bytes fit",
    "domain": "earlier pages of this domain were in it and the bytes fit",
    "detected": "no label fits the bytes as well",
    "default": "nothing fits the bytes better than the web's default",
}


def evidence(raw: bytes, content_type: bytes) -> list[str]:
    characters, faults, high_bytes = census_of(raw)
    labels = [
        f"label in {_PLACES[source]}: {text[:40]!r}, meaning {canonical_name(text) or 'no known encoding'}"
        for text, source in written_labels(raw, content_type)
    ]
    return [
        f"byte-order mark: {marked_encoding(raw) or 'none'}",
        *(labels or ["labels: none"]),
        f"non-ASCII bytes: {high_bytes} of {len(raw)}; read as UTF-8, characters: {characters}, faults: {faults}",
    ]


def verdict(decoded: Decoded) -> str:
    return f"{decoded.encoding} wins: {_REASONS[decoded.source]}"
