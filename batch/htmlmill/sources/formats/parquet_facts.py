"""Which of a Parquet file's columns hold integers or times that a related type could not."""

from typing import Any

import pyarrow as pa

from htmlmill.sources.value_facts import ValueFacts, leaves_of, with_facts

_EXACT_IN_A_DOUBLE = 2**53
_NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3}


def schema_with_facts(metadata: Any, schema: pa.Schema) -> pa.Schema:
    """The footer's statistics tell. A column that has none is taken to be wide."""
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    fields, first = [], 0
    for field in schema:
        leaves = list(enumerate(leaves_of(field.type), first))
        first += len(leaves)
        limits = [(index, limit) for index, kind in leaves if (limit := _limit(kind))]
        is_narrow = all(_is_within(it.column(index), limit) for it in groups if it.num_rows for index, limit in limits)
        fields.append(with_facts(field, ValueFacts(wide=())) if is_narrow else field.remove_metadata())
    return pa.schema(fields)


def _limit(kind: pa.DataType) -> int | None:
    if pa.types.is_timestamp(kind) and kind.unit != "ns":
        return (2**63 - 1) // _NANOSECONDS[kind.unit]
    return _EXACT_IN_A_DOUBLE if kind in (pa.int64(), pa.uint64()) else None


def _is_within(chunk: Any, limit: int) -> bool:
    statistics = chunk.statistics
    if statistics is None or not statistics.has_min_max or chunk.physical_type == "INT96":
        return statistics is not None and statistics.has_null_count and statistics.null_count == chunk.num_values
    # The raw bounds are signed, so an unsigned maximum past 2**63 looks smaller than the minimum or than zero.
    is_unsigned = "isSigned=false" in str(statistics.logical_type)
    return bool((0 if is_unsigned else -limit) <= statistics.min_raw <= statistics.max_raw <= limit)
