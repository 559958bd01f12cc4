"""The first pass over JSON, which learns its fields. Workers share it for a large file that can be entered anywhere."""

from contextlib import closing
from dataclasses import dataclass, field

from htmlmill.records import Fault
from htmlmill.sources.formats.json_objects import Objects, Uses
from htmlmill.sources.formats.json_scan import Use
from htmlmill.sources.formats.json_shapes import Shape, add_rows, add_shapes
from htmlmill.sources.formats.text_rows import NO_END, Block
from htmlmill.sources.roles import is_needed
from htmlmill.sources.types import Damaged, Piece, Reading, Source
from htmlmill.sources.value_facts import MAX_COLUMNS

_MAX_STRETCHES = 256


@dataclass
class FirstPass:
    """Of a stretch of a file. Its rows and lines are counted from the stretch's start."""

    shapes: dict[str, Shape] = field(default_factory=dict)
    pieces: list[Piece] = field(default_factory=list)
    lines: int = 0
    has_object: bool = False
    faults: dict[str, Fault] = field(default_factory=dict)
    """The first of each status, as long as there has been no object."""
    memory: int = 0

    def add(self, later: "FirstPass") -> None:
        rows = self.pieces[-1].stop if self.pieces else 0
        for piece in later.pieces:
            self.pieces.append(
                piece._replace(start=rows + piece.start, stop=rows + piece.stop, line=self.lines + piece.line)
            )
        add_shapes(self.shapes, later.shapes)
        _check_width(self.shapes)
        self.lines, self.has_object = self.lines + later.lines, self.has_object or later.has_object
        self.faults, self.memory = later.faults | self.faults, max(self.memory, later.memory)


def stretches(source: Source, shard_bytes: int) -> list[tuple[int, int]]:
    """Offsets between which rows begin. They follow from the file's name and size alone."""
    step = shard_bytes * max(2, source.size // shard_bytes // _MAX_STRETCHES)
    is_plain = source.location.lower().endswith((".jsonl", ".ndjson", ".json", ".jl"))
    starts = range(0, max(source.size - step // 2, 1) if is_plain else 1, step)
    return list(zip(starts, [*starts[1:], NO_END], strict=True))


def first_pass(source: Source, start: int, stop: int, reading: Reading) -> FirstPass:
    """If the file turns out to be an array or compressed, its first stretch is all of it."""
    options, found = reading.options, FirstPass()
    uses = Uses(lambda key: Use.SHAPE if is_needed(key, options) else Use.SKIP)

    def look(block: Block) -> int:
        rows, faults, _ = objects.parsed(block, uses, options.max_page_bytes)
        # That pass does not look into strings, so only a true parse can show that the file is JSON at all.
        items = (
            faults.values() if block.is_too_large else (objects.parse(block, it) for it in range(len(block.bounds) - 1))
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

    with closing(Objects(source)) as objects:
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
