"""Decodes pages that a table stores as hex, Base64 or escapes: their *spelling*.

A text format can hold bytes in no other way. A column's first values decide for all.
"""

import binascii
import codecs
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.records import Fault
from htmlmill.sources.fields import holds_text
from htmlmill.sources.html import has_markup
from htmlmill.sources.streams import Inflated, is_compressed, read_up_to
from htmlmill.sources.types import RawBatch, Record, gather

PYTHON, DUMP, DUCKDB = "Python's b'…'", "the escapes of a database's text dump", "the escapes of a DuckDB blob"
HEX, BASE64, UNPADDED = "hex", "Base64", "Base64 without padding"
_MAX_LAYERS = 3  # As in `str(b64encode(page))`.
_MAJORITY = 9  # A crawl may hold a file that is itself in Base64, so a tenth of the values may differ from the rest.
_ESCAPED = {  # DuckDB escapes all but printable ASCII, and quotes and the backslash as well.
    PYTHON: rb"""b'((?:[^\\']++|\\[nrt\\'x])*+)'|b"((?:[^\\"]++|\\[nrt\\x])*+)\"""",
    DUCKDB: rb"((?:[ !#-&(-\[\]-~]++|\\x(?:[0189A-F][0-9A-F]|2[27]|5C|7F))*+)",
    DUMP: rb"((?:[^\\\n]++|\\[bfnrtv\\]|\\0(?![0-7]))*+)",
}
# An escaped line end between tags, or a dump's hex or Base64. Scripts are left out, since their strings have the same.
_DUMPED = rb"(?s)</\w+> *\\[nr]|\\[nrt] *<[!a-zA-Z]|^\\\\x[0-9a-f]{6}|^[\w+/]{76}\\n"
_SCRIPT = rb"(?is)<script.*?(?:</script|\Z)"
_NOISE = rb"(?=.{0,60}[A-Z])(?=.{0,60}[a-z])(?=.{0,60}[0-9])[\w+/-]{60}[\s\S]{140}"  # Base64 of any other long file.
_PREFIX = rb"\A(?:\\x|0x|data:[^,]{0,100};base64,)"


def undo(value: bytes, name: str) -> bytes | None:
    """Decodes a value from the named spelling. Raises ValueError if it is not spelled so, or is cut short."""
    if name == HEX:
        return binascii.a2b_hex(re.sub(_PREFIX, b"", value.strip()))
    if name in (BASE64, UNPADDED):
        code = re.sub(_PREFIX, b"", value.strip()).translate(bytes.maketrans(b"-_", b"+/"), b"\r\n")
        page = binascii.a2b_base64(code + b"=" * (-len(code) % 4 if name == UNPADDED else 0), strict_mode=True)
        if len(code) > 12 or page.isascii() or not code.isalpha():  # Else it is a word, such as None.
            return page
    elif match := re.fullmatch(_ESCAPED[name], value.strip() if name == PYTHON else value):
        return codecs.escape_decode(match[match.lastindex or 0])[0]
    if (name, value) != (DUMP, b"\\N"):
        raise ValueError(name)
    return None


