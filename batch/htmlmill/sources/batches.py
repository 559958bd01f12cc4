"""Gathers pages that were read one at a time into Arrow batches."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pyarrow as pa

from htmlmill.rows.converter import Fault
from htmlmill.sources.model import BATCH_BYTES, BATCH_ROWS, RawBatch


class Record(NamedTuple):
    values: dict[str, Any]
    size: int = 0
    fault: Fault | None = None
    flaw: str | None = None


def too_large(limit: int) -> Fault:
    return Fault("too_large", f"the page is larger than max_page_bytes ({limit:,} bytes)")


def gather(records: Iterable[Record], schema: pa.Schema) -> Iterator[RawBatch]:
    """If the reader fails, the records before the failure still come out."""
    held: list[Record] = []
    size = 0
    try:
        for record in records:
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
    columns = [_array([record.values.get(field.name) for record in records], field.type) for field in schema]
    return RawBatch(
        pa.RecordBatch.from_arrays(columns, schema=schema),
        {index: record.fault for index, record in enumerate(records) if record.fault},
        {index: record.flaw for index, record in enumerate(records) if record.flaw},
    )


def _array(values: list[Any], kind: pa.DataType) -> pa.Array:
    # Large strings are pages as bytes. The converter checks their UTF-8, and counts and mends what is wrong with it.
    return pa.array(values, pa.large_binary()).view(kind) if kind == pa.large_string() else pa.array(values, kind)
