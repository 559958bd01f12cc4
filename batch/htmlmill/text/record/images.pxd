from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.state cimport State

cdef bint is_emoji(Span alt, Span classes) noexcept
cdef int note_source(State state, Attributes* attributes) except -1
cdef int add_image(State state, Attributes* attributes) except -1
