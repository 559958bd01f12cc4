"""The columns that follow from a page's text alone. Each Python function takes a batch's texts in UTF-8."""

from cpython.buffer cimport PyBUF_READ
from cpython.memoryview cimport PyMemoryView_FromMemory

import hashlib

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/buffers.pxi"
include "derived/prose.pxi"
include "derived/probes.pxi"
include "derived/language.pxi"
include "derived/words.pxi"

cdef object sha256 = hashlib.sha256


cdef int spell_hash(Span text, unsigned char* digits) except -1:
    """What "changed" and "duplicate" mean. Users store it, so the algorithm never changes.

    It is the first half of SHA-256, which any SQL engine can compute too, and current processors do in hardware.
    """
    cdef bytes digest = sha256(PyMemoryView_FromMemory(<char*>text.start, size_of(text), PyBUF_READ)).digest()
    cdef const char* hexadecimal = b"0123456789abcdef"
    cdef int index
    for index in range(<int>HASH_DIGITS):
        digits[index] = hexadecimal[span_of(digest).start[index // 2] >> (0 if index % 2 else 4) & 15]
    return 0


def text_hashes(texts):
    return [None if text is None else _hash_of(text) for text in texts]


cdef str _hash_of(bytes text):
    cdef unsigned char digits[HASH_DIGITS]
    spell_hash(span_of(text), digits)
    return digits[:HASH_DIGITS].decode()


def word_counts(texts):
    return [None if text is None else count_words(span_of(text)) for text in texts]


def languages(texts):
    return [_language_and_share(text)[0] for text in texts]


def language_scores(texts):
    return [_language_and_share(text)[1] for text in texts]


cdef tuple _language_and_share(bytes text):
    cdef Language found = language_of(span_of(text or b""))
    return (found.code.decode(), found.share) if found.code else (None, None)
