from libc.stdint cimport uint8_t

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
    uint8_t stacks_children  # Flex and grid make a block of every child.
    uint8_t out_of_flow  # Floating or positioned, which makes a block too.

cdef Style read_style(Span declarations) noexcept


cdef inline Style no_style() noexcept:
    return Style(UNSET, UNSET, UNSET, False, False, False, False)
