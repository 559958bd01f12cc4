cimport cython

from htmlmill.text.core.scan cimport Span

cdef enum:
    MAX_COLUMNS = 64


# A page as its reader gave it. What it lacks is a span that starts at NULL.
cdef struct RawPage:
    Span html
    Span url
    Span content_type
    Span domain  # Serves where the URL names no host.
    Span robots  # The robots headers, a line each.
    int http_status  # Or 0.
    bint is_text  # From a str or a string column, which no label may decode again.


@cython.final
cdef class Row:
    cdef Span strings[MAX_COLUMNS]
    cdef list objects
    cdef bint has_objects

    cdef int clear(self) except -1
    cdef int set(self, int column, value) except -1
    cdef object get(self, int column)


cdef int column_number(str name) except -1
cdef bint holds_strings(int column) noexcept


cdef inline object as_str(Span value):
    return (<const char*>value.start)[:value.end - value.start].decode("utf-8", "replace") if value.start else None


cdef inline object as_bytes(Span value):
    return value.start[:value.end - value.start] if value.start else None
