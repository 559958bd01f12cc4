"""Drops pages whose text is nearly another's.

MinHash only proposes pairs. Each is then compared in full, and a page goes only for one that stays, so no chain of
small differences joins pages that are far apart.
"""

from collections import defaultdict
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.duplicates.exact import CLAIMS, DUPLICATE_OF
from htmlmill.corpus.duplicates.precedence import PRECEDENCE_MARKS, STANDING, naming_facts, timing_facts, timing_flags
from htmlmill.corpus.engine.database import Database
from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import PLACE_BITS, Mark, Rows
from htmlmill.corpus.engine.scan import BAND_COUNT, SHINGLE_WORDS, Scanner, compare
from htmlmill.corpus.engine.steps import Comparison, Records, Step
from htmlmill.corpus.engine.strings import utf8_views
from htmlmill.corpus.tables.texts import BANDS, without_link_targets

_SIMILARITY = 0.8  # Of all the shingles of two pages, the share that both must have.
# A site's menus can make up over 80% of its pages. A heading and a date come to fewer words than this; a paragraph
# comes to more.
_PASSAGE_WORDS = 30
# Thousands of pages from one template can share a bucket. These bound the work for each of them.
_LEADERS, _CANDIDATES = 4, 8
_CACHED_TEXTS = 256

_BUCKETS = Mark("buckets", pa.list_(pa.uint64()))
"""The bands that a page shares with another."""
_SHINGLES = Mark("shingles", pa.struct({"start": pa.int64(), "size": pa.int64()}))
"""Where a page's shingles are in its part's scratch file."""
_TITLE = Mark("title", pa.uint64())
_DOMAIN = Mark("domain", pa.uint64())
_FLAGS = (Mark("is_named", pa.bool_()), Mark("is_late", pa.bool_()), Mark("is_stale", pa.bool_()))
_MATCHES = Mark("matches", pa.list_(pa.struct({"leader": pa.int64(), "page_key": pa.string()})))
"""The pages with a better standing that a page is like, the likeliest first."""


def is_near_duplicate(first: bytes, second: bytes, has_other_title: bool) -> bool:
    """Whether two pages are nearly the same, by their shingles and whether one site gave them different titles."""
    shared, own, longest_runs = compare(first, second)
    if shared < _SIMILARITY * (shared + sum(own)):
        return False
    # One word that differs makes five shingles differ.
    each_has_a_passage = min(longest_runs) - (SHINGLE_WORDS - 1) >= _PASSAGE_WORDS
    return not each_has_a_passage and not (has_other_title and min(own) > SHINGLE_WORDS)


def _by_band(rows: Rows) -> Records:
    if not len(rows := rows.having(BANDS)):
        return None
    bands, count = rows[BANDS], len(rows) * BAND_COUNT
    keys = pa.Array.from_buffers(pa.uint64(), count, [None, bands.buffers()[1]], offset=bands.offset * BAND_COUNT)
    return {"key": keys, "row": rows.ids.take(pc.divide(pa.arange(0, count), BAND_COUNT))}


_FIND_SHARED = """
CREATE TABLE crowded AS SELECT key FROM records GROUP BY key HAVING count(*) > 1;
CREATE VIEW decisions AS SELECT row, key AS bucket FROM records SEMI JOIN crowded USING (key);
"""


def _mark_buckets(rows: Rows, decisions: pa.Table) -> None:
    """Marks the pages that share a band with another, and writes their shingles to a file. No others need them."""
    runs = pc.run_end_encode(decisions["row"].combine_chunks())
    offsets = pa.concat_arrays([pa.array([0], pa.int32()), runs.run_ends])
    rows = rows.with_ids(runs.values)
    scanner, places = Scanner(), list[tuple[int, int]]()
    rows.set(_BUCKETS, pa.ListArray.from_arrays(offsets, decisions["bucket"].combine_chunks()))
    with rows.data.scratch.writing(f"shingles-{rows.data.number}") as store:
        for some, batch in rows.in_batches("text", "title", "domain"):
            for text in utf8_views(without_link_targets(some, batch["text"])):
                scanner.read(text)
                places.append((store.tell(), store.write(scanner.shingles())))
            some.set(_TITLE, pc.if_else(batch["title"].is_valid(), hashed(pc.utf8_lower(batch["title"])), None))
            some.set(_DOMAIN, hashed(batch["domain"]))
    rows.set(_SHINGLES, pa.array(places, _SHINGLES.type))


