from htmlmill.text.core.outline cimport Outline
from htmlmill.text.main.analysis cimport Analysis

cdef int feature_count() noexcept
cdef int describe_blocks(Outline outline, Analysis* analysis) except -1
