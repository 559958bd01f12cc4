"""Cuts the inputs' rows into parts, and tells a step where a part's rows came from.

The parts follow from the footers, so they do not depend on the order of the arguments or on the workers.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from math import isqrt
from typing import Any, cast

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.rows import Mark, Rows
from htmlmill.corpus.tables.columns import own_field
from htmlmill.corpus.tables.inputs import Input, Origin, RowRange
from htmlmill.corpus.tables.reading import PartReader
from htmlmill.job.lineage import is_another_night

PART_ROWS = 1 << 18
PART_BYTES = 24 << 20
"""The size of a part of a small input, in all columns. A part makes one task and at most one file of a corpus."""
_MAX_PART_BYTES = 4 << 30
_MAX_HELD_BYTES = 96 << 20  # Of the columns other than the HTML, which a task may hold whole.

ORIGIN = Mark("origin", pa.int32())
"""A row's place in `origins_of`."""


@dataclass(frozen=True)
class TablePart:
    ranges: list[RowRange]
    schema: pa.Schema
    """The columns of all the inputs."""

    @property
    def size(self) -> int:
        return sum(row_range.count for row_range in self.ranges)

    @property
    def weight(self) -> int:
        return sum(row_range.fetches for row_range in self.ranges)

    def field(self, name: str) -> pa.Field:
        return self.schema.field(name) if name in self.schema.names else own_field(name)

    def open(self) -> PartReader:
        return PartReader(self.ranges)


def ranges_of(rows: Rows) -> list[RowRange]:
    return cast(TablePart, rows.data.part).ranges


def schema_of(rows: Rows) -> pa.Schema:
    return cast(TablePart, rows.data.part).schema


def origins_of(rows: Rows) -> list[Origin]:
    return [origin for row_range in ranges_of(rows) for origin in row_range.origins]


def by_range(rows: Rows, values: list[Any]) -> pa.Array:
    """For each row, the value of its range. `values` has one for each of `ranges_of`."""
    ends = pa.array(accumulate(row_range.count for row_range in ranges_of(rows)), pa.int64())
    return pa.array(values).take(pc.search_sorted(ends, rows.places, side="right"))


def by_origin(rows: Rows, field: str) -> pa.Array:
    """For each row, this field of its `Origin`."""
    return pa.array([getattr(origin, field) for origin in origins_of(rows)]).take(rows[ORIGIN])


def mark_origins(rows: Rows) -> None:
    """Sets `ORIGIN`. All the part's rows must still be there."""
    ranges = ranges_of(rows)
    *firsts, count = accumulate((len(row_range.origins) for row_range in ranges), initial=0)
    origins = by_range(rows, firsts)
    if count > len(ranges):
        numbers, sources, start = [], rows["source"], 0
        for row_range in ranges:
            names = pa.array([origin.name for origin in row_range.origins])
            numbers.append(pc.index_in(sources.slice(start, row_range.count), names).fill_null(0))
            start += row_range.count
        origins = pc.add(origins, pa.concat_arrays(numbers))
    rows.set(ORIGIN, origins)


def in_fixed_order(inputs: Iterable[Input]) -> list[RowRange]:
    """The inputs' ranges, with all that their origins tell about each other.

    Two outputs may each have a source of one name. A later release knows more about a page, so it comes later.
    """

    def place(row_range: RowRange) -> tuple[object, ...]:
        origin, recipe = row_range.origins[0], row_range.recipe
        release = [int(number) for number in recipe.version.split(".") if number.isdigit()] if recipe else []
        key = recipe.general_key if recipe else ""  # The pieces of one table may differ in their rules for domains.
        return origin.name, release, origin.mtime, key, row_range.file.table, origin.first_row

    ranges = sorted((row_range for table in inputs for row_range in table.ranges), key=place)
    origins = [origin for row_range in ranges for origin in row_range.origins]
    shared = len(_shared_folder([origin.path for origin in origins]))
    times = _times_of_copies(origins)

    def revised(origin: Origin) -> Origin:
        return origin._replace(path=origin.path[shared:], first_mtime=times.get(origin.path, origin.first_mtime))

    return [replace(row_range, origins=list(map(revised, row_range.origins))) for row_range in ranges]


