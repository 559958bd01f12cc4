"""WARC archives, through FastWARC.

FastWARC's lenient mode reads the archives of old crawlers, but passes over damage in silence. So this module does the
decompression, and checks that the records account for every byte.
"""

import io
import re
from collections.abc import Iterator
from itertools import islice, takewhile
from urllib.parse import quote_from_bytes

import pyarrow as pa
from fastwarc.warc import ArchiveIterator, HeaderMap, WarcRecord

from htmlmill.records import too_large
from htmlmill.sources.formats.http_body import undo
from htmlmill.sources.html import SNIFF_BYTES, looks_like_html
from htmlmill.sources.roles import Roles
from htmlmill.sources.streams import Inflated, first_bytes, read_up_to
from htmlmill.sources.types import Damaged, Inspection, Piece, Reading, Record, Source

SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "url": pa.string(),
        "html": pa.large_binary(),
        "warc_date": pa.string(),  # As written: real archives hold dates that do not exist.
        "http_status": pa.int32(),
        "content_type": pa.string(),
        "warc_truncated": pa.string(),
        "robots": pa.string(),
    }
)
_ROLES = Roles(html=2, id=0, url=1, content_type=5, http_status=4, robots=7, passed=(3, 4, 5, 6))
_HTML_TYPES = {"text/html", "application/xhtml+xml"}
_VAGUE_TYPES = {"", "application/octet-stream", "unknown/unknown", "application/unknown", "*/*"}
_AFTER_MEDIA_TYPE = re.compile(r"""[;,\s"']""")  # Servers leave out the semicolon, or add quotes.
_MAX_HEADER_BYTES = 1 << 20
_MAX_HEADER_LINES = 1000
_CUT_FIRST_LINE = re.compile(rb"\n(?:W|WA|WAR|WARC|WARC/[0-9.]*\r?)\Z")
_PADDING_BYTES = 128  # Blank lines between records and spaces in headers. The shortest record is longer.


class _Archive(Inflated):
    """Remembers its last bytes: FastWARC does not notice an archive that ends in the first line of a record."""

    tail = b""

    def read(self, size: int = -1) -> bytes:
        data = super().read(size)
        self.tail = (self.tail + data[-16:])[-16:]
        return data


def inspect(source: Source, reading: Reading) -> Inspection:
    with source.storage.open(source.location) as file:
        if source.size and b"WARC/" not in first_bytes(file, 16):
            raise Damaged("it is not a WARC archive")
    return Inspection(SCHEMA, [Piece(source.size)], is_empty=not source.size, roles=_ROLES)


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[Record]:
    with source.storage.open(source.location) as file:
        archive = _Archive(file)
        records = ArchiveIterator(
            archive, parse_http=False, quirks_mode=True, stream_detect=False, max_header_len=_MAX_HEADER_BYTES
        )
        end = done = lost = cut = 0
        for record in records:
            lost += record.stream_pos - end > _PADDING_BYTES or not record.headers.get("Content-Length")
            end = record.stream_pos + _header_bytes(record) + record.content_length
            found = _page(record, reading.options.max_page_bytes)
            record.consume()
            cut = record.reader.tell() < record.content_length
            if isinstance(found, Record):
                yield found
            else:
                reading.skipped[found] += 1
            reading.heartbeat.advance(file.tell() - done)
            done = file.tell()
        archive.check()
        if cut or _CUT_FIRST_LINE.search(archive.tail):
            raise Damaged("it is cut short")
        if lost or archive.tell() - end > _PADDING_BYTES:
            raise Damaged("it holds broken records or is cut short")


def _header_bytes(record: WarcRecord) -> int:
    """The least that the header can take."""
    return sum(len(name) + len(value) + 2 for name, value in record.headers.items_bytes()) + len("WARC/1.0\n\n")


def _page(record: WarcRecord, limit: int) -> Record | str:
    """The record's page, or why it has none."""
    headers, kind = record.headers, str(record.record_type)
    if kind not in ("response", "resource"):
        return f"{kind} record"
    http = _http_headers(record) if record.is_http else headers
    if http is None:
        return "record without HTTP headers"
    media_type = _AFTER_MEDIA_TYPE.split((http.get("Content-Type") or "").strip(" \"'"), 1)[0].lower()
    is_html = media_type in _HTML_TYPES
    if not (is_html or media_type in _VAGUE_TYPES or headers.get("WARC-Identified-Payload-Type") in _HTML_TYPES):
        return "response that is not HTML"

    limit, most = max(limit, SNIFF_BYTES), limit
    stored_limit = limit + limit // 8  # Chunk sizes take room too.
    body = read_up_to(record.reader, stored_limit + 1)
    declared = " ".join((*http.get_multiple("Transfer-Encoding"), *http.get_multiple("Content-Encoding"))).lower()
    page, whole = undo(body, declared, limit)
    if not is_html and not looks_like_html(page):
        return "response that is not HTML"
    values = {
        "id": record.record_id,
        "url": _url(headers.get_bytes(b"WARC-Target-URI")),
        "warc_date": headers.get("WARC-Date"),
        "http_status": http.status_code,
        "content_type": http.get("Content-Type"),
        "warc_truncated": headers.get("WARC-Truncated"),
        "robots": _robots(http),
    }
    if len(page) > most or len(body) > stored_limit:
        return Record(values, fault=too_large(most))
    flaw = None
    if record.reader.tell() < record.content_length:
        flaw = "the archive ends inside this page"
    elif not whole and not values["warc_truncated"]:
        flaw = "the page's chunks or compression break off"
    return Record(values | {"html": page}, len(page), flaw=flaw)


def _http_headers(record: WarcRecord) -> HeaderMap | None:
    try:
        record.parse_http("none", _MAX_HEADER_BYTES, quirks_mode=True)
    except OSError:  # A server's nonsense, and no reason to give up the archive.
        return None
    http = record.http_headers
    while http.status_code in (100, 102, 103):  # Interim answers come before the real one.
        lines = takewhile(bytes.strip, iter(record.reader.readline, b""))
        http = HeaderMap()
        http.parse(io.BytesIO(b"".join(islice(lines, _MAX_HEADER_LINES)) + b"\r\n"))
    return None if http.status_code is None else http


def _robots(http: HeaderMap) -> str | None:
    is_reserved = any(value.strip() == "1" for value in http.get_multiple("TDM-Reservation"))
    return "\n".join([*http.get_multiple("X-Robots-Tag"), *["tdm-reservation"] * is_reserved]) or None


def _url(raw: bytes | None) -> str | None:
    if raw is None:
        return None
    raw = raw[1:-1] if raw.startswith(b"<") and raw.endswith(b">") else raw  # As in the examples of WARC 1.0.
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return quote_from_bytes(raw, safe=bytes(range(33, 127)))
