# Turns the elements that hold text into a tree of regions, which has no level for a mere wrapper.

# What is known of an element until the regions are found.
cdef struct Holding:
    Meaning name  # Only if it holds whole blocks.
    Extent blocks  # They end at 0 if it holds none.
    int region
    uint8_t is_in_part
    uint8_t is_in_footer
    uint8_t is_removed


cdef inline Holding* holding_at(Stack* holdings, int index) except NULL:
    return <Holding*>records(holdings, index) + index


cdef int find_holdings(Outline* outline, Layout* layout, Stack* blocks, Stack* holdings) except -1:
    cdef int index
    restart(holdings, sizeof(Holding))
    for _ in range(layout.elements.count):
        push_zeroed(holdings)
    measure_holdings(layout, blocks, holdings)
    for index in range(1, layout.elements.count):
        if holding_at(holdings, index).blocks.end:
            holding_at(holdings, index).name = name_of(outline, element_at(layout, index).node)
    return _note_fields(outline, layout, holdings)


cdef uint64_t ADDRESS_FIELD = hint_mask("address field"), TEXT_FIELD = hint_mask("text field")


cdef int _note_fields(Outline* outline, Layout* layout, Stack* holdings) except -1:
    """Fields have no text, so the nearest element around them that holds a block gets the hint."""
    cdef Node* node = outline.root + 1
    cdef int holder, last = 0
    while node < outline.end and layout.input_count:
        if node.tag == TAG_TEXTAREA or node.tag == TAG_INPUT and _asks_for_address(outline, node):
            while last + 1 < layout.elements.count and element_at(layout, last + 1).node < node:
                last += 1
            holder = last
            for _ in range(DEEPEST_LOOK):
                if not holder or holding_at(holdings, holder).blocks.end and (
                        node < after(element_at(layout, holder).node)):
                    holding_at(holdings, holder).name.hints |= ADDRESS_FIELD if node.tag == TAG_INPUT else TEXT_FIELD
                    break
                holder = element_at(layout, holder).parent
        node = after(node) if node.signs & IS_HIDDEN else node + 1
    return 0


cdef bint _asks_for_address(Outline* outline, Node* field) noexcept:
    cdef Span kind = raw_value(outline, field, ATTR_TYPE)
    return equals(kind, b"email") or equals(kind, b"password") or (is_empty(kind) or equals(kind, b"text")) and (
        contains(raw_value(outline, field, ATTR_NAME), b"mail")
        or contains(raw_value(outline, field, ATTR_ID), b"mail"))


cdef int measure_holdings(Layout* layout, Stack* blocks, Stack* holdings) except -1:
    cdef int index
    for index in range(layout.elements.count):
        holding_at(holdings, index).blocks = Extent(count_of(blocks), 0)
    for index in range(count_of(blocks)):
        _widen(holding_at(holdings, block_at(blocks, index).element), Extent(index, index + 1))
    for index in range(layout.elements.count - 1, 0, -1):  # A parent comes before its children.
        _widen(holding_at(holdings, element_at(layout, index).parent), holding_at(holdings, index).blocks)
    return 0


cdef inline void _widen(Holding* holding, Extent blocks) noexcept:
    holding.blocks = Extent(min(holding.blocks.start, blocks.start), max(holding.blocks.end, blocks.end))


cdef uint64_t NAMING_ATTRIBUTES = sum([1 << <object>name for name in (
    ATTR_ID, ATTR_ITEMPROP, ATTR_ITEMTYPE, ATTR_REL, ATTR_ROLE, CUSTOM_TAG_NAME)])


cdef Meaning name_of(Outline* outline, Node* node) noexcept:
    """What its tag, class, id, role (or a link's rel) and microdata hint at."""
    cdef Meaning name = Meaning(0, 0, TABLES.hints[node.tag], node.tag)
    cdef Meaning* known
    if node.signs & HAS_CLASS:
        known = meaning_of(classes_of(outline, node))
        name.hints |= known.hints
        name.first_name += known.first_name
    if not node.attributes & NAMING_ATTRIBUTES:
        return name
    if has(node, CUSTOM_TAG_NAME):
        known = meaning_of(raw_value(outline, node, CUSTOM_TAG_NAME))
        name.hints |= known.hints
        name.first_name += known.first_name
    name.hints |= _hints_of(outline, node, ATTR_ID)
    name.hints |= _hints_of(outline, node, ATTR_ITEMPROP) | _hints_of(outline, node, ATTR_ITEMTYPE)
    name.hints |= _hints_of(outline, node, ATTR_REL if has(node, ATTR_REL) else ATTR_ROLE)
    if value_is(outline, node, ATTR_ROLE, b"main") or value_is(outline, node, ATTR_ITEMPROP, b"articlebody"):
        name.hints |= MAIN
    return name


