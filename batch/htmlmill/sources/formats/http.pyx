"""A stored HTTP response. Crawlers often undo a body's chunks and compression but keep the headers, so bytes decide."""

import io
import re

import brotli
from zlib_ng import zlib_ng

from htmlmill.sources.html import looks_like_html
from htmlmill.sources.streams import CHUNK_BYTES, Inflated, is_compressed, read_up_to

include "htmlmill/compiled/spans.pxi"

cdef object NEXT_TYPE = re.compile(r",\s*(?=[\w*]+/)")
cdef object CHARSET = re.compile(r";\s*charset=[^;]+", re.IGNORECASE)
cdef object RANGE = re.compile(r"bytes +(\d{1,20})-(\d{1,20})/(\d{1,20})", re.IGNORECASE)
cdef object match_chunk_head = re.compile(rb"(?:\r?\n)?[ \t]*0*([0-9a-fA-F]{1,8})[ \t]*(?:;[^\r\n]*)?\r?\n").match
cdef object CUT_CHUNK_HEAD = re.compile(rb"\r?\n?[ \t]*+([0-9a-fA-F]*+)[ \t]*(?:;[^\r\n]*)?\r?")
cdef object STRAY_BYTES = re.compile("Not a gzipped file|Unknown frame descriptor")

cdef enum:
    MAX_LAYERS = 3
    TEXT_SAMPLE_BYTES = 256


@cython.final
@cython.no_gc
cdef class Head:
    def __init__(self, int status, Headers headers not None, Py_ssize_t size):
        self.status, self.headers, self.size = status, headers, size

    cdef str content_type(self):
        """As in Fetch's "extract a MIME type": the last valid one counts, with the charset of equal ones before it."""
        cdef list values = []
        cdef str value
        for value in self.headers.all("content-type"):
            values += NEXT_TYPE.split(value) if "," in value else [value]
        if len(values) < 2:
            return values[0] if values else None
        valid = [value for value in values if "/" in media_type(value) and media_type(value) != "*/*"]
        *earlier, last = valid or values[-1:]
        for value in reversed(earlier):
            if CHARSET.search(last) or media_type(value) != media_type(last):
                break
            if charset := CHARSET.search(value):
                return last + charset[0]
        return last

    cdef bint is_partial(self) except -1:
        """Whether it answers a request for a range with less than the whole page."""
        part = RANGE.match(self.headers.get("content-range") or "") if self.status == 206 else None
        return part is not None and int(part[2]) - int(part[1]) + 1 < int(part[3])

    cdef bint promises_more(self, Py_ssize_t body_bytes) except -1:
        """Whether a body that is stored with neither chunks nor compression is shorter than its headers say."""
        cdef str value
        if self.status in (NO_STATUS, 204, 304) or self.headers.has("transfer-encoding"):
            return False
        # The length is that of the body as it was sent, which says nothing about one that the crawler has decoded.
        for value in self.headers.all("content-encoding"):
            if value.lower() not in ("", "identity"):
                return False
        for value in ",".join(self.headers.all("content-length")).split(","):
            value = value.strip()
            if not (value.isascii() and value.isdigit() and len(value) <= 30 and int(value) > body_bytes):
                return False
        return True


cdef Head parse_head(Span data):
    """That of the final response at the data's start. Interim ones and a proxy's reply to CONNECT come before it."""
    cdef Head head = None
    cdef Span rest = data, reason
    cdef int status
    while (status := _take_status(&rest)) != NO_STATUS:
        reason = span(rest.start, find_byte(rest.start, rest.end, c"\n"))
        rest.start = _past_blank_line(span(reason.end, rest.end))
        head = Head(status, Headers.of(as_bytes(span(reason.end, rest.start))), rest.start - data.start)
        is_from_proxy = status == 407 or contains(reason, b"established")
        if status >= 200 and not is_from_proxy and head.headers.has("content-type"):
            break
    return head


cdef int _take_status(Span* line) noexcept:
    """From a start such as `HTTP/1.1 200`."""
    cdef Span rest = line[0]
    while first_byte(rest) in b" \t\n\r\v\f":
        rest.start += 1
    if not starts_with(rest, b"http/"):
        return NO_STATUS
    rest.start += 5
    cdef Bytes version = rest.start
    while first_byte(rest) in b"0123456789.":
        rest.start += 1
    if rest.start == version or first_byte(rest) != c" ":
        return NO_STATUS
    while first_byte(rest) == c" ":
        rest.start += 1
    line[0] = rest
    cdef int status = take_number(line)
    is_whole_word = not is_letter(first_byte(line[0])) and first_byte(line[0]) != c"_"
    return status if line.start - rest.start == 3 and is_whole_word else NO_STATUS


