from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Span

cdef bint append_target(Buffer* out, Span written) except -1
cdef bint is_base(Span url) noexcept
cdef int append_resolved(Buffer* out, Span base, Span reference) except -1
