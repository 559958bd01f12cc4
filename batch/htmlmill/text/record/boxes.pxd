from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.outline cimport BoxKind
from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.builder cimport Builder

cdef int open_box(Builder builder, BoxKind kind) except -1
cdef int open_leaf(Builder builder, BoxKind kind, int level) except -1
cdef int open_heading(Builder builder, int level) except -1
cdef int open_list(Builder builder, int outer_list, bint numbered, Attributes* attributes) except -1
cdef int open_item(Builder builder, int list_index, Attributes* attributes) except -1
cdef int name_language(Builder builder, Span classes, Attributes* attributes) except -1