def _by_bucket(rows: Rows, facts: dict[str, pa.Array]) -> pa.Table:
    shared = rows[_BUCKETS]
    table = pa.table({"row": rows.ids} | facts)
    return table.take(pc.list_parent_indices(shared)).append_column("key", shared.flatten())


def _claims(rows: Rows) -> Records:
    if not len(rows := rows.having(_BUCKETS)):
        return None
    return _by_bucket(rows, naming_facts(rows) | timing_facts(rows, by_file_times=True) | {"claims": rows[CLAIMS]})


# Pages are weighed against those with which they share a bucket.
_WEIGH_CLAIMS = f"""
CREATE TABLE claims AS SELECT DISTINCT key, unnest(list_append(claims, canonical)) AS claim FROM records;
CREATE TABLE timed AS SELECT row, key, page_key, {timing_flags("key")} FROM records;
CREATE VIEW decisions AS
SELECT row, bool_or(claim IS NOT NULL) AS is_named, bool_or(is_late) AS is_late, bool_or(is_stale) AS is_stale
FROM timed LEFT JOIN claims ON claims.key = timed.key AND claim = page_key GROUP BY row;
"""


def _mark_flags(rows: Rows, decisions: pa.Table) -> None:
    """Sets each flag that any partition has set for a page."""
    ids = decisions["row"].combine_chunks()
    rows = rows.with_ids(ids.unique())
    for mark in _FLAGS:
        rows.set(mark, pc.is_in(rows.ids, ids.filter(decisions[mark.name].combine_chunks())))


def _standing_facts(rows: Rows) -> dict[str, pa.Array]:
    """The columns that `STANDING` reads."""
    return naming_facts(rows) | {mark.name: rows[mark] for mark in _FLAGS}


def _standings(rows: Rows) -> Records:
    if not len(rows := rows.having(_BUCKETS)):
        return None
    return _by_bucket(rows, _standing_facts(rows) | {mark.name: rows[mark] for mark in (_SHINGLES, _TITLE, _DOMAIN)})


_PAIR = f"""
CREATE OR REPLACE TABLE records AS
SELECT key, row, page_key, shingles, title, domain, {STANDING} AS standing FROM records;
CREATE TABLE leaders AS FROM records QUALIFY row_number() OVER (PARTITION BY key ORDER BY standing) <= {_LEADERS};
CREATE TABLE decisions AS
SELECT records.row, leaders.row AS leader, leaders.page_key, leaders.standing, leaders.shingles,
    coalesce(records.domain = leaders.domain AND records.title <> leaders.title, false) AS has_other_title,
    count(*) AS buckets
FROM records JOIN leaders USING (key) WHERE leaders.standing < records.standing GROUP BY ALL;
"""


def _best_candidates(decisions: pa.Table) -> pa.Table:
    """For each page, the leaders with which it shares the most buckets in all partitions, the likeliest first."""
    pairs = decisions.sort_by([("row", "ascending"), ("leader", "ascending")])
    is_last = pc.or_(_differ(pairs["row"], -1), _differ(pairs["leader"], -1))
    so_far = pc.cumulative_sum(pairs["buckets"].combine_chunks()).filter(is_last)
    pairs = pairs.filter(is_last).append_column("shared", pc.coalesce(pc.pairwise_diff(so_far), so_far))
    pairs = pairs.sort_by([("row", "ascending"), ("shared", "descending"), ("standing", "ascending")])
    return pairs.filter(_differ(pairs["row"], _CANDIDATES)).drop_columns(["standing", "buckets", "shared"])


def _differ(ids: pa.ChunkedArray, distance: int) -> pa.Array:
    """Whether each id differs from the one so many places before it, or there is none."""
    return pc.not_equal(pc.pairwise_diff(ids.combine_chunks(), distance), 0).fill_null(True)


