"""Takes columns to a wider type and back. Every step can be undone, so stored values never drift."""

import json
from decimal import Context, Decimal
from typing import Any

import pyarrow as pa
from pyarrow import types

from htmlmill.sources.value_facts import Path, ValueFacts, facts_of

_VIEWS = {pa.string_view(): pa.string(), pa.binary_view(): pa.binary()}
_TEXT = {pa.string(), pa.large_string(), pa.binary(), pa.large_binary()}


def conform(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    """The batch in the given schema, with nulls in the columns that it lacks."""
    if batch.schema.equals(schema, check_metadata=True):
        return batch
    if batch.schema.equals(schema):
        return pa.RecordBatch.from_arrays(batch.columns, schema=schema)
    columns = {field.name.lower(): (field, column) for field, column in zip(batch.schema, batch.columns, strict=True)}
    arrays = []
    for field in schema:
        own, column = columns.get(field.name.lower(), (field, pa.nulls(len(batch))))
        arrays.append(column if column.type == field.type else _cast(column, field.type, facts_of(own), ()))
    return pa.RecordBatch.from_arrays(arrays, schema=schema)


def plain_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if types.is_dictionary(kind) else _VIEWS.get(kind, kind)


def plain_field(field: pa.Field) -> pa.Field:
    """Arrow cannot pick rows from views, and a dictionary would bring the values of dropped rows along."""
    kind = plain_type(field.type)
    if types.is_struct(kind):
        kind = pa.struct(map(plain_field, kind))
    elif types.is_map(kind):
        kind = pa.map_(plain_field(kind.key_field).type, plain_field(kind.item_field).type)
    elif types.is_list(kind) or types.is_large_list(kind):
        kind = (pa.list_ if types.is_list(kind) else pa.large_list)(plain_field(kind.value_field).type)
    return pa.field(field.name, kind)


def as_text(values: pa.Array) -> pa.Array:
    """Values of any type as valid UTF-8. Other bytes come as hex digits."""
    if values.type in (pa.string(), pa.large_string()):
        values = values.cast(pa.large_binary())  # Nothing has checked the strings that passed through.
    try:
        return values.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return pa.array([None if value is None else _spelled(value) for value in values.to_pylist()], pa.string())


def is_text(kind: pa.DataType) -> bool:
    return kind in _TEXT or types.is_fixed_size_binary(kind)


def is_list(kind: pa.DataType) -> bool:
    return bool(types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind))


def can_be_text(kind: pa.DataType) -> bool:
    return _json_type(kind) is not None


def _cast(array: pa.Array, kind: pa.DataType, facts: ValueFacts, path: Path) -> pa.Array:
    if array.type == kind:
        return array
    if array.null_count == len(array) or kind == pa.null():
        return pa.nulls(len(array), kind)
    if (plain := plain_type(array.type)) != array.type:
        return _cast(array.cast(plain), kind, facts, path)
    if (plain := plain_type(kind)) != kind:
        array = _cast(array, plain, facts, path)
        return (array.dictionary_encode() if types.is_dictionary(kind) else array).cast(kind)
    if is_text(kind) != is_text(array.type):
        return _to_text(array, facts, path).cast(kind) if is_text(kind) else _from_text(array.cast(pa.string()), kind)
    if types.is_struct(kind):
        found = dict(zip(array.type.names, array.flatten(), strict=True))
        members = [
            _cast(found.get(field.name, pa.nulls(len(array))), field.type, facts, (*path, field.name)) for field in kind
        ]
        return pa.StructArray.from_arrays(members, kind.names, mask=array.is_null()).cast(kind)
    if is_list(kind) or types.is_map(kind):
        return _cast_items(array, kind, facts, path)
    if types.is_decimal(array.type) and types.is_floating(kind):  # Arrow's own cast misses the nearest double.
        return array.cast(pa.string()).cast(kind)
    if types.is_floating(array.type) and types.is_decimal(kind):
        return _decimals(array.to_pylist(), kind)
    if types.is_integer(array.type) and types.is_decimal(kind):
        return array.cast(pa.string()).cast(kind)
    return array.cast(kind)


