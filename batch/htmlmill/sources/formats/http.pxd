cimport cython

from htmlmill.compiled.types cimport Span
from htmlmill.sources.formats.headers cimport Headers


@cython.final
cdef class Head:
    cdef int status  # NO_STATUS if a record's own headers stand in for the response's.
    cdef Headers headers
    cdef Py_ssize_t size  # Where the body begins.

    cdef str content_type(self)
    cdef bint is_partial(self) except -1
    cdef bint promises_more(self, Py_ssize_t body_bytes) except -1

cdef enum:
    NO_STATUS = -1

cdef Head parse_head(Span data)
cdef str media_type(str content_type)
cpdef tuple undo(bytes stored, str declared, Py_ssize_t limit)
