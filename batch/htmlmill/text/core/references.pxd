from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Bytes, Span

cdef Bytes append_reference(Buffer* out, Bytes p, Bytes end, bint in_attribute) except NULL
cdef int append_decoded(Buffer* out, Span text, bint in_attribute) except -1
cdef bint is_reference(Span text, bint is_whole_word) noexcept
