"""`diff`: the pages or chunks that one table has added, changed and deleted against another."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.chunking.chunker import first_key
from htmlmill.corpus.chunking.columns import CHUNK, holds_chunks
from htmlmill.corpus.chunking.ignoring import one_pattern, without_matches
from htmlmill.corpus.edits.secrets import clean_urls
from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.passes import run_steps
from htmlmill.corpus.engine.rows import Ledger, Mark, Rows
from htmlmill.corpus.engine.steps import Comparison, Records, Step
from htmlmill.corpus.history.pages import IDENTIFY, SITE
from htmlmill.corpus.session import SHRINK_ADVICE, Invocation, Refused, session
from htmlmill.corpus.summary import CommandSummary
from htmlmill.corpus.tables.columns import PAGE_KEY, check_texts, free_name, with_one_schema
from htmlmill.corpus.tables.inputs import Input, exists, open_input
from htmlmill.corpus.tables.parts import TablePart, in_parts, schema_of
from htmlmill.corpus.tables.writing import write
from htmlmill.errors import UsageError
from htmlmill.job.limits import shrinks_too_far
from htmlmill.options import DiffOptions, options_of_call
from htmlmill.output.result import Manifest, Result
from htmlmill.records import Location
from htmlmill.rows.casts import as_text, conform, is_list
from htmlmill.sources.types import label
from htmlmill.terminal import counted, most_first, some_of

_MAX_SITES = 100
_CHANGE = Mark("change", pa.string())
_TITLE = "comparing"

# Rows that get no decision have not changed, or are the old rows of pages that have.
_COMPARE = """
CREATE TABLE pages AS
SELECT count(*) FILTER (is_old) AS olds, count(*) FILTER (NOT is_old) AS news, min(row) AS row,
    min(text) IS DISTINCT FROM max(text) AS differs
