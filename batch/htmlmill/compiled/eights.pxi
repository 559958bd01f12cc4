# Eight bytes of a text as one number, which can be tested all at once.

cdef uint64_t EACH_BYTE = 0x0101010101010101ULL

cdef extern from *:
    int trailing_zeros "__builtin_ctzll"(uint64_t value)


cdef inline uint64_t eight_at(Bytes p) noexcept:
    """The first byte is the lowest."""
    cdef uint64_t eight
    memcpy(&eight, p, 8)
    return eight


cdef inline int count_letters(uint64_t eight) noexcept:
    """How many of eight bytes are ASCII letters before the first that is none."""
    cdef uint64_t lowered = (eight | 0x20 * EACH_BYTE) & 0x7F * EACH_BYTE
    cdef uint64_t is_from_a = lowered + (0x80 - 0x61) * EACH_BYTE, is_past_z = lowered + (0x7F - 0x7A) * EACH_BYTE
    cdef uint64_t is_other = (~is_from_a | is_past_z | eight) & 0x80 * EACH_BYTE
    return trailing_zeros(is_other) // 8 if is_other else 8


cdef inline bint may_have_a_digit(uint64_t eight) noexcept:
    cdef uint64_t low = eight & 0x7F * EACH_BYTE
    cdef uint64_t is_from_0 = low + (0x80 - 0x30) * EACH_BYTE, is_past_9 = low + (0x7F - 0x39) * EACH_BYTE
    return (is_from_0 & ~is_past_9 | eight) & 0x80 * EACH_BYTE != 0
