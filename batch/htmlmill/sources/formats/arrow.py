"""Arrow's own format, as a file (which is Feather) or as a stream (as Hugging Face `datasets` saves it).

Nothing but a batch says how many rows it has, so the inspection goes through them all. It also checks them: Arrow takes
their offsets on trust.
"""

import io
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

import pyarrow as pa
import pyarrow.parquet as pq

from htmlmill.sources.bookmark import bookmarked
from htmlmill.sources.formats.arrow_batches import Batches
from htmlmill.sources.streams import is_access_error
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
from htmlmill.storage import cause


def inspect(source: Source, reading: Reading) -> Inspection:
    """A piece begins in the batch `offset`, at its row `line`."""
    if not source.size:
        raise Damaged("it is empty")
    target, pieces, piece = reading.options.shard_bytes, list[Piece](), Piece(0)
    index = largest = 0
    with closing(Batches(source, reading.options)) as batches:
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
            (rows, size), largest = shape, max(largest, shape[1])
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
    with bookmarked(source, reading.options, lambda: Batches(source, reading.options)) as batches:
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
    """Copies, since a slice would keep all of its batch in memory and count as that large."""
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
