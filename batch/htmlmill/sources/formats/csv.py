"""CSV and TSV. The inspection reads the whole file, for the columns' types and for where its rows begin."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise
from typing import IO, Any

import pyarrow as pa

from htmlmill.options import Options
from htmlmill.records import Fault, too_large
from htmlmill.sources.bookmark import bookmarked
from htmlmill.sources.formats.json_shapes import Shape, arrow_field, widen
from htmlmill.sources.formats.row_ends import CsvRows, Lines
from htmlmill.sources.formats.text_rows import NO_ROWS, NO_ROWS_ROLES, Block, TextRows, to_the_end
from htmlmill.sources.html import has_markup
from htmlmill.sources.roles import is_html_name, is_needed
from htmlmill.sources.spelling import DUMP, shown_by, undo
from htmlmill.sources.streams import CHUNK_BYTES, Inflated, head_of
from htmlmill.sources.types import Damaged, Inspection, Piece, RawBatch, Reading, Source
from htmlmill.sources.value_facts import MAX_COLUMNS

_HEAD_BYTES = 1 << 17
_DELIMITERS = (b",", b"\t", b";", b"|")
_MAX_LINES_ABOVE = 20  # Exports put a title above the table, and Excel `sep=;`.
_LINE_END = re.compile(rb"\r\n?|\n|\Z")
_NO_HEADER = "its first line holds a page, not the names of its columns; write it with a header, as with header=True"
_NO_VALUES = (b"\x1a", b"```", b"\\.")  # The end of a file under DOS, of one copied from a README, and of a dump.
_MAYBE_DUMP = "its backslashes may be the escapes of a database's text dump, or the pages' own; export it as quoted CSV"
_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,18}")
_FRACTION = re.compile(rb"-?[0-9]{1,17}\.[0-9]{1,21}")
_BOOLEANS = {b"true": True, b"false": False}
_PARSERS: dict[pa.DataType, Any] = {pa.int64(): int, pa.float64(): float, pa.bool_(): _BOOLEANS.get}


@dataclass(frozen=True)
class Dialect:
    names: tuple[str, ...]
    delimiter: bytes
    has_spaces: bool
    offset: int
    line: int
    """Where the rows begin."""
    is_utf16: bool = False
    has_backslashes: bool = False
    is_dump: bool = False
    """As PostgreSQL's COPY and `mysql --batch` write: a row is a line, a quote is a letter, and \\N is null."""

    def escaped_cells(self, row: memoryview) -> list[bytes]:
        mark, line = self.delimiter, bytes(row).rstrip(b"\r\n")
        if mark == b"\t":
            return line.split(mark)
        cells = re.findall(rb"((?:[^\\%b]++|\\.)*+)[%b]" % (mark, mark), line + mark) if b"\\" in line else []
        return [cell.replace(b"\\" + mark, mark) for cell in cells] or line.split(mark)


def find_dialect(head: bytes, options: Options) -> Dialect | None:
    """A file's header and delimiter, or None if all is blank.

    The header is the first line that names a column of HTML, or else the first line.
    """
    if is_utf16 := head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        head = head.decode("utf-16", "replace").encode()
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    ends = (match.end() for match, _ in zip(_LINE_END.finditer(head), range(_MAX_LINES_ABOVE), strict=False))
    first = None
    for number, (begin, end) in enumerate(pairwise([start, *ends]), 1):
        line = head[begin:end]
        are_spaced = {delimiter: 0 < line.count(delimiter) == line.count(delimiter + b" ") for delimiter in _DELIMITERS}
        readings = [
            Dialect(_names(line, delimiter), delimiter, are_spaced[delimiter], end, number, is_utf16)
            for delimiter in _DELIMITERS
        ]
        readings.sort(key=lambda dialect: -len(dialect.names))
        for dialect in readings:
            if any(is_html_name(name, options) for name in dialect.names):
                return dialect
        first = first or (readings[0] if line.strip() and not line.startswith(b"sep=") else None)
        if b"<" in line:  # The rows have begun, and a page's own lines may say anything.
            break
    return first


def _names(line: bytes, delimiter: bytes) -> tuple[str, ...]:
    try:
        cells = CsvRows(delimiter, False, True).cells(line, bytearray(len(line) + 1))
    except EOFError:
        cells = None
    return tuple(cell.decode(errors="replace").strip() for cell in cells or [line])


