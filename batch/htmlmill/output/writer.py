"""Writes rows to a hidden file, which gets a shard's name only when it is whole and on disk."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from htmlmill.errors import JobError
from htmlmill.output.footer import Footer, schema_digest
from htmlmill.output.shards import read_document
from htmlmill.output.versions import encode
from htmlmill.records import Heartbeat
from htmlmill.rows.arrays import count_values
from htmlmill.rows.casts import conform
from htmlmill.rows.columns import COLUMNS
from htmlmill.sources.parquet_rows import FOOTER_KEY
from htmlmill.sources.types import Damaged
from htmlmill.storage import Storage, cause

SUCCESS = "_SUCCESS"
GROUP_BYTES = 16 << 20
_PAGE_BYTES = 256 << 10  # Compressed while still in the cache: 7% faster than 1 MiB, for 2% more bytes.
_TALLIED = ("status", "encoding", "encoding_source", "page_kind")
_FEW_VALUES = ["source", *(name for name, column in COLUMNS.items() if column.few_values)]


@dataclass(frozen=True)
class Workplace:
    """The folder that shards are committed to, and the mark of this run on its unfinished files."""

    storage: Storage
    folder: str
    owner: str

    def at(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def draft(self) -> str:
        return self.at(f".htmlmill-{self.owner}-{os.urandom(6).hex()}.tmp")

    def commit(self, draft: str, location: str, heartbeat: Heartbeat) -> None:
        with writing(self, draft), heartbeat.waiting():
            self.storage.delete(self.at(SUCCESS))
            self.storage.rename(draft, location)


class RowWriter:
    """Writes the rows of one or more shards, and counts them in their footers."""

    def __init__(self, file: BinaryIO, schema: pa.Schema, group_bytes: int) -> None:
        self._file, self._schema, self._group_bytes = pa.PythonFile(file, "w"), schema, group_bytes
        self.problems: dict[str, str] = {}
        self._parquet: pq.ParquetWriter | None = None
        self._footers: list[Footer] = []
        self._held: list[pa.RecordBatch] = []
        self._size = self._rows = 0
        self._tallies = defaultdict[str, Counter[str]](Counter)

    def write(self, batch: pa.RecordBatch) -> None:
        self._held.append(batch := conform(batch, self._schema))
        self._size += batch.get_total_buffer_size()
        self._rows += len(batch)
        for name in _TALLIED:
            self._tallies[name].update(count_values(batch[name]))
        if self._tallies["status"]["empty"] > self._tallies["empty"].total():
            outcomes = zip(batch["status"].to_pylist(), batch["error"].to_pylist(), strict=True)
            self._tallies["empty"].update(error for status, error in outcomes if status == "empty")
        if self._size >= self._group_bytes:
            self._flush()

    def end_shard(self, footer: Footer) -> None:
        """The rows since the last call are this footer's."""
        footer.rows, footer.layout = self._rows, schema_digest(self._schema)
        footer.counts = footer.counts | {name: dict(self._tallies[name]) for name in (*_TALLIED, "empty")}
        self._footers.append(footer)
        self._rows = 0
        self._tallies.clear()

    def close(self) -> None:
        self._flush()
        self._writer().add_key_value_metadata({FOOTER_KEY: encode(self._footers, self.problems, self._store)})
        self._writer().close()

    def _store(self, data: bytes) -> int:
        """Parquet readers pass over bytes that the footer does not point to."""
        offset: int = self._file.tell()
        self._file.write(data)
        return offset

    def abandon(self) -> None:
        if self._parquet:
            with suppress(OSError, pa.ArrowException):
                self._parquet.close()
            self._parquet.is_open = False  # Or its destructor would try again, and print the error.

    def _writer(self) -> pq.ParquetWriter:
        """Made on first use, when the size of the rows is known."""
        self._parquet = self._parquet or pq.ParquetWriter(
            self._file,
            self._schema,
            compression="zstd",
            compression_level=1,
            use_dictionary=_FEW_VALUES,
            write_statistics=["id", *_FEW_VALUES],
            write_page_checksum=True,
            data_page_size=_PAGE_BYTES,
            write_batch_size=max(1, sum(map(len, self._held)) * _PAGE_BYTES // (2 * self._size + 1)),
        )
        return self._parquet

    def _flush(self) -> None:
        table = pa.Table.from_batches(self._held, self._schema)
        if len(table):
            self._writer().write_table(table, row_group_size=len(table))
        self._held, self._size = [], 0


@contextmanager
def row_writer(
    place: Workplace, draft: str, schema: pa.Schema, heartbeat: Heartbeat, group_bytes: int = GROUP_BYTES
) -> Iterator[RowWriter]:
    with ExitStack() as last, writing(place, draft), place.storage.create(draft) as file:
        writer = RowWriter(file, schema, group_bytes)
        try:
            yield writer
            writer.close()
        except BaseException:
            writer.abandon()
            raise
        last.enter_context(heartbeat.waiting())
        try:  # It is about to replace the only other copy of its rows, so it must open as any reader would open it.
            read_document(file, draft)
        except Damaged as error:
            raise OSError(f"a file that was just written cannot be read back: {error}") from None


@contextmanager
def writing(place: Workplace, draft: str | None = None) -> Iterator[None]:
    """After a failure, removes the draft and says what an error of the file system means for the job."""
    try:
        yield
    except BaseException as error:
        if draft:
            with suppress(OSError):
                place.storage.delete(draft)
        if isinstance(error, OSError) and not isinstance(error, JobError):
            advice = "the finished shards are kept, and the same command carries on from them"
            raise JobError(f"cannot write to {place.folder}: {cause(error)}; {advice}") from None
        raise
