"""Which input column is the page, its URL or its id."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.options import Options
from htmlmill.sources.opt_outs import HEADERS, robots_lines
from htmlmill.values import suggestion

STATUS_NAMES = ("http_status", "status_code", "http_status_code", "fetch_status", "status")
METHOD_NAMES = ("http_method", "request_method", "method")
_FETCHING = "crawl crawled fetch fetched scrape scraped download downloaded capture captured retrieved".split()
DATE_NAMES = (
    "warc_date",
    *(f"{word}_{when}" for word in _FETCHING for when in ("at", "timestamp", "ts", "datetime", "time", "date", "on")),
    *(f"{when}_{word}" for word in _FETCHING for when in ("date", "last")),
    *("crawled", "fetched", "timestamp", "@timestamp"),
)
"""Those that say when a page was fetched. `date` is as often the day of its publication."""
_HTML_NAMES = ("html", "html_content", "content", "body", "raw_html")
CORPUS_NAMES = frozenset(("page_key", "text_hash"))
"""What `curate` writes has both."""
_HEADER_NAMES = tuple(name.replace("-", "_") for name in HEADERS)
_ROLE_NAMES = frozenset((*_HTML_NAMES, *STATUS_NAMES, *CORPUS_NAMES, *_HEADER_NAMES, "id", "url", "content_type"))


@dataclass(frozen=True)
class Roles:
    """Positions of columns in an input's batches. Names will not do: Parquet allows two columns to share one."""

    html: int
    id: int | None = None
    url: int | None = None
    content_type: int | None = None
    domain: int | None = None
    http_status: int | None = None
    robots: int | None = None
    """What `opt_outs.robots_lines` makes of the HTTP headers."""
    passed: tuple[int, ...] = ()
    """The columns that pass through."""
    headers: tuple[tuple[str, int], ...] = ()
    """A table's columns that hold such headers, if it has more than X-Robots-Tag."""

    def robots_of(self, batch: pa.RecordBatch) -> pa.Array | None:
        if not self.headers:
            return None if self.robots is None else batch.column(self.robots)
        rows = [defaultdict[str, list[str]](list) for _ in range(len(batch))]
        for name, at in self.headers:  # A number may be among them, and a string need not be UTF-8.
            column = batch.column(at) if holds_text(batch.column(at).type) else batch.column(at).cast(pa.string())
            for row, value in zip(rows, column.cast(pa.large_binary()).to_pylist(), strict=True):
                row[name] += value.decode(errors="replace").splitlines() if value else ()
        return pa.array([robots_lines(row.__getitem__) for row in rows], pa.string())


def find_roles(schema: pa.Schema, options: Options, where: str) -> Roles:
    columns = f"its columns are {', '.join(f'{field.name} ({field.type})' for field in schema) or 'none'}"

    def lacking(kind: str, wanted: str) -> UsageError:
        hint = suggestion(wanted, set(schema.names) - {wanted})
        return UsageError(f"{where} has no {kind} {wanted!r}; {columns}{hint}")

    def named(wanted: str | None, usual: str, text_only: bool) -> int | None:
        found = [i for i in _positions(schema, wanted or usual) if not text_only or holds_text(schema.types[i])]
        if wanted and not found:
            raise lacking("text column" if text_only else "column", wanted)
        return found[0] if found else None

    if not (candidates := html_candidates(schema, options)) and options.html_column:
        raise lacking("text column", options.html_column)
    if not candidates:
        raise UsageError(f"{where} has no column of HTML with a usual name; choose one with --html-column: {columns}")
    if len(candidates) > 1:
        choices = " or ".join(candidates)
        raise UsageError(f"the HTML in {where} could be {choices}; choose one with --html-column: {columns}")
    html = schema.names.index(candidates[0])
    id, url = named(options.id_column, "id", text_only=False), named(options.url_column, "url", text_only=True)
    if html in (id, url):
        raise UsageError(f"the column {candidates[0]!r} of {where} cannot be both the HTML and its id or URL")
    passed = tuple(index for index in range(len(schema)) if index not in (html, id, url))
    passed = tuple(index for index in passed if is_carried(schema.names[index], options))
    statuses = (index for name in STATUS_NAMES for index in _positions(schema, name))
    http_status = next((index for index in statuses if schema.types[index].num_fields == 0), None)
    content_type, robots = (named(None, name, text_only=True) for name in ("content_type", "x_robots_tag"))
    headers = tuple(
        (name, at) for name in HEADERS for at in _positions(schema, name) if not schema.types[at].num_fields
    )
    is_robots_alone = all(at == robots for _, at in headers)
    return Roles(html, id, url, content_type, None, http_status, robots, passed, () if is_robots_alone else headers)


def is_carried(name: str, options: Options) -> bool:
    """What `curate` needs to tell which row of a page counts is carried whatever the user chooses."""
    if options.carry is None:
        return True
    always = (*DATE_NAMES, *STATUS_NAMES, *METHOD_NAMES, *filter(None, [options.date_column]))
    return any(is_same_name(name, wanted) for wanted in (*options.carry, *always))


def is_needed(name: str, options: Options) -> bool:
    """Whether a column may have a role or pass through. A reader can leave out all others."""
    chosen = filter(None, (*_html_names(options), options.url_column, options.id_column))
    return is_carried(name, options) or _plain(name) in _ROLE_NAMES or _plain(name) in map(_plain, chosen)


def is_html_name(name: str, options: Options) -> bool:
    return _plain(name) in map(_plain, _html_names(options))


def is_vague_name(name: str) -> bool:
    """Comments and feeds have columns of these names too."""
    return _plain(name) in ("content", "body")


def is_same_name(name: str, wanted: str) -> bool:
    """A column may be called by its name in the input or in the output."""
    return bare_name(name) == bare_name(wanted)


@lru_cache(maxsize=4096)
def bare_name(name: str) -> str:
    """`crawledAt` is `crawled_at`."""
    return _plain(name).removeprefix("input_").replace("_", "")


def html_candidates(schema: pa.Schema, options: Options) -> list[str]:
    """Of the names that the user chose, the first counts. Of the usual ones, several leave a doubt."""
    positions = dict.fromkeys(at for name in _html_names(options) for at in _positions(schema, name))
    found = [field for field in map(schema.field, positions) if holds_text(field.type)]
    names = [field.name for field in found if field.type != pa.null()] or [field.name for field in found[:1]]
    return names[:1] if options.html_column else names


def _html_names(options: Options) -> Sequence[str]:
    """A column's own name may have a comma."""
    return (chosen, *filter(None, chosen.split(","))) if (chosen := options.html_column) else _HTML_NAMES


def _positions(schema: pa.Schema, name: str) -> list[int]:
    """The exact name first, then its other spellings."""
    names, wanted = schema.names, _plain(name)
    found = [index for index, other in enumerate(names) if name and _plain(other) == wanted]
    return sorted(found, key=lambda index: names[index] != name)


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def holds_text(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return holds_text(kind.value_type)
    return str(kind).removeprefix("large_").removesuffix("_view") in ("string", "binary", "null")
