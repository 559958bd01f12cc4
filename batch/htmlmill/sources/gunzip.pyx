"""Inflates gzip (RFC 1952) two to three times as fast as the gzip module, and reports damage in that module's words.

libdeflate is the fastest inflater, but takes only a whole member, and its binding does not say where that ended. So it
gets the members whose end can be found and proved, such as a WARC's records and page files. zlib-ng streams the large
ones and the damaged ones. Its own reader is not used, because at damage it drops what it had inflated.
"""

from deflate import DeflateError, gzip_decompress
from zlib_ng import zlib_ng

from htmlmill.sources.types import Damaged

include "htmlmill/compiled/spans.pxi"

cdef enum:
    STEP_BYTES = 8 << 10  # Damage costs what one step holds.
    FIRST_LOOK_BYTES = 64 << 10  # Many callers want only a file's head. The look ahead grows with what they have taken.
    MOST_LOOK_BYTES = 2 << 20
    MOST_WHOLE_BYTES = 8 << 20  # Of a member that is inflated at once.
    SHORTEST_MEMBER = 18

cdef enum HeaderFlag:
    HAS_CRC = 2
    HAS_EXTRA = 4
    HAS_NAME = 8
    HAS_COMMENT = 16

cdef bytes MAGIC = b"\x1f\x8b\x08"


@cython.final
cdef class Gunzip:
    cdef Input packed
    cdef object held  # What is left of a member that was inflated at once.
    cdef object inflater  # Of the member that is being streamed.
    cdef uint32_t crc, size
    cdef object error

    def __init__(self, file):
        self.packed = Input(file)

    def read(self, Py_ssize_t size):
        """Damage is raised only once all that came before it has been read."""
        cdef list parts = []
        try:
            while size > 0 and self.error is None and (part := self._next_part(size)) is not None:
                parts.append(part)
                size -= len(part)
        except Exception as error:
            self.error = error
        data = b"".join(parts)
        if not data and self.error is not None:
            raise self.error
        return data

    cdef object _next_part(self, Py_ssize_t most):
        """None at the file's end."""
        if self.inflater is not None:
            return self._stream(most)
        if self.held is None:
            if not _pass_padding(self.packed):
                return None
            self.held = _whole_member(self.packed)
        if self.held is None:
            _pass_header(self.packed)
            self.inflater, self.crc, self.size = zlib_ng.decompressobj(-zlib_ng.MAX_WBITS), 0, 0
            return b""
        part, self.held = self.held, None
        if len(part) > most:
            view = memoryview(part)
            part, self.held = view[:most], view[most:]
        return part

    cdef bytes _stream(self, Py_ssize_t most):
        if self.inflater.eof:
            self.inflater = None
            _check_trailer(self.packed.take(8), self.crc, self.size)
            return b""
        self.packed.has(STEP_BYTES)
        step = self.packed.ahead[:STEP_BYTES]
        cdef bytes data = self.inflater.decompress(step, most)
        if not step and not data:
            raise EOFError
        self.packed.skip(len(step) - len(self.inflater.unused_data or self.inflater.unconsumed_tail))
        self.crc, self.size = zlib_ng.crc32(data, self.crc), self.size + <uint32_t>len(data)
        return data


@cython.final
cdef class Input:
    """The compressed bytes. A file that fails while they are looked through does so only once they are used up."""

    cdef object file, error
    cdef bytearray ahead
    cdef Py_ssize_t taken

    def __init__(self, file):
        self.file, self.ahead = file, bytearray()

    cdef bint look_further(self) except -1:
        try:
            data = self.file.read(STEP_BYTES) if self.error is None else b""
        except Exception as error:
            data, self.error = b"", error
        self.ahead.extend(data)
        return len(data) > 0

    cdef bint has(self, Py_ssize_t size) except -1:
        while len(self.ahead) < size and self.look_further():
            pass
        if not self.ahead and self.error is not None:
            raise self.error
        return len(self.ahead) >= size

    cdef Span view(self) noexcept:
        """It holds until the next call of any other method."""
        cdef Bytes start = self.ahead
        return span(start, start + len(self.ahead))

    cdef int skip(self, Py_ssize_t size) except -1:
        del self.ahead[:size]
        self.taken += size
        return 0

    cdef bytearray take(self, Py_ssize_t size):
        if size and not self.has(size):
            raise self.error or EOFError
        data = self.ahead[:size]
        self.skip(size)
        return data


