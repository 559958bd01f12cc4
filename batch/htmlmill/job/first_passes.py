"""Shares the first pass over a large JSON Lines file among the workers, which would otherwise wait for one."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from htmlmill.options import Options
from htmlmill.records import Fault, Heartbeat
from htmlmill.sources.formats.jsonl import FirstPass, first_pass, stretches
from htmlmill.sources.types import READ_ERRORS, Reading, Source
from htmlmill.storage import cause
from htmlmill.workers.executor import Executor, Failed


class FirstPassTask(NamedTuple):
    source: Source
    start: int
    stop: int
    options: Options
    weight: int = 0
    memory: int = 0

    def run(self, heartbeat: Heartbeat, faults: Mapping[int, Fault]) -> FirstPass | Failed:
        try:
            return first_pass(self.source, self.start, self.stop, Reading(self.options, heartbeat))
        except READ_ERRORS as error:
            return Failed(cause(error))


def first_passes_in_parallel(sources: list[Source], options: Options, executor: Executor) -> dict[str, dict[int, Any]]:
    """By each source's name. A stretch that fails is left to the inspection, which then says what is wrong."""
    parts = ((source, stretches(source, options.shard_bytes)) for source in sources)
    tasks = [FirstPassTask(source, *stretch, options) for source, its in parts if len(its) > 1 for stretch in its]
    first_passes = defaultdict[str, dict[int, Any]](dict)
    for task, outcome in executor.run(tasks):
        if not isinstance(outcome, Failed):
            first_passes[task.source.name][task.start] = outcome
    return first_passes
