# Sets a page's footer and its dialogs aside before anything is judged, so that a new date or a new notice in them
# changes nothing else.

cdef enum SetAside:
    AS_FOOTER = 1, AS_DIALOG

cdef enum:
    # A short page may have this much less prose than its footer has.
    FOOTER_PROSE = 600
    # With less prose than this beside it, a dialog is all that the page has to show.
    LEAST_BESIDE_DIALOG = 40
    TITLED = 128  # A heading that has this share of the title's words, out of 255, names the page.

cdef uint64_t DECLARED_FOOTER = hint_mask("footer"), NAMED_FOOTER = hint_mask("foot")
# In these, a footer may be that of a post or a quotation, and name its author.
cdef uint64_t SECTIONS = hint_mask(
    "main", "article", "entry", "post", "comment", "forum", "card", "product", "quotation", "figure", "docs")


cdef bint mark_footers(Analysis* page) except -1:
    """Mark the blocks of the page's footers, and return whether there are any."""
    cdef int index, last = 0, next_h1 = 0
    cdef ElementNotes* notes
    cdef ElementNotes* parent
    page.long_footer = 0
    for index in range(1, page.elements.count):
        notes = notes_on(page, index)
        if not notes.blocks.end:
            continue
        parent = notes_on(page, element_at(page.layout, index).parent)
        notes.is_in_section = parent.is_in_section | (parent.hints & SECTIONS != 0)
        notes.is_in_footer = parent.is_in_footer
        if notes.is_in_footer or not notes.hints & (DECLARED_FOOTER | NAMED_FOOTER):
            continue
        while next_h1 < block_count(page) and (next_h1 < notes.blocks.start or block_at(page, next_h1).kind != 1):
            next_h1 += 1
        if _is_footer(page, index, next_h1 < notes.blocks.end):
            notes.is_in_footer, last = True, index
            if not notes.is_in_section:
                _set_aside(page, notes, AS_FOOTER)
        elif notes.hints & DECLARED_FOOTER and not notes.is_in_section:
            page.long_footer = index
    if last and _is_plainly_footer(page, last):
        _set_aside(page, notes_on(page, last), AS_FOOTER)
    return last > 0


cdef bint _is_footer(Analysis* page, int element, bint has_h1) except -1:
    """Whether it is built as a footer too. A page's wrapper may be "footer-fixed", and a section "copyright"."""
    cdef Extent blocks = notes_on(page, element).blocks
    cdef Sums own = sums_in(page, blocks), before = sums_in(page, Extent(0, blocks.start))
    if _is_plainly_footer(page, element):
        return before.size and own.prose < before.prose + (0 if has_h1 else FOOTER_PROSE)
    return not has_h1 and own.prose < before.prose and (4 * own.linked > own.size or not own.headings)


cdef inline bint _is_plainly_footer(Analysis* page, int element) except -1:
    cdef Node* node = element_at(page.layout, element).node
    return notes_on(page, element).hints & DECLARED_FOOTER != 0 or (
        value_is(page.outline, node, ATTR_CLASS, b"footer") or value_is(page.outline, node, ATTR_ID, b"footer"))


cdef int cut_long_footer(Analysis* page) except -1:
    """Once the models have found enough text above it, a footer goes after all. A shop's legal notes can be long.

    That text's container must have ended, or the footer may be one that was left open in it.
    """
    cdef Extent footer = notes_on(page, page.long_footer).blocks
    cdef int headline = headline_of(page)
    if not page.long_footer or headline < 0 or not own_region(page, headline).all_hints & SECTIONS:
        return 0
    if kept_in(page, headline, footer.start) >= FOOTER_PROSE:
        cut(page, footer)
    return add_up_kept(page)


cdef bint mark_dialogs(Analysis* page) except -1:
    """Mark the blocks of dialogs, and return whether there are any. A site may show the page's own post in one."""
    cdef int index, own, seen = 0, prose = 0
    cdef ElementNotes* notes
    for index in range(1, page.elements.count):
        notes = notes_on(page, index)
        if notes.blocks.end <= seen or not _is_dialog(page.outline, element_at(page.layout, index).node):
            continue
        if not seen:
            prose = _remaining_prose(page, all_blocks(page))
        seen, own = notes.blocks.end, _remaining_prose(page, notes.blocks)
        if prose - own >= LEAST_BESIDE_DIALOG and not _names_page(page, notes.blocks):
            prose -= own
            _set_aside(page, notes, AS_DIALOG)
    return seen > 0


cdef inline bint _is_dialog(Outline* outline, Node* node) noexcept:
    return node.tag == TAG_DIALOG or value_is(outline, node, ATTR_ARIA_MODAL, b"true") or (
        has(node, ATTR_ROLE) and ends_with(raw_value(outline, node, ATTR_ROLE), b"dialog"))


cdef int _remaining_prose(Analysis* page, Extent blocks) noexcept:
    cdef int prose = 0
    for index in range(blocks.start, blocks.end):
        prose += 0 if block_at(page, index).set_aside else sums_in(page, Extent(index, index + 1)).prose
    return prose


cdef bint _names_page(Analysis* page, Extent blocks) noexcept:
    cdef Block* block
    for index in range(blocks.start, blocks.end):
        block = block_at(page, index)
        if is_heading(block) and min(block.wording.of_title, block.wording.in_title) > TITLED:
            return True
    return False


cdef void _set_aside(Analysis* page, ElementNotes* notes, SetAside reason) noexcept:
    notes.is_set_aside = True
    for index in range(notes.blocks.start, notes.blocks.end):
        block_at(page, index).set_aside = reason


cdef int remove_set_aside(Analysis* page) except -1:
    cdef int index, kept = 0, follows = 0
    _renumber_blocks(page)
    for index in range(page.blocks.count):
        if block_at(page, index).set_aside:
            follows |= block_at(page, index).set_aside
            continue
        block_at(page, index).follows_set_aside, follows = follows, 0
        if kept < index:
            block_at(page, kept)[0] = block_at(page, index)[0]
        kept += 1
    keep_first(&page.blocks, kept)
    return 0


cdef int _renumber_blocks(Analysis* page) except -1:
    """Give each element the blocks that it holds once the others are removed."""
    cdef int index, kept = 0
    cdef ElementNotes* notes
    for index in range(page.blocks.count):
        block_at(page, index).new_index = kept
        kept += not block_at(page, index).set_aside
    for index in range(page.elements.count):
        notes = notes_on(page, index)
        notes.is_set_aside |= index and notes_on(page, element_at(page.layout, index).parent).is_set_aside
        if notes.blocks.end:
            notes.blocks.start = block_at(page, notes.blocks.start).new_index
            notes.blocks.end = block_at(page, notes.blocks.end).new_index
            if not length_of(notes.blocks):
                notes.blocks = Extent(kept - 1, 0)
    return 0
