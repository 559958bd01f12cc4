"""What the driver and its workers say to each other."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from htmlmill.job.pulse import Pulse

if TYPE_CHECKING:
    from htmlmill.rows.converter import Fault


class Task(Protocol):
    """Work for one worker. Doing it twice does no harm."""

    @property
    def weight(self) -> int:
        """Its share of the progress bar, in bytes."""

    def run(self, pulse: Pulse, faults: "dict[int, Fault]") -> Any: ...


T = TypeVar("T", bound=Task)


class Executor(Protocol):
    workers_lost: int

    def warm_up(self) -> None:
        """Gets ready while the job is still being planned."""

    def run(self, tasks: Sequence[T], on_tick: Callable[[int], None] | None = None) -> Iterator[tuple[T, Any]]:
        """Each task with its outcome, as they finish. `on_tick` gets the weight that is done so far."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Failed:
    """The outcome of a task that could not be done. The job goes on without it."""

    reason: str


@dataclass(frozen=True)
class Crashed:
    """The task raised something unforeseen. That is handled like the worker's death."""

    reason: str


class JobError(OSError):
    """The job cannot go on, as when the disk is full. What it has committed stays, and the next run carries on."""
