"""What a table says about each fetch: its status, its time, its headers, and where it was redirected to.

`run` and `curate` both read it here. The names are those of Scrapy, Firecrawl, Apify, Crawl4AI and the like.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import pyarrow as pa

from htmlmill.sources.fields import (
    Field,
    as_list,
    as_object,
    as_string,
    bare_name,
    bare_path,
    fields_of,
    holds_text,
    objects_of,
    parsed,
    python_values,
)
from htmlmill.sources.opt_outs import HEADERS, robots_lines

_FETCHING = "crawl crawled fetch fetched scrape scraped download downloaded capture captured retrieved".split()
# Each fact's names, the most trusted first. `date` is left out, since it is as often the day of publication.
_NAMES = {
    "final_status": "redirected_status_code final_status_code".split(),
    "status": (
        "http_status status_code http_status_code fetch_status response_status response_status_code response_code "
        "http_code status"
    ).split(),
    "date": [
        "warc_date",
        *(f"{word}_{when}" for word in _FETCHING for when in "at timestamp ts datetime time date on".split()),
        *(f"{when}_{word}" for word in _FETCHING for when in ("date", "last")),
        *"loaded_time cached_at crawled fetched timestamp".split(),
    ],
    "method": "http_method request_method method".split(),
    "url": "source_url request_url url loaded_url".split(),
    "final_url": "redirected_url final_url loaded_url url".split(),
    "content_type": ["content_type"],
    "location": ["location"],
    **{header: [header] for header in HEADERS},
    "x-robots-tag": ["x-robots-tag", "robots"],
}
_RANKS = {fact: {bare_name(name): rank for rank, name in enumerate(names)} for fact, names in _NAMES.items()}
_IN_HEADERS = (*HEADERS, "content_type", "location")
_VAGUE_NAMES = {"status", "timestamp", "cachedat"}
_HEADER_OBJECT = re.compile(r"(?:response|resp|http)?headers")
_FETCH_OBJECT = re.compile(r"(?:meta|crawl|fetch|scrap|respon|http|warc).*|data|result|page|info|debug|request")
_TEXT_OBJECT = re.compile(rf"meta|metadata|crawl|fetch|response|data|debug|request|{_HEADER_OBJECT.pattern}")
_STATUS = re.compile(r"\s*(\d[.,]\d+[eE]\+?0*2|\d{3})\b")
_PROHIBITION = re.compile(r"\bno(?:ne\b|index|follow|archive|snippet|image|ai\b)|tdm-reservation|=no?\b")
_MAX_DEPTH = 4


class _Candidate(NamedTuple):
    rank: tuple[int, ...]
    path: tuple[str, ...]
    values: pa.Array


@lru_cache(maxsize=4096)
def _facts_at(path: tuple[str, ...]) -> dict[str, tuple[int, ...]]:
    """The facts that the field at a path can give, each with its rank among the other fields for that fact."""
    *objects, name = path
    is_near = all(map(_FETCH_OBJECT.fullmatch, objects))
    if "request" in objects:  # Its headers are the crawler's own.
        facts: Sequence[str] = ["method"] if is_near else []
    elif not objects:
        facts = [fact for fact in _NAMES if fact not in ("url", "location") and name != "url"]
    elif _HEADER_OBJECT.fullmatch(objects[-1]):
        facts = _IN_HEADERS
    elif is_near:
        # Crawlers put a page's own <meta> elements among its metadata.
        is_of_page = name == "timestamp" and objects[-1].startswith("meta")
        facts = [] if is_of_page else [fact for fact in _NAMES if fact != "location"]
    else:
        facts = [] if name in _VAGUE_NAMES else ["final_status", "status", "date"]
    return {fact: (not is_near, _RANKS[fact][name], len(path)) for fact in facts if name in _RANKS[fact]}


def is_opaque(field: Field) -> bool:
    """Whether a field is an object whose members only its values show: a map, text, or a list of headers."""
    is_container = pa.types.is_nested(field.type) and not pa.types.is_struct(field.type)
    if is_container and not pa.types.is_map(field.type):
        return bool(_HEADER_OBJECT.fullmatch(field.path[-1]))
    return (is_container or holds_text(field.type)) and bool(_TEXT_OBJECT.fullmatch(field.path[-1]))


def may_tell_of_fetches(name: str) -> bool:
    """Whether a column of this name can be a fact about the fetch, or an object that has such facts."""
    path = bare_path(name)
    return bool(_facts_at(path) or _FETCH_OBJECT.fullmatch(path[-1]) or _HEADER_OBJECT.fullmatch(path[-1]))


def decides_which_row_counts(name: str) -> bool:
    return not _facts_at(bare_path(name)).keys().isdisjoint(("final_status", "status", "date", "method"))


def find_field(schema: pa.Schema, name: str) -> Field | None:
    """The field that a user's name or path stands for."""
    path, fields = bare_path(name), list(fields_of(schema))
    found = [field for field in fields if field.path == path]
    for field in fields:
        if field.path == path[: len(field.path)] != path and (is_opaque(field) or pa.types.is_map(field.type)):
            found.append(field._replace(keys=path[len(field.path) :], type=pa.string()))
    return found[0] if found else None


