from libc.stdint cimport uint32_t

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.record.state cimport State

cdef int open_listing(State state, Attributes* attributes) except -1
cdef int close_listing(State state) except -1
cdef bint starts_line_listing(State state, uint32_t kinds) except -1
cdef int open_line(State state, Attributes* attributes) except -1
cdef int close_line(State state) except -1
cdef int open_code(State state) except -1
cdef int close_code(State state) except -1
cdef int close_around_code(State state) except -1
