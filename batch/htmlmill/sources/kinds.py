"""What a file is, by its name and, where that does not settle it, by its first bytes."""

import re
from typing import NamedTuple

from htmlmill.options import Options
from htmlmill.sources.html import Holds, holds, is_mhtml, is_whole_page, looks_like_html
from htmlmill.sources.reader import FORMATS
from htmlmill.sources.roles import is_html_name
from htmlmill.sources.types import PAGE_FILES


class Unread(NamedTuple):
    """A format that htmlmill recognises but does not read."""

    signature: bytes
    """A pattern for how its files begin, after decompression."""
    title: str
    remedy: str
    holds_pages: bool
    """Such a file surely holds pages, so a run that leaves it out has failed."""


_EXPORT = "export its pages as Parquet"
_UNREAD = (
    Unread(rb"filedesc://", "an ARC archive", "convert it with `warcio recompress IN OUT.warc.gz`", True),
    Unread(rb"ZIM\x04", "a ZIM archive", "unpack it with `zimdump dump`", True),
    Unread(rb"bplist00.{0,200}WebMainResource", "a Safari web archive", "save the page as HTML or MHTML", True),
    Unread(
        rb'.{0,8}\{\s*"log"\s*:\s*\{.{0,500}"(?:creator|entries)"', "a HAR file", "convert it with `har2warc`", False
    ),
    Unread(rb"FEA1", "a Feather file of version 1", "write it again with `pyarrow.feather`", False),
    Unread(rb"ORC[^ -~]", "an ORC table", _EXPORT, False),
    Unread(rb"Obj\x01", "an Avro table", _EXPORT, False),
    Unread(rb"SQLite format 3\0", "an SQLite database", _EXPORT, False),
    Unread(rb"\x80[\x02-\x05].{0,20}pandas", "a pickle of pandas", _EXPORT, False),
    Unread(rb"7z\xbc\xaf\x27\x1c", "a 7-Zip archive", "unpack it", False),
    Unread(rb"Rar!\x1a\x07", "a RAR archive", "unpack it", False),
)
_ANY = b"(?s)" + b"|".join(b"(%b)" % unread.signature for unread in _UNREAD)


def recognise(head: bytes) -> Unread | None:
    match = re.match(_ANY, head)
    return _UNREAD[match.lastindex - 1] if match and match.lastindex else None


def refusal(title: str, remedy: str) -> str:
    return f"it is {title}, which htmlmill does not read; {remedy}, or leave it out with --exclude"


class FileKind(NamedTuple):
    format: str | None = None
    """Its key in FORMATS, or None if the file is no input."""
    doubtful: bool = False
    """The name is no proof. `about` may be an image, `Node.js` a wiki's page, and `a.json` anything."""
    reason: str = ""
    """What it is counted as, if it is no input."""
    note: str = ""
    """What the user must be told, because it may hold pages."""
    is_failure: bool = False

    @property
    def is_table(self) -> bool:
        return self.format not in (None, PAGE_FILES)


PAGE, MAYBE_PAGE = FileKind(PAGE_FILES), FileKind(PAGE_FILES, doubtful=True)
HIDDEN, OTHER = FileKind(reason="hidden file"), FileKind(reason="other file")

_ASSETS = {
    "image": "png jpg jpeg gif webp avif svg svgz ico bmp tif tiff",
    "style sheet": "css scss less",
    "script": "js mjs map wasm",
    "font": "woff woff2 ttf otf eot",
    "audio or video": "mp3 mp4 m4a ogg wav webm avi mov flv swf",
    "other file": "pdf doc docx xls xlsx ppt pptx odt ods odp epub jar whl apk 7z rar exe txt md rst log xml rss atom "
    "toml yml yaml",
}
_BY_SUFFIX = {
    **{suffix: FileKind(None, True, reason) for reason, suffixes in _ASSETS.items() for suffix in suffixes.split()},
    # Copies of other files, and what crawlers derive from them.
    **dict.fromkeys("bak orig swp cdx cdxj idx crc wet wat".split(), OTHER),
    **{suffix: FileKind(key, doubtful=True) for key, format in FORMATS.items() for suffix in format.doubtful_suffixes},
    **{suffix: FileKind(key) for key, format in FORMATS.items() for suffix in format.suffixes},
}
_COMPRESSED = {"gz", "gzip", "zst", "zstd", "bz2", "xz", "lz4"}
_OTHERWISE_COMPRESSED = {"br", "snappy", "deflate", "lzo", "lzma", "z"}
_UNFINISHED = {"open", "tmp", "part", "partial", "crdownload", "inprogress", "_copying_"}
_ROTATED = re.compile(r"(.*\.[a-z][a-z0-9]*)[.-]\d[\d._-]*", re.DOTALL)
# Marks of Spark, and what `datasets` keeps of each `map` beside the rows themselves.
_BOOKKEEPING = re.compile(
    r"_(?:SUCCESS|metadata|common_metadata|committed_\d+|started_\d+)|cache-[0-9a-f]{16}.*\.arrow"
)
_QUERY = re.compile(r"(?:\?|%3f|@(?=\w+=)).*", re.DOTALL)  # As wget spells it on Unix and on Windows.
_JSON_START = rb"\s*(?:\[\s*)?\{\s*\""
_KEY_OF_STRING = rb'"([\w -]{1,80})"\s*:\s*"'
_NAME = rb"[^<>{}()=]+"
_CELL = rb'[^,;|\t"]+'


