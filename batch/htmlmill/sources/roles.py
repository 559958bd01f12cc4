"""Which input column is the page, its URL or its id, and which columns pass through."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.options import Options
from htmlmill.sources.fetches import (
    Fetches,
    decides_which_row_counts,
    facts_of,
    fetch_fields,
    find_field,
    is_opaque,
    may_tell_of_fetches,
)
from htmlmill.sources.fields import Field, bare_name, bare_path, holds_text, without_member
from htmlmill.sources.opt_outs import HEADERS
from htmlmill.values import suggestion

_HTML_NAMES = ("html", "html_content", "content", "body", "raw_html")
_HTML_PATHS = ("data.html", "data.raw_html", "response.html", "response.body")
"""Where the page is sought if no column has a usual name."""
CORPUS_NAMES = frozenset(("page_key", "text_hash"))
"""What `curate` writes has both."""
_ROLE_NAMES = frozenset(map(bare_name, (*CORPUS_NAMES, "id", "url")))
_STAND_INS = {"status": "http_status", "date": "fetched_at", "method": "http_method"}
"""The columns that pass through for these facts, in place of an object that does not."""


@dataclass(frozen=True)
class Flattening:
    """Gives each role a column of its own, for a table that has them inside objects or in several places."""

    html: Field
    id: Field | None
    url: Field | None
    fetch_fields: tuple[Field, ...]
    passed: tuple[int, ...]
    stand_ins: tuple[str, ...]

    def __call__(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        fetches = Fetches(batch, self.fetch_fields)
        urls = self.url.read(batch) if self.url else fetches.urls()
        ids = self.id.read(batch) if self.id else pa.nulls(len(batch))
        statuses = fetches.statuses(urls)
        columns = [self.html.read(batch), ids, urls, fetches.strings("content_type"), statuses, fetches.robots()]
        names = ["html", "id", "url", "content_type", "http_status", "robots"]
        fields = [pa.field(name, column.type) for name, column in zip(names, columns, strict=True)]
        if self.id and len(self.id.positions) == 1 and not self.id.keys:  # Its metadata says how it may be widened.
            fields[1] = batch.schema.field(self.id.positions[0])
        for position in self.passed:
            column = batch.column(position)
            if position == self.html.positions[0]:
                column = without_member(column, self.html.positions[1:])
            if column is not None:
                columns.append(column)
                fields.append(batch.schema.field(position).with_type(column.type))
        for fact in self.stand_ins:
            columns.append(statuses if fact == "status" else fetches.strings(fact))
            fields.append(pa.field(_STAND_INS[fact], columns[-1].type))
        return pa.RecordBatch.from_arrays(columns, schema=pa.schema(fields))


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
    flattening: Flattening | None = None
    """If it is set, the positions are those in the batches that it gives."""

    def flat(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        return self.flattening(batch) if self.flattening else batch

    def flat_schema(self, schema: pa.Schema) -> pa.Schema:
        return self.flat(pa.RecordBatch.from_pylist([], schema)).schema if self.flattening else schema


def find_roles(schema: pa.Schema, options: Options, where: str) -> Roles:
    columns = f"its columns are {', '.join(f'{field.name} ({field.type})' for field in schema) or 'none'}"

    def lacking(kind: str, wanted: str) -> UsageError:
        hint = suggestion(wanted, set(schema.names) - {wanted})
        return UsageError(f"{where} has no {kind} {wanted!r}; {columns}{hint}")

    def named(wanted: str | None, usual: str, text_only: bool) -> Field | None:
        found = [field for field in _fields(schema, wanted or usual) if not text_only or holds_text(field.type)]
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
    [(html_name, html)] = candidates.items()
    id, url = named(options.id_column, "id", text_only=False), named(options.url_column, "url", text_only=True)
    if html in (id, url):
        raise UsageError(f"the column {html_name!r} of {where} cannot be both the HTML and its id or URL")
    return _roles(schema, html, id, url, options)


def _roles(schema: pa.Schema, html: Field, id: Field | None, url: Field | None, options: Options) -> Roles:
    own = [field for field in (html, id, url) if field]
    taken = [field.positions[0] for field in own if _is_column(field)]
    fields = [field for field in fetch_fields(schema, taken) if field != html]
    if html.keys:  # The page cannot be taken out of a map or of an object that is stored as text.
        taken.append(html.positions[0])
    passed = tuple(at for at, name in enumerate(schema.names) if at not in taken and is_carried(name, options))
    facts = ("content_type", "status", "x-robots-tag")
    by_fact = [[field for field in fields if fact in facts_of(field)] for fact in facts]
    others = {"final_status", "final_url", "url", *HEADERS[1:]}
    is_flat = (
        all(_is_column(field) and not is_opaque(field) for field in fields)
        and all(map(_is_column, own))
        and all(len(alike) <= 1 for alike in by_fact)
        and all(holds_text(field.type) for field in by_fact[0] + by_fact[2])
        and all(others.isdisjoint(facts_of(field)) for field in fields)
    )
    if is_flat:
        content_type, status, robots = (alike[0].positions[0] if alike else None for alike in by_fact)
        id_at, url_at = (field.positions[0] if field else None for field in (id, url))
        return Roles(html.positions[0], id_at, url_at, content_type, None, status, robots, passed)
    left_behind = {fact for field in fields if field.positions[0] not in passed for fact in facts_of(field)}
    if left_behind & {"final_status", "final_url"}:
        left_behind.add("status")
    stand_ins = tuple(fact for fact in _STAND_INS if fact in left_behind)
    flattening = Flattening(html, id, url, tuple(fields), passed, stand_ins)
    roles = Roles(html=0, id=1 if id else None, url=2, content_type=3, http_status=4, robots=5, flattening=flattening)
    return replace(roles, passed=tuple(range(6, len(roles.flat_schema(schema)))))


def _is_column(field: Field) -> bool:
    return len(field.positions) == 1 and not field.keys


def is_carried(name: str, options: Options) -> bool:
    """Whether a column passes through. Those that `curate` needs to choose a page's current row always do."""
    if options.carry is None or decides_which_row_counts(name):
        return True
    is_date = options.date_column is not None and leads_to(name, options.date_column)
    return is_date or bare_path(name) in map(bare_path, options.carry)


