"""The columns that follow from a page's text. Each Python function takes a batch's texts in UTF-8."""

from cpython.buffer cimport PyBUF_READ
from cpython.memoryview cimport PyMemoryView_FromMemory

from htmlmill.text.blocks cimport CODE_BLOCK, MATH_BLOCK, TABLE_BLOCK, TextBlock

import hashlib

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/buffers.pxi"
include "htmlmill/compiled/characters.pxi"
include "derived/prose.pxi"
include "derived/probes.pxi"
include "derived/terms.pxi"
include "derived/language.pxi"
include "derived/words.pxi"

cdef object sha256 = hashlib.sha256


@cython.final
cdef class Texts:
    """A sequence of bytes or None. The functions of this module read it without making those objects."""

    def __cinit__(self, owner):
        self.owner, self.spans.record_size = owner, sizeof(Span)

    def __dealloc__(self):
        release(&self.spans.memory)

    def __len__(self):
        return self.spans.count

    def __getitem__(self, Py_ssize_t index):
        return as_bytes(self.get(index)[0])

    cdef int add(self, Span text) except -1:
        (<Span*>push(&self.spans))[0] = text
        return 0

    cdef Span* get(self, Py_ssize_t index) except NULL:
        return <Span*>at(&self.spans, index)

    cdef Texts with_languages(self):
        cdef Language found
        cdef Py_ssize_t index
        if self.languages is None:
            self.languages, self.language_scores = [], []
            for index in range(self.spans.count):
                found = language_of(self.get(index)[0], self.blocks[index] if self.blocks else None)
                self.languages.append(found.code.decode() if found.code else None)
                self.language_scores.append(found.share if found.code else None)
        return self


cdef Texts _as_texts(values):
    if isinstance(values, Texts):
        return values
    cdef Texts texts = Texts(list(values))
    for value in texts.owner:
        texts.add(span(NULL, NULL) if value is None else span_of(value))
    return texts


def with_blocks(values, list blocks):
    """Texts whose language comes from outside their blocks. Each has None, or bytes as text/blocks.pxd describes."""
    cdef Texts texts = _as_texts(values)
    if len(blocks) != len(texts):
        raise ValueError("each text needs its blocks, or None")
    texts.blocks = blocks
    return texts


def text_hashes(values):
    cdef Texts texts = _as_texts(values)
    return [_hash_of(texts.get(index)[0]) for index in range(texts.spans.count)]


cdef str _hash_of(Span text):
    cdef unsigned char digits[HASH_DIGITS]
    if not text.start:
        return None
    spell_hash(text, digits)
    return as_str(span(digits, digits + <int>HASH_DIGITS))


cdef int spell_hash(Span text, unsigned char* digits) except -1:
    """Writes the hash that says what "changed" and "duplicate" mean. Users store it, so the algorithm never changes.

    It is the first half of SHA-256, which any SQL engine can compute too, and current processors do in hardware.
    """
    cdef bytes digest = sha256(PyMemoryView_FromMemory(<char*>text.start, size_of(text), PyBUF_READ)).digest()
    cdef Bytes hash = digest, alphabet = b"0123456789abcdef"
    cdef int index
    for index in range(HASH_DIGITS // 2):
        digits[2 * index], digits[2 * index + 1] = alphabet[hash[index] >> 4], alphabet[hash[index] & 15]
    return 0


def word_counts(values):
    cdef Texts texts = _as_texts(values)
    return [count_words(texts.get(index)[0]) if texts.get(index).start else None for index in range(texts.spans.count)]


def languages(values):
    return _as_texts(values).with_languages().languages


def language_scores(values):
    return _as_texts(values).with_languages().language_scores
