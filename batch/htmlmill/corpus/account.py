"""What a corpus keeps of its making, for `htmlmill report`: what went, and from which sites. Its size is bounded."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.edits.templates import LOST_LINES
from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import REASON, Ledger, Rows
from htmlmill.corpus.engine.steps import Comparison, Records, Step
from htmlmill.corpus.history.pages import SITE
from htmlmill.corpus.summary import CorpusSummary
from htmlmill.urls.secrets import for_a_report

MAX_SITES, MAX_LINES = 50, 100
_LINES_OF_A_SITE = 20  # Or one site's menu would fill the list.
_MAX_CHARACTERS = 200

# Each partition has whole sites, so the overall top sites and lines are among the top ones of each partition.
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
    """Counts by site the dropped rows and the removed template lines.

    A row that a newer one has replaced is no loss.
    """
    dropped = rows.dropped()
    dropped = dropped.where(pc.not_equal(dropped[REASON], "superseded"))
    trimmed = rows.having(LOST_LINES)
    tables = [_counted(dropped[SITE], dropped[REASON], is_line=False)] if len(dropped) else []
    if len(trimmed):
        lines = trimmed[LOST_LINES]
        tables.append(_counted(trimmed[SITE].take(pc.list_parent_indices(lines)), lines.flatten(), is_line=True))
    return pa.concat_tables(tables) if tables else None


def _counted(sites: pa.Array, names: pa.Array, is_line: bool) -> pa.Table:
    """Counts each pair of a site and a name. Arrow's `group_by` would take longer to import than this takes."""
    joined, counts = pc.binary_join_element_wise(sites, names, "\0").value_counts().flatten()
    pairs = pc.split_pattern(joined, "\0", max_splits=1, reverse=True)
    sites, names = pc.list_element(pairs, 0), pc.list_element(pairs, 1)
    columns = {"site": sites, "name": names, "count": counts, "key": hashed(sites)}
    return pa.table(columns | {"is_line": pa.repeat(is_line, len(counts))})


_TITLE = "summing up"
FIND_LOSSES = Step([Comparison(_TITLE, _losses, _FIND_LOSSES)], reads=(SITE, LOST_LINES))


def account_of(summary: CorpusSummary, ledger: Ledger) -> dict[str, Any]:
    """The account that is stored with a corpus. docs/contributing/storage.md describes it."""
    found = sorted(ledger.findings[_TITLE], key=lambda total: (-total["count"], total["site"], total["name"]))
    reasons: dict[str, dict[str, int]] = {}
    for loss in (total for total in found if not total["is_line"]):
        reasons.setdefault(loss["site"], {})[loss["name"]] = loss["count"]
    sites = sorted(reasons, key=lambda site: (-sum(reasons[site].values()), site))[:MAX_SITES]
    lines = [total for total in found if total["is_line"]][:MAX_LINES]
    return {
        "rows_in": summary.rows_in,
        "dropped": summary.dropped,
        "dropped_by_site": [{"site": shown_site(site), "dropped": reasons[site]} for site in sites],
        "trimmed_pages": summary.trimmed_pages,
        "template_lines": [
            {"site": shown_site(line["site"]), "line": shown(line["name"]), "pages": line["count"]} for line in lines
        ],
    }


def shown_site(site: str) -> str:
    """A site's name as a report may show it. An id that stands in for a URL may start with a mail address."""
    return shown(site.rpartition("@")[2])


def shown(text: str) -> str:
    text = for_a_report(text)
    return text if len(text) <= _MAX_CHARACTERS else f"{text[: _MAX_CHARACTERS - 1]}…"
