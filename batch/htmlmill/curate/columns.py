"""The columns of a corpus: those of all its inputs, in types that hold every value, and those that can be derived."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill import __version__
from htmlmill.curate.inputs import Input, RowRange
from htmlmill.errors import UsageError
from htmlmill.output.footer import pack_schema, unpack_schema
from htmlmill.rows.batch import convert_batch
from htmlmill.rows.casts import plain_field
from htmlmill.rows.columns import COLUMNS, FROM_TEXT
from htmlmill.rows.schema import OWN_NAMES, page_field
from htmlmill.rows.widening import unify
from htmlmill.sources.roles import STATUS_NAMES, bare_name
from htmlmill.sources.value_facts import facts_of, with_facts
from htmlmill.urls.hosts import domain_of
from htmlmill.values import suggestion

PAGE_KEY = pa.field("page_key", pa.string())
_FROM_PAGE = ("page_kind", "robots")
DERIVED = (*FROM_TEXT, *_FROM_PAGE)
_ANY_PAGE = "<p>A page that was not kept."


def own_field(name: str) -> pa.Field:
    return page_field(name) if name in COLUMNS else pa.field(name, pa.string())


def free_name(name: str, taken: Iterable[str]) -> str:
    """What a user's column is called once a column of ours has its name."""
    names = {it.lower() for it in taken}
    while name.lower() in names:
        name = f"input_{name}"
    return name


def passed_fields(schema: pa.Schema, names: Iterable[str], nested: bool = False) -> list[pa.Field]:
    """The crawl's columns with these names, in the names' order. `nested` admits lists and the like."""
    passed = defaultdict(list)
    for field in schema:
        if field.name not in OWN_NAMES and field.type.num_fields <= nested:
            passed[bare_name(field.name)].append(field)
    return [field for name in names for field in passed.get(bare_name(name), ())]


def with_one_schema(ranges: list[RowRange]) -> tuple[list[RowRange], pa.Schema]:
    """The schema depends on the ranges' order only for the order and the spelling of the inputs' own columns."""
    ranges = _without_page_key(ranges)
    sources: dict[str, str] = {}
    for row_range in ranges:
        sources.setdefault(row_range.columns, row_range.origins[0].name)
    columns = defaultdict[str, list[tuple[str, pa.Field]]](list, {name: [] for name in OWN_NAMES})
    for name in DERIVED if any(it.recipe for it in ranges) else ["text_hash"]:
        columns[name].append(("", page_field(name)))
    for packed, source in sources.items():
        for field in unpack_schema(packed):
            columns[field.name.lower()].append((source, field))
    schema = pa.schema(_common(fields) for fields in columns.values() if fields)
    # One output stores all its rows in these very types, so that any neighbours among them can be read as one.
    kinds = {(it.file.table, it.recipe and it.recipe.version, bool(it.stored_as)) for it in ranges}
    if len(sources) > 1 and [kind[1:] for kind in kinds] == [(__version__, False)]:
        packed = pack_schema(schema)
        ranges = [replace(row_range, columns=packed) for row_range in ranges]
    return ranges, pa.schema(plain_field(field) for field in schema if field.name != PAGE_KEY.name)


def chosen_columns(schema: pa.Schema, names: Collection[str] | None, with_html: bool) -> pa.Schema:
    """Those of the corpus. `names` may ask for one that can be derived."""
    known = {field.name.lower(): field for field in with_derived(schema).append(PAGE_KEY)}
    for name in names or ():
        if name.lower() not in known:
            raise UsageError(f"columns: the rows have no column {name!r}{suggestion(name, known)}")
    names = [it for it in schema.names if with_html or it != "html_content"] if names is None else names
    wanted = {*map(str.lower, names), "text_hash", PAGE_KEY.name}
    return pa.schema(field for name, field in known.items() if name in wanted)


def check_texts(inputs: list[Input], consequence: str) -> None:
    for table in inputs:
        if any(it.count and "text" not in unpack_schema(it.columns).names for it in table.ranges):
            raise UsageError(f"{table.location} has no column `text`, so {consequence}; keep it with --columns")


