"""Works out, for each element that holds text, which blocks are in it and what its names hint at."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from htmlmill.text.core.buffer cimport push, restart
from htmlmill.text.core.outline cimport Element, element_at
from htmlmill.text.core.rules cimport SLOT_COUNT, TAG_COUNT, slot_of, tag_id
from htmlmill.text.core.scan cimport Span, is_empty, name_key, next_word, span, span_of
from htmlmill.text.main.blocks cimport block_at, count_of, sums_of
from htmlmill.text.main.scales cimport share

from htmlmill.text.main.hints import CLUTTER, FURNITURE, HINTS

cdef extern from *:
    int __builtin_ctzll(unsigned long long number) nogil

cdef enum:
    # Utility frameworks and blog engines list dozens of classes. Those that name the element come first.
    LONGEST_NAMES = 96

cdef uint64_t TAG_HINTS[TAG_COUNT]
cdef uint64_t WORD_KEYS[SLOT_COUNT]
cdef uint64_t WORD_HINTS[SLOT_COUNT]
cdef int HINT_COUNT = len(HINTS), FURNITURE_COUNT = len(FURNITURE), CLUTTER_COUNT = len(CLUTTER)


cdef int hint_count() noexcept:
    return HINT_COUNT


cdef int furniture_count() noexcept:
    return FURNITURE_COUNT


cdef int clutter_count() noexcept:
    return CLUTTER_COUNT


cdef int find_regions(Outline outline, Stack* blocks, Stack* regions) except -1:
    cdef int index
    cdef Region* region
    restart(regions, sizeof(Region))
    for _ in range(outline.elements.count):
        (<Region*>push(regions)).blocks = Extent(count_of(blocks), 0)
    for index in range(count_of(blocks)):
        _cover(region_at(regions, block_at(blocks, index).element), Extent(index, index + 1))
    # A parent comes before its children, so one pass goes up and the next goes down.
    for index in range(outline.elements.count - 1, 0, -1):
        _cover(region_at(regions, element_at(outline, index).parent), region_at(regions, index).blocks)
    region = region_at(regions, 0)
    memset(region, 0, sizeof(Region))
    region.blocks = Extent(0, count_of(blocks))
    for index in range(1, outline.elements.count):
        if region_at(regions, index).blocks.end:
            _describe(regions, index, element_at(outline, index), blocks)
    for index in range(1, outline.elements.count):
        region = region_at(regions, index)
        if region.blocks.end:
            is_repeated = region.blocks.end - region.blocks.start > 1 and (
                region_at(regions, region.series).series_length > 1)
            region.repeated = index if is_repeated else region_at(regions, element_at(outline, index).parent).repeated
    return 0


cdef inline void _cover(Region* region, Extent blocks) noexcept:
    region.blocks = Extent(min(region.blocks.start, blocks.start), max(region.blocks.end, blocks.end))


cdef int _describe(Stack* regions, int index, Element* element, Stack* blocks) except -1:
    cdef Region* region = region_at(regions, index)
    cdef Region* parent = region_at(regions, element.parent)
    cdef Region* sibling = region_at(regions, parent.last_child)
    cdef bint fills_parent = region.blocks.start == parent.blocks.start and region.blocks.end == parent.blocks.end
    cdef uint64_t hints = TAG_HINTS[element.tag]
    cdef int name
    for name in range(4):
        hints |= _word_hints(element.names[name])
    region.wider = parent.wider if fills_parent else element.parent
    region.depth = parent.depth + (not fills_parent)
    region.name = _first_word(element.names[0]) + element.tag
    region.path = parent.path * 31 + region.name
    region.series = sibling.series if parent.last_child and sibling.name == region.name else index
    region.last_child = region.series_length = 0
    region_at(regions, region.series).series_length += 1
    parent.last_child = index
    memcpy(region.hints, parent.hints, MOST_HINTS)
    if not hints:
        return 0
    cdef uint8_t held = max(1, share(
        sums_of(blocks, region.blocks.start, region.blocks.end).size, sums_of(blocks, 0, count_of(blocks)).size))
    while hints:
        region.hints[__builtin_ctzll(hints)] = held
        hints &= hints - 1
    return 0


cdef uint32_t _first_word(Span classes) noexcept:
    """A hash that is the same for "post-17 odd" and "post-18 even"."""
    cdef uint32_t hashed = 0
    while classes.start < classes.end and (classes.start[0] > c"9" or classes.start[0] == c"-"):
        hashed = hashed * 33 + classes.start[0]
        classes.start += 1
    return hashed << 8


cdef uint64_t _word_hints(Span names) noexcept:
    cdef uint64_t hints = 0
    cdef Span word, rest = span(names.start, names.start + min(names.end - names.start, LONGEST_NAMES))
    while not is_empty(word := next_word(&rest)):
        hints |= WORD_HINTS[_slot(name_key(word.start, word.end - word.start, names.end))]
    return hints


cdef inline unsigned int _slot(uint64_t key) noexcept:
    cdef unsigned int slot = slot_of(key)
    while WORD_KEYS[slot] != key and WORD_KEYS[slot]:
        slot = (slot + 1) % SLOT_COUNT
    return slot


def _load():
    cdef Span word
    if HINT_COUNT > MOST_HINTS:
        raise OverflowError("hints.py has more hints than MOST_HINTS in regions.pxd allows")
    for hint, names in enumerate(HINTS.values()):
        for name in names.encode().split():
            if name.startswith(b"<"):
                TAG_HINTS[tag_id(name.strip(b"<>"))] |= 1 << hint
            else:
                word = span_of(name)
                key = name_key(word.start, len(name), word.end)
                WORD_KEYS[_slot(key)] = key
                WORD_HINTS[_slot(key)] |= 1 << hint


_load()
