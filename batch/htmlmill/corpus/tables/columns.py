"""The columns of a corpus: those of all its inputs, in types that hold every value, and those that can be derived."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

import pyarrow as pa

from htmlmill import __version__
from htmlmill.corpus.tables.deriving import DERIVED
from htmlmill.corpus.tables.inputs import Input, RowRange
from htmlmill.errors import UsageError
from htmlmill.output.footer import pack_schema, unpack_schema
from htmlmill.rows.casts import plain_field
from htmlmill.rows.columns import COLUMNS
from htmlmill.rows.schema import OWN_NAMES, page_field
from htmlmill.rows.widening import unify
from htmlmill.sources.fetches import find_field
from htmlmill.sources.value_facts import facts_of, with_facts
from htmlmill.values import suggestion

PAGE_KEY = pa.field("page_key", pa.string())
SPAN_COLUMNS = {"sections", "text_blocks"}
"""The columns that hold offsets into `text`."""


def own_field(name: str) -> pa.Field:
    return page_field(name) if name in COLUMNS else pa.field(name, pa.string())


def free_name(name: str, taken: Iterable[str]) -> str:
    """What a user's column is called once a column of ours has its name."""
    names = {other.lower() for other in taken}
    while name.lower() in names:
        name = f"input_{name}"
    return name


def with_one_schema(ranges: list[RowRange]) -> tuple[list[RowRange], pa.Schema]:
    """One schema for all the ranges, and the ranges as they are to be read for it.

    The schema depends on the ranges' order only for the order and the spelling of the inputs' own columns.
    """
    ranges = _without_page_key(ranges)
    sources: dict[str, str] = {}
    for row_range in ranges:
        sources.setdefault(row_range.columns, row_range.origins[0].name)
    columns = defaultdict[str, list[tuple[str, pa.Field]]](list, {name: [] for name in OWN_NAMES})
    for name in DERIVED if any(row_range.recipe for row_range in ranges) else ["text_hash"]:
        columns[name].append(("", page_field(name)))
    for packed, source in sources.items():
        for field in unpack_schema(packed):
            columns[field.name.lower()].append((source, field))
    schema = pa.schema(_common(fields) for fields in columns.values() if fields)
    # A finished output stores all its rows in these very types, so that any neighbours among them can be read as one.
    is_current = all(row_range.recipe and row_range.recipe.version == __version__ for row_range in ranges)
    is_one_output = len({(row_range.file.table, row_range.layout) for row_range in ranges}) == 1
    if len(sources) > 1 and is_current and is_one_output and not any(row_range.stored_as for row_range in ranges):
        packed = pack_schema(schema)
        ranges = [replace(row_range, columns=packed) for row_range in ranges]
    return ranges, pa.schema(plain_field(field) for field in schema if field.name != PAGE_KEY.name)


def chosen_columns(schema: pa.Schema, names: Collection[str] | None, with_html: bool) -> pa.Schema:
    """The columns of the corpus. `names` may ask for one that can be derived."""
    known = {field.name.lower(): field for field in with_derived(schema).append(PAGE_KEY)}
    for name in names or ():
        if name.lower() not in known:
            raise UsageError(f"columns: the rows have no column {name!r}{suggestion(name, known)}")
    names = [name for name in schema.names if with_html or name != "html_content"] if names is None else names
    wanted = {*map(str.lower, names), "text_hash", PAGE_KEY.name}
    return pa.schema(field for name, field in known.items() if name in wanted)


def check_date_column(name: str | None, schema: pa.Schema) -> None:
    if name and not find_field(schema, name):
        raise UsageError(f"date_column: the rows have no column {name!r}{suggestion(name, schema.names)}")


def check_texts(inputs: list[Input], consequence: str) -> None:
    for table in inputs:
        if any(row_range.count and "text" not in unpack_schema(row_range.columns).names for row_range in table.ranges):
            raise UsageError(f"{table.location} has no column `text`, so {consequence}; keep it with --columns")


def with_derived(schema: pa.Schema) -> pa.Schema:
    return pa.schema([*schema, *(page_field(name) for name in ("domain", *DERIVED) if name not in schema.names)])


def _without_page_key(ranges: list[RowRange]) -> list[RowRange]:
    """The ranges, with any column `page_key` of a crawl's own under another name."""
    schemas = {
        packed: unpack_schema(packed) for packed in {row_range.columns for row_range in ranges if row_range.recipe}
    }
    taken = {name for schema in schemas.values() for name in schema.names}

    def renamed(row_range: RowRange) -> RowRange:
        schema = schemas[row_range.columns]
        for index, name in enumerate(schema.names):
            if name.lower() == PAGE_KEY.name:
                field = schema.field(index).with_name(free_name(name, taken))
                stored_as = row_range.stored_as | {field.name: name}
                return replace(row_range, columns=pack_schema(schema.set(index, field)), stored_as=stored_as)
        return row_range

    if PAGE_KEY.name not in map(str.lower, taken):
        return ranges
    return [renamed(row_range) if row_range.recipe else row_range for row_range in ranges]


def _common(fields: list[tuple[str, pa.Field]]) -> pa.Field:
    try:
        return unify((source, pa.schema([field])) for source, field in fields).field(0)
    except UsageError:
        # `run` sends inputs whose types conflict to separate outputs. Here they must meet, which they can as text.
        loose = [(source, with_facts(field, replace(facts_of(field), inferred=True))) for source, field in fields]
    try:
        return unify((source, pa.schema([field])) for source, field in loose).field(0)
    except UsageError as error:
        conflict = str(error).rpartition("; ")[0]
        raise UsageError(f"{conflict}; convert one again without it (--carry), or curate them apart") from None