def fetch_fields(schema: pa.Schema, others: Sequence[int] = ()) -> list[Field]:
    """The fields that may tell of a fetch. `others` are the positions of columns that have another role."""
    fields = [field for field in fields_of(schema) if field.positions[0] not in others]
    # An object with a URL of its own, such as an image, tells of another fetch.
    foreign = {
        field.path[:-1]
        for field in fields
        if field.path[-1] in ("url", "src", "href") and not all(map(_FETCH_OBJECT.fullmatch, field.path[:-1]))
    }
    return [field for field in fields if field.path[:-1] not in foreign and (_facts_at(field.path) or is_opaque(field))]


def facts_of(field: Field) -> set[str]:
    """The facts that a field may give."""
    if not is_opaque(field):
        return set(_facts_at(field.path))
    return set(_IN_HEADERS if _HEADER_OBJECT.fullmatch(field.path[-1]) else _NAMES)


class Fetches:
    """The facts about a batch's fetches. Each is read when it is asked for, and is null where no field gives it."""

    def __init__(self, batch: pa.RecordBatch, fields: Sequence[Field]) -> None:
        self._batch, self._fields = batch, fields
        self._unpacked: dict[tuple[int, ...], dict[tuple[str, ...], pa.Array]] = {}

    def statuses(self, urls: pa.Array | None = None) -> pa.Array:
        """The HTTP status of the response whose body each row has. A crawler may also give the redirect before it."""
        finals, firsts = (self._first(fact, status_numbers) for fact in ("final_status", "status"))
        if urls is not None and any(first and 300 <= first < 400 and first != 304 for first in set(firsts)):
            followed = zip(firsts, map(as_string, python_values(urls)), self._final_urls, strict=True)
            firsts = [None if _was_followed(*fetch) else fetch[0] for fetch in followed]
        return pa.array([final or first for final, first in zip(finals, firsts, strict=True)], pa.int16())

    def dates(self) -> list[pa.Array]:
        """The columns that give the time of the fetch, unparsed, the most trusted first."""
        return [candidate.values for candidate in self._candidates("date")]

    def strings(self, fact: str) -> pa.Array:
        """One fact as a column of text: `date`, `method`, `content_type`, `location` or `final_url`."""
        return pa.array(self._first(fact, _strings), pa.string())

    def urls(self) -> pa.Array:
        """Each row's URL. One in an object counts only if a status stands beside it: else it may be a whole site's."""
        urls: list[str | None] = [None] * len(self._batch)
        for status in self._candidates("status"):
            has_status = status_numbers(status.values)
            for url in self._candidates("url"):
                if url.path[:-1] == status.path[:-1]:
                    found = zip(urls, has_status, _strings(url.values), strict=True)
                    urls = [known or (value if is_fetch else None) for known, is_fetch, value in found]
        return pa.array(urls, pa.string())

    def robots(self) -> pa.Array:
        """What `opt_outs.robots_lines` makes of the headers."""
        columns = [(name, candidate) for name in HEADERS for candidate in self._candidates(name)]
        rows = [defaultdict[str, list[str]](list) for _ in range(len(self._batch))]
        for name, candidate in columns:
            is_vague = candidate.path[-1] == "robots"  # A column of this name may hold anything.
            for row, value in zip(rows, python_values(candidate.values), strict=True):
                if value is not None:
                    lines = (line for item in as_list(parsed(value)) for line in _lines(item))
                    row[name] += filter(_PROHIBITION.search, lines) if is_vague else lines
        return pa.array([robots_lines(row.__getitem__) if row else None for row in rows], pa.string())

    @cached_property
    def _final_urls(self) -> list[str | None]:
        return self._first("final_url", _strings)

    def _first(self, fact: str, read: Any) -> list[Any]:
        """Each row's value of a fact, from the most trusted column that has one."""
        found: list[Any] = [None] * len(self._batch)
        for index, candidate in enumerate(self._candidates(fact)):
            values = read(candidate.values)
            found = [known or value for known, value in zip(found, values, strict=True)] if index else values
        return found

    def _candidates(self, fact: str) -> list[_Candidate]:
        columns = dict[tuple[str, ...], list[pa.Array]]()
        for field in self._fields:
            if fact in facts_of(field):
                members = self._members(field) if is_opaque(field) else {field.path: field.read(self._batch)}
                for path, values in members.items():
                    columns.setdefault(path, []).append(values)
        found = [
            _Candidate(_facts_at(path)[fact], path, values)
            for path, alike in columns.items()
            if fact in _facts_at(path)
            for values in alike
        ]
        return sorted(found, key=lambda candidate: candidate[:2])

    def _members(self, field: Field) -> dict[tuple[str, ...], pa.Array]:
        """The members of an opaque field that give a fact, as columns of text."""
        if field.positions not in self._unpacked:
            columns = defaultdict[tuple[str, ...], list[str | None]](lambda: [None] * len(self._batch))
            for row, members in enumerate(objects_of(field.read(self._batch))):
                for path, value in _leaves(field.path, members):
                    is_repeatable = not _facts_at(path).keys().isdisjoint(HEADERS)
                    items = [as_string(item) or "" for item in as_list(value)]
                    columns[path][row] = "\n".join(items) if is_repeatable else as_string(value)
            self._unpacked[field.positions] = {path: pa.array(values, pa.string()) for path, values in columns.items()}
        return self._unpacked[field.positions]


