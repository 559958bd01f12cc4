"""The one table of fetches, which the pages' history, the outages, the sites' rules and `compact` all read.

A fetch is a row, or a response that gave no row and stands in a footer: a revisit, a 404 that is no HTML and the like.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from urllib.parse import urljoin

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.compiled.strings import contain
from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import PLACE_BITS, Ledger, Mark, Rows
from htmlmill.corpus.engine.steps import Notes, Step, is_any_of
from htmlmill.corpus.history.dates import fetch_times, possible_times
from htmlmill.corpus.history.pages import SITE
from htmlmill.corpus.tables.parts import ORIGIN, by_origin, origins_of, schema_of
from htmlmill.job.lineage import path_date
from htmlmill.rows.casts import as_text, is_text
from htmlmill.rows.derived import text_hashes
from htmlmill.rows.robots import NO_SEARCH, OPT_OUTS, directives
from htmlmill.rows.schema import crawl_columns
from htmlmill.sources.fetches import Fetches, fetch_fields, find_field, status_numbers
from htmlmill.sources.fields import Field
from htmlmill.sources.opt_outs import LIKE_A_RULE_FILE, REDIRECT, RULE_LINES, rules_line
from htmlmill.terminal import counted, some_of
from htmlmill.urls.keys import page_keys
from htmlmill.urls.sites import sites

REMOVALS = ("not_found", "redirect")
"""The failures that say that a page is gone. Any other is a passing one, which says nothing about the page."""
CONFIRMATIONS = ("revisit", "not_modified")
"""The failures that say that a page is as it last was."""
NO_RULES = "none: []"

_FACTS = pa.schema(
    {
        "file_time": pa.int64(),
        "origin": pa.uint64(),
        "run": pa.int64(),
        "is_dated": pa.bool_(),  # It says itself when it was made.
        "has_path_date": pa.bool_(),
        "is_page_file": pa.bool_(),
        "is_by_status": pa.bool_(),  # Its HTTP status says that the page is gone.
        "is_cut": pa.bool_(),
        "is_opted_out": pa.bool_(),
        "is_noindex": pa.bool_(),
        "spelling": pa.uint64(),  # A hash of its URL as it was asked for, or 0 if that was its key.
        "has_fragment": pa.bool_(),
        "text": pa.uint64(),
        "rules": pa.string(),  # Of a site's robots.txt or tdmrep.json, as `sources/opt_outs.py` spells them.
    }
)
FETCHES = pa.schema(
    {
        "row": pa.int64(),  # Those without a row count on from the part's last row.
        "has_row": pa.bool_(),
        "page_key": pa.string(),
        "site": pa.string(),
        "fetched": pa.int64(),
        "failure": pa.string(),
    }
    | dict(zip(_FACTS.names, _FACTS.types, strict=True))
)

FETCHED = Mark("fetched", pa.int64())
"""The time of the fetch, in nanoseconds."""
FAILURE = Mark("failure", pa.string())
FACTS = Mark("facts", pa.struct(_FACTS))
CANONICAL = Mark("canonical", pa.string())
"""The key that a row's canonical link names."""
FETCH_MARKS = (SITE, ORIGIN, FETCHED, FAILURE, FACTS)
"""What a step must declare to read the table."""

_REMOVING_STATUSES = {404: "not_found", 410: "not_found", 301: "redirect", 308: "redirect"}
_ROWLESS_FAILURES = dict.fromkeys(range(200, 300), "revisit") | {304: "not_modified"} | _REMOVING_STATUSES
_FAILED_KINDS = (*REMOVALS, "http_error", "blocked", "needs_script")
_FAILED_STATUSES = ("empty", "not_html", "too_large", "timeout", "error")
_NO_TEXT = text_hashes([b""])[0]
_OTHER_METHOD = r"(?i)^\s*(POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\s*$"
_MARKDOWN_SIGNS = re.compile(r"\A#+ |^`{3,}.*|\\(?=[^\w\s]|_|$)", re.MULTILINE)


def read_fetches(date_columns: Sequence[str]) -> Step:
    """A step that marks each row with the facts of its fetch, and drops the responses to other requests than GET."""
    action = partial(_read_fetches, date_columns=date_columns)
    return Step([action], reads=(ORIGIN,), sets=(FETCHED, FAILURE, FACTS, CANONICAL), summarize=_summarize)


def row_fetches(rows: Rows) -> pa.Table:
    own = [rows.ids, pa.repeat(True, len(rows)), *rows.load("page_key", SITE, FETCHED, FAILURE)]
    return pa.table([*own, *rows[FACTS].flatten()], schema=FETCHES)


def all_fetches(rows: Rows) -> pa.Table:
    return pa.concat_tables([row_fetches(rows), rowless_fetches(rows)]).combine_chunks()


