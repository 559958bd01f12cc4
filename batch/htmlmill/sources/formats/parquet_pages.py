"""Reads a Parquet column of strings whose pages are huge, with one copy of a page in memory.

By default pyarrow puts 1,024 values in a page however long they are, so a page of HTML runs to hundreds of megabytes.
Arrow's reader holds such a page compressed, decompressed and, for a dictionary, once more, and never shrinks a buffer.
It also has to decode all that it passes over. Only flat columns in the plain and dictionary encodings are read here.
"""

import io
import zlib
from collections.abc import Iterator
from itertools import chain, islice, repeat
from typing import IO, Any, NamedTuple

import pyarrow as pa

from htmlmill.sources.types import Damaged

_CODECS = {"UNCOMPRESSED": None, "SNAPPY": "snappy", "GZIP": "gzip", "ZSTD": "zstd", "BROTLI": "brotli"}
_ENCODINGS = {"PLAIN", "PLAIN_DICTIONARY", "RLE", "RLE_DICTIONARY", "BIT_PACKED"}
_DATA, _DICTIONARY, _DATA_V2 = 0, 2, 3
_PLAIN = 0
_TRUE, _FALSE, _BINARY, _STRUCT = 1, 2, 8, 12
_INTEGERS = (4, 5, 6)
_MAX_DEPTH = 4


class Page(NamedTuple):
    kind: int
    values: int
    """The number of values, nulls included."""
    is_plain: bool
    offset: int
    stored_size: int
    size: int
    crc: int | None
    level_bytes: int
    """The size of the definition levels, which in a page of version 2 come first and are never compressed."""
    is_compressed: bool


def is_readable(chunk: Any) -> bool:
    return chunk.physical_type == "BYTE_ARRAY" and chunk.compression in _CODECS and set(chunk.encodings) <= _ENCODINGS


def pages_of(file: IO[bytes], chunk: Any) -> Iterator[Page]:
    """The headers of a column chunk's pages."""
    offset, left = min(filter(None, (chunk.dictionary_page_offset, chunk.data_page_offset))), chunk.num_values
    while left > 0:
        file.seek(offset)
        try:
            page = _page(read_struct(file), file.tell())
        except (KeyError, TypeError):
            raise Damaged("a page's header is broken") from None
        if min(page.values, page.level_bytes, min(page.stored_size, page.size) - page.level_bytes) < 0:
            raise Damaged("a page's header is broken")
        yield page
        offset = page.offset + page.stored_size
        if page.kind != _DICTIONARY:
            left -= page.values


def _page(header: dict[int, Any], offset: int) -> Page:
    """A page from its Thrift header. The numbers are those of the fields in parquet.thrift."""
    kind = header[1]
    own = header[{_DATA: 5, _DICTIONARY: 7, _DATA_V2: 8}[kind]]
    size, stored_size, crc = header[2], header[3], header.get(4)
    if kind == _DATA_V2:
        return Page(kind, own[1], own[4] == _PLAIN, offset, stored_size, size, crc, own[5], own.get(7, True))
    return Page(kind, own[1], kind == _DICTIONARY or own[2] == _PLAIN, offset, stored_size, size, crc, 0, True)


def values_of(file: IO[bytes], chunk: Any, is_optional: bool, skip: int) -> Iterator[memoryview | None]:
    """A column chunk's values from row `skip` on. Each is a view that keeps its page in memory."""
    dictionary: list[memoryview] = []
    dictionary_page = None
    for page in pages_of(file, chunk):
        if page.kind == _DICTIONARY:
            dictionary_page = page
        elif skip >= page.values:
            skip -= page.values
        else:
            if page.is_plain:  # A writer that has given up its dictionary does not come back to it.
                dictionary = []
            elif dictionary_page and not dictionary:
                dictionary = list(_plain(_load(file, dictionary_page, chunk)[1], dictionary_page.values))
            yield from islice(_values(page, *_load(file, page, chunk), is_optional, dictionary), skip, None)
            skip = 0


def _load(file: IO[bytes], page: Page, chunk: Any) -> tuple[bytes, memoryview]:
    """Reads a page: the definition levels that version 2 stores apart, and the rest, decompressed."""
    file.seek(page.offset)
    stored = memoryview(file.read(min(page.stored_size, chunk.total_compressed_size)))
    if len(stored) < page.stored_size or (page.crc is not None and zlib.crc32(stored) != page.crc & 0xFFFFFFFF):
        raise Damaged("a page is cut short or fails its checksum")
    levels, rest = bytes(stored[: page.level_bytes]), stored[page.level_bytes :]
    size = page.size - page.level_bytes
    if not (size and page.is_compressed and (codec := _CODECS[chunk.compression])):
        return levels, rest
    # The system's allocator gives so large a buffer back at once.
    return levels, memoryview(pa.decompress(rest, size, codec, memory_pool=pa.system_memory_pool())).cast("B")


def _values(
    page: Page, levels: bytes, data: memoryview, is_optional: bool, dictionary: list[memoryview]
) -> Iterator[memoryview | None]:
    if is_optional and page.kind == _DATA:
        end = 4 + int.from_bytes(data[:4], "little")
        levels, data = bytes(data[4:end]), data[end:]
    are_present = _hybrid_numbers(levels, 1, page.values) if is_optional else [1] * page.values
    count = page.values - are_present.count(0)
    if page.is_plain:
        values = _plain(data, count)
    elif max(indexes := _hybrid_numbers(bytes(data[1:]), sum(data[:1]), count), default=-1) < len(dictionary):
        values = map(dictionary.__getitem__, indexes)
    else:
        raise Damaged("a page refers past its dictionary")
    return (next(values) if is_present else None for is_present in are_present)


def _plain(data: memoryview, count: int) -> Iterator[memoryview]:
    end = 0
    for _ in range(count):
        start = end + 4
        if (end := start + int.from_bytes(data[end:start], "little")) > len(data):
            raise Damaged("a page holds fewer values than its header says")
        yield data[start:end]


def _hybrid_numbers(data: bytes, bits: int, count: int) -> list[int]:
    """Decodes `count` numbers from Parquet's hybrid of run-length encoding and bit-packing."""
    file, numbers = io.BytesIO(data), list[int]()
    while (left := count - len(numbers)) > 0:
        length, is_packed = divmod(read_varint(file), 2)
        if is_packed:
            words = (int.from_bytes(file.read(bits), "little") for _ in range(length))
            eights = ([word >> place * bits & (1 << bits) - 1 for place in range(8)] for word in words)
            numbers += islice(chain.from_iterable(eights), left)
        else:
            numbers += repeat(int.from_bytes(file.read((bits + 7) // 8), "little"), min(length, left))
    return numbers


def read_struct(file: IO[bytes], depth: int = 0) -> dict[int, Any]:
    """A struct's fields by number, from Thrift's compact protocol. Strings, which are statistics, are skipped."""
    fields, number = dict[int, Any](), 0
    while head := _byte(file):
        delta, kind = head >> 4, head & 15
        number = number + delta if delta else _signed(read_varint(file))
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
        byte = _byte(file)
        value |= (byte & 0x7F) << shift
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