def with_derived(schema: pa.Schema) -> pa.Schema:
    return pa.schema([*schema, *(page_field(name) for name in ("domain", *DERIVED) if name not in schema.names)])


def derived(names: Collection[str], own: pa.Schema, read: Callable[[pa.Schema], pa.RecordBatch]) -> dict[str, pa.Array]:
    """Of the named columns, those that rows with the columns `own` lack, made by the steps of `run`."""
    columns: dict[str, pa.Array] = {}
    lacking = set(names) - set(own.names)
    if lacking & FROM_TEXT.keys() and "text" in own.names:
        columns |= from_text(read(pa.schema([page_field("text")]))["text"], lacking & FROM_TEXT.keys())
    if "domain" in lacking and "url" in own.names:
        urls = read(pa.schema([page_field("url")]))["url"].to_pylist()
        columns["domain"] = pa.array(map(domain_of, urls), pa.string())
    if lacking & set(_FROM_PAGE):
        columns |= {name: it for name, it in _from_page(own, read).items() if name in lacking}
    return columns


def from_text(texts: pa.Array, names: Iterable[str]) -> dict[str, pa.Array]:
    raw = texts.cast(pa.binary()).to_pylist()
    return {name: pa.array(FROM_TEXT[name](raw), page_field(name).type) for name in names}


def _from_page(own: pa.Schema, read: Callable[[pa.Schema], pa.RecordBatch]) -> dict[str, pa.Array]:
    """The page is converted again. Where it was not kept, its HTTP status and headers still have their say."""
    roles = {"http_status": passed_fields(own, STATUS_NAMES), "x_robots_tag": passed_fields(own, ["x_robots_tag"])}
    hints = {role: plain_field(fields[0]) for role, fields in roles.items() if fields}
    if not hints and "html_content" not in own.names:
        return {}
    batch = read(pa.schema([*map(page_field, ("url", "html_content", "text")), *hints.values()]))
    stand_in = pc.if_else(batch["text"].is_valid(), _ANY_PAGE, pa.scalar(None, pa.string()))
    pages = {"html": pc.coalesce(batch["html_content"], stand_in), "url": batch["url"]}
    pages |= {role: batch[field.name] for role, field in hints.items()}
    rows = convert_batch(pa.record_batch(pages), html=False, max_page_bytes="1GiB")
    return {name: rows[name] for name in _FROM_PAGE}


def _without_page_key(ranges: list[RowRange]) -> list[RowRange]:
    """A crawl's own column `page_key` gets another name."""
    schemas = {packed: unpack_schema(packed) for packed in {it.columns for it in ranges if it.recipe}}
    taken = {name for schema in schemas.values() for name in schema.names}

    def renamed(row_range: RowRange) -> RowRange:
        for index, name in enumerate((schema := schemas[row_range.columns]).names):
            if name.lower() == PAGE_KEY.name:
                field = schema.field(index).with_name(free_name(name, taken))
                stored_as = row_range.stored_as | {field.name: name}
                return replace(row_range, columns=pack_schema(schema.set(index, field)), stored_as=stored_as)
        return row_range

    if PAGE_KEY.name not in map(str.lower, taken):
        return ranges
    return [renamed(it) if it.recipe else it for it in ranges]


def _common(fields: list[tuple[str, pa.Field]]) -> pa.Field:
    try:
        return unify((source, pa.schema([field])) for source, field in fields).field(0)
    except UsageError:
        # `run` sends inputs whose types conflict to separate outputs. Here they must meet, which they can as text.
        loose = [(source, with_facts(it, replace(facts_of(it), inferred=True))) for source, it in fields]
    try:
        return unify((source, pa.schema([field])) for source, field in loose).field(0)
    except UsageError as error:
        conflict = str(error).rpartition("; ")[0]
        raise UsageError(f"{conflict}; convert one again without it (--carry), or curate them apart") from None
