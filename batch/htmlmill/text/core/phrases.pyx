"""A table of phrases and their meanings, as one hash table that holds each phrase's beginnings too."""

cimport cython

from htmlmill.text.core.buffer cimport append_repeated, release
from htmlmill.text.core.scan cimport is_empty, span_of


@cython.final
cdef class Phrases:
    def __init__(self, dict table not None):
        """`table` gives each meaning, a number, its phrases, parted by commas. Those of one phrase are or-ed."""
        cdef Span rest, word
        cdef int words = 1
        lists = {meaning: phrases.encode() for meaning, phrases in table.items()}
        for phrases in lists.values():
            rest = span_of(phrases)
            while take_word(&rest, &word):
                words += 1
        self.bits = int(words).bit_length() + 1
        append_repeated(&self.entries, 0, sizeof(Entry) << self.bits)
        for meaning, phrases in lists.items():
            for phrase in phrases.split(b","):
                self._add(span_of(phrase), meaning)

    def __dealloc__(self):
        release(&self.entries)

    cdef uint32_t take(self, Span* text, Span* taken) noexcept:
        """Take the longest phrase at the start and return its meaning, or else a word. `taken` is empty at the end."""
        cdef uint64_t following, key = take_word(text, taken)
        cdef Entry* entry = self._entry(key)
        cdef uint32_t meaning = entry.meaning
        cdef Span word, rest = text[0]
        while entry.goes_on and (following := take_word(&rest, &word)):
            key = _joined(key, following)
            entry = self._entry(key)
            if entry.meaning:
                meaning, text.start, taken.end = entry.meaning, word.end, word.end
        return meaning

    cdef uint32_t all_in(self, Span text) noexcept:
        cdef uint32_t meanings = 0
        cdef Span taken
        while not is_empty(text):
            meanings |= self.take(&text, &taken)
        return meanings

    cdef int _add(self, Span phrase, uint32_t meaning) except -1:
        cdef Span word
        cdef uint64_t following, key = take_word(&phrase, &word)
        if not key:
            raise ValueError("a table has a phrase with no word")
        while following := take_word(&phrase, &word):
            self._entry(key).goes_on = True
            self._entry(key).key = key
            key = _joined(key, following)
        self._entry(key).meaning |= meaning
        self._entry(key).key = key
        return 0

    cdef inline Entry* _entry(self, uint64_t key) noexcept:
        cdef Entry* entries = <Entry*>self.entries.data
        cdef size_t slot = key * SCATTER >> 64 - self.bits
        while entries[slot].key != key and entries[slot].key:
            slot = (slot + 1) & ((1 << self.bits) - 1)
        return &entries[slot]


cdef inline uint64_t _joined(uint64_t first, uint64_t second) noexcept:
    return (first ^ first >> 29) * 0xD6E8FEB86659FD93ULL + second
