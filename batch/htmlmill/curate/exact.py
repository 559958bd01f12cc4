"""Drops pages whose text is another's."""

from htmlmill.curate.workspace import Workspace

SURVIVOR_FIRST = "is_named DESC, is_named AND other_canonical IS NOT NULL, length(page_key), page_key"
"""`is_named` says that one of the duplicates names this one as canonical. The end of a chain of such names wins."""

# `claims` keeps the canonical URLs that each text's pages name, for the near duplicates.
_DROP_EQUAL = f"""
CREATE TABLE claims AS
SELECT DISTINCT text_hash, other_canonical AS page_key FROM remaining WHERE other_canonical IS NOT NULL;

INSERT INTO dropped
WITH members AS (
    SELECT n, text_hash, page_key, other_canonical,
        coalesce(is_own_canonical, false) OR claims.page_key IS NOT NULL AS is_named
    FROM remaining LEFT JOIN claims USING (text_hash, page_key)
    WHERE text_hash IN (SELECT text_hash FROM remaining GROUP BY text_hash HAVING count(*) > 1)
)
SELECT n, 'duplicate', first_value(page_key) OVER (PARTITION BY text_hash ORDER BY {SURVIVOR_FIRST}) AS survivor
FROM members QUALIFY survivor <> page_key;
"""


def drop_equal(space: Workspace) -> None:
    space.progress.start("finding duplicates")
    space.database.run(_DROP_EQUAL)
