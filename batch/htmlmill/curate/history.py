"""Which of a page's rows counts. docs/corpus.md has the same rules in words."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.answers import REMOVALS, REMOVING_STATUSES, of_origins, spellings
from htmlmill.curate.dates import DAY, SAME_NIGHT, fetch_times, file_time, path_date
from htmlmill.curate.inputs import Origin
from htmlmill.curate.rows import Rows
from htmlmill.curate.steps import Comparison, Records, hashed, set_marks
from htmlmill.rows.robots import is_opt_out
from htmlmill.sources.types import RowlessAnswer
from htmlmill.urls.keys import loose_keys, page_keys

_SCHEMA = pa.schema(
    {
        "key": pa.uint64(),
        "page_key": pa.string(),
        "row": pa.int64(),  # Null for an answer that gave no row.
        "fetched": pa.int64(),
        "file_time": pa.int64(),
        "flaw": pa.string(),
        "is_by_status": pa.bool_(),  # The HTTP status says that the page is gone.
        "spelling": pa.uint64(),
        "has_fragment": pa.bool_(),
        "is_cut": pa.bool_(),
        "is_opted_out": pa.bool_(),
        "variant": pa.string(),  # The canonical link, if it differs only in the scheme, `www.` or the last slash.
        "text": pa.uint64(),
        "origin": pa.uint64(),
        "run": pa.int64(),
        "is_dated": pa.bool_(),
        "has_path_date": pa.bool_(),
    }
)
_SAME_COPY = 60 * 10**9  # Files that one run first saw with times this close were likely copied together.

# A row outranks an answer of the same moment that gave none, as when a redirect sets a cookie and leads back.
_PUT_IN_ORDER = f"""
CREATE TABLE involved AS
SELECT page_key FROM records GROUP BY ALL HAVING count(*) > 1
UNION SELECT unnest([page_key, variant]) FROM records WHERE variant IS NOT NULL;

CREATE TABLE history AS
SELECT *,
    flaw IS NULL OR flaw IN {REMOVALS} AS is_answer,
    row_number() OVER (ORDER BY fetched, file_time, row NULLS FIRST, flaw, is_opted_out) AS turn
FROM records SEMI JOIN involved USING (page_key);
DROP TABLE records;
"""

# A download that broke off gives way to a whole and usable row. A revisit shows that a page is back as it last was.
# A redirect from another spelling of the URL, as with a tracking parameter, most likely leads to the page itself.
_SET_ASIDE = f"""
CREATE TABLE exceptions AS
SELECT page_key,
    max(turn) FILTER (flaw = 'revisit') AS revisited,
    if(max(turn) FILTER (is_answer AND NOT is_cut) = max(turn) FILTER (flaw IS NULL AND NOT is_cut),
        max(turn) FILTER (flaw IS NULL AND NOT is_cut), NULL) AS last_whole,
    arg_max(spelling, turn) FILTER (flaw IS NULL) AS good_spelling,
    max(fetched) FILTER (flaw IS NULL) AS good_at
FROM history SEMI JOIN (FROM history WHERE is_cut OR flaw IN ('revisit', 'redirect')) USING (page_key)
GROUP BY page_key;

CREATE OR REPLACE TABLE history AS
SELECT history.* EXCLUDE (flaw, is_answer),
    if(is_cut AND flaw IS NULL AND turn > last_whole, 'truncated', flaw) AS flaw,
    is_answer AND NOT coalesce(is_cut AND flaw IS NULL AND turn > last_whole, false)
        AND NOT coalesce(is_by_status AND turn < revisited, false)
        AND NOT coalesce(flaw = 'redirect' AND spelling <> good_spelling
            AND (spelling <> 0 OR fetched < good_at + {SAME_NIGHT}), false) AS is_answer
