"""The first step: which page each row answers for, when it was fetched, and what is wrong with it if anything is."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.dates import fetch_times, file_time
from htmlmill.curate.opt_outs import has_directive
from htmlmill.curate.rows import Rows
from htmlmill.curate.steps import hashed
from htmlmill.curate.strings import edit_matching
from htmlmill.rows.casts import as_text, is_text
from htmlmill.rows.derived import text_hashes
from htmlmill.rows.robots import OPT_OUTS
from htmlmill.rows.schema import crawl_columns
from htmlmill.sources.fetches import Fetches, fetch_fields, find_field, status_numbers
from htmlmill.sources.fields import Field
from htmlmill.urls.keys import page_keys, sites
from htmlmill.urls.secrets import MAY_HOLD_SECRETS, without_secrets

REMOVALS = ("not_found", "redirect")
"""The flaws that say that a page is gone. Any other is a passing failure, which says nothing about the page."""
REMOVING_STATUSES = {404: "not_found", 410: "not_found", 301: "redirect", 308: "redirect"}
_KINDS = (*REMOVALS, "http_error", "blocked", "needs_script")
_STATUSES = ("empty", "not_html", "too_large", "timeout", "error")
_NO_TEXT = text_hashes([b""])[0]


def identify(rows: Rows) -> None:
    """Sets `page_key`, and the marks `@has_url` and `@origin`. A key that a corpus brings along stays."""
    _mark_origins(rows)
    urls, given = rows.load("url", "page_key")
    keys = page_keys(urls)
    rows.set("@has_url", keys.is_valid())
    rows.set("page_key", pc.coalesce(given, keys))
    if len(unkeyed := rows.where(rows["page_key"].is_null())):
        unkeyed.set("page_key", _id_keys(unkeyed))


def read_answers(rows: Rows, date_columns: Sequence[str]) -> None:
    """Sets `@fetched` in nanoseconds, `@is_dated` if the row says when, `@flaw`, `@http_status`, `@is_cut`,
    `@is_opted_out`, `@spelling`, `@has_fragment`, and `@canonical`, the key that its canonical link names.
    """
    crawl = pa.schema(crawl_columns(rows.schema))
    chosen = [field for name in date_columns if (field := find_field(rows.schema, name))]
    names = ("status", "page_kind", "text_hash", "canonical_url", "robots", "url")
    status, _, text_hash, canonical, _, urls, *columns = rows.load(*names, *crawl.names)
    batch = pa.record_batch([urls, *columns], ["url", *crawl.names])
    fetches = Fetches(batch, fetch_fields(batch.schema, others=[0]))
    rows.set("text_hash", text_hash)  # Later passes then need not open the files.
    # The page that a redirect led to is the canonical one, unless it names another.
    final_urls = fetches.strings("final_url")
    rows.set("@canonical", page_keys(pc.coalesce(canonical, pc.if_else(pc.equal(final_urls, urls), None, final_urls))))
    rows.set("@is_opted_out", has_directive(rows, OPT_OUTS))
    rows.set("@spelling", spellings(urls, rows["page_key"]))
    rows.set("@has_fragment", pc.match_substring(urls, "#").fill_null(False))
    _mark_times(rows, [*(_values_of(rows, field) for field in chosen), *fetches.dates()])
    # Another table's own `status` may be the HTTP status.
    rows.set("@http_status", http_status := pc.coalesce(fetches.statuses(urls), _status_numbers(status)))
    rows.set("@flaw", _flaws(rows, http_status))
    rows.set("@location", fetches.strings("location"))
    if (field := find_field(rows.schema, "warc_truncated")) and is_text(field.type):
        # A page that has outgrown the crawler's limit will never be whole again, so that cut does not count.
        causes = as_text(_values_of(rows, field)).fill_null("")
        rows.set("@is_cut", pc.invert(pc.is_in(causes, pa.array(["", "length"]))))
    is_other = pc.match_substring_regex(fetches.strings("method"), r"(?i)^\s*(POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\s*$")
    rows.where(is_other).drop("not_get")


def _values_of(rows: Rows, field: Field) -> pa.Array:
    column = rows[rows.schema.names[field.positions[0]]]
    return field._replace(positions=(0, *field.positions[1:])).read(pa.record_batch([column], ["column"]))


def spellings(urls: pa.Array, keys: pa.Array) -> pa.Array:
    """A hash of each URL as it was asked for, or 0 if that was its key."""
    if not (is_odd := pc.not_equal(urls, keys).fill_null(False)).true_count:
        return pa.repeat(pa.scalar(0, pa.uint64()), len(keys))
    asked = pc.list_element(pc.split_pattern(urls, "#", max_splits=1), 0)
    return pc.if_else(
        pc.and_(is_odd, pc.not_equal(asked, keys)).fill_null(False), hashed(asked), pa.scalar(0, pa.uint64())
    )


def of_origins(rows: Rows, field: str) -> pa.Array:
    """For each row, this field of its `Origin`."""
    return pa.array([getattr(origin, field) for origin in rows.origins]).take(rows["@origin"])


def site_of(rows: Rows) -> pa.Array:
    """The host without `www.`. A mirror's pages have one without a URL. All other rows have the empty one."""
    found = sites(rows["page_key"])
    if (is_blank := pc.equal(found, "")).true_count:
        found = pc.if_else(is_blank, rows["domain"].fill_null(""), found)
    return found


