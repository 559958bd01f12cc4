from libc.stdint cimport uint32_t

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.record.state cimport State
from htmlmill.text.record.style cimport Style

cdef bint decide_hiding(State state, int role, Style* style, uint32_t kinds, Attributes* attributes) except -1
