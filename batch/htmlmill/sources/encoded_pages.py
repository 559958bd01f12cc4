"""Pages that a text format could only hold by spelling out their bytes.

Spark, pandas scripts and scraping services write Base64, PostgreSQL writes `\\x3c70`, and DuckDB writes `<p>\\x0A`.
pandas writes bytes as `b'<p>\\n'`, and the text dumps of PostgreSQL and MySQL escape line ends.
"""

import binascii
import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

import pyarrow as pa

from htmlmill.sources.batches import gather
from htmlmill.sources.encoded_scan import suspects
from htmlmill.sources.html import has_markup
from htmlmill.sources.streams import Inflated, is_compressed, read_up_to
from htmlmill.sources.types import RawBatch, Record

_HEX = rb"(?:\\x|0x)?([0-9a-fA-F]++)\s*"
_BASE64 = rb"(?:data:[^,]{0,100};base64,)?([A-Za-z0-9+/_\r\n-]++)={0,2}\s*"
# DuckDB escapes all but printable ASCII, and quotes and the backslash as well. A script's own `\x22` has quotes around.
_ESCAPED = rb"(?:[ !#-&(-\[\]-~]++|\\x[0-9A-F]{2})++"
_PYTHON_BYTES = rb"""b(['"])((?:(?!\1)[ -\[\]-~]|\\[nrt\\']|\\x[0-9a-f]{2})*+)\1"""
_DUMPED = rb"(?:[^\\\n\t]++|\\[bfnrtv\\])++"
_DUMPED_LINE_END = rb"(?i)(?:(?!<script).){0,1024}?> *(?:\\[nrt] *)++<"  # In a script, that could be a string's own.
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_CLOSING_TAG = rb"</[a-zA-Z][a-zA-Z0-9]{0,9}>"
_WORDS = rb"[ -~\t\r\n]{4,} [ -~\t\r\n]{8,}"
_LARGE = (pa.large_string(), pa.large_binary())
_PAGES = pa.schema({"html": pa.large_binary()})
_OTHER_FILES = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"PK\x03\x04")


def decode_page(value: bytes, limit: int) -> bytes | None:
    """The bytes that a value spells, inflated up to a little past the limit. None if it stands for itself."""
    if literal := re.fullmatch(_PYTHON_BYTES, value):
        data = codecs.escape_decode(literal[2])[0]
    elif re.match(_DUMPED_LINE_END, value) and re.fullmatch(_DUMPED, value):
        data = codecs.escape_decode(value)[0]
    elif b"<" in value[:1024] or (value.startswith(b"\\x") and b"\\x" in value[2:1024]):
        is_escaped = b"\\x" in value[:1024] and re.fullmatch(_ESCAPED, value)
        data = value.decode("unicode_escape").encode("latin-1") if is_escaped else b""
    elif (digits := re.fullmatch(_HEX, value)) and len(digits[1]) % 2 == 0:
        data = binascii.a2b_hex(digits[1])
    elif (letters := re.fullmatch(_BASE64, value)) and len(code := letters[1].translate(_URL_SAFE, b"\r\n")) % 4 != 1:
        data = binascii.a2b_base64(code + b"==")
    else:
        return None
    if is_compressed(data):
        stream = Inflated(io.BytesIO(data))
        page = read_up_to(stream, limit + 1)
        return data if stream.error else page  # Left compressed, a broken one gets the status not_html.
    is_content = has_markup(data) or data.startswith(_OTHER_FILES) or re.match(_WORDS, data)
    return data if is_content or (len(data) < 1 << 14 and re.search(_CLOSING_TAG, data)) else None


def with_pages_decoded(batches: Iterable[RawBatch], html: int, limit: int) -> Iterator[RawBatch]:
    """Such a page goes on as bytes, and a string beside it as text, so a batch may have to be split."""
    for batch in batches:
        values = as_bytes(batch.columns.column(html))
        yield from _split(batch, html, values, set(rows), limit) if (rows := _suspects(values)) else [batch]


def as_bytes(column: pa.Array) -> pa.Array:
    """A column of any string or binary type as `binary` or `large_binary`."""
    if column.type in (pa.string(), pa.binary()):
        return column.view(pa.binary())
    return column.view(pa.large_binary()) if column.type in _LARGE else column.cast(pa.large_binary())


def _suspects(column: pa.Array) -> list[int]:
    if column.null_count == len(column) or not (values := column.buffers()[2]):
        return []
    offsets, is_large = column.buffers()[1], column.type == pa.large_binary()
    return suspects(memoryview(offsets).cast("B"), memoryview(values).cast("B"), is_large, column.offset, len(column))


def _split(batch: RawBatch, html: int, values: pa.Array, rows: set[int], limit: int) -> Iterator[RawBatch]:
    def part(start: int, stop: int) -> RawBatch:
        faults = {row - start: it for row, it in batch.faults.items() if start <= row < stop}
        flaws = {row - start: it for row, it in batch.flaws.items() if start <= row < stop}
        return RawBatch(batch.columns.slice(start, stop - start), faults, flaws)

    pages = (decode_page(values[row].as_py() or b"", limit) if row in rows else None for row in range(len(values)))
    start = 0
    for is_decoded, run in groupby(pages, lambda page: page is not None):
        if not is_decoded:
            yield part(start, start := start + sum(1 for _ in run))
            continue
        for held in gather((Record({"html": page}, len(page or b"")) for page in run), _PAGES):
            its = part(start, start := start + len(held.columns))
            yield its._replace(columns=its.columns.set_column(html, "html", held.columns.column(0)))