class FromUtf16(Inflated):
    """The file in UTF-8. Excel and PowerShell save tables in UTF-16."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.compressed = True

    def _open(self) -> Callable[[int], bytes]:
        read = super()._open()
        decoder = codecs.getincrementaldecoder("utf-16")("replace")
        ahead = bytearray()

        def transcoded(size: int) -> bytes:
            while not ahead and (data := read(CHUNK_BYTES)):
                ahead.extend(decoder.decode(data).encode())
            data = bytes(ahead[:size])
            del ahead[:size]
            return data

        return transcoded


class _Rows(TextRows):
    def __init__(self, file: IO[bytes], size: int, dialect: Dialect, reading: Reading) -> None:
        stream = FromUtf16(file) if dialect.is_utf16 else Inflated(file)
        quoted = partial(CsvRows, dialect.delimiter, dialect.has_backslashes, dialect.has_spaces)
        self._quoted = quoted()
        super().__init__(stream, size, Lines if dialect.is_dump else quoted)
        names, self._limit = dialect.names, reading.options.max_page_bytes
        self.dialect, self._header = dialect, [name.encode() for name in names]
        html_positions = (at for at, name in enumerate(names) if is_html_name(name, reading.options))
        self._min_cells = 1 + max(html_positions, default=0)
        self._scratch = bytearray()
        self.is_cut = False

    def parsed(self, block: Block) -> tuple[list[list[bytes]], dict[int, Fault]]:
        """The rows that are not blank, each with a cell for every column, and what is wrong with some."""
        width = len(self._header)
        if block.is_too_large:
            return [[b""] * width], {0: Fault("too_large", f"row {block.number}: {too_large(self._limit).error}")}
        if not block.size < len(self._scratch) < 8 * block.size:
            self._scratch = bytearray(2 * block.size)
        rows, faults = list[list[bytes]](), dict[int, Fault]()
        for index in range(len(block.bounds) - 1):
            if isinstance(cells := self._cells(block, index), str):
                faults[len(rows)] = Fault("error", f"row {block.number + index} {cells}")
                rows.append([b""] * width)
            elif cells:
                rows.append(cells if len(cells) == width else [*cells, *[b""] * width][:width])
        return rows, faults

    def _cells(self, block: Block, index: int) -> list[bytes] | str:
        """A row's cells, none if it is blank or repeats the header as joined files do, or what is wrong with it."""
        try:
            if self.dialect.is_dump:
                spelled = self.dialect.escaped_cells(block.row(index))
                cells: list[bytes] | None = [
                    value if value in _NO_VALUES else undo(value, DUMP) or b"" for value in spelled
                ]
            else:
                cells = self._quoted.cells(block.row(index), self._scratch)
        except ValueError:
            return "has a backslash that is no escape, in a database's text dump"
        except EOFError:
            self.is_cut = True
            return "has a quote that is never closed"
        if cells is None:
            return "has text after a closing quote"
        if b"\\N" in cells:  # Null, as MySQL and Hive write it also between quoted cells.
            cells = [b"" if cell == b"\\N" else cell for cell in cells]
        elif all(not cell or cell.isspace() or cell in _NO_VALUES for cell in cells):
            return []
        if cells[1:] == self._header[1:] and cells[0].removeprefix(codecs.BOM_UTF8) == self._header[0]:
            return []
        if len(cells) < self._min_cells or any(cells[len(self._header) :]):
            self.is_cut = block.is_unfinished and len(cells) < self._min_cells
            return f"has {len(cells)} of {len(self._header)} cells; a cell with a line end or delimiter needs quotes"
        return cells

    def least_bytes(self, data: bytearray, start: int, end: int) -> int:
        return end - start - (data.count(b'"', start, end) + data.count(b"\\", start, end)) // 2


def inspect(source: Source, reading: Reading) -> Inspection:
    with source.open() as file:
        if not (dialect := find_dialect(head_of(file, _HEAD_BYTES), reading.options)):
            head_of(file, _HEAD_BYTES, must_be_sound=True)
            return Inspection(NO_ROWS, [Piece(0)], is_empty=True, roles=NO_ROWS_ROLES)

        def table(**changes: Any) -> _Rows:
            return _Rows(file, source.size, replace(dialect, **changes), reading)

        if not any(is_html_name(name, reading.options) for name in dialect.names):
            if any(has_markup(name.encode()) for name in dialect.names):
                raise Damaged(_NO_HEADER)
            reading = replace(reading, first_rows_only=True)  # It will not be converted.
        elif (is_dump := _is_dump(table(is_dump=True), reading)) is not False:
            inspection = _inspect(table(is_dump=True), reading)[0]
            return inspection if is_dump else inspection._replace(doubt=f"cannot read {source.location}: {_MAYBE_DUMP}")
        inspection, faults, has_backslashes = _inspect(table(), reading)
        if faults and has_backslashes:  # Only the rows that break can tell which way quotes are escaped.
            other, other_faults, _ = _inspect(table(has_backslashes=True), reading)
            return other if other_faults < faults else inspection
        return inspection


def _is_dump(table: _Rows, reading: Reading) -> bool | None:
    """Whether a table is a database's text dump, or None if that cannot be told.

    It reads on until a page tells, which in most files the first does.
    """
    dialect = table.dialect
    is_tabbed = dialect.delimiter == b"\t"
    has_nulls = has_escapes = False
    html = next(at for at, name in enumerate(dialect.names) if is_html_name(name, reading.options))
    with suppress(Damaged):
        for block in table.blocks(Piece(0, stop=-1, offset=dialect.offset), reading):
            rows = () if block.is_too_large else map(block.row, range(len(block.bounds) - 1))
            for cells in map(dialect.escaped_cells, rows):
                if len(cells) == 1 and cells[0].strip() in (b"", *_NO_VALUES):
                    continue
                if len(cells) != len(dialect.names) or (page := cells[html]).lstrip().startswith(b'"'):
                    return False
                try:
                    has_escapes |= undo(page, DUMP) not in (page, None)
                except ValueError:
                    return None if is_tabbed and shown_by(page) == DUMP else False
                if b"\\" in page and shown_by(page) == DUMP:
                    return True
                has_nulls |= b"\\N" in cells
    if not is_tabbed:
        return False
    if has_nulls:
        return True
    return None if has_escapes else False


