"""`--where`: checks a condition before any work, and drops the rows that do not meet it."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.database import Database, database
from htmlmill.corpus.engine.rows import Ledger, Rows
from htmlmill.corpus.engine.steps import Action, Notes, Step
from htmlmill.corpus.history.current import IS_TIMED_BY_FILE, LAST_FETCHED
from htmlmill.corpus.tables.columns import PAGE_KEY, with_derived
from htmlmill.corpus.tables.parts import ORIGIN, by_origin
from htmlmill.errors import UsageError
from htmlmill.terminal import counted
from htmlmill.values import suggestion

_MANY_NULLS = 0.1
_LAST_FETCHED = pa.field("last_fetched", pa.timestamp("us", "UTC"))
_STORED_ROBOTS = "robots as stored"
_ROW_FUNCTIONS = ("unnest", "range", "generate_series", "json_each", "json_tree")
_QUOTED = re.compile(r"['\"].*['\"]", re.S)

SchemaNow = Callable[[Ledger], pa.Schema | None]
"""Gives the rows' columns by the time of the step, which users' own steps may add to. None if no row is left."""


def drop_unless(conditions: Sequence[str], schema_now: SchemaNow) -> Step:
    """A step that drops the rows that do not meet all conditions."""
    actions = partial(_actions, conditions, schema_now)
    return Step(actions, reads=(ORIGIN, LAST_FETCHED, IS_TIMED_BY_FILE), summarize=_summarize)


def check_conditions(conditions: Sequence[str], schema: pa.Schema | None) -> None:
    """Raises UsageError for a wrong condition. Without the rows' columns, only its syntax is checked."""
    for where in conditions:
        if schema is not None:
            _Condition.checked(where, schema)
        else:
            with database() as own:
                _parsed(own, f"SELECT 1 WHERE {where}")


def _actions(conditions: Sequence[str], schema_now: SchemaNow, ledger: Ledger) -> list[Action]:
    schema = schema_now(ledger)
    return [] if schema is None else [_Condition.checked(where, schema) for where in conditions]


def _summarize(ledger: Ledger) -> Notes:
    notes = Notes()
    for condition, nulls in ledger.counts["where_nulls"].items():
        total = ledger.counts["where_rows"][condition]
        if nulls > _MANY_NULLS * total:
            what = f"--where {condition!r} is null for {nulls:,} of {counted(total, 'row')}, and those go"
            remedy = "write coalesce(..., true) to keep them, or coalesce(..., false) if that is meant"
            notes.warnings.append(f"{what}; {remedy}")
    return notes


@dataclass(frozen=True)
class _Condition:
    written: str
    sql: str
    """A query that gives the condition's value for each row of `batch`."""
    columns: pa.Schema
    """The columns of the rows that it reads."""

    @classmethod
    def checked(cls, where: str, schema: pa.Schema) -> "_Condition":
        schema = with_derived(schema).append(PAGE_KEY)
        with database() as own:
            # Without brackets it must parse too, or it could close them and go on with more than a condition.
            _parsed(own, f"SELECT 1 WHERE {where}")
            bracketed = f"(\n{where}\n)"  # The line ends keep a closing comment from taking the bracket.
            tree = _parsed(own, f"SELECT {bracketed} FROM batch")
            nodes = list(_nodes(tree["statements"][0]["node"]["select_list"]))
            _check_row_by_row(nodes)
            columns = _columns_named(nodes, schema)
            _keep_null_checks(nodes)
            sql = own.query("SELECT json_deserialize_sql($1::JSON)", json.dumps(tree))[0][0].as_py()
            empty = _as_seen(columns.empty_table(), pa.array([], pa.int64()))
            try:
                own.query(f"SELECT 1 FROM batch WHERE {bracketed}", batch=empty)
                kinds = own.query(sql).schema.types
            except duckdb.Error as error:
                raise UsageError(f"where: {_reason(error, schema)}") from None
        if kinds != [pa.bool_()]:
            raise UsageError(f'where: expected a condition such as "text_words >= 50", but this gives {kinds[0]}')
        return cls(where, sql, columns)

    def __call__(self, rows: Rows) -> None:
        """Drops the rows that do not meet it.

        The user's SQL runs in a database of its own, which has nothing but the rows.
        """
        if not len(rows):
            return
        # A file that was touched or copied makes its undated rows no newer, but is no reason to let them expire.
        touched = pc.if_else(rows[IS_TIMED_BY_FILE], by_origin(rows, "mtime"), None)
        times, values = pc.max_element_wise(rows[LAST_FETCHED], touched), list[pa.Array]()
        with database(rows.data.scratch.spill_folder) as own:
            for batch in rows.batches(self.columns):
                done = sum(map(len, values))
                seen = _as_seen(pa.Table.from_batches([batch]), times.slice(done, len(batch)))
                values.append(self._values(own, seen))
        holds = pa.concat_arrays(values)
        rows.count("where_rows", {self.written: len(rows)})
        rows.count("where_nulls", {self.written: holds.null_count})
        rows.where(pc.invert(holds.fill_null(False))).drop("where")

    def _values(self, own: Database, rows: pa.Table) -> pa.Array:
        try:
            return own.query(f'{self.sql} ORDER BY "place in batch"', batch=rows)[0].combine_chunks()
        except duckdb.Error as error:  # It quotes the row's value, which may be a URL with a password.
            reason = _QUOTED.sub("'...'", str(error).partition("\n\nLINE ")[0]).partition("\n")[0]
            raise UsageError(f"where: it fails on a row ({reason}); try(...) around it drops such rows") from None


