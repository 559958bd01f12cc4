"""Steps that the compiled loops over legacy bytes share."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy


cdef enum:
    SHORTEST_GLUED_UTF8 = 9  # bytes: three Chinese characters, or five Russian letters


cdef inline Py_ssize_t next_high_byte(const unsigned char* data, Py_ssize_t at, Py_ssize_t size) noexcept nogil:
    cdef uint64_t words[2]
    while at + 16 <= size and data[at] < 0x80:
        memcpy(words, data + at, 16)
        if (words[0] | words[1]) & 0x8080808080808080ULL:
            break
        at += 16
    while at < size and data[at] < 0x80:
        at += 1
    return at


cdef inline bint is_separator(unsigned char byte) noexcept nogil:
    """Whether the byte stands for itself in every encoding. Letters and digits can end a multi-byte character."""
    return byte < 0x30 or 0x3A <= byte < 0x40


cdef inline Py_ssize_t word_end(const unsigned char* data, Py_ssize_t at, Py_ssize_t size) noexcept nogil:
    while at < size and not is_separator(data[at]):
        at += 1
    return at


cdef inline int sequence_at(const unsigned char* data, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    """The length of the UTF-8 character at a non-ASCII byte, or minus the length of the fault there."""
    cdef unsigned char lead = data[at]
    cdef unsigned char low = 0xA0 if lead == 0xE0 else 0x90 if lead == 0xF0 else 0x80
    cdef unsigned char high = 0x9F if lead == 0xED else 0x8F if lead == 0xF4 else 0xBF
    cdef int size, whole = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    if not 0xC2 <= lead <= 0xF4:
        return -1
    for size in range(1, whole):
        if at + size == end or not low <= data[at + size] <= high:
            return -size
        low, high = 0x80, 0xBF
    return whole


cdef inline Py_ssize_t utf8_end(const unsigned char* data, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    """Where the word stops being UTF-8: at `end` if it is valid, at `at` if its valid start may be chance."""
    cdef Py_ssize_t start = at
    cdef int size, high_bytes = 0
    while at < end:
        size = 1 if data[at] < 0x80 else sequence_at(data, at, end)
        if size < 0:
            return at if high_bytes >= SHORTEST_GLUED_UTF8 else start
        high_bytes += size if size > 1 else 0
        at += size
    return end
