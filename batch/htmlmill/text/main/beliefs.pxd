from htmlmill.text.main.analysis cimport Analysis

cdef int blend_beliefs(Analysis* page) except -1
cdef int share_beliefs(Analysis* page) except -1
cdef int believe_one_copy(Analysis* page) except -1
cdef int keep_believed(Analysis* page) except -1
