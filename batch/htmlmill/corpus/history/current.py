"""Which of a page's rows counts. docs/corpus.md has the same rules in words."""

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import REASON, Ledger, Mark, Rows
from htmlmill.corpus.engine.steps import Comparison, Notes, Records, Step, set_marks
from htmlmill.corpus.history.dates import DAY, SAME_NIGHT
from htmlmill.corpus.history.fetches import (
    CANONICAL,
    CONFIRMATIONS,
    FACTS,
    FAILURE,
    FETCH_MARKS,
    FETCHED,
    FETCHES,
    REMOVALS,
    all_fetches,
)
from htmlmill.corpus.history.pages import HAS_URL
from htmlmill.corpus.history.wordings import traces_of
from htmlmill.corpus.tables.parts import by_origin
from htmlmill.terminal import counted, some_of
from htmlmill.urls.keys import loose_keys

# The last good row of each page gets these, also if the page has since been removed.
FIRST_FETCHED = Mark("first_fetched", pa.int64())
LAST_FETCHED = Mark("last_fetched", pa.int64())
"""The row's own time, or that of a later 304 or revisit."""
LAST_ASKED = Mark("last_asked", pa.int64())
"""`LAST_FETCHED`, or the time of a later server or network failure, which shows that the crawler still finds it."""
IS_TIMED_BY_FILE = Mark("is_timed_by_file", pa.bool_())
"""Only its file's modification time says when it was fetched."""
IS_OF_A_MIRROR = Mark("is_of_a_mirror", pa.bool_())
"""That file is the page itself, whose time only says when it last changed."""
IS_OPTED_OUT = Mark("is_opted_out", pa.bool_())
IS_NOINDEX = Mark("is_noindex", pa.bool_())
IS_REPLACED = Mark("is_replaced", pa.bool_())
"""Its page has been a placeholder for too long."""
HAS_NEWER_ROW = Mark("has_newer_row", pa.bool_())
_IS_STAND_IN = Mark("is_stand_in", pa.bool_())

LONGEST_NOTICE = 14 * DAY
_PASSING_FAILURES = ("http_error", "error", "timeout", "too_large", "truncated", "placeholder")
_SAME_COPY = 60 * 10**9  # Files that one run first saw with times this close were likely copied together.

# A row outranks a response of the same moment that gave none, as when a redirect sets a cookie and leads back.
TURN = "row_number() OVER (ORDER BY fetched, file_time, has_row, if(has_row, row, 0), failure, is_opted_out, row)"

# A fetch is decisive if it says what the page is now: that it has this text, or that it is gone.
_PUT_IN_ORDER = f"""
CREATE TABLE candidates AS
SELECT page_key FROM records GROUP BY ALL HAVING count(*) > 1
UNION SELECT unnest([page_key, variant]) FROM records WHERE variant IS NOT NULL;
CREATE TABLE history AS
SELECT *, failure IS NULL OR failure IN {REMOVALS} AS is_decisive, {TURN} AS turn
FROM records SEMI JOIN candidates USING (page_key);
DROP TABLE records;
"""

# A download that broke off gives way to a whole and usable row. A revisit shows that a page is back as it last was.
# A redirect from another spelling of the URL, as with a tracking parameter, most likely leads to the page itself.
_SET_ASIDE = f"""
CREATE TABLE exceptions AS
SELECT page_key,
    max(turn) FILTER (failure = 'revisit') AS revisited,
    if(max(turn) FILTER (is_decisive AND NOT is_cut) = max(turn) FILTER (failure IS NULL AND NOT is_cut),
        max(turn) FILTER (failure IS NULL AND NOT is_cut), NULL) AS last_whole,
    arg_max(spelling, turn) FILTER (failure IS NULL) AS good_spelling,
    max(fetched) FILTER (failure IS NULL) AS good_at
FROM history SEMI JOIN (FROM history WHERE is_cut OR failure IN ('revisit', 'redirect')) USING (page_key)
GROUP BY page_key;

CREATE OR REPLACE TABLE history AS
SELECT history.* EXCLUDE (failure, is_decisive),
    if(is_cut AND failure IS NULL AND turn > last_whole, 'truncated', failure) AS failure,
    is_decisive AND NOT coalesce(is_cut AND failure IS NULL AND turn > last_whole, false)
        AND NOT coalesce(is_by_status AND turn < revisited, false)
        AND NOT coalesce(failure = 'redirect' AND spelling <> good_spelling
            AND (spelling <> 0 OR fetched < good_at + {SAME_NIGHT}), false) AS is_decisive
FROM history LEFT JOIN exceptions USING (page_key);
"""

