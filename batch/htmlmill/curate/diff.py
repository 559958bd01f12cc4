"""`diff`: the pages or chunks that one table has added, changed and deleted against another."""

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.answers import identify, site_of
from htmlmill.curate.chunks import CHUNK, chunk_keys, holds_chunks
from htmlmill.curate.columns import PAGE_KEY, check_texts, free_name, with_one_schema
from htmlmill.curate.ignoring import one_pattern, without_matches
from htmlmill.curate.inputs import Input, exists, in_parts, open_input
from htmlmill.curate.passes import PartState, run_steps
from htmlmill.curate.rows import Rows
from htmlmill.curate.session import TASKS, Refused, announce, session, shrinkage
from htmlmill.curate.steps import Comparison, Ledger, Records, Step, hashed
from htmlmill.curate.summary import some_of
from htmlmill.curate.writing import write
from htmlmill.errors import UsageError
from htmlmill.job.run import Location
from htmlmill.options import DIFF_NAMES, CurateOptions, layers_of_call, make_curate_options
from htmlmill.output.result import Mark, Result
from htmlmill.rows.casts import conform, is_list
from htmlmill.sources.types import label
from htmlmill.terminal import counted
from htmlmill.workers.start import executor_for

_MAX_SITES = 100

# Rows that get no answer have not changed, or are the old rows of pages that have.
_COMPARE = """
CREATE TABLE pages AS
SELECT count(*) FILTER (is_old) AS olds, count(*) FILTER (NOT is_old) AS news, min(row) AS row,
    min(text) IS DISTINCT FROM max(text) AS differs
FROM records GROUP BY name;
CREATE VIEW findings AS SELECT olds > 1 AS is_old FROM pages WHERE olds > 1 OR news > 1 LIMIT 1;
CREATE VIEW answers AS
SELECT row, CASE WHEN news = 0 THEN 'deleted' WHEN olds = 0 THEN 'added' ELSE 'changed' END AS change
FROM pages WHERE olds <> news OR differs;
"""


@dataclass
class DiffSummary:
    """Counts of pages, or of chunks."""

    output: str
    added: int = 0
    changed: int = 0
    deleted: int = 0
    unchanged: int = 0
    deleted_by_site: dict[str, int] = field(default_factory=dict)
    """Of the sites that lost most."""
    warnings: list[str] = field(default_factory=list)
    refused: str = ""
    """Why nothing was written."""
    seconds: float = 0

    @property
    def exit_status(self) -> int:
        return int(bool(self.refused))

    def lines(self) -> list[str]:
        counts = ", ".join(f"{getattr(self, name):,} {name}" for name in ("added", "changed", "deleted"))
        place = "" if self.refused else f" in {self.output}"
        head = f"{counts}{place} ({self.unchanged:,} unchanged; {self.seconds:.1f} s)"
        return [head, *[f"  deleted most: {some_of(self.deleted_by_site)}"] * bool(self.deleted)]


def diff(
    old: Location, new: Location, output: Location, *, config: Location | None = None, **options: Any
) -> DiffSummary:
    """Does what `htmlmill diff` does. Raises UsageError for a wrong call and OSError if it cannot read or write."""
    settings = make_curate_options(*layers_of_call(options | {"config": config}, DIFF_NAMES))
    paths = os.fsdecode(old), os.fsdecode(new), os.fsdecode(output)
    return diff_job(*paths, settings, os.fsdecode(config) if config else None)


def diff_job(
    old: str, new: str, output: str, options: CurateOptions, config: str | None, own_process: bool = False
) -> DiffSummary:
    started = time.monotonic()
    with executor_for(options, TASKS, own_process) as executor:
        result, ledger, ignored = Result(output, "changes"), Ledger(), one_pattern(options.ignore)
        if not (has_old := exists(old)) and not options.missing_ok:
            raise UsageError(f"{old} does not exist; on the first night, add --missing-ok to take it as empty")
        corpora = [_open_corpus(new), *([_open_corpus(old)] if has_old else [])]
        summary = DiffSummary(label(result.location))
        with session(corpora, [result], executor, options, config) as workers:
            is_of_chunks = _are_chunks(corpora)
            if ignored:
                check_texts(corpora, "--ignore has nothing to match")
            states: list[PartState] = []
            for corpus in corpora:  # The new rows come first, so that they have the lower ids.
                ranges, schema = with_one_schema(corpus.ranges)
                schema = _with_chunk_types(schema, corpus.location) if is_of_chunks else schema
                first_old = len(states) if corpus is not corpora[0] else None
                states += [PartState(len(states) + at, part, schema) for at, part in enumerate(in_parts(ranges))]
            first_old = len(states) if first_old is None else first_old
            records = partial(_records, first_old=first_old, is_of_chunks=is_of_chunks, ignored=ignored)
            steps: list[Step] = [identify, comparison := Comparison("comparing", records, _COMPARE), _keep_changes]
            steps += [partial(_count_unsteady_keys, ignored=ignored)] * bool(is_of_chunks and ignored)
            states = run_steps(steps, states, workers, ledger)
            for twice in ledger.findings[comparison.title]:
                where = corpora[twice["is_old"]].location
                if is_of_chunks:
                    raise UsageError(f"{where} holds a chunk_key twice, so it is not the chunks of one corpus")
                raise UsageError(f"{where} holds a page_key twice, so it is not one corpus; curate its rows")
            size, noun = sum(it.count for it in corpora[0].ranges), "chunks" if is_of_chunks else "pages"
            _sum_up(summary, ledger, size, noun, options.max_shrink)
            if summary.refused:
                raise Refused
            mark = Mark("changes", ledger.counts["changes"].total())
            changes = partial(_changes, keys=("page_key", "chunk_key")[: 1 + is_of_chunks])
            write(result, _changes_schema(states[0].schema), states, changes, mark, workers)
    announce(summary, started, options)
    return summary


