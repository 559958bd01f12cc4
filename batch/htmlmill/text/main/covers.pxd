from libc.stdint cimport uint8_t

from htmlmill.text.core.buffer cimport Stack, at
from htmlmill.text.core.outline cimport Extent, Outline
from htmlmill.text.main.naming cimport Name, Names

# What is known of an element until the regions are found.
cdef struct Cover:
    Name name  # Only if it holds whole blocks.
    Extent blocks  # They end at 0 if it holds none.
    int region
    uint8_t is_in_part
    uint8_t is_in_footer
    uint8_t is_removed

cdef int find_covers(Outline outline, Names* names, Stack* blocks, Stack* covers) except -1
cdef int measure_covers(Outline outline, Stack* blocks, Stack* covers) except -1


cdef inline Cover* cover_at(Stack* covers, int index) except NULL:
    return <Cover*>at(covers, index)
