"""What the steps of one run share."""

from dataclasses import dataclass, field

from htmlmill.job.names import AbsentSources
from htmlmill.job.summary import Summary
from htmlmill.job.units import ChangeDetector, Unit, with_shards
from htmlmill.options import Options
from htmlmill.output.destination import Output
from htmlmill.output.footer import Recipe
from htmlmill.output.shards import Shard
from htmlmill.output.stamp import Stamp
from htmlmill.sources.types import label
from htmlmill.workers.executor import Executor, Failed


@dataclass
class Job:
    options: Options
    output: Output
    executor: Executor
    summary: Summary
    units: list[Unit] = field(default_factory=list)
    shards: list[Shard] = field(default_factory=list)
    absent: AbsentSources = field(default_factory=AbsentSources)
    serial: int = 0
    has_joined: bool = False
    renamed: set[str] = field(default_factory=set)
    stamp: Stamp | None = None
    """None for an output in an object store."""
    changes: ChangeDetector = field(default_factory=ChangeDetector)

    def refresh(self) -> None:
        """Looks at the output again, and at which of its shards are up to date."""
        if (shards := self.output.shards()) != self.shards:
            self.shards = shards
            self.units = with_shards(self.units, shards, Recipe.of(self.options), self.changes.is_unchanged)

    def note_problem(self, location: str, problem: str | Failed) -> None:
        if isinstance(problem, Failed) and problem.traceback:
            self.note_bug(problem.traceback)
        self.summary.problems[label(location)] = problem.reason if isinstance(problem, Failed) else problem

    def note_bug(self, traceback: str) -> None:
        """One is kept for each place in the code, however many pages met it."""
        places = [known.splitlines()[:-1] for known in self.summary.bugs]
        if traceback.splitlines()[:-1] not in places:
            self.summary.bugs.append(traceback)
