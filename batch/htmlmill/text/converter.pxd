cimport cython

from htmlmill.text.core.scan cimport Span
from htmlmill.text.main.extractor cimport Extractor
from htmlmill.text.parse.composition cimport Composer
from htmlmill.text.parse.visitor cimport Visitor
from htmlmill.text.record.formatter cimport Formatter
from htmlmill.text.write.writer cimport Writer

cdef enum:
    RESULT_COUNT = 6


@cython.final
cdef class TextConverter:
    cdef Formatter formatter
    cdef Visitor visitor
    cdef Composer composer
    cdef Writer writer
    cdef readonly Extractor extractor  # None unless only the main content is wanted.
    cdef Span results[RESULT_COUNT]  # Named by RESULT_NAMES. They hold until the next page.

    cdef int convert(self, Span page, Span url, Span content_type) except -1
    cdef bint _must_reveal(self) except -1
    cdef int _finish(self, Span url) except -1
    cdef dict _results(self)
