"""Runs a list of steps as tasks, on any executor.

A pass takes each part through the actions up to the next comparison, and leaves that one's records in partitions by
key. Other tasks decide each partition and leave the decisions by part, for the next pass to start with. Parts and
partitions follow from the input alone, and so no result depends on the executor or the workers.
"""

import os
import pickle
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.database import database
from htmlmill.corpus.engine.rows import PLACE_BITS, REASON, Ledger, Mark, Part, PartData, Rows, Stored
from htmlmill.corpus.engine.scratch import Scratch
from htmlmill.corpus.engine.steps import Action, Comparison, Step
from htmlmill.corpus.engine.tasks import ScratchTask, Workers
from htmlmill.workers.inline import Inline

PARTITION_RECORDS = 1 << 18
_MAX_PARTITIONS = 1024  # Each reads from every part. Larger ones spill to disk.
_INSERTED_AT_ONCE = 2 * PARTITION_RECORDS


@dataclass(frozen=True)
class PartState:
    """A part, and where the values are that steps have set."""

    number: int
    part: Part
    stored: Stored = field(default_factory=dict)
    remaining: int = 0

    def opened(self, scratch: Scratch) -> PartData:
        return PartData(self.number, self.part, scratch, self.stored)


class _Declared(NamedTuple):
    """An action, with the marks that its step has declared."""

    action: Any
    reads: tuple[Mark, ...]
    sets: tuple[Mark, ...]

    def rows(self, data: PartData) -> Rows:
        data.readable, data.settable = {*self.reads, *self.sets}, self.sets
        return data.remaining()


class _Segments(NamedTuple):
    """Scratch files that have the same segments."""

    names: list[str]
    schema: pa.Schema = None


class _Pass(NamedTuple):
    """All that the tasks of one pass have in common. It travels in a scratch file, since an action can be large."""

    actions: list[_Declared]
    after: _Declared | None
    wanted: set[Mark]
    """The marks that later passes may read."""
    before: _Declared | None = None
    decisions: _Segments = _Segments([])
    partitions: int = 1


class _Passed(NamedTuple):
    stored: Stored
    remaining: int
    ledger: Ledger
    records: int
    schema: pa.Schema | None


