from htmlmill.text.main.analysis cimport Analysis

cdef int choose_blocks(Analysis* page, bint has_keep) except -1