def _cast_items(array: pa.Array, kind: pa.DataType, facts: ValueFacts, path: Path) -> pa.Array:
    import pyarrow.compute as pc

    if types.is_map(kind):
        array = array.cast(pa.list_(array.type.field(0).type))
    ends = pc.cumulative_sum(array.value_lengths().fill_null(0).cast(pa.int32()))
    offsets, items = pa.concat_arrays([pa.array([0], pa.int32()), ends]), array.flatten()
    if types.is_map(kind):
        keys, values = (
            _cast(*pair, facts, path) for pair in zip(items.flatten(), (kind.key_type, kind.item_type), strict=True)
        )
        return pa.MapArray.from_arrays(offsets, keys, values, kind, mask=array.is_null())
    lists = pa.ListArray.from_arrays(offsets, _cast(items, kind.value_type, facts, path), mask=array.is_null())
    return lists.cast(kind) if types.is_large_list(kind) or types.is_list(kind) else pa.array(lists.to_pylist(), kind)


def _json_type(kind: pa.DataType) -> pa.DataType | None:
    """The type with strings for the leaves that JSON lacks. None if they could not be read back."""
    kind = plain_type(kind)
    if types.is_struct(kind):
        members = {member.name: _json_type(member.type) for member in kind}
        return None if any(member is None for member in members.values()) else pa.struct(members)
    if is_list(kind):
        return None if (item := _json_type(kind.value_type)) is None else pa.list_(item)
    if types.is_timestamp(kind) or types.is_date(kind) or types.is_decimal(kind) or types.is_large_string(kind):
        return pa.string()
    is_number = types.is_integer(kind) or types.is_floating(kind)
    return kind if is_number or kind in (pa.null(), pa.bool_(), pa.string()) else None


def _to_text(array: pa.Array, facts: ValueFacts, path: Path) -> pa.Array:
    if types.is_integer(array.type) or (kind := _json_type(array.type)) == pa.string():
        return array.cast(pa.string())
    if kind is None:  # Only a corpus asks for this, and never needs the values back.
        return pa.array([value if value is None else _spelled(value) for value in array.to_pylist()], pa.string())
    values = (_as_written(value, facts, path) for value in _cast(array, kind, facts, path).to_pylist())
    return pa.array([None if value is None else json.dumps(value, ensure_ascii=False) for value in values], pa.string())


def _spelled(value: Any) -> str:
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return value.hex()
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else str(value)


def _as_written(value: Any, facts: ValueFacts, path: Path) -> Any:
    """Undoes what Arrow's types added to a JSON value: members that its object lacked, and decimal points."""
    if isinstance(value, dict):
        present = {key: item for key, item in value.items() if item is not None or not facts.inferred}
        return {key: _as_written(item, facts, (*path, key)) for key, item in present.items()}
    if isinstance(value, list):
        return [_as_written(item, facts, path) for item in value]
    is_whole = isinstance(value, float) and path in facts.whole and value.is_integer() and abs(value) <= 2**53
    return int(value) if is_whole else value


def _from_text(array: pa.Array, kind: pa.DataType) -> pa.Array:
    if types.is_decimal(kind):
        return _decimals(array.to_pylist(), kind)
    if (json_type := _json_type(kind)) == pa.string():
        return array.cast(kind)
    parse = float if types.is_floating(kind) else json.loads
    values = pa.array([None if text is None else parse(text) for text in array.to_pylist()], json_type)
    return _cast(values, kind, ValueFacts(), ())


def _decimals(values: list[float | str | None], kind: pa.DataType) -> pa.Array:
    step, context = Decimal(1).scaleb(-kind.scale), Context(prec=kind.precision)
    return pa.array(
        [None if value is None else Decimal(str(value)).quantize(step, context=context) for value in values], kind
    )
