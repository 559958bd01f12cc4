from htmlmill.text.main.analysis cimport Analysis

cdef int find_landmarks(Analysis* page) except -1
