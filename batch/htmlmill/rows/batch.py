"""Puts a batch of output rows together: id, the converted page, source, and the columns that pass through."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.options import Options, make_options
from htmlmill.rows.converter import BatchConverter, Fault, page_schema
from htmlmill.rows.roles import Roles, find_roles

_TABLE_SLICE_BYTES = 256 << 20  # Well under the 2 GB that an array of strings can hold.


def convert_batch(batch: Any, **options: Any) -> Any:
    """Converts a `pyarrow.RecordBatch` of pages to a RecordBatch of rows, or a `Table` to a Table.

    The columns are the job's. A batch comes from no file, so `source` is null, and `id` too if the batch has none.
    """
    if not isinstance(batch, pa.RecordBatch | pa.Table):
        hint = 'in Ray Data, pass batch_format="pyarrow"'
        raise UsageError(f"expected a pyarrow RecordBatch or Table, got {type(batch).__name__}; {hint}")
    settings = make_options(options)
    roles = find_roles(batch.schema, settings, "the batch")
    schema, converter = row_schema(batch.schema, roles, settings), BatchConverter(settings)

    def convert(part: pa.RecordBatch) -> pa.RecordBatch:
        nulls = pa.nulls(len(part), pa.string())
        ids = nulls if roles.id is None else part.column(roles.id)
        return assemble(part, roles, convert_pages(part, roles, converter, {}), ids, nulls, schema)

    if isinstance(batch, pa.RecordBatch):
        return convert(batch)
    rows = max(1, len(batch) * _TABLE_SLICE_BYTES // max(batch.get_total_buffer_size(), 1))
    return pa.Table.from_batches(map(convert, batch.to_batches(rows)), schema)


def row_schema(schema: pa.Schema, roles: Roles, options: Options) -> pa.Schema:
    """The schema of the rows that come from an input with this schema."""
    id = pa.field("id", pa.string()) if roles.id is None else schema.field(roles.id).with_name("id")
    passed = [schema.field(index).with_name(name) for index, name in roles.passed]
    fields = [id, *page_schema(options), pa.field("source", pa.string()), *passed]
    return pa.schema(field.with_nullable(True) for field in fields)


def convert_pages(
    batch: pa.RecordBatch, roles: Roles, converter: BatchConverter, faults: Mapping[int, Fault]
) -> pa.RecordBatch:
    url, content_type, domain = (
        None if index is None else batch.column(index) for index in (roles.url, roles.content_type, roles.domain)
    )
    return converter.convert(batch.column(roles.html), url, content_type, domain, faults)


def with_flaws(pages: pa.RecordBatch, flaws: Mapping[int, str]) -> pa.RecordBatch:
    """Marks pages as failed and keeps their text."""
    for name in ("status", "error") if flaws else ():
        values = pages.column(name).to_pylist()
        for index, flaw in flaws.items():
            values[index] = "error" if name == "status" else flaw
        pages = pages.set_column(pages.schema.get_field_index(name), name, pa.array(values, pa.string()))
    return pages


def assemble(
    batch: pa.RecordBatch, roles: Roles, pages: pa.RecordBatch, ids: pa.Array, sources: pa.Array, schema: pa.Schema
) -> pa.RecordBatch:
    passed = [batch.column(index) for index, _ in roles.passed]
    return pa.RecordBatch.from_arrays([ids, *pages.columns, sources, *passed], schema=schema)
