"""`compact`: removes the rows and responses that no later corpus can need. history/retention.py says which."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from htmlmill.corpus.engine.passes import run_steps
from htmlmill.corpus.engine.rows import Ledger
from htmlmill.corpus.engine.tasks import Workers
from htmlmill.corpus.history.retention import Needed, find_needed
from htmlmill.corpus.history.shared_ids import table_heads
from htmlmill.corpus.history.steps import fetch_steps
from htmlmill.corpus.session import Invocation, session, workers_beside
from htmlmill.corpus.summary import CommandSummary
from htmlmill.corpus.tables.columns import check_date_column, with_one_schema
from htmlmill.corpus.tables.inputs import Input, check_metadata, check_whole, rows_input, unfinished
from htmlmill.corpus.tables.parts import in_fixed_order, in_parts
from htmlmill.errors import UsageError
from htmlmill.job.compaction import rewrite_files, settle
from htmlmill.job.lineage import table_name
from htmlmill.options import CompactOptions, options_of_call
from htmlmill.output.outputs import output_at
from htmlmill.output.packed import Packed
from htmlmill.output.rewrite import Remains
from htmlmill.output.shards import Shard
from htmlmill.records import Location
from htmlmill.sources.types import label
from htmlmill.terminal import counted, say

_LEAST_SHARE = 0.2  # A file is worth rewriting if it would lose this share of its bytes.
_RESPONSE_BYTES = 200  # The cost of a response without a row. It is smaller, but each command must parse it.
_SMALL_BYTES = 4 << 20
_MOST_SMALL_FILES = 8


@dataclass
class CompactSummary(CommandSummary):
    rows: int = 0
    """The rows that remain."""
    removed_rows: int = 0
    removed_responses: int = 0
    """Removed responses that gave no row: 304s, revisits, and failures that are no HTML."""
    files_rewritten: int = 0

    def headline(self) -> str:
        removed = f"{counted(self.removed_rows, 'row')} and {counted(self.removed_responses, 'other response')} removed"
        return f"{counted(self.rows, 'page')} in {self.output} ({removed}; {self.seconds:.1f} s)"


def compact(rows: Location, *, config: Location | None = None, **options: Any) -> CompactSummary:
    """Does what `htmlmill compact` does. Raises UsageError for a wrong call and OSError if it cannot read or write."""
    settings = options_of_call(options | {"config": config}, CompactOptions)
    return compact_job(os.fsdecode(rows), settings, Invocation(os.fsdecode(config) if config else None))


def compact_job(spelling: str, options: CompactOptions, invocation: Invocation) -> CompactSummary:
    with session(options, invocation, __name__) as command, ExitStack() as stack:
        output = output_at(spelling)
        if not output.exists or not output.shards():
            raise UsageError(f"{output.location} is not an output of `htmlmill run`, which is all that `compact` takes")
        stack.enter_context(output.claimed(None if options.quiet else say))
        output.check()
        was_killed, summary = output.is_compacting(), CompactSummary(label(output.location))
        if output.damaged or not (was_killed or output.is_complete()):
            raise unfinished(output.location)
        if was_killed:
            settle(output, command.executor)
        shards = output.published_shards()
        check_whole(shards, output.location)
        check_metadata(shards, output.location)
        table = rows_input(output, shards)
        with workers_beside(output.place, [table], options, command.executor) as workers:
            remains = needed_of(table, shards, workers, options.date_column)
        files = list(_worth_rewriting(shards, remains))
        rewritten = [shard for file in files for shard in file]
        rewrite_files(output, files, remains, workers.executor)
        summary.removed_rows = sum(remains[shard].removed_rows for shard in rewritten)
        summary.removed_responses = sum(remains[shard].removed_responses for shard in rewritten)
        summary.rows = sum(shard.footer.rows for shard in shards) - summary.removed_rows
        summary.files_rewritten = len({shard.location for shard in rewritten})
    return command.announce(summary)


def needed_of(
    table: Input, shards: list[Shard], workers: Workers, date_column: str | None, pruned: Collection[Shard] = ()
) -> dict[Shard, Remains]:
    """What must stay of each shard. Of the `pruned` ones, that is only what the fetches in the others depend on."""
    ranges, schema = with_one_schema(in_fixed_order([table]))
    if not pruned:
        check_date_column(date_column, schema)
    steps = [*fetch_steps(ranges, date_column, must_be_sure=not pruned), find_needed([shard.name for shard in pruned])]
    ledger = Ledger()
    run_steps(steps, in_parts(ranges, schema, by_shard=True), workers, ledger)
    by_shard, heads = defaultdict[str, list[Needed]](list), table_heads(ledger)
    for needed in ledger.findings["needed"]:
        by_shard[needed.shard].append(needed)
    tables = {row_range.shard: heads.get(table_name(row_range.origins[0].path)) for row_range in ranges}
    fixed = {shard.footer.first_name for shard in shards if any(part.has_fixed_rows for part in by_shard[shard.name])}
    return {
        shard: Remains.whole(shard)
        if shard.footer.first_name in fixed and shard not in pruned
        else _remains(shard, by_shard[shard.name], tables[shard.name])
        for shard in shards
    }


def _remains(shard: Shard, stretches: list[Needed], table: str | None) -> Remains:
    masks, done = list[pa.Array](), shard.start
    for stretch in sorted(stretches, key=lambda stretch: stretch.start):
        masks += pa.repeat(False, stretch.start - done), stretch.rows
        done = stretch.start + len(stretch.rows)
    rows = pa.concat_arrays([*masks, pa.repeat(False, shard.stop - done)])
    listed = next((stretch for stretch in stretches if stretch.responses is not None), None)
    responses = listed.responses if listed else None
    removed = listed.removed_responses if listed else sum(1 for _ in shard.footer.responses)
    traces = [stretch.traces for stretch in stretches if stretch.traces]
    joined = traces[0] if len(traces) == 1 else Packed.of((trace for packed in traces for trace in packed), 0)
    return Remains(rows, responses or Packed(), joined, removed, shard.footer.table if table is None else f"{table}#")


def _worth_rewriting(shards: list[Shard], remains: dict[Shard, Remains]) -> Iterator[list[Shard]]:
    """The shards of each new file. What is left of many small files is joined, or each night would leave one."""
    files = defaultdict[str, list[Shard]](list)
    for shard in shards:
        files[shard.location].append(shard)
    stale, small, sizes = list[str](), list[str](), dict[str, int]()
    for location, own in files.items():
        row_bytes = own[0].row_bytes[0]
        going = staying = 0
        for left in map(remains.__getitem__, own):
            going += left.removed_rows * row_bytes + left.removed_responses * _RESPONSE_BYTES
            staying += left.rows.true_count * row_bytes + left.responses.rough_count * _RESPONSE_BYTES
        sizes[location] = staying
        if going and going >= _LEAST_SHARE * (going + staying):
            stale.append(location)
        elif staying < _SMALL_BYTES and not own[0].footer.of_page_files:
            small.append(location)
    joined, room = list[Shard](), 4 * _SMALL_BYTES
    for location in stale + (small if len(small) >= _MOST_SMALL_FILES else []):
        if sizes[location] >= _SMALL_BYTES or files[location][0].footer.of_page_files:
            yield files[location]
            continue
        joined += files[location]
        room -= sizes[location]
        if room <= 0:
            yield joined
            joined, room = [], 4 * _SMALL_BYTES
    if joined:
        yield joined
