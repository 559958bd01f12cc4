# Makes headings and terms agree with the text under them, so that nothing stands under another's name.

cdef enum:
    TERM_LEVEL = LISTING_BLOCK
    # A heading's wrapper may hold a date or a byline too. With more than this, it is the heading's section.
    SMALLEST_SECTION = 40
    MOST_WRAPPERS = 4
    FARTHEST_TEXT = 3  # Blocks from its heading.
    SAME_SUBJECT = 170  # Two thirds of the words.
    SURE_HEADING = 180  # A heading that is this probable stays without any text.

cdef uint32_t ASIDE_HEADINGS = phrase_mask("advert", "related", "share", "signup", "comment", "labels")


cdef int keep_headline(Analysis* page) except -1:
    """Keep the headline, but not the site's name, which may be a heading above it that links to the home page."""
    cdef Block* block
    if headline_of(page) < 0:  # An old page has a bold line above its text instead.
        block = block_at(page, page.kept.start - 1)
        block.kept |= block.size > 0 and is_title_like(block) and not block.linked and not is_aside(block)
        return add_up_kept(page)
    if not is_title_like(block_at(page, headline_of(page))):
        return 0
    for index in range(headline_of(page)):
        block = block_at(page, index)
        block.kept &= not (is_heading(block) and is_link(block) and block.target == TO_HOME)
    block_at(page, headline_of(page)).kept = True
    return add_up_kept(page)


cdef int keep_headings(Analysis* page) except -1:
    """Keep the headings of kept text, and drop those whose text was dropped if another's follows."""
    cdef int index, level, lower, next_kept = block_count(page)
    cdef int ends[TERM_LEVEL + 1]  # Where the next heading of each level or a higher one stands.
    cdef Block* block
    for level in range(TERM_LEVEL + 1):
        ends[level] = block_count(page)
    for index in range(page.kept.end - 1, -1, -1):
        block = block_at(page, index)
        if level := _level(block):
            if next_kept < ends[level] and next_kept < _section_of(page, index).blocks.end:
                block.kept = block.kept or not block.is_cut and not _heads_aside(page, index, next_kept)
            elif block.kept and next_kept < block_count(page) and not is_link(block) and not (
                    is_manual(page) or page.outline.has_keep):
                block.kept = _level(block_at(page, next_kept)) > 0 or block.probability >= SURE_HEADING
            for lower in range(level, TERM_LEVEL + 1):
                ends[lower] = index
            # Terms in a row share one description, so each goes as the next one does.
            ends[TERM_LEVEL] += level == TERM_LEVEL and _level(block_at(page, index - 1)) == TERM_LEVEL
        if block.kept:
            next_kept = index
    return add_up_kept(page)


cdef inline int _level(Block* block) noexcept:
    return block.kind if is_heading(block) else TERM_LEVEL if block.holder == IN_TERM else 0


cdef Region* _section_of(Analysis* page, int heading) except NULL:
    cdef Region* region = own_region(page, heading)
    for _ in range(MOST_WRAPPERS):
        region = region_at(page, region.parent)
        if sums_in(page, Extent(heading + 1, region.blocks.end)).size >= SMALLEST_SECTION:
            break
    return region


cdef bint _heads_aside(Analysis* page, int heading, int text) except -1:
    """Whether the heading belongs to something that was dropped, and not to this text."""
    cdef Wording* wording = &block_at(page, heading).wording
    if is_thread(page) and min(wording.of_title, wording.in_title) >= SAME_SUBJECT:  # Each post has "Re: TITLE".
        return True
    if own_region(page, heading).near_hints & ~own_region(page, text).all_hints & BOILERPLATE:
        return True
    return text > heading + 1 and (
        block_at(page, heading).wording.phrases & ASIDE_HEADINGS != 0 or text > heading + FARTHEST_TEXT
        or heading < headline_of(page))
