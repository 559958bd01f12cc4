"""S3 and Arrow's other file systems. Every call is retried, and credentials stay inside the file system object."""

import io
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, BinaryIO, TypeVar
from urllib.parse import parse_qsl, quote, unquote

import pyarrow as pa
from pyarrow import fs

from htmlmill.errors import UsageError
from htmlmill.storage.base import Entry, Unreachable

T = TypeVar("T")

_PAUSES = (0.1, 0.5, 2.0, 5.0)
_READ_BYTES = 8 << 20  # Each read is a request, so reads are large.
_REFUSED = re.compile("ACCESS_DENIED|INVALID_ACCESS_KEY|SIGNATURE_DOES_NOT_MATCH|NO_SUCH_BUCKET|PERMISSION_DENIED")
# A secret key may hold a slash, so the user part ends at the @. A port number does not start one, but S3 has no ports.
_URI = re.compile(
    r"(?P<scheme>(?P<s3>[sS]3)|[^:]+)://(?:(?P<user>[^/@:]*(?::(?(s3)|(?!\d+/))[^@]*)?)@)?"
    r"(?P<host>[^/?]*)(?P<key>[^?]*)(?P<query>.*)",
    re.S,
)


def connect(uri: str) -> tuple["Remote", str]:
    """The key is taken as typed, as cloud command-line tools take it: it may hold spaces, # and %."""
    parts = _URI.fullmatch(uri)
    assert parts
    scheme, words = parts["scheme"].lower(), [unquote(word) for word in (parts["user"] or "").split(":", 1)]
    user = ":".join(quote(word, safe="") for word in words) + "@" if parts["user"] else ""
    settings = parse_qsl(parts["query"][1:])
    secrets = [*words, *(quote(word, safe="") for word in words)]
    secrets += [value for name, value in settings if re.search("key|secret|token|password|sig", name.lower())]
    prefix = f"{scheme}://{parts['host']}"
    location = prefix + re.sub("/+", "/", parts["key"]).rstrip("/")
    if scheme in ("http", "https"):
        raise UsageError(f"{location}: htmlmill does not fetch pages; save them first, for example with wget")
    try:
        system, root = fs.FileSystem.from_uri(f"{scheme}://{user}{parts['host']}/{parts['query']}")
    except (OSError, ValueError, ImportError, pa.ArrowException) as error:
        raise UsageError(f"cannot open {location}: {_scrub(error, secrets)}") from None
    return Remote(prefix, system, root.rstrip("/"), tuple(secrets)), location


@dataclass(frozen=True)
class Remote:
    prefix: str
    system: Any = field(repr=False, compare=False)
    root: str
    secrets: tuple[str, ...] = field(repr=False)

    def stat(self, location: str) -> Entry | None:
        info = self.retry(lambda: self.system.get_file_info(self._path(location)))
        return None if info.type == fs.FileType.NotFound else self._entry(info)

    def names(self, folder: str) -> list[str]:
        return [info.base_name for info in self._list(folder, recursive=False)]

    def walk(self, folder: str, avoid: frozenset[str]) -> Iterator[Entry]:
        below = tuple(f"{location}/" for location in avoid)
        for entry in map(self._entry, self._list(folder, recursive=True)):
            if entry.kind == "file" and not f"{entry.location}/".startswith(below):
                yield entry

    def open(self, location: str) -> BinaryIO:
        return io.BufferedReader(_RetryingFile(self, self._path(location)), 1 << 16)

    def read(self, location: str, size: int) -> bytes:
        with self.open(location) as file:
            return file.read(size)

    @contextmanager
    def create(self, location: str) -> Iterator[BinaryIO]:
        """The file is written on this machine first, so that a failed upload can start again."""

        def upload() -> None:
            spool.seek(0)
            with self.system.open_output_stream(self._path(location), compression=None) as stream:
                shutil.copyfileobj(spool, stream, _READ_BYTES)

        with tempfile.TemporaryFile() as spool:
            yield spool
            self.retry(upload)

    def make_folder(self, location: str) -> None:
        self.retry(lambda: self.system.create_dir(self._path(location)))

    def rename(self, old: str, new: str) -> None:
        try:
            self.retry(lambda: self.system.move(self._path(old), self._path(new)))
        except OSError:
            if self.stat(old) or not self.stat(new):  # Otherwise the move was made and only its answer was lost.
                raise

    def delete(self, location: str) -> None:
        with suppress(FileNotFoundError):
            self.retry(lambda: self.system.delete_file(self._path(location)))

    def sync(self, folder: str) -> None:
        """A call that has returned is durable."""

    def retry(self, call: Callable[[], T]) -> T:
        pauses = list(_PAUSES)
        while True:
            try:
                return _interruptibly(call)
            except FileNotFoundError:
                raise FileNotFoundError(2, "No such file or directory") from None
            except (OSError, pa.ArrowException) as error:
                if not pauses or not isinstance(error, OSError) or _REFUSED.search(str(error)):
                    raise Unreachable(_scrub(error, self.secrets)) from None
            time.sleep(pauses.pop(0))

    def _list(self, folder: str, recursive: bool) -> list[Any]:
        selector = fs.FileSelector(self._path(folder), allow_not_found=True, recursive=recursive)
        return self.retry(lambda: list(self.system.get_file_info(selector)))

    def _path(self, location: str) -> str:
        return self.root + location.removeprefix(self.prefix)

    def _entry(self, info: Any) -> Entry:
        location = self.prefix + info.path.removeprefix(self.root)
        if info.type == fs.FileType.Directory:
            return Entry(location, "folder")
        return Entry(location, "file", info.size, info.mtime_ns or 0)


class _RetryingFile(io.RawIOBase):
    """Reads by position, so that a dropped connection costs one request. Reads grow while they follow each other."""

    def __init__(self, storage: Remote, path: str) -> None:
        self._storage = storage
        self._file = storage.retry(lambda: storage.system.open_input_file(path))
        self._size: int = self._file.size()
        self._position = self._start = 0
        self._block = b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        offset = self._position - self._start
        if not 0 <= offset < len(self._block):
            ahead = min(4 * len(self._block), _READ_BYTES) if offset == len(self._block) else 0
            size = min(max(len(buffer), ahead), self._size - self._position)
            if size <= 0:
                return 0
            self._block, self._start, offset = self._storage.retry(lambda: self._fetch(size)), self._position, 0
        data = memoryview(self._block)[offset : offset + len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _fetch(self, size: int) -> bytes:
        data: bytes = self._file.read_at(size, self._position)
        if len(data) < size:
            raise OSError("the connection ended early")
        return data


def _interruptibly(call: Callable[[], T]) -> T:
    """Arrow can wait minutes for a silent server and sees no signals meanwhile, so another thread does the waiting."""
    future = Future[T]()

    def work() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future.result()


def _scrub(error: BaseException, secrets: list[str] | tuple[str, ...]) -> str:
    message = str(error)
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        message = message.replace(secret, "***")
    return message
