"""Parquet."""

from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import Any

import pyarrow as pa

from htmlmill.sources.bookmark import bookmarked
from htmlmill.sources.formats.parquet_facts import schema_with_facts
from htmlmill.sources.formats.parquet_table import Table
from htmlmill.sources.parquet_rows import CORPUS_KEY, FOOTER_KEY, MAX_STEP
from htmlmill.sources.types import MIN_ROW_BYTES, Inspection, Piece, RawBatch, Reading, Source

_MAX_REPEATS_BYTES = 16 << 20  # Writers give a dictionary up well before this size.


def inspect(source: Source, reading: Reading) -> Inspection:
    with closing(Table(source, reading.options)) as table:
        rows, pieces = table.rows, _pieces(table, reading.options.shard_bytes)
        facts = schema_with_facts(rows.file.metadata, table.whole_schema)
        return Inspection(
            pa.schema(field for field in facts if field.name in table.schema.names),
            pieces,
            is_empty=not rows.starts[-1],
            in_order=not {piece.start for piece in pieces} <= set(rows.starts),
            is_output=not {FOOTER_KEY, CORPUS_KEY}.isdisjoint(rows.file.metadata.metadata or {}),
            memory=table.memory,
        )


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[RawBatch]:
    with bookmarked(source, reading.options, lambda: Table(source, reading.options)) as table:
        for batch in table.batches(piece.start, piece.stop, reading.beat):
            reading.heartbeat.advance(piece.weight * len(batch) // (piece.stop - piece.start))
            yield RawBatch(batch)


def _pieces(table: Table, target: int) -> list[Piece]:
    """Small row groups are joined. One of several shards' size is split, although its readers must skip ahead."""
    rows, pieces = table.rows, []
    start = weight = 0
    row_bytes = _repeated_row_bytes(table)
    for group, (first, stop) in zip(rows.groups, pairwise(rows.starts), strict=True):
        size = max(group.total_byte_size, group.num_rows * (row_bytes if _is_repeats(group) else MIN_ROW_BYTES))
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


def _repeated_row_bytes(table: Table) -> int:
    """The real size of a row in such groups, judged by the first few."""
    rows = table.rows
    first = next((start for start, group in zip(rows.starts, rows.groups, strict=False) if _is_repeats(group)), None)
    sample = 0 if first is None else sum(batch.nbytes for batch in table.batches(first, first + MAX_STEP, lambda: None))
    return max(sample // MAX_STEP, MIN_ROW_BYTES)
