"""Arrow types for JSON values. Values that no one type can hold are kept as their JSON text."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from htmlmill.sources.value_facts import MAX_LEAVES, MAX_MEMBERS, Path, ValueFacts, with_facts

# A shape is None, one of these words, the Items of a list, or a dict of the fields' shapes.
Shape = Any
_SCALARS = {"bool": pa.bool_(), "text": pa.string()}
_SCALARS |= dict.fromkeys(["int", "long"], pa.int64()) | dict.fromkeys(["float", "number"], pa.float64())
# A `number` is an `int` in some lines and a `float` in others. A double cannot hold a `long`.
_WIDER = {frozenset(pair): "number" for pair in [("int", "float"), ("int", "number"), ("float", "number")]}
_WIDER[frozenset(("int", "long"))] = "long"
_MAX_DEPTH = 8
_MAX_CELLS_PER_BYTE = 2  # Each item of a list takes room for all leaves too. Items with the same keys stay below 0.5.
_LEAST_BYTES = 1 << 20  # A smaller batch may take as many cells as one of this size.


@dataclass(slots=True)
class Items:
    shape: Shape = None
    count: int = 0
    """The number of items in the rows that are being added."""
    density: float = 0
    """The most items per byte of text that any batch has had."""


def add_rows(shapes: dict[str, Shape], rows: list[dict[str, Any]], size: int) -> None:
    """Widens the columns' shapes for a batch of `size` bytes. While they cost too much, the dearest becomes text."""
    for row in rows:
        for key, value in row.items():
            shapes[key] = widen(shapes.get(key), value)
    costs = {
        key: _cost(shape, max(size, _LEAST_BYTES)) for key, shape in shapes.items() if isinstance(shape, dict | Items)
    }
    for measure, limit in enumerate((MAX_LEAVES - len(shapes) + len(costs), _MAX_CELLS_PER_BYTE)):
        total = sum(cost[measure] for cost in costs.values())
        for key in sorted(costs, key=lambda key: -costs[key][measure]) if total > limit else ():
            if total > limit:
                total -= costs.pop(key)[measure] - (1, 0)[measure]
                shapes[key] = "text"


def add_shapes(shapes: dict[str, Shape], others: dict[str, Shape]) -> None:
    """Takes in the columns of another stretch of the file."""
    shapes |= {key: _joined(shapes.get(key), other) for key, other in others.items()}
    add_rows(shapes, [], 0)


def _joined(one: Shape, other: Shape) -> Shape:
    if one is None or other is None:
        return other if one is None else one
    if isinstance(one, dict) and isinstance(other, dict):
        both = one | {key: _joined(one.get(key), member) for key, member in other.items()}
        return both if len(both) <= MAX_MEMBERS else "text"
    if isinstance(one, Items) and isinstance(other, Items):
        return Items(_joined(one.shape, other.shape), 0, max(one.density, other.density))
    if isinstance(one, str) and isinstance(other, str):
        return one if one == other else _WIDER.get(frozenset((one, other)), "text")
    return "text"


def _cost(shape: Shape, size: int) -> tuple[int, float]:
    """A shape's number of leaves, and the cells per byte of text that the items of its lists make."""
    if isinstance(shape, Items):
        shape.density, shape.count = max(shape.density, shape.count / size), 0
        leaves, cells = _cost(shape.shape, size)
        return leaves, cells + leaves * shape.density
    costs = [_cost(member, size) for member in shape.values()] if isinstance(shape, dict) else []
    return sum(leaves for leaves, _ in costs) or 1, sum(cells for _, cells in costs)


def widen(shape: Shape, value: Any, depth: int = 0) -> Shape:
    """The narrowest shape that holds the value as well."""
    if value is None or shape == "text":
        return shape
    if isinstance(value, dict) and isinstance(shape, dict | None) and depth < _MAX_DEPTH:
        shape = shape or {}
        for key, item in value.items():
            shape[key] = widen(shape.get(key), item, depth + 1)
        return shape if len(shape) <= MAX_MEMBERS else "text"
    if isinstance(value, list) and isinstance(shape, Items | None) and depth < _MAX_DEPTH:
        shape = shape or Items()
        shape.count += len(value)
        for item in value:
            shape.shape = widen(shape.shape, item, depth + 1)
        return shape
    own = _scalar_shape(value)
    if shape is None or shape == own:
        return own
    return _WIDER.get(frozenset((shape, own)), "text") if isinstance(shape, str) else "text"


def _scalar_shape(value: Any) -> str:
    if isinstance(value, bool):
        return "bool"
    if isinstance(value, int):
        if abs(value) <= 2**53:
            return "int"
        return "long" if abs(value) < 2**63 else "text"
    return "float" if isinstance(value, float) else "text"


def arrow_field(name: str, shape: Shape) -> pa.Field:
    facts = ValueFacts(inferred=True, wide=tuple(_paths(shape, "long")), whole=tuple(_paths(shape, "number")))
    return with_facts(pa.field(valid_text(name), arrow_type(shape)), facts)


def _paths(shape: Shape, word: str, path: Path = ()) -> Iterator[Path]:
    if isinstance(shape, dict):
        for key, member in shape.items():
            yield from _paths(member, word, (*path, valid_text(key)))
    elif isinstance(shape, Items):
        yield from _paths(shape.shape, word, path)
    elif shape == word:
        yield path


def arrow_type(shape: Shape) -> pa.DataType:
    if not shape:  # Parquet has no struct without fields.
        return pa.null()
    if isinstance(shape, dict):
        if len({valid_text(key).lower() for key in shape}) < len(shape):  # Spark refuses such a struct.
            return pa.string()
        return pa.struct({valid_text(key): arrow_type(item) for key, item in shape.items()})
    return pa.list_(arrow_type(shape.shape)) if isinstance(shape, Items) else _SCALARS[shape]


def arrow_array(values: list[Any], kind: pa.DataType) -> pa.Array:
    """The values in the type that their shape was given. Mostly Arrow takes them as they are."""
    if "\ufffd" not in str(kind):  # Arrow would skip a key in which `valid_text` replaced something.
        with suppress(pa.ArrowTypeError, pa.ArrowInvalid, UnicodeEncodeError):
            return pa.array(values, kind)
    return pa.array([_fit(value, kind) for value in values], kind)


def _fit(value: Any, kind: pa.DataType) -> Any:
    if value is None or pa.types.is_null(kind):
        return None
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return valid_text(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    if pa.types.is_struct(kind):
        return {valid_text(key): _fit(item, kind.field(valid_text(key)).type) for key, item in value.items()}
    return [_fit(item, kind.value_type) for item in value] if pa.types.is_list(kind) else value


def valid_text(text: str) -> str:
    """Replaces lone surrogates with U+FFFD. JSON can spell half of a pair, and UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
