"""The interface of a reader, and the table of formats. A new format is a module in formats/ and an entry here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol, cast

import pyarrow as pa

from htmlmill.records import Fault
from htmlmill.sources.formats import files
from htmlmill.sources.streams import is_access_error
from htmlmill.sources.types import (
    PAGE_FILES,
    READ_ERRORS,
    Inspection,
    Piece,
    RawBatch,
    Reading,
    Record,
    Source,
    Unreadable,
    gather,
)
from htmlmill.storage import Entry, cause


class Reader(Protocol):
    """What each format's module provides.

    Both functions run in a worker, call `reading.heartbeat.advance` as they go, and raise Damaged at damage.
    """

    def inspect(self, source: Source, reading: Reading) -> Inspection:
        """The source's columns, and its pieces of about `shard_bytes`. They must follow from the source alone."""

    def read(self, source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[Record | RawBatch]:
        """A piece's rows in the inspection's schema, one at a time or in batches, never all in memory."""


@dataclass(frozen=True)
class Format:
    title: str
    module: str
    """Its reader in formats/, which is imported only when such a file is met."""
    suffixes: tuple[str, ...] = ()
    """How its files' names end, in lower case and before any suffix of compression."""
    signatures: tuple[bytes, ...] = ()
    """How its files begin, after decompression."""
    doubtful_suffixes: tuple[str, ...] = ()
    """Endings that files of any other purpose have as well, so that the content must show that they hold pages."""
    spread_over_parts: bool = False
    """Inspection is so cheap that every part of a split job can do it, and so take a share of a file's pieces."""
    may_lack_pages: bool = False
    """Files of this format hold all sorts of data, so one that lies among other inputs need not be one."""

    @property
    def reader(self) -> Reader:
        return cast(Reader, import_module(f"htmlmill.sources.formats.{self.module}"))


FORMATS = {  # Footers store the keys.
    PAGE_FILES: Format("HTML and MHTML", "files", ("html", "htm", "xhtml", "mhtml", "mht")),
    "parquet": Format("Parquet", "parquet", ("parquet", "pq"), (b"PAR1",), spread_over_parts=True, may_lack_pages=True),
    "arrow": Format("Arrow", "arrow", ("arrow", "arrows", "feather"), (b"ARROW1",), ("ipc",), may_lack_pages=True),
    "jsonl": Format("JSON", "jsonl", ("jsonl", "ndjson"), doubtful_suffixes=("json", "jl"), may_lack_pages=True),
    "csv": Format("CSV", "csv", doubtful_suffixes=("csv", "tsv"), may_lack_pages=True),
    "warc": Format("WARC", "warc", ("warc",), (b"WARC/",)),
    "archive": Format("tar, zip and WACZ", "archive", ("wacz",), (), ("tar", "tgz", "tbz2", "txz", "zip")),
}


def read_piece(sources: Sequence[Source], piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[RawBatch]:
    """The rows of one shard: a run of page files, or a piece of one table."""
    if sources[0].is_page_file:
        return gather(_read_page_files(sources, reading), schema)
    return _read_table(sources[0], piece, schema, reading)


def _read_page_files(sources: Sequence[Source], reading: Reading) -> Iterator[Record]:
    """A record for each file that is a page. A file that cannot be read gives one failed row."""
    cursor = reading.heartbeat.cursor
    for index, source in enumerate(sources):
        mark = -2 - index  # Pages count up from 0 on the cursor, so files count down from -2.
        if fault := reading.faults.get(mark):
            reading.problems[source.name] = fault.error
        else:
            cursor[0] = mark
            try:
                found = files.read(source, reading)
            except READ_ERRORS as error:
                reading.problems[source.name] = cause(error)
                fault = Fault("error", f"the file cannot be read: {cause(error)}")
            cursor[0] = -1
        reading.heartbeat.advance(source.size)
        if fault:
            yield files.named(source, Record({}, fault=fault))
        elif isinstance(found, Record):
            yield found
        else:
            reading.skipped[found] += 1


def _read_table(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[RawBatch]:
    """The batches of one piece of a table. Damage ends the shard early, with a note."""
    try:
        _check_unchanged(source)
        try:
            yield from gather(FORMATS[source.kind].reader.read(source, piece, schema, reading), schema)
        finally:
            _check_unchanged(source)
    except READ_ERRORS as error:
        if is_access_error(error):
            raise Unreadable(cause(error)) from None
        reading.problems[source.name] = cause(error)


def _check_unchanged(source: Source) -> None:
    if not source.storage.is_unchanged(Entry(source.location, "file", source.size, source.mtime, source.ctime)):
        raise Unreadable("it changed while it was being read")
