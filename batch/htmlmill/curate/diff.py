"""`diff`: the pages that one corpus has added, changed and deleted against another."""

import os
import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pyarrow as pa

from htmlmill.curate.corpora import Corpus, open_corpus
from htmlmill.curate.database import Database, database
from htmlmill.curate.parquet_files import Mark
from htmlmill.curate.progress import Progress
from htmlmill.curate.reading import Picks, gathered
from htmlmill.curate.result import result_at
from htmlmill.curate.schema import PAGE_KEY, free_name
from htmlmill.curate.summary import DiffSummary, announce
from htmlmill.curate.target import Target
from htmlmill.errors import UsageError
from htmlmill.job.run import Location
from htmlmill.options import DIFF_NAMES, Options, layers_of_call, make_curate_options
from htmlmill.rows.casts import conform
from htmlmill.sources.types import label
from htmlmill.workers.machine import usable_cores

_COMPARE = """
CREATE TABLE changes AS
SELECT later.n, page_key,
    CASE WHEN later.n IS NULL THEN 'deleted' WHEN earlier.n IS NULL THEN 'added' ELSE 'changed' END AS change
FROM earlier FULL JOIN later USING (page_key) WHERE earlier.text_hash IS DISTINCT FROM later.text_hash
"""


def diff(
    old: Location, new: Location, output: Location, *, config: Location | None = None, **options: Any
) -> DiffSummary:
    """Does what `htmlmill diff` does. Raises UsageError for a wrong call and OSError if it cannot read or write."""
    settings = make_curate_options(*layers_of_call(options | {"config": config}, DIFF_NAMES))
    paths = os.fsdecode(old), os.fsdecode(new), os.fsdecode(output)
    return diff_job(*paths, settings, os.fsdecode(config) if config else None)


def diff_job(old: str, new: str, output: str, options: Options, config: str | None) -> DiffSummary:
    started = time.monotonic()
    target, earlier, later = Target(output, "changes"), open_corpus(old), open_corpus(new)
    locations = [earlier.source.location, later.source.location]
    for location in locations:
        target.keep_apart_from(location)
    with (
        result_at(target, options.quiet) as result,
        closing(Progress(options.quiet)) as progress,
        database(result.scratch, usable_cores()) as tables,
    ):
        _load_keys(tables, "earlier", earlier, progress)
        _load_keys(tables, "later", later, progress)
        progress.start("comparing")
        tables.run(_COMPARE)
        counts = tables.tally("change", "changes")
        summary = DiffSummary(label(target.location), **counts)
        summary.unchanged = tables.count("later") - summary.added - summary.changed
        schema = _changes_schema(later.schema())
        result.write(schema, [_changes(tables, later, schema)], Mark("changes", sum(counts.values())), 1, progress)
        progress.start("saving")
        result.commit()
    result.stamp(locations, config)
    summary.seconds = round(time.monotonic() - started, 3)
    announce(summary, options)
    return summary


def _load_keys(tables: Database, name: str, corpus: Corpus, progress: Progress) -> None:
    progress.start(f"reading {os.path.basename(corpus.source.location)}", corpus.rows or 0)
    tables.run(f"CREATE TABLE {name} (page_key TEXT, text_hash TEXT, n BIGINT)")
    number = 0
    for keys in gathered(corpus.keys()):
        numbered = keys.append_column("n", pa.arange(number, number := number + len(keys)))
        tables.run(f"INSERT INTO {name} BY NAME FROM batch", batch=numbered)
        progress.advance(len(keys))
    # Only JSON Lines can have been joined or edited and still pass for a corpus.
    if corpus.rows is None and tables.count(f"(SELECT DISTINCT page_key FROM {name})") != number:
        raise UsageError(f"{corpus.source.location} holds a page_key twice, so it is not one corpus; curate its rows")


def _changes_schema(rows: pa.Schema) -> pa.Schema:
    others = [field for field in rows if field.name != PAGE_KEY.name]
    others = [it.with_name(free_name(it.name, rows.names)) if it.name.lower() == "change" else it for it in others]
    return pa.schema([PAGE_KEY, ("change", pa.string()), *others])


def _changes(tables: Database, later: Corpus, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    """Added and changed pages in the order of the new corpus, and then the deleted ones."""
    for rows, picks in later.picked(
        Picks(tables.stream("SELECT n, change FROM changes WHERE n IS NOT NULL ORDER BY n"))
    ):
        others = rows.drop_columns([PAGE_KEY.name]).columns
        yield pa.record_batch([rows[PAGE_KEY.name], picks["change"], *others], schema=schema)
    for deleted in tables.stream("SELECT page_key, change FROM changes WHERE n IS NULL ORDER BY page_key"):
        yield conform(deleted, schema)
