from htmlmill.text.core.outline cimport Run
from htmlmill.text.record.state cimport State

cdef int drop_unnamed_numbers(State state, Run* listing) except -1
