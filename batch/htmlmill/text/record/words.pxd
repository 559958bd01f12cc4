from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.state cimport State

cdef int part_words(State state, Span text) except -1
