"""The worker process: it runs the tasks that arrive on its socket, one at a time."""

import fcntl
import os
import pickle
import socket
import sys
import threading
from contextlib import suppress

from htmlmill.errors import UsageError
from htmlmill.job.messages import Crashed, JobError
from htmlmill.job.pulse import Pulse


def keep_arrow_lean() -> None:
    """Arrow imports NumPy and pandas if they are installed. The job uses neither, and they cost 0.4 s and 70 MB."""
    for name in ("numpy", "pandas"):
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]


def serve(channel: int, memory: int) -> None:
    _die_with_driver()
    keep_arrow_lean()
    import htmlmill.job.convert  # noqa: F401  (loaded while the driver is still planning)

    pulse = Pulse(memory)
    with socket.socket(fileno=channel).makefile("rwb") as stream, suppress(EOFError, ConnectionError):
        while True:
            task, faults = pickle.load(stream)
            try:
                outcome = task.run(pulse, faults)
            except (UsageError, JobError) as error:
                outcome = error
            except Exception as error:
                outcome = Crashed(f"{type(error).__name__}: {error}"[:300])
            pickle.dump(outcome, stream)
            stream.flush()


def _die_with_driver() -> None:
    """Standard input is a pipe that only the driver holds open and never writes to."""

    def watch() -> None:
        os.read(0, 1)
        os._exit(1)

    # On Linux the pipe's closing sends SIGIO, which is fatal even while compiled code keeps the thread from running.
    fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC)
    threading.Thread(target=watch, daemon=True).start()
