"""A run's right to change a folder. It has it for as long as an empty, hidden file of its own is in that folder."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from htmlmill.errors import JobError
from htmlmill.storage import Storage

SECONDS = 60.0
"""How long a lease that is not renewed keeps other runs out."""
RENEWAL_SHARE = 1 / 12
_TRUSTED_SHARE = 3 / 4  # Its holder gives up sooner than a rival steps in, so that a change under way can land.
_HURRIED_SECONDS = 2


@dataclass(frozen=True)
class Claim:
    """A run's hold on a folder, through a file in it.

    A rival deletes the file before it does anything else, so any process can tell whether the claim still holds.
    """

    storage: Storage
    location: str

    def check(self) -> None:
        if not self.storage.stat_file(self.location):
            raise self.lost()

    def lost(self) -> JobError:
        folder = self.location.rpartition("/")[0]
        cause = "it was suspended or cut off for too long, or another run took over"
        return JobError(f"this run has lost its lock on {folder}: {cause}; the same command carries on")


class Lease(Claim):
    """A claim where no kernel can say whether its holder is alive. The holder shows that by touching the file."""

    def __init__(self, claim: Claim, mtime: int, written: tuple[float, float]) -> None:
        """`written` is the value of `clocks()` from before the file was written, and `mtime` the time that it got."""
        super().__init__(claim.storage, claim.location)
        self._mtime, self._written = mtime, written
        self._is_lost = False

    def __reduce__(self) -> tuple[type[Claim], tuple[Storage, str]]:
        """Pickles as a plain claim. A worker goes by the file alone, since its clock may be another machine's."""
        return Claim, (self.storage, self.location)

    def check(self) -> None:
        super().check()
        if self._is_lost or self._is_overdue():
            raise self.lost()

    @contextmanager
    def renewed(self) -> Iterator[None]:
        """Keeps the lease alive, and deletes it in the end."""
        over = threading.Event()
        thread = threading.Thread(target=self._keep, args=(over,), daemon=True)
        thread.start()
        patience: float = _HURRIED_SECONDS  # After an interrupt or a failure, the store may be what hangs.
        try:
            yield
            patience = SECONDS
        finally:
            over.set()
            thread.join(patience)

    def _keep(self, over: threading.Event) -> None:
        while not self._is_lost and not over.wait(SECONDS * RENEWAL_SHARE):
            try:
                self._renew()
            except OSError as error:  # A store that fails may come back in time.
                self._is_lost = isinstance(error, JobError) or self._is_overdue()
        with suppress(OSError):  # It expires by itself.
            self.storage.delete(self.location)

    def _renew(self) -> None:
        started = clocks()
        self.storage.touch(self.location, self.check)
        entry = self.storage.stat_file(self.location)
        # A paused machine's own clocks may have stood still. The store's, which rivals go by, has not.
        if not entry or (entry.mtime - self._mtime) / 1e9 > SECONDS * _TRUSTED_SHARE or self._is_overdue():
            raise self.lost()
        self._mtime, self._written = entry.mtime, started

    def _is_overdue(self) -> bool:
        return max(now - then for now, then in zip(clocks(), self._written, strict=True)) > SECONDS * _TRUSTED_SHARE


def clocks() -> tuple[float, float]:
    """The monotonic time, which stops while the machine sleeps, and the wall time, which can be set back."""
    return time.monotonic(), time.time()
