cimport cython

from htmlmill.text.core.buffer cimport Buffer, Stack
from htmlmill.text.core.outline cimport Outline
from htmlmill.text.core.scan cimport Span


@cython.final
cdef class Sections:
    cdef Outline outline
    cdef Stack starts
    cdef int last_heading
    cdef Buffer scratch

    cdef void clear(self) noexcept
    cdef int note_line(self, int first, int end, Span written) except -1
    cdef list describe(self, Span written, Span text, dict anchors)
    cdef str _heading_text(self, int first)
