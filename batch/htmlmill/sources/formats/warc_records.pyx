"""The records of a WARC stream, and whether they account for all its bytes.

FastWARC (2.1) is not used, and is no faster. It knows field names in one spelling only, and takes an archive that is
cut inside a record's head for whole. In the mode that reads old crawlers' line ends it passes over damage in silence.
"""

from htmlmill.sources.formats.headers cimport stripped

import re

from htmlmill.sources.streams import CHUNK_BYTES
from htmlmill.sources.types import Damaged

include "htmlmill/compiled/spans.pxi"

cdef enum:
    PADDING_BYTES = 128  # Old crawlers give lengths that are a little short. The shortest record is longer than this.
    PLAIN_BUFFER_BYTES = 1 << 15  # In a plain archive, what lies past the buffer can be skipped without reading it.

cdef object MAX_BLOCK_BYTES = 1 << 62
cdef object is_cut_first_line = re.compile(rb"W|WA|WAR|WARC|WARC/[0-9.]*\r?").fullmatch


@cython.final
cdef class Records:
    def __init__(self, stream):
        """`stream` is an `Inflated`."""
        self.stream, self.buffer = stream, bytearray(CHUNK_BYTES if stream.compressed else PLAIN_BUFFER_BYTES)

    cdef Headers next(self):
        """Goes on to the next record."""
        found, self.ahead = self.ahead or self._find(), None
        if found is None:
            return None
        headers, self.left = found
        return headers

    cdef Headers next_segment(self, str origin, number):
        """Goes on only if the next record is this segment of that record."""
        self.ahead = self._find()
        if self.ahead is None:
            return None
        cdef Headers headers = self.ahead[0]
        is_wanted = headers.get("warc-segment-origin-id") == origin and headers.number("warc-segment-number") == number
        return self.next() if is_wanted else None

    cdef Span peek(self, Py_ssize_t size) except *:
        """The block's next bytes. The span holds until the next call that reads."""
        size = min(size, self.left)
        while self.end - self.start < size and self._read_more():
            pass
        return first_bytes(self._buffered(), size)

    cdef void skip(self, Py_ssize_t size) noexcept:
        """Passes over bytes that have been peeked at."""
        self.start, self.left = self.start + size, self.left - size

    cdef bytes read(self, Py_ssize_t size):
        """From the record's block. A large size reserves no memory."""
        cdef list parts = []
        cdef Span part
        size = min(size, self.left)
        while size > 0 and (self.start < self.end or self._read_more()):
            part = first_bytes(self._buffered(), size)
            parts.append(as_bytes(part))
            self.skip(size_of(part))
            size -= size_of(part)
        return parts[0] if len(parts) == 1 else b"".join(parts)

    cdef int check(self) except -1:
        """After the last record, raises if any was damaged."""
        self.stream.check()
        if self.is_cut:
            raise Damaged("it is cut short")
        if self.is_broken:
            raise Damaged("it holds broken records or is cut short")
        return 0

    cdef tuple _find(self):
        """The next record's headers and the length of its block."""
        cdef Py_ssize_t stray = 0, unread = self.left - (self.end - self.start)
        cdef Headers headers
        cdef Span line
        self.start, self.left = min(self.start + self.left, self.end), 0
        if unread > 0:
            target = self.stream.tell() + unread
            self.is_cut |= self.stream.seek(target) < target
        while True:
            line = self._line(0, MAX_HEADER_BYTES)
            self.start += size_of(line)
            if is_empty(line):
                return None
            if _is_first_line(line):
                headers = self._headers()
                length = headers.number("content-length")
                if length is not None and length < MAX_BLOCK_BYTES and not self.is_cut:
                    return headers, length
                self.is_broken = True
            elif not is_empty(stripped(line)):
                stray += size_of(line)
                self.is_broken |= stray > PADDING_BYTES
                self.is_cut |= is_cut_first_line(as_bytes(line)) is not None

    cdef Headers _headers(self):
        """Empty if they have no end."""
        cdef Py_ssize_t size = 0
        cdef Span line = self._line(0, MAX_HEADER_BYTES)
        while not (is_empty(line) or equals(line, b"\r\n") or equals(line, b"\n")):
            size += size_of(line)
            line = self._line(size, MAX_HEADER_BYTES)
        self.is_cut |= is_empty(line) and size < MAX_HEADER_BYTES
        block = b"" if is_empty(line) else as_bytes(first_bytes(self._buffered(), size))
        self.start += size + size_of(line)
        return Headers.of(block)

    cdef Span _line(self, Py_ssize_t offset, Py_ssize_t most) except *:
        """The line at an offset into the unused bytes, as far as it lies within the first `most` of them."""
        cdef Py_ssize_t searched = offset
        cdef Span ahead
        cdef Bytes line_feed
        while True:
            ahead = first_bytes(self._buffered(), most)
            line_feed = find_far(ahead.start + searched, ahead.end, c"\n")
            if line_feed < ahead.end:
                return span(ahead.start + offset, line_feed + 1)
            searched = size_of(ahead)
            if searched == most or not self._read_more():
                return span(self._buffered().start + offset, self._buffered().start + searched)

    cdef Span _buffered(self) noexcept:
        cdef Bytes buffer = self.buffer
        return span(buffer + self.start, buffer + self.end)

    cdef bint _read_more(self) except -1:
        """Moves the unused bytes to the buffer's front, and reads on behind them. False at the stream's end."""
        if self.start:
            memmove(<char*>self.buffer, self._buffered().start, self.end - self.start)
            self.start, self.end = 0, self.end - self.start
        if self.end == len(self.buffer):
            self.buffer = self.buffer + bytes(self.end)
        cdef Py_ssize_t count = self.stream.readinto(memoryview(self.buffer)[self.end:])
        self.end += count
        return count > 0


cdef bint _is_first_line(Span line) noexcept:
    """Such as `WARC/1.1`, perhaps after a byte order mark or among blanks."""
    if starts_with_bytes(line, literal(b"\xef\xbb\xbf")):
        line.start += 3
    cdef Span version = stripped(line)
    if size_of(version) <= 5 or line.end[-1] != c"\n" or not starts_with_bytes(version, literal(b"WARC/")):
        return False
    version.start += 5
    while not is_empty(version) and version.start[0] in b"0123456789.":
        version.start += 1
    return is_empty(version)
