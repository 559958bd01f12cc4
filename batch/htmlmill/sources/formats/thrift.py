"""As much of Thrift's compact protocol as Parquet's page headers need."""

from typing import IO, Any

from htmlmill.sources.types import Damaged

_TRUE, _FALSE, _BINARY, _STRUCT = 1, 2, 8, 12
_INTEGERS = (4, 5, 6)
_MAX_DEPTH = 4


def read_struct(file: IO[bytes], depth: int = 0) -> dict[int, Any]:
    """Its fields by number. Strings, which are only statistics, are passed over."""
    fields, number = dict[int, Any](), 0
    while head := _byte(file):
        number, kind = number + (head >> 4) if head >> 4 else _signed(read_varint(file)), head & 15
        if kind in (_TRUE, _FALSE):
            fields[number] = kind == _TRUE
        elif kind in _INTEGERS:
            fields[number] = _signed(read_varint(file))
        elif kind == _BINARY:
            file.seek(read_varint(file) & 0x7FFFFFFF, 1)
        elif kind == _STRUCT and depth < _MAX_DEPTH:
            fields[number] = read_struct(file, depth + 1)
        else:
            raise Damaged("a page's header is broken")
    return fields


def read_varint(file: IO[bytes]) -> int:
    value = 0
    for shift in range(0, 70, 7):
        value |= ((byte := _byte(file)) & 0x7F) << shift
        if byte < 0x80:
            break
    return value


def varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def _byte(file: IO[bytes]) -> int:
    if not (data := file.read(1)):
        raise Damaged("a page is cut short")
    return data[0]


def _signed(value: int) -> int:
    return value >> 1 ^ -(value & 1)
