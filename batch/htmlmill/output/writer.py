"""The one Parquet writer. Shards, corpora and changes differ only in what their footers say."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from htmlmill.rows.casts import conform
from htmlmill.rows.columns import COLUMNS

GROUP_BYTES = 16 << 20
_PAGE_BYTES = 512 << 10  # Compressed while still in the cache: 3% faster than 1 MiB, for 0.5% more bytes.
_FEW_VALUES = ["source", "reason", "change", *(name for name, column in COLUMNS.items() if column.few_values)]
_MANY_BATCHES = 32  # Joining more than these in one row group is faster than writing them one by one.


class ParquetWriter:
    def __init__(self, file: BinaryIO, schema: pa.Schema, group_bytes: int) -> None:
        self._file, self._schema, self._group_bytes = pa.PythonFile(file, "w"), schema, group_bytes
        self._parquet: pq.ParquetWriter | None = None
        self._held: list[pa.RecordBatch] = []
        self._held_bytes = self.rows = 0

    def write(self, batch: pa.RecordBatch) -> None:
        self._held.append(batch)
        self._held_bytes += batch.get_total_buffer_size()
        self.rows += len(batch)
        if self._held_bytes >= self._group_bytes:
            self._flush()

    def end_rows(self) -> int:
        """Writes out the rows that are held, and returns the file's size so far."""
        self._flush()
        self._writer()
        return int(self._file.tell())

    def store(self, data: bytes) -> int:
        """Puts bytes after the rows, where Parquet readers pass over them, and says where."""
        offset = self.end_rows()
        self._file.write(data)
        return offset

    def close(self, key: bytes, value: str) -> None:
        self.end_rows()
        self._writer().add_key_value_metadata({key: value})
        self._writer().close()

    def abandon(self) -> None:
        if self._parquet:
            with suppress(OSError, ValueError, pa.ArrowException):
                self._parquet.close()
            self._parquet.is_open = False  # Or its destructor would try again, and print the error.

    def _writer(self) -> pq.ParquetWriter:
        """Arrow's writer. It is made on first use, when the size of the rows is known."""
        self._parquet = self._parquet or pq.ParquetWriter(
            self._file,
            self._schema,
            compression="zstd",
            compression_level=1,
            use_dictionary=_FEW_VALUES,
            write_statistics=["id", "page_key", *_FEW_VALUES],
            write_page_checksum=True,
            data_page_size=_PAGE_BYTES,
            write_batch_size=max(1, self.rows * _PAGE_BYTES // (2 * self._held_bytes + 1)),
        )
        return self._parquet

    def _flush(self) -> None:
        batches = [conform(batch, self._schema) for batch in _joined(self._held)]
        if rows := sum(map(len, batches)):
            self._writer().write_table(pa.Table.from_batches(batches, self._schema), row_group_size=rows)
        self._held, self._held_bytes = [], 0


def _joined(batches: list[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Neighbours with one schema as one batch, if there are many."""
    start = 0
    for stop in range(1, len(batches) + 1):
        if stop == len(batches) or not batches[stop].schema.equals(batches[start].schema, check_metadata=True):
            alike, start = batches[start:stop], stop
            if len(alike) > _MANY_BATCHES:
                alike = pa.Table.from_batches(alike).combine_chunks().to_batches()
            yield from alike


@contextmanager
def parquet_writer(file: BinaryIO, schema: pa.Schema, group_bytes: int = GROUP_BYTES) -> Iterator[ParquetWriter]:
    """Gives a writer, which the block must `close`. Otherwise the file is abandoned."""
    writer = ParquetWriter(file, schema, group_bytes)
    try:
        yield writer
    finally:
        writer.abandon()
