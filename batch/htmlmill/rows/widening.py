"""One schema for rows from many inputs."""

from collections.abc import Iterable

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.sources.roles import INFERRED

_VIEWS = {pa.string_view(): pa.string(), pa.binary_view(): pa.binary()}


def unify(schemas: Iterable[tuple[str, pa.Schema]]) -> pa.Schema:
    """All columns of all the named schemas, each in a type that holds every input's values."""
    fields: dict[str, tuple[str, pa.Field]] = {}
    for name, schema in schemas:
        for field in schema:
            first, known = fields.setdefault(field.name.lower(), (name, field))
            if (common := _common(known, field)) is None:
                advice = "convert them to separate outputs, or give the column one type"
                raise UsageError(
                    f"the column {field.name!r} is {known.type} in {first} but {field.type} in {name}; {advice}"
                )
            fields[field.name.lower()] = (first if common.type == known.type else name, common)
    return pa.schema(field.remove_metadata() for _, field in fields.values())


def _common(one: pa.Field, other: pa.Field) -> pa.Field | None:
    inferred = [field.metadata == INFERRED or field.type == pa.null() for field in (one, other)]
    result = one.with_metadata(INFERRED) if all(inferred) else one.remove_metadata()
    if one.type == other.type:
        return result
    kinds = [plain_type(one.type), plain_type(other.type)]
    for kind, loose, rest in zip(kinds, inferred, reversed(kinds), strict=True):
        if loose and kind == pa.int64() and rest in (pa.string(), pa.large_string()):
            return result.with_type(rest)
    try:
        merged = pa.unify_schemas([pa.schema({"": kind}) for kind in kinds], promote_options="permissive")
    except (pa.ArrowTypeError, pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None
    return result.with_type(merged.types[0])


def plain_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else _VIEWS.get(kind, kind)


def conform(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    """The batch in the given schema, with nulls in the columns that it lacks."""
    if batch.schema.equals(schema, check_metadata=True):
        return batch
    columns = dict(zip(map(str.lower, batch.schema.names), batch.columns, strict=True))
    arrays = [_as_type(columns.get(field.name.lower()), field.type, len(batch)) for field in schema]
    return pa.RecordBatch.from_arrays(arrays, schema=schema)


def _as_type(column: pa.Array | None, kind: pa.DataType, length: int) -> pa.Array:
    if column is not None and column.type == kind:
        return column
    if column is None or column.null_count == length:
        return pa.nulls(length, kind)
    try:
        return column.cast(kind)
    except (pa.ArrowNotImplementedError, pa.ArrowTypeError):  # Arrow has no cast to list<null>, for one.
        return pa.array(column.to_pylist(), kind)
