# Looks up class names in names.py.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from htmlmill.text.core.scan cimport Bytes, Span, is_digit, load_word, next_token

cpdef enum Kind:
    ADMONITION = 1 << 0
    CODE_LINE = 1 << 1
    ANY_LINE = 1 << 2
    DRAWING = 1 << 3
    TOKEN_HOLDER = 1 << 4
    STRUCK = 1 << 5
    EDIT_LINK = 1 << 6
    SEPARATE = 1 << 7
    SPACED = 1 << 8
    ROW = 1 << 9
    WORD_PART = 1 << 10
    FOR_SCREEN_READERS = 1 << 11
    FOR_SOME_SCREENS = 1 << 12
    PERMALINK = 1 << 13
    ICON_FONT = 1 << 14
    ICON = 1 << 15
    TICK = 1 << 16
    CROSS = 1 << 17
    EMOJI = 1 << 18
    OLD_PRICE = 1 << 19
    TASK = 1 << 20
    LINE = 1 << 21
    LINE_NUMBER = 1 << 22
    LISTING = 1 << 23
    LINE_HOLDER = 1 << 24
    COPY = 1 << 25
    FOLDED = 1 << 26
    MENU = 1 << 27
    OVERLAY = 1 << 28
    MESSAGE = 1 << 29

cdef enum:
    FILTER_BITS = 12
    FILTER_SIZE = 4096

# Whether a leading name may start with the eight bytes that hash to a place.
cdef uint8_t MAY_LEAD[FILTER_SIZE]

cdef uint32_t kinds_in(Span names) noexcept
cdef uint32_t kinds_of_name(Span name) noexcept


cdef inline unsigned int filter_place(Span names, Bytes readable) noexcept:
    """`readable` says how far a load may reach."""
    cdef uint64_t start = load_word(names.start, readable)
    cdef Py_ssize_t size = min(names.end - names.start, 8)
    start &= ~0ULL >> 64 - 8 * size if size else 0
    cdef uint64_t ends = (start - 0x2121212121212121ULL) & ~start & 0x8080808080808080ULL  # Marks the first blank.
    cdef uint64_t name = (start | 0x2020202020202020ULL) & (((ends & -ends) >> 7) - 1)
    return name * 0x9E3779B97F4A7C15ULL >> 64 - FILTER_BITS


cdef inline uint32_t leading_kinds(Span names, Bytes readable) noexcept:
    return kinds_of_name(next_token(&names)) if MAY_LEAD[filter_place(names, readable)] else 0


cdef inline bint is_streamed(Span id, unsigned char letter) noexcept:
    """Whether an id is one of React's: the letter, a colon and a hexadecimal number, after any prefix."""
    cdef Bytes p = id.end
    while p > id.start and (is_digit(p[-1]) or c"a" <= p[-1] <= c"f"):
        p -= 1
    return p < id.end and p - id.start >= 2 and p[-1] == c":" and p[-2] == letter
