"""JSON objects, one a line or in an array. Any of them may bring a new field or a wider type, so a first pass reads
the whole file, though it passes over the strings. Workers share that for a large file that can be entered anywhere."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import IO, Any

import pyarrow as pa

from htmlmill.options import Options
from htmlmill.records import Fault, too_large
from htmlmill.sources.bookmark import bookmarked
from htmlmill.sources.formats.json_envelope import PREAMBLE, find_envelope, may_be_envelope
from htmlmill.sources.formats.json_scan import Use, parse_objects
from htmlmill.sources.formats.json_shapes import Shape, add_rows, add_shapes, arrow_array, arrow_field, valid_text
from htmlmill.sources.formats.row_ends import EnvelopeItems, JsonItems, Lines
from htmlmill.sources.formats.text_rows import NO_END, NO_ROWS, NO_ROWS_ROLES, Block, TextRows, to_the_end
from htmlmill.sources.roles import CORPUS_NAMES, html_candidates, is_needed
from htmlmill.sources.streams import Inflated, head_of
from htmlmill.sources.types import Damaged, Inspection, Piece, RawBatch, Reading, Source
from htmlmill.sources.value_facts import MAX_COLUMNS
from htmlmill.storage import Entry, Storage

_ARRAY = re.compile(rb"%b\[\s*(?:null\s*,\s*)*[{\]]" % PREAMBLE)
_NOT_BY_LINES = re.compile(rb"%b\{(?:[ \t]*[\r\n]|[^\n]*\}\r\{)" % PREAMBLE)
_REMARK = re.compile(rb"(?://|```)[^\n]*")  # As a file has that was typed, or copied from a README.
_PAGE_KEY = re.compile(rb'(?i)"(?:raw_?)?html(?:_content)?"\s*:\s*"')
_BLANK = b"\xef\xbb\xbf\x1a \t\r\n"
_BOM = b"\xef\xbb\xbf"
_MAX_RANGES = 256
_MAX_LONE_BYTES = 1 << 20
_IS_LONE = "one object"


class Uses(dict[str, Use]):
    def __init__(self, decide: Callable[[str], Use]) -> None:
        self._decide = decide

    def __missing__(self, key: str) -> Use:
        use = self._decide(key)
        return self.setdefault(key, use) if len(self) < 2 * MAX_COLUMNS else use


class Objects(TextRows):
    def __init__(self, file: IO[bytes], size: int, options: Options) -> None:
        head = head_of(file, 1 << 12)
        if b"\0" in head[:4]:
            raise Damaged("it is in UTF-16 or UTF-32, and JSON must be UTF-8; convert it, as with `iconv -f UTF-16`")
        self.is_array = bool(_ARRAY.match(head))
        self.envelope = find_envelope(head, partial(head_of, file), options)
        self.noun = "item" if self.is_array or self.envelope or _NOT_BY_LINES.match(head) else "line"
        if self.envelope:
            super().__init__(Inflated(file), size, partial(EnvelopeItems, self.envelope.key))
            self.first = Piece(0, offset=self.envelope.offset)
        else:
            super().__init__(Inflated(file), size, Lines if self.noun == "line" else JsonItems)
            self.first = Piece(0, offset=len(_BOM) if head.startswith(_BOM) else 0)

    def parsed(self, block: Block, uses: Uses, limit: int) -> tuple[list[dict[str, Any]], dict[int, Fault], pa.Array]:
        """The rows that are not blank, what is wrong with some, and their pages."""
        if block.is_too_large:
            fault = Fault("too_large", f"{self.noun} {block.number}: {too_large(limit).error}")
            return [{}], {0: fault}, pa.nulls(1, pa.large_string())
        faults: dict[int, Fault] = {}
        blanks = 0

        def parse_odd(index: int) -> tuple[dict[str, Any] | None, bytes | None]:
            nonlocal blanks
            item = self.parse(block, index)
            if item is None:
                blanks += 1
                return None, None
            if isinstance(item, Fault):
                faults[index - blanks] = item
                return {}, None
            row = {name: value for key, value in item.items() if uses[name := valid_text(key)] != Use.SKIP}
            page = next((row.pop(key) for key in list(row) if uses[key] == Use.PAGE and type(row[key]) is str), None)
            return row, None if page is None else valid_text(page).encode()

        pages = pa.allocate_buffer(block.size)
        rows, ends, has_page = parse_objects(
            block.data, block.bounds, self.noun == "item", uses, parse_odd, memoryview(pages).cast("B")
        )
        buffers = [pa.array(has_page, pa.bool_()).buffers()[1], pa.array(ends, pa.int64()).buffers()[1], pages]
        return rows, faults, pa.Array.from_buffers(pa.large_string(), len(rows), buffers)

    def parse(self, block: Block, index: int) -> dict[str, Any] | Fault | None:
        """An object, what is wrong with the row, or None if it is blank."""
        text, where = bytes(block.row(index)), f"{self.noun} {block.number + index}"
        if self.envelope and text.lstrip(b", \t\r\n").startswith(b"]"):
            has_page = _PAGE_KEY.search(text)
            return Fault("error", f"{where} has a page outside the list that holds the others") if has_page else None
        text = text.strip(b"[], \t\r\n") if self.noun == "item" else text.rstrip(b", \t\r\n")
        if not (content := text.strip(_BLANK)) or _REMARK.fullmatch(content):
            return None
        try:
            value = json.loads(text.decode("utf-8-sig"), strict=False)
        except UnicodeDecodeError:
            return Fault("error", f"{where} is not UTF-8, which JSON must be")
        except json.JSONDecodeError as error:
            return Fault("error", f"{where} is not valid JSON ({error.msg}: column {error.pos + 1})")
        except (ValueError, RecursionError):
            return Fault("error", f"{where} is not valid JSON (too large or deep)")
        return value if isinstance(value, dict) else Fault("error", f"{where} is not a JSON object")

    def is_cut(self, last: Block) -> bool:
        """Whether a file that ends with this block ends too soon."""
        end = bytes(last.row(len(last.bounds) - 2)).strip(_BLANK)
        if self.envelope:
            return not (end.startswith(b"]") and end.rstrip(b"` \r\n").endswith(b"}"))
        if self.is_array and last.is_unfinished:
            return not end.rstrip(b"` \r\n").endswith(b"]") or b"{" in end
        if self.is_array:
            return not end.endswith(b"```")
        return last.is_unfinished and end.startswith(b"{") and isinstance(self.parse(last, 0), Fault)

    def least_bytes(self, data: bytearray, start: int, end: int) -> int:
        size = end - start
        return max(size // 6, size - 4 * data.count(b"\\u", start, end) - data.count(b"\\", start, end) // 2)


@dataclass
class FirstPass:
    """What the first pass found in a stretch of a file. Rows and lines are counted from the stretch's start."""

    shapes: dict[str, Shape] = field(default_factory=dict)
    pieces: list[Piece] = field(default_factory=list)
    lines: int = 0
    has_object: bool = False
    faults: dict[str, Fault] = field(default_factory=dict)
    """The first fault of each status, as long as there has been no object."""
    memory: int = 0

    def add(self, later: "FirstPass") -> None:
        rows = self.pieces[-1].stop if self.pieces else 0
        for piece in later.pieces:
            moved = piece._replace(start=rows + piece.start, stop=rows + piece.stop, line=self.lines + piece.line)
            self.pieces.append(moved)
        add_shapes(self.shapes, later.shapes)
        _check_width(self.shapes)
        self.lines += later.lines
        self.has_object = self.has_object or later.has_object
        self.faults = later.faults | self.faults
        self.memory = max(self.memory, later.memory)


