"""Files and folders on top of a flat list of keys, as S3 and Azure Blob Storage keep one.

A key is any text. It may hold `//` or `..`, end in a slash, or be the start of other keys. Arrow's file systems refuse
or lose such keys and cannot call an upload off, so these two stores are reached through their makers' clients.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import BinaryIO, TypeVar

from htmlmill.storage.base import Check, Entry, no_check
from htmlmill.storage.remote import Refused, Remote, files_outside, ranged_file, retry, retry_checked

T = TypeVar("T")

PART_BYTES = 16 << 20
_MAX_PARTS = 10_000  # S3's limit.
_PARTS_AT_ONCE = 4


@dataclass(frozen=True)
class ObjectStore(Remote):
    # A store provides these. Each makes one request, but for the last.

    def list_page(self, start: str, recursive: bool, size: int, token: str) -> tuple[list[Entry], str]:
        """One page of the entries that begin with `start`, and the token for more. A folder's ends in a slash."""
        raise NotImplementedError

    def head(self, location: str) -> Entry:
        raise NotImplementedError

    def get(self, location: str, position: int, size: int) -> bytes:
        raise NotImplementedError

    def put(self, location: str, data: bytes) -> None:
        raise NotImplementedError

    def remove(self, location: str) -> None:
        raise NotImplementedError

    def upload_in_parts(self, file: BinaryIO, location: str, before: Check) -> None:
        raise NotImplementedError

    def look_up(self, location: str) -> Entry | None:
        """Finds an entry by listing, as `walk` does: some stores give other times and ETags in a response to HEAD."""
        try:
            return Entry(location, "folder") if self._first(f"{location}/") else self._as_listed(location)
        except Refused:  # One may be allowed to read a file and not to list it.
            with suppress(Refused):  # A response to HEAD has no body to give the reason.
                if location != self.prefix and (entry := self.stat_file(location)):
                    return entry
            raise

    def stat_file(self, location: str) -> Entry | None:
        try:
            return retry(lambda: self.head(location))
        except FileNotFoundError:
            return None

    def is_unchanged(self, entry: Entry) -> bool:
        if self.stat_file(entry.location) == entry:
            return True
        try:
            return self._as_listed(entry.location) == entry
        except Refused:
            return False

    def children(self, folder: str, start: str = "") -> list[Entry]:
        """A folder's entries. As in a path, a second slash makes no folder: `a//b` is in `a`, under the name `/b`."""
        entries: dict[str, Entry] = {}
        for entry in self._list(f"{folder}/{start}", recursive=False):
            name = entry.location.removeprefix(f"{folder}/")
            if entry.kind == "file":
                entries.setdefault(entry.location, entry)
            elif name.strip("/"):
                entries[entry.location[:-1]] = Entry(entry.location[:-1], "folder")
            elif name != start:
                entries |= {entry.location: entry for entry in self.children(folder, name)}
        return list(entries.values())

    def walk(self, folder: str, avoid: frozenset[str]) -> Iterator[Entry]:
        """The files below a folder. A mirror may hold both `docs` and `docs/a.html`, and the first then counts too."""
        with suppress(Refused):
            if (own := self._as_listed(folder)) and own.size:
                yield own
        yield from files_outside(avoid, self._list(f"{folder}/", recursive=True))

    def open(self, location: str) -> BinaryIO:
        return ranged_file(retry(lambda: self.head(location)).size, partial(self.get, location))

    def read(self, location: str, size: int) -> bytes:
        return retry(lambda: self.get(location, 0, size))

    def touch(self, location: str, before: Check = no_check) -> None:
        retry_checked(before, lambda: self.put(location, b""))

    def upload(self, file: BinaryIO, draft: str, location: str, before: Check) -> None:
        """Uploads straight to the final name. The store shows the old object until it has the whole new one."""
        if file.seek(0, os.SEEK_END) > PART_BYTES:
            self.upload_in_parts(file, location, before)
        else:
            file.seek(0)
            retry_checked(before, partial(self.put, location, file.read()))

    def delete(self, location: str, before: Check = no_check) -> None:
        with suppress(FileNotFoundError):
            retry_checked(before, lambda: self.remove(location))

    def entry(self, location: str, size: int, modified: datetime, etag: str) -> Entry:
        """An object's entry.

        Times are cut to the seconds that HEAD gives, and the ETag tells versions within one apart.
        """
        if location.endswith("/") and not size:
            return Entry(location, "folder")
        version = hashlib.blake2b(etag.removeprefix("W/").strip('"').encode(), digest_size=6).digest()
        return Entry(location, "file", size, int(modified.timestamp()) * 10**9, int.from_bytes(version))

    def _as_listed(self, location: str) -> Entry | None:
        entry = self._first(location) if location != self.prefix else None
        if entry and entry.location == f"{location}/":
            return Entry(location, "folder")
        return entry if entry and entry.location == location else None

    def _first(self, start: str) -> Entry | None:
        return next(self._list(start, recursive=True, page_size=1), None)

    def _list(self, start: str, recursive: bool, page_size: int = 1000) -> Iterator[Entry]:
        token = ""
        while True:
            entries, token = retry(partial(self.list_page, start, recursive, page_size, token))
            yield from entries
            if not token:
                return


def send_parts(file: BinaryIO, send: Callable[[int, bytes], T]) -> list[T]:
    """Calls `send` with each part's number, from 1, and its bytes. Only a few parts are in memory at a time."""
    size = file.seek(0, os.SEEK_END)
    step = max(PART_BYTES, -(-size // _MAX_PARTS))

    def send_part(position: int) -> T:
        return retry(partial(send, 1 + position // step, os.pread(file.fileno(), step, position)))

    threads = ThreadPoolExecutor(_PARTS_AT_ONCE)
    try:
        return list(threads.map(send_part, range(0, size, step)))
    finally:
        threads.shutdown(cancel_futures=True)


def md5(data: bytes) -> bytes:
    """The MD5 digest, the one checksum that every store checks an upload against."""
    return hashlib.md5(data, usedforsecurity=False).digest()
