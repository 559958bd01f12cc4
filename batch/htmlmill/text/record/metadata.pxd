cimport cython

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Span
from htmlmill.text.core.urls cimport Base
from htmlmill.text.record.clues cimport Clues

# The order of the first four is that of `FIELD_NAMES`.
cdef enum Field:
    TITLE, LANGUAGE, SUMMARY, CANONICAL, BASE, SITE, PAGE_TYPE, FIELD_COUNT


@cython.final
cdef class Metadata:
    cdef Clues clues  # It takes the dates and authors, which have to be weighed against the page's others.
    cdef Buffer values[<int>FIELD_COUNT]
    cdef int ranks[<int>FIELD_COUNT]
    cdef Buffer robots  # A line for each <meta>.
    cdef Buffer json_ld  # The scripts, with a NUL after each.
    cdef bint refreshes
    cdef bint says_not_found  # In markup, as a CMS does in the class of <body>.
    cdef bint has_author_label
    cdef Buffer scratch
    cdef Buffer repaired
    cdef Buffer page_url
    cdef Base base  # What links resolve against, once the page is read.

    cdef void clear(self) noexcept
    cdef int offer(self, int field, int rank, Span value) except -1
    cdef int append_tidied(self, Buffer* out, Span value) except -1
    cdef int read_tag(self, int tag, Attributes* attributes) except -1
    cdef int add_json_ld(self, Span script) except -1
    cdef int resolve(self, Span page_url) except -1
    cdef int _read_meta(self, int attribute, Attributes* attributes) except -1
    cdef int _read_crawler_meta(self, Span name, Span value) except -1
    cdef int _resolve_field(self, int field) except -1
