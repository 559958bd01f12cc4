"""What a task is, and what runs it."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from htmlmill.records import Fault, Heartbeat

WORKER_BYTES = 150 << 20
"""What a worker takes on ordinary input, less the libraries that all share."""


class Task(Protocol):
    """Work for one worker. Doing it twice does no harm."""

    @property
    def weight(self) -> int:
        """Its share of the progress bar, in bytes."""

    @property
    def memory(self) -> int:
        """The bytes that it needs beyond what any worker does."""

    def run(self, heartbeat: Heartbeat, faults: Mapping[int, Fault]) -> Any:
        """Does the work. `faults` has the pages that killed earlier workers, by the value of the heartbeat's cursor."""


T = TypeVar("T", bound=Task)


class Executor(Protocol):
    workers_lost: int

    def warm_up(self) -> None:
        """Gets ready while the job is still being planned."""

    def workers_that_fit(self, tasks: Sequence[Task]) -> int:
        """How many workers this machine's memory holds for these tasks. No more are used."""
        return sys.maxsize

    def run(self, tasks: Sequence[T], on_tick: Callable[[int], None] | None = None) -> Iterator[tuple[T, Any]]:
        """Each task with its result or a Failed, as they finish. `on_tick` gets the weight that is done so far.

        A task's UsageError or JobError is raised here.
        """

    def close(self) -> None: ...


@dataclass(frozen=True)
class Failed:
    """The outcome of a task that could not be done. The job goes on without it."""

    reason: str
    traceback: str | None = None
    """Set if the cause is a bug of htmlmill's."""
