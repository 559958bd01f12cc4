"""`chunk`: cuts the pages of a corpus into pieces to embed."""

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from htmlmill.curate.answers import identify
from htmlmill.curate.chunks import CHUNK, chunk_batches, mark_cuts, refuse_chunks
from htmlmill.curate.columns import check_texts, with_one_schema
from htmlmill.curate.ignoring import one_pattern
from htmlmill.curate.inputs import Input, RowRange, in_fixed_order, in_parts, open_input
from htmlmill.curate.job import check_date_column
from htmlmill.curate.limits import limit_of
from htmlmill.curate.passes import PartState, run_steps
from htmlmill.curate.pipeline import current_rows, opt_outs
from htmlmill.curate.secrets import clean_links
from htmlmill.curate.session import TASKS, Refused, announce, session, shrinkage
from htmlmill.curate.steps import Ledger, Steps
from htmlmill.curate.summary import CorpusSummary, count_outcomes, sum_up
from htmlmill.curate.writing import count_edition, write
from htmlmill.errors import UsageError
from htmlmill.job.run import Location
from htmlmill.job.shrinkage import MIN_ROWS
from htmlmill.options import CHUNK_NAMES, CurateOptions, layers_of_call, make_curate_options
from htmlmill.output.result import Mark, Result
from htmlmill.sources.types import label
from htmlmill.terminal import counted, listed
from htmlmill.workers.start import executor_for


@dataclass
class ChunkSummary(CorpusSummary):
    """`rows_out` counts the pages that were cut, and `previous_rows` the chunks that were there before."""

    chunks: int = 0
    without_sections: int = 0
    """Pages whose headings are not known."""

    def lines(self) -> list[str]:
        head, *details = super().lines()
        hint = f"  headings unknown: {counted(self.without_sections, 'page')}; to cut at them, use `run --sections`"
        return [f"{counted(self.chunks, 'chunk')} of {head}", *details, *[hint] * bool(self.without_sections)]


def chunk(
    corpus: Location | Iterable[Location], output: Location, *, config: Location | None = None, **options: Any
) -> ChunkSummary:
    """Does what `htmlmill chunk` does. Raises UsageError for a wrong call and OSError if it cannot read or write."""
    settings = make_curate_options(*layers_of_call(options | {"config": config}, CHUNK_NAMES))
    paths = list(map(os.fsdecode, [corpus] if isinstance(corpus, str | os.PathLike) else corpus))
    return chunk_job(paths, os.fsdecode(output), settings, os.fsdecode(config) if config else None)


def chunk_job(
    spellings: list[str], output: str, options: CurateOptions, config: str | None, own_process: bool = False
) -> ChunkSummary:
    started = time.monotonic()
    if not spellings:
        raise UsageError("name at least one table, such as a corpus that `htmlmill curate` wrote")
    with executor_for(options, TASKS, own_process) as executor:
        limit, ignored, result = limit_of(options), one_pattern(options.ignore), Result(output, "chunks")
        inputs = list({(it.files[0].storage, it.location): it for it in map(open_input, spellings)}.values())
        summary, ledger = ChunkSummary(label(result.location)), Ledger()
        heeds_opt_outs = not options.keep_opted_out and any(it.kind in ("rows", "parquet") for it in inputs)
        with session(inputs, [result], executor, options, config) as workers:
            refuse_chunks(inputs)
            check_texts(inputs, "there is nothing to cut")
            ranges, schema = with_one_schema(in_fixed_order(inputs))
            check_date_column(options.date_column, schema)

            def steps() -> Steps:
                yield from _current_pages(inputs, ranges, options, ledger)
                yield from opt_outs(ledger) if heeds_opt_outs else ()
                yield clean_links
                yield from (partial(mark_cuts, limit=limit, ignored=ignored), count_outcomes, count_edition)

            states = [PartState(number, part, schema) for number, part in enumerate(in_parts(ranges))]
            states = run_steps(steps(), states, workers, ledger)
            summary.rows_in, summary.rows_out = sum(it.count for it in ranges), sum(it.remaining for it in states)
            summary.chunks, summary.without_sections = (
                ledger.counts["totals"][it] for it in ("chunks", "without_sections")
            )
            summary.previous_rows = result.previous.rows
            sum_up(summary, ledger.counts, heeds_opt_outs)
            if refusal := _refusal(summary, options.max_shrink):
                summary.refused = refusal
                raise Refused
            mark = Mark("chunks", summary.chunks, edition=f"{ledger.counts['edition'].total() % 2**64:x}")
            write(result, CHUNK, states, partial(chunk_batches, ignored=ignored), mark, workers)
    announce(summary, started, options)
    return summary


def _current_pages(inputs: list[Input], ranges: list[RowRange], options: CurateOptions, ledger: Ledger) -> Steps:
    """Any table but one corpus may hold error pages, and several rows for a page."""
    if [it.kind for it in inputs] == ["corpus"]:
        yield identify
    else:
        yield from current_rows(ranges, options.date_column, ledger)


def _refusal(summary: ChunkSummary, max_shrink: float) -> str:
    advice = "check the corpus, or run once with --max-shrink 100% if this is meant"
    if loss := shrinkage(summary.previous_rows or 0, summary.chunks, max_shrink, "chunks"):
        return f"the output would shrink {loss}, so it is left as it was; {advice}"
    if not summary.chunks and summary.rows_in >= MIN_ROWS and max_shrink < 1:
        return f"all rows would be dropped ({listed(summary.dropped)}), so nothing was written; {advice}"
    return ""
