"""The worker process: it runs the tasks that arrive on its socket, one at a time."""

import atexit
import fcntl
import gc
import os
import pickle
import resource
import socket
import sys
import threading
from contextlib import suppress

from htmlmill.errors import UsageError
from htmlmill.job.messages import Crashed, JobError
from htmlmill.job.pulse import Pulse

LIFELINE, CHANNEL, MEMORY = 0, 3, 4  # The descriptors that a worker starts with.


class _WithoutDataFrames:
    """Arrow imports NumPy and pandas if they are installed. The job uses neither, and they are slow to load."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in ("numpy", "pandas"):
            raise ModuleNotFoundError(name, name=name)


def tune_process() -> None:
    """For processes that are the job's own, not a caller's."""
    gc.set_threshold(100_000)  # Listings are many small objects without cycles.
    with suppress(ValueError):  # The driver holds three descriptors for each worker.
        resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    atexit.register(gc.freeze)  # Or the interpreter would search all of Arrow's modules for garbage as it exits.
    sys.meta_path.insert(0, _WithoutDataFrames())


def serve() -> None:
    _die_with_driver()
    tune_process()
    import htmlmill.job.convert  # noqa: F401  (loaded while the driver is still planning)

    pulse = Pulse(MEMORY)
    with socket.socket(fileno=CHANNEL).makefile("rwb") as stream, suppress(EOFError, ConnectionError):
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
    """The lifeline is a pipe that only the driver holds open and never writes to."""

    def watch() -> None:
        os.read(LIFELINE, 1)
        os._exit(1)

    # On Linux the pipe's closing sends SIGIO, which is fatal even while compiled code keeps the thread from running.
    fcntl.fcntl(LIFELINE, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(LIFELINE, fcntl.F_SETFL, os.O_ASYNC)
    threading.Thread(target=watch, daemon=True).start()
