"""The page in an MHTML file (RFC 2557), as Chromium and Word save it. The other parts are its images and frames.

The email package reads the headers. It would also read every part line by line, and the page is mostly the first.
"""

import binascii
import re
from collections.abc import Iterator
from datetime import UTC
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import parsedate_to_datetime
from typing import Any

from htmlmill.records import Fault, too_large
from htmlmill.sources.formats.headers import BLANK_LINE, Headers
from htmlmill.sources.html import HTML_TYPES
from htmlmill.sources.types import Record

_MAX_DEPTH = 4


def page_of(data: bytes, is_all: bool, limit: int) -> Record:
    """An MHTML file's page, with its URL and date. `is_all` is false if the data is only the file's first bytes."""
    blank = BLANK_LINE.search(data)
    top = Headers(data[: blank.end()] if blank else data)
    values: dict[str, Any] = {"warc_date": _date(top.get("date"))}
    for headers, body, is_whole in _html_parts(data.lstrip(b"\xef\xbb\xbf"), is_all, 0):
        location = (
            headers.get("content-location") or top.get("snapshot-content-location") or top.get("content-location")
        )
        values |= {"url": _url(location), "content_type": headers.get("content-type")}
        page = _decoded(body, (headers.get("content-transfer-encoding") or "").lower())
        if len(page) > limit or not (is_whole or is_all):
            return Record(values, fault=too_large(limit))
        failure = None if is_whole else "the file ends inside this page"
        return Record(values | {"html": page}, len(page), failure=failure)
    return Record(values, fault=Fault("not_html", "the MHTML file has no HTML part") if is_all else too_large(limit))


def _html_parts(data: bytes, is_whole: bool, depth: int) -> Iterator[tuple[Headers, bytes, bool]]:
    """Each HTML part's headers and body, and whether it is whole. The root part comes first."""
    if not (blank := BLANK_LINE.search(data)):
        return
    head = data[: blank.end()]
    message: Message = BytesHeaderParser().parsebytes(head)
    if message.get_content_type() in HTML_TYPES:
        yield Headers(head), data[blank.end() :], is_whole
    elif (boundary := message.get_boundary()) and depth < _MAX_DEPTH:
        root = str(message.get_param("start") or "").strip("<>")
        parts = _parts(data, blank.start(), boundary.encode(errors="surrogateescape"))
        for part, is_closed in sorted(parts, key=lambda pair: _content_id(pair[0]) != root) if root else parts:
            yield from _html_parts(part, is_closed, depth + 1)


def _parts(data: bytes, start: int, boundary: bytes) -> Iterator[tuple[bytes, bool]]:
    """The parts of a multipart body, each with whether a boundary ends it."""
    begin = None
    for line in re.compile(rb"\n--%b(--)?[ \t]*(?:\r?\n|\r?\Z)" % re.escape(boundary)).finditer(data, start):
        if begin is not None:
            yield data[begin : line.start()].removesuffix(b"\r"), True
        if line[1]:
            return
        begin = line.end()
    if begin is not None:
        yield data[begin:], False


def _content_id(part: bytes) -> str:
    blank = BLANK_LINE.search(part)
    return (Headers(part[: blank.end() if blank else 0]).get("content-id") or "").strip("<>")


def _decoded(body: bytes, encoding: str) -> bytes:
    if encoding == "base64":
        letters = re.sub(rb"[^A-Za-z0-9+/]+", b"", body)
        if len(letters) % 4 == 1:  # The file was cut short, and one letter alone is no byte.
            letters = letters[:-1]
        return binascii.a2b_base64(letters + b"==")
    # This encoding writes every line end as CRLF, and HTML makes no difference between the two.
    return binascii.a2b_qp(body.replace(b"\r\n", b"\n")) if encoding == "quoted-printable" else body


def _url(location: str | None) -> str | None:
    """The URL in a Content-Location, which may be folded. `cid:` and the `file:` that Word makes up are no URLs."""
    return location.replace(" ", "") if location and location.lower().startswith(("http://", "https://")) else None


def _date(text: str | None) -> str | None:
    """A Date header as WARC writes dates, so that captures from both formats sort together."""
    try:
        moment = parsedate_to_datetime(text or "")
        return (moment.astimezone(UTC) if moment.tzinfo else moment).strftime("%Y-%m-%dT%H:%M:%SZ")
    except (ValueError, OverflowError):
        return None
