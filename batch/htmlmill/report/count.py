"""Adds a batch of rows to a report's figures."""

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.records import HARMLESS, HTTP_ERRORS
from htmlmill.report.totals import NO_DOMAIN, Row, Tally, Totals
from htmlmill.rows.arrays import count_values
from htmlmill.rows.columns import USABLE_KINDS
from htmlmill.urls.secrets import for_a_report

_LISTED = ["id", "url", "source", "status", "error", "page_kind", "http_status"]
_MAX_LISTED_ROWS = 100_000
_GROUPED = ["domain", "outcome", "status", "page_kind", "http_status"]


def with_outcome(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Adds the column `outcome`, whose values are the names of Tally's fields."""
    failed = pc.invert(pc.is_in(batch["status"], pa.array(HARMLESS)))
    # Rows without metadata, and those from release 0.1.0, have no kind, but may have an HTTP status.
    by_http = pc.is_in(batch["http_status"], pa.array(map(str, HTTP_ERRORS)))
    by_kind = pc.invert(pc.is_in(batch["page_kind"], pa.array(USABLE_KINDS)))
    is_error_page = pc.if_else(pc.is_valid(batch["page_kind"]), by_kind, by_http)
    cases = pc.make_struct(failed, is_error_page, pc.equal(batch["status"], "empty"))
    return batch.append_column("outcome", pc.case_when(cases, "failed", "error_pages", "empty", "usable"))


def count(totals: Totals, batch: pa.RecordBatch, is_of_last_run: bool) -> None:
    totals.rows += len(batch)
    for name in ("status", "page_kind", "http_status", "text_language", "encoding", "encoding_source"):
        getattr(totals, name).update(count_values(batch[name]))
    table = pa.table(batch).append_column("damaged", pc.greater(batch["replacements"], 0))
    sums = [
        ([], "count_all"),
        ("damaged", "sum"),
        ("text_words", "sum"),
        ("text_words", "count"),
        ("text_share", "sum"),
    ]
    for group in table.group_by(_GROUPED, use_threads=False).aggregate(sums).to_pylist():
        tally = _tally(group)
        for domains in (totals.domains, totals.last_run.domains)[: 1 + is_of_last_run]:
            domains[group["domain"] or NO_DOMAIN].add(tally)
    lists = {"failed": totals.failed_rows, "error_pages": totals.error_page_rows, "empty": totals.empty_rows}
    for outcome, rows in lists.items():
        found = batch.select(_LISTED).filter(pc.equal(batch["outcome"], outcome))
        rows += plain_rows(found[: _MAX_LISTED_ROWS - len(rows)])


def plain_rows(batch: pa.RecordBatch) -> list[Row]:
    """Rows that JSON can hold, whatever the type of their ids, and that can be passed around."""
    return [
        {name: it if isinstance(it, int | float | None) else for_a_report(str(it)) for name, it in row.items()}
        for row in batch.to_pylist()
    ]


def _tally(group: Row) -> Tally:
    pages, outcome = group["count_all"], group["outcome"]
    tally = Tally(pages, damaged=group["damaged_sum"] or 0, **{outcome: pages})
    if outcome == "usable":
        tally.words, tally.measured = group["text_words_sum"] or 0, group["text_words_count"]
        tally.shares = group["text_share_sum"] or 0
    elif outcome == "error_pages":
        is_http = (group["http_status"] or "2")[0] != "2"
        tally.causes[f"HTTP {group['http_status']}" if is_http else group["page_kind"]] = pages
    else:
        tally.causes[group["status"]] = pages
    return tally
