"""Finds the notices that a site sends with status 200 in place of its pages: an outage, a parked domain, a login wall.

Many pages of a site that had different texts get the same wording on one day. Such a row is a placeholder, which is a
passing failure, so each page keeps its last good row.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import REASON, Ledger, Mark, Rows
from htmlmill.corpus.engine.steps import Action, Comparison, Notes, Records, Step, is_any_of
from htmlmill.corpus.history.current import HAS_NEWER_ROW, IS_REPLACED, LONGEST_NOTICE
from htmlmill.corpus.history.dates import DAY, SAME_NIGHT
from htmlmill.corpus.history.fetches import (
    CONFIRMATIONS,
    FACTS,
    FAILURE,
    FETCH_MARKS,
    FETCHED,
    row_fetches,
    rowless_fetches,
    time_span,
)
from htmlmill.corpus.history.pages import SITE
from htmlmill.corpus.history.wordings import traces_of, with_a_page, with_wordings, wordings_of
from htmlmill.terminal import most_first, some_of

MIN_PAGES = 5
IS_NOTICE = Mark("is_notice", pa.bool_())
"""Its wording is a notice's. A soft 404 that has this mark is no placeholder while most of its site works."""

_HAS_CHANGED = Mark("has_changed", pa.bool_())
# A soft 404 or a stub that leads elsewhere is also what a site that works says of pages that it has really removed.
_SHARE_FOR_REMOVALS = 0.8

_FIND_CHANGED = """
CREATE TABLE changed AS SELECT key FROM records GROUP BY key HAVING min(text) <> max(text);
CREATE VIEW findings AS SELECT count(*) AS pages FROM changed;
CREATE VIEW decisions AS SELECT row, true AS has_changed FROM records SEMI JOIN changed USING (key) WHERE has_row;
"""

# Only the fetches at which a page's wording changed count, so that `compact` need keep no others. Pages that differed
# only in their numbers all along, as a site's weather stations do, have had different texts only if those numbers are
# gone now. A page's first text counts too, since one notice may follow another.
_FIND_NOTICES = f"""
CREATE TABLE starts AS
FROM records QUALIFY wording IS DISTINCT FROM lag(wording) OVER (PARTITION BY page ORDER BY fetched, file_time, row);
DROP TABLE records;
CREATE TABLE turns AS
SELECT key AS site, wording, fetched, exact, page,
    lag(wording) OVER history AS old_wording, first(wording) OVER history AS first_wording,
    lag(exact) OVER history AS old_exact, first(exact) OVER history AS first_exact
FROM starts WINDOW history AS (PARTITION BY page ORDER BY fetched, file_time, row)
QUALIFY wording <> old_wording;

CREATE TABLE common AS SELECT site, wording FROM turns GROUP BY ALL HAVING count(*) >= {MIN_PAGES};
CREATE TABLE findings AS
SELECT site, wording, min(fetched) AS since FROM turns SEMI JOIN common USING (site, wording)
GROUP BY site, wording, fetched // {DAY}
HAVING count(DISTINCT page) >= {MIN_PAGES} AND (
    greatest(count(DISTINCT old_wording), count(DISTINCT first_wording)) >= {MIN_PAGES}
    OR greatest(count(DISTINCT old_exact), count(DISTINCT first_exact)) >= {MIN_PAGES} * count(DISTINCT exact)
);
"""

# A page that had the wording before it became a notice has it as its own. The crawl may have met the notice earlier
# that night, on a new page, but undated rows have one time for a whole file.
_FIND_PLACEHOLDERS = f"""
CREATE TABLE worded AS
SELECT *, wording IS DISTINCT FROM lag(wording) OVER (PARTITION BY page ORDER BY fetched, file_time, row) AS is_start
FROM records WHERE wording IS NOT NULL;
CREATE OR REPLACE TABLE worded AS
SELECT *, coalesce(since <= last(if(is_start, fetched + is_dated::INT * {SAME_NIGHT}, NULL) IGNORE NULLS) OVER (
    PARTITION BY page ORDER BY fetched, file_time, row ROWS UNBOUNDED PRECEDING
), false) AS is_notice
FROM worded;

CREATE TABLE pages AS
SELECT key, max(fetched) AS fetched, arg_max(is_notice, (fetched, file_time, row)) AS is_notice
FROM (
    SELECT key, page, fetched, file_time, row, is_notice FROM worded WHERE failure IS DISTINCT FROM 'trace'
    UNION ALL SELECT key, page, fetched, file_time, row, NULL FROM records WHERE wording IS NULL
) GROUP BY key, page;
CREATE TABLE down AS
SELECT key FROM pages JOIN (SELECT key, min(since) AS since FROM worded GROUP BY key) USING (key)
WHERE fetched + {SAME_NIGHT} >= since
GROUP BY key HAVING count(*) FILTER (is_notice) >= {_SHARE_FOR_REMOVALS} * count(*);

CREATE VIEW decisions AS
SELECT row, is_notice, if(failure IS NULL OR key IN (FROM down), 'placeholder', failure) AS failure
FROM worded WHERE is_notice AND has_row;
"""

