# Turns the elements that hold text into a tree of regions, which has no level for a mere wrapper.

# What is known of each of the layout's elements.
cdef struct ElementNotes:
    uint64_t hints  # This and its name are read only if it holds whole blocks.
    uint32_t name
    int path  # In a thread: the group of the elements with its path.
    Extent blocks  # They end at 0 if it holds none.
    int region
    uint8_t is_in_section
    uint8_t is_in_footer
    uint8_t is_set_aside

cdef uint64_t MAIN = hint_mask("main"), AUTHOR = hint_mask("author"), TIME = hint_mask("time")
cdef uint64_t ADDRESS_FIELD = hint_mask("address field"), TEXT_FIELD = hint_mask("text field")
cdef uint64_t POSTING = hint_mask("posting"), POSTING_TYPES = hint_mask("comment", "forum")
cdef uint64_t DECLARED_TEXT = hint_mask("declared text"), TEXT_PROPERTIES = hint_mask("body", "description", "facts")
cdef uint64_t NAMING_ATTRIBUTES = sum([1 << <object>name for name in (
    ATTR_ID, ATTR_ITEMPROP, ATTR_ITEMTYPE, ATTR_REL, ATTR_ROLE, CUSTOM_TAG_NAME)])


cdef inline ElementNotes* notes_on(Analysis* page, int element) except NULL:
    return <ElementNotes*>records(&page.elements, element) + element


cdef int read_elements(Analysis* page) except -1:
    cdef ElementNotes* notes
    restart(&page.elements, sizeof(ElementNotes))
    append_repeated(&page.elements.memory, 0, page.layout.elements.count * sizeof(ElementNotes))
    page.elements.count = page.layout.elements.count
    _find_element_blocks(page)
    for index in range(1, page.elements.count):
        notes = notes_on(page, index)
        if notes.blocks.end:
            notes.hints = _hints_of(page.outline, element_at(page.layout, index).node, &notes.name)
    return _note_fields(page) if page.layout.input_count else 0


cdef int _find_element_blocks(Analysis* page) except -1:
    cdef ElementNotes* notes
    cdef int index
    for index in range(page.elements.count):
        notes_on(page, index).blocks = Extent(block_count(page), 0)
    for index in range(block_count(page)):
        notes = notes_on(page, block_at(page, index).element)
        notes.blocks = widened(notes.blocks, Extent(index, index + 1))
    for index in range(page.elements.count - 1, 0, -1):
        if notes_on(page, index).blocks.end:
            notes = notes_on(page, element_at(page.layout, index).parent)
            notes.blocks = widened(notes.blocks, notes_on(page, index).blocks)
    return 0


cdef uint64_t _hints_of(Outline* outline, Node* node, uint32_t* name) noexcept:
    """What an element's tag, class, id, role (or a link's rel) and microdata hint at. Also gives its name's hash."""
    cdef uint64_t found, hints = TABLES.hints[node.tag]
    cdef Meaning* meaning
    name[0] = node.tag
    if node.flags & HAS_CLASS:
        meaning = meaning_of(classes_of(outline, node))
        hints |= meaning.hints
        name[0] += meaning.first_name
    if not node.attributes & NAMING_ATTRIBUTES:
        return hints
    if has(node, CUSTOM_TAG_NAME):
        meaning = meaning_of(raw_value(outline, node, CUSTOM_TAG_NAME))
        hints |= meaning.hints
        name[0] += meaning.first_name
    hints |= _hints_in(outline, node, ATTR_ID)
    hints |= _hints_in(outline, node, ATTR_REL if has(node, ATTR_REL) else ATTR_ROLE)
    found = _hints_in(outline, node, ATTR_ITEMTYPE)
    hints |= found | (POSTING if found & POSTING_TYPES else 0)
    found = _hints_in(outline, node, ATTR_ITEMPROP)
    hints |= found | (DECLARED_TEXT if found & TEXT_PROPERTIES else 0)
    return hints | (MAIN if value_is(outline, node, ATTR_ROLE, b"main") else 0)


cdef inline uint64_t _hints_in(Outline* outline, Node* node, int attribute) noexcept:
    return meaning_of(raw_value(outline, node, attribute)).hints if has(node, attribute) else 0


cdef int _note_fields(Analysis* page) except -1:
    """Give each field's hint to the nearest element around it that holds a block, since a field has no text."""
    cdef Layout* layout = page.layout
    cdef Node* node = page.outline.root + 1
    cdef int holder, last = 0
    while node < page.outline.end:
        if node.tag == TAG_TEXTAREA or node.tag == TAG_INPUT and _asks_for_address(page.outline, node):
            while last + 1 < layout.elements.count and element_at(layout, last + 1).node < node:
                last += 1
            holder = last
            for _ in range(DEEPEST_LOOK):
                if not holder or notes_on(page, holder).blocks.end and node < after(element_at(layout, holder).node):
                    notes_on(page, holder).hints |= ADDRESS_FIELD if node.tag == TAG_INPUT else TEXT_FIELD
                    break
                holder = element_at(layout, holder).parent
        node = after(node) if node.flags & IS_HIDDEN else node + 1
    return 0


