from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.state cimport State

cdef bint is_gutter(State state, Span text) except -1
cdef bint is_copy_button(State state, Span text) except -1
cdef bint drop_beside_listing(State state) except -1
cdef int drop_before_listing(State state) except -1
cdef int drop_listing_litter(State state, Span text) except -1
