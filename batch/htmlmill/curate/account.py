"""What a corpus keeps of its making, for `htmlmill report`: what went, and from which sites. Its size is bounded."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.answers import site_of
from htmlmill.curate.rows import REASON, Rows
from htmlmill.curate.steps import Comparison, Ledger, Records, hashed
from htmlmill.curate.summary import CorpusSummary
from htmlmill.curate.templates import LOST_LINES
from htmlmill.urls.secrets import for_a_report

MAX_SITES, MAX_LINES = 50, 100
_LINES_OF_A_SITE = 20  # Or one site's menu would fill the list.
_MAX_CHARACTERS = 200

# Each partition has whole sites, so the first of all are among the first of each.
_FIND_LOSSES = f"""
CREATE TABLE sums AS SELECT site, is_line, name, sum(count)::BIGINT AS count FROM records GROUP BY ALL;
CREATE TABLE sites AS
SELECT site FROM sums WHERE NOT is_line GROUP BY site ORDER BY sum(count) DESC, site LIMIT {MAX_SITES};
CREATE VIEW findings AS
FROM sums SEMI JOIN sites USING (site) WHERE NOT is_line
UNION ALL (
    FROM sums WHERE is_line
    QUALIFY row_number() OVER (PARTITION BY site ORDER BY count DESC, name) <= {_LINES_OF_A_SITE}
    ORDER BY count DESC, site, name LIMIT {MAX_LINES}
);
"""


def _losses(rows: Rows) -> Records:
    """A row that a newer one has replaced is no loss."""
    dropped = rows.dropped()
    dropped, trimmed = dropped.where(pc.not_equal(dropped[REASON], "superseded")), rows.having(LOST_LINES)
    tables = [_counted(site_of(dropped), dropped[REASON], is_line=False)] if len(dropped) else []
    if len(trimmed):
        lines = trimmed[LOST_LINES]
        tables.append(_counted(site_of(trimmed).take(pc.list_parent_indices(lines)), lines.flatten(), is_line=True))
    return pa.concat_tables(tables) if tables else None


def _counted(sites: pa.Array, names: pa.Array, is_line: bool) -> pa.Table:
    counts = pa.table({"site": sites, "name": names}).group_by(["site", "name"], use_threads=False)
    table = counts.aggregate([([], "count_all")]).rename_columns({"count_all": "count"})
    return table.append_column("key", hashed(table["site"].combine_chunks())).append_column(
        "is_line", pa.repeat(is_line, len(table))
    )


FIND_LOSSES = Comparison("summing up", _losses, _FIND_LOSSES)


def account_of(summary: CorpusSummary, ledger: Ledger) -> dict[str, Any]:
    """docs/contributing/storage.md describes it."""
    found = sorted(ledger.findings[FIND_LOSSES.title], key=lambda it: (-it["count"], it["site"], it["name"]))
    reasons: dict[str, dict[str, int]] = {}
    for loss in (it for it in found if not it["is_line"]):
        reasons.setdefault(loss["site"], {})[loss["name"]] = loss["count"]
    sites = sorted(reasons, key=lambda it: (-sum(reasons[it].values()), it))[:MAX_SITES]
    lines = [it for it in found if it["is_line"]][:MAX_LINES]
    return {
        "rows_in": summary.rows_in,
        "dropped": summary.dropped,
        "dropped_by_site": [{"site": shown_site(site), "dropped": reasons[site]} for site in sites],
        "trimmed_pages": summary.trimmed_pages,
        "template_lines": [
            {"site": shown_site(it["site"]), "line": shown(it["name"]), "pages": it["count"]} for it in lines
        ],
    }


def shown_site(site: str) -> str:
    """An id that stands in for a URL may start with a mail address."""
    return shown(site.rpartition("@")[2])


def shown(text: str) -> str:
    text = for_a_report(text)
    return text if len(text) <= _MAX_CHARACTERS else f"{text[: _MAX_CHARACTERS - 1]}…"
