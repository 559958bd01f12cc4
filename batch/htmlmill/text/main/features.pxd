from htmlmill.text.core.outline cimport Outline
from htmlmill.text.main.survey cimport Survey

cdef int feature_count() noexcept
cdef int describe_blocks(Outline outline, Survey* survey) except -1
