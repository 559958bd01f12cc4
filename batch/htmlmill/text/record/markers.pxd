from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport Attributes, raw_value
from htmlmill.text.core.scan cimport Span, equals
from htmlmill.text.record.state cimport State

cdef int note_own_marker(State state) except -1
cdef int note_marker_element(State state, Span text) except -1
cdef int add_tick(State state, Attributes* attributes) except -1


cdef inline bint is_checkbox(Attributes* attributes) noexcept:
    return equals(raw_value(attributes, rules.TYPE), b"checkbox") or equals(
        raw_value(attributes, rules.ROLE), b"checkbox")
