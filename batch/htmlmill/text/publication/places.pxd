cimport cython

from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.clues cimport Clue, Clues


@cython.final
cdef class Places:
    cdef Clues clues
    cdef Clue* headline  # Or NULL.
    cdef bint has_article  # Whether an article holds the headline.
    cdef int rivals  # The articles that do not.
    cdef int first_rival  # The first of them after the headline.
    cdef int near_start  # In the clues' text.
    cdef int near_end

    cdef int settle(self) except -1
    cdef bint is_own(self, int index) except -1
    cdef bint is_near(self, Clue* clue) noexcept
    cdef bint is_in_place(self, int index) except -1
    cdef Span after_headline(self) noexcept
    cdef bint is_in_clue(self, Span text, int subject) except -1
    cdef bint _holds_headline(self, int scope) except -1
