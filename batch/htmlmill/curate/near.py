"""Drops pages whose text is nearly another's.

MinHash only proposes pairs. Each is then compared in full, and always with a page that stays, so no chain of small
differences joins pages that are far apart.
"""

import os
import tempfile
from array import array
from collections.abc import Iterator
from itertools import accumulate, compress
from typing import BinaryIO

import pyarrow as pa
from rensa import RMinHash

from htmlmill.curate.exact import SURVIVOR_FIRST
from htmlmill.curate.reading import with_picks
from htmlmill.curate.shingles import SHINGLE_BYTES, SHINGLE_WORDS, buckets, compare, shingles
from htmlmill.curate.workspace import Workspace
from htmlmill.rows.schema import page_field

SIMILARITY = 0.8
"""Of all the shingles of two pages, the share that both must have."""
_MIN_WORDS = 20  # In a shorter text, a sign or a capital letter can be all that it says.
# A site's menus can make up over 80% of its pages. A heading and a date come to fewer words than this; a paragraph
# comes to more.
_PASSAGE_WORDS = 30
_BANDS, _BAND_SIZE = 18, 7  # They propose 98.6% of the pairs at 0.8, 99.9% at 0.85 and 13% at 0.5.
_SEED = 1
# Thousands of pages from one template can share a bucket. These bound the work for each of them.
_LEADERS, _CANDIDATES = 4, 8
_SIGNED_AT_ONCE = 4096

_COLUMNS = pa.schema(map(page_field, ("text", "title", "domain")))
_BUCKETS = [f"bucket_{band}" for band in range(_BANDS)]

_TABLES = f"""
CREATE TABLE signatures (
    n BIGINT, start BIGINT, size BIGINT, title TEXT, domain TEXT, {", ".join(f"{it} UBIGINT" for it in _BUCKETS)}
);
CREATE TABLE shared (n BIGINT, bucket UBIGINT);
CREATE TABLE matches (n BIGINT, survivor BIGINT);
"""

_ADD_SHARED = """
INSERT INTO shared SELECT n, {0} FROM signatures
WHERE {0} IN (SELECT {0} FROM signatures GROUP BY ALL HAVING count(*) > 1)
"""

_RANK = f"""
CREATE TABLE ranked AS
WITH members AS (FROM rows SEMI JOIN shared USING (n)),
named AS (
    SELECT DISTINCT target.n, true AS is_claimed
    FROM claims JOIN members AS claimant USING (text_hash) JOIN members AS target ON target.page_key = claims.page_key
    JOIN signatures AS one ON one.n = claimant.n JOIN signatures AS other ON other.n = target.n
    WHERE list_has_any([{", ".join(f"one.{it}" for it in _BUCKETS)}], [{", ".join(f"other.{it}" for it in _BUCKETS)}])
)
SELECT n, start, size, lower(title) AS title, domain, row_number() OVER (ORDER BY {SURVIVOR_FIRST}) AS rank
FROM (
    SELECT *, coalesce(is_own_canonical OR is_claimed, false) AS is_named
    FROM members JOIN signatures USING (n) LEFT JOIN named USING (n)
)
"""

_PAIR = f"""
CREATE TABLE pairs AS
WITH entries AS (SELECT bucket, rank FROM shared JOIN ranked USING (n)),
leaders AS (FROM entries QUALIFY row_number() OVER (PARTITION BY bucket ORDER BY rank) <= {_LEADERS})
SELECT entries.rank, leaders.rank AS leader, count(*) AS buckets
FROM entries JOIN leaders USING (bucket) WHERE leaders.rank < entries.rank
GROUP BY entries.rank, leaders.rank
QUALIFY row_number() OVER (PARTITION BY entries.rank ORDER BY count(*) DESC, leaders.rank) <= {_CANDIDATES}
"""

_LIST_PAIRS = """
SELECT page.n, page.start, page.size, other.n, other.start, other.size, coalesce(
    page.domain IS NOT DISTINCT FROM other.domain
    AND NOT contains(page.title, other.title) AND NOT contains(other.title, page.title), false)
FROM pairs JOIN ranked AS page USING (rank) JOIN ranked AS other ON other.rank = leader
ORDER BY page.rank, buckets DESC, leader
"""

