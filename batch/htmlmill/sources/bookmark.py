"""Keeps a reader open between shards.

A row group or a compressed stream cannot be entered in the middle. A worker that gets a later piece of the same file
therefore reads on from where it stopped, and passes over each byte at most once however many shards there are.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from htmlmill.options import Options
from htmlmill.sources.types import Source


class Closable(Protocol):
    def close(self) -> None: ...


Reader = TypeVar("Reader", bound=Closable)
_kept: list[tuple[tuple[Source, Options], Any]] = []


def close_bookmarks() -> None:
    """For a process that goes on to other things after a job."""
    while _kept:
        _kept.pop()[1].close()


@contextmanager
def bookmarked(source: Source, options: Options, open_reader: Callable[[], Reader]) -> Iterator[Reader]:
    """The reader that last served this source, or a new one. After an error it is not used again."""
    previous, reader = _kept.pop() if _kept else (None, None)
    if reader is not None and previous != (source, options):
        reader.close()
    if reader is None or previous != (source, options):
        reader = open_reader()
    try:
        yield reader
    except BaseException:
        reader.close()
        raise
    _kept.append(((source, options), reader))
