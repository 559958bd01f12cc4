"""Finds the values in a column of pages that may be Base64, hex or escaped bytes, without touching them from Python."""

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memchr

cdef enum:
    FEWEST_BYTES = 4
    SAMPLE = 256


def suspects(const unsigned char[::1] offsets, const unsigned char[::1] values, bint is_large, start, Py_ssize_t count):
    """The rows that begin with no `<` in sight, or with `b`, or that have an escape such as `\\x` near their start."""
    cdef Py_ssize_t row, first = start, begin, size
    cdef const unsigned char* p
    cdef list found = []
    if offsets.shape[0] < (first + count + 1) * (8 if is_large else 4):
        raise ValueError("too few offsets")
    cdef const int64_t* large = <const int64_t*>&offsets[0] + (first if is_large else 0)
    cdef const int32_t* small = <const int32_t*>&offsets[0] + first
    for row in range(count):
        begin = large[row] if is_large else small[row]
        size = min((large[row + 1] if is_large else small[row + 1]) - begin, SAMPLE)
        if size < FEWEST_BYTES or begin < 0 or begin + size > values.shape[0]:
            continue
        p = <const unsigned char*>memchr(&values[begin], c"\\", size - 1)
        if p and p[1] in b"xnrt" or values[begin] == c"b" or not memchr(&values[begin], c"<", size):
            found.append(row)
    return found
