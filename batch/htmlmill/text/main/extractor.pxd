cimport cython

from htmlmill.text.core.outline cimport Outline
from htmlmill.text.core.scan cimport Span
from htmlmill.text.main.analysis cimport Analysis
from htmlmill.text.main.forest cimport Forest


@cython.final
cdef class Extractor:
    cdef Outline outline
    cdef Forest forest
    cdef Analysis analysis
    cdef public object observer  # Training's view: called with each page's block texts and feature matrix.

    cdef int keep_main(self, Span title, Span summary) except -1
    cdef int _drop_runs(self) except -1
    cdef list _texts(self)
