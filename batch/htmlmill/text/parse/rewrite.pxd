cimport cython

from htmlmill.text.core.buffer cimport Buffer, Stack
from htmlmill.text.core.scan cimport Bytes, Span


@cython.final
cdef class Rewrite:
    cdef Stack edits
    cdef Stack waiting
    cdef Buffer result
    cdef bint has_changes

    cdef int clear(self) except -1
    cdef int open_edit(self, Bytes start) except -1
    cdef int close_edit(self, int edit, Bytes end, Span moving) except -1
    cdef int cut(self, Span text) except -1
    cdef int move(self, int edit, int target) except -1
    cdef Span apply(self, Span page) except *