def is_needed(name: str, options: Options) -> bool:
    """Whether a column may have a role or pass through. A reader can leave out all others."""
    if is_carried(name, options) or may_tell_of_fetches(name) or bare_name(name) in _ROLE_NAMES:
        return True
    chosen = filter(None, (*_html_names(options), options.url_column, options.id_column))
    return any(leads_to(name, wanted) for wanted in chosen)


def leads_to(name: str, wanted: str) -> bool:
    """Whether a column is the one with the wanted name, or the object that a wanted path starts in."""
    return bare_path(wanted)[: len(bare_path(name))] == bare_path(name)


def is_html_name(name: str, options: Options) -> bool:
    return _spelled_freely(name) in map(_spelled_freely, _html_names(options))


def is_vague_name(name: str) -> bool:
    """Whether a column is named `content` or `body`, as those of comments and feeds are too."""
    return bare_path(name)[-1] in ("content", "body")


def html_candidates(schema: pa.Schema, options: Options) -> dict[str, Field]:
    """The fields that may hold the page, by name.

    Of the names that the user chose, the first counts. Of the usual ones, several may be returned.
    """
    found = {
        schema.names[field.positions[0]] if _is_column(field) else name: field
        for name in _html_names(options)
        for field in _fields(schema, name)
        if holds_text(field.type)
    }
    if options.html_column:
        return dict(list((_with_values(found) or found).items())[:1])
    if not found:
        nested = ((path, find_field(schema, path)) for path in _HTML_PATHS)
        inside = [(path, field) for path, field in nested if field and holds_text(field.type) and not field.keys]
        return dict(inside[:1])
    # Firecrawl's `rawHtml` is the page only where there is no `html`, and it is not spelled like any other.
    filled = _with_values(found)
    usual = {name: field for name, field in filled.items() if _plain(name) in _HTML_NAMES}
    return usual or filled or dict(list(found.items())[:1])


def _with_values(fields: dict[str, Field]) -> dict[str, Field]:
    return {name: field for name, field in fields.items() if field.type != pa.null()}


def _html_names(options: Options) -> Sequence[str]:
    """The names to look for: the usual ones, or --html-column both whole and split, since a name may have a comma."""
    chosen = options.html_column
    return (chosen, *filter(None, chosen.split(","))) if chosen else _HTML_NAMES


def _fields(schema: pa.Schema, name: str) -> list[Field]:
    """The column with this very name first, then its other spellings, and else what the name leads to as a path."""
    names = schema.names
    found = [at for at, other in enumerate(names) if name and _spelled_freely(other) == _spelled_freely(name)]
    found.sort(key=lambda at: (names[at] != name, _plain(names[at]) != _plain(name)))
    if found or len(bare_path(name)) == 1:
        return [Field(bare_path(names[at]), (at,), schema.types[at]) for at in found]
    return list(filter(None, [find_field(schema, name)]))


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def _spelled_freely(name: str) -> str:
    """A name without case and separators. `rawHtml` is `raw_html`, but MongoDB's `_id` is not `id`."""
    plain = _plain(name)
    return plain[:1] + plain[1:].replace("_", "")
