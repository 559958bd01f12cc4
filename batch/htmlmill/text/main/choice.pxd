from htmlmill.text.main.analysis cimport Analysis

cdef int choose_blocks(Analysis* analysis) except -1
