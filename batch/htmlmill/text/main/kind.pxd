from libc.stdint cimport uint8_t

from htmlmill.text.core.outline cimport Outline
from htmlmill.text.main.analysis cimport Analysis
from htmlmill.text.main.naming cimport MOST_HINTS

cdef enum:
    KIND_FEATURES = MOST_HINTS + 32 + 40

cdef int describe_page(Outline outline, Analysis* page, bint has_summary, uint8_t* features) except -1
