"""What a step works on: some of the rows of one part.

A row is known by its part and its place there. Its columns are those of the input, which are read when they are asked
for. Its marks are what one step leaves for later ones. A row that has the mark `REASON` has been dropped.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.scratch import Scratch

PLACE_BITS = 32
"""A row's id is its part's number, shifted by this, plus its place."""


@dataclass(frozen=True)
class Mark:
    name: str
    type: pa.DataType = field(compare=False)


REASON = Mark("reason", pa.string())


@dataclass(frozen=True)
class _Copy:
    """The key of a scratch copy of an input's column, as a step has read it."""

    name: str


Key = str | Mark
Stored = dict[Key | _Copy, tuple[str, int]]
"""What steps have set or read, each with its scratch file and its position there."""


class Reader(Protocol):
    def batches(self, schema: pa.Schema, places: pa.Array) -> Iterator[pa.RecordBatch]:
        """The rows at these rising places, a few at a time."""

    def close(self) -> None:
        """Closes the files. What was read counts only if this ends well."""


class Part(Protocol):
    """As many rows as one task takes."""

    @property
    def size(self) -> int: ...

    @property
    def weight(self) -> int:
        """About how many records a comparison gets from it."""

    def field(self, name: str) -> pa.Field: ...

    def open(self) -> Reader: ...


@dataclass(frozen=True)
class _Values:
    """The values of the rows at some rising places."""

    places: pa.Array
    values: pa.Array
    part_size: int

    @cached_property
    def _indices(self) -> pa.Array:
        return self.places if self.is_whole else pc.inverse_permutation(self.places, max_index=self.part_size - 1)

    @property
    def is_whole(self) -> bool:
        return len(self.places) == self.part_size

    def indices(self, places: pa.Array) -> pa.Array:
        return places if self.is_whole else self._indices.take(places)

    def covers(self, places: pa.Array) -> bool:
        return self.is_whole or places.equals(self.places) or not self.indices(places).null_count

    def at(self, places: pa.Array) -> pa.Array:
        """The values at these places, with null for a place that it lacks."""
        return self.values if places.equals(self.places) else self.values.take(self.indices(places))

    def over(self, older: "_Values") -> "_Values":
        """These values, and the older ones for all other places."""
        if self.covers(older.places):
            return self
        places = pa.concat_arrays([self.places, older.places])
        indices = pc.coalesce(self._indices, pc.add(older._indices, len(self.places))).drop_null()
        values = pa.concat_arrays([self.values, older.values.cast(self.values.type)])
        return _Values(places.take(indices), values.take(indices), self.part_size)


@dataclass
class Ledger:
    """What the steps have counted and found."""

    counts: dict[str, Counter[Any]] = field(default_factory=lambda: defaultdict(Counter))
    findings: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))

    def add(self, other: "Ledger") -> None:
        for name, counts in other.counts.items():
            self.counts[name].update(counts)
        for name, findings in other.findings.items():
            self.findings[name] += findings

    def __reduce__(self) -> tuple[Any, ...]:
        return Ledger, (defaultdict(Counter, self.counts), defaultdict(list, self.findings))


