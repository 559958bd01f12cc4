"""Arrow's own format, as a file (which is Feather) or as a stream (as Hugging Face `datasets` saves it).

Nothing but a batch says how many rows it has, so the inspection goes through them all. It also checks them: Arrow takes
their offsets on trust.
"""

import io
import mmap
from collections.abc import Iterator
from itertools import pairwise
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from htmlmill.options import Options
from htmlmill.sources.bookmark import bookmarked
from htmlmill.sources.formats.parquet_types import with_wide_dictionaries
from htmlmill.sources.roles import is_needed
from htmlmill.sources.streams import Inflated, head_of, is_access_error, read_up_to
from htmlmill.sources.types import (
    BATCH_BYTES,
    BATCH_ROWS,
    MIN_ROW_BYTES,
    Damaged,
    Inspection,
    Piece,
    RawBatch,
    Reading,
    Source,
)
from htmlmill.storage import Local, cause

_FILE_MAGIC = b"ARROW1\0\0"
_ONE_THREAD = pa.ipc.IpcReadOptions(use_threads=False)


class _Exact(io.RawIOBase):
    """A stream that fills each read, because Arrow takes a short read for the end."""

    def __init__(self, stream: Inflated) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        return read_up_to(self._stream, size)


class Batches:
    """A file's record batches by index. A plain local file is mapped, so that only the rows that are used are read."""

    def __init__(self, file: IO[bytes], is_local: bool, options: Options) -> None:
        self._file, self._options = file, options
        self._is_file = head_of(file, len(_FILE_MAGIC)) == _FILE_MAGIC
        self._stream = Inflated(file)
        is_mapped = is_local and not self._stream.compressed
        self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if is_mapped else None
        self._rewind()

    def _rewind(self) -> None:
        self._batch: Any = None
        self._index = -1
        mapped = self._map and pa.py_buffer(self._map)
        if self._is_file and not self._stream.compressed:
            self._reader = pa.ipc.open_file(mapped or self._file, options=_ONE_THREAD)
        else:  # A file holds a stream behind its first bytes.
            self._stream.seek(len(_FILE_MAGIC) if self._is_file else 0)
            self._reader = pa.ipc.open_stream(mapped or _Exact(self._stream), options=_ONE_THREAD)
        schema = self._reader.schema
        self._columns = [index for index, name in enumerate(schema.names) if is_needed(name, self._options)]
        needed = pa.schema(schema.field(column).remove_metadata() for column in self._columns)
        self.schema = with_wide_dictionaries(needed)

    def get(self, index: int) -> pa.RecordBatch | None:
        """The needed columns of a batch, or None past the last."""
        if isinstance(self._reader, pa.ipc.RecordBatchFileReader) and index != self._index:
            self._batch = None
            self._batch = self._reader.get_batch(index) if index < self._reader.num_record_batches else None
            self._index = index
        if index < self._index:
            self._rewind()
        while self._index < index:
            self._batch = None
            self._batch, self._index = next(self._reader, None), self._index + 1
        if self._batch is None:
            self._stream.check()
        return None if self._batch is None else self._batch.select(self._columns)

    def release(self) -> None:
        """Drops the mapped memory, or all of the file that has been read would count as this process's."""
        if self._map:
            self._map.madvise(mmap.MADV_DONTNEED)


def inspect(source: Source, reading: Reading) -> Inspection:
    """Checks all batches and cuts them into pieces. A piece begins in the batch `offset`, at its row `line`."""
    if not source.size:
        raise Damaged("it is empty")
    target = reading.options.shard_bytes
    pieces, piece = list[Piece](), Piece(0)
    index = largest = 0
    with source.open() as file:
        batches = Batches(file, isinstance(source.storage, Local), reading.options)
        _check_types(batches.schema)
        while not (reading.first_rows_only and index):
            try:
                if (shape := _measure(batches, index)) is None:
                    break
            except (pa.ArrowException, OSError, Damaged) as error:
                if is_access_error(error) or not index:
                    raise
                piece = piece._replace(detail=f"it is damaged or cut short ({cause(error)})")
                break
            reading.beat()
            rows, size = shape
            largest = max(largest, size)
            parts = max(1, min(rows, max(size, rows * MIN_ROW_BYTES) // target))
            for first, stop in pairwise(rows * part // parts for part in range(parts + 1)):
                if piece.weight >= target * 3 // 4 or (first and piece.weight):
                    pieces.append(piece)
                    piece = Piece(0, piece.stop, piece.stop, index, first)
                weight = max(size // parts, (stop - first) * MIN_ROW_BYTES)
                piece = piece._replace(weight=piece.weight + weight, stop=piece.stop + stop - first)
            index += 1
        memory = largest if largest > 4 * BATCH_BYTES else 0
        return Inspection(batches.schema, [*pieces, piece], not piece.stop, in_order=True, memory=memory)


def _measure(batches: Batches, index: int) -> tuple[int, int] | None:
    """A batch's rows and bytes."""
    if (batch := batches.get(index)) is None:
        return None
    batch.validate(full=True)
    batches.release()
    return len(batch), batch.nbytes


def _check_types(schema: pa.Schema) -> None:
    for field in schema:
        try:
            pq.write_table(pa.schema([field]).empty_table(), io.BytesIO())
        except pa.ArrowException:
            problem = f"Parquet cannot hold its column {field.name!r} ({field.type})"
            raise Damaged(f"{problem}; name the columns to keep with --carry") from None


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[RawBatch]:
    is_local = isinstance(source.storage, Local)
    with bookmarked(source, reading.options, lambda file: Batches(file, is_local, reading.options)) as batches:
        index, first, left = piece.offset, piece.line, piece.stop - piece.start
        while left > 0:
            for part in _small_batches(batches.get(index), first, left):
                left -= len(part)
                reading.heartbeat.advance(piece.weight * len(part) // (piece.stop - piece.start))
                yield RawBatch(part if part.schema == schema else part.cast(schema))
            index, first = index + 1, 0
            batches.release()
        if piece.detail:
            raise Damaged(piece.detail)


def _small_batches(whole: pa.RecordBatch | None, first: int, most: int) -> Iterator[pa.RecordBatch]:
    """Up to `most` rows from `first` on, in batches of the usual size.

    They are copies, since a slice would keep all of its batch in memory and count as that large.
    """
    if whole is None:
        raise Damaged("it is cut short")
    rest, step = whole.slice(first, most), BATCH_ROWS
    # A dictionary's size is the same for any slice, and would shrink them all to one row.
    shared = whole.slice(0, 0).nbytes
    while len(rest):
        while step > 1 and rest.slice(0, step).nbytes - shared > BATCH_BYTES:
            step //= 2
        yield pa.concat_batches([rest.slice(0, step)])
        rest, step = rest.slice(step), min(2 * step, BATCH_ROWS)