# An opt-out that came with a failure, such as a 304, holds for the older row that stands in for it, until a revisit
# comes without. A 304 after a placeholder confirms the placeholder, and one that lasts removes its page.
_SUM_UP = f"""
CREATE TABLE good AS SELECT page_key, max(turn) AS last_good FROM history WHERE failure IS NULL GROUP BY page_key;
CREATE TABLE pages AS
SELECT page_key, last_good,
    max(turn) FILTER (is_decisive) AS last_decisive,
    max(turn) FILTER (is_decisive AND has_row) AS last_row,
    max(turn) FILTER (has_row) AS newest_row,
    min(fetched) FILTER (failure = 'placeholder' AND turn > coalesce(last_good, 0)) AS replaced_at,
    max(fetched) FILTER (failure IN {CONFIRMATIONS} AND turn > coalesce(last_good, 0)) AS confirmed_at,
    greatest(confirmed_at, max(fetched) FILTER (failure = 'placeholder')) - replaced_at >= {LONGEST_NOTICE}
        AS is_replaced,
    coalesce(last_decisive = last_good, false) AND NOT coalesce(is_replaced, false) AS is_alive,
    coalesce(arg_max_null(failure, turn) FILTER (is_decisive), if(is_replaced, 'placeholder', NULL)) AS last_failure,
    arg_max_null(variant, turn) FILTER (failure IS NULL) AS variant,
    max(fetched) FILTER (is_decisive) AS decided_at,
    min(fetched) FILTER (
        failure IS NULL OR failure IN ('placeholder', 'truncated', 'trace')
        OR failure IN {REMOVALS} AND NOT is_by_status
    ) AS first_fetched,
    max(fetched) FILTER (failure IN {_PASSING_FAILURES}) AS failed_at,
    max(turn) FILTER (is_opted_out AND turn >= last_good) AS opt_out,
    if(opt_out > coalesce(max(turn) FILTER (failure = 'revisit' AND NOT is_opted_out), 0), opt_out, NULL)
        AS last_opt_out,
    arg_max(is_noindex, turn) FILTER (
        turn > last_good AND (failure = 'revisit' OR failure = 'not_modified' AND is_noindex)
    ) AS is_noindex_since
FROM history LEFT JOIN good USING (page_key) GROUP BY page_key, last_good;
"""

# Variants of a URL are judged apart first, so that the redirect from one to the other removes only the first. Of those
# that are left the newest stays, under the key that the canonical link names if that URL still works. A 404 there
# removes the others too, unless they were fetched in the same night, when the page has more likely moved.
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
        any_value({{'good': last_good, 'failure': last_failure, 'at': decided_at}}) FILTER (page_key = head)
            OVER family AS named
    FROM links JOIN pages USING (page_key) WINDOW family AS (PARTITION BY head)
)
SELECT page_key, any_opt_out, if(named.failure IS NULL, nullif(head, page_key), NULL) AS new_key,
    CASE
        WHEN last_good < best THEN 'superseded'
        WHEN last_good < named.good THEN named.failure
        WHEN named.failure = 'not_found' AND named."at" > decided_at + {SAME_NIGHT} THEN 'not_found'
    END AS lost_as
FROM members WHERE is_alive;
CREATE OR REPLACE TABLE pages AS FROM pages LEFT JOIN variants USING (page_key);
"""

# A crawler that follows `#respond` fetches a page twice on one night, and either text will do.
_FIND_UNORDERED = f"""
CREATE TABLE last AS SELECT history.* FROM history JOIN pages USING (page_key) WHERE turn = last_decisive AND has_row;
CREATE TABLE unordered AS
SELECT last.row, bool_or(other.is_opted_out) AS may_be_opted_out,
    bool_or(other.origin <> last.origin OR other.failure IS DISTINCT FROM last.failure
        OR NOT (other.has_fragment OR last.has_fragment)) AS matters
FROM last JOIN history AS other USING (page_key)
WHERE other.is_decisive AND other.has_row
    AND (other.failure IS DISTINCT FROM last.failure OR (last.failure IS NULL AND other.text <> last.text))
    AND (
        (other.fetched = last.fetched AND (NOT last.is_dated OR last.fetched % {DAY} = 0))
        OR NOT (other.is_dated OR other.has_path_date OR last.is_dated OR last.has_path_date)
    )
    AND (other.origin = last.origin OR other.file_time = last.file_time
        OR (other.run = last.run AND abs(other.file_time - last.file_time) < {_SAME_COPY}))
GROUP BY ALL;
"""

_DECIDE = """
CREATE TABLE judged AS
SELECT row,
    CASE
        WHEN turn < last_row THEN 'superseded'
        WHEN failure IS NOT NULL THEN failure
        WHEN NOT is_alive THEN last_failure
        ELSE lost_as
    END AS reason,
    if(reason IS NULL, new_key, NULL) AS new_key,
    turn < newest_row AS has_newer_row,
    reason IS NULL AND has_newer_row AS is_stand_in,
    is_opted_out OR coalesce(coalesce(any_opt_out, last_opt_out) > turn, false) AS is_opted_out,
    is_noindex OR coalesce(is_noindex_since, false) AS is_noindex,
    is_replaced,
    first_fetched,
    if(turn = last_good, greatest(fetched, if(replaced_at IS NULL, confirmed_at, NULL)), NULL) AS last_fetched,
    greatest(fetched, confirmed_at, failed_at) AS last_asked
