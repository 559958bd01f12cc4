from htmlmill.text.main.analysis cimport Analysis

cdef int keep_product_facts(Analysis* page) except -1
