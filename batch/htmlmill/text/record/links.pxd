from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.record.pen cimport Pen

cdef bint open_link(Pen pen, Attributes* attributes) except -1
cdef int add_image(Pen pen, Attributes* attributes) except -1
