from libc.stdint cimport int64_t
cimport cython

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.parse.listener cimport Listener


@cython.final
cdef class TreeBuilder(Listener):
    cdef object etree
    cdef frozenset extra_attributes
    cdef list open
    cdef list child_counts
    cdef object last  # The node that text follows, or None at an element's start.
    cdef bint has_text
    cdef int nodes
    cdef int64_t sibling_pairs
    cdef Buffer decoding

    cdef object take_root(self)
    cdef dict _attributes(self, Attributes* attributes)
    cdef int _add_comment(self, str text) except -1
    cdef int _count(self, int nodes) except -1
