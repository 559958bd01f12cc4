# Keeps a container whole, but for what is clearly boilerplate: a manual's, in which a lost entry would make the rest
# false, or the one that --keep chose.

cdef enum:
    SMALL = 250  # The size of a bar of links or a copyright notice.
    MOST_AFTER_FOOTER = 1000
    MARGIN = 100  # With less than this on one side, a region is at the page's edge.
    # Percentages of the text from the content's start on, which a container must hold.
    LEAST_IN_CONTAINER = 80
    LEAST_IN_MAIN = 50
    LEAST_EXPECTED_IN_MAIN = 75
    DOUBTFUL_MANUAL = 64  # Out of 255. A less probable manual may be a blog, with comments and teasers.

cdef uint64_t SITE_FRAME = hint_mask(*names.SITE_FRAME), NOTES = hint_mask("notes", "notice")
cdef uint64_t FOOTER = hint_mask("footer", "foot", "consent"), NAV = hint_mask("nav", "paging", "trail", "menu")
cdef uint64_t DECLARED_NAV = hint_mask("nav", "trail"), OVERLAY = hint_mask("overlay")
cdef uint64_t CONTENTS_TABLE = hint_mask("contents table")
cdef uint32_t PAGING = phrase_mask("paging"), LEGAL = phrase_mask("legal")


cdef int keep_manual(Analysis* page) except -1:
    """Keep the container of the blocks that are kept so far."""
    cdef int index
    cdef Block* block
    for index in range(block_count(page)):
        block = block_at(page, index)
        block.is_likely, block.kept = block.kept, True
    add_up_kept(page)
    _drop_regions(page, _frames_manual)
    if page.types[<int>MANUAL] < DOUBTFUL_MANUAL:
        _drop_regions(page, _is_marked_box)
    cdef Extent content = _content_extent(page)
    cdef Region* container = _find_container(page, content)
    cdef bint is_declared = container.hints & MAIN != 0
    cdef Extent whole = container.blocks
    if not is_declared and holds(whole, headline_of(page)):
        whole.start = min(content.start, headline_of(page))
    content.end -= block_at(page, content.end - 1).wording.phrases & LEGAL != 0  # The first model may find it likely.
    for index in range(max(content.end, whole.start + 1), whole.end):
        if _is_small_print(page, Extent(index, whole.end), is_declared):
            whole.end = index
            break
    for index in range(block_count(page)):
        if not holds(whole, index):
            block_at(page, index).kept &= 0 if is_declared else block_at(page, index).is_likely
    return add_up_kept(page)


ctypedef bint (*RegionTest)(Analysis* page, Region* region) except -1


cdef int _drop_regions(Analysis* page, RegionTest is_boilerplate) except -1:
    cdef int index
    cdef Region* region
    for index in range(1, page.regions.count):
        region = region_at(page, index)
        region.is_dropped = region_at(page, region.parent).is_dropped or (
            not region.is_selected and is_boilerplate(page, region))
        if region.is_dropped and length_of(region.blocks) == 1:
            block_at(page, region.blocks.start).kept = False
    return add_up_kept(page)


cdef bint _frames_manual(Analysis* page, Region* region) except -1:
    """Whether a region is navigation, a control or a footer. A name is not enough, as a section may be about menus."""
    cdef Block* first = block_at(page, region.blocks.start)
    if length_of(region.blocks) == 1 and (_is_paging(first) or _is_control(page, first, region)):
        return True
    if _is_labelled_contents(page, region):
        return True
    if not region.hints & SITE_FRAME or region.hints & NOTES or (
            holds(region.blocks, headline_of(page)) and is_heading(block_at(page, headline_of(page)))):
        return False
    cdef Sums own = sums_in(page, region.blocks)
    cdef bint is_links = 2 * own.linked > own.size
    cdef bint is_at_end = sums_in(page, Extent(region.blocks.end, block_count(page))).likely < MARGIN
    if region.hints & DECLARED_NAV and (is_links or own.size < SMALL and (not own.headings or not own.likely)):
        return True
    if region.hints & DECLARED_FOOTER and is_links and own.size < SMALL and not region.all_hints & QUOTATION:
        return True
    if not region.hints & SITE_FRAME & ~CONTENTS_TABLE:  # A chapter's leads to other pages, and is all it has.
        return is_links and block_at(page, region.blocks.end - 1).target == TO_FRAGMENT
    if not is_at_end and kept_in(page, 0, region.blocks.start) >= MARGIN:
        return is_links and region.hints & NAV != 0 and under(own.expected, 50, own.size) and (
            first.kind in (LINE_BLOCK, TABLE_BLOCK) and not first.code)
    if not is_links and (is_heading(first) or own.size >= SMALL and not under(own.expected, 25, own.size)):
        return False
    if is_at_end and region.hints & (FOOTER | NAV) and first.before.likely:
        first.follows_set_aside |= AS_FOOTER
    return True


