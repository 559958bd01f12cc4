# Counts words. A word stands between spaces and has a letter or digit, so bullets and rules count for nothing.
#
# In scripts that are written without spaces, each letter counts.

from cpython.unicode cimport Py_UNICODE_ISALNUM

cdef enum:
    IS_KNOWN = 1
    ENDS_WORD = 2
    IS_IN_WORD = 4
    IS_WORD = 8
    REMEMBERED = 0x10000

cdef uint8_t TRAITS[REMEMBERED]


cdef Py_ssize_t count_words(Span text) noexcept:
    """With a bit for each byte that is no space, adding the letters carries into the space after each word."""
    cdef unsigned char last[64]
    cdef Py_ssize_t words = 0
    cdef uint64_t others, letters, filled, total, traits
    cdef uint64_t in_word = 0  # The stretch since the last space has had a letter, and is not counted yet.
    cdef Bytes block
    cdef int place
    while not is_empty(text):
        block = text.start
        if size_of(text) < 64:
            block = <Bytes>memcpy(memset(last, c" ", 64), text.start, size_of(text))
        filled, letters, others = mask_of_filled(block), mask_of_alnum(block), 0
        if not is_wide_ascii(block):
            letters |= mask_of_cyrillic(block)
            others = mask_of_leads(block) & ~letters
        while others:
            place = lowest_bit(others)
            traits = _traits_of(code_point(text.start + place, text.end))
            filled ^= (traits // ENDS_WORD & 1) << place
            letters |= (traits // IS_IN_WORD & 1) << place
            words += traits // IS_WORD
            others &= others - 1
        total = filled + (letters | in_word & filled)
        words += count_bits(total & ~filled) + (in_word & ~filled)
        in_word = total < filled
        text.start += min(size_of(text), 64)
    return words + in_word


cdef inline int _traits_of(unsigned int code) noexcept:
    if code < REMEMBERED and TRAITS[code]:
        return TRAITS[code]
    cdef int traits = IS_KNOWN | (ENDS_WORD if is_blank(code) or _is_unspaced(code) else 0)
    if Py_UNICODE_ISALNUM(code):
        traits |= IS_WORD if traits & ENDS_WORD else IS_IN_WORD
    if code < REMEMBERED:
        TRAITS[code] = traits
    return traits


cdef inline bint _is_unspaced(unsigned int code) noexcept:
    """Thai, Lao, Tibetan and Myanmar; Khmer; kana and Han."""
    return (
        0xE00 <= code < 0x10A0 or 0x1780 <= code < 0x1800 or 0x3005 <= code < 0x3130 or 0x3400 <= code < 0xA000
        or 0xF900 <= code < 0xFB00 or 0xFF66 <= code < 0xFFA0 or 0x20000 <= code < 0x40000)
