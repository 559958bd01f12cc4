from libc.stdint cimport uint32_t
cimport cython

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.rules cimport Rule
from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.anchors cimport Anchors
from htmlmill.text.record.clues cimport Clues
from htmlmill.text.record.metadata cimport Metadata
from htmlmill.text.record.state cimport Frame, State
from htmlmill.text.record.style cimport COLLAPSE, Style


@cython.final
cdef class Formatter(State):
    cdef Metadata metadata
    cdef Clues clues
    cdef Anchors anchors  # None unless sections are wanted.

    cdef int clear(self, int wrapper) except -1
    cdef int head(self, Rule* rule, Attributes* attributes) except -1
    cdef int text(self, Span text) except -1
    cdef int tail(self) except -1
    cdef int end_early(self, int levels_up) except -1
    cdef int _head_in_full(self, Rule* rule, Attributes* attributes) except -1
    cdef inline Frame* _push_frame(self, Rule* rule, Attributes* attributes) except NULL
    cdef inline bint _is_ordinary(self, Rule* rule, Attributes* attributes) noexcept
    cdef inline int _role_here(self, Rule* rule, Attributes* attributes) except -1
    cdef inline int _lay_out(self, Rule* rule, int role, Style* style) except -1
    cdef int _read_hidden(self, Span text) except -1


cdef inline bint wants_text(Formatter formatter) noexcept:
    """An engine may skip text, and the decoding of it, while this is false."""
    return formatter.hidden == formatter.context.table_hides or formatter.context.reader or formatter.clues.is_reading


cdef inline bint takes_gap(Formatter formatter) noexcept:
    """A shortcut for text that is only blank space. False if it has to go through `text` after all."""
    if (formatter.context.spacing != COLLAPSE or formatter.context.in_listing or formatter.listings.copies_code
            or formatter.formulas.open.count or formatter.builder.kept_spaces.size):
        return False
    if not (formatter.hidden | formatter.context.muted | formatter.context.invisible) and formatter.builder.selected:
        formatter.builder.gap = c" "
    return True
