"""The columns of a corpus: those of all its rows, in types that hold every input's values, and `page_key`."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

import pyarrow as pa
from pyarrow import types

from htmlmill.curate.old_rows import DERIVED
from htmlmill.errors import UsageError
from htmlmill.output.footer import Footer, pack_schema, unpack_schema
from htmlmill.rows.casts import plain_type
from htmlmill.rows.schema import OWN_NAMES, page_field
from htmlmill.rows.widening import unify
from htmlmill.sources.value_facts import facts_of, with_facts

PAGE_KEY = pa.field("page_key", pa.string())


def free_name(name: str, taken: Iterable[str]) -> str:
    """What a user's column is called once a column of ours has its name."""
    names = {it.lower() for it in taken}
    while name.lower() in names:
        name = f"input_{name}"
    return name


def without_page_key(footers: list[Footer]) -> list[Footer]:
    """Footers in which an input's own `page_key` has another name."""
    schemas = {packed: unpack_schema(packed) for packed in {footer.columns for footer in footers}}
    taken = {name for schema in schemas.values() for name in schema.names}

    def renamed(footer: Footer) -> Footer:
        schema = schemas[footer.columns]
        for index, name in enumerate(schema.names):
            if name.lower() == PAGE_KEY.name:
                field = schema.field(index).with_name(free_name(name, taken))
                stored_as = footer.stored_as | {field.name: name}
                return replace(footer, columns=pack_schema(schema.set(index, field)), stored_as=stored_as)
        return footer

    return list(map(renamed, footers))


def rows_schema(footers: Collection[Footer]) -> pa.Schema:
    """It depends on the order of the footers only for the order and the spelling of the inputs' own columns."""
    sources: dict[str, str] = {}
    for footer in footers:
        sources.setdefault(footer.columns, footer.first_name)
    columns = defaultdict[str, list[tuple[str, pa.Field]]](list, {name: [] for name in OWN_NAMES})
    for name in DERIVED:
        columns[name].append(("", page_field(name)))
    for packed, source in sources.items():
        for field in unpack_schema(packed):
            columns[field.name.lower()].append((source, field))
    return pa.schema(plain_field(_common(fields)) for fields in columns.values() if fields)


def plain_field(field: pa.Field) -> pa.Field:
    """Arrow cannot pick rows from views, and a dictionary would bring the values of dropped rows along."""
    kind = plain_type(field.type)
    if types.is_struct(kind):
        kind = pa.struct(map(plain_field, kind))
    elif types.is_map(kind):
        kind = pa.map_(plain_field(kind.key_field).type, plain_field(kind.item_field).type)
    elif types.is_list(kind) or types.is_large_list(kind):
        kind = (pa.list_ if types.is_list(kind) else pa.large_list)(plain_field(kind.value_field).type)
    return pa.field(field.name, kind)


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
