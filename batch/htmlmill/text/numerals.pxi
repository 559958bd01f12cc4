# Writes an item's number in its list's style (CSS Counter Styles). One that the style lacks is written in digits.

from libc.stdio cimport snprintf

cdef enum:
    LONGEST_NUMERAL = 16  # Bytes, with the NUL that snprintf adds.
    HIGHEST_ROMAN = 3999

cdef const char* ROMAN_DIGITS = b"ivxlcdm"
# The digits 0 to 9, as the places of their letters after the one for 1, 10, 100 or 1000.
cdef const char* ROMAN_SHAPES[10]
ROMAN_SHAPES[:] = [b"", b"0", b"00", b"000", b"01", b"1", b"10", b"100", b"1000", b"02"]


cdef Span numeral(int number, int numbering, unsigned char* room) noexcept:
    """`room` has LONGEST_NUMERAL bytes."""
    cdef bint is_roman = numbering in (LOWER_ROMAN, UPPER_ROMAN)
    cdef unsigned char capital = 0x20 if numbering in (UPPER_LATIN, UPPER_ROMAN) else 0
    cdef unsigned char* p = room + LONGEST_NUMERAL
    cdef const char* shape
    cdef int index, letter, place = 0
    if numbering == DECIMAL or number < 1 or is_roman and number > HIGHEST_ROMAN:
        return span(room, room + snprintf(<char*>room, LONGEST_NUMERAL, b"%d", number))
    while number:
        if is_roman:
            shape = ROMAN_SHAPES[number % 10]
            p -= strlen(shape)
            for index in range(<int>strlen(shape)):
                p[index] = ROMAN_DIGITS[place + shape[index] - c"0"] - capital
            number, place = number // 10, place + 2
        elif numbering == LOWER_GREEK:
            letter = 0x3B1 + (number - 1) % 24
            letter += letter >= 0x3C2  # The final sigma is left out.
            p -= 2
            p[0], p[1], number = 0xC0 | letter >> 6, 0x80 | letter & 0x3F, (number - 1) // 24
        else:
            p -= 1
            p[0], number = c"a" + (number - 1) % 26 - capital, (number - 1) // 26
    return span(p, room + LONGEST_NUMERAL)
