"""Keeps a reader open between shards.

A row group or a compressed stream cannot be entered in the middle. A worker that gets a later piece of the same file
therefore reads on from where it stopped, and passes over each byte at most once however many shards there are.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any, TypeVar

from htmlmill.options import Options
from htmlmill.sources.types import Source

Reader = TypeVar("Reader")
_kept: list[tuple[tuple[Source, Options], IO[bytes], Any]] = []


def close_bookmarks() -> None:
    """Closes the reader that is kept open, for a process that goes on to other things after a job."""
    while _kept:
        _kept.pop()[1].close()


@contextmanager
def bookmarked(source: Source, options: Options, new_reader: Callable[[IO[bytes]], Reader]) -> Iterator[Reader]:
    """The reader that last served this source, or a new one. After an error it is not used again."""
    if _kept and _kept[-1][0] != (source, options):
        close_bookmarks()
    key, file, reader = _kept.pop() if _kept else ((source, options), source.open(), None)
    try:
        reader = reader or new_reader(file)
        yield reader
    except BaseException:
        file.close()
        raise
    _kept.append((key, file, reader))
