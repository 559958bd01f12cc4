"""What a file's name says about its content."""

import re

from htmlmill.sources.reader import FORMATS
from htmlmill.sources.types import PAGE_FILES

DOUBTFUL = "doubtful"
"""The name does not tell. Such a file is a page if its first bytes look like one."""

_COMPRESSED = {"gz", "gzip", "zst", "zstd", "bz2", "xz", "lz4"}
_KINDS = {suffix: kind for kind, it in FORMATS.items() for suffix in it.suffixes}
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


def classify(name: str) -> tuple[str | None, str]:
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
    return (None, _REASONS[suffix]) if dot and suffix in _REASONS else (DOUBTFUL, "")


def has_query(name: str) -> bool:
    """The end of `view.php?file=a.parquet` says nothing about what the server sent."""
    return bool(_QUERY.search(name.lower()))


def kind_by_content(name: str, head: bytes) -> str:
    """The kind of a file whose name does not tell."""
    start = head.lstrip(b"\xef\xbb\xbf \r\n")
    found = (kind for kind, it in FORMATS.items() if start.startswith(it.signatures))
    return next(found, "jsonl" if name.lower().endswith(".json") else DOUBTFUL)


def is_table(kind: str | None) -> bool:
    return kind not in (None, DOUBTFUL, PAGE_FILES)
