"""The driver's handle on one worker process.

Workers are plain child processes. Those of `multiprocessing` would import the caller's script again, and could not be
started from a notebook or from a script without a `__main__` guard.
"""

import fcntl
import os
import pickle
import signal
import socket
import sys
import time
from contextlib import suppress
from typing import Any

from htmlmill.workers.heartbeat import SharedHeartbeat, shared_memory
from htmlmill.workers.worker import CHANNEL, LIFELINE, MEMORY, serve

_START = "import sys; sys.path[:] = sys.argv[2:]; from htmlmill.workers.worker import serve; serve(sys.argv[1])"
_MESSAGE_SECONDS = 60  # A worker that freezes in the middle of a message must not freeze the driver.
_MAX_DESCRIPTORS = 1 << 14
_DYING_SECONDS = 2  # A read from a dead mount can outlast even SIGKILL.


class Worker:
    def __init__(self, preload: str, fork: bool = False) -> None:
        """Starts the process. A fork saves the worker its imports, but is safe only before Arrow has done anything."""
        self._socket, channel = socket.socketpair()
        lifeline, self._lifeline = os.pipe()
        memory = shared_memory()
        self.heartbeat = SharedHeartbeat(memory)
        theirs = {LIFELINE: lifeline, 1: os.open(os.devnull, os.O_WRONLY), CHANNEL: channel.detach(), MEMORY: memory}
        theirs = {number: _out_of_the_way(descriptor) for number, descriptor in theirs.items()}
        try:
            self._pid = (_fork if fork else _spawn)(theirs, preload)
        finally:
            for descriptor in theirs.values():
                os.close(descriptor)
        self._socket.settimeout(_MESSAGE_SECONDS)
        self._stream = self._socket.makefile("rwb")
        self.tasks_done = 0

    def fileno(self) -> int:
        return self._socket.fileno()

    def send(self, message: Any) -> None:
        self.heartbeat.reset()
        try:
            pickle.dump(message, self._stream)
            self._stream.flush()
        except OSError:
            os.kill(self._pid, signal.SIGKILL)  # The next receive() reports it.

    def receive(self) -> Any:
        """The outcome of the worker's task. Raises EOFError if the worker is gone."""
        try:
            return pickle.load(self._stream)
        except (OSError, pickle.UnpicklingError):
            raise EOFError from None

    def stop(self) -> str:
        """Ends the process, and says how it ended."""
        status, deadline = 0, time.monotonic() + _DYING_SECONDS
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(self._pid, signal.SIGKILL)
            while not (ended := os.waitpid(self._pid, os.WNOHANG))[0] and time.monotonic() < deadline:
                time.sleep(0.001)
            status = os.waitstatus_to_exitcode(ended[1])
        os.close(self._lifeline)
        with suppress(OSError), self._socket:
            self._stream.close()
        return f"{signal.strsignal(-status)}, signal {-status}" if status < 0 else f"exit status {status}"


def _out_of_the_way(descriptor: int) -> int:
    """Moves a descriptor above the fixed numbers that a worker's own descriptors get."""
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, MEMORY + 1)
    os.close(descriptor)
    return moved


# Each worker has a process group of its own, so that Ctrl-C goes to the driver alone.


def _spawn(descriptors: dict[int, int], preload: str) -> int:
    actions = [(os.POSIX_SPAWN_DUP2, descriptor, number) for number, descriptor in descriptors.items()]
    words = [sys.executable, "-c", _START, preload, *map(str, sys.path)]
    return os.posix_spawn(sys.executable, words, os.environ, file_actions=actions, setpgroup=0)


def _fork(descriptors: dict[int, int], preload: str) -> int:
    if pid := os.fork():
        return pid
    try:
        os.setpgid(0, 0)
        for number, descriptor in descriptors.items():
            os.dup2(descriptor, number)
        os.closerange(MEMORY + 1, _MAX_DESCRIPTORS)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        serve(preload)
    finally:
        os._exit(1)
