# The classes of character that decide whether a word ends at a tag.

from htmlmill.text.core.scan cimport is_currency, is_digit


cdef inline bint is_sign_of_number(unsigned int last, unsigned int first) noexcept:
    """Shops give a price's currency, its decimal point and its cents an element each."""
    return is_digit(first) and (last in b".,+-" or is_currency(last)) or is_digit(last) and first in b"+-/'"


cdef inline bint is_opening(unsigned int code) noexcept:
    return code in b"([{<@#_=" or code in (0xAB, 0x2018, 0x201E)


cdef inline bint is_closing(unsigned int code) noexcept:
    return code in b".,;:!?)]}>%'_=" or code in (0xAE, 0xB0, 0xBB, 0x2019, 0x201D, 0x2026, 0x2122)


cdef inline bint is_unspaced(unsigned int code) noexcept:
    """Thai, Lao, Tibetan, Burmese, Khmer, Chinese and Japanese, and Korean, which joins its particles to any word."""
    return 0xE00 <= code < 0x10A0 or 0x1780 <= code < 0x1800 or 0x2E80 <= code < 0xD7B0 or (
        0xF900 <= code < 0xFB00 or 0xFF00 <= code < 0xFFA0 or 0x20000 <= code < 0x40000)
