from libc.stdint cimport int32_t, int64_t
cimport cython

from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Span


@cython.final
cdef class InputColumn:
    cdef object array
    cdef object data
    cdef const unsigned char* validity
    cdef const int32_t* offsets
    cdef const int64_t* large_offsets
    cdef const unsigned char* values
    cdef Py_ssize_t first

    cdef Span get(self, Py_ssize_t row) noexcept
    cdef object get_bytes(self, Py_ssize_t row)


@cython.final
cdef class OutputColumn:
    cdef Py_ssize_t rows
    cdef Py_ssize_t nulls
    cdef Buffer validity
    cdef Buffer offsets
    cdef Buffer values
    cdef InputColumn origin
    cdef Span shared  # The values so far, while they are one stretch of the origin's bytes.

    cdef int add(self, Span value) except -1
    cdef int add_object(self, value) except -1
    cdef int _end_row(self, bint is_valid, Py_ssize_t size) except -1
    cdef object finish(self)


cdef inline object as_str(Span value):
    return (<const char*>value.start)[:value.end - value.start].decode("utf-8", "replace") if value.start else None
