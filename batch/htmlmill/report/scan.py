"""Reads an output's small columns, and a few whole rows as samples."""

from collections import Counter, defaultdict
from contextlib import closing
from itertools import groupby

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.errors import UsageError
from htmlmill.output.destination import Output
from htmlmill.output.shards import Shard
from htmlmill.output.winners import winners
from htmlmill.records import HARMLESS
from htmlmill.report.totals import NO_DOMAIN, Row, Totals
from htmlmill.rows.arrays import count_values
from htmlmill.rows.casts import plain_type
from htmlmill.sources.parquet_rows import Rows
from htmlmill.sources.types import READ_ERRORS, label
from htmlmill.storage import cause

_LISTED = ["id", "url", "source", "status", "error"]
_COLUMNS = [*_LISTED, "domain", "encoding", "encoding_source", "replacements"]
_MAX_LISTED_ROWS = 100_000
_SAMPLES_OF_A_KIND = 4
_STEP = 1 << 14

# For each kind of sample, where to find one page from each of a few domains.
Picks = dict[str, dict[str, tuple[str, int]]]


def scan(output: Output, with_samples: bool) -> Totals:
    kept = winners(_shards(output))  # After a crash, a folder can hold a page twice until the next run.
    totals = Totals(label(output.location), output.is_complete(), shards=len(kept), unreadable=dict(output.damaged))
    totals.problems = dict(output.recorded_problems)
    totals.sources = sum(map(len, kept.values()))
    picks: Picks = defaultdict(dict)
    for location, shards in groupby(sorted(kept, key=lambda it: (it.location, it.start)), lambda it: it.location):
        try:
            with closing(Rows(output.storage, location, _COLUMNS, _STEP)) as rows:
                for shard in shards:
                    _add_shard(totals, picks, rows, shard, kept[shard])
        except READ_ERRORS as error:
            totals.unreadable[location] = cause(error)
    for location, row in [place for its in picks.values() for place in its.values()] if with_samples else ():
        try:
            with closing(Rows(output.storage, location)) as rows:
                wanted = [name for name in (*_COLUMNS, "text", "html_content") if name in rows.file.schema_arrow.names]
                totals.samples += _plain(next(rows.batches(row, row + 1)).select(wanted))
        except READ_ERRORS as error:
            totals.unreadable[location] = cause(error)
    if output.is_file:  # It has no _SUCCESS to tell.
        totals.complete &= not totals.problems
    return totals


def _shards(output: Output) -> list[Shard]:
    try:
        shards = output.shards()
    except OSError as error:
        raise UsageError(f"cannot read {output.location}: {cause(error)}") from None
    if not shards:
        raise UsageError(f"no output of htmlmill at {output.location}")
    return shards


def _add_shard(totals: Totals, picks: Picks, rows: Rows, shard: Shard, names: set[str]) -> None:
    footer, position = shard.footer, shard.start
    totals.settings = footer.recipe.settings
    totals.skipped.update(footer.counts.get("skipped", {}))
    totals.problems |= {label(name): problem for name, problem in footer.problems.items() if name in names}
    labels = pa.array(map(label, names), pa.string())
    for batch in rows.batches(shard.start, shard.start + footer.rows):
        ids = batch["id"].cast(plain_type(batch["id"].type))  # Arrow cannot filter views.
        numbered = (
            batch.drop_columns("id")
            .append_column("id", ids)
            .append_column("row", pa.arange(position, position + len(batch)))
        )
        position += len(batch)
        _add_rows(totals, picks, numbered.filter(pc.is_in(batch["source"], labels)), shard.location)


def _add_rows(totals: Totals, picks: Picks, batch: pa.RecordBatch, location: str) -> None:
    totals.rows += len(batch)
    for name in ("status", "encoding", "encoding_source"):
        getattr(totals, name).update(count_values(batch[name]))
    totals.domain.update(_domains(batch))
    failed = batch.filter(pc.invert(pc.is_in(batch["status"], pa.array(HARMLESS))))
    empty = batch.filter(pc.equal(batch["status"], "empty"))
    damaged = batch.filter(pc.greater(batch["replacements"], 0))
    totals.failed_by_domain.update(_domains(failed))
    totals.empty_by_domain.update(_domains(empty))
    totals.damaged_by_domain.update(_domains(damaged))
    for listed, found in ((totals.failed_rows, failed), (totals.empty_rows, empty)):
        listed += _plain(found.select(_LISTED)[: _MAX_LISTED_ROWS - len(listed)])

    ok = batch.filter(pc.equal(batch["status"], "ok"))
    guessed = ok.filter(pc.is_in(ok["encoding_source"], pa.array(["detected", "domain", "default"])))
    for kind, found in {"ok": ok, "guessed": guessed, "damaged": damaged, "empty": empty, "failed": failed}.items():
        taken = [place for its in picks.values() for place in its.values()]
        for row in found.select(["domain", "source", "row"])[:100].to_pylist():
            if len(picks[kind]) < _SAMPLES_OF_A_KIND and (location, row["row"]) not in taken:
                picks[kind].setdefault(row["domain"] or row["source"], (location, row["row"]))


def _domains(batch: pa.RecordBatch) -> Counter[str]:
    return count_values(batch["domain"].fill_null(NO_DOMAIN))


def _plain(batch: pa.RecordBatch) -> list[Row]:
    """Rows that JSON can hold: an input's ids may be of any type."""
    rows: list[Row] = batch.to_pylist()
    return [row if isinstance(row["id"], str | int | None) else row | {"id": str(row["id"])} for row in rows]