def byte_ranges(source: Source, shard_bytes: int) -> list[tuple[int, int]]:
    """The stretches into which the first pass is split, as offsets. They follow from the file's name and size alone."""
    step = shard_bytes * max(2, source.size // shard_bytes // _MAX_RANGES)
    is_plain = source.location.lower().endswith((".jsonl", ".ndjson", ".json", ".jl"))
    starts = range(0, max(source.size - step // 2, 1) if is_plain else 1, step)
    return list(zip(starts, [*starts[1:], NO_END], strict=True))


def first_pass(source: Source, start: int, stop: int, reading: Reading) -> FirstPass:
    """Finds the columns and pieces of the rows that begin between two offsets.

    If the file turns out to be an array or compressed, its first stretch is all of it.
    """
    options, found = reading.options, FirstPass()
    uses = Uses(lambda key: Use.SHAPE if is_needed(key, options) else Use.SKIP)

    def look(block: Block) -> int:
        rows, faults, _ = objects.parsed(block, uses, options.max_page_bytes)
        # That pass does not look into strings, so only a true parse can show that the file is JSON at all.
        items = (
            faults.values()
            if block.is_too_large
            else (objects.parse(block, index) for index in range(len(block.bounds) - 1))
        )
        for item in () if found.has_object else items:
            if isinstance(item, dict):
                found.has_object = True
                break
            if item:
                found.faults.setdefault(item.status, item)
        add_rows(found.shapes, rows, block.size)
        _check_width(found.shapes)
        uses.update((key, Use.SKIP) for key, shape in found.shapes.items() if shape == "text")
        return len(rows)

    with source.open() as file:
        objects = Objects(file, source.size, options)
        can_enter = objects.noun == "line" and not objects.stream.compressed
        if can_enter or not start:
            first = objects.next_line(start, reading) if start else objects.first
            found.pieces = objects.cut(first, reading, look, stop if can_enter else NO_END)
            found.lines, found.memory = objects.number, min(objects.stream.window_bytes, objects.offset)
        if not found.has_object:
            objects.stream.check()
    return found


def _check_width(shapes: dict[str, Shape]) -> None:
    if len(shapes) > MAX_COLUMNS:
        raise Damaged(f"it has more than {MAX_COLUMNS:,} different fields; name those to keep with --carry")


def _lone_object(source: Source, options: Options) -> dict[str, Any] | None:
    """The needed fields, if the file is small and one plain object. Crawlers that write one for each page leave very
    many such files, and this reads each at a quarter of the cost."""
    if source.size > min(_MAX_LONE_BYTES, options.max_page_bytes) or not source.location.endswith(".json"):
        return None
    file = Entry(source.location, "file", source.size, source.mtime, source.ctime)
    value = _small_json(source.storage, file)  # type: ignore[arg-type]
    if not isinstance(value, dict) or not 0 < len(value) <= MAX_COLUMNS or may_be_envelope(value):
        return None
    return {name: item for key, item in value.items() if is_needed(name := valid_text(key), options)}


@lru_cache(maxsize=1)
def _small_json(storage: Storage, file: Entry) -> object:
    try:
        return json.loads(storage.read(file.location, file.size + 1).decode())
    except (ValueError, RecursionError):
        return None


def inspect(source: Source, reading: Reading) -> Inspection:
    found, options = FirstPass(), reading.options
    if (row := _lone_object(source, options)) is not None:
        found.pieces, found.has_object = [Piece(source.size, 0, 1, detail=_IS_LONE)], True
        add_rows(found.shapes, [row], source.size)
    else:
        for start, stop in byte_ranges(source, options.shard_bytes)[: 1 if reading.first_rows_only else None]:
            found.add(reading.first_passes.get(start) or first_pass(source, start, stop, reading))
    pieces = to_the_end(found.pieces, Piece(0), reading)
    if not found.has_object:
        if "error" in found.faults and "too_large" not in found.faults:
            raise Damaged(f"it is neither JSON Lines nor a JSON array of objects: {found.faults['error'].error}")
        return Inspection(NO_ROWS, pieces, not found.faults, NO_ROWS_ROLES, in_order=True, memory=found.memory)
    fields = [arrow_field(key, shape) for key, shape in found.shapes.items()]
    html = html_candidates(pa.schema(fields), options)
    schema = pa.schema(field.with_type(pa.large_string()) if field.name in html else field for field in fields)
    return Inspection(schema, pieces, in_order=True, is_output=found.shapes.keys() >= CORPUS_NAMES, memory=found.memory)


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[RawBatch]:
    known = {field.name: Use.PAGE if field.type == pa.large_string() else Use.VALUE for field in schema}
    uses = Uses(lambda key: known.get(key, Use.SKIP))
    html = next((name for name, use in known.items() if use == Use.PAGE), None)
    fields, is_cut = list(zip(schema.names, schema.types, strict=True)), False
    if piece.detail == _IS_LONE and (row := _lone_object(source, reading.options)) is not None:
        values = [row.get(name) for name in schema.names]
        columns = [arrow_array([value], kind) for value, kind in zip(values, schema.types, strict=True)]
        yield RawBatch(pa.RecordBatch.from_arrays(columns, schema=schema))
        return
    with bookmarked(source, reading.options, lambda file: Objects(file, source.size, reading.options)) as objects:
        for block in objects.blocks(piece, reading):
            rows, faults, pages = objects.parsed(block, uses, reading.options.max_page_bytes)
            is_cut = piece.stop < 0 and not block.is_too_large and objects.is_cut(block)
            if pages.null_count and any(row.get(html or "") is not None for row in rows):
                faults |= _not_strings(objects, block, rows, html or "")
            if rows:
                columns = [
                    pages if name == html else arrow_array([row.get(name) for row in rows], kind)
                    for name, kind in fields
                ]
                yield RawBatch(pa.RecordBatch.from_arrays(columns, schema=schema), faults)
        if is_cut:
            raise Damaged("it is cut short")


def _not_strings(objects: Objects, block: Block, rows: list[dict[str, Any]], html: str) -> dict[int, Fault]:
    indexes = range(len(block.bounds) - 1)
    numbers = [block.number + index for index in indexes if objects.parse(block, index) is not None]
    return {
        index: Fault("error", f"{objects.noun} {numbers[index]}: the field {html!r} is not a string")
        for index, row in enumerate(rows)
        if row.get(html) is not None
    }
