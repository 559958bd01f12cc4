"""A page's charset labels, and what they mean."""

from typing import NamedTuple

from htmlmill.charsets import canonical_name
from htmlmill.encoding.scan import header_label, page_labels

# A page put together from templates can have several labels, but never needs more than these to be understood.
_MOST_META_LABELS = 8


class Label(NamedTuple):
    encoding: str
    source: str


def written_labels(page: bytes, content_type: bytes) -> list[tuple[str, str]]:
    """Each label's text and source, in the order in which a browser prefers them."""
    in_page = [(text, "meta") for text in page_labels(page, _MOST_META_LABELS)]
    in_header = header_label(content_type)
    return [(in_header, "header"), *in_page] if in_header else in_page


def declared_labels(page: bytes, content_type: bytes) -> list[Label]:
    """The labels that name an encoding."""
    return [label for text, source in written_labels(page, content_type) if (label := _label(text, source))]


def _label(text: str, source: str) -> Label | None:
    name = canonical_name(text)
    if name == "x-user-defined":
        name = "windows-1252"
    elif name and source == "meta" and name.startswith("utf-"):
        name = "utf-8"  # a label that could be read as ASCII is not in UTF-16
    return Label(name, source) if name else None
