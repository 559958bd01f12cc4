"""The tasks in which workers look into tables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from htmlmill.options import Options
from htmlmill.records import Fault, Heartbeat
from htmlmill.sources.formats.jsonl import FirstPass, byte_ranges, first_pass
from htmlmill.sources.html import SNIFF_BYTES, Holds, holds
from htmlmill.sources.kinds import is_archive
from htmlmill.sources.reader import FORMATS
from htmlmill.sources.roles import html_candidates
from htmlmill.sources.sample import sampled
from htmlmill.sources.streams import head_of, is_access_error
from htmlmill.sources.types import READ_ERRORS, Inspection, Reading, Source
from htmlmill.storage import cause
from htmlmill.workers.executor import Executor, Failed


class TableFacts(NamedTuple):
    inspection: Inspection
    checksum: int = -1
    html_columns: Sequence[str] = ()
    sample: Mapping[str, Holds] = {}
    """What each sampled column holds. Set only for a table that may turn out to be no input."""
    is_partial: bool = False
    """The inspection stopped as soon as it had shown that the table is an input."""


@dataclass(frozen=True)
class Unfit(Failed):
    """The table could be fetched, and is not what its name says."""

    holds: Holds = Holds.NOTHING
    is_list: bool = False
    """It is a JSON array of other things than objects, which is no sign of damage."""


@dataclass(frozen=True)
class InspectTask:
    source: Source
    options: Options
    is_ours: bool = True
    """Whether this part of the job converts it. If not, it only needs to know whether to wait for its shards."""
    memory: int = 0
    first_passes: Mapping[int, Any] = field(default_factory=dict)
    weight: int = 0

    def run(self, heartbeat: Heartbeat, faults: Mapping[int, Fault]) -> TableFacts | Failed:
        reading = Reading(self.options, heartbeat, first_passes=self.first_passes)
        try:
            if not self.is_ours:
                facts = self._facts(replace(reading, first_rows_only=True))
                if any(
                    not self.source.doubtful or facts.sample.get(column) == Holds.PAGES for column in facts.html_columns
                ):
                    return facts._replace(is_partial=True)
            return self._facts(reading)._replace(checksum=self.source.checksum())
        except READ_ERRORS as error:
            with suppress(OSError):
                if not is_access_error(error):
                    head = self._head()
                    return Unfit(cause(error), holds=self._holds(head), is_list=head.lstrip().startswith(b"["))
            return Failed(cause(error))

    def _facts(self, reading: Reading) -> TableFacts:
        source, reader = self.source, FORMATS[self.source.kind].reader
        inspection = reader.inspect(source, reading)
        if inspection.roles:
            is_unparsed = source.doubtful and FORMATS[source.kind].may_lack_pages  # It is empty, or one huge value.
            return TableFacts(inspection, sample={"": self._holds(self._head())} if is_unparsed else {})
        columns = html_candidates(inspection.schema, self.options)
        if not columns and self.options.carry is not None:  # The pages may be in a column that was passed over.
            reading = replace(reading, options=replace(self.options, carry=None), first_rows_only=True, first_passes={})
            with suppress(*READ_ERRORS):
                inspection = reader.inspect(source, reading)
        inspection, sample = sampled(source, inspection, reading, columns)
        return TableFacts(inspection, html_columns=list(columns), sample=sample)

    def _head(self) -> bytes:
        with self.source.storage.open(self.source.location) as file:
            return head_of(file, SNIFF_BYTES)

    def _holds(self, head: bytes) -> Holds:
        is_program = self.source.location.lower().endswith(".jl") and b"{" not in head[:16]  # In Julia.
        if is_program:
            return Holds.NOTHING
        return max(holds(head), Holds.MARKUP if is_archive(head) else Holds.NOTHING)


class InspectTasks(NamedTuple):
    tasks: list[InspectTask]

    @property
    def weight(self) -> int:
        return len(self.tasks)

    @property
    def memory(self) -> int:
        return self.tasks[0].memory

    def run(self, heartbeat: Heartbeat, faults: Mapping[int, Fault]) -> dict[str, TableFacts | Failed]:
        """Inspects each table.

        Equal schemas come back as one object, which saves the driver most of its work on each table.
        """
        found, schemas = {}, dict[bytes, Any]()
        for task in self.tasks:
            if isinstance(facts := task.run(heartbeat, faults), TableFacts):
                schema = schemas.setdefault(facts.inspection.schema.serialize().to_pybytes(), facts.inspection.schema)
                facts = facts._replace(inspection=facts.inspection._replace(schema=schema))
            found[task.source.name] = facts
        return found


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
    """Has the workers make the first pass over large JSON Lines files, and gives the results by each source's name.

    A stretch that fails is left to the inspection, which then says what is wrong.
    """
    parts = ((source, byte_ranges(source, options.shard_bytes)) for source in sources if source.kind == "jsonl")
    tasks = [
        FirstPassTask(source, *stretch, options)
        for source, stretches in parts
        if len(stretches) > 1
        for stretch in stretches
    ]
    first_passes = defaultdict[str, dict[int, Any]](dict)
    for task, outcome in executor.run(tasks):
        if not isinstance(outcome, Failed):
            first_passes[task.source.name][task.start] = outcome
    return first_passes
