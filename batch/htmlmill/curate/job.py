"""`curate`, from top to bottom: check the call, decide on the small columns, then copy the rows that stay."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from typing import Any

import pyarrow as pa

from htmlmill.curate.database import database
from htmlmill.curate.exact import drop_equal
from htmlmill.curate.filters import Condition, check_languages
from htmlmill.curate.inputs import finished_outputs
from htmlmill.curate.keys import without_credentials
from htmlmill.curate.old_rows import is_old
from htmlmill.curate.parquet_files import Mark
from htmlmill.curate.progress import Progress
from htmlmill.curate.reading import Part, with_picks
from htmlmill.curate.result import Result, result_at
from htmlmill.curate.rules import drop_unfit
from htmlmill.curate.schema import PAGE_KEY, rows_schema
from htmlmill.curate.stretches import cut, in_fixed_order
from htmlmill.curate.summary import CorpusSummary, announce
from htmlmill.curate.target import Target
from htmlmill.curate.workspace import Workspace
from htmlmill.job.run import Location
from htmlmill.job.shrinkage import MIN_ROWS
from htmlmill.options import CURATE_NAMES, CurateOptions, layers_of_call, make_curate_options
from htmlmill.output.commit import SUCCESS
from htmlmill.output.footer import Footer, unpack_schema
from htmlmill.sources.types import label
from htmlmill.terminal import counted, listed
from htmlmill.workers.machine import usable_cores

_MAX_THREADS = 8  # Each holds about 100 MB of rows, and more would mostly wait for the disk.


class _Refused(Exception):
    """Leaves the results as a failure does, so that the folders that were made for them go again."""


def curate(
    rows: Location | Iterable[Location], output: Location, *, config: Location | None = None, **options: Any
) -> CorpusSummary:
    """Does what `htmlmill curate` does. Raises UsageError for a wrong call and OSError if it cannot read or write."""
    settings = make_curate_options(*layers_of_call(options | {"config": config}, CURATE_NAMES))
    paths = list(map(os.fsdecode, [rows] if isinstance(rows, str | os.PathLike) else rows))
    return curate_job(paths, os.fsdecode(output), settings, os.fsdecode(config) if config else None)


def curate_job(spellings: list[str], output: str, options: CurateOptions, config: str | None) -> CorpusSummary:
    started = time.monotonic()
    check_languages(options.languages or ())
    targets = [Target(output, "corpus"), *([Target(options.dropped, "dropped")] if options.dropped else [])]
    inputs = in_fixed_order(finished_outputs(spellings))
    locations = {rows.location for rows in inputs.values()}
    for index, target in enumerate(targets):
        for location in [*sorted(locations), *(it.location for it in targets[:index])]:
            target.keep_apart_from(location)
    schema = rows_schema(footers := [shard.footer for shard in inputs])
    condition = Condition.checked(options.where, schema) if options.where else None
    threads = min(options.workers or usable_cores(), _MAX_THREADS)
    with suppress(_Refused), ExitStack() as stack:
        corpus, *dropped = results = [stack.enter_context(result_at(target, options.quiet)) for target in targets]
        progress = stack.enter_context(closing(Progress(options.quiet)))
        with database(corpus.scratch, threads) as tables:
            space = Workspace(tables, cut(inputs), threads, progress, corpus.scratch)
            superseded_by_id = _decide(space, footers, options, condition)
            summary = _sum_up(space, corpus, options, superseded_by_id)
            if summary.refused:
                raise _Refused
            _write_corpus(space, schema, corpus)
            for result in dropped:
                _write_dropped(space, schema, result)
        progress.start("saving")
        for result in reversed(results):  # A make rule names the corpus, so it comes when all else is in.
            result.commit()
    for result in [] if summary.refused else results:
        result.stamp([*locations, *(f"{it}/{SUCCESS}" for it in locations)], config)
    summary.seconds = round(time.monotonic() - started, 3)
    announce(summary, options)
    return summary


def _decide(space: Workspace, footers: list[Footer], options: CurateOptions, condition: Condition | None) -> int:
    superseded_by_id = drop_unfit(space, footers, options)
    if condition:
        condition.drop_others(space)
    if options.duplicates != "keep":
        drop_equal(space)
    if options.duplicates == "near":
        from htmlmill.curate.near import drop_similar

        drop_similar(space)
    return superseded_by_id


def _sum_up(space: Workspace, corpus: Result, options: CurateOptions, superseded_by_id: int) -> CorpusSummary:
    tables, kept = space.database, space.database.tally("stretch", "remaining")
    summary = CorpusSummary(
        label(corpus.target.location),
        rows_in=sum(stretch.count for stretch in space.stretches),
        rows_out=sum(kept.values()),
        dropped=tables.tally("reason", "dropped"),
        kept_last_good=tables.count("remaining WHERE is_stand_in"),
        superseded_by_id=superseded_by_id,
        previous_rows=corpus.previous.rows,
    )
    for stretch in [] if options.keep_opted_out else space.stretches:
        if is_old(own := unpack_schema(stretch.shard.footer.columns)) and "html_content" not in own.names:
            summary.unchecked_opt_outs += kept.get(stretch.number, 0)
    summary.refused = _refusal(summary, options.max_shrink)
    return summary


def _refusal(summary: CorpusSummary, max_shrink: float) -> str:
    before, after = summary.previous_rows or 0, summary.rows_out
    advice = "check the crawl and the filters, or run once with --max-shrink 100% if this is meant"
    if before and (before - after) / before > max_shrink:
        loss = f"from {counted(before, 'page')} to {after:,}"
        return f"the corpus would shrink {loss}, more than --max-shrink allows, so it is left as it was; {advice}"
    if not after and summary.rows_in >= MIN_ROWS and max_shrink < 1:  # A new name each night has no corpus before it.
        return f"all rows would be dropped ({listed(summary.dropped)}), so nothing was written; {advice}"
    return ""


def _write_corpus(space: Workspace, schema: pa.Schema, result: Result) -> None:
    edition = space.database.query("SELECT hex(coalesce(bit_xor(hash(page_key, text_hash)), 0)) FROM remaining")
    kept = space.select("remaining", "page_key")
    parts = (with_picks(part, schema, "page_key") for part in kept.parts)
    count = max(kept.part_count, 1) if result.target.has_parts else 1
    mark = Mark("corpus", kept.rows, count, edition[0][0].as_py())
    result.write(schema.append(PAGE_KEY), parts if kept.rows else [[]], mark, space.threads, space.progress)


def _write_dropped(space: Workspace, schema: pa.Schema, result: Result) -> None:
    added = ("page_key", "reason", "duplicate_of")
    columns = pa.schema([schema.field("id"), *((name, pa.string()) for name in added)])

    def listed_rows(part: Part) -> Iterator[pa.RecordBatch]:
        for batch in with_picks(part, pa.schema(map(schema.field, ("id", "url"))), *added):
            ids = without_credentials(batch["id"], batch["url"])
            yield pa.record_batch([ids, *batch.select(added).columns], schema=columns)

    gone = space.select("dropped", *added)
    result.write(columns, map(listed_rows, gone.parts), Mark("dropped", gone.rows), space.threads, space.progress)