def _compare_pairs(rows: Rows, decisions: pa.Table) -> None:
    """Marks each page with its matches."""
    scratch = rows.data.scratch
    pairs = _best_candidates(decisions)
    matches = defaultdict(list)

    @lru_cache(maxsize=_CACHED_TEXTS)
    def stored(row: int, start: int, size: int) -> bytes:
        return scratch.read(f"shingles-{row >> PLACE_BITS}", start, size)

    paired = rows.with_ids(pairs["row"].unique())
    own = dict(zip(paired.ids.to_pylist(), paired[_SHINGLES].to_pylist(), strict=True))
    for pair in pairs.to_pylist():
        first, second = stored(pair["row"], **own[pair["row"]]), stored(pair["leader"], **pair["shingles"])
        if is_near_duplicate(first, second, pair["has_other_title"]):
            matches[pair["row"]].append({"leader": pair["leader"], "page_key": pair["page_key"]})
    if matches:
        rows.with_ids(pa.array(matches)).set(_MATCHES, pa.array(matches.values(), _MATCHES.type))


def _each_match(rows: Rows, facts: dict[str, pa.Array]) -> pa.Table:
    matches = rows[_MATCHES]
    leaders, keys = matches.flatten().flatten()
    found = pa.table({"row": rows.ids} | facts).take(pc.list_parent_indices(matches))
    found = found.append_column("leader", leaders).append_column("leader_key", keys)
    return found.append_column("place", pa.arange(0, len(keys)))


def _matches(rows: Rows) -> Records:
    """Records of each match under its leader, and of each page that has matches under itself."""
    if not len(rows := rows.having(_MATCHES)):
        return None
    records = pa.concat_tables([_each_match(rows, {}), pa.table({"leader": rows.ids})], promote_options="default")
    return records.append_column("key", records["leader"].cast(pa.uint64()))


_FIND_CONTESTED = """
CREATE VIEW decisions AS
SELECT row, place, leader_key
FROM records ANTI JOIN (FROM records WHERE row IS NULL) USING (leader) WHERE row IS NOT NULL
"""


def _drop_or_wait(rows: Rows, decisions: pa.Table) -> None:
    """Drops the pages that match one that is sure to stay.

    The decisions are the matches with pages that have none themselves.
    """
    matches = decisions.sort_by([("row", "ascending"), ("place", "ascending")])
    likeliest = matches.filter(_differ(matches["row"], 1))
    rows = rows.with_ids(likeliest["row"])
    rows.set(DUPLICATE_OF, likeliest["leader_key"])
    rows.drop("near_duplicate")


def _open_matches(rows: Rows) -> Records:
    """Records of the matches that are still undecided, all under one key.

    Few pages are like only pages that are themselves like others, so one task settles them all.
    """
    if not len(rows := rows.having(_MATCHES)):
        return None
    records = _each_match(rows, _standing_facts(rows))
    return records.append_column("key", pa.repeat(pa.scalar(0, pa.uint64()), len(records)))


def _settle_chains(tables: Database) -> None:
    """Drops each page that matches one that stays.

    Pages come in the order of their right to stay. A leader that is not among them has gone already.
    """
    staying, going = set[int](), dict[int, str]()
    for batch in tables.stream(f"SELECT row, leader, leader_key FROM records ORDER BY {STANDING}, place"):
        for row, leader, key in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            if row not in going and leader in staying:
                going[row] = key
                staying.discard(row)
            elif row not in going:
                staying.add(row)
    verdicts = pa.table({"row": pa.array(going, pa.int64()), "duplicate_of": pa.array(going.values(), pa.string())})
    tables.run("CREATE TABLE decisions AS SELECT *, 'near_duplicate' AS reason FROM batch", batch=verdicts)


DROP_NEAR = Step(
    [
        Comparison("reading texts", _by_band, _FIND_SHARED, _mark_buckets, needs_partners=True),
        Comparison("finding similar texts", _claims, _WEIGH_CLAIMS, _mark_flags),
        Comparison("pairing texts", _standings, _PAIR, _compare_pairs),
        Comparison("comparing texts", _matches, _FIND_CONTESTED, _drop_or_wait),
        Comparison("following chains", _open_matches, _settle_chains),
    ],
    reads=(*PRECEDENCE_MARKS, BANDS, CLAIMS),
    sets=(_BUCKETS, _SHINGLES, _TITLE, _DOMAIN, *_FLAGS, _MATCHES, DUPLICATE_OF),
)