def rowless_fetches(rows: Rows) -> pa.Table:
    """The part's fetches that gave no row, in the order of its footers."""
    listed = [
        (number, *response)
        for number, origin in enumerate(origins_of(rows))
        for responses in origin.responses
        for response in responses
    ]
    if not listed:
        return FETCHES.empty_table()
    numbers, urls, dates, statuses, lines = zip(*listed, strict=True)
    origins, asked = pa.array(numbers, pa.int32()), pa.array(urls, pa.string())
    keys, stated = page_keys(asked), fetch_times(pa.array(dates, pa.string()))
    rules = [line if line and line.startswith(RULE_LINES) else None for line in lines]
    headers = (None if its_rules else line for line, its_rules in zip(lines, rules, strict=True))
    robots = pa.array([directives(line) if line else None for line in headers], pa.list_(pa.string()))
    failures = pa.array([_ROWLESS_FAILURES.get(status, "http_error") for status in statuses])
    is_missing = pc.and_(pc.equal(failures, "not_found"), pc.match_substring_regex(asked, LIKE_A_RULE_FILE))
    first_id, never = (rows.data.number << PLACE_BITS) + rows.data.part.size, pa.repeat(False, len(keys))
    columns = _facts_of_origins(rows, origins) | {
        "row": pa.arange(first_id, first_id + len(keys)),
        "has_row": never,
        "page_key": keys,
        "site": sites(keys),
        "fetched": possible_times(stated, origins_of(rows), origins),
        "failure": failures,
        "is_dated": stated.is_valid(),
        "is_by_status": pa.array([status in _REMOVING_STATUSES for status in statuses]),
        "is_cut": never,
        "is_opted_out": has_directive(robots, OPT_OUTS),
        "is_noindex": has_directive(robots, NO_SEARCH),
        "spelling": _spellings(asked, keys),
        "has_fragment": never,
        "text": pa.nulls(len(keys), pa.uint64()),
        "rules": pc.if_else(is_missing, NO_RULES, pa.array(rules, pa.string())),
    }
    return pa.table([columns[name] for name in FETCHES.names], schema=FETCHES)


def has_directive(robots: pa.Array, wanted: tuple[str, ...]) -> pa.Array:
    found = pc.list_parent_indices(robots).filter(is_any_of(robots.flatten(), wanted))
    return pc.is_in(pa.arange(0, len(robots)), found)


def _read_fetches(rows: Rows, date_columns: Sequence[str]) -> None:
    schema = schema_of(rows)
    crawl = [column.name for column in crawl_columns(schema)]
    names = ("status", "page_kind", "text_hash", "canonical_url", "robots", "url")
    status, _, text_hash, canonical, robots, urls, *columns = rows.load(*names, *crawl)
    batch = pa.record_batch([urls, *columns], ["url", *crawl])
    fetches = Fetches(batch, fetch_fields(batch.schema, others=[0]))
    rows.set("text_hash", text_hash)  # Later passes then need not open the files.

    # The page that a redirect led to is the canonical one, unless it names another.
    final_urls = fetches.strings("final_url")
    rows.set(CANONICAL, page_keys(pc.coalesce(canonical, pc.if_else(pc.equal(final_urls, urls), None, final_urls))))

    chosen = [_values_of(rows, field) for name in date_columns if (field := find_field(schema, name))]
    stated = _stated_times(rows, [*chosen, *fetches.dates()])
    fetched = possible_times(stated, origins_of(rows), rows[ORIGIN])
    rows.set(FETCHED, fetched)
    rows.report("times", (pc.min(fetched).as_py(), pc.max(fetched).as_py()))

    own_status = status.dictionary_encode()  # Another table's own `status` may be the HTTP status.
    numbers = pa.array(status_numbers(own_status.dictionary), pa.int16()).take(own_status.indices)
    http_status = pc.coalesce(fetches.statuses(urls), numbers)
    rows.set(FAILURE, _failures(rows, http_status))

    facts = _facts_of_origins(rows, rows[ORIGIN]) | {
        "is_dated": stated.is_valid(),
        "is_by_status": is_any_of(http_status, _REMOVING_STATUSES),
        "is_cut": _are_cut(rows),
        "is_opted_out": has_directive(robots, OPT_OUTS),
        "is_noindex": has_directive(robots, NO_SEARCH),
        "spelling": _spellings(urls, rows["page_key"]),
        "has_fragment": contain(urls, "#"),
        "text": hashed(text_hash),
        "rules": _rules(rows, fetches),
    }
    rows.set(FACTS, pa.StructArray.from_arrays([facts[name] for name in _FACTS.names], fields=list(_FACTS)))
    rows.where(pc.match_substring_regex(fetches.strings("method"), _OTHER_METHOD)).drop("not_get")


def _values_of(rows: Rows, field: Field) -> pa.Array:
    column = rows[schema_of(rows).names[field.positions[0]]]
    return field._replace(positions=(0, *field.positions[1:])).read(pa.record_batch([column], ["column"]))


