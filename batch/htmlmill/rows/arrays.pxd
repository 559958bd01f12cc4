from libc.stdint cimport int32_t, int64_t
cimport cython

from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Span


# Which of an array's rows have a value.
cdef struct Validity:
    Buffer bits
    Py_ssize_t rows
    Py_ssize_t nulls


@cython.final
cdef class InputArray:
    cdef object array
    cdef object data
    cdef const unsigned char* validity
    cdef const int32_t* offsets
    cdef const int64_t* large_offsets
    cdef const unsigned char* values
    cdef Py_ssize_t first
    cdef Py_ssize_t size

    cdef Span get(self, Py_ssize_t row) noexcept


@cython.final
cdef class OutputArray:
    cdef Validity validity
    cdef Buffer offsets
    cdef Buffer values
    cdef InputArray origin
    cdef Py_ssize_t origin_start
    cdef Span shared  # The values so far, while they are one stretch of the origin's bytes.

    cdef int add(self, Span value) except -1
    cdef int _stop_sharing(self, Span next_value) except -1
    cdef object finish(self)


cdef int add_validity(Validity* validity, bint is_valid) except -1
cdef object validity_buffer(owner, Validity* validity)
cdef object lend(owner, Buffer* buffer)
