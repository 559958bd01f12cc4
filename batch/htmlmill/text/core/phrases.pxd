# Reads a text word by word, whatever its letter case and punctuation, and finds the phrases of a table in it.

from cpython.unicode cimport Py_UNICODE_TOLOWER
from libc.stdint cimport uint32_t, uint64_t
cimport cython

from htmlmill.text.core.bits cimport lowest_bit, swap_bytes
from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Bytes, Span, code_point, is_alnum, is_digit, is_letter, load_word, next_character


cdef extern from *:
    const uint64_t SCATTER "0x9E3779B97F4A7C15ULL"


cdef struct Entry:
    uint64_t key
    uint32_t meaning  # 0 if these words only start a phrase.
    bint goes_on


@cython.final
cdef class Phrases:
    cdef Buffer entries
    cdef int bits

    cdef uint32_t take(self, Span* text, Span* taken) noexcept
    cdef uint32_t all_in(self, Span text) noexcept
    cdef int _add(self, Span phrase, uint32_t meaning) except -1
    cdef inline Entry* _entry(self, uint64_t key) noexcept


cdef inline bint is_word_character(unsigned int code) noexcept:
    """Unlike `isalnum`, it takes in the vowel signs of Indic scripts and Thai."""
    if code < 0xC0:
        return is_alnum(code)
    return not (0x2000 <= code < 0x3005 or 0x3008 <= code < 0x3021 or 0xFE00 <= code < 0xFF21 or code >= 0x1F000
                or code in (0xD7, 0x60C, 0x61F, 0x964, 0x30FB, 0xFF5C, 0xFF5E))


cdef inline bint stands_alone(unsigned int code) noexcept:
    """In Thai, Chinese, Japanese and Korean, a phrase may start and end at any character."""
    return code >= 0x3005 or 0xE00 <= code < 0xF00


cdef inline uint64_t take_word(Span* text, Span* word) noexcept:
    """Take the first word or number, and return its key. 0 if there is none."""
    cdef uint64_t key = 0
    cdef unsigned int code = 0
    cdef Bytes p = text.start, end = text.end
    p += p < end and p[0] == c" "
    while p < end and not is_word_character(code := code_point(p, end)):
        p = next_character(p, end)
    word.start = p
    cdef bint is_number = is_digit(code)
    if p < end and is_letter(code):
        p = _take_letters(p, end, &key)
    while p < end:
        if is_digit(p[0]) if is_number else is_letter(p[0]):
            key, p = _with_character(key, p[0] | 0x20), p + 1
            continue
        if is_number or p[0] < 0x80 or not is_word_character(code := code_point(p, end)) or (
                stands_alone(code) and p > word.start):
            break
        code = <unsigned int>Py_UNICODE_TOLOWER(code)
        key, p = _with_character(key, code if code < 0x80 else code * SCATTER), next_character(p, end)
        if stands_alone(code):
            break
    text.start = word.end = p
    return key if p > word.start else 0


cdef inline uint64_t _with_character(uint64_t key, uint64_t character) noexcept:
    """The key of up to eight ASCII letters is their bytes."""
    return (key << 8) + (key >> 56) * SCATTER + character


cdef inline Bytes _take_letters(Bytes p, Bytes end, uint64_t* key) noexcept:
    """One to eight ASCII letters at once. A loop would be mispredicted at the end of nearly every word."""
    cdef uint64_t ones = 0x0101010101010101ULL, loaded = load_word(p, end)
    cdef uint64_t lowered = (loaded | 0x20 * ones) & 0x7F * ones
    cdef uint64_t letters = lowered + (0x80 - c"a") * ones & ~(lowered + (0x7F - c"z") * ones) & ~loaded
    cdef uint64_t others = ~letters & 0x80 * ones
    cdef int size = lowest_bit(others) >> 3 if others else 8
    key[0] = swap_bytes(lowered) >> 64 - 8 * size
    return p + size
