"""Finds a value in a table by its name, in any spelling, or by a path such as `metadata.sourceURL`.

An object may be stored as a struct, as a map, or as text: JSON, or Python's own notation, as Scrapy writes it to CSV.
"""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import pyarrow as pa

_SEPARATORS = re.compile(r"[./]")  # pandas flattens objects with dots, and Apify's CSV with slashes.
_NO_LETTERS = re.compile(r"[\W_]+")
_MAX_DEPTH = 4
_MAX_LITERAL_CHARACTERS = 100_000  # Python's parser takes a hundred times the memory of its input.


@lru_cache(maxsize=4096)
def bare_name(name: str) -> str:
    """One spelling for `statusCode`, `status_code` and `Status Code`, and for `input_status_code`.

    The output adds `input_` to a column whose name clashes with one of its own.
    """
    return _NO_LETTERS.sub("", name.strip().lower().removeprefix("input_"))


@lru_cache(maxsize=4096)
def bare_path(name: str) -> tuple[str, ...]:
    return tuple(map(bare_name, _SEPARATORS.split(name)))


class Field(NamedTuple):
    """A column, or a member of a struct in one."""

    path: tuple[str, ...]
    """Its bare names, from the column down."""
    positions: tuple[int, ...]
    type: pa.DataType
    keys: tuple[str, ...] = ()
    """The bare names that lead on from there, through a map or an object that is stored as text."""

    def read(self, batch: pa.RecordBatch) -> pa.Array:
        values = batch.column(self.positions[0])
        for position in self.positions[1:]:
            values = values.flatten()[position]
        if not self.keys:
            return values
        return pa.array([as_string(_member(value, self.keys)) for value in objects_of(values)], pa.string())


def fields_of(schema: pa.Schema) -> Iterator[Field]:
    """Every column, and after each struct its members."""
    for position, column in enumerate(schema):
        yield from _with_members(Field(bare_path(column.name), (position,), column.type))


def _with_members(field: Field) -> Iterator[Field]:
    yield field
    if pa.types.is_struct(field.type) and len(field.positions) < _MAX_DEPTH:
        for position, member in enumerate(field.type):
            path = (*field.path, bare_name(member.name))
            yield from _with_members(Field(path, (*field.positions, position), member.type))


def holds_text(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return holds_text(kind.value_type)
    return str(kind).removeprefix("large_").removesuffix("_view") in ("string", "binary", "null")


def python_values(column: pa.Array) -> list[Any]:
    """A column's values as a list. Strings come as bytes, because nothing has checked that they are UTF-8."""
    return list((column.cast(pa.large_binary()) if holds_text(column.type) else column).to_pylist())


def objects_of(column: pa.Array) -> list[dict[str, Any]]:
    return [as_object(value) for value in python_values(column)]


def as_object(value: Any) -> dict[str, Any]:
    """The members of an object, by their bare names. Those that share one, as repeated headers do, make a list."""
    members: dict[str, Any] = {}
    for key, member in _pairs(parsed(value)):
        if member is not None:
            name = bare_name(as_string(key) or "")
            members[name] = [*as_list(members[name]), *as_list(member)] if name in members else member
    return members


def _pairs(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, dict):
        yield from value.items()
    elif isinstance(value, str):  # A block of HTTP headers.
        for line in value.splitlines():
            name, _, content = line.partition(":")
            yield name, content.strip() or None
    elif isinstance(value, list):
        for item in value:
            if isinstance(item, list | tuple) and len(item) == 2:
                yield item[0], item[1]
            elif isinstance(item, dict) and "value" in item:  # As HAR has headers.
                yield item.get("name") or item.get("key"), item["value"]
            elif isinstance(item, str):
                yield from _pairs(item)


def parsed(value: Any) -> Any:
    """The list or object that a text spells, or else the value as it is."""
    text = value.decode(errors="replace") if isinstance(value, bytes) else value
    if not isinstance(text, str) or not text.lstrip().startswith(("{", "[")):
        return text
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text.strip()) if len(text) <= _MAX_LITERAL_CHARACTERS else text
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return text


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def as_string(value: Any) -> str | None:
    """A value as valid text. A list gives its last item, as a repeated header does."""
    if isinstance(value, list | tuple):
        return as_string(value[-1]) if value else None
    if isinstance(value, dict):  # As in MongoDB's {"$date": ...}.
        return as_string(list(value.values())) if len(value) == 1 else None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return None if value is None else str(value).encode(errors="replace").decode()


def _member(value: Any, keys: tuple[str, ...]) -> Any:
    for key in keys[:-1]:
        value = as_object(value.get(key))
    return value.get(keys[-1])


def without_member(values: pa.Array, positions: tuple[int, ...]) -> pa.Array | None:
    """A struct without the member at these positions. None if nothing is left of it."""
    members, fields = values.flatten(), list(values.type)
    first, rest = positions[0], positions[1:]
    if rest and (inner := without_member(members[first], rest)) is not None:
        members[first], fields[first] = inner, fields[first].with_type(inner.type)
    else:
        del members[first], fields[first]
    nullable = [field.with_nullable(True) for field in fields]
    return pa.StructArray.from_arrays(members, fields=nullable, mask=values.is_null()) if members else None
