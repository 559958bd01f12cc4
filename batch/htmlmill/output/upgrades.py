"""Turns what earlier releases stored into today's form as it is read. No other file knows of those releases."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

import pyarrow as pa

from htmlmill.output.footer import Footer, pack_schema, unpack_schema
from htmlmill.rows.robots import directives
from htmlmill.rows.schema import output_names
from htmlmill.sources.parquet_rows import ANY_FOOTER
from htmlmill.sources.value_facts import ValueFacts, facts_of, with_facts
from htmlmill.urls.secrets import without_secrets

FOOTER_LIMITS = ANY_FOOTER
"""Arrow's limits for reading a footer. Release 0.1.0 could write one that is past the usual limit."""


def add_missing_keys(shard: dict[str, Any]) -> dict[str, Any]:
    """Mends a footer's JSON. Release 0.1.0 had no version for its rows, no digests and no kinds of page, and 0.2.0
    kept the secrets in the URLs of `gone`.
    """
    if "rows" not in shard["recipe"]:
        shard["recipe"]["rows"] = shard["recipe"]["version"]
        shard["contents"] = [("", shard["serial"], "")] * len(shard["files"])
    if shard.get("usable") is None:
        shard["usable"] = shard["counts"].get("status", {}).get("ok", 0)
    if shard["recipe"]["version"] == "0.2.0":
        gone = [[without_secrets(url, may_lack_scheme=True), *rest] for url, *rest in shard["gone"]]
        if gone != shard["gone"]:  # With no layout, the next run writes it again.
            shard["gone"], shard["layout"] = gone, ""
    return shard


def upgrade_footers(footers: list[Footer], stored: pa.Schema) -> None:
    """Brings older footers up to date, in place. `stored` is the schema of the file that holds their rows."""
    names = frozenset(name.lower() for name in stored.names)
    for footer in footers:
        if converted := footer.run.get("converted"):  # Before 0.4.0, no more was noted of when a file was read.
            read = int(converted + 1) * 10**9
            footer.files = [record._replace(first_read=record.first_read or read) for record in footer.files]
        if footer.recipe.rows == "0.1.0":
            footer.columns = _with_facts_from_widening(footer.columns, stored)
        footer.columns, footer.stored_as = _without_clashes(_without_lost_columns(footer.columns, names))


def unrecorded_problems(footers: list[Footer]) -> dict[str, str]:
    """The problems in the footers of release 0.1.0.

    That release did not record in a single file how its run had ended.
    """
    return {
        name: problem
        for footer in footers
        if footer.recipe.rows == "0.1.0"
        for name, problem in footer.problems.items()
    }


def converted_at(footer: Footer, file_time: float) -> float:
    """When a shard's rows were made, in seconds. Release 0.1.0 did not record that, so there its file's time counts."""
    return footer.run.get("converted", file_time)


def upgraded_rows(rows: pa.RecordBatch, release: str) -> pa.RecordBatch:
    """Mends the column `robots`.

    Release 0.2.0 left `none` as it was, and took what followed `crawl-delay:10` for a crawler's directives.
    """
    if release != "0.2.0" or "robots" not in rows.schema.names or (robots := rows["robots"]).null_count == len(robots):
        return rows
    lines = (
        "\n".join(re.sub(r"^crawl-delay:(?=\D)", "", word) for word in words or ()) for words in robots.to_pylist()
    )
    mended = pa.array(map(directives, lines), robots.type)
    return rows.set_column(rows.schema.get_field_index("robots"), "robots", mended)


def with_plain_integers(stored: pa.Array, own: pa.DataType) -> pa.Array:
    """Respells integers that are stored as text. Release 0.1.0 wrote those that had been doubles as 1.5e+11."""
    if not pa.types.is_integer(own) or stored.type not in (pa.string(), pa.large_string()):
        return stored
    return pa.array([text and str(int(Decimal(text))) for text in stored.to_pylist()], stored.type)


def _with_facts_from_widening(columns: str, stored: pa.Schema) -> str:
    """The packed schema, with what the stored types show of its values.

    Release 0.1.0 did not record which integers fit a double. Those that it stored as doubles do.
    """
    kinds = {column.name.lower(): column.type for column in stored}

    def with_known_facts(own: pa.Field) -> pa.Field:
        kind = kinds.get(own.name.lower(), own.type)
        was_widened = kind != own.type and any(word in str(kind) for word in ("double", "timestamp[ns"))
        return with_facts(own, ValueFacts(facts_of(own).inferred, wide=())) if was_widened else own

    return pack_schema(pa.schema(map(with_known_facts, unpack_schema(columns))))


@lru_cache(maxsize=256)
def _without_lost_columns(columns: str, stored: frozenset[str]) -> str:
    """The packed schema without the columns that the file lacks.

    Releases 0.1.0 and 0.2.0 could store a shard without a column that its footer names. Its rows version is not
    today's, so it is made again if its source is there. Otherwise the column is null.
    """
    schema = unpack_schema(columns)
    present = [field for field in schema if field.name.lower() in stored]
    return columns if len(present) == len(schema) else pack_schema(pa.schema(present))


@lru_cache(maxsize=256)
def _without_clashes(columns: str) -> tuple[str, dict[str, str]]:
    """The packed schema with clashing columns renamed, and their stored names by their new ones.

    An input's column that passed through keeps its values when a later release takes its name for its own.
    """
    schema = unpack_schema(columns)
    own = schema.names.index("source") + 1
    names = [*schema.names[:own], *output_names(schema.names[own:])]
    changed = {new: old for new, old in zip(names, schema.names, strict=True) if new != old}
    if changed:
        columns = pack_schema(pa.schema(map(pa.Field.with_name, schema, names)))
    return columns, changed
