from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.state cimport State

cdef bint add_unmasked(State state, Span masked) except -1
