"""WARC archives: a row for each response or resource that is HTML."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import IO
from urllib.parse import quote_from_bytes

import pyarrow as pa

from htmlmill.records import too_large
from htmlmill.sources.formats import http_head
from htmlmill.sources.formats.headers import Headers
from htmlmill.sources.formats.http_body import undo
from htmlmill.sources.formats.http_head import Response, media_type
from htmlmill.sources.formats.pages import SCHEMA, WARC_COLUMNS, roles_with
from htmlmill.sources.formats.warc_cuts import guess_cuts
from htmlmill.sources.formats.warc_records import MAX_HEADER_BYTES, Records
from htmlmill.sources.html import HTML_TYPES, SNIFF_BYTES, looks_like_html
from htmlmill.sources.streams import Inflated, dictionary_frame, first_bytes, stretch, window_bytes
from htmlmill.sources.types import Damaged, Inspection, Piece, Reading, Record, Source, Unreadable
from htmlmill.urls.secrets import without_credentials

_VAGUE_TYPES = {"", "application/octet-stream", "unknown/unknown", "application/unknown", "*/*"}
_GONE_OR_MOVED = (301, 302, 303, 307, 308, 404, 410)
_CUT_SHORT = "unspecified"  # The standard's word for a truncation whose reason is not known.


def inspect(source: Source, reading: Reading) -> Inspection:
    with source.storage.open(source.location) as file:
        memory, size = window_bytes(file.read(32)), file.seek(0, io.SEEK_END)  # A store may serve it unpacked.
        file.seek(0)
        if source.size and b"WARC/" not in first_bytes(file, 16):
            raise Damaged("it is not a WARC archive")
        cuts = guess_cuts(file, size, reading.options.shard_bytes, reading.beat)
    pieces = [Piece(stop - start, offset=start) for start, stop in pairwise(cuts)]
    uncut = Piece(size) if len(pieces) > 1 else None
    return Inspection(SCHEMA, pieces, not source.size, roles_with(WARC_COLUMNS), memory=memory, uncut=uncut)


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[Record]:
    """A piece is `weight` bytes from `offset`."""
    stop = piece.offset + piece.weight
    with source.storage.open(source.location) as file:
        part, done = stretch(file, piece.offset, stop, dictionary_frame(file) if piece.offset else b""), 0
        try:
            for page in pages_of(part, reading):
                if piece.offset and not page.values["id"]:
                    raise Unreadable("a page without an id is numbered from the archive's start")
                yield page
                reading.heartbeat.advance(part.tell() - done)
                done = part.tell()
        except Damaged as error:
            if stop < file.seek(0, io.SEEK_END):
                raise Unreadable(f"it is damaged or cannot be cut at byte {stop:,}") from error
            raise


def pages_of(file: IO[bytes], reading: Reading) -> Iterator[Record]:
    records = Records(Inflated(file, reading.beat))
    while headers := records.next():
        if isinstance(found := _page(records, headers, reading), Record):
            yield found
        else:
            reading.skipped[found] += 1
    records.check()


def _page(records: Records, headers: Headers, reading: Reading) -> Record | str:
    """The record's page, or why it has none."""
    kind, most = (headers.get("warc-type") or "unknown").lower(), reading.options.max_page_bytes
    if kind not in ("response", "resource"):
        return f"{kind if kind.isalpha() else 'unknown'} record"
    response, start = _response(records, headers, kind)
    content_type = http_head.content_type(response.headers)
    is_html = media_type(content_type) in HTML_TYPES
    identified = media_type(headers.get("warc-identified-payload-type"))
    if not (is_html or media_type(content_type) in _VAGUE_TYPES or identified in HTML_TYPES):
        return _no_page(headers, response, reading)

    limit = max(most, SNIFF_BYTES)
    stored_limit = limit + limit // 8  # Chunk sizes take room too.
    stored, truncated = _payload(records, headers, start, stored_limit + 1)
    declared = " ".join([*response.headers.all("transfer-encoding"), *response.headers.all("content-encoding")])
    body = undo(stored, declared.lower(), limit)
    if not is_html and not looks_like_html(body.page):
        is_response = response.status or kind == "resource"
        return _no_page(headers, response, reading) if is_response else "record without HTTP headers"
    values = {
        "id": headers.get("warc-record-id"),
        "url": _url(headers),
        "warc_date": headers.get("warc-date"),
        "http_status": response.status,
        "content_type": content_type,
        "warc_truncated": truncated,
        "robots": http_head.robots(response.headers),
    }
    if len(body.page) > most or len(stored) > stored_limit:
        return Record(values, fault=too_large(most))
    flaw = None
    if records.left:
        flaw = "the archive ends inside this page"
    elif not truncated and _is_cut(response, len(stored), body.is_whole):
        values["warc_truncated"] = _CUT_SHORT
        flaw = "the page's compression breaks off" if body.is_compressed else None
    return Record(values | {"html": body.page}, len(body.page), flaw=flaw)


def _no_page(headers: Headers, response: Response, reading: Reading) -> str:
    if response.status in _GONE_OR_MOVED and (url := _url(headers)):
        reading.gone.append((without_credentials(url), headers.get("warc-date"), response.status))
    return "response that is not HTML"


def _response(records: Records, headers: Headers, kind: str) -> tuple[Response, bytes]:
    """The HTTP head, for which the record's own stands in where there is none, and the first bytes of the body."""
    is_http = media_type(headers.get("content-type")) == "application/http"
    data = records.read(SNIFF_BYTES)
    response = http_head.parse_response(data) if is_http or kind == "response" else None
    if response and response.size > len(data) // 2:  # The head, or one that follows it, may go on.
        data += records.read(MAX_HEADER_BYTES)
        response = http_head.parse_response(data)
    response = response or Response(None, Headers(b"") if is_http else headers, 0)
    return response, data[response.size :]


def _payload(records: Records, first: Headers, start: bytes, limit: int) -> tuple[bytes, str | None]:
    """The stored body with the segments that follow at once, and why it is not whole, if the records say so."""
    parts, last, number = [start, records.read(max(limit - len(start), 0))], first, first.number("warc-segment-number")
    room = limit - sum(map(len, parts))
    while number and not last.get("warc-segment-total-length"):
        if records.left or room <= 0 or not (segment := records.next_segment(first.get("warc-record-id"), number + 1)):
            return b"".join(parts), last.get("warc-truncated") or _CUT_SHORT
        parts.append(records.read(room))
        last, number, room = segment, number + 1, room - len(parts[-1])
    return b"".join(parts), last.get("warc-truncated") or first.get("warc-truncated")


def _is_cut(response: Response, stored_bytes: int, is_whole: bool | None) -> bool:
    if is_whole is False or http_head.is_partial(response):
        return True
    return is_whole is None and response.status is not None and http_head.promises_more(response, stored_bytes)


def _url(headers: Headers) -> str | None:
    for raw in headers.raw("warc-target-uri"):
        raw = raw[1:-1] if raw.startswith(b"<") and raw.endswith(b">") else raw  # As in the examples of WARC 1.0.
        try:
            return raw.decode()
        except UnicodeDecodeError:
            return quote_from_bytes(raw, safe=bytes(range(33, 127)))
    return None
