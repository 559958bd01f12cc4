"""Has the workers look into the tables that need work, to learn their columns and their pieces."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from htmlmill.errors import UsageError
from htmlmill.job.units import Unit
from htmlmill.options import Options
from htmlmill.output.shards import SHARD_NAME
from htmlmill.records import Fault, Heartbeat
from htmlmill.sources.formats import files
from htmlmill.sources.reader import FORMATS
from htmlmill.sources.roles import NoHtmlColumn, Roles, find_roles
from htmlmill.sources.types import READ_ERRORS, Inspection, Reading, Source
from htmlmill.storage import cause
from htmlmill.workers.executor import Executor, Failed


@dataclass(frozen=True)
class Inspected:
    inspection: Inspection
    roles: Roles
    checksum: int = -1


@dataclass
class Findings:
    """By the name of each unit's first source."""

    inspected: dict[str, Inspected] = field(default_factory=dict)
    failures: dict[str, Failed] = field(default_factory=dict)
    strays: dict[str, str] = field(default_factory=dict)
    """Tables that merely lie in an input folder, with what they are."""


@dataclass(frozen=True)
class InspectTask:
    source: Source
    options: Options
    weight: int = 0
    memory: int = 0

    def run(self, heartbeat: Heartbeat, faults: Mapping[int, Fault]) -> tuple[Inspection, int] | Failed:
        """The inspection and the file's checksum."""
        try:
            inspection = FORMATS[self.source.kind].reader.inspect(self.source, Reading(self.options, heartbeat))
            return inspection, self.source.checksum()
        except READ_ERRORS as error:
            return Failed(cause(error))


def inspect_units(units: list[Unit], known: set[str], options: Options, executor: Executor) -> Findings:
    """`known` names the files that have rows in the output."""
    among_pages = any(source.is_page_file and not source.doubtful for unit in units for source in unit.sources)

    def is_optional(source: Source) -> bool:
        return source.walked and source.name not in known

    def may_be_stray(source: Source) -> bool:
        return among_pages and is_optional(source) and FORMATS[source.kind].may_lack_pages

    def is_wanted(unit: Unit) -> bool:
        """Each part of a split job must learn which pieces there are, and which files to expect no shard from."""
        by_all = unit.first.is_page_file or unit.is_spread or may_be_stray(unit.first)
        return unit.needs_work and (by_all or unit.belongs_to(options.shard))

    wanted = list(filter(is_wanted, units))
    tasks = [InspectTask(unit.first, options) for unit in wanted if not unit.first.is_page_file]
    outcomes = {task.source.name: outcome for task, outcome in executor.run(tasks)}
    # Shards of htmlmill are input only where there is no other. `run . -o second` must not read `first` as well.
    outputs = {name for name, it in outcomes.items() if not isinstance(it, Failed) and it[0].is_output}
    names = (source.name for unit in units for source in unit.sources if not source.doubtful)
    only_outputs = all(name in outputs or SHARD_NAME.fullmatch(name.rpartition("/")[2]) for name in names)
    findings = Findings()
    for unit in wanted:
        source, name = unit.first, unit.first.name
        if source.is_page_file:
            findings.inspected[name] = Inspected(files.inspection(sum(it.size for it in unit.sources)), files.ROLES)
        elif isinstance(outcome := outcomes[name], Failed):
            if may_be_stray(source) and ".json." in name.lower() and not outcome.traceback:
                findings.strays[name] = "other file"
            else:
                findings.failures[name] = outcome
        elif name in outputs and is_optional(source) and not only_outputs:
            findings.strays[name] = "output of htmlmill"
        elif outcome[0].is_empty and name in known:  # What a failed export leaves must not cost the only copy.
            findings.failures[name] = Failed("it is empty now; to drop its rows, delete it and use --prune")
        else:
            inspection, checksum = outcome
            try:
                roles = inspection.roles or find_roles(inspection.schema, options, source.location)
                findings.inspected[name] = Inspected(inspection, roles, checksum)
            except NoHtmlColumn:
                if not may_be_stray(source):
                    raise
                findings.strays[name] = "table without HTML"
    if len(findings.inspected) == len(units) and all(it.inspection.is_empty for it in findings.inspected.values()):
        raise UsageError(f"no pages in {units[0].first.location}: it has no rows")
    return findings
