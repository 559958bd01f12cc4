"""Google Cloud Storage, and the other file systems that Arrow knows, such as HDFS."""

import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import IO, Any, BinaryIO, TypeVar
from urllib.parse import quote

import pyarrow as pa
from pyarrow import fs

from htmlmill.errors import UsageError
from htmlmill.storage.base import Check, Entry, Unreachable, no_check
from htmlmill.storage.remote import (
    READ_BYTES,
    Refused,
    Remote,
    Transient,
    files_outside,
    not_found,
    ranged_file,
    retry,
    retry_checked,
)
from htmlmill.storage.uri import Uri, scrub

T = TypeVar("T")

_BETWEEN_NAMES = re.compile(r"(?<=[^/])/")
_REFUSED = re.compile("PERMISSION_DENIED|Permission denied")


def open_store(uri: Uri) -> tuple["ArrowStore", str]:
    prefix = f"{uri.scheme}://{uri.host}"
    user = ":".join(quote(word, safe="") for word in (uri.user, uri.password) if word)
    login = f"{user}@" if user else ""
    query = f"?{uri.query}" if uri.query else ""
    address = f"{uri.scheme}://{login}{uri.host}/{query}"
    try:
        system, root = fs.FileSystem.from_uri(address)
    except (OSError, ValueError, ImportError, pa.ArrowException) as error:
        raise UsageError(f"cannot open {prefix}{uri.path}: {scrub(error, uri.secrets)}") from None
    endpoint = uri.settings.get("endpoint_override", "")
    return ArrowStore(prefix, endpoint, uri.secrets, system, root.rstrip("/")), uri.path


@dataclass(frozen=True)
class ArrowStore(Remote):
    system: Any = field(repr=False, compare=False)
    root: str

    def look_up(self, location: str) -> Entry | None:
        entry = self.stat_file(location)
        if entry and entry.kind == "file" and self._is_bucket and self.children(location):
            return Entry(location, "folder")
        return entry

    def stat_file(self, location: str) -> Entry | None:
        info = retry(lambda: self._call(self.system.get_file_info, self._path(location)))
        return None if info.type == fs.FileType.NotFound else self._entry(info)

    def children(self, folder: str, start: str = "") -> list[Entry]:
        entries = set()
        # In a bucket Arrow lists only the folders that have a marker, so the others are taken from the names below.
        for entry in map(self._entry, self._list(folder, recursive=self._is_bucket)):
            name, *below = _BETWEEN_NAMES.split(entry.location.removeprefix(f"{folder}/"), maxsplit=1)
            if name.startswith(start):
                entries.add(Entry(f"{folder}/{name}", "folder") if below else entry)
        return sorted(entries)

    def walk(self, folder: str, avoid: frozenset[str]) -> Iterator[Entry]:
        if (own := self.stat_file(folder)) and own.size:
            yield own
        yield from files_outside(avoid, map(self._entry, self._list(folder, recursive=True)))

    def open(self, location: str) -> BinaryIO:
        file, version = self._open(location)
        if not version:
            return ranged_file(file.size(), lambda position, size: self._call(file.read_at, size, position))
        copy = _unpacked(self, location, version)
        return ranged_file(copy.tell(), lambda position, size: os.pread(copy.fileno(), size, position))

    def read(self, location: str, size: int) -> bytes:
        file, version = self._open(location)
        if version:
            return retry(lambda: b"".join(self.chunks(location, size)))
        return ranged_file(file.size(), lambda position, size: self._call(file.read_at, size, position)).read(size)

    def chunks(self, location: str, size: int) -> Iterator[bytes]:
        """An object's first bytes, in one request and whatever size it is listed with."""
        stream = self._call(lambda: self.system.open_input_stream(self._path(location), compression=None))
        while size > 0 and (chunk := self._call(stream.read, min(size, READ_BYTES))):
            size -= len(chunk)
            yield chunk

    def _open(self, location: str) -> tuple[Any, str]:
        """Opens an object, and also gives its version if Google serves it decompressed.

        Its size is then unknown, and ranges are ignored.
        """
        file = retry(lambda: self._call(self.system.open_input_file, self._path(location)))
        facts = self._call(file.metadata) if self._is_bucket else {}
        return file, repr(facts) if b"gzip" in facts.get("Content-Encoding", b"").lower() else ""

    def touch(self, location: str, before: Check = no_check) -> None:
        retry_checked(before, lambda: self._call(lambda: self._stream(location).close()))

    def upload(self, file: BinaryIO, draft: str, location: str, before: Check) -> None:
        """Uploads under a hidden name and then renames, because Arrow completes an upload even if it is broken off."""

        def send() -> None:
            file.seek(0)
            with self._stream(draft) as stream:
                shutil.copyfileobj(file, stream, READ_BYTES)

        try:
            retry(lambda: self._call(send))
            if not self.holds(draft, file):
                raise Unreachable("the store does not give back what was uploaded")
            retry_checked(before, lambda: self._call(self.system.move, self._path(draft), self._path(location)))
        except OSError:
            with suppress(OSError):
                self.delete(draft)
            raise

    def delete(self, location: str, before: Check = no_check) -> None:
        with suppress(FileNotFoundError):
            retry_checked(before, lambda: self._call(self.system.delete_file, self._path(location)))

    @property
    def _is_bucket(self) -> bool:
        return bool(self.system.type_name == "gcs")

    def _call(self, function: Callable[..., T], *arguments: Any) -> T:
        try:
            return _interruptibly(lambda: function(*arguments))
        except FileNotFoundError:
            raise not_found() from None
        except (OSError, pa.ArrowException) as error:
            is_final = (
                isinstance(error, PermissionError) or not isinstance(error, OSError) or _REFUSED.search(str(error))
            )
            raise (Refused if is_final else Transient)(scrub(error, self.secrets)) from None

    def _stream(self, location: str) -> Any:
        return self.system.open_output_stream(self._path(location), compression=None)

    def _list(self, folder: str, recursive: bool) -> list[Any]:
        selector = fs.FileSelector(self._path(folder), allow_not_found=True, recursive=recursive)
        return list(retry(lambda: self._call(self.system.get_file_info, selector)))

    def _path(self, location: str) -> str:
        return self.root + location.removeprefix(self.prefix)

    def _entry(self, info: Any) -> Entry:
        location = self.prefix + info.path.removeprefix(self.root)
        if info.type == fs.FileType.Directory:
            return Entry(location, "folder")
        return Entry(location, "file", info.size, info.mtime_ns or 0)


@lru_cache(maxsize=1)  # A table is opened again for each of its pieces.
def _unpacked(store: ArrowStore, location: str, version: str) -> IO[bytes]:
    def download() -> IO[bytes]:
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        copy.writelines(store.chunks(location, sys.maxsize))
        copy.flush()
        return copy

    return retry(download)


def _interruptibly(call: Callable[[], T]) -> T:
    """Makes a call in another thread, because Arrow can wait minutes for a silent server and sees no signals then."""
    future = Future[T]()

    def work() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future.result()
