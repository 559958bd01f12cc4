"""Copies rows that exist: to drop some, to give them the output's schema, or to join shards."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace

import pyarrow as pa

from htmlmill.output.commit import Workplace
from htmlmill.output.footer import Footer, schema_digest, unpack_schema
from htmlmill.output.shards import Shard, rows_of
from htmlmill.output.stamp import set_time
from htmlmill.output.writer import GROUP_BYTES, row_writer
from htmlmill.records import Fault, Heartbeat
from htmlmill.rows.casts import conform
from htmlmill.sources.parquet_rows import Rows
from htmlmill.sources.types import READ_ERRORS
from htmlmill.storage import cause

_FEW_GROUPS = 1000
_MAX_GROUP_BYTES = 128 << 20


class _Unreadable(Exception):
    pass


@dataclass(frozen=True)
class RewriteTask:
    shards: list[tuple[Shard, set[str]]]
    """Each with the files whose rows it is to keep."""
    schema: pa.Schema
    place: Workplace
    target: str | None = None
    """The single-file output. Without one, the result is a new shard."""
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
            with row_writer(draft, self.schema, heartbeat, self._group_bytes()) as writer:
                writer.problems = self.problems
                for item in self._contents():
                    heartbeat.advance(0)
                    if isinstance(item, Footer):
                        writer.end_shard(footer := item)
                    else:
                        writer.write(item)
        except (_Unreadable, pa.ArrowInvalid) as error:
            return str(error)
        if self.mtime is not None:
            set_time(draft.location, self.mtime)
        with heartbeat.waiting():
            draft.commit(self.target or self.place.at(footer.file_name()))
        return ""

    def _group_bytes(self) -> int:
        """Each row group takes room in the Parquet footer, so a very large file gets larger ones."""
        size = sum(record.size // shard.footer.pieces for shard, _ in self.shards for record in shard.footer.files)
        return min(max(GROUP_BYTES, size // _FEW_GROUPS), _MAX_GROUP_BYTES)

    def _contents(self) -> Iterator[pa.RecordBatch | Footer]:
        """Each shard's rows, and then its new footer."""
        single = None
        with ExitStack() as stack:
            for shard, names in self.shards:
                trim = len(names) < len(shard.footer.files)
                try:
                    if shard.location == self.target:  # Its footer is long, so it is opened once.
                        single = single or stack.enter_context(closing(Rows(self.place.storage, shard.location)))
                        yield from self._rows(single, shard, names if trim else None)
                    else:
                        with closing(Rows(self.place.storage, shard.location)) as rows:
                            yield from self._rows(rows, shard, names if trim else None)
                except READ_ERRORS as error:
                    raise _Unreadable(f"its rows cannot be read back ({cause(error)})") from None
                yield revised(shard, names, self.schema)

    def _rows(self, rows: Rows, shard: Shard, names: set[str] | None) -> Iterator[pa.RecordBatch]:
        return (as_converted(batch, shard.footer, self.schema) for batch in rows_of(rows, shard, names))


def as_converted(batch: pa.RecordBatch, footer: Footer, wanted: pa.Schema) -> pa.RecordBatch:
    """Stored rows with the columns that their source gave them. One that is not in the wanted type goes back to its
    own first, so that it ends as it would in a fresh run, whatever types it has had.
    """
    stored = {name.lower(): column for name, column in zip(batch.schema.names, batch.columns, strict=True)}
    kinds, fields, columns = {it.name.lower(): it.type for it in wanted}, [], []
    for own in unpack_schema(footer.columns):
        columns.append(column := stored[footer.stored_as.get(own.name, own.name).lower()])
        fields.append(own.with_type(column.type) if column.type == kinds.get(own.name.lower()) else own)
    return conform(pa.RecordBatch.from_arrays(columns, [it.name for it in fields]), pa.schema(fields))


def revised(shard: Shard, names: set[str], schema: pa.Schema) -> Footer:
    """The footer of a shard's copy that holds the rows of these sources in this schema."""
    new = replace(old := shard.footer, layout=schema_digest(schema), stored_as={})
    trim = len(names) < len(old.files)
    if trim or old.layout != new.layout:
        # A new revision gives a new name, so that no name ever comes back after its shard was found obsolete.
        new.revision, new.origin = old.revision + 1, old.origin or shard.name
    if trim:
        new.trimmed, new.counts = True, {}
        new.files = [record for record in old.files if record.name in names]
        new.problems = {name: problem for name, problem in old.problems.items() if name in names}
    return new
