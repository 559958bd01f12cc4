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
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import NamedTuple

from htmlmill.errors import A_BUG, JobError, UsageError, describe_bug
from htmlmill.workers.executor import Failed
from htmlmill.workers.heartbeat import SharedHeartbeat

LIFELINE, CHANNEL, MEMORY = 0, 3, 4  # The descriptors that a worker starts with.


class _Missing(NamedTuple):
    """An importer that denies some modules. With None in `sys.modules`, compiled code would import that None."""

    names: tuple[str, ...]

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in self.names:
            raise ModuleNotFoundError(name, name=name)


@contextmanager
def _as_if_missing(*names: str) -> Iterator[None]:
    """Hides modules from those that would import them only to see whether they are there, unless they are loaded."""
    sys.meta_path.insert(0, importer := _Missing(names))
    try:
        yield
    finally:
        sys.meta_path.remove(importer)


def do_without_numpy() -> None:
    """Blocks the import of NumPy, pandas and cloudpickle, for a process that runs nobody else's code.

    Arrow imports these wherever they are installed, but needs none.
    """
    sys.meta_path.insert(0, _Missing(("numpy", "pandas", "cloudpickle")))


def tune_process() -> None:
    """Tunes garbage collection, open files, threads and memory. Only for a process that is the job's own."""
    gc.set_threshold(100_000)  # Listings are many small objects without cycles.
    with suppress(ValueError):  # The driver holds three descriptors for each worker.
        resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Arrow imports NumPy, whose threads would only spin.
    # In milliseconds. Arrow's allocator would hand back one row group's memory just before the next one needs it.
    os.environ.setdefault("MIMALLOC_PURGE_DELAY", "10000")
    atexit.register(gc.freeze)  # Or the interpreter would search all of Arrow's modules for garbage as it exits.


def load(module: str) -> None:
    """Imports the tasks' module into a process that is the job's own."""
    import_module(module)
    if "pyarrow" in sys.modules:
        # Arrow's first array imports pandas, if it is installed, only to see whether it was given a Series. That
        # takes a third of a second. Arrow remembers a miss, and tries again for anyone who really wants pandas.
        with _as_if_missing("pandas"):
            sys.modules["pyarrow"].array([])


def serve(preload: str) -> None:
    _die_with_driver()
    tune_process()
    load(preload)
    heartbeat = SharedHeartbeat(MEMORY)
    with socket.socket(fileno=CHANNEL).makefile("rwb") as stream, suppress(EOFError, ConnectionError):
        while True:
            task, faults = pickle.load(stream)
            try:
                outcome = task.run(heartbeat, faults)
            except (UsageError, JobError) as error:
                outcome = error
            except MemoryError:
                outcome = Failed("the worker ran out of memory")
            except Exception as error:
                outcome = Failed(f"{A_BUG}: {type(error).__name__}: {error}"[:300], describe_bug(error))
            pickle.dump(outcome, stream)
            stream.flush()


def _die_with_driver() -> None:
    """Makes this process end when the driver does.

    The lifeline is a pipe that only the driver holds open and never writes to.
    """

    def watch() -> None:
        os.read(LIFELINE, 1)
        os._exit(1)

    # On Linux the pipe's closing sends SIGIO, which is fatal even while compiled code keeps the thread from running.
    fcntl.fcntl(LIFELINE, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(LIFELINE, fcntl.F_SETFL, os.O_ASYNC)
    threading.Thread(target=watch, daemon=True).start()
