"""What the job needs from a file system."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import BinaryIO, Literal, NamedTuple, Protocol


class Unreachable(OSError):
    """A remote store kept failing. That says nothing about the file, unlike the errors of parsers."""


class Entry(NamedTuple):
    location: str
    kind: Literal["file", "link", "folder", "special", "dangling", "unreadable"]
    """A `link` leads to a file. A `dangling` link leads nowhere, and an `unreadable` entry has an `error`."""
    size: int = 0
    mtime: int = 0
    ctime: int = 0
    error: str = ""


class Storage(Protocol):
    def stat(self, location: str) -> Entry | None:
        """None if nothing is there."""

    def names(self, folder: str) -> list[str]:
        """What a folder holds. A missing folder holds nothing."""

    def walk(self, folder: str, avoid: frozenset[str]) -> Iterator[Entry]:
        """Everything below a folder but folders, leaving out the locations to avoid and what is below them."""

    def open(self, location: str) -> BinaryIO:
        """A seekable file."""

    def read(self, location: str, size: int) -> bytes:
        """The first bytes of a file."""

    def create(self, location: str) -> AbstractContextManager[BinaryIO]:
        """A new file that can be read back too, and whose bytes are durable once the block ends."""

    def make_folder(self, location: str) -> None: ...

    def rename(self, old: str, new: str) -> None: ...

    def delete(self, location: str) -> None:
        """Deleting a missing file is no error."""

    def sync(self, folder: str) -> None:
        """Makes the renames and deletes so far durable, so that no later one can overtake them."""
