"""Writes rows and their footer to a draft."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from htmlmill.output.commit import Draft
from htmlmill.output.footer import Footer, schema_digest
from htmlmill.output.shards import read_document
from htmlmill.output.versions import encode
from htmlmill.records import Heartbeat
from htmlmill.rows.arrays import count_values
from htmlmill.rows.casts import conform
from htmlmill.rows.columns import COLUMNS
from htmlmill.sources.parquet_rows import FOOTER_KEY
from htmlmill.sources.types import Damaged

GROUP_BYTES = 16 << 20
_PAGE_BYTES = 512 << 10  # Compressed while still in the cache: 3% faster than 1 MiB, for 0.5% more bytes.
_TALLIED = ("status", "encoding", "encoding_source", "page_kind")
_FEW_VALUES = ["source", *(name for name, column in COLUMNS.items() if column.few_values)]


class RowWriter:
    """Writes the rows of one or more shards, and counts them in their footers."""

    def __init__(self, file: BinaryIO, schema: pa.Schema, group_bytes: int) -> None:
        self._file, self._schema, self._group_bytes = pa.PythonFile(file, "w"), schema, group_bytes
        self.problems: dict[str, str] = {}
        self._parquet: pq.ParquetWriter | None = None
        self._footers: list[Footer] = []
        self._held: list[pa.RecordBatch] = []
        self._size = self._rows = self._usable = 0
        self._tallies = defaultdict[str, Counter[str]](Counter)

    def write(self, batch: pa.RecordBatch) -> None:
        self._held.append(batch := conform(batch, self._schema))
        self._size += batch.get_total_buffer_size()
        self._rows += len(batch)
        counts = {name: count_values(batch[name]) for name in _TALLIED}
        for name, values in counts.items():
            self._tallies[name].update(values)
        self._usable += counts["status"]["ok"] if counts["page_kind"].keys() <= {"content"} else _count_usable(batch)
        if self._tallies["status"]["empty"] > self._tallies["empty"].total():
            outcomes = zip(batch["status"].to_pylist(), batch["error"].to_pylist(), strict=True)
            self._tallies["empty"].update(error for status, error in outcomes if status == "empty")
        if self._size >= self._group_bytes:
            self._flush()

    def end_shard(self, footer: Footer) -> None:
        """The rows since the last call are this footer's."""
        footer.rows, footer.usable, footer.layout = self._rows, self._usable, schema_digest(self._schema)
        footer.counts = footer.counts | {name: dict(self._tallies[name]) for name in (*_TALLIED, "empty")}
        self._footers.append(footer)
        self._rows = self._usable = 0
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


def _count_usable(batch: pa.RecordBatch) -> int:
    """Rows from release 0.1.0 have no kind."""
    outcomes = zip(batch["status"].to_pylist(), batch["page_kind"].to_pylist(), strict=True)
    return sum(status == "ok" and kind in ("content", None) for status, kind in outcomes)


@contextmanager
def row_writer(
    draft: Draft, schema: pa.Schema, heartbeat: Heartbeat, group_bytes: int = GROUP_BYTES
) -> Iterator[RowWriter]:
    with draft.writing() as file:
        writer = RowWriter(file, schema, group_bytes)
        try:
            yield writer
            writer.close()
        except BaseException:
            writer.abandon()
            raise
        try:  # It is about to replace the only other copy of its rows, so it must open as any reader would open it.
            with heartbeat.waiting():
                read_document(file, draft.location)
        except Damaged as error:
            raise OSError(f"a file that was just written cannot be read back: {error}") from None
