"""Writes what the steps have left, in the order of the input."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.passes import PartState
from htmlmill.corpus.engine.rows import Ledger, Rows
from htmlmill.corpus.engine.scratch import Scratch
from htmlmill.corpus.engine.steps import Step
from htmlmill.corpus.engine.tasks import ScratchTask, Workers
from htmlmill.output.result import Manifest, PartWriter, Result
from htmlmill.workers.progress import progress

Batches = Callable[[Rows, pa.Schema], Iterable[pa.RecordBatch]]
"""Takes a part's remaining rows to the result's rows."""

FILES_WORTH_SPREADING = 16


def _count_edition(rows: Rows) -> None:
    hashes = pc.multiply(*map(hashed, rows.load("page_key", "text_hash")))
    rows.count("totals", {"edition": pc.sum(hashes).as_py() or 0})


COUNT_EDITION = Step([], count=_count_edition)


def edition_of(ledger: Ledger) -> str:
    """The digest of keys and texts for a result's manifest, after the step `COUNT_EDITION`."""
    return f"{ledger.counts['totals']['edition'] % 2**64:x}"


def write(
    result: Result, schema: pa.Schema, states: list[PartState], batches: Batches, manifest: Manifest, workers: Workers
) -> Ledger:
    """Writes a result. Returns what `batches` counted, and among the totals how many rows were `written`."""
    title = f"writing {os.path.basename(result.location)}"
    files, ledger = _in_files(states), Ledger()
    # A folder in an object store is one file, so that it can be replaced in one step, unless a cluster fills a new one.
    is_spread = not workers.scratch.is_local and len(files) >= FILES_WORTH_SPREADING and not result.previous.is_whole
    if not result.is_file and (result.is_local or is_spread):
        writer = result.part_writer(schema, replace(manifest, parts=len(files)))
        tasks = [_WriteTask(workers.scratch, writer, index, file, batches) for index, file in enumerate(files)]
        for counted in workers.run(title, tasks):
            ledger.add(counted)
    else:
        with progress(title, sum(state.remaining for state in states), workers.quiet, " rows") as on_tick:
            rows = _read_ahead(_batches_of(states, workers.scratch, schema, batches, ledger), on_tick)
            ledger.counts["totals"]["written"] = result.write_file(schema, rows, manifest)
    written = ledger.counts["totals"]["written"]
    if manifest.rows not in (None, written):
        raise RuntimeError(f"{written} rows were written in place of {manifest.rows}")
    return ledger


def _in_files(states: list[PartState]) -> list[list[PartState]]:
    """Groups the parts into files. Old nights have few rows left, and so share a file."""
    files, room = [list[PartState]()], 1.0
    for state in states:
        if not state.remaining:
            continue
        if (share := state.remaining / state.part.size) > room + 1e-9:
            files.append([])
            room = 1.0
        files[-1].append(state)
        room -= share
    return files


@dataclass(frozen=True)
class _WriteTask(ScratchTask):
    scratch: Scratch
    writer: PartWriter
    index: int
    states: list[PartState]
    batches: Batches

    def work(self) -> Ledger:
        ledger = Ledger()
        batches = _batches_of(self.states, self.scratch, self.writer.schema, self.batches, ledger)
        ledger.counts["totals"]["written"] = self.writer.write(self.index, batches)
        return ledger


def _batches_of(
    states: list[PartState], scratch: Scratch, schema: pa.Schema, batches: Batches, ledger: Ledger
) -> Iterator[pa.RecordBatch]:
    for state in states:
        with closing(state.opened(scratch)) as data:
            yield from batches(data.remaining(), schema)
        ledger.add(data.ledger)


def _read_ahead(batches: Iterator[pa.RecordBatch], on_tick: Callable[[int], None] | None) -> Iterator[pa.RecordBatch]:
    """Yields the batches while a thread reads the next one, since one file has only one writer."""
    thread, done = ThreadPoolExecutor(1), 0
    try:
        coming = thread.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = thread.submit(next, batches, None)
            yield batch
            if on_tick:
                done += len(batch)
                on_tick(done)
    finally:
        thread.shutdown(wait=False)  # After an interrupt, a store may be what hangs.