cdef bint _pass_padding(Input packed) except -1:
    """Tapes and some writers put zeros after a member. Returns whether anything follows."""
    while packed.has(1) and not packed.ahead[0]:
        packed.skip(1)
    return len(packed.ahead) > 0


cdef _whole_member(Input packed):
    """None, with nothing taken, unless the member is small and sound."""
    cdef Py_ssize_t end = _guess_end(packed)
    cdef Span member = first_bytes(packed.view(), end)
    cdef uint32_t size = _size_before(member.end) if end else 0
    # libdeflate checks the trailer where the member really ends. That is the guess, if its size stands nowhere before.
    if not 0 < size <= MOST_WHOLE_BYTES or (
        _find(span(member.start + SHORTEST_MEMBER - 4, member.end), span(member.end - 4, member.end)) < member.end - 4
    ):
        return None
    try:
        data = gzip_decompress(packed.ahead[:end], size)
    except (DeflateError, ValueError):
        return None
    if len(data) != size:
        return None
    packed.skip(end)
    return data


cdef Py_ssize_t _guess_end(Input packed) except -1:
    """Where the next member seems to begin, or the file ends. 0 if that is too far away."""
    cdef Py_ssize_t searched = SHORTEST_MEMBER, most = min(FIRST_LOOK_BYTES + packed.taken, <Py_ssize_t>MOST_LOOK_BYTES)
    cdef Span ahead
    cdef Bytes found
    while searched < most:
        if not packed.has(searched + len(MAGIC)):
            return len(packed.ahead) if len(packed.ahead) >= SHORTEST_MEMBER else 0
        ahead = packed.view()
        found = _find(span(ahead.start + searched, ahead.end), span_of(MAGIC))
        if found < ahead.end and _size_before(found) <= MOST_WHOLE_BYTES:
            return found - ahead.start
        searched = min(found + 1, ahead.end - len(MAGIC) + 1) - ahead.start
    return 0


cdef inline uint32_t _size_before(Bytes end) noexcept:
    """A member's last four bytes hold its inflated size."""
    return end[-4] | end[-3] << 8 | end[-2] << 16 | <uint32_t>end[-1] << 24


cdef Bytes _find(Span data, Span wanted) noexcept:
    while True:
        data.start = find_far(data.start, data.end, wanted.start[0])
        if is_empty(data) or starts_with_bytes(data, wanted):
            return data.start
        data.start += 1


cdef int _check_trailer(bytearray trailer, crc, size) except -1:
    if (stored_crc := int.from_bytes(trailer[:4], "little")) != crc:
        raise Damaged(f"CRC check failed {stored_crc:#x} != {crc:#x}")
    if int.from_bytes(trailer[4:], "little") != size:
        raise Damaged("Incorrect length of data produced")
    return 0


cdef int _pass_header(Input packed) except -1:
    packed.has(2)
    if packed.ahead[:2] != MAGIC[:2]:
        raise Damaged(f"Not a gzipped file ({bytes(packed.ahead[:2])!r})")
    method, flags = packed.take(10)[2:4]
    if method != MAGIC[2]:
        raise Damaged("Unknown compression method")
    if flags & HAS_EXTRA:
        packed.take(int.from_bytes(packed.take(2), "little"))
    for text in (HAS_NAME, HAS_COMMENT):
        while flags & text and packed.take(1) != b"\0":
            pass
    if flags & HAS_CRC:
        packed.take(2)
    return 0