def by_name(name: str) -> FileKind:
    if name.endswith(".html") and name[0] != ".":  # Most are, and there may be millions.
        return PAGE
    lower = name.lower()
    if name.startswith(("._", ".#")):  # macOS leaves one beside each file that it copies, and Emacs while it edits.
        return HIDDEN
    if (kind := _by_ending(lower)) == PAGE:
        return kind
    if name.startswith(".") or name.endswith("~") or _BOOKKEEPING.fullmatch(name):
        return HIDDEN
    if not _QUERY.search(lower):
        return kind
    # The end of `view.php?file=a.parquet` says nothing about what the server sent.
    kind = _by_ending(_QUERY.sub("", lower))
    return MAYBE_PAGE if kind.format == PAGE_FILES else FileKind(None, True, kind.reason or OTHER.reason)


def _by_ending(name: str) -> FileKind:
    stem, dot, suffix = name.rpartition(".")
    if not dot:
        return MAYBE_PAGE
    if kind := _BY_SUFFIX.get(suffix):
        return kind
    if suffix in _COMPRESSED:
        return _by_ending(stem)
    if suffix in _UNFINISHED or suffix in _OTHERWISE_COMPRESSED:
        if (inner := _by_ending(stem)).format is None or inner == MAYBE_PAGE:
            return OTHER if suffix in _UNFINISHED or inner.format is None else MAYBE_PAGE
        if suffix in _UNFINISHED:
            note = "it is still being written; it will be read once it is renamed"
            return FileKind(reason="unfinished file", note=note)
        note = refusal(f"compressed as .{suffix}", "compress it with gzip or Zstandard")
        return FileKind(reason=OTHER.reason, note=note)
    if rotated := _ROTATED.fullmatch(name):
        kind = _by_ending(rotated[1])
        if kind.is_table:
            return kind
    return MAYBE_PAGE


def by_content(name: str, guess: FileKind, head: bytes, options: Options, is_named: bool = False) -> FileKind:
    """A file's kind, judged by its first bytes.

    `guess` is what the name says. A file that the user has named gets the benefit of the doubt.
    """
    if unread := recognise(head):
        note = refusal(unread.title, unread.remedy)
        return FileKind(doubtful=not unread.holds_pages, reason=OTHER.reason, note=note, is_failure=unread.holds_pages)
    start = head.lstrip(b"\xef\xbb\xbf \r\n")
    for key, format in FORMATS.items():
        if start.startswith(format.signatures):
            return FileKind(key)
    is_page = is_whole_page(head) or is_mhtml(head)
    if guess.is_table:
        return MAYBE_PAGE if is_page and not is_named else guess
    if is_page:
        return MAYBE_PAGE
    if guess.format and is_archive(head) and not _QUERY.search(name.lower()):  # Documents and programs are zips too.
        return FileKind("archive", doubtful=True)
    if is_named and head.startswith(b"\xff\xff\xff\xff"):
        return FileKind("arrow", doubtful=True)
    if table := _text_table(head, options, is_named and guess == MAYBE_PAGE):
        return FileKind(table, doubtful=True)
    return MAYBE_PAGE if is_named or guess.format else guess._replace(doubtful=False)


def is_archive(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06")) or head[257:262] == b"ustar"


def shows_pages(kind: FileKind, head: bytes, options: Options) -> bool:
    """Whether a file's first bytes leave little doubt that it is an input."""
    if kind.format == PAGE_FILES:
        return looks_like_html(head) or is_mhtml(head)
    if not kind.doubtful or not kind.format:
        return kind.is_table
    return is_archive(head) or bool(_text_table(head, options)) or holds(head) == Holds.PAGES


def _text_table(head: bytes, options: Options, any_json: bool = False) -> str | None:
    """The format of JSON or CSV that names a column of HTML."""
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if re.match(_JSON_START, text):
        return "jsonl" if any_json or _names_html(re.findall(_KEY_OF_STRING, text), options) else None
    names = re.findall(_CELL, text[:4096].partition(b"\n")[0])
    is_header = len(names) > 1 and all(re.fullmatch(_NAME, name) for name in names)
    return "csv" if is_header and _names_html(names, options) and holds(text) else None


def _names_html(names: list[bytes], options: Options) -> bool:
    return any(is_html_name(name.decode(errors="replace"), options) for name in set(names))
