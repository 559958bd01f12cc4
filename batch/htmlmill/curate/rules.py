"""Which row of a page counts, and whether it is fit for a corpus. docs/corpus.md has the same rules in words."""

from htmlmill.curate.facts import facts
from htmlmill.curate.workspace import Workspace
from htmlmill.options import CurateOptions

_TABLES = """
CREATE TABLE rows (
    n BIGINT, stretch BIGINT, page_key TEXT, has_url BOOL, recency HUGEINT, flaw TEXT, is_passing BOOL,
    is_opted_out BOOL, is_wanted_language BOOL, text_hash UUID, is_own_canonical BOOL, other_canonical TEXT
);
CREATE TABLE dropped (n BIGINT, reason TEXT, duplicate_of TEXT);
CREATE VIEW remaining AS FROM rows ANTI JOIN dropped USING (n);
"""

# A flaw is why a row is not usable. A passing one says nothing about the page, so an older row may stand in.
_ADD_ROWS = """
INSERT INTO rows
SELECT
    n, stretch, page_key, has_url,
    fetched::HUGEINT * 4611686018427387904 + precedence,
    CASE
        WHEN page_kind <> 'content' THEN page_kind
        WHEN status <> 'ok' AND is_not_modified THEN 'not_modified'
        WHEN status <> 'ok' THEN status
    END AS flaw,
    coalesce(page_kind IN ('http_error', 'blocked', 'needs_script'), false)
        OR (coalesce(page_kind, 'content') = 'content' AND status <> 'ok'),
    coalesce(list_has_any(robots, $1::TEXT[]), false),
    $2::TEXT[] IS NULL OR list_contains($2::TEXT[], coalesce(text_language, 'und')),
    text_hash::UUID,
    canonical_key = page_key,
    nullif(canonical_key, page_key)
FROM batch
"""

_FIND_REPEATED = """
CREATE TABLE repeated AS
SELECT
    page_key,
    max(recency) AS newest,
    max(recency) FILTER (NOT is_passing) AS last_answer,
    max(recency) FILTER (is_opted_out) AS last_opt_out
FROM rows GROUP BY page_key HAVING count(*) > 1
"""

# An opt-out that came with a failure, such as a 304, holds for the older row that stands in for it.
_DROP_UNFIT = """
INSERT INTO dropped
SELECT n, CASE
    WHEN recency < last_answer THEN 'superseded'
    WHEN flaw IS NOT NULL THEN flaw
    WHEN is_opted_out OR last_opt_out > recency THEN 'opted_out'
    WHEN NOT is_wanted_language THEN 'language'
END AS reason, NULL
FROM rows LEFT JOIN repeated USING (page_key) WHERE reason IS NOT NULL
"""

STAND_INS = "remaining JOIN repeated USING (page_key) WHERE recency < newest"
SUPERSEDED_BY_ID = "rows JOIN dropped USING (n) WHERE reason = 'superseded' AND NOT has_url"


def drop_unfit(space: Workspace, options: CurateOptions) -> None:
    opt_outs = [] if options.keep_opted_out else ["noai", "tdm-reservation"]
    languages = list(options.languages) if options.languages else None
    space.database.run(_TABLES)
    with space.scan("reading", space.everything(), facts) as tables:
        for table in tables:
            space.database.run(_ADD_ROWS, opt_outs, languages, batch=table)
    space.progress.start("choosing each page's row")
    space.database.run(_FIND_REPEATED)
    space.database.run(_DROP_UNFIT)
