"""Finds which blocks each element holds."""

from htmlmill.text.core.buffer cimport push_zeroed, restart
from htmlmill.text.core.outline cimport element_at
from htmlmill.text.main.blocks cimport block_at, count_of
from htmlmill.text.main.naming cimport name_of


cdef int find_covers(Outline outline, Names* names, Stack* blocks, Stack* covers) except -1:
    cdef int index
    restart(covers, sizeof(Cover))
    for _ in range(outline.elements.count):
        push_zeroed(covers)
    measure_covers(outline, blocks, covers)
    for index in range(1, outline.elements.count):
        if cover_at(covers, index).blocks.end:
            cover_at(covers, index).name = name_of(names, element_at(outline, index))
    return 0


cdef int measure_covers(Outline outline, Stack* blocks, Stack* covers) except -1:
    cdef int index
    for index in range(outline.elements.count):
        cover_at(covers, index).blocks = Extent(count_of(blocks), 0)
    for index in range(count_of(blocks)):
        _widen(cover_at(covers, block_at(blocks, index).element), Extent(index, index + 1))
    for index in range(outline.elements.count - 1, 0, -1):  # A parent comes before its children.
        _widen(cover_at(covers, element_at(outline, index).parent), cover_at(covers, index).blocks)
    return 0


cdef inline void _widen(Cover* cover, Extent blocks) noexcept:
    cover.blocks = Extent(min(cover.blocks.start, blocks.start), max(cover.blocks.end, blocks.end))
