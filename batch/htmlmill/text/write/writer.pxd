cimport cython

from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.outline cimport DEEPEST_BOX, Outline
from htmlmill.text.core.scan cimport Bytes, Span

cdef enum LineKind:
    PROSE_LINE, BLOCK_LINE  # A block line is one that Markdown cannot join to a paragraph.

# The boxes around a line, the outermost first.
cdef struct Path:
    int depth
    int boxes[DEEPEST_BOX]


@cython.final
cdef class Writer:
    cdef Outline outline
    cdef bint markdown
    cdef Buffer out
    cdef Buffer scratch
    cdef Buffer urls
    cdef Path path
    cdef LineKind line_kind
    cdef Py_ssize_t paragraph_start
    cdef int last_heading
    cdef Span formula  # What is left of the TeX being written, which may go on in later runs.
    cdef Bytes no_environment_before  # Where a search for the end of a TeX environment gave up.

    cdef void clear(self) noexcept
    cdef int start_line(self, int box, LineKind kind, int breaks) except -1
    cdef inline bint _starts_next_bullet(self, int box, LineKind kind) except -1
    cdef int continue_block(self, bint is_blank) except -1
    cdef int drop_indentation(self) except -1
    cdef inline int _breaks_before(self, Path* path, int shared, LineKind kind, int breaks) except -1
    cdef inline int _indent(self, Path* path, int depth, bint is_blank) except -1
    cdef inline int _description_indent(self, Path* path, int level) except -1
    cdef int _marker(self, int box, Buffer* out) except -1
    cdef int _number(self, int box) except? -1
