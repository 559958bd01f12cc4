from htmlmill.text.core.outline cimport Outline

cdef int tidy_outline(Outline outline) except -1
