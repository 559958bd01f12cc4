"""Arrow types for CSV cells. A column gets a type only if every value would be written back exactly as it stands."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import pyarrow as pa

from htmlmill.records import Fault
from htmlmill.sources.formats.json_shapes import Shape, widen
from htmlmill.sources.types import RawBatch

_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,18}")
_FRACTION = re.compile(rb"-?[0-9]{1,17}\.[0-9]{1,21}")
_BOOLEANS = {b"true": True, b"false": False}
_PARSERS: dict[pa.DataType, Callable[[bytes], object]] = {
    pa.int64(): int,
    pa.float64(): float,
    pa.bool_(): _BOOLEANS.get,
}


def widen_by_cells(shape: Shape, cells: Sequence[bytes]) -> Shape:
    for cell in dict.fromkeys(cells) if shape != "text" else ():
        shape = widen(shape, _value(cell))
    return "text" if shape == "number" else shape  # A double would not remember whether it was 1 or 1.0.


def _value(cell: bytes) -> object:
    if _INTEGER.fullmatch(cell):
        return int(cell)
    if _FRACTION.fullmatch(cell) and repr(float(cell)).encode() == cell:
        return float(cell)
    return _BOOLEANS.get(cell, "text") if cell else None


def _array(cells: Sequence[bytes], kind: pa.DataType) -> pa.Array:
    """An empty cell is null. Strings are not checked for UTF-8."""
    if parse := _PARSERS.get(kind):
        return pa.array([parse(cell) if cell else None for cell in cells], kind)
    if kind == pa.null():
        return pa.nulls(len(cells))
    return pa.array([cell or None for cell in cells], pa.binary() if kind == pa.string() else pa.large_binary()).view(
        kind
    )


def batches_of(rows: list[list[bytes]], faults: dict[int, Fault], schema: pa.Schema) -> Iterator[RawBatch]:
    """A page that is not UTF-8 goes on as bytes, for the decoder. Nothing could tell another cell's encoding."""
    if _is_valid(batch := _batch(rows, schema)):
        yield from [RawBatch(batch, faults)] if rows else []
        return
    is_page = [kind == pa.large_string() for kind in schema.types]
    as_bytes = pa.schema(it.with_type(pa.large_binary()) if it.type == pa.large_string() else it for it in schema)
    are_text = []
    for number, row in enumerate(rows):
        others = [index for index, cell in enumerate(row) if not _is_utf8(cell)]
        are_text.append(not others)
        for index in (index for index in others if not is_page[index]):
            remedy = "save the file as UTF-8, or leave the column out with --carry"
            faults[number], row[index] = Fault("error", f"its {schema.names[index]!r} is not UTF-8; {remedy}"), b""
    for is_text, group in groupby(range(len(rows)), are_text.__getitem__):
        numbers = list(group)
        its_faults = {number - numbers[0]: faults[number] for number in numbers if number in faults}
        yield RawBatch(_batch([rows[number] for number in numbers], schema if is_text else as_bytes), its_faults)


def _batch(rows: list[list[bytes]], schema: pa.Schema) -> pa.RecordBatch:
    columns = [_array([row[index] for row in rows], kind) for index, kind in enumerate(schema.types)]
    return pa.RecordBatch.from_arrays(columns, schema=schema)


def _is_valid(batch: pa.RecordBatch) -> bool:
    try:
        batch.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _is_utf8(cell: bytes) -> bool:
    return cell.decode(errors="replace").encode() == cell