cdef inline uint64_t _hints_of(Outline* outline, Node* node, int attribute) noexcept:
    return meaning_of(raw_value(outline, node, attribute)).hints if has(node, attribute) else 0


cdef enum Anchor:
    CORE, HEADLINE, SUMMARY, ANCHOR_COUNT

cdef enum:
    MOST_HINTS = 64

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
    int element  # Its outermost.
    # From series.pxi.
    int first_entry  # Of the nearest series that it is in, or 0.
    int last_series  # Among its children.
    Extent entries  # The blocks of the series that it is the first entry of.
    int entry_count
    int trait_counts[4]
    uint8_t traits
    # From landmarks.pxi.
    int around[<int>ANCHOR_COUNT]  # The nearest of itself and its ancestors that holds each anchor.
    uint64_t all_hints  # With those of its ancestors.
    uint64_t near_hints  # With those of its ancestors that do not hold the core.
    uint32_t labels  # The phrases in the first lines of itself and those ancestors.
    uint8_t reach[MOST_HINTS]  # For each of all_hints, how large the nearest region with it is.


cdef inline Region* region_at(Stack* regions, int index) except NULL:
    return <Region*>records(regions, index) + index


cdef inline int length_of(Region* region) noexcept:
    return region.blocks.end - region.blocks.start


cdef uint64_t AUTHOR = hint_mask("author"), TIME = hint_mask("time")


cdef int find_regions(Outline* outline, Layout* layout, Subject* subject, Stack* blocks, Stack* regions,
                      Stack* holdings) except -1:
    cdef int index, line = 0
    cdef Element* element
    cdef Block* block
    cdef Region* region
    restart(regions, sizeof(Region))
    _add_region(regions, 0, Extent(0, count_of(blocks)), 0)
    region_at(regions, 0).images, region_at(regions, 0).inputs = layout.image_count, layout.input_count
    for index in range(1, layout.elements.count):
        element = element_at(layout, index)
        while line + 1 < count_of(blocks) and block_at(blocks, line + 1).text_start <= element.text_start:
            line += 1
        block = block_at(blocks, line)
        if holding_at(holdings, index).is_removed:
            continue
        if holding_at(holdings, index).blocks.end:
            _add_element(regions, element, holding_at(holdings, index), holding_at(holdings, element.parent).region)
            region = region_at(regions, holding_at(holdings, index).region)
            region.element = region.element or index
            if outline.has_keep and (not element.parent or parent_of(element.node).signs & IS_UNSELECTED):
                region.is_chosen = True
        elif element.text_start >= block.text_start and element.images.start == element.images.end:
            block.inner_hints |= name_of(outline, element.node).hints
        else:
            continue
        if element.target:
            block.target = block.target or target_of(outline, element, subject)
            block.links += 1
    for index in range(count_of(blocks)):
        block = block_at(blocks, index)
        block.region = holding_at(holdings, block.element).region
        if length_of(region_at(regions, block.region)) > 1:
            block.region = _add_region(regions, block.region, Extent(index, index + 1), 0)
        region = region_at(regions, block.region)
        region.inner_hints = block.inner_hints
        block.has_time |= (region.hints | block.inner_hints) & TIME != 0 and block.digits > 0 and (
            block.size <= LONGEST_WITH_NUMBERS)
    _gather_inner_hints(regions)
    return _find_repeated(regions)


cdef inline int _add_element(Stack* regions, Element* element, Holding* holding, int parent) except -1:
    cdef Region* region = region_at(regions, parent)
    holding.region = parent
    if not encloses(holding.blocks, region.blocks):
        holding.region = _add_region(regions, parent, holding.blocks, holding.name.first_name)
        region = region_at(regions, holding.region)
        region.tag = element.tag
        region.images = element.images.end - element.images.start
        region.inputs = element.inputs.end - element.inputs.start
    elif element.is_block:
        region.path = region.path * 31 + holding.name.first_name
    region.hints |= holding.name.hints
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
    cdef bint is_repeated
    for index in range(1, regions.count):
        region = region_at(regions, index)
        is_repeated = length_of(region) > 1 and region_at(regions, region.series).series_length > 1
        region.repeated = index if is_repeated else region_at(regions, region.parent).repeated
    return 0
