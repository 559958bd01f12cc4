"""The driver's handle on one worker process.

Workers are plain subprocesses. Those of `multiprocessing` would import the caller's script again, and could not be
started from a notebook or from a script without a `__main__` guard.
"""

import os
import pickle
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from typing import Any

from htmlmill.job.pulse import Pulse, shared_memory

_START = (
    "import sys; sys.path[:] = sys.argv[3:]; from htmlmill.job.worker import serve; serve(*map(int, sys.argv[1:3]))"
)
_MESSAGE_SECONDS = 60  # A worker that freezes in the middle of a message must not freeze the driver.


class Worker:
    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair()
        memory = shared_memory()
        with theirs, open(memory, "rb"):
            self.pulse = Pulse(memory)
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, str(theirs.fileno()), str(memory), *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=(theirs.fileno(), memory),
                process_group=0,  # Ctrl-C goes to the driver alone.
            )
        self._socket.settimeout(_MESSAGE_SECONDS)
        self._stream = self._socket.makefile("rwb")
        self.tasks_done = 0

    def fileno(self) -> int:
        return self._socket.fileno()

    def send(self, message: Any) -> None:
        self.pulse.reset()
        try:
            pickle.dump(message, self._stream)
            self._stream.flush()
        except OSError:
            self._process.kill()  # The next receive() reports it.

    def receive(self) -> Any:
        """Raises EOFError if the worker is gone."""
        try:
            return pickle.load(self._stream)
        except (OSError, pickle.UnpicklingError):
            raise EOFError from None

    def stop(self) -> str:
        """Ends the process, and says how it ended."""
        self._process.kill()
        with suppress(subprocess.TimeoutExpired):  # A read from a dead mount can outlast even SIGKILL.
            self._process.wait(2)
        for resource in (self._process.stdin, self._stream, self._socket):
            with suppress(OSError):
                resource.close()  # type: ignore[union-attr]
        status = self._process.returncode or 0
        return f"{signal.strsignal(-status)}, signal {-status}" if status < 0 else f"exit status {status}"


def usable_cores() -> int:
    """The cores that this process may use, under its affinity mask and its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join(map(_cgroup_setting, files)).split())
            if quota > 0:
                cores = min(cores, -(-quota // period))
    return cores


def _cgroup_setting(name: str) -> str:
    with open(f"/sys/fs/cgroup/{name}") as file:
        return file.read()
