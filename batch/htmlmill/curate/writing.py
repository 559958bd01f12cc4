"""Writes what the steps have left, in the order of the input."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.passes import PartState, ScratchTask, Workers
from htmlmill.curate.rows import Rows
from htmlmill.curate.scratch import Scratch
from htmlmill.curate.secrets import clean_urls
from htmlmill.curate.steps import hashed
from htmlmill.output.result import Mark, Parts, Result
from htmlmill.workers.progress import progress

Batches = Callable[[Rows, pa.Schema], Iterable[pa.RecordBatch]]
"""Takes a part's remaining rows to the result's rows."""

FILES_WORTH_SPREADING = 16


def count_edition(rows: Rows) -> None:
    """A step for the end of a list, which gives a result's mark its `edition`."""
    hashes = pc.multiply(*map(hashed, rows.load("page_key", "text_hash")))
    rows.count("edition", {"": pc.sum(hashes).as_py() or 0})


def write(
    result: Result, schema: pa.Schema, states: list[PartState], batches: Batches, mark: Mark, workers: Workers
) -> None:
    title, files = f"writing {os.path.basename(result.location)}", _in_files(states)
    # A folder in an object store is one file, so that it can be replaced in one step, unless a cluster fills a new one.
    is_spread = not workers.scratch.is_local and len(files) >= FILES_WORTH_SPREADING and not result.previous.is_whole
    if not result.is_file and (result.is_local or is_spread):
        parts = result.parts(schema, replace(mark, parts=len(files)))
        written = sum(workers.run(title, [_WriteTask(workers.scratch, parts, *it, batches) for it in enumerate(files)]))
    else:
        with progress(title, mark.rows, workers.quiet, " rows") as on_tick:
            rows = _read_ahead(_batches_of(states, workers.scratch, schema, batches), on_tick)
            written = result.write_file(schema, rows, mark)
    if written != mark.rows:
        raise RuntimeError(f"{written} rows were written in place of {mark.rows}")


def _in_files(states: list[PartState]) -> list[list[PartState]]:
    """Old nights have few rows left, and so share a file."""
    files, room = [list[PartState]()], 1.0
    for state in (it for it in states if it.remaining):
        share = state.remaining / sum(row_range.count for row_range in state.part)
        if share > room + 1e-9:
            files.append([])
            room = 1.0
        files[-1].append(state)
        room -= share
    return files


@dataclass(frozen=True)
class _WriteTask(ScratchTask):
    scratch: Scratch
    parts: Parts
    index: int
    states: list[PartState]
    batches: Batches

    def work(self) -> int:
        return self.parts.write(self.index, _batches_of(self.states, self.scratch, self.parts.schema, self.batches))


def _batches_of(
    states: list[PartState], scratch: Scratch, schema: pa.Schema, batches: Batches
) -> Iterator[pa.RecordBatch]:
    for state in states:
        with closing((data := state.opened(scratch)).reader):
            yield from map(clean_urls, batches(data.remaining(), schema))


def _read_ahead(batches: Iterator[pa.RecordBatch], on_tick: Callable[[int], None] | None) -> Iterator[pa.RecordBatch]:
    """One file has one writer, but the next rows can be read meanwhile."""
    thread, done = ThreadPoolExecutor(1), 0
    try:
        coming = thread.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = thread.submit(next, batches, None)
            yield batch
            if on_tick:
                on_tick(done := done + len(batch))
    finally:
        thread.shutdown(wait=False)  # After an interrupt, a store may be what hangs.
