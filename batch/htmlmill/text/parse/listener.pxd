from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.rules cimport Rule
from htmlmill.text.core.scan cimport Span

cdef enum Section:
    BEFORE_HTML, BEFORE_HEAD, IN_HEAD, IN_BODY


cdef class Listener:
    cdef Section section
    cdef int depth  # Of the visitor's open elements.
    cdef bint skips_element
    cdef bint wants_text
    cdef bint has_attributes[2]  # Whether <html> and <body> have had a tag of their own.

    cdef int start(self, selection) except -1
    cdef int head(self, Rule* rule, Attributes* attributes, bint is_foreign) except -1
    cdef int tail(self) except -1
    cdef int text(self, Span text) except -1
    cdef int _document_tag(self, int tag, Attributes* attributes) except -1
    cdef int _advance(self, Section section) except -1

    # For subclasses.
    cdef int enter(self, Rule* rule, Attributes* attributes) except -1
    cdef int leave(self) except -1
    cdef int amend(self, int level, Rule* rule, Attributes* attributes) except -1
    cdef int end_early(self, int levels_up) except -1
    cdef int add_text(self, Span text) except -1
