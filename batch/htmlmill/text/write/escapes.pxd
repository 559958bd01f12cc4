from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Bytes, Span

# Where a piece of text stands.
cdef enum Setting:
    IN_LINK = 1
    IN_CELL = 2
    IN_HEADING = 4
    AFTER_BRACKET = 8  # In a paragraph that starts with "[".

# CommonMark's classes of character. UNSURE may or may not be punctuation, depending on the renderer's version.
cdef enum Neighbour:
    SPACE, LETTER, PUNCTUATION, UNSURE

cdef Neighbour neighbour_of(unsigned int code) noexcept
cdef unsigned int last_code(Span text) noexcept
cdef int append_escaped(Buffer* out, Span text, unsigned int following, int setting) except -1
cdef Bytes append_escaped_part(Buffer* out, Span text, unsigned int following, int setting) except NULL
cdef int append_code(Buffer* out, Span text, int setting) except -1
cdef int append_tex(Buffer* out, Span tex, int setting) except -1
cdef int append_destination(Buffer* out, Span url, bint markdown) except -1
cdef Py_ssize_t longest_backticks(Span text) noexcept
cdef int escape_line_start(Buffer* out, Py_ssize_t start) except -1
cdef int escape_heading_end(Buffer* out, Py_ssize_t start) except -1
