"""`text_words`. A word is what stands between spaces and has a letter or digit, so bullets and rules count for nothing.

In scripts that are written without spaces, each letter counts.
"""

from cpython.unicode cimport Py_UNICODE_ISALNUM
from libc.stdint cimport uint64_t

from htmlmill.text.core.scan cimport Bytes, Span, code_point, is_alnum, is_blank, load_word, next_character, span_of


cdef extern from *:
    """
    static const uint64_t ONES = 0x0101010101010101ULL, TOPS = 0x8080808080808080ULL;
    """
    const uint64_t ONES, TOPS


def word_counts(texts):
    return [None if text is None else count_words(span_of(text)) for text in texts]


cdef Py_ssize_t count_words(Span text) noexcept:
    cdef Bytes p = text.start, stop
    cdef Py_ssize_t words = 0
    cdef uint64_t eight, filled, letters, total
    cdef uint64_t in_word = 0  # The stretch since the last space has had a letter, and is not counted yet.
    cdef unsigned int code
    while p < text.end:
        eight = load_word(p, text.end)
        if not eight & TOPS:
            # With 0xFF for each byte that is no space, adding the letters carries into the space after each word.
            filled = ((eight + ONES * (0x80 - 0x21) & TOPS) >> 7) * 0xFF
            letters = (_between(eight | ONES * 0x20, c"a", c"z") | _between(eight, c"0", c"9")) >> 7
            total = filled + (letters | in_word)
            words += (total & ~filled & ONES) * ONES >> 56
            in_word = total < filled
            p += 8
            continue
        stop = min(p + 8, text.end)
        while p < stop:
            code = code_point(p, text.end)
            p = next_character(p, text.end)
            if is_blank(code):
                words, in_word = words + in_word, 0
            elif code >= 0xE00 and _is_unspaced(code):
                words, in_word = words + in_word + Py_UNICODE_ISALNUM(code), 0
            elif not in_word:
                in_word = is_alnum(code) if code < 0x80 else Py_UNICODE_ISALNUM(code)
    return words + in_word


cdef inline uint64_t _between(uint64_t ascii, unsigned char low, unsigned char high) noexcept:
    """The top bit of each byte that is in the range."""
    return ascii + ONES * (0x80 - low) & ~(ascii + ONES * (0x7F - high)) & TOPS


cdef inline bint _is_unspaced(unsigned int code) noexcept:
    """Thai, Lao, Tibetan and Myanmar; Khmer; kana and Han."""
    return (
        0xE00 <= code < 0x10A0 or 0x1780 <= code < 0x1800 or 0x3005 <= code < 0x3130 or 0x3400 <= code < 0xA000
        or 0xF900 <= code < 0xFB00 or 0xFF66 <= code < 0xFFA0 or 0x20000 <= code < 0x40000)
