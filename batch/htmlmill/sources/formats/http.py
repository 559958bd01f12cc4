"""A stored HTTP response. Crawlers often undo a body's chunks and compression but keep the headers, so bytes decide."""

import io
import re
import zlib
from typing import NamedTuple

import brotli

from htmlmill.sources.formats.headers import BLANK_LINE, Headers
from htmlmill.sources.html import looks_like_html
from htmlmill.sources.streams import CHUNK_BYTES, Inflated, is_compressed, read_up_to

_STATUS_LINE = re.compile(rb"\s*HTTP/[0-9.]+ +([0-9]{3})\b(.*)", re.IGNORECASE)
_AFTER_MEDIA_TYPE = re.compile(r"""[;,\s"']""")  # Servers leave out the semicolon, or add quotes.
_NEXT_TYPE = re.compile(r",\s*(?=[\w*]+/)")
_CHARSET = re.compile(r";\s*charset=[^;]+", re.IGNORECASE)
_RANGE = re.compile(r"bytes +(\d{1,20})-(\d{1,20})/(\d{1,20})", re.IGNORECASE)
_NO_BODY = (204, 304)
_CHUNK_HEAD = re.compile(rb"(?:\r?\n)?[ \t]*0*([0-9a-fA-F]{1,8})[ \t]*(?:;[^\r\n]*)?\r?\n")
_CUT_CHUNK_HEAD = re.compile(rb"\r?\n?[ \t]*+([0-9a-fA-F]*+)[ \t]*(?:;[^\r\n]*)?\r?")
_BINARY = re.compile(rb"[\x01-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_STRAY_BYTES = re.compile("Not a gzipped file|Unknown frame descriptor")
_MAX_LAYERS = 3


class Response(NamedTuple):
    status: int | None
    headers: Headers
    size: int
    """Where the body begins."""


def parse_response(data: bytes) -> Response | None:
    """The final response at the start of the data. Interim ones and a proxy's answers to CONNECT come before it."""
    response, start = None, 0
    while line := _STATUS_LINE.match(data, start):
        blank = BLANK_LINE.search(data, line.end())
        start = blank.end() if blank else len(data)
        response = Response(status := int(line[1]), Headers(data[line.end() : start]), start)
        is_from_proxy = status == 407 or b"established" in line[2].lower()
        if status >= 200 and not is_from_proxy and response.headers.raw("content-type"):
            break
    return response


def media_type(content_type: str | None) -> str:
    return _AFTER_MEDIA_TYPE.split((content_type or "").strip(" \"'"), maxsplit=1)[0].lower()


def content_type(headers: Headers) -> str | None:
    """As in Fetch's "extract a MIME type": the last valid one counts, and keeps the charset of equal ones before it."""
    values = [part for value in headers.all("content-type") for part in _NEXT_TYPE.split(value)]
    valid = [value for value in values if "/" in media_type(value) and media_type(value) != "*/*"] or values[-1:]
    if not valid:
        return None
    for earlier in reversed(valid[:-1]):
        if _CHARSET.search(valid[-1]) or media_type(earlier) != media_type(valid[-1]):
            break
        if charset := _CHARSET.search(earlier):
            return valid[-1] + charset[0]
    return valid[-1]


def is_partial(response: Response) -> bool:
    """Whether it answers a request for a range with less than the whole page."""
    part = _RANGE.match(response.headers.get("content-range") or "") if response.status == 206 else None
    return part is not None and int(part[2]) - int(part[1]) + 1 < int(part[3])


def promises_more(response: Response, body_bytes: int) -> bool:
    """Whether a body that is stored with neither chunks nor compression is shorter than its headers say."""
    headers = response.headers
    # The length is that of the body as it was sent, which says nothing about one that the crawler has decoded.
    was_decoded = any(value.lower() not in ("", "identity") for value in headers.all("content-encoding"))
    if was_decoded or response.status in _NO_BODY or headers.raw("transfer-encoding"):
        return False
    lengths = {part.strip() for value in headers.all("content-length") for part in value.split(",")}
    return bool(lengths) and all(re.fullmatch("[0-9]{1,30}", it) and int(it) > body_bytes for it in lengths)


class Body(NamedTuple):
    page: bytes
    """Cut a little past the limit."""
    is_whole: bool | None
    """None if it had neither chunks nor compression to tell by."""
    is_compressed: bool = False


def undo(stored: bytes, declared: str, limit: int) -> Body:
    """`declared` holds the encoding headers."""
    body = _unchunk(stored, "chunked" in declared)
    for _ in range(_MAX_LAYERS):
        if not body.page or len(body.page) > limit or (inflated := _inflate(body.page, declared, limit)) is None:
            break
        # A stream that reaches its end is whole, even if the last chunk's marker is missing.
        body = Body(*inflated, is_compressed=True)
    return body


def _unchunk(body: bytes, declared: bool) -> Body:
    chunks, position = list[bytes](), 0
    while head := _CHUNK_HEAD.match(body, position):
        size = int(head[1], 16)
        if not size:
            return Body(b"".join(chunks), True) if chunks or not body[head.end() :].strip() else Body(body, None)
        position = head.end() + size
        chunks.append(body[head.end() : position])
    # Chunks that break off count if the header promised them: a page may itself begin with a line such as `404`.
    if chunks and (declared or len(chunks) > 1) and (rest := _CUT_CHUNK_HEAD.fullmatch(body, position)):
        return Body(b"".join(chunks), rest[1] == b"0")
    if len(chunks) > 1:  # A size is wrong. What follows is kept as it is.
        return Body(b"".join(chunks) + body[position:], False)
    return Body(body, None)


def _inflate(body: bytes, declared: str, limit: int) -> tuple[bytes, bool] | None:
    """None if the body is not compressed."""
    if is_compressed(body):
        stream = Inflated(io.BytesIO(body))
        page = read_up_to(stream, limit + 1)
        # Servers append stray bytes to finished streams.
        return page, stream.error is None or bool(page and _STRAY_BYTES.search(str(stream.error)))
    if body[:1] == b"<" and not _BINARY.search(body, 0, 256):
        return None
    # Brotli and deflate have no signature, and plain text can pass for the start of either.
    for method, (page, whole) in (
        ("br", _unbrotli(body, limit)),
        ("deflate", _undeflate(body, zlib.MAX_WBITS, limit)),
        ("deflate", _undeflate(body, -zlib.MAX_WBITS, limit)),
    ):
        if (whole and page and method in declared) or (looks_like_html(page) and (whole or not looks_like_html(body))):
            return page, whole
    return None


def _unbrotli(body: bytes, limit: int) -> tuple[bytes, bool]:
    decompressor, chunks, size = brotli.Decompressor(), [], 0
    try:
        while size <= limit and (chunk := decompressor.process(body, output_buffer_limit=CHUNK_BYTES)):
            chunks.append(chunk)
            size, body = size + len(chunk), b""
    except brotli.error:
        return b"".join(chunks), False
    return b"".join(chunks), size > limit or decompressor.is_finished()


def _undeflate(body: bytes, window: int, limit: int) -> tuple[bytes, bool]:
    decompressor = zlib.decompressobj(window)
    try:
        page = decompressor.decompress(body, limit + 1)
    except zlib.error:
        return b"", False
    return page, len(page) > limit or (decompressor.eof and len(decompressor.unused_data) < 8)
