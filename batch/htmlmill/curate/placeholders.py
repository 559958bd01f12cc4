"""Finds the notices that a site sends with status 200 in place of its pages: an outage, a parked domain, a login wall.

Many pages of a site that had different texts get the same one on one day, apart from numbers and their own address.
Such a row is a passing failure, so each page keeps its last good row.
"""

from collections import Counter
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.answers import REMOVALS, REMOVING_STATUSES, of_origins, site_of
from htmlmill.curate.dates import DAY, SAME_NIGHT, fetch_times
from htmlmill.curate.hashing import wording_hashes
from htmlmill.curate.rows import Rows
from htmlmill.curate.steps import Comparison, Ledger, Records, Steps, hashed
from htmlmill.urls.keys import page_keys, sites

MIN_PAGES = 5
# A soft 404 or a stub that leads elsewhere is also what a site that works says of pages that it has really removed.
_SHARE_FOR_REMOVALS = 0.8

_FIND_CHANGED = """
CREATE TABLE changed AS SELECT key FROM records GROUP BY key HAVING min(text) <> max(text);
CREATE VIEW answers AS SELECT row, true AS has_changed FROM records SEMI JOIN changed USING (key);
"""

# Pages that differed only in their numbers all along, as a site's weather stations do, have had different texts only
# if those numbers are gone now. A page's first text counts too, since one notice may follow another.
_FIND_NOTICES = f"""
CREATE TABLE turns AS
SELECT key AS site, wording, fetched, exact, page,
    lag(wording) OVER history AS old_wording, first(wording) OVER history AS first_wording,
    lag(exact) OVER history AS old_exact, first(exact) OVER history AS first_exact
FROM records WINDOW history AS (PARTITION BY page ORDER BY fetched, file_time, row)
QUALIFY wording <> old_wording;
DROP TABLE records;

CREATE TABLE common AS SELECT site, wording FROM turns GROUP BY ALL HAVING count(*) >= {MIN_PAGES};
CREATE TABLE findings AS
SELECT site, wording, min(fetched) AS since FROM turns SEMI JOIN common USING (site, wording)
GROUP BY site, wording, fetched // {DAY}
HAVING count(DISTINCT page) >= {MIN_PAGES} AND (
    greatest(count(DISTINCT old_wording), count(DISTINCT first_wording)) >= {MIN_PAGES}
    OR greatest(count(DISTINCT old_exact), count(DISTINCT first_exact)) >= {MIN_PAGES} * count(DISTINCT exact)
);
"""


class _Notice(NamedTuple):
    site: int
    wording: int


def steps(ledger: Ledger) -> Steps:
    yield (comparison := Comparison("reading", _texts_by_page, _FIND_CHANGED))
    if ledger.answers[comparison.title] < 2 * MIN_PAGES:
        return
    yield (comparison := Comparison("looking for outages", _wordings_by_site, _FIND_NOTICES))
    notices: dict[_Notice, int] = {}
    for found in ledger.findings[comparison.title]:
        notice = _Notice(found["site"], found["wording"])
        notices[notice] = min(found["since"], notices.get(notice, found["since"]))
    if notices:
        yield partial(_mark_notices, notices=notices)
        yield Comparison("weighing outages")
        since, shown = ledger.counts["answers_since_notice"], ledger.counts["rows_with_notice"]
        yield partial(
            _set_flaws, everywhere=[site for site in since if shown[site] >= _SHARE_FOR_REMOVALS * since[site]]
        )


def _answered_with_a_page(rows: Rows) -> Rows:
    flaws = rows["@flaw"]
    by_status = pc.is_in(rows["@http_status"], pa.array(list(REMOVING_STATUSES), pa.int16()))
    return rows.where(pc.or_(flaws.is_null(), pc.and_not(pc.is_in(flaws, pa.array(REMOVALS)), by_status)))


def _texts_by_page(rows: Rows) -> Records:
    """Only pages that have changed need their texts read."""
    rows = _answered_with_a_page(rows)
    return {"key": hashed(rows["page_key"]), "row": rows.ids, "text": hashed(rows["text_hash"])}


def _wordings_by_site(rows: Rows) -> Records:
    if not len(rows := rows.having("@has_changed")):
        return None
    order = {"fetched": rows["@fetched"], "file_time": of_origins(rows, "first_mtime"), "row": rows.ids}
    wordings, exact = _wordings(rows)
    return {"key": hashed(site_of(rows)), "page": hashed(rows["page_key"]), "wording": wordings, "exact": exact} | order


def _wordings(rows: Rows) -> list[pa.Array]:
    """Each text's hash without its addresses and numbers, and without its addresses alone."""
    hashes = []
    for text, key in zip(*(it.cast(pa.binary()).to_pylist() for it in rows.load("text", "page_key")), strict=True):
        text = text or b""
        if b"%" in key:  # Its path may be shown with spaces or letters that are not ASCII.
            text = text.replace(unquote(key.decode().split("/", 3)[-1]).encode(), b"")
        hashes.append(wording_hashes(text))
    return [pa.array([it[index] for it in hashes], pa.uint64()) for index in (0, 1)]


def _mark_notices(rows: Rows, notices: dict[_Notice, int]) -> None:
    """Also in pages that are new, or have been seen only with the notice."""
    starts: dict[int, int] = {}
    for notice, since in notices.items():
        starts[notice.site] = min(since, starts.get(notice.site, since))
    places = pc.index_in(hashed(site_of(rows)), pa.array(starts, pa.uint64()))
    # The crawl may have met the notice earlier that night, on a new page. Undated rows have one time for a whole file.
    rows.set("@late", pc.add(rows["@fetched"], pc.if_else(rows["@is_dated"], SAME_NIGHT, 0)))
    recent = rows.where(pc.greater_equal(rows["@late"], pa.array(starts.values(), pa.int64()).take(places)))
    rows.count("answers_since_notice", hashed(site_of(recent.where(pc.equal(recent["@flaw"], "not_modified")))))
    rows.count("answers_since_notice", _confirmations(rows, starts))
    rows.count("answers_since_notice", names := hashed(site_of(rows := _answered_with_a_page(recent))))
    found = zip(names.to_pylist(), _wordings(rows)[0].to_pylist(), rows["@late"].to_pylist(), strict=True)
    is_notice = pa.array([notices.get(_Notice(site, it), time + 1) <= time for site, it, time in found], pa.bool_())
    rows.where(is_notice).set("@notice_of", names.filter(is_notice))
    rows.count("rows_with_notice", names.filter(is_notice))


def _confirmations(rows: Rows, starts: dict[int, int]) -> Counter[int]:
    """By site, the revisits and the 304s that gave no row."""
    counts = Counter[int]()
    for answers in (it for origin in rows.origins for it in origin.gone):
        urls, dates, statuses, _ = zip(*answers, strict=True)
        names, times = hashed(sites(page_keys(pa.array(urls)))), fetch_times(pa.array(dates, pa.string())).fill_null(0)
        for site, time, status in zip(names.to_pylist(), times.to_pylist(), statuses, strict=True):
            if status in (200, 304) and site in starts and time + SAME_NIGHT >= starts[site]:
                counts[site] += 1
    return counts


def _set_flaws(rows: Rows, everywhere: list[int]) -> None:
    """`everywhere` are the sites that have sent next to nothing else since."""
    rows = rows.having("@notice_of")
    rows = rows.where(pc.or_(rows["@flaw"].is_null(), pc.is_in(rows["@notice_of"], pa.array(everywhere, pa.uint64()))))
    rows.set("@flaw", pa.repeat("placeholder", len(rows)))
