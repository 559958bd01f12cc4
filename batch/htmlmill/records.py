"""The small types that the stages pass on."""

import os
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

Location = str | os.PathLike[str]

JobPart = tuple[int, int]
"""I and N of `--shard I/N`."""
WHOLE_JOB: JobPart = (0, 1)
HARMLESS = ("ok", "empty")
"""The statuses that are no failure."""
HTTP_ERRORS = frozenset(range(300, 1000)) - {304}
"""The HTTP statuses that tell an error page where a row has no `page_kind`. A crawler may store its copy with a 304."""
NOT_MODIFIED = "the server said that the page has not changed"
"""The `error` of an empty row that stands for a 304, which is no sign of a bad night."""


class Fault(NamedTuple):
    """Why a page must not be converted: its reader failed, or it killed a worker."""

    status: str
    error: str


def too_large(limit: int) -> Fault:
    return Fault("too_large", f"the page is over the limit of {limit:,} bytes (max_page_bytes)")


class Heartbeat(Protocol):
    """How a task shows its supervisor that it is alive, and where it stands."""

    @property
    def cursor(self) -> memoryview:
        """One writable int64: the page being converted (from 0), the page file being read (from -2 down), or -1."""

    def advance(self, weight: int) -> None:
        """Shows that the task has got through this many more bytes."""

    def waiting(self) -> AbstractContextManager[None]:
        """Keeps beating through one long call, such as the upload of a large file."""
