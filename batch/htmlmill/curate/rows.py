"""What a step works on: some of the rows of one part.

A row is known by its part and its place there. Its columns are those of the input, which are read when they are asked
for, and marks, whose names start with `@`. A mark is what one step leaves for later ones. A row that has the mark
`@reason` has been dropped.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.columns import own_field
from htmlmill.curate.inputs import Origin, Part, RowRange
from htmlmill.curate.reading import PartReader
from htmlmill.curate.scratch import Scratch

PLACE_BITS = 32
"""A row's id is its part's number, shifted by this, plus its place."""
REASON = "@reason"

Counts = dict[str, Counter[Any]]
Stored = dict[str, tuple[str, int]]
"""The columns that steps have set, each with its scratch file and its position there."""


@dataclass
class PartData:
    """A part's columns, as far as one task has needed them. Each is as long as the part."""

    number: int
    part: Part
    schema: pa.Schema
    scratch: Scratch
    stored: Stored
    columns: dict[str, pa.Array] = field(default_factory=dict)
    changed: set[str] = field(default_factory=set)
    counts: Counts = field(default_factory=lambda: defaultdict(Counter))

    @cached_property
    def size(self) -> int:
        return sum(row_range.count for row_range in self.part)

    @cached_property
    def reader(self) -> PartReader:
        return PartReader(self.part)

    def held(self, name: str) -> pa.Array | None:
        if name not in self.columns and name in self.stored:
            self.columns[name] = self.scratch.read_column(*self.stored[name])
        return self.columns.get(name)

    def remaining(self) -> "Rows":
        reasons = self.held(REASON)
        return Rows(self, pa.arange(0, self.size) if reasons is None else _true_places(reasons.is_null()), True)

    def save(self, name: str) -> Stored:
        if changed := sorted(self.changed):
            self.scratch.write_columns(name, {it: self.columns[it] for it in changed})
        return self.stored | {it: (name, index) for index, it in enumerate(changed)}


@dataclass(frozen=True)
class Rows:
    data: PartData
    places: pa.Array
    is_all: bool = False
    """These are all the rows that remain, so what is read for them serves the later steps too."""

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, name: str) -> pa.Array:
        """A column that the rows lack is derived if it can be, and else null. So is a mark that they do not have."""
        return self.load(name)[0]

    def load(self, *names: str) -> list[pa.Array]:
        """Several columns in one reading."""
        data = self.data
        found = {name: self._picked(column) for name in names if (column := data.held(name)) is not None}
        if missing := [name for name in dict.fromkeys(names) if name not in found and name[0] != "@"]:
            schema = pa.schema(map(self.field, missing))
            table = pa.Table.from_batches((batch for _, batch in data.reader.batches(schema, self.places)), schema)
            found |= {name: column.combine_chunks() for name, column in zip(missing, table.columns, strict=True)}
            data.columns |= {name: self._spread(found[name]) for name in missing if self.is_all}
        return [found[name] if name in found else pa.nulls(len(self)) for name in names]

    def batches(self, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        """A few rows at a time, for columns that may be too large to hold, such as the HTML."""
        held = {it.name: self[it.name] for it in schema if self.data.held(it.name) is not None}
        unread, done = pa.schema(it for it in schema if it.name not in held), 0
        if not len(unread):
            yield pa.record_batch(list(held.values()), schema=schema)
            return
        for _, batch in self.data.reader.batches(unread, self.places):
            columns = [held[it].slice(done, len(batch)) if it in held else batch[it] for it in schema.names]
            yield pa.record_batch(columns, schema=schema)
            done += len(batch)

    def field(self, name: str) -> pa.Field:
        return self.schema.field(name) if name in self.schema.names else own_field(name)

    @property
    def schema(self) -> pa.Schema:
        """The columns of all the inputs."""
        return self.data.schema

    @property
    def ids(self) -> pa.Array:
        return pc.add(self.places, self.data.number << PLACE_BITS)

    def by_range(self, values: list[Any]) -> pa.Array:
        """For each row its range's value, from one for each of `ranges`."""
        repeated = [pa.repeat(index, row_range.count) for index, row_range in enumerate(self.ranges)]
        return pa.array(values).take(self._picked(pa.concat_arrays(repeated)))

    @property
    def ranges(self) -> list[RowRange]:
        return self.data.part

    @property
    def origins(self) -> list[Origin]:
        """The mark `@origin` counts in this list."""
        return [origin for row_range in self.ranges for origin in row_range.origins]

    def where(self, mask: pa.Array) -> "Rows":
        """Null counts as false."""
        return Rows(self.data, self.places.filter(mask.cast(pa.bool_())))

    def having(self, mark: str) -> "Rows":
        return self.where(self[mark].is_valid())

    def with_ids(self, ids: pa.Array | pa.ChunkedArray) -> "Rows":
        """Each id must be higher than the one before."""
        ids = ids.combine_chunks() if isinstance(ids, pa.ChunkedArray) else ids
        return Rows(self.data, pc.bit_wise_and(ids, (1 << PLACE_BITS) - 1))

    def dropped(self) -> "Rows":
        """The rows of the part that have gone so far."""
        return Rows(self.data, pa.arange(0, self.data.size)).having(REASON)

    def set(self, name: str, values: pa.Array | pa.ChunkedArray) -> None:
        """To change `text`, use `texts.rewrite`."""
        data, values = self.data, values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
        if not self.is_all and name[0] != "@" and data.held(name) is None:
            data.remaining().load(name)
        data.columns[name] = self._spread(values, data.held(name))
        data.changed.add(name)

    def drop(self, reasons: str | pa.Array) -> None:
        """Takes one reason for all, or one for each row, where null keeps the row."""
        reasons = pa.repeat(reasons, len(self)) if isinstance(reasons, str) else reasons.cast(pa.string())
        if reasons.null_count < len(reasons):
            self.set(REASON, reasons)

    def count(self, name: str, values: pa.Array | Mapping[Any, int]) -> None:
        """Adds to a count over all parts: how often each value occurs, or numbers by key."""
        if not isinstance(values, Mapping):
            keys, numbers = values.drop_null().value_counts().flatten()
            values = dict(zip(keys.to_pylist(), numbers.to_pylist(), strict=True))
        self.data.counts[name].update(values)

    def _picked(self, column: pa.Array) -> pa.Array:
        return column if len(self) == self.data.size else column.take(self.places)

    def _spread(self, values: pa.Array, others: pa.Array | None = None) -> pa.Array:
        """A column of the whole part, with these values at our places."""
        if len(self) == (size := self.data.size):
            return values
        indices = pc.inverse_permutation(self.places, max_index=size - 1)
        if others is None:
            return values.take(indices)
        indices = pc.coalesce(indices, pa.arange(len(values), len(values) + size))
        return pa.concat_arrays([values.cast(others.type), others]).take(indices)


def _true_places(mask: pa.Array) -> pa.Array:
    return pc.indices_nonzero(mask).cast(pa.int64())