cdef Bytes _past_blank_line(Span lines) noexcept:
    while not is_empty(lines):
        if starts_with(lines, b"\n\n") or starts_with(lines, b"\n\r\n"):
            return lines.start + (2 if lines.start[1] == c"\n" else 3)
        lines.start = find_far(lines.start + 1, lines.end, c"\n")
    return lines.end


cdef str media_type(str content_type):
    """In lower case. Servers leave out the semicolon after it, or add quotes."""
    cdef Py_ssize_t start = 0, end
    if content_type is None:
        return ""
    while start < len(content_type) and content_type[start] in " \"'":
        start += 1
    end = start
    while end < len(content_type) and content_type[end] not in ";,\"'" and not content_type[end].isspace():
        end += 1
    return content_type[start:end].lower()


cpdef tuple undo(bytes stored, str declared, Py_ssize_t limit):
    """The body, cut a little past the limit; whether it is whole; and whether it was compressed.

    `declared` holds the encoding headers. With neither chunks nor compression to tell by, wholeness is None.
    """
    cdef bytes body
    body, is_whole = _unchunk(stored, "chunked" in declared)
    was_compressed = False
    for _ in range(MAX_LAYERS):
        if not body or len(body) > limit or (inflated := _inflate(body, declared, limit)) is None:
            break
        # A stream that reaches its end is whole, even if the last chunk's marker is missing.
        (body, is_whole), was_compressed = inflated, True
    return body, is_whole, was_compressed


cdef tuple _unchunk(bytes body, bint is_declared):
    cdef list chunks = []
    cdef Py_ssize_t start, size, position = 0
    while head := match_chunk_head(body, position):
        start, size = head.end(), int(head[1], 16)
        if not size:
            return (b"".join(chunks), True) if chunks or not body[start:].strip() else (body, None)
        position = start + size
        chunks.append(body[start:position])
    # Chunks that break off count if the header promised them: a page may itself begin with a line such as `404`.
    if chunks and (is_declared or len(chunks) > 1) and (rest := CUT_CHUNK_HEAD.fullmatch(body, position)):
        return b"".join(chunks), rest[1] == b"0"
    if len(chunks) > 1:  # A size is wrong. What follows is kept as it is.
        return b"".join(chunks) + body[position:], False
    return body, None


cdef tuple _inflate(bytes body, str declared, Py_ssize_t limit):
    """None if the body is not compressed."""
    if is_compressed(body):
        stream = Inflated(io.BytesIO(body))
        page = read_up_to(stream, limit + 1)
        # Servers append stray bytes to finished streams.
        return page, stream.error is None or bool(page and STRAY_BYTES.search(str(stream.error)))
    if _is_plainly_text(span_of(body), "br" in declared or "deflate" in declared):
        return None
    # Brotli and deflate have no signature, and plain text can pass for the start of either.
    for method, window in (("br", 0), ("deflate", zlib_ng.MAX_WBITS), ("deflate", -zlib_ng.MAX_WBITS)):
        page, is_whole = _undeflate(body, window, limit) if window else _unbrotli(body, limit)
        if is_whole and page and method in declared:
            return page, is_whole
        if page and looks_like_html(page) and (is_whole or not looks_like_html(body)):
            return page, is_whole
    return None


cdef bint _is_plainly_text(Span body, bint is_suspect) noexcept:
    """Whether it has no control characters near its start, and begins with a tag or, unless suspect, as any text.

    Even a stream that stores its text as it is has a few other bytes before that.
    """
    cdef bint has_controls = False, begins_as_text = True
    cdef unsigned char byte
    for byte in body.start[:min(size_of(body), <Py_ssize_t>TEXT_SAMPLE_BYTES)]:
        has_controls |= byte < 0x20 and byte not in b"\0\t\n\f\r\x1b"
    for byte in body.start[:min(size_of(body), 4)]:
        begins_as_text &= 0x20 <= byte < 0x7F or byte in b"\t\n\r"
    begins_as_text |= starts_with_bytes(body, literal(b"\xef\xbb\xbf"))
    return not has_controls and (first_byte(body) == c"<" or begins_as_text and not is_suspect)


cdef tuple _unbrotli(bytes body, Py_ssize_t limit):
    decompressor, chunks, size = brotli.Decompressor(), [], 0
    try:
        while size <= limit and (chunk := decompressor.process(body, output_buffer_limit=CHUNK_BYTES)):
            chunks.append(chunk)
            size, body = size + len(chunk), b""
    except brotli.error:
        return b"".join(chunks), False
    return b"".join(chunks), size > limit or decompressor.is_finished()


cdef tuple _undeflate(bytes body, int window, Py_ssize_t limit):
    decompressor = zlib_ng.decompressobj(window)
    try:
        page = decompressor.decompress(body, limit + 1)
    except zlib_ng.error:
        return b"", False
    return page, len(page) > limit or (decompressor.eof and len(decompressor.unused_data) < 8)