def _facts_of_origins(rows: Rows, numbers: pa.Array) -> dict[str, pa.Array]:
    origins = origins_of(rows)
    facts = {
        "file_time": pa.array([origin.first_mtime for origin in origins], pa.int64()),
        "origin": hashed(pa.array([f"{origin.path} {origin.name}".encode(errors="replace") for origin in origins])),
        "run": pa.array([origin.run for origin in origins], pa.int64()),
        "has_path_date": pa.array([path_date(origin.path) is not None for origin in origins]),
        "is_page_file": pa.array([origin.is_page_file for origin in origins]),
    }
    return {name: values.take(numbers) for name, values in facts.items()}


def _stated_times(rows: Rows, dates: list[pa.Array]) -> pa.Array:
    stated = pc.coalesce(*map(fetch_times, dates), pa.nulls(len(rows), pa.int64()))
    for column in dates if stated.null_count else ():
        is_unread = pc.and_(stated.is_null(), pc.not_equal(pc.ascii_trim_whitespace(as_text(column)), ""))
        rows.count("unreadable_dates", by_origin(rows.where(is_unread), "name"))
    return stated


def _spellings(urls: pa.Array, keys: pa.Array) -> pa.Array:
    plain = pa.scalar(0, pa.uint64())
    if not (is_odd := pc.not_equal(urls, keys).fill_null(False)).true_count:
        return pa.repeat(plain, len(keys))
    asked = pc.list_element(pc.split_pattern(urls, "#", max_splits=1), 0)
    return pc.if_else(pc.and_(is_odd, pc.not_equal(asked, keys)).fill_null(False), hashed(asked), plain)


def _are_cut(rows: Rows) -> pa.Array:
    """Whether each download broke off.

    A page that has outgrown the crawler's limit will never be whole again, so that cut does not count.
    """
    if not (field := find_field(schema_of(rows), "warc_truncated")) or not is_text(field.type):
        return pa.repeat(False, len(rows))
    return pc.invert(is_any_of(as_text(_values_of(rows, field)).fill_null(""), ["", "length"]))


def _failures(rows: Rows, http_status: pa.Array) -> pa.Array:
    status, kind, text_hash = rows.load("status", "page_kind", "text_hash")
    if kind.null_count:
        kinds = dict.fromkeys(range(300, 400), "redirect") | dict.fromkeys(range(400, 600), "http_error")
        kinds |= _REMOVING_STATUSES
        kind = pc.coalesce(kind, pa.array(kinds.values()).take(pc.index_in(http_status, pa.array(kinds, pa.int16()))))
    has_failed = is_any_of(status, _FAILED_STATUSES)
    is_temporary = pc.and_(pc.equal(kind, "redirect"), is_any_of(http_status, [300, 302, 303, 304, 305, 307]))
    cases = [
        (pc.and_(has_failed, pc.equal(http_status, 304)), "not_modified"),
        (is_temporary, "temporary_redirect"),
        (is_any_of(kind, _FAILED_KINDS), kind),
        (has_failed, status),
        (pc.equal(text_hash, _NO_TEXT).fill_null(True), "empty"),
    ]
    conditions, failures = zip(*cases, strict=True)
    return pc.case_when(pc.make_struct(*conditions), *failures)


def _rules(rows: Rows, fetches: Fetches) -> pa.Array:
    """The rules in each row that is a robots.txt or a tdmrep.json, and null for the others.

    A failed fetch has null too, which leaves the rules as they were.
    """
    is_file, rules = pc.match_substring_regex(rows["page_key"], LIKE_A_RULE_FILE), list[str | None]()
    if not is_file.true_count:
        return pa.nulls(len(rows), pa.string())
    columns = [*rows.where(is_file).load("page_key", FAILURE, "html_content", "text")]
    columns.append(fetches.strings("location").filter(is_file))
    for key, failure, body, text, location in zip(*(column.to_pylist() for column in columns), strict=True):
        rules.append(NO_RULES if failure == "not_found" else None)
        if failure is None:
            rules[-1] = rules_line(key, (body or _MARKDOWN_SIGNS.sub("", text)).encode())
        elif failure in ("redirect", "temporary_redirect") and location:
            with suppress(ValueError):
                rules[-1] = REDIRECT + urljoin(key, location)
    return pc.replace_with_mask(pa.nulls(len(rows), pa.string()), is_file, pa.array(rules, pa.string()))


def time_span(ledger: Ledger) -> tuple[int, int]:
    """The times of the first and the last row, once a comparison has followed `read_fetches`."""
    times = [time for span in ledger.findings["times"] for time in span if time is not None]
    return min(times, default=0), max(times, default=0)


def _summarize(ledger: Ledger) -> Notes:
    if not (unread := ledger.counts["unreadable_dates"]):
        return Notes()
    what = f"the date of {counted(unread.total(), 'row')} cannot be read, so the file's stands in ({some_of(unread)})"
    return Notes(
        warnings=[f"{what}; write dates as in 2025-03-01T10:00:00Z, or name another column with --date-column"]
    )
