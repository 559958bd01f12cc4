"""What a file's name says about its content."""

import re
from typing import Literal

# A `maybe` file is a page if its first bytes look like one: mirrors hold `about`, `index.php?id=3` and `photo?id=3`.
Kind = Literal["page", "maybe", "parquet", "jsonl", "warc"]
LOOSE = ("page", "maybe")

_COMPRESSED = {"gz", "gzip", "zst", "zstd", "bz2", "xz", "lz4"}
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("html", "htm", "xhtml"), "page"),
    **dict.fromkeys(("parquet", "pq"), "parquet"),
    **dict.fromkeys(("jsonl", "ndjson"), "jsonl"),
    "warc": "warc",
}
_OTHERS = {
    "image": "png jpg jpeg gif webp avif svg svgz ico bmp tif tiff",
    "style sheet": "css scss less",
    "script": "mjs map wasm",
    "font": "woff woff2 ttf otf eot",
    "audio or video": "mp3 mp4 m4a ogg wav webm avi mov flv swf",
    "other file": "pdf doc docx xls xlsx ppt pptx zip tar tgz 7z rar exe txt csv tsv md rst log json xml rss atom toml "
    "yml yaml cdx crc wet wat bak orig swp tmp part crdownload",
}
_REASONS = {"js": "script"} | {suffix: reason for reason, suffixes in _OTHERS.items() for suffix in suffixes.split()}
_SPARK_MARK = re.compile(r"_(?:SUCCESS|metadata|common_metadata|committed_\d+|started_\d+)")
_QUERY = re.compile(r"(?:\?|%3f|@(?=\w+=)).*", re.DOTALL)  # As wget spells it on Unix and on Windows.


def classify(name: str) -> tuple[Kind | None, str]:
    """A file's kind, or None and what it is instead."""
    stem, dot, suffix = name.lower().rpartition(".")
    if name.startswith(("._", ".#")):  # macOS leaves one beside each file that it copies, and Emacs while it edits.
        return None, "hidden file"
    if suffix in _COMPRESSED:
        stem, dot, suffix = stem.rpartition(".")
        if suffix == "json":  # The usual name of corpus dumps.
            return "jsonl", ""
    if dot and suffix in _KINDS:
        return _KINDS[suffix], ""
    if name.startswith(".") or name.endswith("~") or _SPARK_MARK.fullmatch(name):
        return None, "hidden file"
    if has_query(name):
        stem, dot, suffix = _QUERY.sub("", name.lower()).rpartition(".")
    return (None, _REASONS[suffix]) if dot and suffix in _REASONS else ("maybe", "")


def has_query(name: str) -> bool:
    """The end of `view.php?file=a.parquet` says nothing about what the server sent."""
    return bool(_QUERY.search(name.lower()))


def kind_by_content(name: str, head: bytes) -> Kind:
    """The kind of a file whose name does not tell."""
    if head.startswith(b"PAR1"):
        return "parquet"
    if head.startswith(b"WARC/"):
        return "warc"
    return "jsonl" if name.lower().endswith(".json") or head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b'{"') else "maybe"


_TAGS = (
    rb"!doctype\s*html|html|head|body|title|meta|link|base|script|style|frameset|iframe|div|span|p|a|b|i|br|hr|img|"
    rb"h[1-6]|table|ul|ol|dl|pre|font|center|form|main|article|section|header|nav|blockquote"
)
_START = re.compile(rb"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:%b)[\s/>]" % _TAGS, re.IGNORECASE | re.DOTALL)
_DOCUMENT = re.compile(rb"(?:^|\n)[^<\n\"']*<(?:!doctype\s*html|html)[\s>]", re.IGNORECASE)
SNIFF_BYTES = 1 << 14


def looks_like_html(data: bytes) -> bool:
    """WHATWG's sniffing rule with more tags, and with room for the warnings that servers print above a page."""
    head = data[:SNIFF_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")  # Without NULs, UTF-16 is ASCII.
    if _START.match(head):
        return True
    return not head.lstrip().startswith((b"<?php", b"<%", b"#!", b"{", b"WARC/")) and bool(
        _DOCUMENT.search(head[:1024])
    )
