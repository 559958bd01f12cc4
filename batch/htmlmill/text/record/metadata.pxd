cimport cython

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Span
from htmlmill.text.core.urls cimport Base

# The order of the first five is that of `FIELD_NAMES`.
cdef enum Field:
    TITLE, LANGUAGE, SUMMARY, CANONICAL, PUBLISHED, BASE, FIELD_COUNT


@cython.final
cdef class Metadata:
    cdef Buffer values[<int>FIELD_COUNT]
    cdef int ranks[<int>FIELD_COUNT]
    cdef Buffer scratch
    cdef Buffer repaired
    cdef Buffer page_url
    cdef Base base  # What links resolve against, once the page is read.

    cdef void clear(self) noexcept
    cdef int offer(self, int field, int rank, Span value) except -1
    cdef int read_tag(self, int tag, Attributes* attributes) except -1
    cdef int read_json_ld(self, Span script) except -1
    cdef int resolve(self, Span page_url) except -1
    cdef int _read_meta(self, int attribute, Attributes* attributes) except -1
    cdef int _resolve_field(self, int field) except -1
