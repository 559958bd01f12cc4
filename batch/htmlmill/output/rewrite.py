"""Copies rows that exist: to drop some, to give them the output's schema, or to join shards."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import groupby

import pyarrow as pa

from htmlmill.output.commit import Workplace
from htmlmill.output.footer import Footer, Trace, schema_digest, unpack_schema
from htmlmill.output.packed import Packed
from htmlmill.output.shards import Shard, ShardWriter, file_name, neighbours, shard_writer
from htmlmill.output.stamp import set_time
from htmlmill.output.upgrades import with_plain_integers
from htmlmill.output.winners import Kept
from htmlmill.output.writer import GROUP_BYTES
from htmlmill.records import Fault, Heartbeat
from htmlmill.rows.casts import conform
from htmlmill.sources.parquet_rows import Rows
from htmlmill.sources.types import READ_ERRORS, RowlessResponse, label
from htmlmill.storage import Storage, cause

_FEW_GROUPS = 1000
_MAX_GROUP_BYTES = 128 << 20


class _Unreadable(Exception):
    pass


@dataclass(frozen=True)
class Remains:
    """What `compact` leaves of a shard."""

    rows: pa.Array
    """Whether each row stays."""
    responses: Packed[RowlessResponse]
    traces: Packed[Trace]
    removed_responses: int
    table: str

    @classmethod
    def whole(cls, shard: Shard) -> "Remains":
        footer = shard.footer
        return cls(pa.repeat(True, footer.rows), footer.responses, footer.traces, 0, footer.table)

    @property
    def removed_rows(self) -> int:
        return int(self.rows.false_count)


@dataclass(frozen=True)
class RewriteTask:
    shards: Kept
    schema: pa.Schema
    place: Workplace
    target: str | None = None
    """The single-file output. Without one, the result is a new file in the folder."""
    problems: dict[str, str] = field(default_factory=dict)
    """The problems for a single-file output to record."""
    mtime: int | None = None
    """The time that a single-file output is to have until the run has ended well."""
    remains: Mapping[Shard, Remains] = field(default_factory=dict)
    """What stays of the shards that are to be compacted."""
    layout: str = ""
    """The digest of `schema` as `run` knows it, if that was read back from a file, which renames the items of lists."""
    weight: int = 0
    memory: int = 0

    def run(self, heartbeat: Heartbeat, faults: Mapping[int, Fault]) -> str:
        """Copies the shards to a new file. Returns why that failed, or an empty string."""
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
        """The size of a row group. Each takes room in the Parquet footer, so a very large file gets larger ones."""
        size = sum(record.size // shard.footer.pieces for shard in self.shards for record in shard.footer.files)
        return min(max(GROUP_BYTES, size // _FEW_GROUPS), _MAX_GROUP_BYTES)

    def _copy(self, writer: ShardWriter, heartbeat: Heartbeat) -> None:
        layout, files = self.layout or schema_digest(self.schema), dict[str, Rows]()
        try:
            for loses_rows, shards in groupby(self.shards, self._loses_rows):
                for run in ([shard] for shard in shards) if loses_rows else neighbours(shards):
                    footers = [self._footer(shard, layout) for shard in run]
                    batches = self._rows(files, run) if self._has_rows(run) else iter(())
                    for batch in self._staying(run[0], batches) if loses_rows else batches:
                        heartbeat.advance(0)
                        if loses_rows:
                            writer.write(conform(batch, self.schema))
                        else:
                            writer.parquet.write(batch)
                    if not loses_rows:
                        writer.footers += footers
                        continue
                    writer.end_shard(footers[0])
                    if run[0] in self.remains:
                        _note_removed(run[0].footer, footers[0])
        finally:
            for rows in files.values():
                rows.close()

    def _loses_rows(self, shard: Shard) -> bool:
        is_trimmed = len(self.shards[shard]) < len(shard.footer.files)
        return is_trimmed or (shard in self.remains and self.remains[shard].removed_rows > 0)

    def _has_rows(self, run: list[Shard]) -> bool:
        return any(self.remains[shard].rows.true_count if shard in self.remains else shard.footer.rows for shard in run)

    def _footer(self, shard: Shard, layout: str) -> Footer:
        footer = revised(shard, self.shards[shard], layout, is_moved=not self.target or shard in self.remains)
        if left := self.remains.get(shard):
            footer.responses, footer.traces, footer.table = left.responses, left.traces, left.table
        return footer

    def _staying(self, shard: Shard, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        done = 0
        for batch in batches:
            if shard in self.remains:
                yield from _slices(batch, self.remains[shard].rows.slice(done, len(batch)).to_pylist())
            else:
                yield from rows_from(batch, self.shards[shard])
            done += len(batch)

    def _rows(self, files: dict[str, Rows], run: list[Shard]) -> Iterator[pa.RecordBatch]:
        """Reads a run of shards. `files` has the open files, among which the target stays, as its footer is long."""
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


def rows_from(batch: pa.RecordBatch, names: set[str]) -> Iterator[pa.RecordBatch]:
    """The rows of a batch that come from the named sources."""
    labels = set(map(label, names))
    return _slices(batch, [source in labels for source in batch.column("source").to_pylist()])


def _slices(batch: pa.RecordBatch, wanted: list[bool]) -> Iterator[pa.RecordBatch]:
    """The wanted rows, as slices. Arrow cannot filter every type that may pass through, such as string_view."""
    start = 0
    for is_wanted, run in groupby(wanted):
        count = len(list(run))
        if is_wanted:
            yield batch if count == len(batch) else pa.concat_batches([batch.slice(start, count)])  # Frees the rest.
        start += count


def _note_removed(old: Footer, new: Footer) -> None:
    """Counts the removed rows in the new footer, so that no limit is passed only because good rows have gone."""
    removed = Counter(old.counts.get("status", {})) - Counter(new.counts["status"])
    new.counts = new.counts | {"compacted": dict(removed + Counter(old.counts.get("compacted", {})))}


def stored_schema(storage: Storage, location: str) -> pa.Schema:
    with closing(Rows(storage, location)) as rows:
        return rows.file.schema_arrow.remove_metadata()


def as_converted(
    batch: pa.RecordBatch, columns: pa.Schema, stored_as: dict[str, str], wanted: pa.Schema
) -> pa.RecordBatch:
    """Stored rows with the columns that their source gave them. One that is not in the wanted type goes back to its
    own first, so that it ends as it would in a fresh run, whatever types it has had.
    """
    stored = {name.lower(): column for name, column in zip(batch.schema.names, batch.columns, strict=True)}
    kinds = {column.name.lower(): column.type for column in wanted}
    fields, arrays = [], []
    for own in columns:
        column = stored[stored_as.get(own.name, own.name).lower()]
        is_as_wanted = column.type == kinds.get(own.name.lower())
        arrays.append(column if is_as_wanted else with_plain_integers(column, own.type))
        fields.append(own.with_type(column.type) if is_as_wanted else own)
    return conform(pa.RecordBatch.from_arrays(arrays, [column.name for column in fields]), pa.schema(fields))


def revised(shard: Shard, names: set[str], layout: str, is_moved: bool = True) -> Footer:
    """The footer of a shard's copy that holds the rows of these sources, in the schema with this digest."""
    old = shard.footer
    new = replace(old, layout=layout, stored_as={})
    trim = len(names) < len(old.files)
    if is_moved or trim or old.layout != layout:
        # The copy then outranks the shard, and no name ever comes back after its shard was found obsolete.
        new.revision, new.origin = old.revision + 1, old.origin or shard.name
    if trim:
        new.counts = {}
        new.files = [record for record in old.files if record.name in names]
        new.problems = {name: problem for name, problem in old.problems.items() if name in names}
    return new
