from libc.stdint cimport uint64_t
cimport cython

from htmlmill.text.core.scan cimport Span

cdef enum:
    MOST_WORDS = 160


@cython.final
cdef class Titles:
    cdef uint64_t words[MOST_WORDS]
    cdef int count
    cdef int shortest  # The words of the shortest title.
    cdef uint64_t site
    cdef bint is_matched  # An <h1> has said most of a title.

    cdef void clear(self) noexcept
    cdef void add(self, Span title) noexcept
    cdef void name_site(self, Span name) noexcept
    cdef bint is_site(self, Span name) noexcept
    cdef int match(self, Span heading, int level) noexcept
    cdef int shared_words(self, Span text, int* others) noexcept
