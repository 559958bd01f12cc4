"""Drops pages whose text is nearly another's.

MinHash only proposes pairs. Each is then compared in full, and always with a page that stays, so no chain of small
differences joins pages that are far apart.
"""

import os
import tempfile
from collections.abc import Iterator

import pyarrow as pa

from htmlmill.curate.exact import SURVIVOR_FIRST
from htmlmill.curate.reading import with_picks
from htmlmill.curate.similarity import BUCKETS, is_near_duplicate, signed
from htmlmill.curate.workspace import Workspace
from htmlmill.rows.schema import page_field

# Thousands of pages from one template can share a bucket. These bound the work for each of them.
_LEADERS, _CANDIDATES = 4, 8
_COLUMNS = pa.schema(map(page_field, ("text", "title", "domain")))

_TABLES = f"""
CREATE TABLE signatures (
    n BIGINT, start BIGINT, size BIGINT, title TEXT, domain TEXT, {", ".join(f"{it} UBIGINT" for it in BUCKETS)}
);
CREATE TABLE shared (n BIGINT, bucket UBIGINT);
"""

_ADD_SHARED = """
CREATE OR REPLACE TABLE crowded AS SELECT {0} FROM signatures GROUP BY ALL HAVING count(*) > 1;
INSERT INTO shared SELECT n, {0} FROM signatures SEMI JOIN crowded USING ({0});
"""

# A page's claim that another is canonical counts if they share a bucket.
_RANK = f"""
CREATE TABLE members AS SELECT DISTINCT n FROM shared;
CREATE OR REPLACE TABLE members AS FROM remaining SEMI JOIN members USING (n);
CREATE OR REPLACE TABLE members AS
SELECT members.*, start, size, lower(title) AS title, domain, [{", ".join(BUCKETS)}] AS buckets
FROM members JOIN signatures USING (n);
DROP TABLE signatures;

CREATE TABLE named AS SELECT address, buckets FROM claims JOIN members USING (text_hash);
CREATE OR REPLACE TABLE named AS
SELECT DISTINCT n FROM named JOIN members ON address = coalesce(odd_address, page_key)
WHERE list_has_any(named.buckets, members.buckets);
CREATE OR REPLACE TABLE members AS
SELECT members.* EXCLUDE (buckets), coalesce(is_own_canonical, false) OR named.n IS NOT NULL AS is_named
FROM members LEFT JOIN named USING (n);

CREATE OR REPLACE TABLE members AS
SELECT n, stretch, page_key, start, size, title, domain, row_number() OVER (ORDER BY {SURVIVOR_FIRST}) AS rank
FROM members;
"""

_PAIR = f"""
CREATE OR REPLACE TABLE shared AS SELECT bucket, rank FROM shared JOIN members USING (n);
CREATE TABLE leaders AS
SELECT bucket, rank AS leader
FROM (SELECT *, row_number() OVER (PARTITION BY bucket ORDER BY rank) AS place FROM shared)
WHERE place <= {_LEADERS};

CREATE TABLE pairs AS SELECT rank, leader FROM shared JOIN leaders USING (bucket) WHERE leader < rank;
CREATE OR REPLACE TABLE pairs AS SELECT rank, leader, count(*) AS buckets FROM pairs GROUP BY ALL;
CREATE OR REPLACE TABLE pairs AS
SELECT rank, leader, row_number() OVER (PARTITION BY rank ORDER BY buckets DESC, leader) AS place FROM pairs;

CREATE OR REPLACE TABLE pairs AS
SELECT pairs.rank, place, n AS other_n, page_key AS other_key, start AS other_start, size AS other_size,
    title AS other_title, domain AS other_domain
FROM pairs JOIN members ON members.rank = leader WHERE place <= {_CANDIDATES};
CREATE OR REPLACE TABLE pairs AS
SELECT rank, place, n, stretch, page_key, start, size, other_n, other_key, other_start, other_size,
    coalesce(domain IS NOT DISTINCT FROM other_domain AND title <> other_title, false) AS has_other_title
FROM pairs JOIN members USING (rank);
"""

_ADD_MATCHES = "INSERT INTO going SELECT n, stretch, page_key, 'near_duplicate', other_key FROM batch"

# The exact duplicates of a page that goes now point to the page that stays.
_REDIRECT = """
CREATE OR REPLACE TABLE dropped AS
SELECT dropped.n, dropped.stretch, dropped.page_key, coalesce(going.reason, dropped.reason) AS reason,
    coalesce(going.duplicate_of, dropped.duplicate_of) AS duplicate_of
FROM dropped LEFT JOIN going ON dropped.duplicate_of = going.page_key
"""


def drop_similar(space: Workspace) -> None:
    """Comes after `drop_equal`."""
    database = space.database
    database.run(_TABLES)
    with tempfile.TemporaryFile(dir=space.scratch) as store, space.dropping():
        with space.scan("reading texts", space.select("remaining"), lambda it: with_picks(it, _COLUMNS, "n")) as tables:
            for table in tables:
                database.run("INSERT INTO signatures BY NAME FROM batch", batch=signed(table, store))
        store.flush()
        space.progress.start("finding similar texts")
        for statements in (*map(_ADD_SHARED.format, BUCKETS), _RANK, _PAIR):
            database.run(statements)
        space.progress.start("comparing texts", database.count("pairs"))
        for matches in _matches(space, store.fileno()):
            database.run(_ADD_MATCHES, batch=matches)
        database.run(_REDIRECT)


def _matches(space: Workspace, store: int) -> Iterator[pa.Table]:
    """Pages come in the order of their right to stay, so a page's candidates are settled before it is."""
    is_dropped = bytearray(sum(stretch.count for stretch in space.stretches))
    names = ["n", "start", "size", "other_n", "other_start", "other_size", "has_other_title"]
    for batch in space.database.stream("FROM pairs ORDER BY rank, place"):
        found, pairs = [], zip(*(batch[name].to_pylist() for name in names), strict=True)
        for index, (page, start, size, other, other_start, other_size, has_other_title) in enumerate(pairs):
            if not is_dropped[page] and not is_dropped[other]:
                first, second = os.pread(store, size, start), os.pread(store, other_size, other_start)
                if is_near_duplicate(first, second, has_other_title):
                    is_dropped[page] = True
                    found.append(index)
        yield pa.table(batch.take(pa.array(found, pa.int64())))
        space.progress.advance(len(batch))
