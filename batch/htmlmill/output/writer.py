"""Writes rows to a hidden file, which gets a shard's name only when it is whole and on disk."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from htmlmill.errors import JobError
from htmlmill.output.footer import Footer, encode, schema_digest
from htmlmill.records import Heartbeat
from htmlmill.rows.arrays import count_values
from htmlmill.rows.columns import COLUMNS
from htmlmill.rows.widening import conform
from htmlmill.sources.parquet_rows import FOOTER_KEY
from htmlmill.storage import Storage, cause

SUCCESS = "_SUCCESS"
_GROUP_BYTES = 16 << 20
_PAGE_BYTES = 256 << 10  # Compressed while still in the cache: 7% faster than 1 MiB, for 2% more bytes.
_TALLIED = ("status", "encoding", "encoding_source")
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

    def __init__(self, file: BinaryIO, schema: pa.Schema) -> None:
        self._file, self._schema = file, schema
        self._parquet: pq.ParquetWriter | None = None
        self._footers: list[Footer] = []
        self._held: list[pa.RecordBatch] = []
        self._size = self._rows = 0
        self._tallies = {name: Counter[str]() for name in _TALLIED}

    def write(self, batch: pa.RecordBatch) -> None:
        self._held.append(conform(batch, self._schema))
        self._size += batch.get_total_buffer_size()
        if self._size >= _GROUP_BYTES:
            self._flush()

    def end_shard(self, footer: Footer) -> None:
        """The rows since the last call are this footer's."""
        self._flush()
        footer.rows, footer.layout = self._rows, schema_digest(self._schema)
        footer.counts = footer.counts | {name: dict(tally) for name, tally in self._tallies.items()}
        self._footers.append(footer)
        self._rows = 0
        self._tallies = {name: Counter() for name in _TALLIED}

    def close(self) -> None:
        self._writer().add_key_value_metadata({FOOTER_KEY: encode(self._footers)})
        self._writer().close()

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
            self._rows += len(table)
            for name, tally in self._tallies.items():
                tally.update(count_values(pa.concat_arrays(table[name].chunks)))
        self._held, self._size = [], 0


@contextmanager
def row_writer(place: Workplace, draft: str, schema: pa.Schema, heartbeat: Heartbeat) -> Iterator[RowWriter]:
    with ExitStack() as last, writing(place, draft), place.storage.create(draft) as file:
        writer = RowWriter(file, schema)
        try:
            yield writer
            writer.close()
        except BaseException:
            writer.abandon()
            raise
        last.enter_context(heartbeat.waiting())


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
