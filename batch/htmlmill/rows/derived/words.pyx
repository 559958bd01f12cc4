"""`text_words`. A word is what stands between spaces and has a letter or digit, so bullets and rules count for nothing.

In scripts that are written without spaces, each letter counts.
"""

from cpython.unicode cimport Py_UNICODE_ISALNUM
from libc.stdint cimport uint64_t

from htmlmill.text.core.bits cimport count_bits, lowest_bit
from htmlmill.text.core.scan cimport (
    Bytes, Span, code_point, is_alnum, is_blank, mask_of_alnum, mask_of_filled, mask_of_non_ascii, next_character,
    span_of,
)


def word_counts(texts):
    return [None if text is None else count_words(span_of(text)) for text in texts]


cdef Py_ssize_t count_words(Span text) noexcept:
    cdef Bytes p = text.start, stop
    cdef Py_ssize_t words = 0
    cdef uint64_t others, ascii, filled, total
    cdef uint64_t in_word = 0  # The stretch since the last space has had a letter, and is not counted yet.
    cdef unsigned int code
    while p < text.end:
        stop = text.end
        if text.end - p >= 64:
            # With a bit for each byte that is no space, adding the letters carries into the space after each word.
            others = mask_of_non_ascii(p)
            ascii = others - 1 & ~others
            filled = mask_of_filled(p) | ~ascii
            total = filled + (mask_of_alnum(p) & ascii | in_word)
            words += count_bits(total & ~filled)
            in_word = total < filled
            if not others:
                p += 64
                continue
            p += lowest_bit(others)
            stop = p + 1
        while p < stop:
            code = code_point(p, text.end)
            p = next_character(p, text.end)
            if is_blank(code):
                words, in_word = words + in_word, 0
            elif code >= 0xE00 and _is_unspaced(code):
                words, in_word = words + in_word + Py_UNICODE_ISALNUM(code), 0
            elif not in_word:
                in_word = is_alnum(code) if code < 0x80 else Py_UNICODE_ISALNUM(code)
            if text.end - p > 1 and (p[0] | p[1]) & 0x80:  # In most scripts, only the spaces are ASCII.
                stop = max(stop, p + 1)
    return words + in_word


cdef inline bint _is_unspaced(unsigned int code) noexcept:
    """Thai, Lao, Tibetan and Myanmar; Khmer; kana and Han."""
    return (
        0xE00 <= code < 0x10A0 or 0x1780 <= code < 0x1800 or 0x3005 <= code < 0x3130 or 0x3400 <= code < 0xA000
        or 0xF900 <= code < 0xFB00 or 0xFF66 <= code < 0xFFA0 or 0x20000 <= code < 0x40000)
