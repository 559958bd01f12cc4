"""`chunk`: cuts the pages of a corpus into pieces to embed."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.chunking.chunker import Chunker
from htmlmill.corpus.chunking.columns import CHUNK, POSITION, chunk_schema, refuse_chunks
from htmlmill.corpus.chunking.ignoring import one_pattern
from htmlmill.corpus.chunking.limits import Limit, limit_of
from htmlmill.corpus.edits.secrets import clean_urls, with_clean_links
from htmlmill.corpus.engine.passes import run_steps
from htmlmill.corpus.engine.rows import Ledger, Rows
from htmlmill.corpus.engine.strings import utf8_views
from htmlmill.corpus.history.pages import HAS_URL, IDENTIFY
from htmlmill.corpus.history.steps import OPT_OUTS, current_rows
from htmlmill.corpus.session import Invocation, open_inputs, paths_of, refuse_shrinkage, session
from htmlmill.corpus.summary import COUNT_DROPS, CorpusSummary
from htmlmill.corpus.tables.columns import SPAN_COLUMNS, check_date_column, check_texts, with_one_schema
from htmlmill.corpus.tables.parts import in_fixed_order, in_parts, schema_of
from htmlmill.corpus.tables.texts import are_markdown, blocks_in, members_by_row
from htmlmill.corpus.tables.writing import COUNT_EDITION, edition_of, write
from htmlmill.options import ChunkOptions, options_of_call
from htmlmill.output.footer import digest
from htmlmill.output.result import Manifest, Result
from htmlmill.records import Location
from htmlmill.sources.types import label
from htmlmill.terminal import counted

_BATCH_CHUNKS = 2048
_MAX_TITLE_CHARACTERS = 300  # Every chunk repeats it, and a title that was left open holds the whole page.


@dataclass
class ChunkSummary(CorpusSummary):
    """What `chunk` did.

    `rows_out` counts the pages that were cut, and `previous_rows` the chunks that were there before.
    """

    chunks: int = 0
    without_sections: int = 0
    """Pages whose headings are not known."""

    def headline(self) -> str:
        return f"{counted(self.chunks, 'chunk')} of {super().headline()}"


def chunk(
    corpus: Location | Iterable[Location], output: Location, *, config: Location | None = None, **options: Any
) -> ChunkSummary:
    """Does what `htmlmill chunk` does. Raises UsageError for a wrong call and OSError if it cannot read or write."""
    settings = options_of_call(options | {"config": config}, ChunkOptions)
    return chunk_job(
        paths_of(corpus), os.fsdecode(output), settings, Invocation(os.fsdecode(config) if config else None)
    )


def chunk_job(spellings: list[str], output: str, options: ChunkOptions, invocation: Invocation) -> ChunkSummary:
    with session(options, invocation, __name__) as command:
        cutting = _Cutting(limit_of(options), one_pattern(options.ignore), options.context)
        result, inputs = Result(output, "chunks"), open_inputs(spellings)
        summary, ledger = ChunkSummary(label(result.location)), Ledger()
        with command.writing(inputs, [result]) as workers:
            refuse_chunks(inputs)
            check_texts(inputs, "there is nothing to cut")
            ranges, schema = with_one_schema(in_fixed_order(inputs))
            check_date_column(options.date_column, schema)
            columns, kinds = chunk_schema(schema, options.chunk_columns), [table.kind for table in inputs]
            # Any table but one corpus may hold error pages, and several rows for a page.
            steps = [COUNT_DROPS, *([IDENTIFY] if kinds == ["corpus"] else current_rows(ranges, options.date_column))]
            if not options.keep_opted_out and not {"rows", "parquet"}.isdisjoint(kinds):
                steps += OPT_OUTS
            states = run_steps([*steps, COUNT_EDITION], in_parts(ranges, schema), workers, ledger, wanted=[HAS_URL])

            # Each text is read once, so the chunks are only counted as they are written.
            edition = digest([edition_of(ledger), repr(cutting), columns.names])
            manifest = Manifest("chunks", None, edition=edition)
            ledger.add(write(result, columns, states, cutting.batches, manifest, workers))
            summary.add_notes(steps, ledger)
            totals = ledger.counts["totals"]
            summary.rows_in, summary.rows_out = sum(row_range.count for row_range in ranges), totals["pages_cut"]
            summary.chunks, summary.without_sections = totals["written"], totals["without_sections"]
            summary.previous_rows = result.previous.rows
            if pages := summary.without_sections:
                summary.details["headings unknown"] = f"{counted(pages, 'page')}; to cut at them, use `run --sections`"
            refuse_shrinkage(summary, summary.chunks, "chunks", options.max_shrink)
    return command.announce(summary)


@dataclass(frozen=True)
class _Cutting:
    limit: Limit
    ignored: str
    with_context: bool

    def batches(self, rows: Rows, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        chunker = Chunker(self.limit, self.ignored, self.with_context)
        carried = [name for name in schema.names if name not in (*CHUNK.names, POSITION.name)]
        spans = SPAN_COLUMNS.intersection(schema_of(rows).names)
        for some, stored in rows.in_batches(*dict.fromkeys(["text", "title", "page_key", *spans, *carried])):
            batch = with_clean_links(some, stored)
            pages = clean_urls(batch.drop_columns([name for name in ("text", *spans) if name not in carried]))
            titles = pc.utf8_slice_codeunits(pages["title"], 0, _MAX_TITLE_CHARACTERS)
            pages = pages.set_column(pages.schema.get_field_index("title"), "title", titles)
            is_url = pc.or_(some[HAS_URL], pc.match_substring_regex(pages["page_key"], "^https?://"))
            is_markdown = are_markdown(some, batch["text"]) if self.with_context else pa.repeat(False, len(some))
            urls = pc.if_else(is_url, pages["page_key"], None)
            names = (column.to_pylist() for column in (batch["page_key"], urls, titles))
            layout = _sections(batch), blocks_in(batch), is_markdown.to_pylist()
            cut = 0
            for number, page in enumerate(zip(*names, utf8_views(batch["text"]), *layout, strict=True)):
                if chunker.add(number, *page):
                    cut += 1
                if len(chunker) >= _BATCH_CHUNKS or (len(chunker) and number == len(batch) - 1):
                    yield _with_page_columns(chunker.take(), pages, schema)
            without_sections = batch["sections"].null_count if "sections" in spans else len(batch)
            rows.count("totals", {"pages_cut": cut, "without_sections": without_sections})
            if cut < len(batch):
                rows.count("dropped", {"empty": len(batch) - cut})


def _sections(batch: pa.RecordBatch) -> list[list[tuple[Any, ...]]]:
    if "sections" not in batch.schema.names:
        return [[]] * len(batch)
    sections = batch["sections"].flatten()
    return members_by_row(batch["sections"], *(pc.struct_field(sections, name) for name in ("start", "path", "anchor")))


def _with_page_columns(chunks: dict[str, pa.Array], pages: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    numbers = chunks.pop("page")
    columns = [chunks[name] if name in chunks else pages[name].take(numbers) for name in schema.names]
    return pa.record_batch(columns, schema=schema)