def run_steps(
    steps: Sequence[Step], parts: Sequence[Part], workers: Workers, ledger: Ledger, wanted: Collection[Mark] = ()
) -> list[PartState]:
    """Runs the steps over all parts. `wanted` are the marks that the caller will read from the result."""
    scratch, token = workers.scratch, os.urandom(8).hex()
    states = [PartState(number, part, remaining=part.size) for number, part in enumerate(parts)]
    # Long texts make many parts, and may make many records of each row.
    least = max(sum(part.weight for part in parts) // PARTITION_RECORDS, len(parts) - 1)
    partitions = min(1 << least.bit_length(), _MAX_PARTITIONS)
    before, decisions = None, _Segments([])
    for number, plan in enumerate(_passes(steps, ledger, wanted)):
        if not (plan.actions or decisions.names or (plan.after and plan.after.action.records)):
            continue
        name = f"{token}-{number}"
        title = plan.after.action.title if plan.after else "finishing"
        with scratch.writing(name) as file:
            pickle.dump(plan._replace(before=before, decisions=decisions, partitions=partitions), file)
        passed: list[_Passed] = workers.run(title, [_PassTask(scratch, name, state) for state in states])
        for index, result in enumerate(passed):
            states[index] = replace(states[index], stored=result.stored, remaining=result.remaining)
            ledger.add(result.ledger)
        scratch.remove(decisions.names)
        if before := plan.after:
            decisions = _decide(before.action, name, passed, partitions, workers, ledger)
    return states


def _passes(steps: Sequence[Step], ledger: Ledger, wanted: Collection[Mark]) -> Iterator[_Pass]:
    counting = [Step([step.count], step.reads + step.sets) for step in steps if step.count]
    steps, actions = [*steps, *counting], list[_Declared]()
    for index, step in enumerate(steps):
        own: Iterable[Action] = step.actions(ledger) if callable(step.actions) else step.actions
        for action in own:
            declared = _Declared(action, step.reads, step.sets)
            if isinstance(action, Comparison):
                later = {mark for other in steps[index:] for mark in other.reads + other.sets}
                yield _Pass(actions, declared, {REASON, *wanted, *later})
                actions = []
            else:
                actions.append(declared)
    yield _Pass(actions, None, {REASON, *wanted})


@dataclass(frozen=True)
class _PassTask(ScratchTask):
    scratch: Scratch
    name: str
    state: PartState

    def work(self) -> _Passed:
        plan, number = _read_pass(self.scratch, self.name), self.state.number
        with closing(self.state.opened(self.scratch)) as data:
            if plan.before and plan.decisions.names:
                names, schema = plan.decisions
                batches = self.scratch.read_segments(names, range(number, number + 1), schema)
                decisions = pa.Table.from_batches(batches, schema)
                if len(decisions):
                    plan.before.action.apply(plan.before.rows(data), decisions.sort_by("row"))
            for declared in plan.actions:
                declared.action(declared.rows(data))
            make_records = plan.after.action.records if plan.after else None
            found = make_records(plan.after.rows(data)) if plan.after and make_records else None
        records = found if isinstance(found, pa.Table) else pa.table(found or {})
        if len(records):
            runs = _by_partition(records, plan.partitions)
            self.scratch.write_segments(f"{self.name}-records-{number}", plan.partitions, runs)
        stored = data.save(f"{self.name}-columns-{number}", plan.wanted)
        return _Passed(stored, len(data.remaining()), data.ledger, len(records), records.schema)


_last_pass: dict[str, _Pass] = {}


def _read_pass(scratch: Scratch, name: str) -> _Pass:
    """Loads a pass from its scratch file. A worker caches the last one, whose name no other job's has."""
    if (location := scratch.at(name)) not in _last_pass:
        _last_pass.clear()
        _last_pass[location] = pickle.loads(scratch.read(name))
    return _last_pass[location]


def _by_partition(records: pa.Table, partitions: int) -> Iterator[tuple[int, pa.RecordBatch]]:
    numbers = pc.bit_wise_and(records["key"], pa.scalar(partitions - 1, pa.uint64())).cast(pa.int32())
    if partitions == 1:
        return _runs(records, numbers)
    order = pc.sort_indices(numbers.combine_chunks())
    return _runs(records.take(order), numbers.take(order))


def _by_part(decisions: Iterable[pa.RecordBatch]) -> Iterator[tuple[int, pa.RecordBatch]]:
    for batch in decisions:
        table = pa.Table.from_batches([batch])
        yield from _runs(table, pc.shift_right(table["row"], PLACE_BITS))


def _runs(table: pa.Table, numbers: pa.ChunkedArray) -> Iterator[tuple[int, pa.RecordBatch]]:
    """The table's runs of equal numbers."""
    encoded, start = pc.run_end_encode(numbers.combine_chunks()), 0
    for number, stop in zip(encoded.values.to_pylist(), encoded.run_ends.to_pylist(), strict=True):
        yield from ((number, batch) for batch in table.slice(start, stop - start).to_batches())
        start = stop


class _Decided(NamedTuple):
    findings: list[dict[str, Any]]
    decisions: int = 0
    schema: pa.Schema = None


def _decide(
    comparison: Comparison, name: str, passed: list[_Passed], partitions: int, workers: Workers, ledger: Ledger
) -> _Segments:
    if not (total := sum(result.records for result in passed)):
        return _Segments([])
    names = [f"{name}-records-{number}" for number, result in enumerate(passed) if result.records]
    records = _Segments(names, next(result.schema for result in passed if result.records))
    width = max(partitions * PARTITION_RECORDS // total, 1)  # A task takes several partitions if they are small.
    tasks = [
        _DecideTask(
            workers.scratch,
            f"{name}-decisions-{start}",
            comparison.needs_partners,
            comparison.decide,
            records,
            range(start, min(start + width, partitions)),
            len(passed),
        )
        for start in range(0, partitions, width)
    ]
    # So each of the workers need not import DuckDB and open a database for a few small comparisons.
    deciders = replace(workers, executor=Inline()) if total <= PARTITION_RECORDS else workers
    results: list[_Decided] = deciders.run(comparison.title, tasks)
    workers.scratch.remove(names)
    ledger.findings[comparison.title] += (finding for result in results for finding in result.findings)
    ledger.counts["decisions"][comparison.title] = sum(result.decisions for result in results)
    schemas = {task.name: result.schema for task, result in zip(tasks, results, strict=True) if result.decisions}
    return _Segments(list(schemas), next(iter(schemas.values()), None))


@dataclass(frozen=True)
class _DecideTask(ScratchTask):
    scratch: Scratch
    name: str
    needs_partners: bool
    decide: str | Callable[[Any], None]
    records: _Segments
    partitions: range
    parts: int

    def work(self) -> _Decided:
        names, schema = self.records
        gathered = _gathered(self.scratch.read_segments(names, self.partitions, schema), schema)
        records = next(gathered)
        if self.needs_partners and len(records) < _INSERTED_AT_ONCE:  # These are all, so no partner is still to come.
            records = _with_partners(records)
            if not len(records):
                return _Decided([])
        with database(self.scratch.spill_folder) as tables:
            tables.create("records", records)
            for records in gathered:
                tables.run("INSERT INTO records FROM batch", batch=records)
            if isinstance(self.decide, str):
                tables.run(self.decide)
            else:
                self.decide(tables)
            findings = tables.query("FROM findings ORDER BY ALL").to_pylist() if "findings" in tables.made else []
            if "decisions" not in tables.made:
                return _Decided(findings)
            decisions = tables.stream("FROM decisions ORDER BY row")
            count = self.scratch.write_segments(self.name, self.parts, _by_part(decisions))
            return _Decided(findings, count, decisions.schema)


def _with_partners(records: pa.Table) -> pa.Table:
    keys, counts = records["key"].value_counts().flatten()
    return records.filter(pc.is_in(records["key"], keys.filter(pc.greater(counts, 1))))


def _gathered(batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> Iterator[pa.Table]:
    """Joins small batches into tables that are worth a statement. There is at least one, and only the last is small."""
    held, rows = list[pa.RecordBatch](), 0
    for batch in batches:
        if rows >= _INSERTED_AT_ONCE:
            yield pa.Table.from_batches(held).combine_chunks()
            held, rows = [], 0
        held.append(batch)
        rows += len(batch)
    yield pa.Table.from_batches(held, schema).combine_chunks()
