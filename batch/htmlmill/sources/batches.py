"""Gathers pages that were read one at a time into Arrow batches."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from htmlmill.sources.types import BATCH_BYTES, BATCH_ROWS, RawBatch, Record


def gather(records: Iterable[Record | RawBatch], schema: pa.Schema) -> Iterator[RawBatch]:
    """If the reader fails, the records before the failure still come out."""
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
        {index: record.flaw for index, record in enumerate(records) if record.flaw},
    )
