from htmlmill.text.main.analysis cimport Analysis

cdef int keep_headline(Analysis* page) except -1
cdef int keep_headings(Analysis* page) except -1
cdef int cut_bare_headings(Analysis* page) except -1
