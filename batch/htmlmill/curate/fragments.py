"""Keeps apart the rows of a table that are different parts of one page, such as `guide#install` and `guide#usage`.

A fragment is otherwise no part of a key, because a crawler that follows `#comments` only fetches the page again.
"""

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.answers import of_origins
from htmlmill.curate.dates import DAY
from htmlmill.curate.rows import Rows
from htmlmill.curate.steps import Comparison, Ledger, Records, Steps, hashed
from htmlmill.rows.casts import as_text
from htmlmill.urls.keys import respelled
from htmlmill.urls.secrets import without_secrets

_FIND_PARTED = """
CREATE TABLE parted AS
SELECT DISTINCT key FROM records GROUP BY key, origin, day
HAVING count(DISTINCT fragment) > 1 AND count(DISTINCT text) > 1;
CREATE VIEW answers AS SELECT row FROM records SEMI JOIN parted USING (key);
"""


def count_fragments(rows: Rows) -> None:
    rows.count("totals", {"fragments": _listed_by_a_user(rows)["@has_fragment"].true_count})


def steps(ledger: Ledger) -> Steps:
    if ledger.counts["totals"]["fragments"]:
        yield Comparison("comparing fragments", _records, _FIND_PARTED, _add_fragments)


def _listed_by_a_user(rows: Rows) -> Rows:
    """The rows of a user's own table, and those to which a table gave ids. An archive's ids are only its records'."""
    is_own = rows.by_range([not row_range.recipe for row_range in rows.ranges])
    if not rows["@has_fragment"].true_count:
        return rows
    ids = as_text(rows["id"])
    is_made_up = pc.or_(pc.match_substring_regex(ids, r"^<urn:|\.\w+#\d+$"), of_origins(rows, "is_page_file"))
    return rows.where(pc.or_kleene(is_own, pc.invert(is_made_up)))


def _fragments(rows: Rows) -> list[str]:
    """A route is in the key already."""
    keys, urls = (column.to_pylist() for column in rows.load("page_key", "url"))
    pairs = zip(keys, urls, strict=True)
    return ["" if "#" in key else without_secrets(url or "").partition("#")[2] for key, url in pairs]


def _records(rows: Rows) -> Records:
    if not len(rows := _listed_by_a_user(rows)):
        return None
    return {
        "key": hashed(rows["page_key"]),
        "row": rows.ids,
        "origin": hashed(of_origins(rows, "name")),
        "day": pc.divide(rows["@fetched"], DAY),
        "fragment": hashed(pa.array(_fragments(rows), pa.string())),
        "text": hashed(rows["text_hash"]),
    }


def _add_fragments(rows: Rows, decisions: pa.Table) -> None:
    rows = rows.with_ids(decisions["row"])
    endings = [f"#{respelled(fragment)}" if fragment else "" for fragment in _fragments(rows)]
    rows.set("page_key", pc.binary_join_element_wise(rows["page_key"], pa.array(endings, pa.string()), ""))