FROM history LEFT JOIN exceptions USING (page_key);
"""

# An opt-out that came with a failure, such as a 304, holds for the older row that stands in for it.
_SUM_UP = """
CREATE TABLE pages AS
SELECT page_key,
    max(turn) FILTER (is_answer) AS last_answer,
    max(turn) FILTER (is_answer AND row IS NOT NULL) AS last_row,
    max(turn) FILTER (flaw IS NULL) AS last_good,
    max(turn) FILTER (row IS NOT NULL) AS newest_row,
    coalesce(last_answer = last_good, false) AS is_alive,
    arg_max_null(flaw, turn) FILTER (is_answer) AS last_flaw,
    arg_max_null(variant, turn) FILTER (flaw IS NULL) AS variant,
    max(fetched) FILTER (is_answer) AS answered_at,
    max(fetched) FILTER (flaw IN ('revisit', 'not_modified')) AS confirmed_at,
    if(max(turn) FILTER (is_opted_out) > coalesce(max(turn) FILTER (flaw = 'revisit' AND NOT is_opted_out), 0),
        max(turn) FILTER (is_opted_out), NULL) AS last_opt_out
FROM history GROUP BY page_key;
"""

# Variants of a URL are judged apart first, so that the redirect from one to the other removes only the first. Of those
# that are left the newest stays, under the key that the canonical link names if that URL still works. A 404 there
# removes the others too, unless they were answered in the same night, when the page has more likely moved.
_JOIN_VARIANTS = f"""
CREATE TABLE links AS
SELECT pages.page_key, named.page_key AS head FROM pages JOIN pages AS named ON named.page_key = pages.variant
WHERE named.last_good IS NOT NULL
    AND (named.variant IS DISTINCT FROM pages.page_key OR named.last_good < pages.last_good);
CREATE OR REPLACE TABLE links AS
SELECT links.page_key, coalesce(next.head, links.head) AS head
FROM links LEFT JOIN links AS next ON next.page_key = links.head;
INSERT INTO links SELECT DISTINCT head, head FROM links WHERE head NOT IN (SELECT page_key FROM links);

CREATE TABLE variants AS
WITH members AS (
    SELECT *,
        max(last_good) FILTER (is_alive) OVER family AS best,
        max(last_opt_out) OVER family AS any_opt_out,
        any_value({{'good': last_good, 'flaw': last_flaw, 'at': answered_at}}) FILTER (page_key = head)
            OVER family AS named
    FROM links JOIN pages USING (page_key) WINDOW family AS (PARTITION BY head)
)
SELECT page_key, any_opt_out, if(named.flaw IS NULL, nullif(head, page_key), NULL) AS new_key,
    CASE
        WHEN last_good < best THEN 'superseded'
        WHEN last_good < named.good THEN named.flaw
        WHEN named.flaw = 'not_found' AND named."at" > answered_at + {SAME_NIGHT} THEN 'not_found'
    END AS lost_as
FROM members WHERE is_alive;
CREATE OR REPLACE TABLE pages AS FROM pages LEFT JOIN variants USING (page_key);
"""

# A crawler that follows `#respond` fetches a page twice on one night, and either text will do.
_FIND_UNORDERED = f"""
CREATE TABLE last AS SELECT history.* FROM history JOIN pages USING (page_key) WHERE turn = last_answer;
CREATE TABLE unordered AS
SELECT last.row, bool_or(other.is_opted_out) AS may_be_opted_out,
    bool_or(other.origin <> last.origin OR other.flaw IS DISTINCT FROM last.flaw
        OR NOT (other.has_fragment OR last.has_fragment)) AS matters
FROM last JOIN history AS other USING (page_key)
WHERE other.is_answer AND other.row IS NOT NULL
    AND (other.flaw IS DISTINCT FROM last.flaw OR (last.flaw IS NULL AND other.text <> last.text))
    AND (
        (other.fetched = last.fetched AND (NOT last.is_dated OR last.fetched % {DAY} = 0))
        OR NOT (other.is_dated OR other.has_path_date OR last.is_dated OR last.has_path_date)
    )
    AND (other.origin = last.origin OR other.file_time = last.file_time
        OR (other.run = last.run AND abs(other.file_time - last.file_time) < {_SAME_COPY}))
GROUP BY ALL;
"""

_JUDGE = """
CREATE TABLE judged AS
SELECT row,
    CASE
        WHEN turn < last_row THEN 'superseded'
        WHEN flaw IS NOT NULL THEN flaw
        WHEN turn < last_answer THEN last_flaw
        ELSE lost_as
    END AS reason,
    if(reason IS NULL, new_key, NULL) AS new_key,
    if(reason IS NULL AND turn < newest_row, true, NULL) AS is_stand_in,
    if(reason IS NULL AND coalesce(any_opt_out, last_opt_out) > turn, true, NULL) AS opted_out_later,
    if(reason IS NULL, confirmed_at, NULL) AS confirmed_at
