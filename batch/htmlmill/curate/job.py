"""`curate`, from top to bottom: check the call, run the steps, and write the rows that stay."""

import os
import time
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import pyarrow as pa

from htmlmill.curate.account import FIND_LOSSES, account_of
from htmlmill.curate.chunks import refuse_chunks
from htmlmill.curate.columns import chosen_columns, with_one_schema
from htmlmill.curate.inputs import Input, in_fixed_order, in_parts, open_input
from htmlmill.curate.languages import check_languages
from htmlmill.curate.listed_urls import read_url_lists
from htmlmill.curate.masks import Masks, check_masks
from htmlmill.curate.passes import PartState, run_steps
from htmlmill.curate.pipeline import Call, corpus_steps
from htmlmill.curate.quality import check_thresholds
from htmlmill.curate.rows import REASON, Rows
from htmlmill.curate.session import TASKS, Refused, announce, session, shrinkage
from htmlmill.curate.steps import Ledger
from htmlmill.curate.summary import CorpusSummary, count_outcomes, sum_up
from htmlmill.curate.where import Condition
from htmlmill.curate.writing import count_edition, write
from htmlmill.errors import UsageError
from htmlmill.job.run import Location
from htmlmill.job.shrinkage import MIN_ROWS
from htmlmill.options import CURATE_NAMES, CurateOptions, layers_of_call, make_curate_options
from htmlmill.output.footer import unpack_schema
from htmlmill.output.result import Mark, Result
from htmlmill.sources.fetches import find_field
from htmlmill.sources.types import label
from htmlmill.terminal import listed
from htmlmill.values import suggestion
from htmlmill.workers.start import executor_for

_DROPPED = pa.schema(dict.fromkeys(["page_key", "reason", "duplicate_of"], pa.string()))


def curate(
    rows: Location | Iterable[Location], output: Location, *, config: Location | None = None, **options: Any
) -> CorpusSummary:
    """Does what `htmlmill curate` does. Raises UsageError for a wrong call and OSError if it cannot read or write."""
    settings = make_curate_options(*layers_of_call(options | {"config": config}, CURATE_NAMES))
    paths = list(map(os.fsdecode, [rows] if isinstance(rows, str | os.PathLike) else rows))
    return curate_job(paths, os.fsdecode(output), settings, os.fsdecode(config) if config else None)


def curate_job(
    spellings: list[str], output: str, options: CurateOptions, config: str | None, own_process: bool = False
) -> CorpusSummary:
    started = time.monotonic()
    if not spellings:
        raise UsageError("name at least one table, such as a folder that `htmlmill run` wrote")
    with executor_for(options, TASKS, own_process) as executor:
        check_languages(options.languages or ())
        check_thresholds(options.thresholds or {})
        check_masks(options)
        corpus, dropped = Result(output, "corpus"), Result(options.dropped, "dropped") if options.dropped else None
        inputs = list({(it.files[0].storage, it.location): it for it in map(open_input, spellings)}.values())
        summary, ledger = CorpusSummary(label(corpus.location)), Ledger()
        listed_urls, masks = read_url_lists(options.drop_urls, summary.warnings), Masks(options.mask)
        with session(inputs, list(filter(None, [corpus, dropped])), executor, options, config) as workers:
            refuse_chunks(inputs)
            ranges, schema = with_one_schema(in_fixed_order(inputs))
            summary.warnings += _lost_answers(inputs)
            check_date_column(options.date_column, schema)
            columns = chosen_columns(schema, options.columns, options.html)
            call = Call(options, ranges, [Condition.checked(it, schema) for it in options.where], listed_urls)
            states = [PartState(number, part, schema) for number, part in enumerate(in_parts(ranges))]
            counting = [partial(masks.count, columns)] * bool(options.mask) + [count_outcomes, count_edition]
            states = run_steps(chain(corpus_steps(call, ledger), counting, [FIND_LOSSES]), states, workers, ledger)
            summary.rows_in, summary.rows_out = sum(it.count for it in ranges), sum(it.remaining for it in states)
            summary.previous_rows = corpus.previous.rows
            sum_up(summary, masks.in_counts(ledger.counts), not options.keep_opted_out)
            if refusal := _refusal(summary, options.max_shrink):
                summary.refused = refusal
                raise Refused
            edition = f"{ledger.counts['edition'].total() % 2**64:x}"
            mark = Mark("corpus", summary.rows_out, edition=edition, account=account_of(summary, ledger))
            write(corpus, columns, states, masks.in_batches(Rows.batches), mark, workers)
            if dropped:
                ids = schema.field("id") if "id" in schema.names else pa.field("id", pa.string())
                mark = Mark("dropped", summary.rows_in - summary.rows_out)
                write(dropped, _DROPPED.insert(0, ids), states, masks.in_batches(_dropped_rows), mark, workers)
    announce(summary, started, options)
    return summary


def _lost_answers(inputs: list[Input]) -> list[str]:
    """A copy of the rows that `run` made of archives lacks the answers that only its footers have."""
    copies = (it for it in inputs if it.kind == "parquet")
    what = "has rows from archives, but not their revisits, nor the 404s and opt-outs that were no HTML"
    return [
        f"{it.location} {what}; curate the output of `run` first, and score or rewrite the corpus"
        for it in copies
        if "warc_truncated" in (names := unpack_schema(it.ranges[0].columns).names) and "page_key" not in names
    ]


def check_date_column(name: str | None, schema: pa.Schema) -> None:
    if name and not find_field(schema, name):
        raise UsageError(f"date_column: the rows have no column {name!r}{suggestion(name, schema.names)}")


def _refusal(summary: CorpusSummary, max_shrink: float) -> str:
    advice = "check the crawl and the filters, or run once with --max-shrink 100% if this is meant"
    if loss := shrinkage(summary.previous_rows or 0, summary.rows_out, max_shrink):
        return f"the corpus would shrink {loss}, so it is left as it was; {advice}"
    if not summary.rows_out and summary.rows_in >= MIN_ROWS and max_shrink < 1:  # A new name has no corpus before it.
        return f"all rows would be dropped ({listed(summary.dropped)}), so nothing was written; {advice}"
    return ""


def _dropped_rows(rows: Rows, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    ids, *others = rows.dropped().load("id", "page_key", REASON, "@duplicate_of")
    yield pa.record_batch([ids, *(it.cast(pa.string()) for it in others)], schema=schema)
