"""The batches of an Arrow file or stream, by their number."""

import io
import mmap
from typing import Any

import pyarrow as pa

from htmlmill.options import Options
from htmlmill.sources.formats.parquet_types import with_wide_dictionaries
from htmlmill.sources.roles import is_needed
from htmlmill.sources.streams import Inflated, head_of, read_up_to
from htmlmill.sources.types import Source
from htmlmill.storage import Local

_FILE_MAGIC = b"ARROW1\0\0"
_ONE_THREAD = pa.ipc.IpcReadOptions(use_threads=False)


class _Exact(io.RawIOBase):
    """Arrow takes a short read for the end."""

    def __init__(self, stream: Inflated) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        return read_up_to(self._stream, size)


class Batches:
    """A plain local file is mapped, so that only the rows that are used are ever read."""

    def __init__(self, source: Source, options: Options) -> None:
        self._file, self._options = source.storage.open(source.location), options
        self._map: mmap.mmap | None = None
        self._reader: Any = None
        self._batch: Any = None
        try:
            self._is_file = head_of(self._file, len(_FILE_MAGIC)) == _FILE_MAGIC
            self._file.seek(0)
            self._stream = Inflated(self._file)
            if isinstance(source.storage, Local) and not self._stream.compressed:
                self._map = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
            self._rewind()
        except BaseException:
            self._file.close()
            raise

    def close(self) -> None:
        self._file.close()
        self._reader = self._batch = self._map = None

    def _rewind(self) -> None:
        self._batch = None
        self._index, mapped = -1, self._map and pa.py_buffer(self._map)
        if self._is_file and not self._stream.compressed:
            self._reader = pa.ipc.open_file(mapped or self._file, options=_ONE_THREAD)
        else:  # A file holds a stream behind its first bytes.
            self._stream.seek(len(_FILE_MAGIC) if self._is_file else 0)
            self._reader = pa.ipc.open_stream(mapped or _Exact(self._stream), options=_ONE_THREAD)
        schema = self._reader.schema
        self._columns = [index for index, name in enumerate(schema.names) if is_needed(name, self._options)]
        self.schema = with_wide_dictionaries(pa.schema(schema.field(it).remove_metadata() for it in self._columns))

    def get(self, index: int) -> pa.RecordBatch | None:
        """None past the last."""
        if isinstance(self._reader, pa.ipc.RecordBatchFileReader) and index != self._index:
            self._batch = None
            self._batch = self._reader.get_batch(index) if index < self._reader.num_record_batches else None
            self._index = index
        if index < self._index:
            self._rewind()
        while self._index < index:
            self._batch = None
            self._batch, self._index = next(self._reader, None), self._index + 1
        if self._batch is None:
            self._stream.check()
        return None if self._batch is None else self._batch.select(self._columns)

    def release(self) -> None:
        """Or every page of the file that has been read would count as this process's memory."""
        if self._map:
            self._map.madvise(mmap.MADV_DONTNEED)
