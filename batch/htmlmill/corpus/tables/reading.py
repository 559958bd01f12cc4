"""Reads chosen rows and columns of a part from its files. Row groups that hold none of the rows are passed over."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.tables.deriving import derived
from htmlmill.corpus.tables.inputs import File, RowRange
from htmlmill.output.footer import unpack_schema
from htmlmill.output.rewrite import as_converted
from htmlmill.output.upgrades import upgraded_rows
from htmlmill.rows.casts import conform
from htmlmill.rows.version import rows_identity
from htmlmill.sources.parquet_rows import Rows

_MAX_OPEN_FILES = 64


class PartReader:
    def __init__(self, ranges: list[RowRange]) -> None:
        self._ranges = ranges
        self._open: dict[File, Rows] = {}
        self._last: tuple[object, pa.Table] | None = None

    def close(self) -> None:
        """Closes the files, and raises if one has changed. What was read counts only if this ends well."""
        for file in list(self._open):
            self._close(file)

    def batches(self, schema: pa.Schema, places: pa.Array) -> Iterator[pa.RecordBatch]:
        """The rows at these rising places in the part, at most a row group at a time."""
        first = 0
        for row_range in self._ranges:
            if row_range.count and len(own := _between(places, first, first + row_range.count)):
                with row_range.file.reading():
                    yield from self._of_range(row_range, schema, pc.add(own, row_range.start - first))
            first += row_range.count

    def _of_range(self, row_range: RowRange, schema: pa.Schema, rows: pa.Array) -> Iterator[pa.RecordBatch]:
        starts, own = self._file(row_range.file).starts, unpack_schema(row_range.columns)
        for group in range(bisect_right(starts, rows[0].as_py()) - 1, bisect_right(starts, rows[-1].as_py())):
            if len(wanted := _between(rows, starts[group], starts[group + 1])):
                read = partial(self._read, row_range, group, pc.subtract(wanted, starts[group]))
                batch, recipe = read(schema), row_range.recipe
                is_current = recipe is not None and recipe.rows == rows_identity()
                made = {} if is_current else derived(schema.names, own, read, is_from_run=recipe is not None)
                columns = [made.get(name, column) for name, column in zip(schema.names, batch.columns, strict=True)]
                yield pa.record_batch(columns, schema=schema) if made else batch

    def _read(self, row_range: RowRange, group: int, indices: pa.Array, schema: pa.Schema) -> pa.RecordBatch:
        """Reads chosen rows of one row group.

        htmlmill's row groups are small, so they are read whole, which is fastest.
        """
        file, names = self._file(row_range.file).file, {name.lower() for name in schema.names}
        own = pa.schema(field for field in unpack_schema(row_range.columns) if field.name.lower() in names)
        if not len(own):
            return pa.record_batch([pa.nulls(len(indices), kind) for kind in schema.types], schema=schema)
        spellings = {name.lower(): name for name in file.schema_arrow.names}
        stored = [spellings[row_range.stored_as.get(name, name).lower()] for name in own.names]
        if self._last is None or self._last[0] != (row_range.file, group, stored):  # Small shards share a group.
            self._last = None  # Its memory serves the next.
            self._last = (row_range.file, group, stored), file.read_row_group(group, stored, use_threads=False)
        first, count = indices[0].as_py(), indices[-1].as_py() - indices[0].as_py() + 1
        [whole] = self._last[1].slice(first, count).combine_chunks().to_batches()
        batch = conform(as_converted(whole, own, row_range.stored_as, schema), schema)
        batch = batch if count == len(indices) else batch.take(pc.subtract(indices, first))
        return upgraded_rows(batch, row_range.recipe.version) if row_range.recipe else batch

    def _file(self, file: File) -> Rows:
        if file not in self._open:
            if len(self._open) == _MAX_OPEN_FILES:
                self._close(next(iter(self._open)))
            self._open[file] = Rows(file.storage, file.location)
        return self._open[file]

    def _close(self, file: File) -> None:
        self._open.pop(file).close()
        file.check()


def _between(rising: pa.Array, start: int, stop: int) -> pa.Array:
    first, last = pc.search_sorted(rising, pa.array([start, stop], rising.type)).to_pylist()
    return rising.slice(first, last - first)
