from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.state cimport State

# How well a label says what an icon means. Only the best kind is sure not to be mere decoration.
cdef enum Rank:
    NO_LABEL, ICON_NAME, DESCRIPTIVE, ACCESSIBLE_NAME

cdef int offer_label(State state, int role, Attributes* attributes) except -1
cdef int set_label(State state, Span text, int rank) except -1
cdef int add_label(State state) except -1
