"""The files that tasks hand each other. Each appears whole, and writing one again does no harm."""

import os
import shutil
import struct
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import BinaryIO, TypeVar

import pyarrow as pa

from htmlmill.storage import Local, Storage
from htmlmill.storage.base import no_check

T = TypeVar("T")
U = TypeVar("U")

_OFFSET = struct.Struct("<Q")
_REMOTE_THREADS = 16


@dataclass(frozen=True)
class Scratch:
    storage: Storage
    folder: str
    may_spill: bool = True
    """Whether there may be more to compare than a database holds in memory."""
    has_room_for_copies: bool = False
    """Whether the columns that steps read are so small that a plain copy can spare later passes the unpacking."""

    @property
    def spill_folder(self) -> str:
        return self.folder if self.is_local and self.may_spill else ""

    @property
    def is_local(self) -> bool:
        return isinstance(self.storage, Local)

    def at(self, name: str) -> str:
        return f"{self.folder}/{name}"

    @contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        draft = self.at(f".{os.urandom(6).hex()}.tmp")
        with open(draft, "w+b") if self.is_local else self.storage.open_draft(draft) as file:
            yield file
            file.flush()
            if not self.is_local:
                self.storage.publish(file, draft, self.at(name), no_check)
        if self.is_local:  # It need not outlast a power cut, so it is not synced.
            os.replace(draft, self.at(name))

    def read(self, name: str, start: int = 0, size: int = -1) -> bytes:
        with self.storage.open(self.at(name)) as file:
            file.seek(start)
            return file.read(size)

    def write_pairs(self, name: str, pairs: list[tuple[pa.Array, pa.Array]]) -> None:
        """Writes pairs of arrays to one file.

        The arrays may differ in length, so each is stored as the one list of a column.
        """
        lists = [pa.LargeListArray.from_arrays([0, len(array)], array) for pair in pairs for array in pair]
        batch = pa.record_batch(lists, [str(position) for position in range(len(lists))])
        with self.writing(name) as file, pa.ipc.new_file(file, batch.schema) as writer:
            writer.write_batch(batch)

    def read_pairs(self, name: str, position: int) -> dict[int, tuple[pa.Array, pa.Array]]:
        """Pairs of arrays by their positions: the one that is asked for, and any others that cost nothing more."""
        if self.is_local:
            batch = pa.ipc.open_file(pa.memory_map(os.fsencode(self.at(name))).read_buffer()).get_batch(0)
        else:
            with self.storage.open(self.at(name)) as file:
                options = pa.ipc.IpcReadOptions(included_fields=[2 * position, 2 * position + 1], use_threads=False)
                batch = pa.ipc.open_file(file, options=options).get_batch(0)
        arrays = [column.values for column in batch.columns]
        first = 0 if self.is_local else position
        return dict(enumerate(zip(arrays[::2], arrays[1::2], strict=True), first))

    def write_segments(self, name: str, count: int, batches: Iterable[tuple[int, pa.RecordBatch]]) -> int:
        """Writes a file of `count` segments, which starts with their offsets. Returns the number of rows.

        The batches must come in the order of their segments' numbers.
        """
        sizes, rows = [0] * count, 0
        with self.writing(name) as file:
            start = (count + 1) * _OFFSET.size
            file.seek(start)
            for number, batch in batches:
                sizes[number] += file.write(batch.serialize())
                rows += len(batch)
            file.seek(0)
            file.write(b"".join(map(_OFFSET.pack, accumulate(sizes, initial=start))))
        return rows

    def read_segments(self, names: list[str], numbers: range, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        """These segments of each of the files."""

        def read(name: str) -> bytes:
            with self.storage.open(self.at(name)) as file:
                file.seek(numbers.start * _OFFSET.size)
                offsets = file.read((len(numbers) + 1) * _OFFSET.size)
                start, *_, stop = (offset for (offset,) in _OFFSET.iter_unpack(offsets))
                file.seek(start)
                return file.read(stop - start)

        for data in self._map(read, names):
            for message in pa.ipc.MessageReader.open_stream(pa.py_buffer(data)):
                yield pa.ipc.read_record_batch(message, schema)

    def remove(self, names: list[str]) -> None:
        list(self._map(self.storage.delete, list(map(self.at, names))))

    def clear(self) -> None:
        if self.is_local:
            shutil.rmtree(self.folder, ignore_errors=True)
        else:
            self.remove(self.storage.names(self.folder))

    def _map(self, function: Callable[[T], U], items: list[T]) -> Iterator[U]:
        """`map`, in threads for a remote store, which responds slowly but takes many requests at once."""
        if self.is_local:
            yield from map(function, items)
            return
        with ThreadPoolExecutor(_REMOTE_THREADS) as threads:
            for start in range(0, len(items), _REMOTE_THREADS):
                yield from threads.map(function, items[start : start + _REMOTE_THREADS])


@contextmanager
def scratch_in(storage: Storage, folder: str) -> Iterator[Scratch]:
    """Makes an empty scratch folder, and removes it afterwards.

    It lies in a folder that the caller has claimed, so what a killed call left can go.
    """
    scratch = Scratch(storage, folder)
    scratch.clear()
    if scratch.is_local:
        os.mkdir(scratch.folder, 0o700)
    try:
        yield scratch
    except KeyboardInterrupt:
        if scratch.is_local:  # A remote store may be what hangs.
            scratch.clear()
        raise
    except BaseException:
        with suppress(OSError):
            scratch.clear()
        raise
    scratch.clear()


@contextmanager
def temporary_scratch() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="htmlmill-") as folder:
        yield Scratch(Local(), folder)
