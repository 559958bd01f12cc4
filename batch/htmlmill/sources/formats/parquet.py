"""Parquet."""

from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import Any

import pyarrow as pa

from htmlmill.sources.bookmark import bookmarked
from htmlmill.sources.formats.parquet_facts import schema_with_facts
from htmlmill.sources.parquet_rows import FOOTER_KEY, MAX_STEP, Rows
from htmlmill.sources.types import Inspection, Piece, RawBatch, Reading, Source

_MIN_ROW_BYTES = 256  # What a row costs however short it is.
_MAX_REPEATS_BYTES = 16 << 20  # Writers give a dictionary up well before this size.
_PAGE_ROWS = 1024  # Arrow's writer puts this many values in a data page, however long they are, unless told otherwise.
_LARGE_PAGE_BYTES = 48 << 20


def inspect(source: Source, reading: Reading) -> Inspection:
    with closing(_open(source)) as rows:
        pieces = _pieces(rows, reading.options.shard_bytes)
        return Inspection(
            schema_with_facts(rows.file),
            pieces,
            is_empty=not rows.starts[-1],
            in_order=not {piece.start for piece in pieces} <= set(rows.starts),
            is_output=FOOTER_KEY in (rows.file.metadata.metadata or {}),
        )


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[RawBatch]:
    with bookmarked(source, _open) as rows:
        for batch in rows.batches(piece.start, piece.stop, lambda: reading.heartbeat.advance(0)):
            reading.heartbeat.advance(piece.weight * len(batch) // (piece.stop - piece.start))
            yield RawBatch(batch)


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
    if group.num_rows <= MAX_STEP or group.total_byte_size > _MAX_REPEATS_BYTES:
        return False
    return any(group.column(index).has_dictionary_page for index in range(group.num_columns))


def _repeated_row_bytes(rows: Rows) -> int:
    """The real size of a row in such groups, judged by the first few."""
    first = next((start for start, group in zip(rows.starts, rows.groups, strict=False) if _is_repeats(group)), None)
    sample = 0 if first is None else sum(batch.nbytes for batch in rows.batches(first, first + MAX_STEP))
    return max(sample // MAX_STEP, _MIN_ROW_BYTES)
