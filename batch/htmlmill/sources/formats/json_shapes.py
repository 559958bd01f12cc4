"""Arrow types for JSON values. Values that no one type can hold are kept as their JSON text."""

import json
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from htmlmill.sources.value_facts import MAX_MEMBERS, Path, ValueFacts, with_facts

# A shape is None, one of these words, a list that holds the items' shape, or a dict of the fields' shapes.
Shape = Any
_SCALARS = {"bool": pa.bool_(), "text": pa.string()}
_SCALARS |= dict.fromkeys(["int", "long"], pa.int64()) | dict.fromkeys(["float", "number"], pa.float64())
# A `number` is an `int` in some lines and a `float` in others. A double cannot hold a `long`.
_WIDER = {frozenset(pair): "number" for pair in [("int", "float"), ("int", "number"), ("float", "number")]}
_WIDER[frozenset(("int", "long"))] = "long"
_MAX_DEPTH = 8


def widen(shape: Shape, value: Any, depth: int = 0) -> Shape:
    """The narrowest shape that holds the value as well."""
    if value is None or shape == "text":
        return shape
    if isinstance(value, dict) and isinstance(shape, dict | None) and depth < _MAX_DEPTH:
        shape = shape or {}
        for key, item in value.items():
            shape[key] = widen(shape.get(key), item, depth + 1)
        return shape if len(shape) <= MAX_MEMBERS else "text"
    if isinstance(value, list) and isinstance(shape, list | None) and depth < _MAX_DEPTH:
        shape = shape or [None]
        for item in value:
            shape[0] = widen(shape[0], item, depth + 1)
        return shape
    own = _scalar_shape(value)
    if shape is None or shape == own:
        return own
    return _WIDER.get(frozenset((shape, own)), "text") if isinstance(shape, str) else "text"


def _scalar_shape(value: Any) -> str:
    if isinstance(value, bool):
        return "bool"
    if isinstance(value, int):
        return "int" if abs(value) <= 2**53 else "long" if abs(value) < 2**63 else "text"
    return "float" if isinstance(value, float) else "text"


def arrow_field(name: str, shape: Shape) -> pa.Field:
    facts = ValueFacts(inferred=True, wide=tuple(_paths(shape, "long")), whole=tuple(_paths(shape, "number")))
    return with_facts(pa.field(valid_text(name), arrow_type(shape)), facts)


def _paths(shape: Shape, word: str, path: Path = ()) -> Iterator[Path]:
    if isinstance(shape, dict):
        for key, member in shape.items():
            yield from _paths(member, word, (*path, valid_text(key)))
    elif isinstance(shape, list):
        yield from _paths(shape[0], word, path)
    elif shape == word:
        yield path


def arrow_type(shape: Shape) -> pa.DataType:
    if not shape:  # Parquet has no struct without fields.
        return pa.null()
    if isinstance(shape, dict):
        if len({valid_text(key).lower() for key in shape}) < len(shape):  # Spark refuses such a struct.
            return pa.string()
        return pa.struct({valid_text(key): arrow_type(item) for key, item in shape.items()})
    return pa.list_(arrow_type(shape[0])) if isinstance(shape, list) else _SCALARS[shape]


def fit(value: Any, kind: pa.DataType) -> Any:
    """A value as Arrow takes it for the type that its shape was given."""
    if value is None or pa.types.is_null(kind):
        return None
    if pa.types.is_string(kind):
        return valid_text(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    if pa.types.is_struct(kind):
        return {valid_text(key): fit(item, kind.field(valid_text(key)).type) for key, item in value.items()}
    return [fit(item, kind.value_type) for item in value] if pa.types.is_list(kind) else value


def valid_text(text: str) -> str:
    """JSON can spell half of a surrogate pair, and UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
