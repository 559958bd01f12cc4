"""Takes cookies and logins out of the HTTP headers that a crawl's own columns hold, in whatever shape."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.strings import edit_matching, map_strings, offsets_of, with_items, with_members
from htmlmill.rows.casts import is_list
from htmlmill.urls.secrets import HIDDEN

_NAME = r"(?:set[-_]?)?cookie2?|(?:proxy[-_]?)?authorization|x[-_][\w-]*(?:token|api[-_]?key)"
_WHOLE_NAME = rf"(?i)^(?:.*[./])?(?:{_NAME})$"
_STRING = r"""b?(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
_IN_A_LINE = re.compile(rf"(?im)^((?:{_NAME}): *)[^\r\n]*")
# As JSON or Python writes an object, or a list of names and values.
_IN_AN_OBJECT = re.compile(
    rf"""(?i)((["'])(?:{_NAME})\2\s*(?::|,\s*["']value["']\s*:|,)\s*)(?:{_STRING}|\[(?:\s*{_STRING}\s*,?)*+\s*\])"""
)


def without_cookies(name: str, column: pa.Array) -> pa.Array:
    """Headers are sought in a column or a member of an object whose name has the word."""
    if "header" in name.lower():
        return _in_headers(name, column)
    if not pa.types.is_struct(column.type) or "header" not in str(column.type).lower():
        return column
    return with_members(column, list(map(without_cookies, column.type.names, column.flatten())))


def _in_headers(name: str, column: pa.Array) -> pa.Array:
    kind = column.type
    if re.search(_WHOLE_NAME, name):
        return pa.nulls(len(column), kind)
    if pa.types.is_map(kind):
        pairs = column.cast(pa.list_(kind.field(0).type))
        return pa.MapArray.from_arrays(offsets_of(pairs), *_in_pairs(pairs.flatten()), kind, mask=column.is_null())
    if is_list(kind):
        return with_items(column, _in_headers("", column.flatten())).cast(kind)
    if pa.types.is_struct(kind) and kind.names in (["name", "value"], ["key", "value"]):
        return with_members(column, _in_pairs(column))
    if pa.types.is_struct(kind):
        return with_members(column, list(map(_in_headers, kind.names, column.flatten())))
    return map_strings(column, lambda strings: edit_matching(strings, f"(?i){_NAME}", _in_text))


def _in_pairs(pairs: pa.Array) -> list[pa.Array]:
    """The names and the values of a struct of the two."""
    names, values = pairs.flatten()
    is_secret = pc.match_substring_regex(names.cast(pa.string()), _WHOLE_NAME).fill_null(False)
    return [names, values.take(pc.if_else(is_secret, None, pa.arange(0, len(values))))]


def _in_text(headers: str) -> str:
    return _IN_AN_OBJECT.sub(rf"\1\2{HIDDEN}\2", _IN_A_LINE.sub(rf"\1{HIDDEN}", headers))
