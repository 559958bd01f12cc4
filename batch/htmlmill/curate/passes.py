"""Runs a list of steps as tasks, on any executor.

A pass takes each part through the steps up to the next comparison, and leaves that one's records in partitions by key.
Other tasks decide each partition and leave the answers by part, for the next pass to start with. Parts and partitions
follow from the input alone, and so no result depends on the executor or the workers.
"""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.database import MEMORY_BYTES, database
from htmlmill.curate.inputs import Part
from htmlmill.curate.rows import PLACE_BITS, Counts, PartData, Rows, Stored
from htmlmill.curate.scratch import Scratch
from htmlmill.curate.steps import Comparison, Ledger, Step
from htmlmill.errors import JobError
from htmlmill.records import Fault, Heartbeat
from htmlmill.storage import cause
from htmlmill.workers.executor import Executor, Failed
from htmlmill.workers.progress import progress

PARTITION_RECORDS = 1 << 18
_MAX_PARTITIONS = 1024  # Each reads from every part. Larger ones spill to disk.
_INSERTED_AT_ONCE = 1 << 18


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

    def run(self, title: str, tasks: Sequence[ScratchTask]) -> list[Any]:
        """The tasks' results, in their order."""
        results = {}
        with progress(title, len(tasks), self.quiet, " tasks") as on_tick:
            for task, result in self.executor.run(tasks, on_tick):
                if isinstance(result, Failed):
                    raise RuntimeError(result.traceback) if result.traceback else JobError(f"{title}: {result.reason}")
                results[id(task)] = result
        return [results[id(task)] for task in tasks]


class Segments(NamedTuple):
    """Scratch files that have the same segments."""

    names: list[str]
    schema: pa.Schema = None


class _Pass(NamedTuple):
    """All that the tasks of one pass have in common. It travels in a scratch file, since a step can be large."""

    before: Comparison | None
    answers: Segments
    steps: list[Callable[[Rows], None]]
    after: Comparison | None
    partitions: int


@dataclass(frozen=True)
class PartState:
    """A part, and where the columns are that steps have set."""

    number: int
    part: Part
    schema: pa.Schema
    stored: Stored = field(default_factory=dict)
    remaining: int = 0

    def opened(self, scratch: Scratch) -> PartData:
        return PartData(self.number, self.part, self.schema, scratch, self.stored)


class _Passed(NamedTuple):
    stored: Stored
    remaining: int
    counts: Counts
    records: int
    schema: pa.Schema | None


