from libc.stdint cimport uint8_t, uint32_t

from htmlmill.text.core.scan cimport Span

cdef enum:
    MOST_WORDS = 20
    FILTER_SIZE = 4096

# The first words of a text, as hashes of their stems.
cdef struct Words:
    int count
    uint32_t stems[MOST_WORDS]

# What the page says it is about: the words of its title, and the pairs of words of its description.
cdef struct Subject:
    int title_words
    uint8_t marks[FILTER_SIZE]

# What a block's first words have in common with phrases.py and the subject.
cdef struct Wording:
    uint32_t phrases
    uint32_t opening  # The phrases that it starts with.
    uint8_t words
    uint8_t in_title  # The share of its words, from 0 to 255.
    uint8_t of_title  # The share of the title's words.
    uint8_t in_summary  # A count.

cdef int phrase_count() noexcept
cdef void add_words(Words* words, Span text) noexcept
cdef void read_subject(Subject* subject, Span title, Span summary) noexcept
cdef Wording wording_of(Words* words, Subject* subject) noexcept
