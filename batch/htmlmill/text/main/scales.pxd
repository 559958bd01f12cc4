# Every feature is one byte. All arithmetic is on integers, so that a page gives the same rows on any processor.

from libc.stdint cimport int64_t, uint8_t

from htmlmill.text.core.buffer cimport Buffer, out_of_bounds

cdef extern from *:
    int __builtin_clzll(unsigned long long number) nogil

# Writes one block's features down the columns of a matrix that has a row for each feature.
cdef struct Cursor:
    Buffer* matrix
    Py_ssize_t position
    Py_ssize_t stride


cdef inline int put(Cursor* cursor, int64_t value) except -1:
    if cursor.position >= cursor.matrix.size:
        out_of_bounds(cursor.position)
    cursor.matrix.data[cursor.position] = max(0, min(value, 255))
    cursor.position += cursor.stride
    return 0


cdef inline uint8_t magnitude(int64_t number) noexcept:
    """Eight steps for each doubling."""
    if number < 8:
        return max(number, 0)
    cdef int shift = 60 - __builtin_clzll(number)
    return min(8 * shift + (number >> shift), 255)


cdef inline uint8_t signed_magnitude(int64_t number) noexcept:
    return 128 + min(magnitude(number), 127) if number >= 0 else 128 - min(magnitude(-number), 127)


cdef inline uint8_t share(int64_t part, int64_t whole) noexcept:
    return min(255 * part // whole, 255) if whole > 0 else 0
