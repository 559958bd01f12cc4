"""What all remote stores share: requests are tried again, reads resume, and an upload is read back."""

import errno
import io
import os
import random
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, BinaryIO, TypeVar

from htmlmill.storage.base import Check, Entry, Storage, Unreachable
from htmlmill.storage.sized import SizedFile

T = TypeVar("T")

READ_BYTES = 8 << 20  # Each read is a request, so reads are large.
CONNECT_SECONDS, SILENT_SECONDS = 10, 30
_PAUSES = (0.1, 0.2, 0.5, 1, 2, 4, 8)
_UPLOADS = 3
_TAIL_BYTES = 1 << 16


class Transient(Exception):
    """A request failed, and another try may not. Its message holds no credentials."""


class Refused(Unreachable):
    """The store has refused a request, and would refuse it again."""


def retry(call: Callable[[], T]) -> T:
    pauses = list(_PAUSES)
    while True:
        try:
            return call()
        except Transient as error:
            if not pauses:
                raise Unreachable(str(error)) from None
        # With jitter, so that workers that were throttled together do not retry together.
        time.sleep(pauses.pop(0) * random.uniform(0.75, 1.25))


def retry_checked(before: Check, change: Callable[[], object]) -> None:
    def attempt() -> None:
        before()
        change()

    retry(attempt)


def not_found() -> FileNotFoundError:
    return FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))


def http_error(status: int, message: str) -> Exception:
    """The exception for a store's error response. The caller deals with a missing file."""
    return Transient(message) if status in (408, 429) or (status >= 500 and status != 501) else Refused(message)


@dataclass(frozen=True)
class Remote(Storage):
    prefix: str
    """What all its locations begin with."""
    endpoint: str = field(repr=False)
    """The server, if it is not the usual one."""
    secrets: tuple[str, ...] = field(repr=False)
    _listed: dict[str, Entry] = field(default_factory=dict, init=False, repr=False, compare=False)
    """What `names` saw, until `stat` asks for it: a glob asks about every name that it matches."""

    def look_up(self, location: str) -> Entry | None:
        """Asks the store for an entry.

        A name may be both a file's and a folder's. The folder then wins, and `walk` gives the file as well.
        """
        raise NotImplementedError

    def upload(self, file: BinaryIO, draft: str, location: str, before: Check) -> None:
        """Uploads a file. The store must check what it receives against a checksum before it gives it the name."""
        raise NotImplementedError

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_listed": {}}

    def stat(self, location: str) -> Entry | None:
        return self._listed.pop(location, None) or self.look_up(location)

    def names(self, folder: str) -> list[str]:
        folders_last = sorted(self.children(folder), key=lambda entry: entry.kind == "folder")
        entries = {entry.location: entry for entry in folders_last}
        self._listed.update(entries)
        return [location.removeprefix(f"{folder}/") for location in entries]

    def open_draft(self, draft: str) -> BinaryIO:
        """A temporary file on this machine: the final name is not known yet, and an upload may have to start again."""
        return tempfile.TemporaryFile()

    def publish(self, file: BinaryIO, draft: str, location: str, before: Check) -> None:
        is_replaced = False
        for _ in range(_UPLOADS):
            with suppress(FileNotFoundError):  # The store no longer knows the upload, so it starts again.
                self.upload(file, draft, location, before)
                if self.holds(location, file):
                    return
                is_replaced = True
        if is_replaced:
            self.delete(location, before)
        raise Unreachable("the store does not give back what was uploaded")

    def holds(self, location: str, file: BinaryIO) -> bool:
        """Whether an object has this file's size and its end, where Parquet has its footer."""
        try:
            with self.open(location) as stored:
                return _tail(stored) == _tail(file)
        except FileNotFoundError:
            return False

    def make_folder(self, location: str) -> None:
        """Does nothing: in a store, a folder exists while it holds something."""

    def sync(self, folder: str) -> None:
        """Does nothing: in a store, a change is durable once its call has returned."""


def files_outside(avoid: frozenset[str], entries: Iterable[Entry]) -> Iterator[Entry]:
    below = tuple(f"{location}/" for location in avoid)
    return (entry for entry in entries if entry.kind == "file" and not f"{entry.location}/".startswith(below))


def _tail(file: BinaryIO) -> tuple[int, bytes]:
    size = file.seek(0, os.SEEK_END)
    file.seek(max(0, size - _TAIL_BYTES))
    return size, file.read(_TAIL_BYTES)


def ranged_file(size: int, fetch: Callable[[int, int], bytes]) -> BinaryIO:
    """A seekable file that reads through `fetch`, which takes a position and a length."""
    return io.BufferedReader(_RangedFile(size, fetch), 1 << 16)


class _RangedFile(SizedFile):
    """Reads by position, so that a dropped connection costs one request. Reads grow while they follow each other."""

    def __init__(self, size: int, fetch: Callable[[int, int], bytes]) -> None:
        super().__init__(size)
        self._fetch_range, self._start, self._block = fetch, 0, b""

    def readinto(self, buffer: Any) -> int:
        offset = self._position - self._start
        if not 0 <= offset < len(self._block):
            ahead = min(4 * len(self._block), READ_BYTES) if offset == len(self._block) else 0
            size = min(max(len(buffer), ahead), self._size - self._position)
            if size <= 0:
                return 0
            self._block = retry(lambda: self._fetch(size))
            self._start, offset = self._position, 0
        data = memoryview(self._block)[offset : offset + len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _fetch(self, size: int) -> bytes:
        data = self._fetch_range(self._position, size)
        if len(data) != size:
            raise Transient("the store sent another length than was asked for")
        return data
