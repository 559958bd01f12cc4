"""`curate`, from top to bottom: check the call, run the steps, and write the rows that stay."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa

from htmlmill.corpus.account import FIND_LOSSES, account_of
from htmlmill.corpus.chunking.columns import refuse_chunks
from htmlmill.corpus.duplicates.exact import DUPLICATE_OF
from htmlmill.corpus.edits.masks import Masks, check_masks
from htmlmill.corpus.edits.secrets import clean_urls
from htmlmill.corpus.engine.passes import run_steps
from htmlmill.corpus.engine.rows import REASON, Ledger, Rows
from htmlmill.corpus.filters.languages import check_languages
from htmlmill.corpus.filters.listed_urls import drop_listed_urls
from htmlmill.corpus.filters.quality import check_thresholds
from htmlmill.corpus.filters.user_code import UserCode
from htmlmill.corpus.filters.user_steps import BATCH_ROWS, UserSteps, with_user_columns
from htmlmill.corpus.filters.where import check_conditions
from htmlmill.corpus.pipeline import Call, corpus_steps
from htmlmill.corpus.session import Invocation, open_inputs, paths_of, refuse_shrinkage, session
from htmlmill.corpus.summary import COUNT_DROPS, CorpusSummary
from htmlmill.corpus.tables.columns import check_date_column, chosen_columns, with_one_schema
from htmlmill.corpus.tables.inputs import Input
from htmlmill.corpus.tables.parts import in_fixed_order, in_parts
from htmlmill.corpus.tables.writing import COUNT_EDITION, edition_of, write
from htmlmill.options import CurateOptions, options_of_call
from htmlmill.output.footer import unpack_schema
from htmlmill.output.result import Manifest, Result
from htmlmill.records import Location
from htmlmill.sources.types import label

_DROPPED = pa.schema(dict.fromkeys(["page_key", "reason", "duplicate_of"], pa.string()))
_PARTS_FOR_STEPS = 256  # A model may take far longer than all else, so its rows are spread more finely.


def curate(
    rows: Location | Iterable[Location], output: Location, *, config: Location | None = None, **options: Any
) -> CorpusSummary:
    """Does what `htmlmill curate` does. Raises UsageError for a wrong call and OSError if it cannot read or write."""
    settings = options_of_call(options | {"config": config}, CurateOptions)
    return curate_job(
        paths_of(rows), os.fsdecode(output), settings, Invocation(os.fsdecode(config) if config else None)
    )


def curate_job(spellings: list[str], output: str, options: CurateOptions, invocation: Invocation) -> CorpusSummary:
    with session(options, invocation, __name__) as command, ExitStack() as stack:
        check_languages(options.languages or ())
        check_thresholds(options.thresholds or {})
        check_masks(options)
        corpus = Result(output, "corpus")
        dropped = Result(options.dropped, "dropped") if options.dropped else None
        inputs = open_inputs(spellings)
        listed_urls = drop_listed_urls(options.drop_urls)
        masks = Masks(options.mask)
        codes = [stack.enter_context(UserCode(step)) for step in options.steps]
        summary, ledger = CorpusSummary(label(corpus.location)), Ledger()
        results = [corpus, dropped] if dropped else [corpus]
        other_files = [file for code in codes for file in code.files]
        with command.writing(inputs, results, [*options.drop_urls, *other_files], is_slow=bool(codes)) as workers:
            refuse_chunks(inputs)
            ranges, schema = with_one_schema(in_fixed_order(inputs))
            summary.warnings += _lost_responses(inputs)
            summary.rows_in, summary.previous_rows = sum(row_range.count for row_range in ranges), corpus.previous.rows
            check_date_column(options.date_column, schema)
            check_conditions(options.where, None if codes else schema)
            if not codes:
                chosen_columns(schema, options.columns, options.html)

            call = Call(options, ranges, schema, listed_urls, UserSteps(codes))
            steps = [COUNT_DROPS, *corpus_steps(call), COUNT_EDITION, FIND_LOSSES]
            parts = in_parts(ranges, schema, max(BATCH_ROWS, summary.rows_in // _PARTS_FOR_STEPS) if codes else None)
            states = run_steps(steps, parts, workers, ledger, wanted=[DUPLICATE_OF] if dropped else [])
            summary.rows_out = sum(state.remaining for state in states)
            masks.in_ledger(ledger)
            summary.add_notes(steps, ledger)
            refuse_shrinkage(summary, summary.rows_out, "pages", options.max_shrink)

            schema = with_user_columns(schema, ledger)
            columns = chosen_columns(schema, options.columns, options.html)
            manifest = Manifest(
                "corpus", summary.rows_out, edition=edition_of(ledger), account=account_of(summary, ledger)
            )
            formats = {row_range.is_markdown for row_range in ranges}
            if len(formats) == 1:
                manifest = replace(manifest, is_markdown=formats.pop())
            ledger.add(write(corpus, columns, states, partial(_kept_rows, masks), manifest, workers))
            if options.mask:
                summary.add_notes([masks.step()], ledger)
            if dropped:
                ids = schema.field("id") if "id" in schema.names else pa.field("id", pa.string())
                manifest = Manifest("dropped", summary.rows_in - summary.rows_out)
                write(dropped, _DROPPED.insert(0, ids), states, partial(_dropped_rows, masks), manifest, workers)
    return command.announce(summary)


def _lost_responses(inputs: list[Input]) -> list[str]:
    """Warns of inputs that lack their archives' responses without a row.

    A copy of the rows that `run` made of archives lacks the responses that only its footers have.
    """
    what = "has rows from archives, but not their revisits, nor the 404s and opt-outs that were no HTML"
    columns = {
        table.location: unpack_schema(table.ranges[0].columns).names for table in inputs if table.kind == "parquet"
    }
    return [
        f"{location} {what}; curate the output of `run` first, and score or rewrite the corpus"
        for location, names in columns.items()
        if "warc_truncated" in names and "page_key" not in names
    ]


def _kept_rows(masks: Masks, rows: Rows, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    counts = Counter[str]()
    for batch in rows.batches(schema):
        yield masks.in_batch(clean_urls(batch), counts)
    rows.count("masked", counts)


def _dropped_rows(masks: Masks, rows: Rows, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    ids, *others = rows.dropped().load("id", "page_key", REASON, DUPLICATE_OF)
    yield masks.in_batch(clean_urls(pa.record_batch([ids.cast(schema.types[0]), *others], schema=schema)), Counter())