def run_steps(steps: Iterable[Step], states: list[PartState], workers: Workers, ledger: Ledger) -> list[PartState]:
    scratch, token = workers.scratch, os.urandom(8).hex()
    rows = sum(it.answers for state in states for it in state.part)
    # Long texts make many parts, and may make many records of each row.
    partitions = min(1 << max(rows // PARTITION_RECORDS, len(states) - 1).bit_length(), _MAX_PARTITIONS)
    before, answers = None, Segments([])
    for number, (own, after) in enumerate(_passes(steps)):
        name, title = f"{token}-{number}", after.title if after else "finishing"
        with scratch.writing(name) as file:
            pickle.dump(_Pass(before, answers, own, after, partitions), file)
        passed: list[_Passed] = workers.run(title, [_PassTask(scratch, name, state) for state in states])
        states = [
            replace(state, stored=it.stored, remaining=it.remaining) for state, it in zip(states, passed, strict=True)
        ]
        for result in passed:
            for key, counts in result.counts.items():
                ledger.counts[key].update(counts)
        scratch.remove(answers.names)
        before, answers = after, _decide(after, name, passed, partitions, workers, ledger) if after else Segments([])
    return states


def _passes(steps: Iterable[Step]) -> Iterator[tuple[list[Callable[[Rows], None]], Comparison | None]]:
    """The list is not asked for a step until all comparisons before it are made, so it can heed their findings."""
    own: list[Callable[[Rows], None]] = []
    for step in steps:
        if isinstance(step, Comparison):
            yield own, step
            own = []
        else:
            own.append(step)
    yield own, None


@dataclass(frozen=True)
class _PassTask(ScratchTask):
    scratch: Scratch
    name: str
    state: PartState

    def work(self) -> _Passed:
        plan, number = _read_pass(self.scratch, self.name), self.state.number
        data = self.state.opened(self.scratch)
        with closing(data.reader):
            if plan.before and plan.answers.names:
                batches = self.scratch.read_segments(
                    plan.answers.names, range(number, number + 1), schema := plan.answers.schema
                )
                if len(answers := pa.Table.from_batches(batches, schema)):
                    plan.before.apply(data.remaining(), answers.sort_by("row"))
            for step in plan.steps:
                step(data.remaining())
            found = plan.after.records(data.remaining()) if plan.after and plan.after.records else None
        records = pa.table(found if found is not None else {})
        if len(records):
            numbers = pc.bit_wise_and(records["key"], pa.scalar(plan.partitions - 1, pa.uint64())).cast(pa.int32())
            ordered = records.take(order := pc.sort_indices(numbers)) if plan.partitions > 1 else records
            runs = _runs(ordered, numbers.take(order) if plan.partitions > 1 else numbers)
            self.scratch.write_segments(f"{self.name}-records-{number}", plan.partitions, runs)
        stored = data.save(f"{self.name}-columns-{number}")
        return _Passed(stored, len(data.remaining()), dict(data.counts), len(records), records.schema)


_last_pass: dict[str, _Pass] = {}


def _read_pass(scratch: Scratch, name: str) -> _Pass:
    """A worker keeps the last. No other job's has its name."""
    if (location := scratch.at(name)) not in _last_pass:
        _last_pass.clear()
        _last_pass[location] = pickle.loads(scratch.read(name))
    return _last_pass[location]


def _runs(table: pa.Table, numbers: pa.ChunkedArray) -> Iterator[tuple[int, pa.RecordBatch]]:
    """The table's runs of equal numbers."""
    encoded, start = pc.run_end_encode(numbers.combine_chunks()), 0
    for number, stop in zip(encoded.values.to_pylist(), encoded.run_ends.to_pylist(), strict=True):
        yield from ((number, batch) for batch in table.slice(start, stop - start).to_batches())
        start = stop


def _decide(
    step: Comparison, name: str, passed: list[_Passed], partitions: int, workers: Workers, ledger: Ledger
) -> Segments:
    if not (total := sum(it.records for it in passed)):
        return Segments([])
    names = [f"{name}-records-{number}" for number, it in enumerate(passed) if it.records]
    records = Segments(names, next(it.schema for it in passed if it.records))
    width = max(partitions * PARTITION_RECORDS // total, 1)  # A task takes several partitions if they are small.
    ranges = [range(start, min(start + width, partitions)) for start in range(0, partitions, width)]
    tasks = [
        _DecideTask(workers.scratch, f"{name}-answers-{it.start}", step.decide, records, it, len(passed))
        for it in ranges
    ]
    decided = list(zip(tasks, workers.run(step.title, tasks), strict=True))
    workers.scratch.remove(names)
    ledger.findings[step.title] += (finding for _, it in decided for finding in it.findings)
    ledger.answers[step.title] = sum(it.answers for _, it in decided)
    answered = {task.name: it.schema for task, it in decided if it.answers}
    return Segments(list(answered), next(iter(answered.values()), None))


class _Decided(NamedTuple):
    findings: list[dict[str, Any]]
    answers: int = 0
    schema: pa.Schema = None


@dataclass(frozen=True)
class _DecideTask(ScratchTask):
    scratch: Scratch
    name: str
    decide: str | Callable[[Any], None]
    records: Segments
    partitions: range
    parts: int

    def work(self) -> _Decided:
        schema = self.records.schema
        with database(self.scratch.folder if self.scratch.is_local else "") as tables:
            tables.run("CREATE TABLE records AS FROM batch", batch=schema.empty_table())
            for table in _gathered(self.scratch.read_segments(self.records.names, self.partitions, schema)):
                tables.run("INSERT INTO records FROM batch", batch=table)
            tables.run(self.decide) if isinstance(self.decide, str) else self.decide(tables)
            made = tables.names()
            findings = tables.query("FROM findings ORDER BY ALL").to_pylist() if "findings" in made else []
            if "answers" not in made:
                return _Decided(findings)
            answers = tables.stream("FROM answers ORDER BY row")
            by_part = (_runs(table := pa.table(it), pc.shift_right(table["row"], PLACE_BITS)) for it in answers)
            count = self.scratch.write_segments(self.name, self.parts, (run for runs in by_part for run in runs))
            return _Decided(findings, count, answers.schema)


def _gathered(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Small batches in tables that are worth a statement."""
    held, rows = [], 0
    for batch in batches:
        held.append(batch)
        if (rows := rows + len(batch)) >= _INSERTED_AT_ONCE:
            yield pa.Table.from_batches(held).combine_chunks()
            held, rows = [], 0
    if held:
        yield pa.Table.from_batches(held).combine_chunks()
