"""Runs tasks in worker processes, replaces those that die or hang, and finds the page at fault."""

import selectors
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from htmlmill.records import Fault
from htmlmill.workers.executor import WORKER_BYTES, Executor, Failed, T, Task
from htmlmill.workers.machine import own_memory, usable_cores, usable_memory
from htmlmill.workers.process import Worker
from htmlmill.workers.worker import load

_TICK_SECONDS = 0.1
_MIN_STALL_SECONDS = 10  # Away from any page, a worker may be starting up or waiting for a disk.
_STRIKES_FOR_A_PAGE = 2  # Once may be chance: the out-of-memory killer, or an operator.
_MAX_STRAY_DEATHS = 4
_MAX_FAULTS = 100  # Each costs two passes over the shard, and so many mean that something else is wrong.
_TASKS_IN_A_LIFE = 256  # lxml's table of names only grows.
_EARLY_WORKERS = 4


@dataclass
class _Attempt:
    task: Any
    faults: dict[int, Fault] = field(default_factory=dict)
    strikes: Counter[int] = field(default_factory=Counter)
    """Workers lost, by where the cursor stood."""
    state: tuple[int, int] = (-1, -1)
    still_for: float = 0


class Pool(Executor):
    def __init__(self, size: int, page_timeout: float, preload: str) -> None:
        """`preload` names the tasks' module, which new workers import while they wait for their first task."""
        self._size, self._page_timeout, self._preload = size, page_timeout, preload
        self._idle: list[Worker] = []
        self._busy: dict[Worker, _Attempt] = {}
        self._hungriest = 0
        self.workers_lost = 0

    def workers_that_fit(self, tasks: Sequence[Task]) -> int:
        # A worker keeps what it has allocated, so the hungriest task so far counts for all.
        self._hungriest = max(self._hungriest, max((task.memory for task in tasks), default=0))
        return max(1, (usable_memory() - own_memory()) // (WORKER_BYTES + self._hungriest))

    def warm_up(self) -> None:
        size = min(self._size, _EARLY_WORKERS, self.workers_that_fit([]))
        self._idle += [Worker(self._preload) for _ in range(size - len(self._idle))]

    def fork_workers(self) -> None:
        """Starts the workers as copies of this process, which must be new and the job's own. One import serves all."""
        load(self._preload)
        size = min(self._size, usable_cores(), self.workers_that_fit([]))
        self._idle += [Worker(self._preload, fork=True) for _ in range(size)]

    def close(self) -> None:
        while self._busy:
            self._busy.popitem()[0].stop()
        while self._idle:
            self._idle.pop().stop()

    def run(self, tasks: Sequence[T], on_tick: Callable[[int], None] | None = None) -> Iterator[tuple[T, Any]]:
        queue = deque(map(_Attempt, tasks))
        done, clock = 0, time.monotonic()
        size = min(self._size, self.workers_that_fit(tasks))
        while len(self._idle) > size:
            self._idle.pop().stop()
        while queue or self._busy:
            self._dispatch(queue, size)
            ready = self._wait()
            # Time during which the driver itself stood still, in a suspended job or machine, counts against no page.
            elapsed, clock = min(time.monotonic() - clock, 2 * _TICK_SECONDS), time.monotonic()
            for worker, attempt in list(self._busy.items()):
                outcome = self._collect(worker) if worker in ready else self._watch(worker, elapsed)
                if worker in self._busy:
                    continue
                if outcome is None:
                    queue.appendleft(attempt)
                    continue
                if isinstance(outcome, Exception):
                    raise outcome
                done += attempt.task.weight
                yield attempt.task, outcome
            if on_tick:
                partly = sum(min(worker.heartbeat.done, attempt.task.weight) for worker, attempt in self._busy.items())
                on_tick(done + partly)

    def _dispatch(self, queue: deque[_Attempt], size: int) -> None:
        while len(self._idle) < min(len(queue), size - len(self._busy)):
            self._idle.append(Worker(self._preload))
        while queue and self._idle:
            worker, attempt = self._idle.pop(), queue.popleft()
            self._busy[worker], attempt.still_for = attempt, 0
            worker.send((attempt.task, attempt.faults))

    def _wait(self) -> list[Any]:
        with selectors.DefaultSelector() as selector:
            for worker in self._busy:
                selector.register(worker, selectors.EVENT_READ)
            return [key.fileobj for key, _ in selector.select(_TICK_SECONDS)]

    def _collect(self, worker: Worker) -> Any:
        try:
            outcome = worker.receive()
        except EOFError:
            return self._lose(worker, "error", "the worker died ({})")
        del self._busy[worker]
        worker.tasks_done += 1
        if worker.tasks_done < _TASKS_IN_A_LIFE and not (isinstance(outcome, Failed) and outcome.traceback):
            self._idle.append(worker)
        else:
            worker.stop()  # After a bug its state is not to be trusted.
        return outcome

    def _watch(self, worker: Worker, elapsed: float) -> Failed | None:
        attempt, state = self._busy[worker], worker.heartbeat.state
        attempt.still_for = attempt.still_for + elapsed if state == attempt.state else 0
        attempt.state = state
        limit = self._page_timeout
        if state[0] == -1:
            limit = max(limit, _MIN_STALL_SECONDS) * (1 + attempt.strikes[-1])
        if attempt.still_for <= limit:
            return None
        return self._lose(worker, "timeout", f"it took longer than {limit:g} s; see page_timeout")

    def _lose(self, worker: Worker, status: str, reason: str) -> Failed | None:
        """Ends a worker. None means that its task is to be tried again."""
        attempt, cursor = self._busy.pop(worker), worker.heartbeat.state[0]
        reason = reason.format(worker.stop())
        self.workers_lost += 1
        attempt.strikes[cursor] += 1
        if cursor != -1 and attempt.strikes[cursor] == _STRIKES_FOR_A_PAGE:
            attempt.faults[cursor] = Fault(status, reason)
        hopeless = attempt.strikes[cursor] > _MAX_STRAY_DEATHS or len(attempt.faults) > _MAX_FAULTS
        return Failed(f"gave up after {attempt.strikes.total()} attempts: {reason}") if hopeless else None