FROM history JOIN pages USING (page_key) WHERE row IS NOT NULL;
CREATE VIEW answers AS
SELECT judged.* REPLACE (if(may_be_opted_out, true, opted_out_later) AS opted_out_later),
    if(matters, true, NULL) AS is_unordered
FROM judged LEFT JOIN unordered USING (row);
"""


def _records(rows: Rows) -> Records:
    keys, canonical = rows.load("page_key", "@canonical")
    loose = loose_keys(keys)
    is_variant = pc.and_(pc.not_equal(canonical, keys), pc.equal(loose_keys(canonical), loose))
    origins = rows["@origin"]
    columns = {
        "key": hashed(loose),
        "page_key": keys,
        "row": rows.ids,
        "fetched": rows["@fetched"],
        "file_time": of_origins(rows, "first_mtime"),
        "flaw": rows["@flaw"],
        "is_by_status": pc.is_in(rows["@http_status"], pa.array(list(REMOVING_STATUSES), pa.int16())),
        "spelling": rows["@spelling"],
        "has_fragment": rows["@has_fragment"],
        "is_cut": rows["@is_cut"].cast(pa.bool_()).fill_null(False),
        "is_opted_out": rows["@is_opted_out"],
        "variant": pc.if_else(is_variant, canonical, None),
        "text": hashed(rows["text_hash"]),
        "origin": hashed(pa.array([f"{it.path} {it.name}".encode(errors="replace") for it in rows.origins])).take(
            origins
        ),
        "run": of_origins(rows, "run"),
        "is_dated": rows["@is_dated"],
        "has_path_date": pa.array([path_date(it.path) is not None for it in rows.origins]).take(origins),
    }
    without_rows = (_rowless_records(origin, answers) for origin in rows.origins for answers in origin.gone)
    return pa.concat_tables([pa.table(columns, _SCHEMA), *without_rows])


def _rowless_records(origin: Origin, answers: Iterable[RowlessAnswer]) -> pa.Table:
    """Of the answers that an archive has and that gave no row: revisits, and failures that are no HTML."""
    urls, dates, statuses, robots = zip(*answers, strict=True)
    keys = page_keys(asked := pa.array(urls, pa.string()))
    others = {304: "not_modified"} | dict.fromkeys(range(200, 300), "revisit")
    columns = {
        "key": hashed(loose_keys(keys)),
        "page_key": keys,
        "fetched": fetch_times(pa.array(dates, pa.string())).fill_null(file_time(origin)),
        "file_time": [origin.first_mtime] * len(keys),
        "flaw": [REMOVING_STATUSES.get(it) or others.get(it, "http_error") for it in statuses],
        "is_by_status": [it in REMOVING_STATUSES for it in statuses],
        "is_cut": [False] * len(keys),
        "is_opted_out": list(map(is_opt_out, robots)),
        "spelling": spellings(asked, keys),
    }
    return pa.table({it.name: columns.get(it.name, pa.nulls(len(keys))) for it in _SCHEMA}, _SCHEMA)


def _apply(rows: Rows, answers: pa.Table) -> None:
    set_marks(rows, answers.drop_columns(["new_key", "is_unordered"]))
    unordered = rows.with_ids(answers["row"].filter(answers["is_unordered"]))
    rows.count("unordered", of_origins(unordered, "name"))
    if len(renamed := answers.filter(answers["new_key"].is_valid())):
        rows.with_ids(renamed["row"]).set("page_key", renamed["new_key"])


KEEP_THE_NEWEST = Comparison(
    "choosing each page's row",
    _records,
    _PUT_IN_ORDER + _SET_ASIDE + _SUM_UP + _JOIN_VARIANTS + _FIND_UNORDERED + _JUDGE,
    _apply,
)


def drop_unusable(rows: Rows) -> None:
    """What is left of those with a flaw is the only row of its page."""
    rows.drop(rows["@flaw"])
