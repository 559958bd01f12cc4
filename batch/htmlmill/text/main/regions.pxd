from libc.stdint cimport uint8_t, uint32_t, uint64_t

from htmlmill.text.core.buffer cimport Stack, at
from htmlmill.text.core.outline cimport Extent, Outline
from htmlmill.text.main.naming cimport MOST_HINTS, Names

cdef enum Anchor:
    CORE, HEADLINE, SUMMARY, ANCHOR_COUNT

# A stretch of blocks that one element holds, or several that are wrapped in each other. Each block has a region to
# itself, region 0 is the page, and a parent comes before its children.
cdef struct Region:
    Extent blocks
    int parent
    int depth
    int last_child
    int series  # The first of the like-named siblings that it stands among.
    int series_length  # Kept in that first one.
    int repeated  # The nearest of itself and its ancestors that has such siblings and holds several blocks.
    int images
    int inputs
    uint32_t name  # A hash of its outermost element's tag and class.
    uint32_t path  # The same for all its elements and their ancestors.
    uint64_t hints  # Of its own elements.
    uint64_t inner_hints  # Of all the elements inside it.
    uint8_t tag  # Of its outermost element, or 0 for a line that has none.
    uint8_t is_chosen  # With --keep: it is, or holds, an element that the selector matched.
    uint8_t verdict  # For a step of the choice to pass down.
    # From landmarks.pyx.
    int around[<int>ANCHOR_COUNT]  # The nearest of itself and its ancestors that holds each anchor.
    uint64_t all_hints  # With those of its ancestors.
    uint64_t near_hints  # With those of its ancestors that do not hold the core.
    uint32_t labels  # The phrases in the first lines of itself and those ancestors.
    uint8_t reach[MOST_HINTS]  # For each of all_hints, how large the nearest region with it is.

cdef int find_regions(Outline outline, Names* names, Stack* blocks, Stack* regions, Stack* elements) except -1


cdef inline Region* region_at(Stack* regions, int index) except NULL:
    return <Region*>at(regions, index)


cdef inline int length_of(Region* region) noexcept:
    return region.blocks.end - region.blocks.start
