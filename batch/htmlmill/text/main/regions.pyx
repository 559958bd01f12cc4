"""Turns the elements that hold text into a tree of regions, which has no level for a mere wrapper."""

from libc.string cimport memset

from htmlmill.text.core.buffer cimport push, restart
from htmlmill.text.core.outline cimport Element, element_at
from htmlmill.text.main.blocks cimport Block, block_at, count_of, covers
from htmlmill.text.main.covers cimport Cover, cover_at
from htmlmill.text.main.naming cimport name_of


cdef int find_regions(Outline outline, Names* names, Stack* blocks, Stack* regions, Stack* elements) except -1:
    cdef int index, line = 0
    cdef Element* element
    cdef Block* block
    restart(regions, sizeof(Region))
    _add_region(regions, 0, Extent(0, count_of(blocks)), 0)
    region_at(regions, 0).images, region_at(regions, 0).inputs = outline.image_count, outline.input_count
    for index in range(1, outline.elements.count):
        element = element_at(outline, index)
        while line + 1 < count_of(blocks) and block_at(blocks, line + 1).text_start <= element.text_start:
            line += 1
        block = block_at(blocks, line)
        if cover_at(elements, index).is_removed:
            continue
        if cover_at(elements, index).blocks.end:
            _add_element(regions, element, cover_at(elements, index), cover_at(elements, element.parent).region)
            if outline.has_keep and not element_at(outline, element.parent).is_selected:
                region_at(regions, cover_at(elements, index).region).is_chosen = True
        elif element.text_start >= block.text_start and element.images.start == element.images.end:
            block.inner_hints |= name_of(names, element).hints
        else:
            continue
        if element.target:
            block.target = block.target or element.target
            block.links += 1
    for index in range(count_of(blocks)):
        block = block_at(blocks, index)
        block.region = cover_at(elements, block.element).region
        if length_of(region_at(regions, block.region)) > 1:
            block.region = _add_region(regions, block.region, Extent(index, index + 1), 0)
        region_at(regions, block.region).inner_hints = block.inner_hints
    _gather_inner_hints(regions)
    return _find_repeated(regions)


cdef inline int _add_element(Stack* regions, Element* element, Cover* cover, int parent) except -1:
    cdef Region* region = region_at(regions, parent)
    cover.region = parent
    if not covers(cover.blocks, region.blocks):
        cover.region = _add_region(regions, parent, cover.blocks, cover.name.first_word)
        region = region_at(regions, cover.region)
        region.tag = element.tag
        region.images = element.images.end - element.images.start
        region.inputs = element.inputs.end - element.inputs.start
    elif element.is_block:
        region.path = region.path * 31 + cover.name.first_word
    region.hints |= cover.name.hints
    return 0


cdef inline int _add_region(Stack* regions, int parent_index, Extent blocks, uint32_t name) except -1:
    cdef int index = regions.count
    cdef Region* region = <Region*>push(regions)
    memset(region, 0, sizeof(Region) - sizeof(region.reach))
    region.blocks = blocks
    if not index:
        return 0
    cdef Region* parent = region_at(regions, parent_index)
    cdef Region* sibling = region_at(regions, parent.last_child)
    region.parent, region.depth = parent_index, parent.depth + 1
    region.name, region.path = name, parent.path * 31 + name
    region.series = sibling.series if parent.last_child and sibling.name == name else index
    region_at(regions, region.series).series_length += 1
    parent.last_child = index
    return index


cdef int _gather_inner_hints(Stack* regions) except -1:
    cdef Region* region
    for index in range(regions.count - 1, 0, -1):
        region = region_at(regions, index)
        region_at(regions, region.parent).inner_hints |= region.hints | region.inner_hints
    return 0


cdef int _find_repeated(Stack* regions) except -1:
    cdef Region* region
    for index in range(1, regions.count):
        region = region_at(regions, index)
        is_repeated = length_of(region) > 1 and region_at(regions, region.series).series_length > 1
        region.repeated = index if is_repeated else region_at(regions, region.parent).repeated
    return 0
