from libc.stdint cimport uint32_t

from htmlmill.text.core.buffer cimport Buffer, Stack
from htmlmill.text.core.outline cimport Extent

# All that is known of a page's blocks. The matrix has a row for each feature and a column for each block.
cdef struct Analysis:
    Stack blocks
    Stack regions
    Stack tallies
    Buffer matrix
    Py_ssize_t stride
    int headline

# The blocks that have the same text, or the same path of tags and classes.
cdef struct Tally:
    uint32_t key
    int count
    int first
    int size
    int linked

cdef int tally_blocks(Analysis* analysis) except -1
cdef Tally* same_text(Analysis* analysis, int index) except NULL
cdef Tally* same_path(Analysis* analysis, int index) except NULL
cdef Extent richest_region(Analysis* analysis) except *
