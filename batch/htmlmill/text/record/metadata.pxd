cimport cython

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Span

# The order of the first five is that of `FIELD_NAMES`.
cdef enum Field:
    TITLE, LANGUAGE, SUMMARY, CANONICAL, PUBLISHED, BASE, FIELD_COUNT


@cython.final
cdef class Metadata:
    cdef Buffer values[<int>FIELD_COUNT]
    cdef int ranks[<int>FIELD_COUNT]
    cdef Buffer scratch

    cdef void clear(self) noexcept
    cdef int offer(self, int field, int rank, Span value) except -1
    cdef int read_tag(self, int tag, Attributes* attributes) except -1
    cdef int read_json_ld(self, Span script) except -1
    cdef int resolve(self, Span page_url) except -1
    cdef int _read_meta(self, int attribute, Attributes* attributes) except -1
    cdef int _resolve_field(self, int field, Span base) except -1
