from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Bytes, Span

cdef Bytes after_credentials(Span authority) noexcept
cdef bint append_host(Buffer* out, Span authority, int default_port) except -1
