"""Which fetches a later corpus can still need, whatever its options and whatever further nights bring.

This must hold for the rules in current.py, outages.py, expiry.py and site_rules.py. A seeded model test checks it.

- Those rules ask only for a page's last fetch of each sort, and for none before its *anchor*: the last good row that
  can no longer turn out to be a placeholder. That row stays even if the page has gone, since a revisit may follow.
- A placeholder's first row says how long it has lasted.
- To find a notice takes the wordings that a page has had. Where such a row goes, a trace of it stays. While a
  notice stays, so do the traces of its site's pruned pages, since they may be what shows it to be one.
"""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import PLACE_BITS, Ledger, Rows
from htmlmill.corpus.engine.steps import Action, Comparison, Records, Step, is_any_of
from htmlmill.corpus.history.current import TURN
from htmlmill.corpus.history.dates import DAY, SAME_NIGHT
from htmlmill.corpus.history.fetches import FETCH_MARKS, row_fetches, rowless_fetches, time_span
from htmlmill.corpus.history.fragments import FRAGMENT
from htmlmill.corpus.history.outages import IS_NOTICE, MIN_PAGES
from htmlmill.corpus.history.pages import IS_KEYED_BY_PLACE
from htmlmill.corpus.history.wordings import FIRST_TRACE, traces_of, with_a_page, with_wordings, wordings_of
from htmlmill.corpus.tables.parts import ranges_of
from htmlmill.output.footer import Trace
from htmlmill.output.packed import Packed
from htmlmill.sources.types import RowlessResponse


class Needed(NamedTuple):
    """What must stay of a shard, or of a stretch of its rows."""

    shard: str
    start: int
    """The first of these rows in the shard's file."""
    rows: pa.Array
    """Whether each row stays."""
    responses: Packed[RowlessResponse] | None
    traces: Packed[Trace]
    removed_responses: int
    has_fixed_rows: bool
    """Some row of its source has its key from its place, so no row of that source may go."""


# A run is a page's consecutive fetches with one wording. One that began on the latest day is open: a further file of
# that day may show that it is a notice.
_FIND_RUNS = f"""
CREATE TABLE fetches AS SELECT *, {TURN} AS turn, failure IS DISTINCT FROM 'trace' AS is_real FROM records;
DROP TABLE records;
CREATE TABLE common AS
SELECT key, wording FROM fetches WHERE wording IS NOT NULL GROUP BY ALL HAVING count(DISTINCT page) >= {MIN_PAGES};
CREATE TABLE runs AS
WITH starts AS (
    SELECT key, page, turn, fetched, wording, lag(wording) OVER (PARTITION BY page ORDER BY turn) AS old_wording
    FROM fetches WHERE wording IS NOT NULL QUALIFY wording IS DISTINCT FROM old_wording
)
SELECT page, turn AS run, old_wording IS NULL AS is_first, fetched >= $open_since AND NOT is_first AS is_open,
    common.key IS NOT NULL AS is_common,
    coalesce(lead(is_common) OVER (PARTITION BY page ORDER BY turn), false) AS is_before_common
FROM starts LEFT JOIN common USING (key, wording);
CREATE OR REPLACE TABLE fetches AS
SELECT fetches.* EXCLUDE (run), runs.* EXCLUDE (page), failure IS NULL AND NOT is_cut AS is_whole
FROM fetches ASOF LEFT JOIN runs ON fetches.page = runs.page AND fetches.turn >= runs.run;
"""

# Of rows that nothing puts in order, a date column that is named later may prefer any.
_FIND_NEEDED = """
CREATE TABLE pages AS
SELECT page,
    coalesce(max(turn) FILTER (is_whole AND NOT is_open), 0) AS anchor,
    arg_max(spelling, turn) FILTER (failure IS NULL) AS good_spelling,
    max(turn) FILTER (has_row) AS newest_row,
    count(*) FILTER (has_row AND NOT is_dated) > count(DISTINCT (fetched, file_time)) FILTER (has_row AND NOT is_dated)
        AS is_unordered,
    bool_or(is_real AND NOT is_pruned) AS is_still_fetched,
    coalesce(max(turn) FILTER (is_whole AND NOT is_pruned), 0) AS unpruned_row,
    arg_max(NOT is_pruned AND NOT is_notice AND failure = 'not_found', turn) FILTER (is_real) AS is_removed
FROM fetches GROUP BY page;

CREATE OR REPLACE TABLE fetches AS
SELECT *, count(*) FILTER (failure IS NULL) OVER (PARTITION BY page ORDER BY turn) AS good_rows
FROM fetches JOIN pages USING (page);
CREATE OR REPLACE TABLE fetches AS
SELECT *,
    turn = max(turn) OVER (
        PARTITION BY page, has_row, failure, is_by_status, is_cut, is_opted_out, is_noindex, is_notice,
            if(is_open, run, NULL),
            failure = 'redirect' AND spelling = 0, failure = 'redirect' AND spelling = good_spelling
    ) AS is_last,
    is_notice AND turn = min(turn) OVER (PARTITION BY page, good_rows, is_notice) AS is_first_notice,
    rules IS NOT NULL AND turn = max(turn) OVER (PARTITION BY page, rules IS NULL, starts_with(rules, 'location'))
        AS is_last_rules,
    count(*) FILTER (has_row) OVER (PARTITION BY page, fetched) > 1 AND has_row AS is_tied
FROM fetches;
CREATE OR REPLACE TABLE fetches AS
SELECT *, is_real AND coalesce(
    is_last_rules OR has_row AND (is_unordered OR is_a_fragment OR turn = newest_row)
    OR turn >= anchor AND (is_last OR is_first_notice OR is_open AND turn = run)
    OR is_tied AND fetched = max(fetched) FILTER (has_row) OVER (PARTITION BY page), false
) AND (NOT is_pruned OR coalesce(
    is_still_fetched AND turn > unpruned_row AND NOT coalesce(is_removed, false)
    OR is_last_rules AND (is_still_fetched OR contains(rules, ',1]') OR starts_with(rules, 'location')), false
)) AS stays
FROM fetches;

CREATE TABLE with_notices AS SELECT DISTINCT key FROM fetches WHERE stays AND is_notice;
CREATE VIEW decisions AS
SELECT row, stays, page_key, site, fetched, is_dated, text, wording, exact FROM fetches
QUALIFY stays OR turn = run
    AND (is_first OR is_common OR is_before_common OR bool_or(stays AND has_row) OVER (PARTITION BY page, run))
    AND (NOT is_pruned OR key IN (FROM with_notices) OR bool_or(stays AND is_pruned) OVER (PARTITION BY page));
"""


