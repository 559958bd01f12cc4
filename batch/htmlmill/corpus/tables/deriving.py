"""Gives rows that this release's `run` did not make the columns that it would have given them.

Those are the rows of earlier releases, and of users' own tables.
"""

from collections.abc import Callable, Collection
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.rows.casts import plain_field
from htmlmill.rows.columns import FROM_TEXT, USABLE_KINDS, packed_blocks
from htmlmill.rows.derived import with_blocks
from htmlmill.rows.robots import directives
from htmlmill.rows.schema import crawl_columns, crawl_fields, page_field
from htmlmill.sources.fetches import Fetches, facts_of, fetch_fields
from htmlmill.sources.opt_outs import HEADERS
from htmlmill.urls.hosts import domain_of

Read = Callable[[pa.Schema], pa.RecordBatch]
"""Gives columns of the same few rows as they are stored, and nulls for those that they lack."""

DERIVED = (*FROM_TEXT, "page_kind", "robots")
_LANGUAGE_COLUMNS = {"text_language", "text_language_score"}
_ANY_PAGE = "<p>A page that was not kept."
_OPT_OUT_META = r"(?i)<meta[^<>]*(?:content-signal|content-usage|tdm-reservation)"


def from_text(texts: pa.Array, names: Collection[str], blocks: pa.Array | None = None) -> dict[str, pa.Array]:
    """Derives the named columns from texts. `blocks` are the texts' own, on which only the language depends."""
    packed: list[bytes | None] = [None] * len(texts)
    if blocks is not None and not _LANGUAGE_COLUMNS.isdisjoint(names):
        packed = list(map(packed_blocks, blocks.to_pylist()))
    raw = with_blocks(texts.cast(pa.binary()).to_pylist(), packed)
    return {name: pa.array(FROM_TEXT[name](raw), page_field(name).type) for name in names}


def derived(names: Collection[str], own: pa.Schema, read: Read, is_from_run: bool) -> dict[str, pa.Array]:
    """Derives those of the named columns that rows with the schema `own` lack, or may have wrong."""
    rows, columns = _StoredRows(own, read), dict[str, pa.Array]()
    lacking = set(names) - set(own.names)
    if lacking & FROM_TEXT.keys() and "text" in own.names:
        blocks = rows["text_blocks"] if "text_blocks" in own.names else None
        columns |= from_text(rows["text"], lacking & FROM_TEXT.keys(), blocks)
    if "url" in names and rows.tells("url"):
        columns["url"] = rows.urls
    if "domain" in names and ("domain" in lacking or rows.tells("url")):
        domains = pa.array(map(domain_of, rows.urls.to_pylist()), pa.string())
        columns["domain"] = pc.coalesce(rows["domain"], domains)
    if "page_kind" in names and ("page_kind" in lacking or rows.tells("status", "final_status")):
        columns["page_kind"] = _kinds(rows, "page_kind" in lacking)
    if "robots" in names:
        columns["robots"] = _robots(rows, "robots" in lacking, is_from_run)
    return columns


class _StoredRows(dict[str, pa.Array]):
    def __init__(self, own: pa.Schema, read: Read) -> None:
        self.has_html, self._own, self._read = "html_content" in own.names, own, read

    def __missing__(self, name: str) -> pa.Array:
        self[name] = self._read(pa.schema([page_field(name)]))[0]
        return self[name]

    def tells(self, *facts: str) -> bool:
        """Whether a column from the crawl may give any of these facts."""
        return any(not facts_of(field).isdisjoint(facts) for field in crawl_fields(self._own))

    @cached_property
    def fetches(self) -> Fetches:
        batch = self._read(pa.schema([page_field("url"), *map(plain_field, crawl_columns(self._own))]))
        return Fetches(batch, fetch_fields(batch.schema, others=[0]))

    @cached_property
    def urls(self) -> pa.Array:
        return pc.coalesce(self["url"], self.fetches.urls()) if self.tells("url") else self["url"]

    @cached_property
    def statuses(self) -> pa.Array:
        return self.fetches.statuses(self.urls)

    def converted(self, name: str, is_wanted: pa.Array) -> pa.Array:
        """A column as converting the wanted rows again gives it. Without the page, its status still has its say."""
        if not is_wanted.true_count:
            return self[name]
        from htmlmill.rows.batch import convert_batch  # Few commands need it, and it is slow to import.

        stand_ins = pc.if_else(self["text"].is_valid(), _ANY_PAGE, pa.scalar(None, pa.string()))
        pages = {"html": pc.coalesce(self["html_content"], stand_ins), "url": self.urls, "status": self.statuses}
        fresh = convert_batch(pa.record_batch(pages).filter(is_wanted), html=False, max_page_bytes="1GiB")[name]
        places = pc.if_else(is_wanted, pc.subtract(pc.cumulative_sum(is_wanted.cast(pa.int64())), 1), None)
        return pc.if_else(is_wanted, fresh.take(places), self[name])


def _kinds(rows: _StoredRows, is_lacking: bool) -> pa.Array:
    kinds = rows["page_kind"]
    if is_lacking:
        return rows.converted("page_kind", pa.repeat(rows.has_html or rows.tells("status"), len(kinds)))
    # Earlier releases missed the status in some tables, and took that of a redirect which the crawler had followed.
    is_success = pc.less(rows.statuses, 300)
    has_failed = pc.and_not(pc.invert(is_success), pc.equal(rows.statuses, 304))
    is_wrong = pc.and_(has_failed, pc.is_in(kinds, pa.array(USABLE_KINDS)))
    if rows.tells("final_status", "final_url"):
        is_wrong = pc.or_kleene(is_wrong, pc.equal(kinds, "redirect"))
    return rows.converted("page_kind", is_wrong.fill_null(False))


def _robots(rows: _StoredRows, is_lacking: bool, is_from_run: bool) -> pa.Array:
    robots, others = rows["robots"], list[pa.Array]()
    if rows.has_html and is_lacking:
        others.append(rows.converted("robots", rows["html_content"].is_valid()))
    elif rows.has_html and is_from_run:
        has_meta = pc.match_substring_regex(rows["html_content"], _OPT_OUT_META).fill_null(False)
        others.append(rows.converted("robots", has_meta))
    if rows.tells(*HEADERS):
        lines = rows.fetches.robots().to_pylist()
        others.append(pa.array([directives(line) if line else None for line in lines], robots.type))
    others = [column for column in others if column.null_count < len(column) and column is not robots]
    if not others:
        return robots
    lists = zip(*(column.to_pylist() for column in (robots, *others)), strict=True)
    joined = (list(dict.fromkeys(word for words in alike for word in words or ())) or None for alike in lists)
    return pa.array(joined, robots.type)
