"""What the listing, the readers and the job hand each other."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa
from xxhash import xxh3_128, xxh3_128_hexdigest

from htmlmill.options import Options
from htmlmill.records import Fault, Heartbeat
from htmlmill.sources.roles import Roles
from htmlmill.storage import Storage

PAGE_FILES = "files"
"""The kind of source that is one page. Every other kind is called a table."""
# Each batch costs about as much as one page. With 1 MiB, which would stay in the cache, the job takes 6% longer.
BATCH_BYTES = 4 << 20
BATCH_ROWS = 2048
MIN_ROW_BYTES = 256
"""What a row costs however short it is."""
_SAMPLE_BYTES = 1 << 20


class RowlessResponse(NamedTuple):
    """A response that gives no row, but says something about a page. Footers keep it for `curate`."""

    url: str
    """Without its credentials."""
    date: str | None
    status: int
    robots: str | None = None
    """What a row would have got as its role `robots`. For a site's own rules it is `opt_outs.rules_line`."""


class Damaged(Exception):
    """An input is not what its name says, or breaks off."""


class Unreadable(Exception):
    """A piece of a table cannot be read now. That may pass, so it gives no shard at all."""


READ_ERRORS = (OSError, Damaged, pa.ArrowException, UnicodeDecodeError)
"""What reading raises when the file or its storage is at fault. Anything else is a bug."""


@dataclass(slots=True)
class Source:
    """An input file. Its `name`, the location less its `base` folder, stands for it in rows and footers."""

    storage: Storage
    location: str
    kind: str
    """Its format's key in `reader.FORMATS`."""
    size: int
    mtime: int
    ctime: int
    walked: bool
    """It was found in a folder, not named by the user."""
    doubtful: bool = False
    """Its name does not say that it holds pages. Mirrors hold `about` and `photo?id=3`, and any data is `.json`."""
    url: str = ""
    """The address that --base-url gives it."""
    top: str = ""
    """The folder that stands for that base."""
    rows_mtime: int = 0
    """When its rows were written, if a log says that they were only copied to it."""
    base: str = ""
    name: str = ""

    @property
    def is_page_file(self) -> bool:
        return self.kind == PAGE_FILES

    def open(self) -> BinaryIO:
        return self.storage.open(self.location)

    def checksum(self) -> int:
        """The checksum that `fingerprint` would give, reading no more of the file than it needs."""
        with self.open() as file:
            head = file.read(_SAMPLE_BYTES)
            file.seek(max(_SAMPLE_BYTES, self.size - _SAMPLE_BYTES))
            return zlib.crc32(file.read(_SAMPLE_BYTES), zlib.crc32(head))

    def digest(self, index: int = 0, count: int = 1, on_read: Callable[[], None] = lambda: None) -> str:
        """The hash of one of `count` equal stretches of the file. A table's shards each record one."""
        start, stop = self.size * index // count, self.size * (index + 1) // count
        hashed = xxh3_128()
        with self.open() as file:
            file.seek(start)
            for position in range(start, stop, _SAMPLE_BYTES):
                hashed.update(file.read(min(_SAMPLE_BYTES, stop - position)))
                on_read()
        return hashed.hexdigest()


class Fingerprint(NamedTuple):
    checksum: int = -1
    """The CRC of the first and last MiB, which hold the footer or trailer of a large file."""
    digest: str = ""
    """The hash of all bytes, if they were read."""


def fingerprint(data: bytes) -> Fingerprint:
    view = memoryview(data)
    checksum = zlib.crc32(view[max(_SAMPLE_BYTES, len(view) - _SAMPLE_BYTES) :], zlib.crc32(view[:_SAMPLE_BYTES]))
    return Fingerprint(checksum, xxh3_128_hexdigest(data))


def label(name: str) -> str:
    """A name as valid UTF-8. Other bytes become \\xNN, and backslashes are doubled so that no two names merge."""
    return name.replace("\\", "\\\\").encode(errors="surrogateescape").decode(errors="backslashreplace")


