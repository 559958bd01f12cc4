from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Span

# How sure it is that a passage starts with a name.
cdef enum Setting:
    IS_AN_AUTHOR, MAY_BE_AUTHOR, NEEDS_LABEL

cdef Span declared_name(Span value) noexcept
cdef int add_name(Buffer* byline, Span name) except -1
cdef int add_names_in(Buffer* byline, Span passage, Setting setting) except -1
