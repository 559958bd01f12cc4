"""Drops pages whose text is another's."""

from htmlmill.curate.workspace import Workspace

SURVIVOR_FIRST = "is_named DESC, is_named AND other_canonical IS NOT NULL, length(page_key), page_key"
"""`is_named` says that one of the duplicates names this one as canonical. The end of a chain of such names wins."""

# `claims` has the canonical URLs that each text's pages name. The near duplicates need it too.
_FIND_EQUAL = f"""
CREATE TABLE claims AS
SELECT DISTINCT text_hash, other_canonical AS address FROM remaining WHERE other_canonical IS NOT NULL;

CREATE TABLE members AS SELECT text_hash FROM remaining GROUP BY text_hash HAVING count(*) > 1;
CREATE OR REPLACE TABLE members AS FROM remaining SEMI JOIN members USING (text_hash);
CREATE OR REPLACE TABLE members AS
SELECT members.*, coalesce(is_own_canonical, false) OR address IS NOT NULL AS is_named
FROM members LEFT JOIN claims ON claims.text_hash = members.text_hash AND address = coalesce(odd_address, page_key);

INSERT INTO going
SELECT n, stretch, page_key, 'duplicate',
    first_value(page_key) OVER (PARTITION BY text_hash ORDER BY {SURVIVOR_FIRST}) AS survivor
FROM members QUALIFY survivor <> page_key;
DROP TABLE members;
"""


def drop_equal(space: Workspace) -> None:
    space.progress.start("finding duplicates")
    with space.dropping():
        space.database.run(_FIND_EQUAL)
