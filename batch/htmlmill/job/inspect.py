"""Has the workers look into the tables that need work, to learn their columns and their pieces."""

from contextlib import suppress
from dataclasses import dataclass, field

from htmlmill.errors import UsageError
from htmlmill.job.inspect_tasks import InspectTask, InspectTasks, TableFacts, first_passes_in_parallel
from htmlmill.job.non_inputs import NonInput, NonInputFinder, other_outputs
from htmlmill.job.units import Unit
from htmlmill.options import Options
from htmlmill.sources.formats import files
from htmlmill.sources.roles import Roles, find_roles
from htmlmill.sources.streams import window_bytes
from htmlmill.sources.types import Inspection, Source
from htmlmill.workers.executor import Executor, Failed
from htmlmill.workers.progress import progress

_SMALL_BYTES = 1 << 20
_FEWEST_TASKS, _MOST_TOGETHER = 8, 256
_MIN_WINDOWED_BYTES = 8 << 20  # A smaller file is not likely to fill a large window.


@dataclass(frozen=True)
class Inspected:
    inspection: Inspection
    roles: Roles
    checksum: int = -1


@dataclass
class Findings:
    """What the inspection found, by the name of each unit's first source."""

    inspected: dict[str, Inspected] = field(default_factory=dict)
    failures: dict[str, Failed] = field(default_factory=dict)
    non_inputs: dict[str, NonInput] = field(default_factory=dict)
    """Tables that merely lie in an input folder."""


def inspect_units(units: list[Unit], known: set[str], options: Options, executor: Executor) -> Findings:
    """Finds the columns and pieces of the units that need work.

    `known` names the files that have rows in the output.
    """
    finder = NonInputFinder(units, known, options)

    def is_ours(unit: Unit) -> bool:
        return unit.first.is_page_file or unit.is_spread or unit.belongs_to(options.shard)

    # Each part of a split job must learn which pieces there are, and which files to expect no shard from.
    wanted = [unit for unit in units if unit.needs_work and (is_ours(unit) or finder.is_possible(unit.first))]
    tables = [unit for unit in wanted if not unit.first.is_page_file]
    memory = _window_of_largest([unit.first for unit in tables])
    first_passes = first_passes_in_parallel([unit.first for unit in tables if is_ours(unit)], options, executor)
    tasks = [
        InspectTask(unit.first, options, is_ours(unit), memory, first_passes.get(unit.first.name, {}))
        for unit in tables
    ]
    outcomes = _inspect_all(tasks, options, executor)
    findings = Findings(non_inputs=finder.find(outcomes))
    findings.non_inputs |= other_outputs(units, outcomes, known, findings.non_inputs)
    known_roles: dict[int, Roles] = {}
    for unit in wanted:
        source, name = unit.first, unit.first.name
        if source.is_page_file:
            weight = sum(source.size for source in unit.sources)
            outcomes[name] = TableFacts(files.inspection(weight, (source.name for source in unit.sources)))
        if name in findings.non_inputs:
            continue
        if isinstance(outcome := outcomes[name], Failed):
            findings.failures[name] = outcome
        elif outcome.inspection.is_empty and name in known:  # What a failed export leaves must not cost the only copy.
            findings.failures[name] = Failed("it is empty now; to drop its rows, delete it and use --prune")
        elif not outcome.is_partial:
            inspection = outcome.inspection
            if any(shard.footer.pieces == 1 for shard in unit.done.values()):  # Its cuts have been found wrong.
                inspection = inspection.in_one_piece()
            if inspection.doubt:
                raise UsageError(inspection.doubt)
            if not (roles := inspection.roles or known_roles.get(id(inspection.schema))):
                roles = known_roles[id(inspection.schema)] = find_roles(inspection.schema, options, source.location)
            findings.inspected[name] = Inspected(inspection, roles, outcome.checksum)
    empty = [name for name, facts in findings.inspected.items() if facts.inspection.is_empty]
    if empty and len(empty) + len(findings.non_inputs) == len(units):
        first = next(unit.first for unit in units if unit.first.name == empty[0])
        raise UsageError(f"no pages in {first.location}: it has {'none' if first.kind == 'archive' else 'no rows'}")
    return findings


def _inspect_all(tasks: list[InspectTask], options: Options, executor: Executor) -> dict[str, TableFacts | Failed]:
    """Runs the tasks, and gives their outcomes by each source's name.

    Small tables are inspected in groups, and again one by one if their group fails.
    """
    small = [task for task in tasks if task.source.size < _SMALL_BYTES]
    step = max(1, min(len(small) // _FEWEST_TASKS, _MOST_TOGETHER))
    groups = [[task] for task in tasks if task.source.size >= _SMALL_BYTES]
    groups += (small[start : start + step] for start in range(0, len(small), step))
    found: dict[str, TableFacts | Failed] = {}
    while groups:
        waiting, groups = list(map(InspectTasks, groups)), []
        with progress("inspecting", sum(task.weight for task in waiting), options.quiet, " files") as on_tick:
            for task, outcome in executor.run(waiting, on_tick):
                if not isinstance(outcome, Failed):
                    found |= outcome
                elif len(task.tasks) > 1:
                    groups += ([alone] for alone in task.tasks)
                else:
                    found[task.tasks[0].source.name] = outcome
    return found


def _window_of_largest(sources: list[Source]) -> int:
    """The memory that decompressing the largest zstd file takes.

    Even a look into a file from `zstd --long` may take gigabytes.
    """
    packed = [source for source in sources if source.size > _MIN_WINDOWED_BYTES and ".zst" in source.name.lower()]
    if packed:
        largest = sorted(packed, key=lambda source: source.size)[-1]
        with suppress(OSError):
            return window_bytes(largest.storage.read(largest.location, 32))
    return 0
