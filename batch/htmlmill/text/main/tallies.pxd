from libc.stdint cimport int64_t, uint32_t

from htmlmill.text.core.buffer cimport at
from htmlmill.text.main.analysis cimport Analysis

# The blocks that have the same text, or the same path of tags and classes.
cdef struct Tally:
    uint32_t key
    int count
    int first
    int size
    int linked
    int likely
    int sentences
    int cut_short
    int stretches  # Of neighbours.
    int last
    int names_entries  # How many of them were kept as an author or a time.
    int judged
    int64_t believed

cdef int tally_blocks(Analysis* page) except -1


cdef inline Tally* tally_at(Analysis* page, int index) except NULL:
    return <Tally*>at(&page.tallies, index)