class PartData:
    """A part's columns and marks, as far as one task has needed them.

    Of a column that steps have changed, only the changed values go to a scratch file.
    """

    def __init__(self, number: int, part: Part, scratch: Scratch, stored: Stored) -> None:
        self.number, self.part, self.scratch = number, part, scratch
        self.reader = part.open()
        self.ledger = Ledger()
        self.readable: Collection[Mark] | None = None
        self.settable: Collection[Mark] = ()
        """The marks that the step at work has declared."""
        self._stored, self._changed = stored, set[Key]()
        self._places = pa.arange(0, part.size)
        self._remaining: pa.Array | None = None
        self._set: dict[Key, _Values] = {}
        self._cached: dict[str, _Values] = {}
        self._stale: set[Key] = set()
        """The columns that have changed since they were cached."""
        self._pairs = defaultdict[str, dict[int, tuple[pa.Array, pa.Array]]](dict)

    def close(self) -> None:
        self.reader.close()

    def all(self) -> "Rows":
        return Rows(self, self._places)

    def remaining(self) -> "Rows":
        if self._remaining is None:
            rows = self.all()
            self._remaining = rows.places.filter(rows[REASON].is_null()) if self.changes(REASON) else rows.places
        return Rows(self, self._remaining, is_all=True)

    def changes(self, key: Key) -> _Values | None:
        """All the values that steps have set for a column or mark."""
        if key not in self._set and key in self._stored:
            self._set[key] = self._read_back(key)
        return self._set.get(key)

    def _read_back(self, key: Key | _Copy) -> _Values:
        name, position = self._stored[key]
        if position not in self._pairs[name]:
            self._pairs[name] |= self.scratch.read_pairs(name, position)
        places, values = self._pairs[name][position]
        return _Values(self._places if len(values) == self.part.size else places, values, self.part.size)

    def held(self, key: Key, places: pa.Array) -> pa.Array | None:
        """The values at these places, unless the input must be read for them."""
        changes = self.changes(key)
        if isinstance(key, Mark):
            if self.readable is not None and key not in self.readable and key != REASON:
                raise AssertionError(f"a step reads the mark {key.name} without declaring it")
            return changes.at(places) if changes else pa.nulls(len(places), key.type)
        if changes and changes.covers(places):
            return changes.at(places)
        if key not in self._cached and _Copy(key) in self._stored:
            self._cached[key] = self._read_back(_Copy(key))
            self._stale.add(key)
        if not (cached := self._cached.get(key)) or not cached.covers(places):
            return None
        return self.with_changes(key, places, cached.at(places)) if key in self._stale else cached.at(places)

    def with_changes(self, name: str, places: pa.Array, stored: pa.Array) -> pa.Array:
        if not (changes := self.changes(name)) or (indices := changes.indices(places)).null_count == len(places):
            return stored
        changed = changes.values.take(indices.drop_null()).cast(stored.type)
        if stored.type == pa.string():  # This copies the texts only once.
            return pc.replace_with_mask(stored, indices.is_valid(), changed)
        size = self.part.size
        return _Values(places.filter(indices.is_valid()), changed, size).over(_Values(places, stored, size)).values

    def cache(self, name: str, places: pa.Array, values: pa.Array) -> None:
        self._cached[name] = _Values(places, values, self.part.size)
        self._stale.discard(name)

    def set(self, key: Key, places: pa.Array, values: pa.Array) -> None:
        if isinstance(key, Mark) and key not in self.settable and key != REASON:
            raise AssertionError(f"a step sets the mark {key.name} without declaring it")
        new = _Values(places, values.cast(key.type) if isinstance(key, Mark) else values, self.part.size)
        old = self.changes(key)
        self._set[key] = new.over(old) if old else new
        self._changed.add(key)
        if key == REASON:
            self._remaining = None
        self._stale.add(key)

    def save(self, name: str, wanted: Collection[Mark]) -> Stored:
        """Stores the changed columns and the marks that later steps want, and what was read if there is room."""
        saved: dict[Key | _Copy, _Values] = {
            key: values
            for key, values in self._set.items()
            if key in self._changed and (isinstance(key, str) or key in wanted)
        }
        if self.scratch.has_room_for_copies:
            saved |= {_Copy(key): values for key, values in self._cached.items() if _Copy(key) not in self._stored}
        if saved:  # The places of a whole part go without saying.
            pairs = [(own.places[:0] if own.is_whole else own.places, own.values) for own in saved.values()]
            self.scratch.write_pairs(name, pairs)
        return self._stored | {key: (name, position) for position, key in enumerate(saved)}