class Piece(NamedTuple):
    """The stretch of a table that makes one shard. Only its reader knows what the positions mean."""

    weight: int
    """Its bytes, as far as they are known."""
    start: int = 0
    stop: int = 0
    """Its rows are those from `start` up to `stop`."""
    offset: int = 0
    line: int = 0
    """Where it begins in a text file, after decompression."""
    detail: Any = None
    """Whatever else the inspection has to tell the reading."""


class Inspection(NamedTuple):
    """What a first look at a source found."""

    schema: pa.Schema
    """Its own columns."""
    pieces: list[Piece]
    """There is always at least one."""
    is_empty: bool = False
    roles: Roles | None = None
    """Set by formats whose columns are fixed. Those of other tables are found by name."""
    in_order: bool = False
    """A piece can only be reached by reading those before it."""
    is_output: bool = False
    """htmlmill wrote this file."""
    memory: int = 0
    """The bytes that a reader may have to hold at once, if that is more than a batch."""
    uncut: Piece | None = None
    """Set if the cuts are guesses. A reader raises Unreadable at a wrong one, and this one piece then replaces all."""
    spelling: tuple[str, ...] = ()
    """How a table's pages are spelled out, if they are."""
    doubt: str = ""
    """Why it cannot be read for sure, as when its spelling cannot be told. If it is an input, the job ends at once."""

    def in_one_piece(self) -> "Inspection":
        return self._replace(pieces=[self.uncut], uncut=None) if self.uncut else self


@dataclass
class Reading:
    """What a reader is given, and what it notes besides the pages."""

    options: Options
    heartbeat: Heartbeat
    faults: Mapping[int, Fault] = field(default_factory=dict)
    """The faults of pages that killed earlier workers, by the value that the heartbeat's cursor had."""
    skipped: Counter[str] = field(default_factory=Counter)
    """What is no page, by reason."""
    left_out: list[str] = field(default_factory=list)
    """Notes on parts of a source that may hold pages, but cannot be read."""
    problems: dict[str, str] = field(default_factory=dict)
    """Why a source, by name, could not be read whole."""
    responses: list[RowlessResponse] = field(default_factory=list)
    fingerprints: dict[str, Fingerprint] = field(default_factory=dict)
    """The fingerprints of the page files that were read, by name."""
    first_rows_only: bool = False
    """An inspection may stop after the first batch, because it is only to show what kind of table this is."""
    first_passes: Mapping[int, Any] = field(default_factory=dict)
    """What workers have already found in stretches of the source, by where those start."""

    def beat(self) -> None:
        self.heartbeat.advance(0)


class Record(NamedTuple):
    """One row of an input, by column name."""

    values: dict[str, Any]
    size: int = 0
    fault: Fault | None = None
    """Why the page is not to be converted."""
    failure: str | None = None
    """Why the page, which is converted as far as it goes, gets the status `error`."""


class RawBatch(NamedTuple):
    """Many rows of an input, with their faults and failures by index."""

    columns: pa.RecordBatch
    faults: Mapping[int, Fault] = {}
    failures: Mapping[int, str] = {}


def gather(records: Iterable[Record | RawBatch], schema: pa.Schema) -> Iterator[RawBatch]:
    """Collects records into batches. If the reader fails, the records before the failure still come out."""
    held: list[Record] = []
    size = 0
    try:
        for record in records:
            if isinstance(record, RawBatch):
                full, held, size = held, [], 0
                yield from [_batch(full, schema), record] if full else [record]
                continue
            held.append(record)
            size += record.size
            if size >= BATCH_BYTES or len(held) >= BATCH_ROWS:
                full, held, size = held, [], 0
                yield _batch(full, schema)
    except Exception:
        if held:
            yield _batch(held, schema)
        raise
    if held:
        yield _batch(held, schema)


def _batch(records: list[Record], schema: pa.Schema) -> RawBatch:
    rows, fields = [record.values for record in records], zip(schema.names, schema.types, strict=True)
    columns = [pa.array([row.get(name) for row in rows], kind) for name, kind in fields]
    return RawBatch(
        pa.RecordBatch.from_arrays(columns, schema=schema),
        {index: record.fault for index, record in enumerate(records) if record.fault},
        {index: record.failure for index, record in enumerate(records) if record.failure},
    )
