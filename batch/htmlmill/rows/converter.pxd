cimport cython

from htmlmill.rows.kinds.finder cimport KindFinder
from htmlmill.rows.row cimport RawPage, Row
from htmlmill.text.converter cimport TextConverter
from htmlmill.text.core.scan cimport Span


@cython.final
cdef class PageConverter:
    cdef readonly object options, decoder
    cdef readonly list bugs
    cdef Row row
    cdef KindFinder kinds
    cdef dict formatters
    cdef Py_ssize_t max_page_bytes
    cdef bint has_plain_url
    cdef object settings_for, general_settings, notes

    cdef int convert(self, RawPage* page) except -1
    cdef int refuse(self, RawPage* page, status, error) except -1
    cdef int _start_row(self, RawPage* page) except -1
    cdef int _decode(self, RawPage* page, settings) except -1
    cdef int _format(self, RawPage* page, settings) except -1
    cdef int _describe(self, RawPage* page, TextConverter formatter, kind) except -1
    cdef TextConverter _formatter(self, content)
    cdef int _fail(self, status, error) except -1
