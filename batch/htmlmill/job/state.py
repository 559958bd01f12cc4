"""What the steps of one run share."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Protocol

from htmlmill.job.names import AbsentSources
from htmlmill.job.reconcile import Protected
from htmlmill.job.summary import Summary
from htmlmill.job.units import ChangeDetector, Unit, with_shards
from htmlmill.options import Options
from htmlmill.output.footer import Recipe
from htmlmill.output.outputs import Output
from htmlmill.output.rewrite import Remains
from htmlmill.output.shards import Shard
from htmlmill.output.stamp import Stamp
from htmlmill.sources.types import label
from htmlmill.workers.executor import Executor, Failed


class Guards(Protocol):
    """The checks that take a comparison of rows. `corpus/guards.py` implements them."""

    def still_needed(self, shards: list[Shard], pruned: Collection[Shard]) -> dict[Shard, Remains]:
        """What must stay of each pruned shard: its opt-outs, and the rows that fetches in other shards depend on."""

    def replaced_by_notices(self, old: list[Shard], new: list[Shard], others: list[Shard]) -> dict[str, Counter[str]]:
        """The sites for which the new shards have one notice in place of too many pages, and those pages by source."""


MakeGuards = Callable[[Output, Options, Executor], Guards]


@dataclass
class Job:
    options: Options
    output: Output
    executor: Executor
    summary: Summary
    make_guards: MakeGuards
    units: list[Unit] = field(default_factory=list)
    shards: list[Shard] = field(default_factory=list)
    absent: AbsentSources = field(default_factory=AbsentSources)
    protected: Protected = field(default_factory=Protected)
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
        """Records a traceback: one for each place in the code, however many pages met it."""
        places = [known.splitlines()[:-1] for known in self.summary.bugs]
        if traceback.splitlines()[:-1] not in places:
            self.summary.bugs.append(traceback)
