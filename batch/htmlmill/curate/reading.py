"""Reads chosen rows and columns. Row groups that hold none of the rows are passed over."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate import old_rows
from htmlmill.curate.schema import plain_field
from htmlmill.curate.stretches import Stretch
from htmlmill.output.footer import pack_schema, unpack_schema
from htmlmill.output.rewrite import as_converted
from htmlmill.output.writer import GROUP_BYTES
from htmlmill.rows.casts import conform
from htmlmill.sources.parquet_rows import Rows

_GATHERED_ROWS = 1 << 16

Part = list[tuple[Stretch, pa.RecordBatch]]
"""A piece of work: stretches, each with its picks."""


class Picks:
    """Rows in the order of their numbers, which are in the first column. Other columns say something about each."""

    def __init__(self, batches: Iterable[pa.RecordBatch]) -> None:
        self._batches = iter(batches)
        self._rest = next(self._batches, None)

    def before(self, number: int) -> pa.RecordBatch | None:
        """Takes out those with a lower number, if there are any."""
        taken = []
        while self._rest is not None:
            if count := bisect_left(self._rest.column(0), number, key=lambda it: it.as_py()):
                taken.append(self._rest.slice(0, count))
            if count < len(self._rest):
                self._rest = self._rest.slice(count)
                break
            self._rest = next(self._batches, None)
        return pa.concat_batches(taken) if taken else None


class RowGroups:
    """A file that htmlmill wrote. Its row groups are small, so they are read whole, which is fastest."""

    def __init__(self, file: Rows) -> None:
        self._file = file
        self.spellings = {name.lower(): name for name in file.file.schema_arrow.names}
        self._last: tuple[tuple[int, list[str]], pa.Table] | None = None

    def picked(
        self, start: int, count: int, number: int, columns: list[str], picks: Picks
    ) -> Iterator[tuple[pa.RecordBatch, pa.Array, pa.RecordBatch]]:
        """Batches, each with the indices of the picked rows in it, and their picks. Row `start` has this number."""
        starts, stop, shift = self._file.starts, start + count, number - start
        for group in range(bisect_right(starts, start) - 1, bisect_left(starts, stop)):
            first, last = max(start, starts[group]), min(stop, starts[group + 1])
            if (in_group := picks.before(last + shift)) is None:
                continue
            rest = Picks([in_group])
            for batch in self._read(group, columns).slice(first - starts[group], last - first).to_batches():
                if (own := rest.before(first + len(batch) + shift)) is not None:
                    yield batch, pc.subtract(own.column(0), first + shift), own
                first += len(batch)

    def _read(self, group: int, columns: list[str]) -> pa.Table:
        """The last is remembered, because the small shards of a single-file output share a group."""
        if self._last is None or self._last[0] != (group, columns):
            self._last = (group, columns), self._file.file.read_row_group(group, columns, use_threads=False)
        return self._last[1]


def take(batch: pa.RecordBatch, indices: pa.Array) -> pa.RecordBatch:
    return batch if len(indices) == len(batch) else batch.take(indices)


def read(
    part: Part, schema_of: Callable[[Stretch], pa.Schema]
) -> Iterator[tuple[Stretch, pa.RecordBatch, pa.RecordBatch]]:
    """The picked rows in the wanted columns and types, each batch with its stretch and its picks."""
    for (rows, location), neighbours in groupby(part, lambda it: (it[0].rows, it[0].shard.location)):
        with rows.reading(location), closing(Rows(rows.storage, location)) as file:
            groups = RowGroups(file)
            for stretch, picks in neighbours:
                for batch, own_picks in _read_stretch(stretch, groups, schema_of(stretch), Picks([picks])):
                    yield stretch, batch, own_picks


def with_picks(part: Part, schema: pa.Schema, *added: str) -> Iterator[pa.RecordBatch]:
    """The picked rows in this schema, followed by the named columns of their picks."""
    for _, batch, picks in read(part, lambda _: schema):
        yield pa.record_batch([*batch.columns, *picks.select(added).columns], [*schema.names, *added])


def _read_stretch(
    stretch: Stretch, file: RowGroups, schema: pa.Schema, picks: Picks
) -> Iterator[tuple[pa.RecordBatch, pa.RecordBatch]]:
    footer, needed = stretch.shard.footer, {field.name.lower(): field for field in schema}
    own = unpack_schema(footer.columns)
    is_old = old_rows.is_old(own)
    # With no column at all, a batch would not know how many rows it has.
    for field in [own.field("status"), *(old_rows.ingredients(own, schema.names) if is_old else ())]:
        needed.setdefault(field.name.lower(), plain_field(field))
    fields, loaded = [it for it in own if it.name.lower() in needed], pa.schema(needed.values())
    footer = replace(footer, columns=pack_schema(pa.schema(fields)))
    stored = [file.spellings[footer.stored_as.get(field.name, field.name).lower()] for field in fields]
    for whole, indices, own_picks in file.picked(stretch.start, stretch.count, stretch.number, stored, picks):
        batch = take(conform(as_converted(whole, footer, loaded), loaded), indices)
        derived = old_rows.derived(batch, own, schema.names) if is_old else {}
        for name in derived.keys() & schema.names:
            batch = batch.set_column(schema.get_field_index(name), schema.field(name), derived[name])
        yield batch.select(range(len(schema))), own_picks


def gathered(batches: Iterable[pa.RecordBatch], most_bytes: int = GROUP_BYTES) -> Iterator[pa.Table]:
    """Small batches in tables that are worth a query or a row group."""
    held, size, rows = [], 0, 0
    for batch in batches:
        held.append(batch)
        size, rows = size + batch.nbytes, rows + len(batch)
        if size >= most_bytes or rows >= _GATHERED_ROWS:
            yield pa.Table.from_batches(held)
            held, size, rows = [], 0, 0
    if rows:
        yield pa.Table.from_batches(held)
