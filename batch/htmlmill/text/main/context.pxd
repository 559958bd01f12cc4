from htmlmill.text.main.analysis cimport Analysis

cdef int feature_count() noexcept
cdef int screen_blocks(Analysis* page) except -1
cdef int describe_context(Analysis* page) except -1
