"""Keeps apart the rows of different tables that have no URLs and the same ids.

Nightly dumps of one table share their ids because they share their pages, but `news.jsonl` and `blog.jsonl` may both
count from 0. `job/lineage.py` has the policy, and this step gathers the evidence.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import Ledger, Rows
from htmlmill.corpus.engine.steps import Action, Comparison, Notes, Records, Step
from htmlmill.corpus.history.dates import HOUR
from htmlmill.corpus.history.fetches import FAILURE, FETCHED
from htmlmill.corpus.history.pages import HAS_URL
from htmlmill.corpus.tables.inputs import Origin
from htmlmill.corpus.tables.parts import ORIGIN, by_origin, origins_of
from htmlmill.errors import UsageError
from htmlmill.job.lineage import are_ambiguous, are_parts, table_name
from htmlmill.urls.secrets import for_a_report

_UNIQUE = "(?i)/|[0-9a-f-]{16}"  # A URL, a hash or a UUID, which no other table would give to another page.
_SHARED_SHARE = 0.1  # Two tables are one if this share of their common ids have the same text.
_MAX_NAMED = 5

# Each table is paired with the first that has an id, and with the first that has the id's text.
_PAIR = """
CREATE TABLE findings AS
WITH paired AS (
    SELECT *,
        min("table") OVER (PARTITION BY key) AS first,
        arg_min(fetched, "table") OVER (PARTITION BY key) AS first_fetched,
        count(text) OVER (PARTITION BY key) AS texts,
        min("table") OVER (PARTITION BY key, text) AS first_with_text
    FROM records
)
SELECT first AS one, "table" AS other, false AS has_same_text, count(*) AS ids,
    count(text) FILTER (texts > 1) AS compared, max(abs(fetched - first_fetched)) AS apart
FROM paired WHERE first <> "table" GROUP BY ALL
UNION ALL
SELECT first_with_text, "table", true, count(*), 0, 0 FROM paired
WHERE first_with_text <> "table" AND text IS NOT NULL GROUP BY ALL
"""


class _Groups:
    """Tables that are one. The first name by the alphabet stands for each group."""

    def __init__(self) -> None:
        self.heads: dict[str, str] = {}

    def head(self, table: str) -> str:
        while self.heads.setdefault(table, table) != table:
            table = self.heads[table]
        return table

    def join(self, one: str, other: str) -> None:
        first, second = sorted(map(self.head, (one, other)))
        self.heads[second] = first


def separate_tables(origins: list[Origin], must_be_sure: bool = True) -> Step:
    """A step that puts a table's name before its keys, if another table gives the same ids to other pages.

    Without `must_be_sure`, tables are kept apart where the command would otherwise stop.
    """
    tables = [origin for origin in origins if not origin.is_page_file]
    actions = partial(_actions, tables, must_be_sure)
    return Step(actions, reads=(HAS_URL, ORIGIN, FETCHED, FAILURE), summarize=_summarize)


def table_heads(ledger: Ledger) -> dict[str, str]:
    """For each table's name, that of its group."""
    return dict(ledger.findings["table_heads"])


def _actions(origins: list[Origin], must_be_sure: bool, ledger: Ledger) -> Iterator[Action]:
    files = {table_name(origin.path): origin.name for origin in origins}
    if len(files) < 2:
        return
    comparison = Comparison("comparing ids", _records, _PAIR, needs_partners=True)
    yield comparison
    groups, pairs = _Groups(), ledger.findings[comparison.title]
    # `compact` may have removed the pages that two tables had in common, and then it has noted their group.
    noted: dict[str, str] = {}
    for origin in origins:
        if origin.table:
            groups.join(table_name(origin.path), noted.setdefault(origin.table, table_name(origin.path)))
    _join_by_evidence(groups, pairs)
    apart = [(pair["one"], pair["other"]) for pair in pairs if groups.head(pair["one"]) != groups.head(pair["other"])]
    for one, other in sorted(apart) if must_be_sure else ():
        if are_ambiguous(one, other):
            raise UsageError(
                f"{for_a_report(files[one])} and {for_a_report(files[other])} give the same ids to different pages, "
                "and nothing tells whether they are two tables or two nights of one; put a date in the name of each "
                "night, or give each table a name of its own, or give the rows a `url`"
            )
    ledger.findings["table_heads"] += [(table, groups.head(table)) for table in list(groups.heads)]
    if heads := {groups.head(table) for pair in apart for table in pair}:
        ledger.counts["tables_kept_apart"].update(heads)
        prefixes = {table: head for table, head in table_heads(ledger).items() if head in heads}
        yield partial(_add_prefixes, prefixes=prefixes)


def _join_by_evidence(groups: _Groups, pairs: list[dict[str, Any]]) -> None:
    compared, agreements = Counter[str](), Counter[tuple[str, str]]()
    for pair in pairs:
        compared[pair["other"]] += pair["compared"]
        if pair["has_same_text"]:
            agreements[pair["one"], pair["other"]] += pair["ids"]
    for (one, other), ids in agreements.items():
        if ids >= _SHARED_SHARE * compared[other]:
            groups.join(one, other)
    for pair in pairs:
        one, other = pair["one"], pair["other"]
        has_moved = are_parts(one, other) and pair["apart"] >= HOUR  # A page may be in another part the next night.
        has_only_failed = are_ambiguous(one, other) and not compared[other]
        if has_moved or has_only_failed:
            groups.join(one, other)


def _by_plain_ids(rows: Rows) -> tuple[Rows, pa.Array]:
    """The rows whose key is an id that another table may use too, and the names of their tables."""
    rows = rows.where(pc.invert(pc.or_(rows[HAS_URL], by_origin(rows, "is_page_file"))))
    rows = rows.where(pc.invert(pc.match_substring_regex(rows["page_key"], _UNIQUE)))
    names = [table_name(origin.path) for origin in origins_of(rows)] if len(rows) else []
    return rows, pa.array(names, pa.string()).take(rows[ORIGIN])


def _records(rows: Rows) -> Records:
    rows, tables = _by_plain_ids(rows)
    keys, texts, fetched = rows.load("page_key", "text_hash", FETCHED)
    texts = pc.if_else(rows[FAILURE].is_null(), hashed(texts), None)
    return {"key": hashed(keys), "table": tables, "text": texts, "fetched": fetched}


def _add_prefixes(rows: Rows, prefixes: dict[str, str]) -> None:
    rows, tables = _by_plain_ids(rows)
    known = pc.index_in(tables, pa.array(prefixes))
    starts = pa.array([prefix and f"{prefix}#" for prefix in prefixes.values()]).take(known).fill_null("")
    rows.set("page_key", pc.binary_join_element_wise(starts, rows["page_key"], ""))


def _summarize(ledger: Ledger) -> Notes:
    if not (tables := sorted(ledger.counts["tables_kept_apart"])):
        return Notes()
    names = ", ".join(table or "(no name)" for table in tables[:_MAX_NAMED])
    line = f"{names}; if these are dumps of one table, name them alike but for a date"
    return Notes({"tables_kept_apart": tables}, {"same ids, other pages": line})
