from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.state cimport State

cdef bint open_wrapper(State state, Attributes* attributes) except -1
cdef void note_in_wrapper(State state, int role) noexcept
cdef void measure_hidden(State state, Span text) noexcept
cdef void close_wrapper(State state) noexcept
cdef int wrapper_to_reveal(State state) noexcept
