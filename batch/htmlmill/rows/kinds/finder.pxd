cimport cython

from htmlmill.text.converter cimport TextConverter
from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.formatter cimport Formatter


@cython.final
cdef class KindFinder:
    cdef TextConverter whole_page  # Made on first use.
    cdef Buffer scratch

    cdef object kind_of(self, TextConverter recorded, bint has_selection, Span page, Span url, Span content_type)
    cdef object _judged(self, TextConverter recorded, bint has_selection, Span page, Span url, Span content_type)
    cdef bint _is_suspect(self, Formatter formatter, Span page, bint is_whole) except -1
    cdef object _evidence(self, Span page)