def _as_seen(rows: pa.Table, times: pa.Array) -> pa.Table:
    """The rows as a condition sees them, with `last_fetched` and their place.

    A page without directives has an empty list, so that `not list_contains(robots, ...)` is true of it.
    """
    if "robots" in rows.column_names:
        robots = rows["robots"]
        rows = rows.drop_columns("robots").append_column("robots", robots.fill_null([]))
        rows = rows.append_column(_STORED_ROBOTS, robots)
    if _LAST_FETCHED.name not in map(str.lower, rows.column_names):
        rows = rows.append_column(_LAST_FETCHED, pc.divide(times, 1000).cast(_LAST_FETCHED.type))
    return rows.append_column("place in batch", pa.arange(0, len(rows)))  # A subquery may change the rows' order.


def _keep_null_checks(nodes: list[dict[str, Any]]) -> None:
    """Points null checks of `robots` at the stored column, so that `robots is null` still finds pages with none."""
    for node in nodes:
        if node.get("type") in ("OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL"):
            for child in node["children"]:
                if [name.lower() for name in child.get("column_names", ())] == ["robots"]:
                    child["column_names"] = [_STORED_ROBOTS]


def _columns_named(nodes: list[dict[str, Any]], schema: pa.Schema) -> pa.Schema:
    """The columns that a condition may read. DuckDB parses the column in `title.lower()` as the function's schema."""
    names = {
        name.lower()
        for node in nodes
        for name in [*node.get("column_names", ()), node.get("schema"), node.get("catalog")]
        if name
    }
    reads_all = "batch" in names or any(node.get("class") in ("STAR", "POSITIONAL_REFERENCE") for node in nodes)
    return pa.schema(field for field in schema if reads_all or field.name.lower() in names | {PAGE_KEY.name})


def _check_row_by_row(nodes: list[dict[str, Any]]) -> None:
    """Refuses subqueries that read a table.

    A condition sees a few rows at a time, so one that looked at the others would be wrong.
    """
    named_queries = [entry for node in nodes for entry in node.get("cte_map", {}).get("map", ())]
    own_tables = {entry["key"].lower() for entry in named_queries} - {"batch"}
    for node in nodes:
        is_table = node.get("type") == "BASE_TABLE" and node["table_name"].lower() not in own_tables
        is_function = node.get("type") == "TABLE_FUNCTION" and node["function"]["function_name"] not in _ROW_FUNCTIONS
        if is_table or is_function:
            advice = "work it out beforehand, or filter the corpus with your own SQL and curate that"
            raise UsageError(f"where: a condition is about one row, so a subquery cannot read a table; {advice}")


def _parsed(own: Database, query: str) -> Any:
    tree = json.loads(own.query("SELECT json_serialize_sql($1::TEXT)::TEXT", query)[0][0].as_py())
    if tree["error"] or len(tree["statements"]) != 1:
        raise UsageError(f"where: expected one SQL condition; {tree.get('error_message', 'this is more')}")
    return tree


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    waiting = [tree]
    while waiting:
        if isinstance(node := waiting.pop(), dict):
            yield node
            waiting += node.values()
        elif isinstance(node, list):
            waiting += node


def _reason(error: duckdb.Error, schema: pa.Schema) -> str:
    if missing := re.search(r'Referenced column "(.*?)" .*not found', str(error)):
        hint = suggestion(missing[1], [*schema.names, _LAST_FETCHED.name]) or "; text goes in single quotes"
        return f"the rows have no column {missing[1]!r}{hint}"
    return str(error).partition("\n")[0]
