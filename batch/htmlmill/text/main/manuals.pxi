# Keeps a container whole, but for what is clearly furniture: a manual's, in which a lost entry would make the rest
# false, or the one that --keep chose.

cdef enum:
    SMALL = 250  # The size of a bar of links or a copyright notice.
    MOST_AFTER_FOOTER = 1000
    MARGIN = 100  # With less than this on one side, a region is at the page's edge.
    # Percentages of the text from the content's start on, which a container must hold.
    LEAST_IN_CONTAINER = 80
    LEAST_IN_MAIN = 50
    LEAST_BELIEVED_IN_MAIN = 75

cdef uint64_t NOTES = hint_mask("notes", "notice")
cdef uint64_t FOOTER = hint_mask("footer", "foot", "consent"), NAV = hint_mask("nav", "paging", "trail", "menu")
cdef uint32_t PAGING = phrase_mask("paging"), LEGAL = phrase_mask("legal")


cdef int keep_manual(Analysis* page) except -1:
    """The blocks that are kept so far only show where the container is."""
    cdef int index
    cdef Block* block
    for index in range(all_blocks(page).end):
        block = block_of(page, index)
        block.is_believed, block.kept = block.kept, True
    cut_furniture(page)
    cdef Extent content = _believed_extent(page)
    cdef Region* container = _find_container(page, content)
    cdef bint is_declared = container.hints & MAIN != 0
    cdef Extent whole = container.blocks
    if not is_declared and holds(whole, headline_of(page)):
        whole.start = min(content.start, headline_of(page))
    content.end -= block_of(page, content.end - 1).wording.opening & LEGAL != 0  # The screen may believe in it.
    for index in range(max(content.end, whole.start + 1), whole.end):
        if _is_small_print(page, Extent(index, whole.end), is_declared):
            whole.end = index
            break
    for index in range(all_blocks(page).end):
        if not holds(whole, index):
            block_of(page, index).kept &= 0 if is_declared else block_of(page, index).is_believed
    add_up_kept(page)
    if not page.kept.end:
        set_kept(page, all_blocks(page), True)
    return add_up_kept(page)


cdef int cut_furniture(Analysis* page) except -1:
    cdef int index
    cdef Region* region
    add_up_kept(page)
    region_of(page, 0).verdict = False
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        region.verdict = region_of(page, region.parent).verdict or _is_furniture(page, region)
        if length_of(region) == 1 and (region.verdict or _is_paging(block_of(page, region.blocks.start))):
            set_kept(page, region.blocks, False)
    return add_up_kept(page)


cdef bint _is_furniture(Analysis* page, Region* region) except -1:
    """Its name is not enough, since a section may be about menus, and a footnote is an <aside>."""
    if not region.hints & FURNITURE or region.hints & NOTES or region.is_chosen or (
            holds(region.blocks, headline_of(page)) and is_heading(block_of(page, headline_of(page)))):
        return False
    cdef Block* first = block_of(page, region.blocks.start)
    cdef Sums own = sums_in(page, region.blocks)
    cdef bint is_links = not under(own.linked, 51, own.size)
    cdef bint is_at_end = sums_in(page, Extent(region.blocks.end, all_blocks(page).end)).kept < MARGIN
    if not is_at_end and sums_in(page, Extent(0, region.blocks.start)).kept >= MARGIN:
        return is_links and region.hints & NAV != 0 and under(own.believed, 50, own.size) and (
            first.kind in (LINE_BLOCK, TABLE_BLOCK) and not first.code)
    if not is_links and (is_heading(first) or own.size >= SMALL and not under(own.believed, 25, own.size)):
        return False
    if is_at_end and region.hints & (FOOTER | NAV) and first.before.likely:
        first.follows_frame |= IN_FOOTER
    return True