cdef bint _asks_for_address(Outline* outline, Node* field) noexcept:
    """Whether an <input> is for a mail address or a password."""
    cdef Span kind = raw_value(outline, field, ATTR_TYPE)
    return equals(kind, b"email") or equals(kind, b"password") or (is_empty(kind) or equals(kind, b"text")) and (
        contains(raw_value(outline, field, ATTR_NAME), b"mail")
        or contains(raw_value(outline, field, ATTR_ID), b"mail"))


cdef int find_regions(Analysis* page) except -1:
    cdef int index, line = 0
    cdef uint32_t name
    cdef Element* element
    cdef Block* block
    restart(&page.regions, sizeof(Region))
    _add_region(page, 0, all_blocks(page), 0)
    region_at(page, 0).images, region_at(page, 0).inputs = page.layout.image_count, page.layout.input_count
    for index in range(1, page.elements.count):
        if notes_on(page, index).is_set_aside:
            continue
        element = element_at(page.layout, index)
        while line + 1 < block_count(page) and block_at(page, line + 1).text_start <= element.text_start:
            line += 1
        block = block_at(page, line)
        if notes_on(page, index).blocks.end:
            _add_element(page, index)
        elif element.text_start < block.text_start or element.images.start < element.images.end:
            continue
        elif block.size <= LONGEST_SHORT_LINE and block.lines == 1:
            block.inner_hints |= _hints_of(page.outline, element.node, &name)
        if element.target:
            block.target = block.target or _target_of(page, element)
            block.links += 1
            block.fragment_links += element.target == TO_FRAGMENT
    for index in range(block_count(page)):
        _place_block(page, index)
    return _link_regions(page)


cdef inline int _add_element(Analysis* page, int index) except -1:
    """Give an element a region, or add it to its parent's if it holds the same blocks."""
    cdef Element* element = element_at(page.layout, index)
    cdef ElementNotes* notes = notes_on(page, index)
    notes.region = notes_on(page, element.parent).region
    cdef Region* region = region_at(page, notes.region)
    if not encloses(notes.blocks, region.blocks):
        notes.region = _add_region(page, notes.region, notes.blocks, notes.name)
        region = region_at(page, notes.region)
        region.tag, region.images, region.inputs = element.tag, length_of(element.images), length_of(element.inputs)
    elif element.is_block:
        region.path = region.path * 31 + notes.name
    region.hints |= notes.hints
    region.element = region.element or index
    if page.outline.has_keep and (not element.parent or parent_of(element.node).flags & IS_UNSELECTED):
        region.is_selected = True
    return 0


cdef inline int _add_region(Analysis* page, int parent_index, Extent blocks, uint32_t name) except -1:
    cdef int index = page.regions.count
    cdef Region* region = <Region*>push(&page.regions)
    memset(region, 0, sizeof(Region) - sizeof(region.strengths))
    region.blocks = blocks
    if not index:
        return 0
    cdef Region* parent = region_at(page, parent_index)
    cdef Region* sibling = region_at(page, parent.last_child)
    region.parent, region.depth = parent_index, parent.depth + 1
    region.name, region.path = name, parent.path * 31 + name
    region.first_alike = sibling.first_alike if parent.last_child and sibling.name == name else index
    region_at(page, region.first_alike).alike_count += 1
    parent.last_child = index
    return index


cdef inline int _target_of(Analysis* page, Element* link) except -1:
    """Where a link leads. One to the page's own site is the same with or without the host. A download leaves it."""
    cdef Span href = raw_value(page.outline, link.node, ATTR_HREF)
    if size_of(href) > 4 and href.end[-4] == c"." and (ends_with(href, b"pdf") or ends_with(href, b"zip")):
        return TO_URL
    if link.target != TO_URL or is_empty(page.schema.site):
        return link.target
    return TO_PATH if same_bytes(site_of(href), page.schema.site) else TO_URL


cdef inline int _place_block(Analysis* page, int index) except -1:
    cdef Block* block = block_at(page, index)
    block.region = notes_on(page, block.element).region
    if length_of(region_at(page, block.region).blocks) > 1:
        block.region = _add_region(page, block.region, Extent(index, index + 1), 0)
    cdef Region* region = region_at(page, block.region)
    region.inner_hints = block.inner_hints
    block.has_time |= (region.hints | block.inner_hints) & TIME != 0 and block.digits > 0 and (
        block.size <= LONGEST_SHORT_LINE)
    return 0


cdef int _link_regions(Analysis* page) except -1:
    """Pass hints up to the regions around them, and repetition down."""
    cdef Region* region
    cdef int index
    for index in range(page.regions.count - 1, 0, -1):
        region = region_at(page, index)
        region_at(page, region.parent).inner_hints |= region.hints | region.inner_hints
    for index in range(1, page.regions.count):
        region = region_at(page, index)
        is_repeated = length_of(region.blocks) > 1 and region_at(page, region.first_alike).alike_count > 1
        region.repeated = index if is_repeated else region_at(page, region.parent).repeated
    return 0
