"""`--languages` and `--where`: checks them before any work, and applies the second."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.database import Database, database
from htmlmill.curate.reading import Part, with_picks
from htmlmill.curate.schema import PAGE_KEY
from htmlmill.curate.workspace import Workspace
from htmlmill.errors import UsageError
from htmlmill.rows.derived import _pycld2
from htmlmill.rows.derived.language import ISO_CODES
from htmlmill.values import suggestion

_QUOTED = re.compile(r"['\"].*['\"]", re.S)


def check_languages(codes: tuple[str, ...]) -> None:
    """A code that no row can have would drop a language without a word."""
    names = {name.lower(): ISO_CODES.get(code, code) for name, code in _pycld2.LANGUAGES}
    known = {names[name.lower()] or "und" for name in _pycld2.DETECTED_LANGUAGES}
    for code in sorted(set(codes) - known - {"und"}):
        meant = names.get(code) or ISO_CODES.get(code) or {"nb": "no"}.get(code) or re.split("[-_]", code)[0]
        hint = suggestion(meant, [meant] if meant in known else [])
        raise UsageError(f"languages: no text_language is {code!r}, as codes are ISO 639-1 such as en or de{hint}")


@dataclass(frozen=True)
class Condition:
    sql: str
    columns: pa.Schema
    """Those of the rows that it reads."""

    @classmethod
    def checked(cls, where: str, schema: pa.Schema) -> "Condition":
        sql = f"(\n{where}\n)"  # The line ends keep a closing comment from taking the bracket.
        with database() as own:
            # Without brackets it must parse too, or it could close them and go on with more than a condition.
            trees = [_parsed(own, f"SELECT 1 WHERE {it}") for it in (where, sql)]
            nodes = list(_nodes(trees))
            names = {name.lower() for node in nodes for name in node.get("column_names", ())}
            reads_all = "batch" in names or any(it.get("class") in ("STAR", "POSITIONAL_REFERENCE") for it in nodes)
            columns = pa.schema(field for field in schema if reads_all or field.name.lower() in names)
            empty = columns.append(PAGE_KEY).empty_table()
            try:
                own.query(f"SELECT 1 FROM batch WHERE {sql}", batch=empty)
                kinds = own.query(f"SELECT {sql} FROM batch").schema.types
            except duckdb.Error as error:
                raise UsageError(f"where: {_reason(error, schema)}") from None
        if set(kinds) != {pa.bool_()}:
            raise UsageError(f'where: expected a condition such as "text_words >= 50", but this gives {kinds[0]}')
        return cls(sql, columns)

    def drop_others(self, space: Workspace) -> None:
        """The user's SQL runs in a database of its own, which has nothing but the rows."""
        width = len(self.columns) + 1

        def batches(part: Part) -> Iterator[pa.RecordBatch]:
            return with_picks(part, self.columns, "page_key", "n", "stretch")

        selection = space.select("remaining", "stretch", "page_key")
        with database() as own, space.dropping(), space.scan("applying --where", selection, batches) as tables:
            for table in tables:
                fails = pc.invert(self._holds(own, table.select(range(width))))
                gone = table.select(range(width - 1, width + 2)).filter(fails)
                space.database.run(
                    "INSERT INTO going SELECT n, stretch, page_key, 'where', NULL FROM batch", batch=gone
                )

    def _holds(self, own: Database, rows: pa.Table) -> pa.ChunkedArray:
        try:
            return own.query(f"SELECT CASE WHEN {self.sql} THEN true ELSE false END FROM batch", batch=rows)[0]
        except duckdb.Error as error:  # It quotes the row's value, which may be a URL with a password.
            reason = _QUOTED.sub("'...'", str(error).partition("\n\nLINE ")[0]).partition("\n")[0]
            raise UsageError(f"where: it fails on a row ({reason}); try(...) around it drops such rows") from None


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
        hint = suggestion(missing[1], [*schema.names, PAGE_KEY.name]) or "; text goes in single quotes"
        return f"the rows have no column {missing[1]!r}{hint}"
    return str(error).partition("\n")[0]