def _leaves(path: tuple[str, ...], members: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for name, value in members.items():
        if _facts_at((*path, name)):
            yield (*path, name), value
        elif len(path) < _MAX_DEPTH and _TEXT_OBJECT.fullmatch(name):
            yield from _leaves((*path, name), as_object(value))


def _was_followed(status: int | None, url: str | None, final_url: str | None) -> bool:
    return status in (301, 302, 303, 307, 308) and bool(final_url) and final_url != url


def _strings(column: pa.Array) -> list[str | None]:
    return [as_string(value) or None for value in python_values(column)]


def _lines(value: Any) -> list[str]:
    return (as_string(value) or "").lower().splitlines()


def status_numbers(column: pa.Array) -> list[int | None]:
    """Parses HTTP statuses, which may be numbers, or text such as "404 Not Found" or a spreadsheet's "4.04E+02"."""
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if holds_text(kind) or pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return list(map(_status_number, python_values(column)))
    return [None] * len(column)


@lru_cache(maxsize=1024)
def _status_number(value: Any) -> int | None:
    """One status from 100 to 999, or None. IIS writes a substatus after a point, as in 403.14."""
    if isinstance(value, bytes):
        found = _STATUS.match(value[:100].decode(errors="replace"))
        value = found and float(found[1].replace(",", "."))
    return int(value) if value is not None and 100 <= value < 1000 else None
