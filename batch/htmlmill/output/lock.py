"""Keeps two runs from writing the same shards. The kernel holds the lock, so a killed run never leaves one behind."""

import fcntl
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from htmlmill.errors import UsageError

_LOCK = re.compile(r"\.htmlmill-\d+of(\d+)\.lock")
_PATIENCE = 10  # Tries, 50 ms apart. Another run holds a lock for a moment to see whether it is stale.


@contextmanager
def locked(folder: str, part: tuple[int, int]) -> Iterator[None]:
    """Parts of one split may run together. A run that is split otherwise, or not at all, would share their shards."""
    path = os.path.join(folder, f".htmlmill-{part[0]}of{part[1]}.lock")
    busy = UsageError(f"another htmlmill run is writing to {folder}; wait for it to finish")
    try:
        descriptor = _acquire(path, _PATIENCE)
    except OSError as error:
        raise UsageError(f"cannot write to {folder}: {error.strerror}") from None
    if descriptor is None:
        raise busy
    try:
        for match in filter(None, map(_LOCK.fullmatch, os.listdir(folder))):
            if int(match[1]) != part[1] and not _remove_if_stale(os.path.join(folder, match[0]), _PATIENCE):
                raise busy
        yield
    finally:
        _release(path, descriptor)


def _remove_if_stale(path: str, tries: int) -> bool:
    if (descriptor := _acquire(path, tries)) is not None:
        _release(path, descriptor)
    return descriptor is not None


def _acquire(path: str, tries: int) -> int | None:
    for _ in range(tries):
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.path.samestat(os.fstat(descriptor), os.stat(path)):  # Its last holder may have just removed it.
                return descriptor
        except (BlockingIOError, FileNotFoundError):
            time.sleep(0.05)
        except OSError:
            os.close(descriptor)
            raise
        os.close(descriptor)
    return None


def _release(path: str, descriptor: int) -> None:
    with suppress(OSError):
        os.unlink(path)
    os.close(descriptor)
