from libc.stdint cimport uint8_t, uint32_t

from htmlmill.text.core.buffer cimport Stack, at
from htmlmill.text.core.outline cimport Extent, Outline

cdef enum:
    MOST_HINTS = 64

# An element seen as the stretch of blocks that it holds. Regions have their elements' indexes.
cdef struct Region:
    Extent blocks
    int wider  # The nearest ancestor that holds more blocks.
    int depth
    int last_child
    int series  # The first of the like-named siblings that it stands among.
    int series_length  # Kept in that first one.
    int repeated  # The nearest of itself and its ancestors that has such siblings and holds several blocks.
    uint32_t name  # A hash of its tag and class.
    uint32_t path  # The same for it and all its ancestors.
    int around[2]  # The nearest of itself and its ancestors that holds each of the page's two anchors.
    uint8_t hints[MOST_HINTS]  # The share of the page in the nearest element with each hint, or 0.

cdef int hint_count() noexcept
cdef int furniture_count() noexcept
cdef int clutter_count() noexcept
cdef int find_regions(Outline outline, Stack* blocks, Stack* regions) except -1


cdef inline Region* region_at(Stack* regions, int index) except NULL:
    return <Region*>at(regions, index)
