"""The modification time of `_SUCCESS` or a single-file output, by which make decides whether to run the job."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass

_SECOND = 10**9


@dataclass(frozen=True)
class Stamp:
    path: str
    newest_prerequisite: int
    failed_time: int
    """A time that leaves the target out of date."""

    @classmethod
    def before_run(cls, path: str, inputs: list[str], config: str | None, newest_file: int) -> "Stamp":
        """Notes the times of a make rule's target and prerequisites.

        A rule may list the inputs as they are named here, the files in them, or the config.
        """
        named = [mtime for mtime in map(_modified, inputs) if mtime is not None]
        newest, previous = max([*named, newest_file, _modified(config or "") or 0]), _modified(path)
        # A time that was out of date stays: .DELETE_ON_ERROR removes a target whose time a failed recipe has changed.
        is_stale = previous is not None and previous < newest
        return cls(path, newest, previous if previous and is_stale else max(min([*named, newest_file]) - _SECOND, 1))

    def after_run(self, succeeded: bool, changed: bool) -> None:
        if (current := _modified(self.path)) is None:
            return
        if not succeeded and current != self.failed_time:
            set_time(self.path, self.failed_time)
        elif succeeded and (changed or current < self.newest_prerequisite):
            set_time(self.path, None)


def set_time(path: str, mtime: int | None) -> None:
    with suppress(OSError):  # Some file systems keep no times, and the rows are right without them.
        if mtime is None:
            os.utime(path)
        else:
            os.utime(path, ns=(time.time_ns(), mtime))


def _modified(path: str) -> int | None:
    try:
        return os.stat(path).st_mtime_ns
    except (OSError, ValueError):
        return None
