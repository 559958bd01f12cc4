"""Arrow types for JSON values. Values that no one type can hold are kept as their JSON text."""

import json
from typing import Any

import pyarrow as pa

# A shape is None, one of these words, a list that holds the items' shape, or a dict of the fields' shapes.
Shape = Any
_SCALARS = {"bool": pa.bool_(), "int": pa.int64(), "long": pa.int64(), "float": pa.float64(), "text": pa.string()}
_WIDER = {frozenset(("int", "float")): "float", frozenset(("int", "long")): "long"}  # A float cannot hold a `long`.
_MAX_DEPTH = 8
_MAX_FIELDS = 200  # An object with more is a map, such as of HTTP headers, and would make a column of each key.


def widen(shape: Shape, value: Any, depth: int = 0) -> Shape:
    """The narrowest shape that holds the value as well."""
    if value is None or shape == "text":
        return shape
    if isinstance(value, dict) and isinstance(shape, dict | None) and depth < _MAX_DEPTH:
        shape = shape or {}
        for key, item in value.items():
            shape[key] = widen(shape.get(key), item, depth + 1)
        return shape if len(shape) <= _MAX_FIELDS else "text"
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


def arrow_type(shape: Shape) -> pa.DataType:
    if not shape:  # Parquet has no struct without fields.
        return pa.null()
    if isinstance(shape, dict):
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
