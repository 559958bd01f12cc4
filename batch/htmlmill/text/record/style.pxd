from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memset

from htmlmill.text.core.scan cimport Span

cdef enum:
    UNSET = 0

cdef enum Display:
    NOT_DISPLAYED = 1, INLINE, BLOCK

cdef enum Spacing:
    COLLAPSE = 1, KEEP_LINES, KEEP_SPACES, KEEP_ALL

cdef enum Visibility:
    VISIBLE = 1, INVISIBLE

cdef struct Style:
    uint8_t display
    uint8_t spacing
    uint8_t visibility
    uint8_t skips_content
    uint8_t unselectable
    uint8_t is_list_marker  # Word writes an item's number or bullet into its text.
    uint8_t may_hide  # By any of the above.
    uint8_t stacks_children  # Flex and grid make a block of every child.
    uint8_t out_of_flow  # Floating or positioned, which makes a block too.
    uint8_t marks_on
    uint8_t marks_off
    uint16_t signs

cdef void read_style(Style* style, Span declarations) noexcept


cdef inline Style no_style() noexcept:
    cdef Style style
    memset(&style, 0, sizeof(Style))
    return style