FROM records GROUP BY name;
CREATE VIEW findings AS SELECT olds > 1 AS is_old FROM pages WHERE olds > 1 OR news > 1 LIMIT 1;
CREATE VIEW decisions AS
SELECT row, CASE WHEN news = 0 THEN 'deleted' WHEN olds = 0 THEN 'added' ELSE 'changed' END AS change
FROM pages WHERE olds <> news OR differs;
"""


@dataclass
class DiffSummary(CommandSummary):
    """Counts of pages, or of chunks."""

    added: int = 0
    changed: int = 0
    deleted: int = 0
    unchanged: int = 0
    deleted_by_site: dict[str, int] = field(default_factory=dict)
    """The deletions of the sites that lost most."""

    def headline(self) -> str:
        counts = f"{self.added:,} added, {self.changed:,} changed, {self.deleted:,} deleted"
        place = "" if self.refused else f" in {self.output}"
        return f"{counts}{place} ({self.unchanged:,} unchanged; {self.seconds:.1f} s)"


def diff(
    old: Location, new: Location, output: Location, *, config: Location | None = None, **options: Any
) -> DiffSummary:
    """Does what `htmlmill diff` does. Raises UsageError for a wrong call and OSError if it cannot read or write."""
    settings = options_of_call(options | {"config": config}, DiffOptions)
    paths = os.fsdecode(old), os.fsdecode(new), os.fsdecode(output)
    return diff_job(*paths, settings, Invocation(os.fsdecode(config) if config else None))


def diff_job(old: str, new: str, output: str, options: DiffOptions, invocation: Invocation) -> DiffSummary:
    with session(options, invocation, __name__) as command:
        result, ledger = Result(output, "changes"), Ledger()
        ignored = one_pattern(options.ignore)
        has_old = exists(old)
        if not has_old and not options.missing_ok:
            raise UsageError(f"{old} does not exist; on the first night, add --missing-ok to take it as empty")
        corpora = [_open_corpus(new), _open_corpus(old)] if has_old else [_open_corpus(new)]
        summary = DiffSummary(label(result.location))
        with command.writing(corpora, [result]) as workers:
            is_of_chunks = _are_chunks(corpora)
            if ignored:
                check_texts(corpora, "--ignore has nothing to match")
            new_parts, *others = (_parts(corpus, is_of_chunks) for corpus in corpora)
            schema = new_parts[0].schema
            carried = [name for name in schema.names if name not in CHUNK.names] if is_of_chunks else None
            records = partial(_records, first_old=len(new_parts), carried=carried, ignored=ignored)
            keep_changes = partial(_keep_changes, ignored=ignored if is_of_chunks else "")
            compare = Step([Comparison(_TITLE, records, _COMPARE), keep_changes], reads=(SITE,), sets=(_CHANGE,))
            parts = new_parts + others[0] if others else new_parts  # The new rows must have the lower ids.
            states = run_steps([IDENTIFY, compare], parts, workers, ledger, wanted=[_CHANGE])
            for twice in ledger.findings[_TITLE]:
                where = corpora[twice["is_old"]].location
                if is_of_chunks:
                    raise UsageError(f"{where} holds a chunk_key twice, so it is not the chunks of one corpus")
                raise UsageError(f"{where} holds a page_key twice, so it is not one corpus; curate its rows")
            size = sum(part.size for part in new_parts)
            _sum_up(summary, ledger, size, "chunks" if is_of_chunks else "pages", options.max_shrink)
            manifest = Manifest("changes", ledger.counts["changes"].total())
            write(result, _changes_schema(schema), states, partial(_changes, is_of_chunks), manifest, workers)
    return command.announce(summary)


def _open_corpus(spelling: str) -> Input:
    if (corpus := open_input(spelling)).kind == "rows":  # Its error pages would pass for changes.
        advice = "`htmlmill curate` makes one of them"
        raise UsageError(f"{corpus.location} is not a corpus but the rows of `run`; {advice}")
    return corpus


def _are_chunks(tables: list[Input]) -> bool:
    """Whether the tables hold chunks, not pages. A mix is refused, and an empty table goes with either."""
    filled = [table for table in tables if any(row_range.count for row_range in table.ranges)] or tables[:1]
    kinds = {holds_chunks(table): table.location for table in filled}
    if len(kinds) > 1:
        raise UsageError(f"{kinds[True]} holds chunks and {kinds[False]} holds pages; compare two of a kind")
    return True in kinds


def _parts(corpus: Input, is_of_chunks: bool) -> list[TablePart]:
    ranges, schema = with_one_schema(corpus.ranges)
    return in_parts(ranges, _with_chunk_types(schema, corpus.location) if is_of_chunks else schema)


def _with_chunk_types(schema: pa.Schema, location: str) -> pa.Schema:
    """The schema with the chunks' own columns in their proper types.

    JSON Lines does not tell the type of a column that is null or empty throughout.
    """
    if "path" in schema.names and not is_list(schema.field("path").type):
        raise UsageError(f"the column `path` of {location} is no list; compare chunks as `htmlmill chunk` wrote them")
    own = [column for column in CHUNK if column.name != PAGE_KEY.name]
    others = [column for column in schema if column.name not in CHUNK.names]
    return pa.schema(own + others if "chunk_key" in schema.names else own)


def _records(rows: Rows, first_old: int, carried: list[str] | None, ignored: str) -> Records:
    """Each row's key, and a hash of its content.

    `carried` are the further columns of the new chunks. It is None for pages.
    """
    keys = rows["page_key" if carried is None else "chunk_key"]
    texts = hashed(without_matches(rows["text"], ignored)) if ignored else rows["text_hash"]
    if carried is not None:  # An index holds these too.
        links, titles, paths, *others = rows.load("link", "title", "path", *carried)
        names = (without_matches(column, ignored) for column in (titles, pc.binary_join(paths, "\n")))
        values = texts.cast(pa.string()), links, *names, *map(as_text, others)
        texts = hashed(pc.binary_join_element_wise(*values, "\0", null_handling="replace"))
    is_old = pa.repeat(rows.data.number >= first_old, len(rows))
    return {"key": hashed(keys), "row": rows.ids, "name": keys, "text": texts, "is_old": is_old}


def _keep_changes(rows: Rows, ignored: str) -> None:
    rows.where(rows[_CHANGE].is_null()).drop("unchanged")
    rows = rows.having(_CHANGE)
    rows.count("changes", rows[_CHANGE])
    rows.count("deleted", rows.where(pc.equal(rows[_CHANGE], "deleted"))[SITE])
    if ignored:
        _count_unsteady_keys(rows.where(pc.equal(rows[_CHANGE], "added")), ignored)


def _count_unsteady_keys(added: Rows, ignored: str) -> None:
    """Counts the added chunks whose keys depend on text that --ignore matches.

    A chunk whose key has changed must be passed on, or the index would keep a key that no later night deletes.
    """
    texts = added["text"]
    rows = added.where(pc.not_equal(without_matches(texts, ignored), texts))
    found = zip(*(column.to_pylist() for column in rows.load("page_key", "chunk_key", "text")), strict=True)
    rows.count("totals", {"unsteady": sum(key == first_key(page, text) for page, key, text in found)})


def _sum_up(summary: DiffSummary, ledger: Ledger, size: int, noun: str, max_shrink: float) -> None:
    """Fills in the summary. Raises Refused if too much has gone."""
    if unsteady := ledger.counts["totals"]["unsteady"]:
        what = f"the key of {counted(unsteady, 'added chunk')} follows from text that --ignore matches"
        summary.warnings.append(f"{what}, and changes with it; give `htmlmill chunk` the same --ignore")
    changes = ledger.counts["changes"]
    summary.added, summary.changed, summary.deleted = changes["added"], changes["changed"], changes["deleted"]
    summary.unchanged = size - summary.added - summary.changed
    summary.deleted_by_site = dict(list(most_first(ledger.counts["deleted"]).items())[:_MAX_SITES])
    summary.details["deleted most"] = some_of(summary.deleted_by_site)
    before = size - summary.added + summary.deleted
    if shrinks_too_far(before, size, max_shrink):
        loss = f"from {before:,} {noun} to {size:,}, more than --max-shrink allows"
        lost = f"most went from {some_of(summary.deleted_by_site)}"
        summary.refused = (
            f"the corpus has shrunk {loss}, so nothing was written; {lost}; check the crawl, or {SHRINK_ADVICE}"
        )
        raise Refused


def _changes_schema(rows: pa.Schema) -> pa.Schema:
    others = [
        column.with_name(free_name(column.name, rows.names)) if column.name.lower() == "change" else column
        for column in rows
    ]
    return pa.schema([PAGE_KEY, ("change", pa.string()), *others])


def _changes(is_of_chunks: bool, rows: Rows, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    """The output's rows for one part.

    A part's rows are all deleted ones, or none is. An index knows a page by the very key that it was given.
    """
    if len(rows) and rows[_CHANGE][0].as_py() == "deleted":
        keys = {name: rows[name] for name in (["page_key", "chunk_key"] if is_of_chunks else ["page_key"])}
        yield conform(clean_urls(pa.record_batch(keys | {"change": rows[_CHANGE]}), with_keys=is_of_chunks), schema)
        return
    for some, batch in rows.in_batches(PAGE_KEY.name, *schema_of(rows).names):
        keys, *others = clean_urls(batch, with_keys=is_of_chunks).columns
        yield pa.record_batch([keys, some[_CHANGE], *others], schema=schema)
