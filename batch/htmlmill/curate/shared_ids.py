"""Keeps apart the rows of different tables that have no URLs and the same ids.

Nightly dumps of one table share their ids because they share their pages, but `news.jsonl` and `blog.jsonl` may both
count from 0. Two files are one table if their names differ only in dates and the like, or if they have pages in common.
"""

import re
from collections import Counter
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.answers import of_origins
from htmlmill.curate.dates import without_dates
from htmlmill.curate.inputs import Origin
from htmlmill.curate.rows import Rows
from htmlmill.curate.steps import Comparison, Ledger, Records, Steps, hashed

_WHEN = re.compile(
    r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun|to|yester)(day)?|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may"
    r"|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?|(to)?night(ly)?|day|daily|week(ly)?|date|dt"
    r"|old(er)?|new(er)?|latest|last|next|prev(ious)?|current|before|after|first|second|third|one|two|three|v"
    r"|copy|backup|bak|dump|export|snapshot|full|delta|updated?|run|crawl"
)
_PART = re.compile(r"(?<![a-z])(?:part|shard|chunk|batch|train)[-_]?\d+")
_SUFFIXES = re.compile(
    r"(?:\.(?:jsonl?|ndjson|jl|[ct]sv|parquet|pq|arrows?|feather|ipc|snappy|gz|zstd?|bz2|xz|lz4|\d+))+$"
)
_UNIQUE = "(?i)/|[0-9a-f-]{16}"  # A URL, a hash or a UUID, which no other table would give to another page.
_SHARED_SHARE = 0.1  # Of the ids that two tables have, so many must have the same text.
_NIGHTS_APART = 3600 * 10**9

# Each table is paired with the first that has an id, and with the first that has the id's text.
_PAIR = """
CREATE TABLE findings AS
WITH paired AS (
    SELECT *,
        min("table") OVER (PARTITION BY key) AS first,
        arg_min(fetched, "table") OVER (PARTITION BY key) AS first_fetched,
        min("table") OVER (PARTITION BY key, text) AS first_with_text
    FROM records
)
SELECT first AS one, "table" AS other, false AS has_same_text, count(*) AS ids,
    max(abs(fetched - first_fetched)) AS apart
FROM paired WHERE first <> "table" GROUP BY ALL
UNION ALL
SELECT first_with_text, "table", true, count(*), 0 FROM paired
WHERE first_with_text <> "table" AND text IS NOT NULL GROUP BY ALL
"""


def steps(origins: list[Origin], ledger: Ledger) -> Steps:
    if len({_table_of(origin) for origin in origins if not origin.is_page_file}) < 2:
        return
    yield (comparison := Comparison("comparing ids", _records, _PAIR))
    if prefixes := _prefixes(ledger.findings[comparison.title]):
        ledger.counts["tables_kept_apart"].update(set(prefixes.values()))
        yield partial(_add_prefixes, prefixes=prefixes)


def _table_of(origin: Origin) -> str:
    """The words of its path that do not say when, less its suffixes."""
    path = _SUFFIXES.sub("", without_dates(origin.path.lower()))
    words = [it for it in re.findall(r"[^\W\d_]+", _PART.sub("", path)) if not _WHEN.fullmatch(it)]
    return "-".join(words + _PART.findall(path))


def _by_plain_ids(rows: Rows) -> tuple[Rows, pa.Array]:
    """Each with its table."""
    rows = rows.where(pc.invert(pc.or_(rows["@has_url"], of_origins(rows, "is_page_file"))))
    rows = rows.where(pc.invert(pc.match_substring_regex(rows["page_key"], _UNIQUE)))
    return rows, pa.array(map(_table_of, rows.origins) if len(rows) else [], pa.string()).take(rows["@origin"])


def _records(rows: Rows) -> Records:
    rows, tables = _by_plain_ids(rows)
    keys, texts, fetched = rows.load("page_key", "text_hash", "@fetched")
    return {
        "key": hashed(keys),
        "table": tables,
        "text": pc.if_else(rows["@flaw"].is_null(), hashed(texts), None),
        "fetched": fetched,
    }


def _prefixes(pairs: list[dict[str, object]]) -> dict[str, str]:
    """For each table whose ids another has too, the name of the first table that it is one with."""
    collisions, agreements, heads = Counter[str](), Counter[tuple[str, str]](), dict[str, str]()

    def head(table: str) -> str:
        while heads.setdefault(table, table) != table:
            table = heads[table]
        return table

    def join(one: str, other: str) -> None:
        first, second = sorted(map(head, (one, other)))
        heads[second] = first

    found = [
        (str(it["one"]), str(it["other"]), it["has_same_text"], int(str(it["ids"])), int(str(it["apart"])))
        for it in pairs
    ]
    for one, other, has_same_text, ids, apart in found:
        if has_same_text:
            agreements[one, other] += ids
        else:
            collisions[other] += ids
            if _PART.sub("", one) == _PART.sub("", other) and apart >= _NIGHTS_APART:  # A page may move between parts.
                join(one, other)
    for (one, other), ids in agreements.items():
        if ids >= _SHARED_SHARE * collisions[other]:
            join(one, other)
    apart_heads = {head(it) for one, other, *_ in found if head(one) != head(other) for it in (one, other)}
    return {table: head(table) for table in list(heads) if head(table) in apart_heads}


def _add_prefixes(rows: Rows, prefixes: dict[str, str]) -> None:
    rows, tables = _by_plain_ids(rows)
    known = pc.index_in(tables, pa.array(prefixes))
    starts = pa.array([prefix and f"{prefix}#" for prefix in prefixes.values()]).take(known).fill_null("")
    rows.set("page_key", pc.binary_join_element_wise(starts, rows["page_key"], ""))
