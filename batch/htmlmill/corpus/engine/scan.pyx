"""One reading of a text gives all that the steps compare: its shingles, their MinHash, its repetition and its lines.

A shingle is the hash of a run of five words, in which letter case and punctuation count for nothing.
"""

import unicodedata
from collections import Counter

cimport cython
from cpython.unicode cimport Py_UNICODE_ISALNUM, Py_UNICODE_ISDECIMAL, Py_UNICODE_TOLOWER
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/buffers.pxi"
include "htmlmill/compiled/eights.pxi"
include "htmlmill/rows/derived/words.pxi"
include "scan/hash_sets.pxi"
include "scan/words.pxi"
include "scan/minhash.pxi"
include "scan/lines.pxi"

cdef enum:
    REPETITION_WINDOW = 8192  # Shingles. In a whole book, most runs of five Thai letters come again.

SHINGLE_WORDS, BAND_COUNT, LONGEST_LINE = WORDS, BANDS, MAX_LINE_CHARACTERS


@cython.final
cdef class Scanner:
    """Reads texts in turn. Its results are for the last one, in the machine's own 64-bit integers."""

    cdef Words words
    cdef HashSet seen
    cdef Buffer lines

    def __init__(self):
        self.words, self.seen = Words(), HashSet()

    def __dealloc__(self):
        release(&self.lines)

    def read(self, const unsigned char[::1] text not None):
        """Gives the number of its shingles."""
        self.words.read(span(&text[0], &text[0] + text.shape[0]) if text.shape[0] else literal(b""))
        if self.words.may_be_decomposed:
            composed = unicodedata.normalize("NFC", bytes(text).decode(errors="replace")).encode()
            self.words.read(span_of(composed))
        return self.words.shingle_count()

    def shingles(self):
        return as_bytes(self.words.shingles(with_numbers=True)) or b""

    def bands(self):
        """Texts that share most of their shingles are likely to share one of these hashes."""
        cdef uint64_t bands[BANDS]
        hash_bands(self.words.shingles(with_numbers=True), bands)
        return (<char*>bands)[:sizeof(bands)]

    def repetition(self, bint with_numbers=False):
        """The share of its shingles that it has had before. By default all numbers count as alike."""
        cdef const uint64_t* shingles = <const uint64_t*>self.words.shingles(with_numbers).start
        cdef Py_ssize_t index, new = 0, count = self.words.shingle_count()
        for index in range(count):
            if index % REPETITION_WINDOW == 0:
                self.seen.clear(min(count - index, <Py_ssize_t>REPETITION_WINDOW))
            new += self.seen.add(shingles[index], 1)
        return 1 - <double>new / count if count else 0.0

    def line_hashes(self, const unsigned char[::1] text not None):
        """Two for each line, as `hash_lines` says. It needs no `read`."""
        reset(&self.lines)
        hash_lines(span(&text[0], &text[0] + text.shape[0]) if text.shape[0] else literal(b""), &self.lines)
        return as_bytes(whole(&self.lines))


def compare(bytes first not None, bytes second not None):
    """Of two lists of shingles, how many different ones both have. Then for each: how many only it has, and the longest
    run of those.
    """
    cdef HashSet both = HashSet()
    cdef Py_ssize_t in_first, in_second, in_either
    both.clear((len(first) + len(second)) // sizeof(uint64_t))
    in_first, in_second = _enter(both, span_of(first), 1), _enter(both, span_of(second), 2)
    in_either = both.size
    own = in_either - in_second, in_either - in_first
    longest_runs = _longest_run(both, span_of(first)), _longest_run(both, span_of(second))
    return in_first + in_second - in_either, own, longest_runs


cdef Py_ssize_t _enter(HashSet both, Span listed, int flag) noexcept:
    cdef Py_ssize_t index, new = 0
    for index in range(size_of(listed) // <Py_ssize_t>sizeof(uint64_t)):
        new += both.add((<const uint64_t*>listed.start)[index], flag)
    return new


cdef Py_ssize_t _longest_run(HashSet both, Span listed) noexcept:
    cdef Py_ssize_t index, run = 0, longest = 0
    for index in range(size_of(listed) // <Py_ssize_t>sizeof(uint64_t)):
        run = 0 if both.flags((<const uint64_t*>listed.start)[index]) == ALL_FLAGS else run + 1
        longest = max(longest, run)
    return longest
