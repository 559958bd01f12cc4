"""Which row of a page counts, and whether it is fit for a corpus. docs/corpus.md has the same rules in words."""

from collections.abc import Iterable

from htmlmill.curate.facts import facts
from htmlmill.curate.gone import gone_pages
from htmlmill.curate.reading import gathered
from htmlmill.curate.workspace import DROPPED_COLUMNS, Workspace
from htmlmill.options import CurateOptions
from htmlmill.output.footer import Footer
from htmlmill.rows.columns import USABLE_KINDS

_TABLE = """
CREATE TABLE rows (
    n BIGINT, stretch BIGINT, page_key TEXT, page UHUGEINT, has_url BOOL, recency HUGEINT, flaw TEXT, is_passing BOOL,
    is_cut BOOL, is_opted_out BOOL, is_wanted_language BOOL, text_hash UUID,
    odd_address TEXT, is_own_canonical BOOL, other_canonical TEXT
);
CREATE TABLE gone (page UHUGEINT, since HUGEINT, kind TEXT);
"""

# Of such an answer and a row with the same time the row counts, as when a redirect sets a cookie and leads back.
_ADD_GONE = "INSERT INTO gone SELECT md5_number(page_key), fetched::HUGEINT * (1::HUGEINT << 63), reason FROM batch"

# A flaw is why a row is not usable. A passing one says nothing about the page, so an older row may stand in.
_ADD_ROWS = f"""
INSERT INTO rows
SELECT
    n, stretch, page_key,
    md5_number(page_key), -- Grouping by this takes a fraction of the memory that the keys would.
    has_url,
    fetched::HUGEINT * (1::HUGEINT << 63) + precedence, -- One number that orders by both.
    CASE
        WHEN status <> 'ok' AND is_not_modified THEN 'not_modified'
        WHEN page_kind NOT IN {USABLE_KINDS} THEN page_kind
        WHEN status <> 'ok' THEN status
    END AS flaw,
    coalesce(page_kind IN ('http_error', 'blocked', 'needs_script'), false)
        OR (coalesce(page_kind, 'content') IN {USABLE_KINDS} AND status <> 'ok'),
    is_cut AND flaw IS NULL,
    coalesce(list_has_any(robots, $1::TEXT[]), false),
    $2::TEXT[] IS NULL OR list_contains($2::TEXT[], coalesce(text_language, 'und')),
    text_hash::UUID,
    nullif(address, page_key),
    canonical = address,
    nullif(canonical, address)
FROM batch
"""

_FIND_REPEATED = """
CREATE TABLE repeated AS
SELECT
    page,
    max(recency) AS newest,
    max(recency) FILTER (NOT is_passing) AS last_answer,
    max(recency) FILTER (is_opted_out) AS last_opt_out
FROM rows GROUP BY page HAVING count(*) > 1
"""

# A download that broke off is a passing failure too, but only if a whole and usable row can stand in for it.
_SET_CUT_ROWS_ASIDE = """
CREATE TABLE last_whole AS
SELECT page, max(recency) AS whole FROM rows SEMI JOIN (FROM rows WHERE is_cut) USING (page)
WHERE NOT is_passing AND NOT is_cut GROUP BY page HAVING whole = max(recency) FILTER (flaw IS NULL);
UPDATE rows SET flaw = 'truncated', is_passing = true
FROM last_whole WHERE rows.is_cut AND rows.page = last_whole.page AND rows.recency > last_whole.whole;
DROP TABLE last_whole;
"""

# An opt-out that came with a failure, such as a 304, holds for the older row that stands in for it.
_JUDGE = """
CREATE VIEW judged AS
SELECT n, stretch, page_key, has_url, text_hash, odd_address, is_own_canonical, other_canonical,
    recency < newest AS is_stand_in,
    CASE
        WHEN recency < last_answer THEN 'superseded'
        WHEN flaw IS NOT NULL THEN flaw
        WHEN recency < last_gone.since THEN last_gone.kind
        WHEN is_opted_out OR last_opt_out > recency THEN 'opted_out'
        WHEN NOT is_wanted_language THEN 'language'
    END AS reason
FROM rows LEFT JOIN repeated USING (page)
LEFT JOIN (SELECT page, max(since) AS since, arg_max(kind, (since, kind)) AS kind FROM gone GROUP BY page) AS last_gone
    USING (page)
"""

_DIVIDE = f"""
CREATE TABLE dropped ({DROPPED_COLUMNS});
INSERT INTO dropped SELECT n, stretch, page_key, reason, NULL FROM judged WHERE reason IS NOT NULL;
CREATE TABLE remaining AS SELECT * EXCLUDE (has_url, reason) FROM judged WHERE reason IS NULL;
DROP TABLE rows;
DROP TABLE repeated;
DROP TABLE gone;
"""


def drop_unfit(space: Workspace, footers: Iterable[Footer], options: CurateOptions) -> int:
    """Returns how many rows without a URL were superseded."""
    opt_outs = [] if options.keep_opted_out else ["noai", "tdm-reservation"]
    languages = list(options.languages) if options.languages else None
    space.database.run(_TABLE)
    with space.scan("reading", space.everything(), facts) as tables:
        for table in tables:
            space.database.run(_ADD_ROWS, opt_outs, languages, batch=table)
    for table in gathered(gone_pages(footers)):
        space.database.run(_ADD_GONE, batch=table)
    space.progress.start("choosing each page's row")
    if space.database.count("rows WHERE is_cut"):
        space.database.run(_SET_CUT_ROWS_ASIDE)
    space.database.run(_FIND_REPEATED)
    space.database.run(_JUDGE)
    by_id = space.database.count("judged WHERE reason = 'superseded' AND NOT has_url")
    space.database.run(_DIVIDE)
    return by_id
