"""Drops pages whose text is another's."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.duplicates.precedence import PRECEDENCE_MARKS, STANDING, naming_facts, timing_facts, timing_flags
from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import REASON, Mark, Rows
from htmlmill.corpus.engine.steps import Comparison, Records, Step
from htmlmill.corpus.tables.deriving import from_text
from htmlmill.corpus.tables.texts import may_have_links, without_link_targets

DUPLICATE_OF = Mark("duplicate_of", pa.string())
CLAIMS = Mark("claims", pa.list_(pa.string()))
"""Of a page that stays, the canonical URLs that its duplicates name."""
_MAX_CLAIMS = 8

_FIND_EQUAL = f"""
CREATE TABLE candidates AS SELECT key FROM records GROUP BY key HAVING count(*) > 1;
CREATE OR REPLACE TABLE records AS SELECT *, {timing_flags("text")} FROM records SEMI JOIN candidates USING (key);
CREATE TABLE claims AS SELECT DISTINCT text, canonical AS claim FROM records WHERE canonical IS NOT NULL;
CREATE OR REPLACE TABLE records AS
SELECT records.*, claim IS NOT NULL AS is_named
FROM records LEFT JOIN claims ON claims.text = records.text AND claim = page_key;

CREATE TABLE survivors AS
SELECT text, arg_min(page_key, {STANDING}) AS survivor,
    min(canonical, {_MAX_CLAIMS}) FILTER (canonical <> page_key) AS claims
FROM records GROUP BY text;

CREATE VIEW decisions AS
SELECT row,
    if(survivor <> page_key, 'duplicate', NULL) AS reason,
    nullif(survivor, page_key) AS duplicate_of,
    if(survivor = page_key, claims, NULL) AS claims
FROM records JOIN survivors USING (text);
"""

_FIND_SURVIVORS = """
CREATE VIEW decisions AS
SELECT copy.row, if(went.reason = 'duplicate', copy.reason, went.reason) AS reason, went.duplicate_of
FROM records AS copy JOIN records AS went USING (page_key) WHERE copy.row IS NOT NULL AND went.row IS NULL;
"""


def _by_text(rows: Rows) -> Records:
    texts = rows["text_hash"]
    linked = may_have_links(rows)
    if len(linked):
        given = linked["text"]
        bare = without_link_targets(linked, given)
        if bare is not given:
            is_linked = pc.is_in(rows.places, linked.places)
            texts = pc.replace_with_mask(texts, is_linked, from_text(bare, ["text_hash"])["text_hash"])
    facts = naming_facts(rows) | timing_facts(rows, by_file_times=False)
    return {"key": hashed(texts), "row": rows.ids, "text": texts} | facts


DROP_EQUAL = Step(
    [Comparison("finding duplicates", _by_text, _FIND_EQUAL, needs_partners=True)],
    reads=PRECEDENCE_MARKS,
    sets=(DUPLICATE_OF, CLAIMS),
)


def follow_survivors(edited: Mark | None = None) -> Step:
    """A step that makes `duplicate_of` name a page that stays, where the first survivor has since gone as a duplicate.

    If the survivor was dropped after an edit, which the mark `edited` shows, its duplicates share its reason.
    """
    records = partial(_by_survivor, edited=edited)
    comparison = Comparison("following duplicates", records, _FIND_SURVIVORS, needs_partners=True)
    return Step([comparison], reads=(edited,) if edited else (), sets=(DUPLICATE_OF,))


def _by_survivor(rows: Rows, edited: Mark | None) -> Records:
    """Records of each duplicate under its survivor's key, and of each dropped possible survivor under its own."""
    rows = rows.dropped()
    is_copy = rows[DUPLICATE_OF].is_valid()
    copies = rows.where(is_copy)
    went = rows.where(pc.or_(is_copy, rows[edited].is_valid()) if edited else is_copy)
    names = pa.concat_arrays([copies[DUPLICATE_OF], went["page_key"]])
    ids = pa.concat_arrays([copies.ids, pa.nulls(len(went), pa.int64())])
    marks = {mark.name: pa.concat_arrays([copies[mark], went[mark]]) for mark in (REASON, DUPLICATE_OF)}
    return {"key": hashed(names), "page_key": names, "row": ids} | marks
