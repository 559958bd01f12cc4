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
            holding_at(holdings, index).name = name_of(outline, element_at(layout, index))
    return 0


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


cdef Meaning name_of(Outline* outline, Element* element) noexcept:
    """What its tag, class, id, role (or a link's rel) and itemprop hint at."""
    cdef Node* node = element.node
    cdef Meaning name = Meaning(0, 0, TABLES.hints[element.tag], element.tag)
    cdef Meaning* known
    if node.signs & HAS_CLASS:
        known = meaning_of(classes_of(outline, node))
        name.hints |= known.hints
        name.first_name += known.first_name
    name.hints |= _hints_of(outline, node, ATTR_ID) | _hints_of(outline, node, ATTR_ITEMPROP)
    name.hints |= _hints_of(outline, node, ATTR_REL if has(node, ATTR_REL) else ATTR_ROLE)
    if value_is(outline, node, ATTR_ROLE, b"main") or value_is(outline, node, ATTR_ITEMPROP, b"articlebody"):
        name.hints |= MAIN
    return name


cdef inline uint64_t _hints_of(Outline* outline, Node* node, int attribute) noexcept:
    return meaning_of(raw_value(outline, node, attribute)).hints if has(node, attribute) else 0


cdef enum:
    # A short page may have this much less prose than its footer has.
    FOOTER_PROSE = 600

cdef uint64_t DECLARED_FOOTER = hint_mask("footer"), NAMED_FOOTER = hint_mask("foot")
# In these, a footer may be that of a post or a quotation, and name its author.
cdef uint64_t PARTS = hint_mask(
    "main", "article", "entry", "post", "comment", "forum", "reply", "card", "product", "quotation", "figure", "docs")


cdef bint remove_footers(Outline* outline, Layout* layout, Stack* blocks, Stack* holdings) except -1:
    """Before anything is judged, so that a new date in the footer changes nothing else. False if there is none."""
    cdef int index, last = 0, next_h1 = 0, kept = 0
    cdef Holding* holding
    cdef Holding* parent
    cdef bint follows_footer = False
    add_up_blocks(blocks)
    for index in range(1, layout.elements.count):
        holding, parent = holding_at(holdings, index), holding_at(holdings, element_at(layout, index).parent)
        holding.is_in_part = parent.is_in_part or parent.name.hints & PARTS != 0
        holding.is_in_footer = parent.is_in_footer
        if holding.is_in_footer or not holding.name.hints & (DECLARED_FOOTER | NAMED_FOOTER):
            continue
        while next_h1 < count_of(blocks) and (next_h1 < holding.blocks.start or block_at(blocks, next_h1).kind != 1):
            next_h1 += 1
        if _is_footer(blocks, _is_plainly_footer(outline, element_at(layout, index), holding),
                      holding, next_h1 < holding.blocks.end):
            holding.is_in_footer, last = True, index
    if not last:
        return False
    for index in range(1, layout.elements.count):
        holding, parent = holding_at(holdings, index), holding_at(holdings, element_at(layout, index).parent)
        if holding.is_in_footer and not parent.is_in_footer:
            holding.is_removed = not holding.is_in_part or index == last and (
                _is_plainly_footer(outline, element_at(layout, index), holding))
            for number in range(holding.blocks.start, holding.blocks.end):
                block_at(blocks, number).is_in_footer = holding.is_removed
        else:
            holding.is_removed = parent.is_removed
    for index in range(blocks.count):
        if block_at(blocks, index).is_in_footer:
            follows_footer = True
        else:
            block_at(blocks, index).follows_footer, follows_footer = follows_footer, False
            block_at(blocks, kept)[0] = block_at(blocks, index)[0]
            kept += 1
    keep_first(blocks, kept)
    return True


cdef bint _is_footer(Stack* blocks, bint is_plain, Holding* holding, bint has_h1) except -1:
    """A wrapper of the whole page may be called "has-footer", and a section of a manual "copyright"."""
    cdef Sums own = sums_of(blocks, holding.blocks), before = sums_of(blocks, Extent(0, holding.blocks.start))
    cdef bint has_links = 4 * own.linked > own.size
    if not before.size or not holding.blocks.end:
        return False
    if is_plain:
        return own.prose < before.prose + (0 if has_h1 else FOOTER_PROSE)
    return not has_h1 and own.prose < before.prose and (has_links or not own.headings)


cdef inline bint _is_plainly_footer(Outline* outline, Element* element, Holding* holding) noexcept:
    return holding.name.hints & DECLARED_FOOTER != 0 or value_is(outline, element.node, ATTR_CLASS, b"footer") or (
        value_is(outline, element.node, ATTR_ID, b"footer"))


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


cdef int find_regions(Outline* outline, Layout* layout, Stack* blocks, Stack* regions, Stack* holdings) except -1:
    cdef int index, line = 0
    cdef Element* element
    cdef Block* block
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
            if outline.has_keep and (not element.parent or parent_of(element.node).signs & IS_UNSELECTED):
                region_at(regions, holding_at(holdings, index).region).is_chosen = True
        elif element.text_start >= block.text_start and element.images.start == element.images.end:
            block.inner_hints |= name_of(outline, element).hints
        else:
            continue
        if element.target:
            block.target = block.target or element.target
            block.links += 1
    for index in range(count_of(blocks)):
        block = block_at(blocks, index)
        block.region = holding_at(holdings, block.element).region
        if length_of(region_at(regions, block.region)) > 1:
            block.region = _add_region(regions, block.region, Extent(index, index + 1), 0)
        region_at(regions, block.region).inner_hints = block.inner_hints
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
