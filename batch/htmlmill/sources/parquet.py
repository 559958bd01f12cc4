"""Parquet files, read in small batches whatever their row groups are like."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import accumulate, pairwise
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from htmlmill.sources.bookmark import bookmarked
from htmlmill.sources.model import BATCH_BYTES, BATCH_ROWS, Damaged, Piece, RawBatch, Reading, Source, Survey
from htmlmill.storage import Storage

FOOTER_KEY = b"htmlmill"
_MAX_STEP = 64  # Rows in one read. The next rows may be far larger than the last, and nothing says so beforehand.
_MIN_ROW_BYTES = 256  # What a row costs however short it is.
_MAX_REPEATS_BYTES = 16 << 20  # Writers give a dictionary up well before this size.
_PAGE_ROWS = 1024  # Arrow's writer puts this many values in a data page, however long they are, unless told otherwise.
_LARGE_PAGE_BYTES = 48 << 20


class Rows:
    """A Parquet file that gives any range of rows, fastest when each range starts at or after the last one's end."""

    def __init__(
        self, storage: Storage, location: str, columns: list[str] | None = None, step: int = _MAX_STEP
    ) -> None:
        self._stream = storage.open(location)
        try:
            self.file = pq.ParquetFile(
                self._stream, pre_buffer=False, buffer_size=1 << 20, page_checksum_verification=True
            )
        except BaseException:
            self._stream.close()
            raise
        metadata = self.file.metadata
        self.groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        self.starts = [0, *accumulate(group.num_rows for group in self.groups)]
        self._columns, self._max_step = columns, step
        schema = self.file.schema_arrow
        types = schema.types if columns is None else [schema.field(name).type for name in columns]
        self._categorical = [index for index, kind in enumerate(types) if pa.types.is_dictionary(kind)]
        self._reads: Iterator[pa.RecordBatch] | None = None
        self._position, self._step = 0, 1

    def close(self) -> None:
        self._reads = None
        self._stream.close()

    def batches(self, start: int, stop: int, on_skip: Callable[[], None] = lambda: None) -> Iterator[pa.RecordBatch]:
        group = bisect_right(self.starts, start) - 1
        if start < stop and (self._reads is None or not self.starts[group] <= self._position <= start):
            self._reads = self.file.iter_batches(1, range(group, len(self.groups)), self._columns, use_threads=False)
            self._position, self._step = self.starts[group], 1
        while self._position < start < stop:
            self._read(start)
            on_skip()
        held: list[pa.RecordBatch] = []
        size, first = 0, start
        while start < stop and self._position < stop:
            batch, batch_size = self._read(stop)
            held.append(batch)
            size += batch_size
            if size >= BATCH_BYTES // 2 or self._position - first >= BATCH_ROWS or self._position == stop:
                yield batch if len(held) == 1 else pa.concat_batches(held)
                held, size, first = [], 0, self._position

    def _read(self, stop: int) -> tuple[pa.RecordBatch, int]:
        """The next rows and their bytes. The sizes in the footer count a repeated value once, so real ones steer."""
        self.file.reader.set_batch_size(min(self._step, stop - self._position))
        if self._reads is None or (batch := next(self._reads, None)) is None:
            raise Damaged("it holds fewer rows than its footer says")
        size = batch.get_total_buffer_size()
        self._position += len(batch)
        row_bytes, budget, most = size / len(batch), BATCH_BYTES, self._max_step
        # A categorical column brings its whole dictionary with every read, however few the rows.
        dictionaries = [batch.column(index).dictionary for index in self._categorical]
        if (shared := sum(it.nbytes for it in dictionaries)) > BATCH_BYTES // 16:
            row_bytes += sum(it.nbytes / max(len(it), 1) for it in dictionaries) - shared / len(batch)
            budget, most = min(BATCH_BYTES + shared, 16 * BATCH_BYTES), max(most, BATCH_ROWS)
        self._step = max(1, min(2 * self._step, most, int(budget / max(row_bytes, 1))))
        return batch, size


def survey(source: Source, reading: Reading) -> Survey:
    with closing(_open(source)) as rows:
        pieces = _pieces(rows, reading.options.shard_bytes)
        return Survey(
            rows.file.schema_arrow,
            pieces,
            is_empty=not rows.starts[-1],
            in_order=not {piece.start for piece in pieces} <= set(rows.starts),
            is_output=FOOTER_KEY in (rows.file.metadata.metadata or {}),
        )


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[RawBatch]:
    with bookmarked(source, _open) as rows:
        for batch in rows.batches(piece.start, piece.stop, lambda: reading.pulse.advance(0)):
            reading.pulse.advance(piece.weight * len(batch) // (piece.stop - piece.start))
            yield RawBatch(batch, {}, {})


def _open(source: Source) -> Rows:
    rows = Rows(source.storage, source.location)
    largest_page = max(
        (it.total_byte_size * _PAGE_ROWS // max(it.num_rows, _PAGE_ROWS) for it in rows.groups), default=0
    )
    if largest_page < _LARGE_PAGE_BYTES or pa.default_memory_pool().backend_name == "system":
        return rows
    # Arrow's own allocator is a little faster, but holds on to each large buffer that it has outgrown.
    rows.close()
    pa.set_memory_pool(pa.system_memory_pool())
    return Rows(source.storage, source.location)


def _pieces(rows: Rows, target: int) -> list[Piece]:
    """Small row groups are joined. One of several shards' size is split, although its readers must skip ahead."""
    pieces = []
    start = weight = 0
    row_bytes = _repeated_row_bytes(rows)
    for group, (first, stop) in zip(rows.groups, pairwise(rows.starts), strict=True):
        size = max(group.total_byte_size, group.num_rows * (row_bytes if _is_repeats(group) else _MIN_ROW_BYTES))
        is_most_of_file = 2 * group.num_rows > rows.starts[-1]
        parts = min(size // target, group.num_rows) if size > 4 * target or is_most_of_file else 1
        if weight and (parts > 1 or weight + size > 1.5 * target):
            pieces.append(Piece(weight, start, first))
            start, weight = first, 0
        if parts > 1:
            cuts = [first + group.num_rows * part // parts for part in range(parts + 1)]
            pieces += [Piece(size // parts, *cut) for cut in pairwise(cuts)]
            start = stop
        else:
            weight += size
    if start < rows.starts[-1] or not pieces:
        pieces.append(Piece(weight, start, rows.starts[-1]))
    return pieces


def _is_repeats(group: Any) -> bool:
    """Whether a row group may be a few values repeated many times. Its stated size counts each value once."""
    if group.num_rows <= _MAX_STEP or group.total_byte_size > _MAX_REPEATS_BYTES:
        return False
    return any(group.column(index).has_dictionary_page for index in range(group.num_columns))


def _repeated_row_bytes(rows: Rows) -> int:
    """The real size of a row in such groups, judged by the first few."""
    first = next((start for start, group in zip(rows.starts, rows.groups, strict=False) if _is_repeats(group)), None)
    sample = 0 if first is None else sum(batch.nbytes for batch in rows.batches(first, first + _MAX_STEP))
    return max(sample // _MAX_STEP, _MIN_ROW_BYTES)
