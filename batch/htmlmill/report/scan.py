"""Reads an output's small columns, and a few whole rows as samples."""

from collections import defaultdict
from contextlib import closing
from itertools import groupby

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.errors import UsageError
from htmlmill.output.outputs import Output
from htmlmill.output.shards import Shard, neighbours
from htmlmill.output.winners import winners
from htmlmill.report.count import count, count_confirmations, plain_rows, with_outcome
from htmlmill.report.last_run import last_run, shards_of_last_run
from htmlmill.report.outages import placeholder_sites
from htmlmill.report.totals import Totals
from htmlmill.rows.casts import plain_type
from htmlmill.rows.schema import crawl_columns, http_statuses, page_field
from htmlmill.sources.parquet_rows import Rows
from htmlmill.sources.types import READ_ERRORS, label
from htmlmill.storage import cause
from htmlmill.urls.secrets import for_a_report

_PAGE_COLUMNS = ["url", "status", "error", "domain", "encoding", "encoding_source", "replacements", "page_kind"]
_PAGE_COLUMNS += ["text_language", "text_words", "text_share"]
_SAMPLES_OF_A_KIND = 3
_STEP = 1 << 14

# For each kind of sample, where to find one page from each of a few domains.
Picks = dict[str, dict[str, tuple[Shard, int]]]


def scan(output: Output, with_samples: bool) -> Totals:
    kept = winners(_shards(output))  # After a crash, a folder can hold a page twice until the next run.
    latest = shards_of_last_run(kept)
    newest = max(latest, key=lambda shard: shard.footer.serial)
    totals = Totals(label(output.location), output.is_complete(), shards=len(kept), unreadable=dict(output.damaged))
    totals.sources = len(set().union(*kept.values()))
    totals.settings, totals.chosen_settings = newest.footer.recipe.settings, _chosen_settings(newest)
    entry = output.storage.stat(newest.location)
    totals.last_run = last_run(latest, entry.mtime // 10**9 if entry else 0)
    damage = {
        label(name): problem for shard in kept for name, problem in shard.footer.problems.items() if name in kept[shard]
    }
    totals.problems = output.recorded_problems or damage
    picks: Picks = defaultdict(dict)
    in_file_order = sorted(kept, key=lambda shard: (shard.location, shard.start))
    for location, shards in groupby(in_file_order, lambda shard: shard.location):
        try:
            with closing(_open(output, location, _PAGE_COLUMNS, _STEP)) as rows:
                for is_latest, alike in groupby(shards, latest.__contains__):
                    for run in neighbours(alike):
                        _add_shards(totals, picks, rows, run, set().union(*map(kept.__getitem__, run)), is_latest)
        except READ_ERRORS as error:
            totals.unreadable[location] = cause(error)
    if not totals.unreadable:
        totals.placeholder_sites = placeholder_sites(output, list(kept), latest)
    for shard, row in [place for picked in picks.values() for place in picked.values()] if with_samples else ():
        names = [*_PAGE_COLUMNS, "text", "html_content"]
        try:
            with closing(_open(output, shard.location, names, 64)) as rows:
                totals.samples += plain_rows(_uniform(next(rows.batches(row, row + 1)), shard, names))
        except READ_ERRORS as error:
            totals.unreadable[shard.location] = cause(error)
    return totals


def _shards(output: Output) -> list[Shard]:
    try:
        shards = output.shards()
    except OSError as error:
        raise UsageError(f"cannot read {output.location}: {cause(error)}") from None
    if not shards:
        raise UsageError(f"no output of htmlmill at {output.location}")
    return shards


def _chosen_settings(shard: Shard) -> dict[str, object]:
    return {
        name: for_a_report(value) if isinstance(value, str) else value
        for name, value in shard.footer.recipe.chosen.items()
    }


def _open(output: Output, location: str, names: list[str], step: int) -> Rows:
    with closing(Rows(output.storage, location)) as rows:
        stored = rows.file.schema_arrow
    wanted = {"id", "source", *names, *(column.name for column in crawl_columns(stored))}
    return Rows(output.storage, location, [name for name in stored.names if name in wanted], step)


def _uniform(batch: pa.RecordBatch, shard: Shard, names: list[str]) -> pa.RecordBatch:
    """The same columns whichever release wrote the rows, and `http_status` as three digits."""
    own = set(batch.schema.names) - set(shard.footer.stored_as.values())
    columns = {name: batch[name] if name in own else pa.nulls(len(batch), page_field(name).type) for name in names}
    columns["http_status"] = http_statuses(batch).cast(pa.string())
    ids = batch["id"].cast(plain_type(batch["id"].type))  # Arrow cannot filter views.
    return pa.record_batch(columns | {"id": ids, "source": batch["source"]})


def _add_shards(totals: Totals, picks: Picks, rows: Rows, run: list[Shard], names: set[str], is_latest: bool) -> None:
    shard, position = run[0], run[0].start
    for footer in (neighbour.footer for neighbour in run):
        totals.skipped.update(footer.counts.get("skipped", {}))
        count_confirmations(totals, footer.responses, is_latest)
    labels = pa.array(map(label, names), pa.string())
    for stored in rows.batches(shard.start, run[-1].stop):
        batch = with_outcome(_uniform(stored, shard, _PAGE_COLUMNS))
        batch = batch.append_column("row", pa.arange(position, position + len(batch)))
        position += len(batch)
        batch = batch.filter(pc.is_in(batch["source"], labels))
        count(totals, batch, is_latest)
        _pick_samples(picks, batch, shard)


def _pick_samples(picks: Picks, batch: pa.RecordBatch, shard: Shard) -> None:
    kinds = {outcome: pc.equal(batch["outcome"], outcome) for outcome in ("usable", "error_pages", "empty", "failed")}
    kinds["guessed"] = pc.is_in(batch["encoding_source"], pa.array(["detected", "domain", "default"]))
    kinds["damaged"] = pc.greater(batch["replacements"], 0)
    for kind, mask in kinds.items():
        taken = [place for picked in picks.values() for place in picked.values()]
        if len(picks[kind]) < _SAMPLES_OF_A_KIND:
            for row in batch.select(["domain", "source", "row"]).filter(mask)[:100].to_pylist():
                if len(picks[kind]) < _SAMPLES_OF_A_KIND and (shard, row["row"]) not in taken:
                    picks[kind].setdefault(row["domain"] or row["source"], (shard, row["row"]))
