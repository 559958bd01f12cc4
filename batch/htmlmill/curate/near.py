"""Drops pages whose text is nearly another's.

MinHash only proposes pairs. Each is then compared in full, and a page goes only for one that stays, so no chain of
small differences joins pages that are far apart.
"""

import unicodedata
from array import array
from collections import defaultdict
from functools import lru_cache
from itertools import accumulate, compress

import pyarrow as pa
import pyarrow.compute as pc
from rensa import RMinHash

from htmlmill.curate.answers import of_origins, site_of
from htmlmill.curate.database import Database, query
from htmlmill.curate.dates import DAY
from htmlmill.curate.duplicates import FOLLOW_SURVIVORS, KEY_ORDER, NAMED_FIRST
from htmlmill.curate.rows import PLACE_BITS, Rows
from htmlmill.curate.shingles import SHINGLE_BYTES, SHINGLE_WORDS, buckets, compare, shingles
from htmlmill.curate.steps import Comparison, Records, Steps, hashed, set_marks
from htmlmill.curate.texts import without_link_targets

_SIMILARITY = 0.8  # Of all the shingles of two pages, the share that both must have.
_MIN_WORDS = 20  # In a shorter text, a sign or a capital letter can be all that it says.
# A site's menus can make up over 80% of its pages. A heading and a date come to fewer words than this; a paragraph
# comes to more.
_PASSAGE_WORDS = 30
_BANDS, _BAND_SIZE = 18, 7  # They propose 98.6% of the pairs at 0.8, 99.9% at 0.85 and 13% at 0.5.
_SEED = 1
_SIGNED_AT_ONCE = 4096  # The library gives signatures as lists of Python integers.
# Thousands of pages from one template can share a bucket. These bound the work for each of them.
_LEADERS, _CANDIDATES = 4, 8
_CACHED_TEXTS = 256


def steps() -> Steps:
    yield Comparison("reading texts", _signatures, _FIND_SHARED, _mark_buckets)
    yield Comparison("finding similar texts", _claims, _WEIGH_CLAIMS, _mark_standing)
    yield Comparison("pairing texts", _standings, _PAIR, _compare_pairs)
    yield Comparison("comparing texts", _matches, _FIND_CONTESTED, _drop_or_wait)
    yield Comparison("following chains", _open_matches, _settle_chains)
    yield FOLLOW_SURVIVORS


def is_near_duplicate(first: bytes, second: bytes, has_other_title: bool) -> bool:
    """Takes two pages' shingles, and whether one site gave the pages different titles."""
    shared, own, longest_runs = compare(first, second)
    if shared < _SIMILARITY * (shared + sum(own)):
        return False
    # One word that differs makes five shingles differ.
    each_has_a_passage = min(longest_runs) - (SHINGLE_WORDS - 1) >= _PASSAGE_WORDS
    return not each_has_a_passage and not (has_other_title and min(own) > SHINGLE_WORDS)