def find_needed(pruned: Collection[str] = ()) -> Step:
    """Gives the ledger a `Needed` for each range of rows, which must each be of one shard.

    Of the `pruned` shards, only what the fetches in other shards depend on is needed.
    """
    return Step(partial(_actions, frozenset(pruned)), reads=(*FETCH_MARKS, IS_NOTICE, FRAGMENT, IS_KEYED_BY_PLACE))


def _actions(pruned: frozenset[str], ledger: Ledger) -> Iterator[Action]:
    open_since = time_span(ledger)[1] // DAY * DAY - SAME_NIGHT
    sql = _FIND_RUNS.replace("$open_since", str(open_since)) + _FIND_NEEDED
    yield Comparison("finding what is needed", partial(_records, pruned=pruned), sql, _report_needed)


def _shards(rows: Rows) -> tuple[list[str], list[list[int]]]:
    """The name of each range's shard, and where each range starts among the rows, the responses and the traces."""
    ranges = ranges_of(rows)
    responses = [sum(1 for packed in row_range.origins[0].responses for _ in packed) for row_range in ranges]
    traces = [sum(1 for packed in row_range.origins[0].traces for _ in packed) for row_range in ranges]
    kinds = [(0, [row_range.count for row_range in ranges]), (rows.data.part.size, responses), (FIRST_TRACE, traces)]
    starts = [list(accumulate(counts, initial=first)) for first, counts in kinds]
    return [row_range.shard for row_range in ranges], starts


def _records(rows: Rows, pruned: frozenset[str]) -> Records:
    worded = with_a_page(rows)
    others = rows.where(pc.invert(pc.is_in(rows.places, worded.places)))
    tables = [with_wordings(row_fetches(worded), wordings_of(worded)), with_wordings(row_fetches(others), None)]
    fetches = pa.concat_tables([*tables, with_wordings(rowless_fetches(rows), None), traces_of(rows)]).combine_chunks()
    ids, keys = fetches["row"].combine_chunks(), fetches["page_key"].combine_chunks()
    sites = fetches["site"].combine_chunks()
    is_pruned = pa.repeat(False, len(ids))
    if pruned:
        names, starts = _shards(rows)
        ends = pa.array([end for edges in starts for end in edges[1:]], pa.int64())
        ranges = pc.search_sorted(ends, pc.bit_wise_and(ids, (1 << PLACE_BITS) - 1), side="right")
        is_pruned = is_any_of(pa.array(names * len(starts), pa.string()), pruned).take(ranges)
    more = {
        "key": hashed(sites),
        "page": hashed(keys),
        "is_notice": pc.is_in(ids, rows.having(IS_NOTICE).ids),
        "is_a_fragment": pc.is_in(ids, rows.having(FRAGMENT).ids),
        "is_pruned": is_pruned,
    }
    return pa.table(dict(zip(fetches.column_names, fetches.columns, strict=True)) | more)


def _report_needed(rows: Rows, decisions: pa.Table) -> None:
    """Gives the ledger a `Needed` for each range. A range that gets no report keeps nothing."""
    names, (row_starts, response_starts, trace_starts) = _shards(rows)
    places = pc.bit_wise_and(decisions["row"], (1 << PLACE_BITS) - 1).combine_chunks()
    fixed = rows.data.all().having(IS_KEYED_BY_PLACE).places

    def between(starts: list[int], index: int) -> tuple[pa.Table, pa.Array]:
        first, last = pc.search_sorted(places, pa.array(starts[index : index + 2], pa.int64())).to_pylist()
        return decisions.slice(first, last - first), pc.subtract(places.slice(first, last - first), starts[index])

    for index, row_range in enumerate(ranges_of(rows)):
        of_rows, row_places = between(row_starts, index)
        stays = pc.is_in(pa.arange(0, row_range.count), row_places.filter(of_rows["stays"].combine_chunks()))
        responses = [response for packed in row_range.origins[0].responses for response in packed]
        kept = [responses[place] for place in between(response_starts, index)[1].to_pylist()]
        traces = pa.concat_tables([between(trace_starts, index)[0], of_rows.filter(pc.invert(of_rows["stays"]))])
        listed = [Trace(**trace) for trace in traces.select(Trace._fields).to_pylist()]
        first, last = pc.search_sorted(fixed, pa.array(row_starts[index : index + 2], pa.int64())).to_pylist()
        packed = Packed.of(kept) if responses else None
        needed = Needed(
            names[index], row_range.start, stays, packed, Packed.of(listed, 0), len(responses) - len(kept), first < last
        )
        rows.report("needed", needed)
