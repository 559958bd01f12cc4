from htmlmill.text.main.analysis cimport Analysis

cdef int keep_authors(Analysis* page) except -1
cdef int keep_times(Analysis* page) except -1
