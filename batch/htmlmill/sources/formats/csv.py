"""CSV and TSV. The inspection reads the whole file, for the columns' types and for where its rows begin."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace

import pyarrow as pa

from htmlmill.records import Fault, too_large
from htmlmill.sources.bookmark import bookmarked
from htmlmill.sources.formats.csv_cells import batches_of, widen_by_cells
from htmlmill.sources.formats.csv_dialect import HEAD_BYTES, Dialect, FromUtf16, find_dialect
from htmlmill.sources.formats.json_shapes import Shape, arrow_field
from htmlmill.sources.formats.text_rows import NO_ROWS, NO_ROWS_ROLES, Block, TextRows, to_the_end
from htmlmill.sources.html import has_markup
from htmlmill.sources.roles import is_html_name, is_needed
from htmlmill.sources.spelling import DUMP, shown_by, undo
from htmlmill.sources.streams import Inflated, first_bytes, head_of
from htmlmill.sources.types import Damaged, Inspection, Piece, RawBatch, Reading, Source
from htmlmill.sources.value_facts import MAX_COLUMNS

_NO_HEADER = "its first line holds a page, not the names of its columns; write it with a header, as with header=True"
_NO_VALUES = (b"\x1a", b"```", b"\\.")  # The end of a file under DOS, of one copied from a README, and of a dump.
_MAYBE_DUMP = "its backslashes may be the escapes of a database's text dump, or the pages' own; export it as quoted CSV"


class _Rows(TextRows):
    def __init__(self, source: Source, dialect: Dialect, reading: Reading) -> None:
        super().__init__(source, dialect.splitter, _least_bytes, FromUtf16 if dialect.is_utf16 else Inflated)
        names, self._limit = dialect.names, reading.options.max_page_bytes
        self._dialect, self._quoted, self._header = dialect, dialect.quoted(), [name.encode() for name in names]
        self._fewest = 1 + max((at for at, name in enumerate(names) if is_html_name(name, reading.options)), default=0)
        self._room = bytearray()
        self.is_cut = False

    def parsed(self, block: Block) -> tuple[list[list[bytes]], dict[int, Fault]]:
        """The rows that are not blank, each with a cell for every column, and what is wrong with some."""
        width = len(self._header)
        if block.is_too_large:
            return [[b""] * width], {0: Fault("too_large", f"row {block.number}: {too_large(self._limit).error}")}
        if not block.size < len(self._room) < 8 * block.size:
            self._room = bytearray(2 * block.size)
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
            if self._dialect.is_dump:
                spelled = self._dialect.escaped_cells(block.row(index))
                cells: list[bytes] | None = [it if it in _NO_VALUES else undo(it, DUMP) or b"" for it in spelled]
            else:
                cells = self._quoted.cells(block.row(index), self._room)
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
        if cells[1:] == self._header[1:] and cells[0].removeprefix(BOM_UTF8) == self._header[0]:
            return []
        if len(cells) < self._fewest or any(cells[len(self._header) :]):
            self.is_cut = block.is_unfinished and len(cells) < self._fewest
            return f"has {len(cells)} of {len(self._header)} cells; a cell with a line end or delimiter needs quotes"
        return cells


def _least_bytes(data: bytearray, start: int, end: int) -> int:
    return end - start - (data.count(b'"', start, end) + data.count(b"\\", start, end)) // 2


def inspect(source: Source, reading: Reading) -> Inspection:
    with source.storage.open(source.location) as file:
        head = head_of(file, HEAD_BYTES)
        dialect = find_dialect(head, reading.options)
        if dialect is None:
            file.seek(0)
            first_bytes(file, HEAD_BYTES)
            return Inspection(NO_ROWS, [Piece(0)], is_empty=True, roles=NO_ROWS_ROLES)
    if not any(is_html_name(name, reading.options) for name in dialect.names):
        if any(has_markup(name.encode()) for name in dialect.names):
            raise Damaged(_NO_HEADER)
        reading = replace(reading, first_rows_only=True)  # It will not be converted.
    elif (is_dump := _is_dump(source, replace(dialect, is_dump=True), reading)) is not False:
        inspection = _inspect(source, replace(dialect, is_dump=True), reading)[0]
        return inspection if is_dump else inspection._replace(doubt=f"cannot read {source.location}: {_MAYBE_DUMP}")
    inspection, faults, has_backslashes = _inspect(source, dialect, reading)
    if faults and has_backslashes:  # Only the rows that break can tell which way quotes are escaped.
        other, other_faults, _ = _inspect(source, replace(dialect, has_backslashes=True), reading)
        return other if other_faults < faults else inspection
    return inspection


def _is_dump(source: Source, dialect: Dialect, reading: Reading) -> bool | None:
    """None if that cannot be told. It reads on until a page tells, which in most files the first does."""
    html = next(at for at, name in enumerate(dialect.names) if is_html_name(name, reading.options))
    has_nulls = has_escapes = False
    with closing(_Rows(source, dialect, reading)) as table, suppress(Damaged):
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
                    return None if shown_by(page) == DUMP and dialect.delimiter == b"\t" else False
                if shown_by(page) == DUMP:
                    return True
                has_nulls |= b"\\N" in cells
    return has_nulls or (None if has_escapes and dialect.delimiter == b"\t" else False)


def _inspect(source: Source, dialect: Dialect, reading: Reading) -> tuple[Inspection, int, bool]:
    """With the number of broken rows, and whether a backslash stands before a quote near any."""
    names = [name or f"column{index}" for index, name in enumerate(dialect.names)]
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

    with closing(_Rows(source, dialect, reading)) as table:
        first = Piece(0, offset=dialect.offset, line=dialect.line)
        pieces = to_the_end(table.cut(first, reading, look), first, reading)
        memory = min(table.stream.window_bytes, table.offset)
        if not count:
            table.stream.check()
    kept = [
        index for index, shape in shapes.items() if shape or dialect.names[index]
    ]  # Less a last delimiter's column.
    fields = (arrow_field(names[index], shapes[index]) for index in kept)
    schema = pa.schema(
        field.with_type(pa.large_string()) if index in pages and shapes[index] else field
        for index, field in zip(kept, fields, strict=True)
    )
    pieces = [piece._replace(detail=(dialect, kept)) for piece in pieces]
    return Inspection(schema, pieces, is_empty=not count, in_order=True, memory=memory), broken, has_backslashes


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[RawBatch]:
    if piece.detail is None:
        return
    dialect, kept = piece.detail
    with bookmarked(source, reading.options, lambda: _Rows(source, dialect, reading)) as table:
        table.is_cut = False
        for block in table.blocks(piece, reading):
            rows, faults = table.parsed(block)
            yield from batches_of([[row[index] for index in kept] for row in rows], faults, schema)
        if table.is_cut:
            raise Damaged("it is cut short, or a quote is never closed")
