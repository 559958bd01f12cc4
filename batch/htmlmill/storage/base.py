"""What the job needs from a file system."""

from collections.abc import Callable, Iterator
from typing import BinaryIO, Literal, NamedTuple, Protocol

Check = Callable[[], None]
"""Runs just before a change takes effect, and again before each new try. It raises to call the change off."""


def no_check() -> None:
    pass


class Unreachable(OSError):
    """A remote store kept failing. That says nothing about the file, unlike the errors of parsers."""


class Entry(NamedTuple):
    location: str
    kind: Literal["file", "link", "folder", "special", "dangling", "unreadable"]
    """A `link` leads to a file. A `dangling` link leads nowhere, and an `unreadable` entry has an `error`."""
    size: int = 0
    mtime: int = 0
    ctime: int = 0
    """Differs after any rewrite: a file's change time, or a hash of an object's ETag. 0 if there is neither."""
    error: str = ""


class Storage(Protocol):
    def stat(self, location: str) -> Entry | None:
        """The entry at a location, or None if nothing is there."""

    def stat_file(self, location: str) -> Entry | None:
        """As `stat`, for a location that is known to be no folder. That saves a store some requests."""
        return self.stat(location)

    def is_unchanged(self, entry: Entry) -> bool:
        """Whether a file is still as it was found."""
        now = self.stat_file(entry.location)
        return now is not None and (now.size, now.mtime) == (entry.size, entry.mtime)

    def children(self, folder: str, start: str = "") -> list[Entry]:
        """The entries in a folder whose names begin with `start`."""

    def names(self, folder: str) -> list[str]:
        """The names in a folder. A missing folder has none."""

    def walk(self, folder: str, avoid: frozenset[str]) -> Iterator[Entry]:
        """Everything below a folder but folders, leaving out the locations to avoid and what is below them."""

    def open(self, location: str) -> BinaryIO:
        """Opens a file for reading. It is seekable."""

    def read(self, location: str, size: int) -> bytes:
        """The first bytes of a file."""

    def touch(self, location: str, before: Check = no_check) -> None:
        """Writes an empty file, which gets the present time by the storage's own clock."""

    def open_draft(self, draft: str) -> BinaryIO:
        """A new file on this machine, to write, read back and publish. `draft` is a hidden name that it may take."""

    def publish(self, file: BinaryIO, draft: str, location: str, before: Check) -> None:
        """Puts a draft in place of whatever is at the location, whole or not at all."""

    def make_folder(self, location: str) -> None: ...

    def delete(self, location: str, before: Check = no_check) -> None:
        """Deletes a file. A missing one is no error."""

    def sync(self, folder: str) -> None:
        """Makes the changes to a folder durable, so that no later one can overtake them."""

    def unfinished_uploads(self, prefix: str) -> list[tuple[str, Callable[[], None]]]:
        """Uploads that no listing shows and yet cost money, each with its location and a function that ends it."""
        return []
