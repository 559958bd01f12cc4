"""Keeps apart the rows of a table that are different parts of one page, such as `guide#install` and `guide#usage`.

A fragment is otherwise no part of a key, because a crawler that follows `#comments` only fetches the page again.
"""

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import Mark, Rows
from htmlmill.corpus.engine.steps import Comparison, Records, Step
from htmlmill.corpus.history.dates import DAY
from htmlmill.corpus.history.fetches import FACTS, FETCHED
from htmlmill.corpus.tables.parts import by_range, ranges_of
from htmlmill.rows.casts import as_text
from htmlmill.urls.keys import respelled
from htmlmill.urls.secrets import without_secrets

FRAGMENT = Mark("fragment", pa.string())
"""The fragment of a row's URL, if the row may be a part of its page."""

_FIND_PARTED = """
CREATE TABLE parted AS
SELECT DISTINCT key FROM records GROUP BY key, origin, day
HAVING count(DISTINCT fragment) > 1 AND count(DISTINCT text) > 1;
CREATE VIEW decisions AS SELECT row FROM records SEMI JOIN parted USING (key);
"""


def _mark_fragments(rows: Rows) -> None:
    """Sets `FRAGMENT`, but only in a user's own table or where a table gave ids.

    An archive's ids are only its records'.
    """
    rows = rows.where(rows[FACTS].field("has_fragment"))
    rows = rows.where(pc.invert(pc.match_substring(rows["page_key"], "#")))
    if not len(rows):  # A route is in the key already.
        return
    is_own = by_range(rows, [not row_range.recipe for row_range in ranges_of(rows)])
    has_made_up_id = pc.match_substring_regex(as_text(rows["id"]), r"^<urn:|\.\w+#\d+$")
    rows = rows.where(pc.or_kleene(is_own, pc.invert(pc.or_(has_made_up_id, rows[FACTS].field("is_page_file")))))
    fragments = [respelled(without_secrets(url).partition("#")[2]) or None for url in rows["url"].to_pylist()]
    rows.set(FRAGMENT, pa.array(fragments, pa.string()))


def _records(rows: Rows) -> Records:
    rows = rows.having(FRAGMENT)
    facts = {name: rows[FACTS].field(name) for name in ("origin", "text")}
    days = pc.divide(rows[FETCHED], DAY)
    return {"key": hashed(rows["page_key"]), "row": rows.ids, "day": days, "fragment": rows[FRAGMENT]} | facts


def _add_fragments(rows: Rows, decisions: pa.Table) -> None:
    rows = rows.with_ids(decisions["row"])
    rows.set("page_key", pc.binary_join_element_wise(rows["page_key"], rows[FRAGMENT], "#"))


SEPARATE_FRAGMENTS = Step(
    [_mark_fragments, Comparison("comparing fragments", _records, _FIND_PARTED, _add_fragments, needs_partners=True)],
    reads=(FACTS, FETCHED),
    sets=(FRAGMENT,),
)
