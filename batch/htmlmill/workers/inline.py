"""Runs tasks in the calling process, for debuggers and profilers. Nothing guards it against a crash or a hang."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from htmlmill.workers.executor import Executor, T
from htmlmill.workers.heartbeat import SharedHeartbeat


class Inline(Executor):
    workers_lost = 0

    def warm_up(self) -> None:
        pass

    def close(self) -> None:
        pass

    def run(self, tasks: Sequence[T], on_tick: Callable[[int], None] | None = None) -> Iterator[tuple[T, Any]]:
        heartbeat, done = SharedHeartbeat(-1), 0
        for task in tasks:
            yield task, task.run(heartbeat, {})
            done += task.weight
            if on_tick:
                on_tick(done)
