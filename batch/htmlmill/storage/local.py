"""Files on this machine. Python's own calls serve, because Arrow's cannot name a file whose name is not UTF-8."""

import errno
import io
import os
import stat
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, BinaryIO

from htmlmill.storage.base import Check, Entry, Storage, no_check

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_VERSION_CONTROL = {".git", ".hg", ".svn"}
_EAGER_BYTES = 1 << 20


class _EagerFile(io.FileIO):
    """A file that starts writeback while it is being written, so that the sync at its end has little to wait for."""

    _sent = 0

    def write(self, data: "ReadableBuffer", /) -> int:
        size = super().write(data)
        if sys.platform == "linux" and (unsent := self.tell() - self._sent) >= _EAGER_BYTES:
            # On pages that are still dirty, this advice starts their writing and leaves them in the cache.
            with suppress(OSError):
                os.posix_fadvise(self.fileno(), self._sent, unsent, os.POSIX_FADV_DONTNEED)
            self._sent += unsent
        return size


@dataclass(frozen=True)
class Local(Storage):
    def stat(self, location: str) -> Entry | None:
        entry = _entry(location, os.path.islink(location))
        return None if entry.kind == "dangling" else entry

    def children(self, folder: str, start: str = "") -> list[Entry]:
        found = (self.stat(os.path.join(folder, name)) for name in self.names(folder) if name.startswith(start))
        return list(filter(None, found))

    def names(self, folder: str) -> list[str]:
        try:
            return os.listdir(folder)
        except FileNotFoundError:
            return []

    def walk(self, folder: str, avoid: frozenset[str]) -> Iterator[Entry]:
        """Everything below a folder but folders.

        Links to folders are followed last, so that a folder is listed once, under its own name where it has one.
        """
        seen = set(avoid)
        queue = deque([(folder, os.path.realpath(folder))])
        while queue:
            current, real = queue.popleft()
            if real in seen:
                continue
            seen.add(real)
            try:
                children = sorted(os.scandir(current), key=lambda child: child.name)
            except OSError as error:
                yield Entry(current, "unreadable", error=error.strerror or "")
                continue
            for child in children:
                entry = _entry(child.path, child.is_symlink())
                if entry.kind != "folder":
                    if child.path not in avoid:
                        yield entry
                elif not child.is_symlink():
                    if child.name not in _VERSION_CONTROL:
                        queue.appendleft((child.path, os.path.join(real, child.name)))
                else:
                    # A link to a folder above the input is a loop, and would draw in the input's neighbours.
                    target = os.path.realpath(child.path)
                    if not folder.startswith(target.rstrip("/") + "/"):
                        queue.append((child.path, target))

    def open(self, location: str) -> BinaryIO:
        return open(location, "rb")

    def read(self, location: str, size: int) -> bytes:
        descriptor = os.open(location, os.O_RDONLY)  # Half the system calls of open(), which counts on small files.
        try:
            data = os.read(descriptor, size)
            while len(data) < size and (more := os.read(descriptor, size - len(data))):
                data += more
            return data
        finally:
            os.close(descriptor)

    def touch(self, location: str, before: Check = no_check) -> None:
        before()
        with open(location, "wb") as file:
            with suppress(OSError):  # Not every file system counts emptying an empty file as a change.
                os.utime(file.fileno())
            os.fsync(file.fileno())

    def open_draft(self, draft: str) -> BinaryIO:
        return io.BufferedRandom(_EagerFile(draft, "w+"))

    def publish(self, file: BinaryIO, draft: str, location: str, before: Check) -> None:
        file.flush()
        os.fsync(file.fileno())
        file.close()  # Some network file systems cannot rename an open file.
        before()
        os.replace(draft, location)

    def make_folder(self, location: str) -> None:
        os.makedirs(location, exist_ok=True)

    def delete(self, location: str, before: Check = no_check) -> None:
        before()
        with suppress(FileNotFoundError):
            os.unlink(location)

    def sync(self, folder: str) -> None:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # Some network file systems cannot sync a folder.
                raise
        finally:
            os.close(descriptor)


def _entry(path: str, is_link: bool) -> Entry:
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return Entry(path, "dangling")
    except OSError as error:
        return Entry(path, "special" if error.errno == errno.ELOOP else "unreadable", error=error.strerror or "")
    if stat.S_ISREG(status.st_mode):
        return Entry(path, "link" if is_link else "file", status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return Entry(path, "folder" if stat.S_ISDIR(status.st_mode) else "special")
