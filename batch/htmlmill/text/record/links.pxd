from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.record.builder cimport Builder

cdef bint open_link(Builder builder, Attributes* attributes) except -1
cdef int add_image(Builder builder, Attributes* attributes) except -1