def _signatures(rows: Rows) -> Records:
    """A record for each band of each text. The shingles go to a file, and `@shingles` says where in it."""
    texts, records, places = without_link_targets(rows), [], list[tuple[int, int] | None]()
    with rows.data.scratch.writing(f"shingles-{rows.data.number}") as store:
        for start in range(0, len(rows), _SIGNED_AT_ONCE):
            lists = [shingles(_composed(it)) for it in texts.slice(start, _SIGNED_AT_ONCE).to_pylist()]
            is_long = [len(it) > (_MIN_WORDS - SHINGLE_WORDS) * SHINGLE_BYTES for it in lists]
            lists, ids = list(compress(lists, is_long)), rows.ids.slice(start, _SIGNED_AT_ONCE).filter(is_long)
            extents = zip(accumulate(map(len, lists), initial=store.tell()), map(len, lists), strict=False)
            places += [next(extents) if it else None for it in is_long]
            store.write(joined := array("Q", b"".join(lists)))
            offsets = [0, *accumulate(len(it) // SHINGLE_BYTES for it in lists)]
            matrix = RMinHash.digest_matrix_from_flat_token_hashes(joined, offsets, _BANDS * _BAND_SIZE, _SEED)
            for band in buckets(matrix.to_rows(), _BANDS):
                keys = pa.Array.from_buffers(pa.uint64(), len(ids), [None, pa.py_buffer(band)])
                records.append(pa.table({"key": keys, "row": ids}))
    rows.set("@shingles", pa.array(places, pa.struct({"start": pa.int64(), "size": pa.int64()})))
    return pa.concat_tables(records) if records else None


def _composed(text: str | None) -> bytes:
    return unicodedata.normalize("NFC", text or "").encode()


_FIND_SHARED = """
CREATE TABLE crowded AS SELECT key FROM records GROUP BY key HAVING count(*) > 1;
CREATE VIEW answers AS SELECT row, key AS bucket FROM records SEMI JOIN crowded USING (key);
"""


def _mark_buckets(rows: Rows, answers: pa.Table) -> None:
    lists = answers.group_by("row", use_threads=False).aggregate([("bucket", "list")])
    set_marks(rows, lists.rename_columns({"bucket_list": "buckets"}).sort_by("row"))


def _by_bucket(rows: Rows, facts: dict[str, pa.Array]) -> pa.Table:
    shared = rows["@buckets"]
    return (
        pa.table({"row": rows.ids} | facts).take(pc.list_parent_indices(shared)).append_column("key", shared.flatten())
    )


def _claims(rows: Rows) -> Records:
    if not len(rows := rows.having("@buckets")):
        return None
    # The pages of one night are equally new. Otherwise the order of the crawl would decide, and differ each night.
    is_by_day = pc.or_(rows["@is_dated"], of_origins(rows, "is_page_file"))
    nights = pc.if_else(is_by_day, pc.multiply(pc.divide(rows["@fetched"], DAY), DAY), rows["@fetched"])
    rows.set("@night", nights)
    claims = {"canonical": rows["@canonical"], "claims": rows["@claims"].cast(pa.list_(pa.string()))}
    return _by_bucket(rows, {"page_key": rows["page_key"], "site": hashed(site_of(rows)), "night": nights} | claims)


# A page's claim that another is canonical counts if they share a bucket. A page also takes the place of any older one
# of its site there, just ahead of it.
_WEIGH_CLAIMS = f"""
CREATE TABLE claims AS SELECT DISTINCT key, unnest(list_append(claims, canonical)) AS claim FROM records;
CREATE TABLE older AS
SELECT key, site, night,
    min(min({KEY_ORDER})) OVER (
        PARTITION BY key, site ORDER BY night ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) AS place
FROM records GROUP BY key, site, night QUALIFY place IS NOT NULL;
CREATE TABLE answers AS
SELECT DISTINCT row, true AS is_named, NULL::TEXT AS place
FROM records JOIN claims ON claims.key = records.key AND claim = page_key;
INSERT INTO answers SELECT row, false, min(place) FROM records JOIN older USING (key, site, night) GROUP BY row;
"""


def _mark_standing(rows: Rows, answers: pa.Table) -> None:
    set_marks(
        rows,
        query(
            "SELECT row, bool_or(is_named) AS is_named, min(place) AS place FROM batch GROUP BY row ORDER BY row",
            answers,
        ),
    )


def _standings(rows: Rows) -> Records:
    """`@standing` sorts the pages by their right to stay."""
    if not len(rows := rows.having("@buckets")):
        return None
    marks = {"is_named": rows["@is_named"].cast(pa.bool_()).fill_null(False), "place": rows["@place"].cast(pa.string())}
    facts = pa.table({"page_key": rows["page_key"], "canonical": rows["@canonical"], "night": rows["@night"]} | marks)
    order = f"{NAMED_FIRST} || least(place, {KEY_ORDER}) || printf('%020d', (1::BIGINT << 62) - night) || {KEY_ORDER}"
    rows.set("@standing", query(f"SELECT {order} FROM batch", facts)[0])
    titles, domains = rows.load("title", "domain")
    titles = pc.if_else(titles.is_valid(), hashed(pc.utf8_lower(titles)), None)
    names = {"standing": rows["@standing"], "page_key": rows["page_key"], "shingles": rows["@shingles"]}
    return _by_bucket(rows, names | {"title": titles, "domain": hashed(domains)})


_PAIR = f"""
CREATE TABLE leaders AS FROM records QUALIFY row_number() OVER (PARTITION BY key ORDER BY standing) <= {_LEADERS};
CREATE TABLE answers AS
SELECT records.row, leaders.row AS leader, leaders.page_key, leaders.standing, leaders.shingles,
    coalesce(records.domain = leaders.domain AND records.title <> leaders.title, false) AS has_other_title,
    count(*)::INT AS buckets
FROM records JOIN leaders USING (key) WHERE leaders.standing < records.standing GROUP BY ALL;
"""

_BEST_CANDIDATES = f"""
SELECT row, leader, page_key, shingles, has_other_title,
    row_number() OVER (PARTITION BY row ORDER BY sum(buckets) DESC, standing) AS place
FROM batch GROUP BY row, leader, page_key, standing, shingles, has_other_title
QUALIFY place <= {_CANDIDATES} ORDER BY row, place
"""


def _compare_pairs(rows: Rows, answers: pa.Table) -> None:
    """Marks each page with its `@matches`, the likeliest first."""
    scratch, pairs, matches = rows.data.scratch, query(_BEST_CANDIDATES, answers), defaultdict(list)

    @lru_cache(maxsize=_CACHED_TEXTS)
    def stored(row: int, start: int, size: int) -> bytes:
        return scratch.read(f"shingles-{row >> PLACE_BITS}", start, size)

    paired = rows.with_ids(pairs["row"].unique())
    own = dict(zip(paired.ids.to_pylist(), paired["@shingles"].to_pylist(), strict=True))
    for pair in pairs.to_pylist():
        first, second = stored(pair["row"], **own[pair["row"]]), stored(pair["leader"], **pair["shingles"])
        if is_near_duplicate(first, second, pair["has_other_title"]):
            matches[pair["row"]].append({"leader": pair["leader"], "page_key": pair["page_key"]})
    if matches:
        rows.with_ids(pa.array(matches)).set("@matches", pa.array(matches.values()))


def _each_match(rows: Rows, facts: dict[str, pa.Array]) -> pa.Table:
    matches = rows["@matches"]
    leaders, keys = matches.flatten().flatten()
    found = pa.table({"row": rows.ids} | facts).take(pc.list_parent_indices(matches))
    return pa.table(
        {
            **dict(zip(found.column_names, found.columns, strict=True)),
            "leader": leaders,
            "leader_key": keys,
            "place": pa.arange(0, len(keys)),
        }
    )


def _matches(rows: Rows) -> Records:
    """Each match under its leader, and each page that has any under itself."""
    if not len(rows := rows.having("@matches")):
        return None
    records = pa.concat_tables([_each_match(rows, {}), pa.table({"leader": rows.ids})], promote_options="default")
    return records.append_column("key", records["leader"].cast(pa.uint64()))


_FIND_CONTESTED = """
CREATE VIEW answers AS
SELECT row, place, leader_key
FROM records ANTI JOIN (FROM records WHERE row IS NULL) USING (leader) WHERE row IS NOT NULL
"""


def _drop_or_wait(rows: Rows, answers: pa.Table) -> None:
    """The answers are the matches with pages that have none themselves, and so surely stay."""
    verdicts = (
        "SELECT row, 'near_duplicate' AS reason, arg_min(leader_key, place) AS duplicate_of FROM batch GROUP BY row"
    )
    set_marks(rows, query(f"{verdicts} ORDER BY row", answers))


def _open_matches(rows: Rows) -> Records:
    """Few pages are like only pages that are themselves like others, so one task settles them all."""
    if not len(rows := rows.having("@matches")):
        return None
    records = _each_match(rows, {"standing": rows["@standing"]})
    return records.append_column("key", pa.repeat(pa.scalar(0, pa.uint64()), len(records)))


def _settle_chains(tables: Database) -> None:
    """Pages come in the order of their right to stay. A leader that is not among them has gone already."""
    staying, going = set[int](), dict[int, str]()
    for batch in tables.stream("SELECT row, leader, leader_key FROM records ORDER BY standing, place"):
        for row, leader, key in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            if row not in going and leader in staying:
                going[row] = key
                staying.discard(row)
            elif row not in going:
                staying.add(row)
    verdicts = pa.table({"row": pa.array(going, pa.int64()), "duplicate_of": pa.array(going.values(), pa.string())})
    tables.run("CREATE TABLE answers AS SELECT *, 'near_duplicate' AS reason FROM batch", batch=verdicts)