cdef inline bint _is_paging(Block* block) noexcept:
    """A line such as "Prev Up Next"."""
    if block.kind not in (LINE_BLOCK, TABLE_BLOCK) or block.holder in (IN_ITEM, IN_TERM, IN_DESCRIPTION) or block.code:
        return False
    return block.links > 1 and block.size < min(SMALL, 3 * block.linked) and block.wording.opening & PAGING != 0


cdef inline bint _is_small_print(Analysis* page, Extent rest, bint is_declared) except -1:
    cdef Block* first = block_of(page, rest.start)
    if first.follows_frame & IN_FOOTER and not is_declared:
        return sums_in(page, rest).kept < MOST_AFTER_FOOTER
    return first.wording.phrases & LEGAL != 0 and sums_in(page, rest).size < SMALL and (
        not is_heading(block_of(page, rest.start - 1)))


cdef Extent _believed_extent(Analysis* page) except *:
    cdef Extent extent = Extent(page.blocks.count, 0)
    cdef int index, first = min(page.kept.start, all_blocks(page).end - 1)
    for index in range(all_blocks(page).end):
        if block_of(page, index).kept and (block_of(page, index).is_believed or index == headline_of(page)):
            extent = Extent(min(extent.start, index), index + 1)
    return extent if extent.end else Extent(first, first + 1)


cdef Region* _find_container(Analysis* page, Extent content) except NULL:
    """A plausible <main>, or else the smallest region that holds the content and most of what follows."""
    cdef Region* region
    cdef Sums own, rest = sums_in(page, Extent(content.start, all_blocks(page).end))
    for index in range(page.regions.count):
        region = region_of(page, index)
        if region.hints & MAIN:
            own = sums_in(page, region.blocks)
            if not under(own.kept, LEAST_IN_MAIN, rest.kept) or (
                    own.believed and not under(own.believed, LEAST_BELIEVED_IN_MAIN, rest.believed)):
                return region
    region = own_region(page, content.start)
    while region.depth and (not encloses(region.blocks, content) or (
            under(sums_in(page, region.blocks).kept, LEAST_IN_CONTAINER, rest.kept))):
        region = region_of(page, region.parent)
    return region


cdef enum:
    # Percentages. A box that has most of the text is the content, whatever its name. So is one that is well believed.
    LARGEST_MARKED_BOX = 50
    MOST_BELIEVED = 50
    LARGEST_COMMENTS = 90

cdef uint64_t MARKED_BOXES = hint_mask(*names.FURNITURE, "related", "share", "signup", "advert", "overlay", "comment")


cdef int keep_selected(Analysis* page) except -1:
    cdef int index
    set_kept(page, all_blocks(page), True)
    add_up_kept(page)
    if is_manual(page):
        cut_furniture(page)
    else:
        _cut_boxes(page)
    for index in range(page.regions.count):
        if region_of(page, index).is_chosen and length_of(region_of(page, index)) == 1:
            set_kept(page, region_of(page, index).blocks, True)
    add_up_kept(page)
    return 0 if page.kept.end else set_kept(page, all_blocks(page), True)


cdef int _cut_boxes(Analysis* page) except -1:
    cdef int index, size = sums_in(page, all_blocks(page)).size
    cdef uint64_t unwanted = MARKED_BOXES
    cdef Region* region
    cdef Sums sums
    for index in range(page.regions.count):  # Who keeps ".comments" wants each ".comment" too.
        unwanted &= ~(region_of(page, index).hints if region_of(page, index).is_chosen else 0)
    region_of(page, 0).verdict = False
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        region.verdict = region_of(page, region.parent).verdict
        if region.hints & unwanted and not region.verdict and not holds(region.blocks, headline_of(page)):
            sums = sums_in(page, region.blocks)
            region.verdict = under(sums.believed, MOST_BELIEVED, sums.size) and (
                under(sums.size, LARGEST_COMMENTS if region.hints & COMMENTS else LARGEST_MARKED_BOX, size))
        if length_of(region) == 1 and (region.verdict or is_notice(page, block_of(page, region.blocks.start))):
            set_kept(page, region.blocks, False)
    return 0
