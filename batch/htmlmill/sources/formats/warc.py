"""WARC archives, and where they can be cut so that several workers read one. warc_pages.pyx reads the records."""

import io
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import IO

import pyarrow as pa

from htmlmill.sources.formats.files import SCHEMA, WARC_COLUMNS, roles_with
from htmlmill.sources.formats.headers import Headers
from htmlmill.sources.formats.warc_pages import in_batches, pages_of
from htmlmill.sources.streams import (
    GZIP,
    LZ4,
    ZSTD,
    ZSTD_DICTIONARY,
    Inflated,
    dictionary_frame,
    head_of,
    is_compressed,
    stretch,
    window_bytes,
)
from htmlmill.sources.types import Damaged, Inspection, Piece, RawBatch, Reading, Record, Source, Unreadable

_COMPRESSION_RATIO = 5  # About that of pages that are compressed one by one.
_LOOK_BYTES = 1 << 16
_MAX_SEARCH_BYTES = 8 << 20
_MAX_FRUITLESS_BYTES = 64 << 20  # With no record in so many bytes, an archive is taken to be compressed as a whole.
_MAX_TRIES = 100
_RECORD = re.compile(rb"WARC/[0-9.]+\r?\n(.*?)\n\r?\n", re.DOTALL)


def inspect(source: Source, reading: Reading) -> Inspection:
    with source.open() as file:
        memory, size = window_bytes(file.read(32)), file.seek(0, io.SEEK_END)  # A store may serve it unpacked.
        if source.size and b"WARC/" not in head_of(file, 16, must_be_sound=True):
            raise Damaged("it is not a WARC archive")
        cuts = _guess_cuts(file, size, reading.options.shard_bytes, reading.beat)
    pieces = [Piece(stop - start, offset=start) for start, stop in pairwise(cuts)]
    uncut = Piece(size) if len(pieces) > 1 else None
    return Inspection(SCHEMA, pieces, not source.size, roles_with(WARC_COLUMNS), memory=memory, uncut=uncut)


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[Record | RawBatch]:
    """The pages of a piece, which is `weight` bytes from `offset`."""
    stop, done = piece.offset + piece.weight, 0

    def show_progress() -> None:
        nonlocal done
        position = part.tell()
        reading.heartbeat.advance(position - done)
        done = position

    with source.open() as file:
        size, dictionary = file.seek(0, io.SEEK_END), dictionary_frame(file)
        part = stretch(file, piece.offset, stop, dictionary if piece.offset else b"")
        rest = Inflated(stretch(file, stop, size, dictionary), reading.beat) if stop < size else None
        try:
            yield from in_batches(pages_of(Inflated(part, show_progress), reading, not piece.offset, rest))
        except Damaged as error:
            if rest:
                raise Unreadable(f"it is damaged or cannot be cut at byte {stop:,}") from error
            raise


def _guess_cuts(file: IO[bytes], size: int, shard_bytes: int, on_look: Callable[[], None]) -> list[int]:
    """Offsets from 0 to the size, so that several workers can read the archive.

    Only reading from the start shows where records begin: a payload may hold an archive of its own. So the cuts are
    guessed from a few samples of the file. A piece's reader confirms the next cut if it ends with a whole record.
    """
    file.seek(0)
    head = file.read(8)
    marks = {GZIP: GZIP, ZSTD: ZSTD, ZSTD_DICTIONARY: ZSTD, LZ4: LZ4}
    mark = next((marks[magic] for magic in marks if head.startswith(magic)), None) if is_compressed(head) else b"WARC/"
    inflated_size = size * _COMPRESSION_RATIO if is_compressed(head) else size
    count = min(inflated_size // shard_bytes, size >> 8) if mark else 0
    cuts, dictionary = [0], dictionary_frame(file)
    for index in range(1, count):
        on_look()
        start, stop = size * index // count, size * (index + 1) // count
        if mark and (cut := _first_record(file, mark, dictionary, start, min(stop, start + _MAX_SEARCH_BYTES))):
            cuts.append(cut)
        elif len(cuts) == 1 and index * min(stop - start, _MAX_SEARCH_BYTES) > _MAX_FRUITLESS_BYTES:
            break
    return [*cuts, size]


def _first_record(file: IO[bytes], mark: bytes, dictionary: bytes, start: int, stop: int) -> int | None:
    tries = 0
    for offset in range(max(start, len(dictionary) + 1), stop, _LOOK_BYTES):
        file.seek(offset)
        data = file.read(min(_LOOK_BYTES, stop - offset) + len(mark) - 1)
        for match in re.finditer(re.escape(mark), data):
            if (tries := tries + 1) > _MAX_TRIES:
                return None
            if _begins_record(file, dictionary, offset + match.start()):
                return offset + match.start()
    return None


def _begins_record(file: IO[bytes], dictionary: bytes, offset: int) -> bool:
    """Whether a record begins at an offset. A continuation does not count: it stays with the segment before it."""
    file.seek(offset)
    record = _RECORD.match(head_of(io.BytesIO(dictionary + file.read(4 * _LOOK_BYTES)), _LOOK_BYTES // 8))
    headers = Headers(record[1] if record else b"")
    return bool(headers.get("warc-record-id")) and not headers.get("warc-segment-origin-id")
