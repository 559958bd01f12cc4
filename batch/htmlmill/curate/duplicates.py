"""Drops pages whose text is another's."""

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.deriving import from_text
from htmlmill.curate.rows import Rows
from htmlmill.curate.steps import Comparison, Records, hashed, set_marks
from htmlmill.curate.texts import REWRITTEN, may_have_links, without_link_targets

KEY_ORDER = "printf('%08d', length(page_key)) || page_key"
"""Sorts the shortest key first, and then by the alphabet."""
NAMED_FIRST = "CASE WHEN NOT is_named THEN '2' WHEN canonical <> page_key THEN '1' ELSE '0' END"
"""`is_named` says that one of the duplicates names this one as canonical. The end of a chain of such names wins."""
_MAX_CLAIMS = 8

# The page that stays is told the canonical URLs that its text's pages name, which the near duplicates need too.
_FIND_EQUAL = f"""
CREATE TABLE repeated AS SELECT key FROM records GROUP BY key HAVING count(*) > 1;
CREATE OR REPLACE TABLE records AS FROM records SEMI JOIN repeated USING (key);
CREATE TABLE claims AS SELECT DISTINCT text, canonical AS claim FROM records WHERE canonical IS NOT NULL;
CREATE OR REPLACE TABLE records AS
SELECT records.*, claim IS NOT NULL AS is_named
FROM records LEFT JOIN claims ON claims.text = records.text AND claim = page_key;

CREATE TABLE survivors AS
SELECT text, min({NAMED_FIRST} || {KEY_ORDER})[10:] AS survivor,
    min(canonical, {_MAX_CLAIMS}) FILTER (canonical <> page_key) AS claims
FROM records GROUP BY text;

CREATE VIEW answers AS
SELECT row,
    if(survivor <> page_key, 'duplicate', NULL) AS reason,
    nullif(survivor, page_key) AS duplicate_of,
    if(survivor = page_key, claims, NULL) AS claims
FROM records JOIN survivors USING (text);
"""

_FIND_SURVIVORS = """
CREATE VIEW answers AS
SELECT copy.row, if(went.reason = 'duplicate', copy.reason, went.reason) AS reason, went.duplicate_of
FROM records AS copy JOIN records AS went USING (page_key) WHERE copy.row IS NOT NULL AND went.row IS NULL;
"""


def _by_text(rows: Rows) -> Records:
    if len(linked := may_have_links(rows)):
        linked.set("@compared", from_text(without_link_targets(linked), ["text_hash"])["text_hash"])
    texts = pc.coalesce(rows["@compared"].cast(pa.string()), rows["text_hash"])
    facts = {"page_key": rows["page_key"], "canonical": rows["@canonical"]}
    return {"key": hashed(texts), "row": rows.ids, "text": texts} | facts


DROP_EQUAL = Comparison("finding duplicates", _by_text, _FIND_EQUAL)


def _by_survivor(rows: Rows) -> Records:
    """Each duplicate under the key of its survivor. Each page that may have been a survivor, under its own."""
    rows = rows.dropped()
    copies = rows.having("@duplicate_of")
    if not len(went := rows.where(pc.or_(rows["@duplicate_of"].is_valid(), rows[REWRITTEN].is_valid()))):
        return None
    names = pa.concat_arrays([copies["@duplicate_of"].cast(pa.string()), went["page_key"]])
    ids = pa.concat_arrays([copies.ids, pa.nulls(len(went), pa.int64())])
    marks = {
        name: pa.concat_arrays([it[f"@{name}"].cast(pa.string()) for it in (copies, went)])
        for name in ("reason", "duplicate_of")
    }
    return {"key": hashed(names), "page_key": names, "row": ids} | marks


FOLLOW_SURVIVORS = Comparison("following duplicates", _by_survivor, _FIND_SURVIVORS, set_marks)
"""The duplicates of a page that has since gone as another's get that one, so that each names a page that stays. Those
of a page that has gone for its rewritten text share its reason.
"""
