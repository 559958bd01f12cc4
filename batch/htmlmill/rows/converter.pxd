from libc.stdint cimport uint64_t
cimport cython

from htmlmill.compiled.types cimport Span
from htmlmill.text.converter cimport TextConverter
from htmlmill.text.core cimport Document

cdef enum:
    MAX_COLUMNS = 64


# A page as its reader gave it. What it lacks is a span that starts at NULL.
cdef struct RawPage:
    Span html
    Span url
    Span content_type
    Span domain  # Serves where the URL names no host. A slash and a path may follow it.
    Span robots  # The robots headers, a line each.
    int http_status  # Or 0.
    bint is_text  # From a str or a string column, which no label may decode again.


@cython.final
cdef class Row:
    cdef Span strings[MAX_COLUMNS]
    cdef list objects
    cdef uint64_t changed  # A bit for each object that is not its default.

    cdef int clear(self) except -1
    cdef int set(self, int column, value) except -1
    cdef object get(self, int column)


@cython.final
cdef class PageConverter:
    cdef readonly object options, decoder
    cdef readonly list bugs
    cdef Row row
    cdef list columns  # The numbers of those that the options ask for.
    cdef dict text_converters
    cdef Py_ssize_t max_page_bytes
    cdef bint has_plain_url, has_metadata, has_site_rules
    cdef readonly object settings_for
    cdef object notes
    # What the settings for the current page's site say.
    cdef TextConverter converter
    cdef object encoding, keep, selection

    cdef int convert(self, RawPage* page) except -1
    cdef int refuse(self, RawPage* page, status, error) except -1
    cdef int _start_row(self, RawPage* page) except -1
    cdef int _decode(self, RawPage* page) except -1
    cdef int _convert_text(self, RawPage* page) except -1
    cdef int _describe(self, RawPage* page, Document document) except -1
    cdef int _take_settings(self, settings) except -1
    cdef int fail(self, status, error) except -1

cdef int column_number(str name) except -1
