"""Any range of a Parquet file's rows, in small batches whatever its row groups are like."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import accumulate
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from htmlmill.sources.types import BATCH_BYTES, BATCH_ROWS, Damaged
from htmlmill.storage import Storage

FOOTER_KEY = b"htmlmill"
CORPUS_KEY = b"htmlmill.curate"
"""The keys in the metadata of the files that `run` writes, and that `curate` and `diff` do."""
ANY_FOOTER = {"thrift_string_size_limit": 2**31 - 1}
"""The setting for reading a footer of any size. Arrow would refuse one of over 100 MB."""
_SETTINGS = {"pre_buffer": False, "buffer_size": 1 << 20, "page_checksum_verification": True, **ANY_FOOTER}
MAX_STEP = 64  # Rows in one read. The next rows may be far larger than the last, and nothing says so beforehand.


class FileRows:
    """A Parquet file that gives any range of rows, fastest when each range starts at or after the last one's end."""

    def __init__(self, file: IO[bytes], columns: list[str] | None = None, step: int = MAX_STEP, **more: Any) -> None:
        """`more` are further settings of `ParquetFile`."""
        self.file = pq.ParquetFile(file, **_SETTINGS, **more)
        metadata = self.file.metadata
        self.groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        self.starts = [0, *accumulate(group.num_rows for group in self.groups)]
        self._columns, self._max_step = columns, step
        schema = self.file.schema_arrow
        types = schema.types if columns is None else [schema.field(name).type for name in columns]
        self._categorical = [index for index, kind in enumerate(types) if pa.types.is_dictionary(kind)]
        self._reads: Iterator[pa.RecordBatch] | None = None
        self._position, self._step = 0, 1

    def batches(self, start: int, stop: int, on_skip: Callable[[], None] = lambda: None) -> Iterator[pa.RecordBatch]:
        group = bisect_right(self.starts, start) - 1
        if start < stop and (self._reads is None or not self.starts[group] <= self._position <= start):
            self._reads = self.file.iter_batches(1, range(group, len(self.groups)), self._columns, use_threads=False)
            self._position, self._step = self.starts[group], 1
        while self._position < start < stop:
            self._read(start)
            on_skip()
        held: list[pa.RecordBatch] = []
        size, first = 0, start
        while start < stop and self._position < stop:
            batch, batch_size = self._read(stop)
            held.append(batch)
            size += batch_size
            if size >= BATCH_BYTES // 2 or self._position - first >= BATCH_ROWS or self._position == stop:
                yield batch if len(held) == 1 else pa.concat_batches(held)
                held, size, first = [], 0, self._position

    def _read(self, stop: int) -> tuple[pa.RecordBatch, int]:
        """The next rows and their bytes.

        The footer's sizes count a repeated value once, so the size of this read sets the length of the next.
        """
        self.file.reader.set_batch_size(min(self._step, stop - self._position))
        if self._reads is None or (batch := next(self._reads, None)) is None:
            raise Damaged("it holds fewer rows than its footer says")
        size = batch.get_total_buffer_size()
        self._position += len(batch)
        row_bytes = size / len(batch)
        budget, most = BATCH_BYTES, self._max_step
        # A categorical column brings its whole dictionary with every read, however few the rows.
        dictionaries = [batch.column(index).dictionary for index in self._categorical]
        if (shared := sum(dictionary.nbytes for dictionary in dictionaries)) > BATCH_BYTES // 64:
            mean_values = sum(dictionary.nbytes / max(len(dictionary), 1) for dictionary in dictionaries)
            row_bytes += mean_values - shared / len(batch)
            budget, most = min(BATCH_BYTES + shared, 4 * BATCH_BYTES), max(most, BATCH_ROWS)
        self._step = max(1, min(2 * self._step, most, int(budget / max(row_bytes, 1))))
        return batch, size


class Rows(FileRows):
    def __init__(self, storage: Storage, location: str, columns: list[str] | None = None, step: int = MAX_STEP) -> None:
        with ExitStack() as stack:
            super().__init__(stack.enter_context(storage.open(location)), columns, step)
            self.close = stack.pop_all().close
