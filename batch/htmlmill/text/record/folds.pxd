from libc.stdint cimport uint32_t

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.record.state cimport Frame, State

cdef int note_toggle(State state, Attributes* attributes) except -1
cdef bint open_fold(State state, Attributes* attributes) except -1
cdef int close_fold(State state) except -1
cdef uint32_t purpose_of(Frame* frame) noexcept
