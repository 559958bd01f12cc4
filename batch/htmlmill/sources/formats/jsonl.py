"""JSON objects, one a line or in an array. Any of them may bring a new field or a wider type, so the inspection reads
the whole file, though it passes over the strings."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from htmlmill.records import Fault
from htmlmill.sources.bookmark import bookmarked
from htmlmill.sources.formats.json_first_pass import FirstPass, first_pass, stretches
from htmlmill.sources.formats.json_objects import Objects, Uses
from htmlmill.sources.formats.json_scan import Use
from htmlmill.sources.formats.json_shapes import arrow_array, arrow_field
from htmlmill.sources.formats.text_rows import NO_ROWS, NO_ROWS_ROLES, Block, to_the_end
from htmlmill.sources.roles import CORPUS_NAMES, html_candidates
from htmlmill.sources.types import Damaged, Inspection, Piece, RawBatch, Reading, Source


def inspect(source: Source, reading: Reading) -> Inspection:
    found, options = FirstPass(), reading.options
    for start, stop in stretches(source, options.shard_bytes)[: 1 if reading.first_rows_only else None]:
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
    with bookmarked(source, reading.options, lambda: Objects(source)) as objects:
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
    numbers = [block.number + it for it in range(len(block.bounds) - 1) if objects.parse(block, it) is not None]
    return {
        index: Fault("error", f"{objects.noun} {numbers[index]}: the field {html!r} is not a string")
        for index, row in enumerate(rows)
        if row.get(html) is not None
    }
