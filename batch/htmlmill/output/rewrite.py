"""Copies rows that exist: to drop some, to give them the output's schema, or to join shards."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby

import pyarrow as pa

from htmlmill.output.commit import Workplace
from htmlmill.output.footer import Footer, schema_digest, unpack_schema
from htmlmill.output.shards import Shard, ShardWriter, file_name, neighbours, shard_writer
from htmlmill.output.stamp import set_time
from htmlmill.output.winners import Kept
from htmlmill.output.writer import GROUP_BYTES
from htmlmill.records import Fault, Heartbeat
from htmlmill.rows.casts import conform
from htmlmill.sources.parquet_rows import Rows
from htmlmill.sources.types import READ_ERRORS, label
from htmlmill.storage import cause

_FEW_GROUPS = 1000
_MAX_GROUP_BYTES = 128 << 20


class _Unreadable(Exception):
    pass


@dataclass(frozen=True)
class RewriteTask:
    shards: Kept
    schema: pa.Schema
    place: Workplace
    target: str | None = None
    """The single-file output. Without one, the result is a new file in the folder."""
    problems: dict[str, str] = field(default_factory=dict)
    """For a single-file output to record."""
    mtime: int | None = None
    """For a single-file output to have until the run has ended well."""
    weight: int = 0
    memory: int = 0

    def run(self, heartbeat: Heartbeat, faults: Mapping[int, Fault]) -> str:
        """Why it could not be done, or nothing."""
        draft = self.place.draft()
        try:
            with shard_writer(draft, self.schema, heartbeat, self.problems, self._group_bytes()) as writer:
                self._copy(writer, heartbeat)
        except (_Unreadable, pa.ArrowInvalid) as error:
            return str(error)
        if self.mtime is not None:
            set_time(draft.location, self.mtime)
        with heartbeat.waiting():
            draft.commit(self.target or self.place.at(file_name(writer.footers)))
        return ""

    def _group_bytes(self) -> int:
        """Each row group takes room in the Parquet footer, so a very large file gets larger ones."""
        size = sum(record.size // shard.footer.pieces for shard in self.shards for record in shard.footer.files)
        return min(max(GROUP_BYTES, size // _FEW_GROUPS), _MAX_GROUP_BYTES)

    def _copy(self, writer: ShardWriter, heartbeat: Heartbeat) -> None:
        layout, files = schema_digest(self.schema), dict[str, Rows]()
        try:
            for is_trimmed, shards in groupby(self.shards, lambda it: len(self.shards[it]) < len(it.footer.files)):
                for run in ([it] for it in shards) if is_trimmed else neighbours(shards):
                    footers = [revised(it, self.shards[it], layout, is_moved=not self.target) for it in run]
                    for batch in self._rows(files, run):
                        heartbeat.advance(0)
                        if is_trimmed:
                            for own in _rows_from(batch, self.shards[run[0]]):
                                writer.write(conform(own, self.schema))
                        else:
                            writer.parquet.write(batch)
                    if is_trimmed:
                        writer.end_shard(footers[0])
                    else:
                        writer.footers += footers
        finally:
            for rows in files.values():
                rows.close()

    def _rows(self, files: dict[str, Rows], run: list[Shard]) -> Iterator[pa.RecordBatch]:
        """`files` are those that are open. The target stays so, because its footer is long."""
        location, own = run[0].location, unpack_schema(run[0].footer.columns)
        for other in files.keys() - {location, self.target}:
            files.pop(other).close()
        try:
            if location not in files:
                files[location] = Rows(self.place.storage, location)
            for batch in files[location].batches(run[0].start, run[-1].stop):
                yield as_converted(batch, own, run[0].footer.stored_as, self.schema)
        except READ_ERRORS as error:
            raise _Unreadable(f"its rows cannot be read back ({cause(error)})") from None


def _rows_from(batch: pa.RecordBatch, names: set[str]) -> Iterator[pa.RecordBatch]:
    """Slices, because Arrow cannot filter every type that may pass through, such as string_view."""
    labels, start = set(map(label, names)), 0
    for is_wanted, sources in groupby(batch.column("source").to_pylist(), labels.__contains__):
        count = len(list(sources))
        if is_wanted:
            yield batch.slice(start, count)
        start += count


def as_converted(
    batch: pa.RecordBatch, columns: pa.Schema, stored_as: dict[str, str], wanted: pa.Schema
) -> pa.RecordBatch:
    """Stored rows with the columns that their source gave them. One that is not in the wanted type goes back to its
    own first, so that it ends as it would in a fresh run, whatever types it has had.
    """
    stored = {name.lower(): column for name, column in zip(batch.schema.names, batch.columns, strict=True)}
    kinds, fields, arrays = {it.name.lower(): it.type for it in wanted}, [], []
    for own in columns:
        arrays.append(column := stored[stored_as.get(own.name, own.name).lower()])
        fields.append(own.with_type(column.type) if column.type == kinds.get(own.name.lower()) else own)
    return conform(pa.RecordBatch.from_arrays(arrays, [it.name for it in fields]), pa.schema(fields))


def revised(shard: Shard, names: set[str], layout: str, is_moved: bool = True) -> Footer:
    """The footer of a shard's copy that holds the rows of these sources, in the schema with this digest."""
    new = replace(old := shard.footer, layout=layout, stored_as={})
    trim = len(names) < len(old.files)
    if is_moved or trim or old.layout != layout:
        # The copy then outranks the shard, and no name ever comes back after its shard was found obsolete.
        new.revision, new.origin = old.revision + 1, old.origin or shard.name
    if trim:
        new.counts = {}
        new.files = [record for record in old.files if record.name in names]
        new.problems = {name: problem for name, problem in old.problems.items() if name in names}
    return new