# The exact duplicates of a page that goes now point to the page that stays.
_DROP_MATCHES = """
CREATE TABLE replaced AS
SELECT matches.n, page.page_key, survivor.page_key AS duplicate_of
FROM matches JOIN rows AS page USING (n) JOIN rows AS survivor ON survivor.n = matches.survivor;

UPDATE dropped SET reason = 'near_duplicate', duplicate_of = replaced.duplicate_of
FROM replaced WHERE dropped.duplicate_of = replaced.page_key;

INSERT INTO dropped SELECT n, 'near_duplicate', duplicate_of FROM replaced;
"""


def drop_similar(space: Workspace) -> None:
    """Comes after `drop_equal`."""
    space.database.run(_TABLES)
    with tempfile.TemporaryFile(dir=space.scratch) as store:
        with space.scan("reading texts", space.select("remaining"), lambda it: with_picks(it, _COLUMNS, "n")) as tables:
            for table in tables:
                signed = [
                    _signed(table.slice(at, _SIGNED_AT_ONCE), store) for at in range(0, len(table), _SIGNED_AT_ONCE)
                ]
                space.database.run("INSERT INTO signatures BY NAME FROM batch", batch=pa.concat_tables(signed))
        store.flush()
        space.progress.start("finding similar texts")
        for statement in (*map(_ADD_SHARED.format, _BUCKETS), _RANK, _PAIR):
            space.database.run(statement)
        space.progress.start("comparing texts", space.database.count("pairs"))
        for matches in _matches(space, store.fileno()):
            space.database.run("INSERT INTO matches FROM batch", batch=matches)
    space.database.run(_DROP_MATCHES)


def is_near_duplicate(first: bytes, second: bytes, has_other_title: bool) -> bool:
    """Takes two pages' shingles, and whether one site gave the pages different titles."""
    shared, own, longest_runs = compare(first, second)
    if shared < SIMILARITY * (shared + sum(own)):
        return False
    # One word that differs makes five shingles differ.
    each_has_a_passage = min(longest_runs) - (SHINGLE_WORDS - 1) >= _PASSAGE_WORDS
    return not each_has_a_passage and not (has_other_title and min(own) > SHINGLE_WORDS)


def _signed(rows: pa.Table, store: BinaryIO) -> pa.Table:
    """Rows for `signatures`. Their shingles go to the file."""
    lists = [shingles(text) for text in rows["text"].cast(pa.binary()).to_pylist()]
    is_long = [len(it) > (_MIN_WORDS - SHINGLE_WORDS) * SHINGLE_BYTES for it in lists]
    rows, lists = rows.drop_columns("text").filter(is_long), list(compress(lists, is_long))
    sizes, joined = list(map(len, lists)), array("Q", b"".join(lists))
    offsets = [0, *accumulate(size // SHINGLE_BYTES for size in sizes)]
    signatures = RMinHash.digest_matrix_from_flat_token_hashes(joined, offsets, _BANDS * _BAND_SIZE, _SEED).to_rows()
    starts = list(accumulate(sizes, initial=store.tell()))[:-1]
    store.write(joined)
    rows = rows.append_column("start", pa.array(starts, pa.int64())).append_column("size", pa.array(sizes, pa.int64()))
    for name, column in zip(_BUCKETS, buckets(signatures, _BANDS), strict=True):
        rows = rows.append_column(name, pa.Array.from_buffers(pa.uint64(), len(rows), [None, pa.py_buffer(column)]))
    return rows


def _matches(space: Workspace, store: int) -> Iterator[pa.Table]:
    """Pages come in the order of their right to stay, so a page's candidates are settled before it is."""
    is_dropped = bytearray(sum(stretch.count for stretch in space.stretches))
    for batch in space.database.stream(_LIST_PAIRS):
        pages, survivors = [], []
        for page, start, size, other, other_start, other_size, has_other_title in zip(
            *(column.to_pylist() for column in batch.columns), strict=True
        ):
            if is_dropped[page] or is_dropped[other]:
                continue
            if is_near_duplicate(
                os.pread(store, size, start), os.pread(store, other_size, other_start), has_other_title
            ):
                is_dropped[page] = True
                pages.append(page)
                survivors.append(other)
        yield pa.table([pa.array(pages, pa.int64()), pa.array(survivors, pa.int64())], ["n", "survivor"])
        space.progress.advance(len(batch))