def _shared_folder(paths: list[str]) -> str:
    """The folder that all paths start with. A date in it says nothing about any one file.

    It ends before the year or month of a date that goes on below.
    """
    folder = os.path.commonprefix(paths).rpartition("/")[0] + "/"  # noqa: RUF071
    return re.sub(r"(?:\d{4}(?:[-_./](?:month=)?\d\d?)?/|^/)$", "", folder)


def _times_of_copies(origins: list[Origin]) -> dict[str, int]:
    """The time of the original for each table that is a copy, by path.

    A table with the very texts of an earlier one, compressed or in another format, is no newer.
    """
    by_texts = defaultdict[int, dict[str, int]](dict)
    for origin in origins:
        if origin.texts:
            by_texts[origin.texts][origin.path] = origin.first_mtime
    times = {}
    for alike in by_texts.values():
        nights: dict[str, int] = {}
        for path in sorted(alike, key=lambda path: (alike[path], path)):
            originals = (night for night in reversed(nights) if not is_another_night(path, night))
            if (original := next(originals, None)) is None:
                nights[path] = alike[path]
            else:
                times[path] = nights[original]
    return times


def in_parts(
    ranges: list[RowRange], schema: pa.Schema, most_rows: int | None = None, by_shard: bool = False
) -> list[TablePart]:
    """Cuts and groups the ranges into parts. With `by_shard`, no range has the rows of two shards."""
    total = sum(row_range.count * row_range.row_bytes[0] for row_range in ranges)
    # Each part costs a task in every pass and a read in every partition, so they grow in size as they do in number.
    most_bytes = min(max(PART_BYTES, isqrt(total * PART_BYTES)), _MAX_PART_BYTES)

    def share(row_range: RowRange) -> float:
        """How much of a part a range fills."""
        by_bytes = row_range.count * max(row_range.row_bytes[0] / most_bytes, row_range.row_bytes[1] / _MAX_HELD_BYTES)
        return max(by_bytes, row_range.fetches / PART_ROWS, row_range.count / (most_rows or PART_ROWS))

    parts, room = list[list[RowRange]](), 0.0
    for whole in ranges:
        for row_range in _cut(whole, int(share(whole) - 1e-9) + 1):
            if not parts or share(row_range) > room + 1e-9:
                parts.append([])
                room = 1.0
            parts[-1].append(row_range)
            room -= share(row_range)
    return [TablePart(part if by_shard else list(_joined(part)), schema) for part in parts]


def _joined(ranges: list[RowRange]) -> Iterator[RowRange]:
    """Joins the ranges of small tables that follow each other in a file, so that they are read as one."""
    run: list[RowRange] = []
    for row_range in ranges:
        if run and _continuation(run[-1], run[-1].start + run[-1].count) != _continuation(row_range, row_range.start):
            yield _as_one(run)
            run = []
        run.append(row_range)
    if run:
        yield _as_one(run)


def _continuation(row_range: RowRange, row: int) -> object:
    return row_range.file, row, row_range.columns, row_range.stored_as, row_range.recipe


def _as_one(run: list[RowRange]) -> RowRange:
    origins: dict[str, Origin] = {}
    for origin in (origin for row_range in run for origin in row_range.origins):
        known = origins.setdefault(origin.name, origin)
        if known is not origin:  # The next piece of one table.
            origins[origin.name] = known._replace(
                responses=known.responses + origin.responses, traces=known.traces + origin.traces
            )
    return replace(run[0], count=sum(row_range.count for row_range in run), origins=list(origins.values()))


def _cut(row_range: RowRange, pieces: int) -> Iterator[RowRange]:
    pieces = max(min(pieces, row_range.count), 1)
    for start, stop in pairwise(row_range.count * index // pieces for index in range(pieces + 1)):
        origins = row_range.origins
        if start:
            origins = [
                origin._replace(first_row=origin.first_row + start, responses=(), traces=()) for origin in origins
            ]
        yield replace(row_range, start=row_range.start + start, count=stop - start, origins=origins)
