"""Puts a finished folder on this machine in the place of another, so that a reader finds all of one or of the other."""

import ctypes
import errno
import os
import re
from contextlib import suppress
from dataclasses import dataclass

PART_NAME = re.compile(r"part-\d{5,}\.parquet")
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


@dataclass(frozen=True)
class Swap:
    location: str
    work: str
    """A hidden folder beside it, which this run has claimed."""

    @property
    def draft(self) -> str:
        """The new folder until the swap, and the old one after it."""
        return f"{self.work}/draft"

    @property
    def _aside(self) -> str:
        return f"{self.work}/previous"

    def commit(self) -> None:
        if not os.path.exists(self.location):
            os.rename(self.draft, self.location)
        elif not _exchange(self.draft, self.location):
            # A kill between these two leaves no corpus, until `tidy` brings the old one back.
            os.rename(self.location, self._aside)
            os.rename(self.draft, self.location)

    def tidy(self) -> None:
        """Clears away what a swap has left, whether it ended or was cut off at any point."""
        if os.path.exists(self._aside):
            os.rename(self._aside, self.draft if os.path.exists(self.location) else self.location)
        if not os.path.exists(self.draft):
            return
        for name in os.listdir(self.draft):
            if PART_NAME.fullmatch(name):
                os.unlink(f"{self.draft}/{name}")
            elif not os.path.lexists(f"{self.location}/{name}"):  # Someone else's, such as .gitattributes.
                os.makedirs(self.location, exist_ok=True)
                os.rename(f"{self.draft}/{name}", f"{self.location}/{name}")
        with suppress(OSError):
            os.rmdir(self.draft)


def _exchange(one: str, other: str) -> bool:
    """Swaps two paths atomically. Returns False where the system or the file system cannot, as on macOS and NFS."""
    renameat2 = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)
    if renameat2 is None:
        return False
    if not renameat2(_AT_FDCWD, os.fsencode(one), _AT_FDCWD, os.fsencode(other), _RENAME_EXCHANGE):
        return True
    if (number := ctypes.get_errno()) in (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP):
        return False
    raise OSError(number, os.strerror(number))
