from htmlmill.text.core.buffer cimport Stack
from htmlmill.text.core.outline cimport Outline

cdef bint remove_footers(Outline outline, Stack* blocks, Stack* covers) except -1
