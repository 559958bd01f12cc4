from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.record.pen cimport Pen

cdef int open_table(Pen pen, Attributes* attributes) except -1
cdef int start_row_group(Pen pen, bint is_head) except -1
cdef int start_row(Pen pen) except -1
cdef int open_cell(Pen pen, bint is_header, Attributes* attributes) except -1
cdef int close_table(Pen pen, int outer_table) except -1
