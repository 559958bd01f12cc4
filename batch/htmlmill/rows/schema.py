"""The Arrow schema of rows: `id`, the page's columns, `source`, and the input's columns that pass through."""

from collections.abc import Iterable
from functools import cache

import pyarrow as pa

from htmlmill.options import Options
from htmlmill.rows.columns import COLUMNS, ColumnType, column_names
from htmlmill.sources.fetches import Fetches, fetch_fields
from htmlmill.sources.fields import Field
from htmlmill.sources.roles import Roles

OWN_NAMES = ("id", *COLUMNS, "source")


def page_schema(options: Options) -> pa.Schema:
    return pa.schema(map(page_field, column_names(options)))


@cache
def page_field(name: str) -> pa.Field:
    return pa.field(name, _arrow_type(COLUMNS[name].type))


def row_schema(schema: pa.Schema, roles: Roles, options: Options, constants: Iterable[pa.Field] = ()) -> pa.Schema:
    """The schema of the rows that come from an input with this schema, and with these further columns."""
    schema = roles.flat_schema(schema)
    id = pa.field("id", pa.string()) if roles.id is None else schema.field(roles.id).with_name("id")
    passed = [*map(schema.field, roles.passed), *constants]
    renamed = map(pa.Field.with_name, passed, output_names([field.name for field in passed]))
    fields = [id, *page_schema(options), pa.field("source", pa.string()), *renamed]
    return pa.schema(field.with_nullable(True) for field in fields)


def crawl_fields(schema: pa.Schema) -> list[Field]:
    """Of stored rows, the fields that passed through and tell of their fetches."""
    return fetch_fields(schema, [position for position, name in enumerate(schema.names) if name in OWN_NAMES])


def crawl_columns(schema: pa.Schema) -> list[pa.Field]:
    """The columns that hold those fields."""
    return [schema.field(at) for at in dict.fromkeys(field.positions[0] for field in crawl_fields(schema))]


def output_names(names: list[str]) -> list[str]:
    """A name that clashes gets `input_` in front. DuckDB and Spark ignore letter case, so `Title` clashes too."""
    taken, given = set(OWN_NAMES), {name.lower() for name in names}
    result = []
    for name in names:
        new = name
        while new.lower() in taken or (new != name and new.lower() in given):
            new = f"input_{new}"
        taken.add(new.lower())
        result.append(new)
    return result


def http_statuses(rows: pa.RecordBatch) -> pa.Array:
    """Of stored rows, as the columns that passed through give them."""
    return Fetches(rows, crawl_fields(rows.schema)).statuses(rows["url"])


def _arrow_type(kind: ColumnType) -> pa.DataType:
    if isinstance(kind, dict):
        return pa.struct({name: _arrow_type(member) for name, member in kind.items()})
    return pa.list_(_arrow_type(kind[0])) if isinstance(kind, list) else pa.type_for_alias(kind)
