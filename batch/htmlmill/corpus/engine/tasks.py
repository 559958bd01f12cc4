"""The tasks into which all the work is cut, and what runs them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from htmlmill.corpus.engine.database import MEMORY_BYTES
from htmlmill.corpus.engine.scratch import Scratch
from htmlmill.errors import JobError
from htmlmill.records import Fault, Heartbeat
from htmlmill.storage import cause
from htmlmill.workers.executor import Executor, Failed, Task
from htmlmill.workers.progress import progress


class ScratchTask:
    """A `workers.Task` that has no pages to blame, and whose failure is the whole job's."""

    scratch: Scratch
    weight, memory = 1, MEMORY_BYTES

    def work(self) -> Any:
        raise NotImplementedError

    def run(self, heartbeat: Heartbeat, faults: Mapping[int, Fault]) -> Any:
        try:
            with heartbeat.waiting():
                return self.work()
        except JobError:
            raise
        except OSError as error:
            raise JobError(f"cannot write temporary files in {self.scratch.folder}: {cause(error)}") from None


@dataclass(frozen=True)
class Workers:
    executor: Executor
    scratch: Scratch
    quiet: bool

    def run(self, title: str, tasks: Sequence[Task]) -> list[Any]:
        """The tasks' results, in their order."""
        results = {}
        with progress(title, len(tasks), self.quiet, " tasks") as on_tick:
            for task, result in self.executor.run(tasks, on_tick):
                if isinstance(result, Failed):
                    raise RuntimeError(result.traceback) if result.traceback else JobError(f"{title}: {result.reason}")
                results[id(task)] = result
        return [results[id(task)] for task in tasks]
