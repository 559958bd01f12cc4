# Eight bytes of a text as one number, which can be tested all at once.

cdef extern from *:
    const uint64_t EACH_BYTE "0x0101010101010101ULL"


cdef inline uint64_t eight_at(Bytes p) noexcept:
    """The first byte is the lowest."""
    cdef uint64_t eight
    memcpy(&eight, p, 8)
    return eight


cdef inline int count_letters(uint64_t eight) noexcept:
    """How many of eight bytes are ASCII letters before the first that is none."""
    cdef uint64_t others = ~_in_range(eight | 0x20 * EACH_BYTE, c"a", c"z") & 0x80 * EACH_BYTE
    return lowest_bit(others) >> 3 if others else 8


cdef inline bint may_have_a_digit(uint64_t eight) noexcept:
    return (_in_range(eight, c"0", c"9") | eight) & 0x80 * EACH_BYTE != 0


cdef inline uint64_t _in_range(uint64_t eight, int first, int last) noexcept:
    """The high bit of each byte says whether it is in a range of ASCII. The other bits mean nothing."""
    cdef uint64_t low = eight & 0x7F * EACH_BYTE
    return low + (0x80 - first) * EACH_BYTE & ~(low + (0x7F - last) * EACH_BYTE | eight)
