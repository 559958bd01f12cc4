# Sets a page's footer and its dialogs aside before anything is judged, so that a new date or a new notice in them
# changes nothing else.

cdef enum:
    # A short page may have this much less prose than its footer has.
    FOOTER_PROSE = 600
    # With less prose than this beside it, a dialog is all that the page has to show.
    LEAST_BESIDE_DIALOG = 40
    TITLED = 128  # A heading that has this share of the title's words, out of 255, names the page.

cdef uint64_t DECLARED_FOOTER = hint_mask("footer"), NAMED_FOOTER = hint_mask("foot")
# In these, a footer may be that of a post or a quotation, and name its author.
cdef uint64_t PARTS = hint_mask(
    "main", "article", "entry", "post", "comment", "forum", "reply", "card", "product", "quotation", "figure", "docs")


cdef bint mark_footers(Outline* outline, Layout* layout, Stack* blocks, Stack* holdings) except -1:
    """False if there is none."""
    cdef int index, last = 0, next_h1 = 0
    cdef Holding* holding
    cdef Holding* parent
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
    for index in range(1, last + 1):
        holding, parent = holding_at(holdings, index), holding_at(holdings, element_at(layout, index).parent)
        if holding.is_in_footer and not parent.is_in_footer and (not holding.is_in_part or index == last and (
                _is_plainly_footer(outline, element_at(layout, index), holding))):
            _mark_removed(blocks, holding, IN_FOOTER)
    return last > 0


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


cdef bint mark_dialogs(Outline* outline, Layout* layout, Stack* blocks, Stack* holdings) except -1:
    """False if there is none. A site may show the post that the URL names in a dialog above its feed."""
    cdef int index, own, seen = 0, prose = 0
    cdef bint found = False
    cdef Holding* holding
    for index in range(1, layout.elements.count):
        holding = holding_at(holdings, index)
        if holding.blocks.end <= seen or not _is_dialog(outline, element_at(layout, index).node):
            continue
        if not found:
            prose = _unremoved_prose(blocks, Extent(0, count_of(blocks)))
        seen = holding.blocks.end
        own = _unremoved_prose(blocks, holding.blocks)
        if prose - own >= LEAST_BESIDE_DIALOG and not _names_page(blocks, holding.blocks):
            prose -= own
            _mark_removed(blocks, holding, IN_DIALOG)
        found = True
    return found


cdef inline bint _is_dialog(Outline* outline, Node* node) noexcept:
    return node.tag == TAG_DIALOG or value_is(outline, node, ATTR_ARIA_MODAL, b"true") or (
        has(node, ATTR_ROLE) and ends_with(raw_value(outline, node, ATTR_ROLE), b"dialog"))


cdef int _unremoved_prose(Stack* blocks, Extent extent) noexcept:
    cdef int prose = 0
    for index in range(extent.start, extent.end):
        prose += 0 if block_at(blocks, index).is_removed else sums_of(blocks, Extent(index, index + 1)).prose
    return prose


cdef bint _names_page(Stack* blocks, Extent extent) noexcept:
    cdef Block* block
    for index in range(extent.start, extent.end):
        block = block_at(blocks, index)
        if is_heading(block) and min(block.wording.of_title, block.wording.in_title) > TITLED:
            return True
    return False


cdef void _mark_removed(Stack* blocks, Holding* holding, int frame) noexcept:
    holding.is_removed = True
    for index in range(holding.blocks.start, holding.blocks.end):
        block_at(blocks, index).is_removed = frame


cdef int remove_marked(Layout* layout, Stack* blocks, Stack* holdings) except -1:
    cdef int index, kept = 0, follows = 0
    for index in range(1, layout.elements.count):
        holding_at(holdings, index).is_removed |= holding_at(holdings, element_at(layout, index).parent).is_removed
    for index in range(blocks.count):
        if block_at(blocks, index).is_removed:
            follows |= block_at(blocks, index).is_removed
        else:
            block_at(blocks, index).follows_frame, follows = follows, 0
            if kept < index:
                block_at(blocks, kept)[0] = block_at(blocks, index)[0]
            kept += 1
    keep_first(blocks, kept)
    return measure_holdings(layout, blocks, holdings)
