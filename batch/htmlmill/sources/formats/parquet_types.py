"""Parquet columns that Arrow would read wrongly or not at all in the types that it chooses."""

import base64
import io
from collections.abc import Callable, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from htmlmill.sources.formats.parquet_pages import varint

INT96_UNIT = "us"
"""The unit for INT96 timestamps is Spark's. Spark reads no nanoseconds, and they end in the year 2262."""
_VIEWS = {pa.string_view(): pa.string(), pa.binary_view(): pa.binary()}


def map_leaves(kind: pa.DataType, change: Callable[[pa.DataType], pa.DataType]) -> pa.DataType:
    """The type with `change` applied to each leaf, in the order of Parquet's columns."""
    if pa.types.is_map(kind):
        members = [field.with_type(map_leaves(field.type, change)) for field in (kind.key_field, kind.item_field)]
        return pa.map_(*members, kind.keys_sorted)
    if storage := getattr(kind, "storage_type", None):
        map_leaves(storage, change)
        return kind
    if not kind.num_fields:
        return change(kind)
    fields = map(kind.field, range(kind.num_fields))
    members = [field.with_type(map_leaves(field.type, change)) for field in fields]
    if pa.types.is_struct(kind):
        return pa.struct(members)
    if members[0] == kind.field(0):
        return kind
    return pa.large_list(members[0]) if pa.types.is_large_list(kind) else pa.list_(members[0])


def with_wide_dictionaries(schema: pa.Schema) -> pa.Schema:
    """The schema with dictionary indices of at least 32 bits, and no views as their values.

    pandas numbers a few categories in 8 bits. Those of several row groups, read or written as one, may not fit. Polars
    keeps the categories as views, which Arrow can neither write to Parquet nor pick rows from.
    """

    def widen(kind: pa.DataType) -> pa.DataType:
        if not pa.types.is_dictionary(kind) or (kind.index_type.bit_width >= 32 and kind.value_type not in _VIEWS):
            return kind
        return pa.dictionary(pa.int32(), _VIEWS.get(kind.value_type, kind.value_type), kind.ordered)

    return pa.schema(field.with_type(map_leaves(field.type, widen)) for field in schema)


def readable_metadata(file: pq.ParquetFile) -> Any:
    """The footer, with wide dictionaries in the Arrow schema that it holds. No setting of the reader overrides that."""
    old = (file.metadata.metadata or {}).get(b"ARROW:schema")
    if not old or with_wide_dictionaries(file.schema_arrow) == file.schema_arrow:
        return file.metadata
    new = base64.b64encode(with_wide_dictionaries(pa.ipc.read_schema(pa.py_buffer(base64.b64decode(old)))).serialize())
    written = io.BytesIO()
    file.metadata.write_metadata_file(written)
    footer = written.getvalue()[4:-8].replace(varint(len(old)) + old, varint(len(new)) + new)
    return pq.read_metadata(io.BytesIO(b"PAR1" + footer + len(footer).to_bytes(4, "little") + b"PAR1"))


def with_instants(file: pq.ParquetFile) -> pa.Schema:
    """The file's schema, with a time zone on INT96 timestamps.

    INT96 names no zone, but Spark, Hive and Trino mean UTC, and Spark reads only that back.
    """
    stored: Iterator[str] = (file.schema.column(index).physical_type for index in range(len(file.schema)))

    def zoned(kind: pa.DataType) -> pa.DataType:
        return pa.timestamp(INT96_UNIT, getattr(kind, "tz", None) or "UTC") if next(stored) == "INT96" else kind

    return pa.schema([field.with_type(map_leaves(field.type, zoned)) for field in file.schema_arrow])
