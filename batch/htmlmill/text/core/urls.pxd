from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Span

# An absolute URL in its standard form, less its fragment. All its parts are empty if there is no base.
cdef struct Base:
    Span scheme  # With its colon.
    Span host  # From the two slashes to the end of the port.
    Span path
    Span query  # With its question mark.

cdef bint append_target(Buffer* out, Span written) except -1
cdef Base as_base(Span resolved) noexcept
cdef bint append_resolved(Buffer* out, Base* base, Span reference) except -1
cdef int append_percent_encoded(Buffer* out, unsigned char byte) except -1
