from libc.stdint cimport uint8_t
cimport cython

from htmlmill.text.core.buffer cimport Stack
from htmlmill.text.core.outline cimport Outline
from htmlmill.text.core.scan cimport Span
from htmlmill.text.main.analysis cimport Analysis
from htmlmill.text.main.forest cimport Forest
from htmlmill.text.main.kind cimport KIND_FEATURES
from htmlmill.text.main.naming cimport Names
from htmlmill.text.main.wording cimport Subject


@cython.final
cdef class Extractor:
    cdef Outline outline
    cdef Forest screen, judge
    cdef list kinds
    cdef Analysis page
    cdef Names names
    cdef Subject subject
    cdef Stack covers
    cdef uint8_t page_features[KIND_FEATURES]
    cdef public object observer  # Training's view: called with the extractor once it has chosen a page's blocks.

    cdef int keep_main(self, Span title, Span summary) except -1
    cdef int _judge_blocks(self) except -1
    cdef int _describe_window(self, int start) except -1
    cdef int _drop_runs(self) except -1