@dataclass(frozen=True)
class Rows:
    data: PartData
    places: pa.Array
    is_all: bool = False
    """Whether these are all the rows that remain, so that what is read for them is cached for later steps."""

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, key: Key) -> pa.Array:
        """A column or a mark. A missing column is derived if it can be, and else null, as a missing mark is."""
        return self.load(key)[0]

    def load(self, *keys: Key) -> list[pa.Array]:
        """Several columns in one reading."""
        found = {key: self.data.held(key, self.places) for key in keys}
        if missing := [key for key, values in found.items() if values is None and isinstance(key, str)]:
            schema = pa.schema(map(self.data.part.field, missing))
            table = pa.Table.from_batches(self._read(schema), schema)
            found |= {name: column.combine_chunks() for name, column in zip(missing, table.columns, strict=True)}
        for key, values in found.items():
            if self.is_all and isinstance(key, str):
                self.data.cache(key, self.places, values)
        return [found[key] for key in keys]

    def batches(self, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        """Reads columns a few rows at a time, for those that may be too large to hold, such as the HTML."""
        held = {column.name: self.data.held(column.name, self.places) for column in schema}
        unread, done = pa.schema(column for column in schema if held[column.name] is None), 0
        if not len(unread):
            yield pa.record_batch(list(held.values()), schema=schema)
            return
        for batch in self._read(unread):
            columns = [
                batch[name] if values is None else values.slice(done, len(batch)) for name, values in held.items()
            ]
            yield pa.record_batch(columns, schema=schema)
            done += len(batch)

    def in_batches(self, *names: str) -> Iterator[tuple["Rows", pa.RecordBatch]]:
        """Each batch of the named columns, with its rows."""
        done = 0
        for batch in self.batches(pa.schema(map(self.data.part.field, names))) if len(self) else ():
            yield self.slice(done, len(batch)), batch
            done += len(batch)

    def _read(self, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        done = 0
        for batch in self.data.reader.batches(schema, self.places):
            places = self.places.slice(done, len(batch))
            columns = [self.data.with_changes(name, places, batch[name]) for name in schema.names]
            yield pa.record_batch(columns, schema=schema)
            done += len(batch)

    @property
    def ids(self) -> pa.Array:
        return pc.add(self.places, self.data.number << PLACE_BITS)

    def where(self, mask: pa.Array) -> "Rows":
        """The rows for which the mask is true. Null counts as false."""
        return self if mask.true_count == len(self) else Rows(self.data, self.places.filter(mask))

    def having(self, mark: Mark) -> "Rows":
        return self.where(self[mark].is_valid())

    def slice(self, start: int, count: int) -> "Rows":
        return Rows(self.data, self.places.slice(start, count))

    def with_ids(self, ids: pa.Array | pa.ChunkedArray) -> "Rows":
        """The part's rows with these ids, which must be in rising order."""
        return Rows(self.data, pc.bit_wise_and(_whole(ids), (1 << PLACE_BITS) - 1))

    def dropped(self) -> "Rows":
        """The rows of the part that have gone so far."""
        return self.data.all().having(REASON)

    def set(self, key: Key, values: pa.Array | pa.ChunkedArray) -> None:
        """Sets a column or a mark. To change `text`, use `edits.texts`."""
        if len(self):
            self.data.set(key, self.places, _whole(values))

    def drop(self, reasons: str | pa.Array) -> None:
        """Drops the rows, with one reason for all or one for each. A null reason keeps its row."""
        if isinstance(reasons, str):
            self.set(REASON, pa.repeat(reasons, len(self)))
        else:
            self.where(reasons.is_valid()).set(REASON, reasons.drop_null())

    def count(self, name: str, values: pa.Array | Mapping[Any, int]) -> None:
        """Adds to a count over all parts: how often each value occurs, or numbers by key."""
        if not isinstance(values, Mapping):
            keys, numbers = values.drop_null().value_counts().flatten()
            values = dict(zip(keys.to_pylist(), numbers.to_pylist(), strict=True))
        self.data.ledger.counts[name].update(values)

    def report(self, name: str, finding: Any) -> None:
        """Adds to a list over all parts."""
        self.data.ledger.findings[name].append(finding)


def _whole(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