cdef inline bint _is_labelled_contents(Analysis* page, Region* region) except -1:
    """Whether it is a label such as "On this page", and under it navigation that leads to the page's own sections."""
    cdef Block* label = block_at(page, region.blocks.start)
    cdef Block* last = block_at(page, region.blocks.end - 1)
    if not region.inner_hints & (DECLARED_NAV | CONTENTS_TABLE) or label.size > LABEL_SIZE or (
            last.target != TO_FRAGMENT):
        return False
    cdef Sums rest = sums_in(page, Extent(region.blocks.start + 1, region.blocks.end))
    return rest.linked == rest.size > 0 and not holds(region.blocks, headline_of(page))


cdef inline bint _is_paging(Block* block) noexcept:
    """Whether it is a line such as "Prev Up Next"."""
    if block.kind not in (LINE_BLOCK, TABLE_BLOCK) or block.holder in (IN_ITEM, IN_TERM, IN_DESCRIPTION) or block.code:
        return False
    return block.links > 1 and block.size < min(SMALL, 3 * block.linked) and block.wording.opening & PAGING != 0


cdef inline bint _is_control(Analysis* page, Block* block, Region* region) except -1:
    """Whether it is the options of a <select>, or the few words of a button or of a pop-up. A tab's label is none."""
    if block.holder == IN_OPTION:
        return True
    if block.kind != LINE_BLOCK or block.size > LABEL_SIZE or block.ending != ENDS_OPEN or block.code:
        return False
    cdef Node* node = element_at(page.layout, block.element).node
    return region.hints & OVERLAY != 0 or block.holder == IN_BUTTON and not (
        has(node, ATTR_ARIA_CONTROLS) or value_is(page.outline, node, ATTR_ROLE, b"tab"))


cdef inline bint _is_small_print(Analysis* page, Extent rest, bint is_declared) except -1:
    """Whether the rest of a container follows a footer, or is a short legal notice."""
    cdef Block* first = block_at(page, rest.start)
    if first.follows_set_aside & AS_FOOTER and not is_declared:
        return sums_in(page, rest).kept < MOST_AFTER_FOOTER
    return first.wording.phrases & LEGAL != 0 and sums_in(page, rest).size < SMALL and (
        not is_heading(block_at(page, rest.start - 1)))


cdef Extent _content_extent(Analysis* page) noexcept:
    """From the first to the last block that is still kept, and probable or the headline."""
    cdef Extent extent = Extent(page.blocks.count, 0)
    cdef int index, first = min(page.kept.start, block_count(page) - 1)
    for index in range(block_count(page)):
        if block_at(page, index).kept and (block_at(page, index).is_likely or index == headline_of(page)):
            extent = widened(extent, Extent(index, index + 1))
    return extent if extent.end else Extent(first, first + 1)


cdef Region* _find_container(Analysis* page, Extent content) except NULL:
    """A plausible <main>, or else the smallest region that holds the content and most of what follows."""
    cdef Region* region
    cdef Sums own, rest = sums_in(page, Extent(content.start, block_count(page)))
    for index in range(page.regions.count):
        region = region_at(page, index)
        if region.hints & MAIN:
            own = sums_in(page, region.blocks)
            if not under(own.kept, LEAST_IN_MAIN, rest.kept) or (
                    own.expected and not under(own.expected, LEAST_EXPECTED_IN_MAIN, rest.expected)):
                return region
    region = own_region(page, content.start)
    while region.depth and (not encloses(region.blocks, content) or (
            under(sums_in(page, region.blocks).kept, LEAST_IN_CONTAINER, rest.kept))):
        region = region_at(page, region.parent)
    return region


cdef enum:
    # Percentages. A box that has most of the text is the content, whatever its name. So is a probable one.
    LARGEST_MARKED_BOX = 50
    MOST_PROBABLE_BOX = 50
    LARGEST_COMMENTS = 90

cdef uint64_t FOOTNOTES = hint_mask("notes")
cdef uint64_t MARKED_BOXES = SITE_FRAME | hint_mask("related", "share", "signup", "advert", "overlay", "comment")


cdef int keep_selected(Analysis* page) except -1:
    """Keep all that --keep chose, but for the boilerplate in it."""
    for index in range(page.regions.count):
        page.selected_hints |= region_at(page, index).hints if region_at(page, index).is_selected else 0
    set_kept(page, all_blocks(page), True)
    add_up_kept(page)
    _drop_regions(page, _frames_manual if is_manual(page) else _is_marked_box)
    return 0 if page.kept.end else set_kept(page, all_blocks(page), True) or add_up_kept(page)


cdef bint _is_marked_box(Analysis* page, Region* region) except -1:
    """Whether it is a notice, or improbable and named as boilerplate. Who keeps ".comments" wants each comment."""
    cdef Sums own = sums_in(page, region.blocks)
    if length_of(region.blocks) == 1 and is_notice(page, block_at(page, region.blocks.start)):
        return True
    if not region.hints & MARKED_BOXES & ~page.selected_hints or region.hints & FOOTNOTES or (
            holds(region.blocks, headline_of(page))):
        return False
    if is_manual(page) and (is_plain_section(page, region) or TAG_H1 <= region.tag <= TAG_H6):
        return False
    return under(own.expected, MOST_PROBABLE_BOX, own.size) and under(
        own.size, LARGEST_COMMENTS if region.hints & COMMENTS else LARGEST_MARKED_BOX,
        sums_in(page, all_blocks(page)).size)
