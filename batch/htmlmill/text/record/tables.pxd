from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.record.builder cimport Builder

cdef int open_table(Builder builder, Attributes* attributes, bint starts_admonition) except -1
cdef int start_row_group(Builder builder, bint is_head) except -1
cdef int start_row(Builder builder) except -1
cdef int open_cell(Builder builder, bint is_header, Attributes* attributes) except -1
cdef int close_table(Builder builder, int first_run, int outer_table) except -1