def _mark_origins(rows: Rows) -> None:
    firsts, count = [], 0
    for row_range in rows.ranges:
        firsts.append(count)
        count += len(row_range.origins)
    origins = rows.by_range(firsts)
    if count > len(firsts):
        numbers, sources, start = [], rows["source"], 0
        for row_range in rows.ranges:  # This is the first step, so all rows are there.
            names = pa.array([origin.name for origin in row_range.origins])
            numbers.append(pc.index_in(sources.slice(start, row_range.count), names).fill_null(0))
            start += row_range.count
        origins = pc.add(origins, pa.concat_arrays(numbers))
    rows.set("@origin", origins.cast(pa.int32()))


def _id_keys(rows: Rows) -> pa.Array:
    """An id may be a URL, but keeps what looks like a fragment. A row with no id gets the one that `run` would give."""
    keys = edit_matching(as_text(rows["id"]), MAY_HOLD_SECRETS, without_secrets)
    if not (is_blank := pc.equal(pc.ascii_trim_whitespace(keys), "").fill_null(True)).true_count:
        return keys
    blank, origins, numbers = rows.where(is_blank), rows.origins, rows.data.remaining()["@origin"].to_pylist()
    starts = {number: place for place, number in reversed(list(enumerate(numbers)))}
    places = ((origins[numbers[it]], it - starts[numbers[it]]) for it in blank.places.to_pylist())
    made = [f"{origin.name}#{origin.first_row + offset}" for origin, offset in places]
    return pc.replace_with_mask(keys, is_blank, pa.array(made, pa.string()))


def _mark_times(rows: Rows, dates: list[pa.Array]) -> None:
    own = pc.coalesce(*map(fetch_times, dates), pa.nulls(len(rows), pa.int64()))
    rows.set("@is_dated", own.is_valid())
    if own.null_count:
        for column in dates:
            is_unread = pc.and_(own.is_null(), pc.not_equal(pc.ascii_trim_whitespace(as_text(column)), ""))
            rows.count("unreadable_dates", of_origins(rows.where(is_unread), "name"))
        of_files = pa.array(map(file_time, rows.origins), pa.int64())
        own = pc.coalesce(own, of_files.take(rows["@origin"]))
    rows.set("@fetched", own)


def _status_numbers(column: pa.Array) -> pa.Array:
    encoded = as_text(column).dictionary_encode()
    return pa.array(status_numbers(encoded.dictionary), pa.int16()).take(encoded.indices)


def _flaws(rows: Rows, http_status: pa.Array) -> pa.Array:
    status, kind, text_hash = rows.load("status", "page_kind", "text_hash")
    if kind.null_count:
        kinds = {
            code: REMOVING_STATUSES.get(code, "redirect" if code < 400 else "http_error") for code in range(300, 600)
        }
        kind = pc.coalesce(kind, pa.array(kinds.values()).take(pc.index_in(http_status, pa.array(kinds, pa.int16()))))
    has_failed = pc.is_in(status, pa.array(_STATUSES))
    is_temporary = pc.and_(pc.equal(kind, "redirect"), pc.is_in(http_status, pa.array([300, 302, 303, 304, 305, 307])))
    cases = {
        "not_modified": pc.and_(has_failed, pc.equal(http_status, 304)),
        "temporary_redirect": is_temporary,
        "kind": pc.is_in(kind, pa.array(_KINDS)),
        "status": has_failed,
        "empty": pc.equal(text_hash, _NO_TEXT).fill_null(True),
    }
    flaws = ({"kind": kind, "status": status}.get(name, name) for name in cases)
    return pc.case_when(pc.make_struct(*cases.values(), field_names=list(cases)), *flaws)
