"""Adds a batch of rows to a report's figures."""

from collections import Counter
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.records import HARMLESS, HTTP_ERRORS
from htmlmill.report.totals import NO_DOMAIN, Row, Tally, Totals
from htmlmill.rows.arrays import count_values
from htmlmill.rows.columns import USABLE_KINDS
from htmlmill.sources.opt_outs import RULE_FILE_URL
from htmlmill.sources.types import RowlessResponse
from htmlmill.urls.hosts import domain_of
from htmlmill.urls.secrets import for_a_report

_LISTED = ["id", "url", "source", "status", "error", "page_kind", "http_status"]
_MAX_LISTED_ROWS = 100_000
_GROUPED = ["domain", "outcome", "status", "page_kind", "http_status"]


def with_outcome(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Adds the column `outcome`, whose values are the names of Tally's fields."""
    failed = pc.invert(pc.is_in(batch["status"], pa.array(HARMLESS)))
    # A row that has no kind, as one without metadata, may still have an HTTP status.
    by_http = pc.is_in(batch["http_status"], pa.array(map(str, HTTP_ERRORS)))
    by_kind = pc.invert(pc.is_in(batch["page_kind"], pa.array(USABLE_KINDS)))
    is_error_page = pc.if_else(pc.is_valid(batch["page_kind"]), by_kind, by_http)
    is_empty = pc.equal(batch["status"], "empty")
    is_unchanged = pc.and_(is_empty, pc.equal(batch["http_status"], "304"))
    cases = {"failed": failed, "not_modified": is_unchanged, "error_pages": is_error_page, "empty": is_empty}
    return batch.append_column("outcome", pc.case_when(pc.make_struct(*cases.values()), *cases, "usable"))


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
        _add(totals, group["domain"], _tally(group), is_of_last_run)
    lists = {"failed": totals.failed_rows, "error_pages": totals.error_page_rows, "empty": totals.empty_rows}
    for outcome, rows in lists.items():
        found = batch.select(_LISTED).filter(pc.equal(batch["outcome"], outcome))
        rows += plain_rows(found[: _MAX_LISTED_ROWS - len(rows)])


def count_confirmations(totals: Totals, responses: Iterable[RowlessResponse], is_of_last_run: bool) -> None:
    """Counts the 304s and revisits that gave no row."""
    urls = (response.url for response in responses if response.status in (200, 304))
    for domain, confirmed in Counter(domain_of(url) for url in urls if not RULE_FILE_URL.match(url)).items():
        _add(totals, domain, Tally(not_modified=confirmed), is_of_last_run)


def _add(totals: Totals, domain: str | None, tally: Tally, is_of_last_run: bool) -> None:
    totals.domains[domain or NO_DOMAIN].add(tally)
    if is_of_last_run:
        totals.last_run.domains[domain or NO_DOMAIN].add(tally)


def plain_rows(batch: pa.RecordBatch) -> list[Row]:
    """Rows that JSON can hold, whatever the type of their ids, and that can be passed around."""
    return [
        {
            name: value if isinstance(value, int | float | None) else for_a_report(str(value))
            for name, value in row.items()
        }
        for row in batch.to_pylist()
    ]


def _tally(group: Row) -> Tally:
    pages, outcome = group["count_all"], group["outcome"]
    if outcome == "not_modified":
        return Tally(not_modified=pages)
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
