"""Undoes an HTTP body's chunking and compression. Crawlers often undo them but keep the headers, so bytes decide."""

import io
import re
import zlib

import brotli

from htmlmill.sources.html import looks_like_html
from htmlmill.sources.streams import CHUNK_BYTES, Inflated, is_compressed, read_up_to

_CHUNK_HEAD = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\r\n]*)?\r?\n")
_BINARY = re.compile(rb"[\x01-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_MAX_LAYERS = 3


def undo(body: bytes, declared: str, limit: int) -> tuple[bytes, bool]:
    """The page, cut a little past the limit, and whether it is whole. `declared` holds the encoding headers."""
    body, whole = _unchunk(body, "chunked" in declared)
    for _ in range(_MAX_LAYERS):
        if not body or len(body) > limit or (inflated := _inflate(body, declared, limit)) is None:
            break
        body, whole = inflated  # A stream that reaches its end is whole, even if the last chunk's marker is missing.
    return body, whole


def _unchunk(body: bytes, declared: bool) -> tuple[bytes, bool]:
    chunks, position = list[bytes](), 0
    while head := _CHUNK_HEAD.match(body, position):
        size = int(head[1], 16)
        if not size:
            return (b"".join(chunks), True) if chunks or not body[head.end() :].strip() else (body, True)
        position = head.end() + size
        chunks.append(body[head.end() : position])
    # Chunks that break off count if the header promised them: a page may itself begin with a line such as `404`.
    if chunks and (declared or len(chunks) > 1) and len(body) - position < 12:
        return b"".join(chunks), position <= len(body)
    return body, True


def _inflate(body: bytes, declared: str, limit: int) -> tuple[bytes, bool] | None:
    """None if the body is not compressed."""
    if is_compressed(body):
        stream = Inflated(io.BytesIO(body))
        page = read_up_to(stream, limit + 1)
        # Servers append stray bytes to finished streams.
        return page, stream.error is None or "Not a gzipped file" in str(stream.error)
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