_Notices = dict[tuple[int, int], int]
"""Since when a wording has been a notice, by the hashes of the site and the wording."""


def _actions(ledger: Ledger) -> Iterator[Action]:
    changes = Comparison("reading", _texts_by_page, _FIND_CHANGED, needs_partners=True)
    yield changes
    if sum(found["pages"] for found in ledger.findings[changes.title]) < MIN_PAGES:
        return
    search = Comparison("looking for outages", _wordings_by_site, _FIND_NOTICES)
    yield search
    notices: _Notices = {}
    for found in sorted(ledger.findings[search.title], key=lambda found: -found["since"]):
        notices[found["site"], found["wording"]] = found["since"]
    if notices:
        yield Comparison("weighing outages", partial(_fetches_of_sites, notices=notices), _FIND_PLACEHOLDERS)


def _texts_by_page(rows: Rows) -> Records:
    """Each fetch's text hash, keyed by its page. Only pages that have changed need their texts read."""
    traces, rows = traces_of(rows), with_a_page(rows)
    return {
        "key": hashed(pa.concat_arrays([rows["page_key"], traces["page_key"].combine_chunks()])),
        "row": pa.chunked_array([rows.ids, *traces["row"].chunks]),
        "has_row": pa.chunked_array([pa.repeat(True, len(rows)), *traces["has_row"].chunks]),
        "text": pa.chunked_array([rows[FACTS].field("text"), *traces["text"].chunks]),
    }


def _worded(rows: Rows) -> pa.Table:
    return pa.concat_tables([with_wordings(row_fetches(rows), wordings_of(rows)), traces_of(rows)])


def _by_site(fetches: pa.Table) -> pa.Table:
    names = ["row", "has_row", "fetched", "file_time", "is_dated", "failure", "wording", "exact"]
    keys, pages = (hashed(fetches[name].combine_chunks()) for name in ("site", "page_key"))
    return fetches.select(names).append_column("key", keys).append_column("page", pages)


def _wordings_by_site(rows: Rows) -> Records:
    return _by_site(_worded(rows.having(_HAS_CHANGED)))


def _fetches_of_sites(rows: Rows, notices: _Notices) -> Records:
    """The fetches that tell what the pages of the sites with notices show now.

    That includes new pages, and the 304s of any.
    """
    sites = {site for site, _ in notices}
    rows = rows.where(is_any_of(hashed(rows[SITE]), sites))
    others = pa.concat_tables([row_fetches(rows), rowless_fetches(rows)])
    confirmations = with_wordings(others.filter(is_any_of(others["failure"], CONFIRMATIONS)), None)
    records = _by_site(pa.concat_tables([_worded(with_a_page(rows)), confirmations]))
    records = records.filter(is_any_of(records["key"], sites))
    pairs = zip(records["key"].to_pylist(), records["wording"].to_pylist(), strict=True)
    return records.append_column("since", pa.array(map(notices.get, pairs), pa.int64()))


def _count(rows: Rows) -> None:
    dropped = rows.dropped().having(IS_NOTICE)
    dropped = dropped.where(pc.and_not(pc.equal(dropped[REASON], "placeholder"), dropped[IS_REPLACED].fill_null(False)))
    rows.count("sites still down", dropped.where(pc.invert(dropped[HAS_NEWER_ROW].fill_null(False)))[SITE])
    days = pc.divide(dropped[FETCHED], DAY)
    rows.count("placeholders", Counter(zip(dropped[SITE].to_pylist(), days.to_pylist(), strict=True)))


def _summarize(ledger: Ledger) -> Notes:
    """Warns of the sites that have lately sent notices.

    An old notice is no news, nor is one that has lasted so long that it has removed its page.
    """
    sites, first_day = Counter[str](), (time_span(ledger)[1] - LONGEST_NOTICE) // DAY
    for (site, day), count in ledger.counts["placeholders"].items():
        if day >= first_day and site in ledger.counts["sites still down"]:
            sites[site] += count
    if not sites:
        return Notes()
    what = "one notice came in place of many pages, which keep their last good rows"
    return Notes({"placeholder_sites": most_first(sites)}, warnings=[f"{what}: {some_of(sites)}"])


FIND_OUTAGES = Step(
    _actions, (*FETCH_MARKS, IS_REPLACED, HAS_NEWER_ROW), (_HAS_CHANGED, IS_NOTICE, FAILURE), _count, _summarize
)