def _open_corpus(spelling: str) -> Input:
    if (corpus := open_input(spelling)).kind == "rows":  # Its error pages would pass for changes.
        raise UsageError(
            f"{corpus.location} is not a corpus but the rows of `run`; `htmlmill curate` makes one of them"
        )
    return corpus


def _are_chunks(tables: list[Input]) -> bool:
    """An empty table goes with either."""
    filled = [table for table in tables if any(it.count for it in table.ranges)] or tables[:1]
    if len(kinds := {holds_chunks(table): table.location for table in filled}) > 1:
        raise UsageError(f"{kinds[True]} holds chunks and {kinds[False]} holds pages; compare two of a kind")
    return True in kinds


def _with_chunk_types(schema: pa.Schema, location: str) -> pa.Schema:
    """JSON Lines does not tell the type of a column that is null or empty throughout."""
    if "path" in schema.names and not is_list(schema.field("path").type):
        raise UsageError(f"the column `path` of {location} is no list; compare chunks as `htmlmill chunk` wrote them")
    own = [field for field in CHUNK if field.name != PAGE_KEY.name]
    others = [field for field in schema if field.name not in CHUNK.names]
    return pa.schema(own + others if "chunk_key" in schema.names else own)


def _records(rows: Rows, first_old: int, is_of_chunks: bool, ignored: str) -> Records:
    keys = rows["chunk_key" if is_of_chunks else "page_key"]
    texts = hashed(without_matches(rows["text"], ignored)) if ignored else rows["text_hash"]
    if is_of_chunks:  # An index holds these too.
        links, titles, paths = rows.load("link", "title", "path")
        names = (without_matches(it, ignored) for it in (titles, pc.binary_join(paths, "\n")))
        parts = texts.cast(pa.string()), links, *names
        texts = hashed(pc.binary_join_element_wise(*parts, "\0", null_handling="replace"))
    is_old = pa.repeat(rows.data.number >= first_old, len(rows))
    return {"key": hashed(keys), "row": rows.ids, "name": keys, "text": texts, "is_old": is_old}


def _keep_changes(rows: Rows) -> None:
    rows.where(rows["@change"].is_null()).drop("unchanged")
    if len(rows := rows.having("@change")):
        rows.count("changes", rows["@change"])
        rows.count("deleted", site_of(rows.where(pc.equal(rows["@change"], "deleted"))))


def _count_unsteady_keys(rows: Rows, ignored: str) -> None:
    """A chunk whose key has changed must be passed on, or the index would keep a key that no later night deletes."""
    rows = rows.where(pc.equal(rows["@change"].cast(pa.string()), "added"))
    rows = rows.where(pc.not_equal(without_matches(texts := rows["text"], ignored), texts))
    found = zip(*(it.to_pylist() for it in rows.load("page_key", "chunk_key", "text")), strict=True)
    rows.count("totals", {"unsteady": sum([key] == chunk_keys(page, [text], "") for page, key, text in found)})


def _sum_up(summary: DiffSummary, ledger: Ledger, pages: int, noun: str, max_shrink: float) -> None:
    if unsteady := ledger.counts["totals"]["unsteady"]:
        what = f"the key of {counted(unsteady, 'added chunk')} follows from text that --ignore matches"
        summary.warnings.append(f"{what}, and changes with it; give `htmlmill chunk` the same --ignore")
    summary.added, summary.changed, summary.deleted = (
        ledger.counts["changes"][it] for it in ("added", "changed", "deleted")
    )
    summary.unchanged = pages - summary.added - summary.changed
    summary.deleted_by_site = dict(
        sorted(ledger.counts["deleted"].items(), key=lambda it: (-it[1], it[0]))[:_MAX_SITES]
    )
    if loss := shrinkage(pages - summary.added + summary.deleted, pages, max_shrink, noun):
        advice = "check the crawl, or run once with --max-shrink 100% if this is meant"
        lost = f"most went from {some_of(summary.deleted_by_site)}"
        summary.refused = f"the corpus has shrunk {loss}, so nothing was written; {lost}; {advice}"


def _changes_schema(rows: pa.Schema) -> pa.Schema:
    others = [it.with_name(free_name(it.name, rows.names)) if it.name.lower() == "change" else it for it in rows]
    return pa.schema([PAGE_KEY, ("change", pa.string()), *others])


def _changes(rows: Rows, schema: pa.Schema, keys: tuple[str, ...]) -> Iterator[pa.RecordBatch]:
    """A part's rows are all deleted ones, or none is."""
    if not len(rows):
        return
    if (changes := rows["@change"])[0].as_py() == "deleted":
        yield conform(pa.record_batch({name: rows[name] for name in keys} | {"change": changes}), schema)
        return
    marked = pa.schema([PAGE_KEY, ("@change", pa.string()), *rows.schema])
    yield from (batch.rename_columns(schema.names) for batch in rows.batches(marked))
