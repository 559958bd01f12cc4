"""A worker's signs of life, in memory that its supervisor can read even while compiled code hangs."""

import mmap
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_BYTES = 24


class SharedHeartbeat:
    """A `records.Heartbeat` in the file that a descriptor names, or with -1 in this process alone."""

    def __init__(self, descriptor: int) -> None:
        self._slots = memoryview(mmap.mmap(descriptor, _BYTES)).cast("q")
        self.cursor = self._slots[:1]
        self._needs_thread, self._waits = descriptor >= 0, 0

    def reset(self) -> None:
        self._slots[0], self._slots[2] = -1, 0

    def advance(self, weight: int) -> None:
        self._slots[1] += 1
        self._slots[2] += weight

    @contextmanager
    def waiting(self) -> Iterator[None]:
        if self._needs_thread:  # One serves all waits, since to start it takes as long as a small task.
            threading.Thread(target=self._beat_while_waiting, daemon=True).start()
            self._needs_thread = False
        self._waits += 1
        try:
            yield
        finally:
            self._waits -= 1

    def _beat_while_waiting(self) -> None:
        while True:
            time.sleep(1)
            if self._waits:
                self.advance(0)

    @property
    def state(self) -> tuple[int, int]:
        return self._slots[0], self._slots[1]

    @property
    def done(self) -> int:
        return self._slots[2]


def shared_memory() -> int:
    """The descriptor of a nameless file for one heartbeat."""
    if hasattr(os, "memfd_create"):  # Needs no writable /tmp.
        descriptor = os.memfd_create("htmlmill")
    else:
        import tempfile

        descriptor, path = tempfile.mkstemp()
        os.unlink(path)
    os.write(descriptor, bytes(_BYTES))
    return descriptor