def _inspect(table: _Rows, reading: Reading) -> tuple[Inspection, int, bool]:
    """The inspection, the number of broken rows, and whether a backslash stands before a quote near any of them."""
    dialect, names = table.dialect, [name or f"column{index}" for index, name in enumerate(table.dialect.names)]
    shapes: dict[int, Shape] = {index: None for index, name in enumerate(names) if is_needed(name, reading.options)}
    if len(shapes) > MAX_COLUMNS:
        raise Damaged(f"it has more than {MAX_COLUMNS:,} columns; name those to keep with --carry")
    pages = {index for index in shapes if is_html_name(names[index], reading.options)}
    count, broken, has_backslashes = 0, 0, False

    def look(block: Block) -> int:
        nonlocal count, broken, has_backslashes
        rows, faults = table.parsed(block)
        for index, shape in shapes.items():
            if shape != "text":
                cells = [row[index] for row in rows]
                shapes[index] = "text" if index in pages and any(cells) else widen_by_cells(shape, cells)
        count, broken = count + len(rows), broken + len(faults)
        has_backslashes |= bool(faults) and block.data.find(b'\\"', block.bounds[0], block.bounds[-1]) >= 0
        return len(rows)

    first = Piece(0, offset=dialect.offset, line=dialect.line)
    pieces = to_the_end(table.cut(first, reading, look), first, reading)
    if not count:
        table.stream.check()
    # A delimiter at the end of each line makes a column with no name and no values.
    fields = {at: arrow_field(names[at], shape) for at, shape in shapes.items() if shape or dialect.names[at]}
    schema = pa.schema(
        field.with_type(pa.large_string()) if at in pages and shapes[at] else field for at, field in fields.items()
    )
    pieces = [piece._replace(detail=(dialect, list(fields))) for piece in pieces]
    memory = min(table.stream.window_bytes, table.offset)
    return Inspection(schema, pieces, is_empty=not count, in_order=True, memory=memory), broken, has_backslashes


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[RawBatch]:
    if piece.detail is None:
        return
    dialect, kept = piece.detail
    with bookmarked(source, reading.options, lambda file: _Rows(file, source.size, dialect, reading)) as table:
        table.is_cut = False
        for block in table.blocks(piece, reading):
            rows, faults = table.parsed(block)
            yield from batches_of([[row[index] for index in kept] for row in rows], faults, schema)
        if table.is_cut:
            raise Damaged("it is cut short, or a quote is never closed")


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
    """Cells as a column of the given type. An empty cell is null. Strings are not checked for UTF-8."""
    if parse := _PARSERS.get(kind):
        return pa.array([parse(cell) if cell else None for cell in cells], kind)
    if kind == pa.null():
        return pa.nulls(len(cells))
    stored = pa.binary() if kind == pa.string() else pa.large_binary()
    return pa.array([cell or None for cell in cells], stored).view(kind)


def batches_of(rows: list[list[bytes]], faults: dict[int, Fault], schema: pa.Schema) -> list[RawBatch]:
    """Rows as batches. A page that is not UTF-8 goes on as bytes, for the decoder.

    Any other such cell gives its row a fault, since nothing could tell its encoding.
    """
    with suppress(pa.ArrowInvalid):
        batch = _batch(rows, schema)
        batch.validate(full=True)
        return [RawBatch(batch, faults)] if rows else []
    is_page = [kind == pa.large_string() for kind in schema.types]
    as_bytes = pa.schema(
        field.with_type(pa.large_binary()) if field.type == pa.large_string() else field for field in schema
    )
    are_text, batches = [], []
    for number, row in enumerate(rows):
        others = [index for index, cell in enumerate(row) if cell.decode(errors="replace").encode() != cell]
        are_text.append(not others)
        for index in (index for index in others if not is_page[index]):
            remedy = "save the file as UTF-8, or leave the column out with --carry"
            faults[number] = Fault("error", f"its {schema.names[index]!r} is not UTF-8; {remedy}")
            row[index] = b""
    for is_text, group in groupby(range(len(rows)), are_text.__getitem__):
        numbers = list(group)
        its_faults = {number - numbers[0]: faults[number] for number in numbers if number in faults}
        batches.append(RawBatch(_batch([rows[at] for at in numbers], schema if is_text else as_bytes), its_faults))
    return batches


def _batch(rows: list[list[bytes]], schema: pa.Schema) -> pa.RecordBatch:
    columns = [_array([row[index] for row in rows], kind) for index, kind in enumerate(schema.types)]
    return pa.RecordBatch.from_arrays(columns, schema=schema)
