"""Runs tasks on Ray.

Ray places the tasks and repeats those whose worker or machine is lost. It cannot tell which page hangs or crashes, so
each Ray worker keeps a pool of one process, which does that as it does on a single machine.
"""

import logging
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, redirect_stdout
from functools import cache
from typing import Any

from htmlmill.errors import JobError, UsageError
from htmlmill.workers.executor import WORKER_BYTES, Executor, Failed, T, Task
from htmlmill.workers.pool import Pool

_MAX_RETRIES = 10
_MAX_PENDING = 10_000  # Enough for any cluster to grow into, and bounds the driver's memory.
_RAY_WORKER_BYTES = 100 << 20  # Ray's own process, which supervises ours.
_MEMORY_STEP = 128 << 20


class RayPool(Executor):
    def __init__(self, size: int | None, page_timeout: float, preload: str) -> None:
        try:
            import ray
        except ImportError:
            raise UsageError("--executor ray needs Ray; install htmlmill with its `ray` extra") from None
        self._ray, self._size, self._page_timeout = ray, size or _MAX_PENDING, page_timeout
        self._preload = preload
        self._pending: dict[Any, Any] = {}
        self._connection = ExitStack()
        self.workers_lost = 0

    def warm_up(self) -> None:
        """Does nothing: Ray is not started until there is work for it."""

    def close(self) -> None:
        for reference in self._pending:
            self._ray.cancel(reference, force=True)
        self._pending.clear()
        self._connection.close()

    def run(self, tasks: Sequence[T], on_tick: Callable[[int], None] | None = None) -> Iterator[tuple[T, Any]]:
        ray = self._ray
        waiting, done = list(reversed(tasks)), 0
        if tasks and not ray.is_initialized():
            self._connect()
        remote = ray.remote(max_retries=_MAX_RETRIES)(_supervised)
        most = self._largest_memory() if tasks else 0
        while waiting or self._pending:
            while waiting and len(self._pending) < self._size:
                task = waiting.pop()
                placed = remote.options(memory=min(_memory_request(task), most))
                self._pending[placed.remote(task, self._page_timeout, self._preload)] = task
            references = list(self._pending)
            ray.wait(references, timeout=1)
            for reference in ray.wait(references, num_returns=len(references), timeout=0)[0]:
                task = self._pending.pop(reference)
                done += task.weight
                yield task, self._outcome(reference)
            if on_tick:
                on_tick(done)

    def _largest_memory(self) -> int:
        """The memory of the largest node with a CPU, or no limit if the cluster has no such node yet.

        A task that asked for more than any node has would wait for ever.
        """
        nodes = [node["Resources"] for node in self._ray.nodes() if node["Alive"]]
        return int(max((node.get("memory", 0) for node in nodes if node.get("CPU")), default=sys.maxsize))

    def _connect(self) -> None:
        """Joins the cluster that RAY_ADDRESS names or that runs here, or else starts one for this job."""
        handler = signal.getsignal(signal.SIGTERM)
        self._connection.enter_context(redirect_stdout(sys.stderr))  # Ray prints its warnings where --json goes.
        try:
            self._ray.init(include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
        except (ConnectionError, ValueError) as error:
            raise UsageError(f"cannot connect to Ray: {error}") from None
        self._connection.callback(self._ray.shutdown)
        if handler is not None and signal.getsignal(signal.SIGTERM) is not handler:  # Ray installs its own.
            signal.signal(signal.SIGTERM, handler)

    def _outcome(self, reference: Any) -> Any:
        try:
            outcome, lost = self._ray.get(reference)
        except self._ray.exceptions.RayError as error:
            return Failed(f"Ray could not run it: {str(error).strip().splitlines()[-1]}")
        self.workers_lost += lost
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


def _memory_request(task: Task) -> int:
    """The memory to ask Ray for, rounded up to a step: Ray has a queue for each amount, and is slow with many."""
    return _RAY_WORKER_BYTES + WORKER_BYTES + -(-task.memory // _MEMORY_STEP) * _MEMORY_STEP


@cache
def _pool(page_timeout: float, preload: str) -> Pool:
    return Pool(1, page_timeout, preload)


def _supervised(task: Task, page_timeout: float, preload: str) -> tuple[Any, int]:
    pool = _pool(page_timeout, preload)
    pool.workers_lost = 0
    try:
        [(_, outcome)] = pool.run([task])
    except (UsageError, JobError) as error:
        outcome = error
    except BaseException:
        pool.close()
        raise
    return outcome, pool.workers_lost
