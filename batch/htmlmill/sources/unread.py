"""Formats that are recognised and not read, each with its remedy."""

import re
from typing import NamedTuple


class Unread(NamedTuple):
    signature: bytes
    """A pattern for how its files begin, after decompression."""
    title: str
    remedy: str
    holds_pages: bool
    """It surely does, so a run that leaves it out has failed."""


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
_ANY = b"(?s)" + b"|".join(b"(%b)" % it.signature for it in _UNREAD)


def recognise(head: bytes) -> Unread | None:
    match = re.match(_ANY, head)
    return _UNREAD[match.lastindex - 1] if match and match.lastindex else None


def refusal(title: str, remedy: str) -> str:
    return f"it is {title}, which htmlmill does not read; {remedy}, or leave it out with --exclude"
