# The formatter's state, and where text goes under it.

from libc.stdint cimport uint8_t

from htmlmill.text.core.outline cimport CODE, Place
from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.builder cimport Builder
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


cdef inline bint shows(Builder builder, Context* context) noexcept:
    return builder.selected and not (context.muted or context.invisible)


cdef inline int add_text(Builder builder, Context* context, Span text) except -1:
    if context.in_listing:
        return builder.copy(text)
    if context.spacing == COLLAPSE and not builder.marks & CODE:
        return builder.flow(text)
    return builder.flow_lines(text, context.spacing >= KEEP_LINES, context.spacing >= KEEP_SPACES)
