"""Copies rows that exist: to drop some, to give them the output's schema, or to join shards."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

import pyarrow as pa

from htmlmill.output.footer import Footer, schema_digest
from htmlmill.output.shards import Shard, rows_of
from htmlmill.output.writer import Workplace, row_writer
from htmlmill.records import Fault, Heartbeat
from htmlmill.sources.parquet_rows import Rows
from htmlmill.sources.types import READ_ERRORS
from htmlmill.storage import cause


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
    weight: int = 0

    def run(self, heartbeat: Heartbeat, faults: Mapping[int, Fault]) -> str:
        """Why it could not be done, or nothing."""
        draft = self.place.draft()
        try:
            with row_writer(self.place, draft, self.schema, heartbeat) as writer:
                for item in self._contents():
                    heartbeat.advance(0)
                    if isinstance(item, Footer):
                        writer.end_shard(footer := item)
                    else:
                        writer.write(item)
        except (_Unreadable, pa.ArrowInvalid) as error:
            return str(error)
        self.place.commit(draft, self.target or self.place.at(footer.file_name()), heartbeat)
        return ""

    def _contents(self) -> Iterator[pa.RecordBatch | Footer]:
        """Each shard's rows, and then its new footer."""
        single = None
        with ExitStack() as stack:
            for shard, names in self.shards:
                trim = len(names) < len(shard.footer.files)
                try:
                    if shard.location == self.target:  # Its footer is long, so it is opened once.
                        single = single or stack.enter_context(closing(Rows(self.place.storage, shard.location)))
                        yield from rows_of(single, shard, names if trim else None)
                    else:
                        with closing(Rows(self.place.storage, shard.location)) as rows:
                            yield from rows_of(rows, shard, names if trim else None)
                except READ_ERRORS as error:
                    raise _Unreadable(f"its rows cannot be read back ({cause(error)})") from None
                yield revised(shard, names, self.schema)


def revised(shard: Shard, names: set[str], schema: pa.Schema) -> Footer:
    """The footer of a shard's copy that holds the rows of these sources in this schema."""
    new = replace(old := shard.footer, layout=schema_digest(schema))
    trim = len(names) < len(old.files)
    if trim or old.layout != new.layout:
        # A new revision gives a new name, so that no name ever comes back after its shard was found obsolete.
        new.revision, new.origin = old.revision + 1, old.origin or shard.name
    if trim:
        new.trimmed, new.counts = True, {}
        new.files = [record for record in old.files if record.name in names]
        new.problems = {name: problem for name, problem in old.problems.items() if name in names}
    return new
