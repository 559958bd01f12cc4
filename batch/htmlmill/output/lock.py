"""Keeps two runs from changing the same files.

A run writes a file of its own into the folder and then lists those of others. Of two that start together, at least one
sees the other, steps back and tries again. That needs nothing of a store but that it lists what has been written.

A `.lock` file is held with `flock`, so the kernel knows whether its run is alive. Where there is no `flock`, a `.lease`
file is renewed, and expires by the store's own clock. Both are empty and hidden, and so no reader minds them.
"""

import errno
import fcntl
import os
import random
import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from htmlmill.errors import UsageError
from htmlmill.output import lease
from htmlmill.output.lease import Claim, Lease
from htmlmill.records import WHOLE_JOB, JobPart
from htmlmill.storage import Entry, Local, Storage, cause

_START = ".htmlmill-"
_CLAIM = re.compile(r".*/\.htmlmill-(\d+)of(\d+)(?:-[0-9a-f]+)?\.(?:lock|lease)", re.S)
_NO_FLOCK = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)
_FLOCK_PAUSE = 0.2
_POLL_SHARE = 1 / 60  # Of a lease's time.


class _Sighting(NamedTuple):
    """Another run's claim."""

    location: str
    mtime: int
    is_held: bool
    """The kernel says that its run is alive."""
    when: float


@contextmanager
def locked(
    storage: Storage, folder: str, part: JobPart = WHOLE_JOB, on_wait: Callable[[str], None] | None = None
) -> Iterator[Claim]:
    """Holds a claim on a folder for the block.

    Parts of one split may run together. A run that is split otherwise, or not at all, would share their shards. Raises
    UsageError if another run is at work, and JobError on leaving if the claim did not last.
    """
    with ExitStack() as stack:
        try:
            claim = _acquire(storage, folder, part, stack, on_wait)
        except OSError as error:
            raise UsageError(f"cannot write to {folder}: {cause(error)}") from None
        yield claim
        claim.check()


def claims(storage: Storage, folder: str) -> dict[str, Entry]:
    return {entry.location: entry for entry in storage.children(folder, _START) if _CLAIM.fullmatch(entry.location)}


def _acquire(
    storage: Storage, folder: str, part: JobPart, held: ExitStack, on_wait: Callable[[str], None] | None
) -> Claim:
    seen: dict[str, _Sighting] = {}
    while True:
        if isinstance(outcome := _try(storage, folder, part, seen, held), Claim):
            return outcome
        rivals = outcome
        known = [(rival, seen[rival.location]) for rival in rivals if rival.location in seen]
        # A run that only tries takes a new name each time, so one that keeps or renews its file is at work.
        if any(now.is_held or now.mtime != first.mtime for now, first in known):
            raise UsageError(f"another htmlmill run is writing to {folder}; wait for it to finish")
        if known and on_wait:
            on_wait(f"waiting up to {lease.SECONDS:g} s to see whether the run that holds {folder} is still alive")
            on_wait = None
        seen = {rival.location: seen.get(rival.location, rival) for rival in rivals}
        pause = _FLOCK_PAUSE if any(rival.is_held for rival in rivals) else lease.SECONDS * _POLL_SHARE
        time.sleep(pause * random.uniform(0.5, 1.5))


def _try(
    storage: Storage, folder: str, part: JobPart, seen: dict[str, _Sighting], held: ExitStack
) -> Claim | list[_Sighting]:
    """Tries once to claim the folder. Returns the claim, which `held` then ends, or the rival claims in its way."""
    started, stem = lease.clocks(), f"{folder}/{_START}{part[0]}of{part[1]}-{os.urandom(8).hex()}"
    with ExitStack() as attempt:
        has_flock = isinstance(storage, Local) and _flock(f"{stem}.lock", attempt)
        claim = Claim(storage, f"{stem}.lock" if has_flock else f"{stem}.lease")
        if not has_flock:
            storage.touch(claim.location)
            # An interrupt must not wait for a store that hangs, and the file expires.
            attempt.push(lambda kind, *_: None if kind is KeyboardInterrupt else storage.delete(claim.location))
        others = claims(storage, folder)
        if not (own := others.pop(claim.location, None)):
            if not has_flock or storage.stat_file(claim.location):
                raise OSError("it does not list a file that was just written, so two runs could not be kept apart")
            return []  # A rival saw the file before it was held, and took it for a dead run's.
        rivals, has_expired = [], False
        for entry in others.values():
            is_rival, is_lock = _is_rival(entry.location, part), entry.location.endswith(".lock")
            if is_lock and not is_rival:  # Where `flock` does not reach other machines, a live part would look dead.
                continue
            by_kernel = is_lock and has_flock
            if by_kernel:
                is_dead = not _is_held(entry.location)
            else:
                is_dead = _is_expired(entry, own.mtime, seen.get(entry.location))
            if is_dead:
                storage.delete(entry.location)
                has_expired |= is_rival and not by_kernel
            elif is_rival:
                rivals.append(_Sighting(entry.location, entry.mtime, by_kernel, time.monotonic()))
        if rivals:
            return rivals
        ending = attempt.pop_all()
    if has_flock:
        held.push(ending)
    else:
        claim = Lease(claim, own.mtime, started)
        held.enter_context(claim.renewed())
    if has_expired:  # Its workers may have checked it a moment ago.
        time.sleep(lease.SECONDS * lease.RENEWAL_SHARE)
    return claim


def _is_rival(location: str, part: JobPart) -> bool:
    match = _CLAIM.fullmatch(location)
    assert match
    return int(match[1]) == part[0] or int(match[2]) != part[1]


def _is_expired(entry: Entry, now: int, first: _Sighting | None) -> bool:
    """Whether a lease has expired by the store's clock.

    If that was set back, it is enough to have watched the lease for its whole time.
    """
    watched = time.monotonic() - first.when if first and first.mtime == entry.mtime else 0
    return max((now - entry.mtime) / 1e9, watched) > lease.SECONDS


def _flock(path: str, held: ExitStack) -> bool:
    """Makes a file and holds it. False if the file system cannot."""
    with ExitStack() as stack:
        stack.callback(_unlink, path)
        file = stack.enter_context(open(path, "xb"))
        try:
            fcntl.flock(file, fcntl.LOCK_EX)
        except OSError as error:
            if error.errno in _NO_FLOCK:
                return False
            raise
        held.push(stack.pop_all())
    return True


def _unlink(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


def _is_held(path: str) -> bool:
    try:
        with suppress(FileNotFoundError), open(path, "rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False
