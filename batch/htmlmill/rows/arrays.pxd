from libc.stdint cimport int32_t, int64_t
cimport cython

from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Span


@cython.final
cdef class InputArray:
    cdef object array
    cdef object data
    cdef const unsigned char* validity
    cdef const int32_t* offsets
    cdef const int64_t* large_offsets
    cdef const unsigned char* values
    cdef Py_ssize_t first

    cdef Span get(self, Py_ssize_t row) noexcept


@cython.final
cdef class OutputArray:
    cdef Py_ssize_t rows
    cdef Py_ssize_t nulls
    cdef Buffer validity
    cdef Buffer offsets
    cdef Buffer values
    cdef InputArray origin
    cdef Py_ssize_t origin_start
    cdef Span shared  # The values so far, while they are one stretch of the origin's bytes.

    cdef int add(self, Span value) except -1
    cdef object finish(self)
