"""JSON Lines. The inspection reads the whole file, because any line may bring a new field or a wider type."""

import io
import json
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pyarrow as pa

from htmlmill.records import Fault, too_large
from htmlmill.sources.bookmark import bookmarked
from htmlmill.sources.formats.json_shapes import Shape, arrow_field, fit, valid_text, widen
from htmlmill.sources.roles import Roles, html_candidates
from htmlmill.sources.streams import CHUNK_BYTES, Inflated
from htmlmill.sources.types import Damaged, Inspection, Piece, Reading, Record, Source

_OTHER_FIELDS_BYTES = 1 << 20  # How much longer than the largest page a line may be.
_MAX_COLUMNS = 1000
_MIN_ROW_BYTES = 256
_NO_FIELDS = pa.schema({"html": pa.null(), "id": pa.null()})  # A null id fits beside ids of any type.


class _Lines:
    def __init__(self, source: Source) -> None:
        self._file = source.storage.open(source.location)
        self._rewind()

    def close(self) -> None:
        self._file.close()

    def _rewind(self) -> None:
        self._file.seek(0)
        self.stream = Inflated(self._file)
        self._buffer = io.BufferedReader(self.stream, CHUNK_BYTES) if self.stream.compressed else self._file
        self.offset = self.number = 0
        self._cut = False

    def check(self) -> None:
        """Raises if the lines ended early."""
        self.stream.check()
        if self._cut:
            raise Damaged("it is cut short")

    def go_to(self, piece: Piece, reading: Reading) -> None:
        if not self.stream.compressed:
            self.offset = self._file.seek(piece.offset)
        elif self.offset > piece.offset:
            self._rewind()
        while self.offset < piece.offset and (data := self._buffer.read(min(piece.offset - self.offset, CHUNK_BYTES))):
            self.offset += len(data)
            reading.heartbeat.advance(0)
        self.number, self._cut = piece.line, False

    def parsed(self, limit: int) -> Iterator[dict[str, Any] | Fault]:
        """An object, or what is wrong, for each line that is not blank."""
        while (line := self._line(limit + _OTHER_FIELDS_BYTES)) != b"":
            self.number += 1
            if line is None:
                yield Fault("too_large", f"line {self.number}: {too_large(limit).error}")
            elif line[:1] == b"{" or line.strip(b"\xef\xbb\xbf\x1a \t\r\n"):
                item = _parse(line, self.number)
                self._cut = isinstance(item, Fault) and line[:1] == b"{" and not line.endswith(b"\n")
                yield item

    def _line(self, limit: int) -> bytes | None:
        """None for a line that is over the limit even if each of its escapes stands for one byte."""
        chunks, size = [], 0
        while chunk := self._buffer.readline(1 << 20):
            self.offset += len(chunk)
            if size <= limit:
                chunks.append(chunk)
            if chunk.endswith(b"\n"):
                break
            size += max(len(chunk) // 6, len(chunk) - 4 * chunk.count(b"\\u") - chunk.count(b"\\") // 2)
        return None if size > limit else b"".join(chunks)


def _parse(line: bytes, number: int) -> dict[str, Any] | Fault:
    try:
        value = json.loads(line.decode("utf-8-sig"), strict=False)
    except UnicodeDecodeError:
        return Fault("error", f"line {number} is not UTF-8, which JSON must be")
    except (ValueError, RecursionError) as error:
        where = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large or deep"
        return Fault("error", f"line {number} is not valid JSON ({where})")
    return value if isinstance(value, dict) else Fault("error", f"line {number} is not a JSON object")


def inspect(source: Source, reading: Reading) -> Inspection:
    shapes: dict[str, Shape] = {}
    pieces, piece, rows, faults = [], Piece(0), 0, list[Fault]()
    with closing(_Lines(source)) as lines:
        for item in lines.parsed(reading.options.max_page_bytes):
            reading.heartbeat.advance(0)
            rows += 1
            if isinstance(item, dict):
                for key, value in item.items():
                    shapes[key] = widen(shapes.get(key), value)
            elif not faults or item.status == "too_large":
                faults = [item]
            if len(shapes) > _MAX_COLUMNS:
                raise Damaged(f"its lines have more than {_MAX_COLUMNS:,} different fields")
            if max(lines.offset - piece.offset, (rows - piece.start) * _MIN_ROW_BYTES) >= reading.options.shard_bytes:
                pieces.append(piece._replace(weight=lines.offset - piece.offset, stop=rows))
                piece = Piece(0, rows, rows, lines.offset, lines.number)
        if not shapes:
            lines.stream.check()
            if faults and faults[0].status == "error":
                raise Damaged(f"it is not JSON Lines, one object a line in UTF-8: {faults[0].error}")
        if rows > piece.start or not pieces:
            pieces.append(piece._replace(weight=lines.offset - piece.offset, stop=rows))
    pieces[-1] = pieces[-1]._replace(stop=-1)  # The last reader goes on to the end, and so meets any damage there.
    if not shapes:
        return Inspection(_NO_FIELDS, pieces, is_empty=not rows, roles=Roles(html=0, id=1), in_order=True)
    return Inspection(_schema(shapes, reading), pieces, in_order=True)


def _schema(shapes: dict[str, Shape], reading: Reading) -> pa.Schema:
    fields = [arrow_field(key, shape) for key, shape in shapes.items()]
    html = html_candidates(pa.schema(fields), reading.options)
    return pa.schema(field.with_type(pa.large_string()) if field.name in html else field for field in fields)


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[Record]:
    types = {field.name: field.type for field in schema}
    with bookmarked(source, _Lines) as lines:
        lines.go_to(piece, reading)
        offset = lines.offset
        for row, item in enumerate(lines.parsed(reading.options.max_page_bytes), piece.start + 1):
            size, offset = lines.offset - offset, lines.offset
            reading.heartbeat.advance(size)
            yield Record({}, fault=item) if isinstance(item, Fault) else _record(item, types, size, lines.number)
            if row == piece.stop:
                return
        lines.check()


def _record(item: dict[str, Any], types: dict[str, pa.DataType], size: int, number: int) -> Record:
    values, fault = {}, None
    for key, value in item.items():
        kind = types[name := valid_text(key)]
        if not pa.types.is_large_string(kind):
            values[name] = fit(value, kind)
        elif isinstance(value, str):
            values[name] = _utf8(value)
        elif value is not None:
            fault = Fault("error", f"line {number}: the field {name!r} is not a string")
    return Record(values, size, fault)


def _utf8(page: str) -> bytes:
    try:
        return page.encode()
    except UnicodeEncodeError:
        return valid_text(page).encode()
