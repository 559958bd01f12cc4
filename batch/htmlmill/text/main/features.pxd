from htmlmill.text.main.analysis cimport Analysis

cdef int local_feature_count() noexcept
cdef int describe_blocks(Analysis* page) except -1
