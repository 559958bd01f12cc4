from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.record.state cimport State

cdef int open_role(State state, int marks_off, Attributes* attributes) except -1
cdef int close_role(State state) except -1
