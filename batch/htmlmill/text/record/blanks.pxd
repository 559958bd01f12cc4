from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Bytes, Span

cdef enum:
    ZERO_WIDTH_SPACE = 0x200B

cdef Bytes icons_end(Bytes p, Span text) noexcept
cdef int append_collapsed(Buffer* out, Span text) except -1
