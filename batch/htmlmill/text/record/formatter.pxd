from libc.stdint cimport uint8_t
cimport cython

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.buffer cimport Stack
from htmlmill.text.core.outline cimport Outline, Place
from htmlmill.text.core.rules cimport Rule
from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.formulas cimport Formulas
from htmlmill.text.record.metadata cimport Metadata
from htmlmill.text.record.pen cimport Pen
from htmlmill.text.record.style cimport COLLAPSE, Style

# What an element passes on to its children.
cdef struct Context:
    int list
    int table_hides  # How much of the hiding comes from the table around, whose stray content it does not reach.
    uint8_t spacing
    uint8_t invisible
    uint8_t muted  # In <svg> and <select>, only certain children show their text.
    uint8_t in_svg
    uint8_t in_listing
    uint8_t in_template
    uint8_t stacks_children
    uint8_t reader  # Who wants the text of this hidden element.

# An open element: what it changed, and what to restore when it ends.
cdef struct Frame:
    Context outer
    Place outer_place
    Span classes
    int lifted
    uint8_t role
    uint8_t breaks
    uint8_t marks
    uint8_t hides
    uint8_t is_preview


@cython.final
cdef class Formatter:
    cdef Outline outline
    cdef Pen pen
    cdef Metadata metadata
    cdef Formulas formulas
    cdef Stack frames
    cdef Context context
    cdef int hidden  # How many open elements hide their content.
    cdef bint selected  # False outside --keep and inside --drop.

    cdef int clear(self) except -1
    cdef int head(self, Rule* rule, Attributes* attributes) except -1
    cdef int text(self, Span text) except -1
    cdef int tail(self) except -1
    cdef bint hides_content(self) except -1
    cdef int end_early(self, int depth) except -1
    cdef inline int _role_here(self, Rule* rule, Attributes* attributes) except -1
    cdef inline bint _hides(self, int role, Style style, Attributes* attributes) except -1
    cdef void _track_table_hiding(self, Frame* frame, int role) noexcept
    cdef inline int _lay_out(self, Frame* frame, Rule* rule, int role, Style style) except -1
    cdef int _open(self, Frame* frame, int tag, Attributes* attributes) except -1
    cdef int _open_listing(self, Attributes* attributes) except -1
    cdef int _close(self, Frame* frame) except -1
    cdef int _read_hidden(self, Span text) except -1


cdef inline bint wants_text(Formatter formatter) noexcept:
    """An engine may skip text, and the decoding of it, while this is false."""
    return formatter.hidden == formatter.context.table_hides or formatter.context.reader


cdef inline bint takes_gap(Formatter formatter) noexcept:
    """A shortcut for text that is only blank space. False if it has to go through `text` after all."""
    if formatter.context.spacing != COLLAPSE or formatter.context.in_listing or formatter.formulas.open.count:
        return False
    if not (formatter.hidden | formatter.context.muted | formatter.context.invisible):
        formatter.pen.gap = c" "
    return True