FROM history JOIN pages USING (page_key) WHERE has_row;
CREATE VIEW decisions AS
SELECT judged.* REPLACE (is_opted_out OR coalesce(may_be_opted_out, false) AS is_opted_out), matters AS is_unordered
FROM judged LEFT JOIN unordered USING (row);
"""


def _records(rows: Rows) -> Records:
    """The part's fetches, keyed so that the variants of a URL meet.

    `variant` is a row's canonical link, if it differs from its key only in the scheme, `www.` or a last slash.
    """
    _mark_as_only_fetch(rows)
    fetches = pa.concat_tables([all_fetches(rows), traces_of(rows).select(FETCHES.names)])
    keys = fetches["page_key"].combine_chunks()
    canonical = pa.concat_arrays([rows[CANONICAL], pa.nulls(len(keys) - len(rows), pa.string())])
    loose = loose_keys(keys)
    is_variant = pc.and_(pc.not_equal(canonical, keys), pc.equal(loose_keys(canonical), loose))
    fetches = fetches.drop_columns(["site", "rules", "is_page_file"]).append_column("key", hashed(loose))
    return fetches.append_column("variant", pc.if_else(is_variant, canonical, None))


def _mark_as_only_fetch(rows: Rows) -> None:
    """Marks each row as if it were its page's only fetch, because the comparison passes over such pages."""
    facts, fetched = rows[FACTS], rows[FETCHED]
    is_timed_by_file = pc.invert(pc.or_(facts.field("is_dated"), facts.field("has_path_date")))
    rows.set(IS_TIMED_BY_FILE, is_timed_by_file)
    rows.set(IS_OF_A_MIRROR, pc.and_(is_timed_by_file, facts.field("is_page_file")))
    rows.set(IS_OPTED_OUT, facts.field("is_opted_out"))
    rows.set(IS_NOINDEX, facts.field("is_noindex"))
    rows.set(FIRST_FETCHED, fetched)
    rows.set(LAST_FETCHED, pc.if_else(rows[FAILURE].is_null(), fetched, None))
    rows.set(LAST_ASKED, fetched)


def _apply(rows: Rows, decisions: pa.Table) -> None:
    set_marks(rows, decisions.drop_columns(["new_key", "is_unordered"]))
    unordered = rows.with_ids(decisions["row"].filter(decisions["is_unordered"]))
    rows.count("unordered", by_origin(unordered, "name"))
    renamed = decisions.filter(decisions["new_key"].is_valid())
    rows.with_ids(renamed["row"]).set("page_key", renamed["new_key"])


def _drop_failures(rows: Rows) -> None:
    """Drops the failed rows that the comparison has left, each of which is the only row of its page."""
    rows.drop(rows[FAILURE])
    dropped = rows.dropped()
    by_id = pc.and_not(pc.equal(dropped[REASON], "superseded"), dropped[HAS_URL])
    rows.count("totals", {"superseded_by_id": by_id.true_count})


def _count(rows: Rows) -> None:
    rows.count("totals", {"kept_last_good": rows[_IS_STAND_IN].true_count})


def _summarize(ledger: Ledger) -> Notes:
    kept, by_id = ledger.counts["totals"]["kept_last_good"], ledger.counts["totals"]["superseded_by_id"]
    unordered = ledger.counts["unordered"]
    notes = Notes({"kept_last_good": kept, "superseded_by_id": by_id, "unordered": unordered.total()})
    if kept:
        notes.lines["last good row kept"] = f"{counted(kept, 'page')} whose newest failed"
    if by_id:
        notes.lines["superseded by id"] = f"{counted(by_id, 'row')} without a URL"
    if unordered:
        what = f"for {counted(unordered.total(), 'page')}, nothing tells which of two different responses is the newer"
        remedy = "name a column of dates with --date-column, or give each night a file with its date in the name"
        notes.warnings.append(f"{what}, so the later row counts ({some_of(unordered)}); {remedy}")
    return notes


_SQL = _PUT_IN_ORDER + _SET_ASIDE + _SUM_UP + _JOIN_VARIANTS + _FIND_UNORDERED + _DECIDE
KEEP_THE_NEWEST = Step(
    [Comparison("choosing each page's row", _records, _SQL, _apply, needs_partners=True), _drop_failures],
    reads=(*FETCH_MARKS, CANONICAL, HAS_URL),
    sets=(
        *(FIRST_FETCHED, LAST_FETCHED, LAST_ASKED, IS_TIMED_BY_FILE, IS_OF_A_MIRROR),
        *(IS_OPTED_OUT, IS_NOINDEX, IS_REPLACED, HAS_NEWER_ROW, _IS_STAND_IN),
    ),
    count=_count,
    summarize=_summarize,
)
