from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.outline cimport BoxKind
from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.pen cimport Pen

cdef int open_box(Pen pen, BoxKind kind) except -1
cdef int open_leaf(Pen pen, BoxKind kind, int level) except -1
cdef int open_list(Pen pen, int outer_list, bint numbered, Attributes* attributes) except -1
cdef int open_item(Pen pen, int list_index, Attributes* attributes) except -1
cdef int name_language(Pen pen, Span classes, Attributes* attributes) except -1
