cimport cython

from htmlmill.compiled.types cimport Span
from htmlmill.sources.formats.headers cimport Headers

cdef enum:
    MAX_HEADER_BYTES = 1 << 20


@cython.final
cdef class Records:
    cdef object stream
    cdef bytearray buffer
    cdef Py_ssize_t start, end  # Of the buffer's bytes that have not been used.
    cdef tuple ahead
    cdef bint is_broken, is_cut
    cdef Py_ssize_t left  # The bytes of the record's block that have not been read.

    cdef Headers next(self)
    cdef Headers next_segment(self, str origin, number)
    cdef Span peek(self, Py_ssize_t size) except *
    cdef void skip(self, Py_ssize_t size) noexcept
    cdef bytes read(self, Py_ssize_t size)
    cdef int check(self) except -1
    cdef tuple _find(self)
    cdef Headers _headers(self)
    cdef Span _line(self, Py_ssize_t offset, Py_ssize_t most) except *
    cdef Span _buffered(self) noexcept
    cdef bint _read_more(self) except -1
