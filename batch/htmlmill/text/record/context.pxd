# The formatter's state, and where text goes under it.

from libc.stdint cimport uint8_t

from htmlmill.text.core.outline cimport CODE, Place
from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.pen cimport Pen
from htmlmill.text.record.style cimport COLLAPSE, KEEP_LINES, KEEP_SPACES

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
    int lifted  # The table's hiding that it escapes.
    uint8_t role
    uint8_t breaks
    uint8_t marks
    uint8_t hides
    uint8_t is_preview


cdef inline bint shows(Pen pen, Context* context) noexcept:
    return pen.selected and not (context.muted or context.invisible)


cdef inline int add_text(Pen pen, Context* context, Span text) except -1:
    if context.in_listing:
        return pen.copy(text)
    if context.spacing == COLLAPSE and not pen.marks & CODE:
        return pen.flow(text)
    return pen.flow_lines(text, context.spacing >= KEEP_LINES, context.spacing >= KEEP_SPACES)
