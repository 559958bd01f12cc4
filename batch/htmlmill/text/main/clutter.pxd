from htmlmill.text.main.analysis cimport Analysis
from htmlmill.text.main.blocks cimport Block

cdef int cut_consent(Analysis* page) except -1
cdef int cut_evident_boxes(Analysis* page) except -1
cdef int cut_doubted_boxes(Analysis* page) except -1
cdef int cut_stray_lines(Analysis* page) except -1
cdef bint is_notice(Block* block) noexcept