def shown_by(value: bytes) -> str | None:
    """The spelling that a value shows, if it can hardly be meant as it stands."""
    if re.match(rb""" *b['"](?:[^<]{0,1024}<|\\x|[\w+/]{8}|.*\\[nrt].*['"]\Z|['"]\Z)""", value):
        return PYTHON
    if b"\n" not in value and b"\\" in value and not re.match(rb" *\\x[0-9a-fA-F]{6}", value):
        if re.fullmatch(_ESCAPED[DUCKDB] + rb".{0,3}", value) and re.search(rb"\\x..", value):
            return DUCKDB
        return DUMP if re.search(_DUMPED, re.sub(_SCRIPT, b"", value)) else None
    for name in () if b"<" in value[:1024] else (HEX, BASE64):
        code = re.sub(_PREFIX, b"", value[:1200].strip()).translate(None, b"\r\n")
        with suppress(ValueError):
            head = undo(code[: len(code) // 4 * 4], name) or b""
            is_noise = name == BASE64 and re.match(_NOISE, value)
            if is_noise or has_markup(head) or is_compressed(head) or re.search(rb"</\w+>|^%PDF-", head):
                return name
    return None


def find_spelling(values: Iterable[bytes], where: str) -> tuple[str, ...]:
    """The column's spellings, the outermost first. Raises UsageError if its values disagree."""
    found = list[str]()
    sample, size = list[bytes](), 0
    for value in values:
        sample.append(value)
        if (size := size + len(value)) > 1 << 20 or len(sample) == 1000:
            break
    while len(found) < _MAX_LAYERS and (votes := Counter(filter(None, map(shown_by, sample)))):
        [(shown, count)] = votes.most_common(1)
        ends = {
            "=" if value.endswith(b"=") else len(value.translate(None, b"\r\n")) % 4
            for value in map(bytes.strip, sample)
        }
        name = UNPADDED if shown == BASE64 and {2, 3} <= ends and "=" not in ends else shown
        pages, others = [], votes.total() - count
        for value in sample:
            try:
                pages.append(undo(value, name) or b"")
            except ValueError:
                if has_markup(value) and shown_by(value) in (None, shown):
                    others += 1
        is_alone = len(sample) == 1  # A crawl may have a file for each page, and one odd page must not end its job.
        if count * _MAJORITY <= others or (is_alone and others and name == DUMP):
            break
        if others * _MAJORITY > len(sample) - others and not is_alone:
            raise UsageError(f"some pages in {where} are spelled in {name} and others are not; write all in one way")
        sample, found = pages, [*found, name]
    return tuple(found)


def unspelled(batches: Iterable[RawBatch], html: int, spelling: Sequence[str], limit: int) -> Iterator[RawBatch]:
    """The batches with their HTML column decoded.

    A dump's pages stay text. All others become bytes, and are inflated up to a little past the limit.
    """
    for batch in batches:
        column, start = batch.columns.column(html), 0
        kind = pa.large_string() if set(spelling) == {DUMP} and "string" in str(column.type) else pa.large_binary()
        records = (page_of(value.as_py(), spelling, limit) for value in as_bytes(column))
        for pages, faults, _ in gather(records, pa.schema({"html": pa.large_binary()})):
            part = batch.columns.slice(start, len(pages)).set_column(html, "html", pages.column(0).view(kind))
            earlier = {row - start: fault for row, fault in batch.faults.items() if 0 <= row - start < len(pages)}
            yield RawBatch(part, {**faults, **earlier})
            start += len(pages)


def page_of(value: bytes | None, spelling: Sequence[str], limit: int) -> Record:
    for name in spelling:
        try:
            value = value and undo(value, name)
        except ValueError:
            return Record({}, fault=Fault("error", f"the page is cut short, or not in {name} as its column is"))
    if value and is_compressed(value):
        stream = Inflated(io.BytesIO(value))
        page = read_up_to(stream, limit + 1)
        value = value if stream.error else page  # Left compressed, a broken one gets the status not_html.
    return Record({"html": value}, len(value or b""))


def as_bytes(column: pa.Array) -> pa.Array:
    """A column of any string or binary type as `binary` or `large_binary`."""
    views = {pa.string(): pa.binary(), pa.binary(): pa.binary(), pa.large_string(): pa.large_binary()}
    return column.view(views[column.type]) if column.type in views else column.cast(pa.large_binary())


def strings_of(column: pa.Array) -> Iterator[bytes]:
    """A column's strings that are not empty, at any depth."""
    if pa.types.is_struct(column.type):
        for member in column.flatten():
            yield from strings_of(member)
    elif isinstance(column, pa.ListArray | pa.LargeListArray):
        yield from strings_of(column.values)
    elif column.null_count < len(column) and holds_text(column.type):
        yield from filter(None, (value.as_py() for value in as_bytes(column)))
