from htmlmill.text.main.analysis cimport Analysis

cdef int fill_gaps(Analysis* page) except -1
