# Every feature is one byte. All arithmetic is on integers, so that a page gives the same rows on any processor.

from libc.stdint cimport int64_t, uint8_t

from htmlmill.text.core.bits cimport leading_zeros
from htmlmill.text.core.buffer cimport out_of_bounds

# Writes one block's features down its column of a zeroed matrix that has a row for each feature.
cdef struct Cursor:
    unsigned char* position
    Py_ssize_t stride
    unsigned char* end


cdef inline int put_at(Cursor* cursor, int row, int64_t value) except -1:
    if row * cursor.stride >= cursor.end - cursor.position:
        out_of_bounds(row)
    cursor.position[row * cursor.stride] = max(0, min(value, 255))
    return 0


cdef inline int skip(Cursor* cursor, int rows) except -1:
    cursor.position += rows * cursor.stride
    return 0


cdef inline int put(Cursor* cursor, int64_t value) except -1:
    put_at(cursor, 0, value)
    return skip(cursor, 1)


cdef inline int check_rows(Cursor* cursor, unsigned char* top, int rows) except -1:
    if cursor.position != top + rows * cursor.stride:
        raise AssertionError(f"{(cursor.position - top) // cursor.stride} features were written, not {rows}")
    return 0


cdef inline uint8_t magnitude(int64_t number) noexcept:
    """Eight steps for each doubling."""
    if number < 8:
        return max(number, 0)
    cdef int shift = 60 - leading_zeros(number)
    return min(8 * shift + (number >> shift), 255)


cdef inline uint8_t signed_magnitude(int64_t number) noexcept:
    return 128 + min(magnitude(number), 127) if number >= 0 else 128 - min(magnitude(-number), 127)


cdef inline uint8_t share(int64_t part, int64_t whole) noexcept:
    return min(255 * part // whole, 255) if whole > 0 else 0


cdef inline uint8_t coarse(int64_t number) noexcept:
    """One step for each doubling, on the scale of `magnitude`."""
    return magnitude(number) & ~7


cdef inline bint under(int64_t part, int percent, int64_t whole) noexcept:
    return 100 * part < percent * whole
