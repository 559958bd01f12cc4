from htmlmill.text.main.analysis cimport Analysis

cdef int keep_manual(Analysis* page) except -1
cdef int cut_furniture(Analysis* page) except -1
