"""Texts as hashes of their runs of five words, and how two such lists differ.

Python takes ten times as long to cut the shingles as the library takes to make a MinHash of them.
"""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.unicode cimport Py_UNICODE_ISALNUM, Py_UNICODE_TOLOWER
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

include "htmlmill/compiled/spans.pxi"
include "htmlmill/rows/derived/words.pxi"

cdef enum:
    WORDS = 5
    IN_FIRST = 1
    IN_SECOND = 2
    IN_BOTH = 3

SHINGLE_WORDS = WORDS
SHINGLE_BYTES = sizeof(uint64_t)
cdef uint64_t ODD = 0x9E3779B97F4A7C15ULL


cdef struct Window:
    uint64_t words[WORDS]
    Py_ssize_t count
    uint64_t* shingles


def shingles(bytes text not None):
    """A hash for each run of words, in their order. Letter case and punctuation count for nothing."""
    cdef Span whole = span_of(text)
    cdef Py_ssize_t most = count_words(whole)
    cdef bytes result = PyBytes_FromStringAndSize(NULL, most * sizeof(uint64_t))
    cdef Window window
    cdef Bytes p = whole.start, start
    cdef uint64_t word = 0
    cdef unsigned int code
    window.count, window.shingles = 0, <uint64_t*>PyBytes_AS_STRING(result)
    while p < whole.end and window.count < most:
        start, code = p, code_point(p, whole.end)
        p = next_character(p, whole.end)
        if is_alnum(code) if code < 0x80 else Py_UNICODE_ISALNUM(code):
            if code < 0xE00 or not _is_a_word_alone(span(start, p)):
                word = (word + (lower(code) if code < 0x80 else <unsigned int>Py_UNICODE_TOLOWER(code))) * ODD
                continue
            _add(&window, word)
            _add(&window, code)
        elif is_blank(code):
            _add(&window, word)
        else:
            continue
        word = 0
    if window.count < most:
        _add(&window, word)
    return result[:max(window.count - WORDS + 1, 0) * sizeof(uint64_t)]


def buckets(list signatures not None, Py_ssize_t bands):
    """For each band, one hash of that band of each signature."""
    cdef Py_ssize_t band, row, index, width
    cdef uint64_t total
    cdef uint64_t* column
    cdef list signature, columns = []
    for band in range(bands):
        columns.append(PyBytes_FromStringAndSize(NULL, len(signatures) * sizeof(uint64_t)))
        column = <uint64_t*>PyBytes_AS_STRING(columns[band])
        for row, signature in enumerate(signatures):
            total, width = band, len(signature) // bands
            for index in range(band * width, (band + 1) * width):
                total = _mixed(total * ODD + <uint64_t>signature[index])
            column[row] = total
    return columns


def compare(bytes first not None, bytes second not None):
    """How many different shingles both have. Then for each: how many only it has, and the longest run of those."""
    cdef size_t size = 16
    while size < 2 * (len(first) + len(second)) // sizeof(uint64_t):
        size *= 2
    # A set with open addressing. The two lowest bits of an entry say which lists have it.
    cdef uint64_t* entries = <uint64_t*>calloc(size, sizeof(uint64_t))
    if not entries:
        raise MemoryError
    cdef Py_ssize_t counts[4]
    counts[:] = [0, 0, 0, 0]
    _enter(entries, size, span_of(first), IN_FIRST)
    _enter(entries, size, span_of(second), IN_SECOND)
    for slot in range(size):
        counts[entries[slot] & IN_BOTH] += 1
    cdef Py_ssize_t first_run = _longest_run(entries, size, span_of(first))
    cdef Py_ssize_t second_run = _longest_run(entries, size, span_of(second))
    free(entries)
    return counts[<int>IN_BOTH], (counts[<int>IN_FIRST], counts[<int>IN_SECOND]), (first_run, second_run)


cdef inline bint _is_a_word_alone(Span letter) noexcept:
    """As in `text_words`: in a script without spaces, a letter twice over is two words."""
    cdef unsigned char twice[8]
    cdef Py_ssize_t size = min(letter.end - letter.start, 4)
    memcpy(twice, letter.start, size)
    memcpy(twice + size, letter.start, size)
    return count_words(span(twice, twice + 2 * size)) == 2


cdef inline void _add(Window* window, uint64_t word) noexcept:
    cdef uint64_t shingle = 0
    cdef Py_ssize_t index
    if not word:
        return
    window.words[window.count % WORDS] = _mixed(word)
    window.count += 1
    if window.count >= WORDS:
        for index in range(window.count - WORDS, window.count):
            shingle = shingle * ODD + window.words[index % WORDS]
        window.shingles[window.count - WORDS] = _mixed(shingle)


cdef inline uint64_t _mixed(uint64_t value) noexcept:
    value = (value ^ value >> 32) * ODD
    value = (value ^ value >> 29) * ODD
    return value ^ value >> 32


cdef inline uint64_t* _entry(uint64_t* entries, size_t size, uint64_t shingle) noexcept:
    cdef size_t slot = shingle >> 2 & size - 1
    while entries[slot] and entries[slot] >> 2 != shingle >> 2:
        slot = slot + 1 & size - 1
    return entries + slot


cdef void _enter(uint64_t* entries, size_t size, Span listed, uint64_t mark) noexcept:
    cdef const uint64_t* shingle = <const uint64_t*>listed.start
    cdef uint64_t* entry
    while <Bytes>(shingle + 1) <= listed.end:
        entry = _entry(entries, size, shingle[0])
        entry[0] |= shingle[0] >> 2 << 2 | mark
        shingle += 1


cdef Py_ssize_t _longest_run(uint64_t* entries, size_t size, Span listed) noexcept:
    cdef const uint64_t* shingle = <const uint64_t*>listed.start
    cdef Py_ssize_t run = 0, longest = 0
    while <Bytes>(shingle + 1) <= listed.end:
        run = 0 if _entry(entries, size, shingle[0])[0] & IN_BOTH == IN_BOTH else run + 1
        longest = max(longest, run)
        shingle += 1
    return longest
