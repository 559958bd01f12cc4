cimport cython

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.buffer cimport Buffer, Stack
from htmlmill.text.core.outline cimport Position
from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.builder cimport Builder


@cython.final
cdef class Formulas:
    cdef Builder builder
    cdef Stack open  # The MathML elements that are open; none outside a formula.
    cdef Buffer symbols
    cdef Buffer tex
    cdef bint is_display
    cdef Position drawing  # Where MathJax's rendering of the next formula starts.
    cdef int drawing_end  # In runs.
    cdef int open_drawings

    cdef void clear(self) noexcept
    cdef int head(self, int tag, Attributes* attributes) except -1
    cdef int text(self, Span text) except -1
    cdef int tail(self) except -1
    cdef int add(self, Span formula, bint is_display) except -1
    cdef bint is_drawn_again(self, Span classes) except -1
    cdef int open_drawing(self) except -1
    cdef void close_drawing(self) noexcept
    cdef bint follows_drawing(self) noexcept

cdef bint is_formula_image(Span classes) noexcept
