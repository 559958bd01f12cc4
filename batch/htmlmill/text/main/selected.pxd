from htmlmill.text.main.analysis cimport Analysis

cdef int keep_selected(Analysis* page, bint is_manual) except -1
