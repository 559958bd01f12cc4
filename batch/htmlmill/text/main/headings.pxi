# Makes titles, headings and labels agree with the text under them, so that nothing stands under another's name.

cdef enum:
    TERM_LEVEL = LISTING_BLOCK
    # A heading's wrapper may hold a date or a byline too. With more than this, it is the heading's section.
    SMALLEST_SECTION = 40
    MOST_WRAPPERS = 4
    FARTHEST_TEXT = 3  # Blocks from its heading.
    SURE_HEADING = 180  # A heading that is believed this much stays without any text.

cdef uint32_t ASIDE_HEADINGS = phrase_mask("advert", "related", "share", "signup", "comment", "labels")


cdef int keep_headline(Analysis* page) except -1:
    """The site's name is often a heading too. It stands above the headline, and links to the home page."""
    cdef Block* block
    for index in range(headline_of(page) if is_heading(block_of(page, headline_of(page))) else 0):
        block = block_of(page, index)
        block.kept &= not (is_heading(block) and is_link(block) and block.target == TO_HOME)
    block_of(page, headline_of(page)).kept |= is_heading(block_of(page, headline_of(page)))
    return add_up_kept(page)


cdef int keep_headings(Analysis* page) except -1:
    """Those of kept text."""
    return _match(page, True)


cdef int cut_bare_headings(Analysis* page) except -1:
    """Those whose text was cut, where another's follows."""
    return _match(page, False)


cdef int _match(Analysis* page, bint adds) except -1:
    cdef int index, level, lower, count = all_blocks(page).end
    cdef int next_kept = count
    cdef int ends[TERM_LEVEL + 1]  # Where the next heading of each level or a higher one stands.
    cdef Block* block
    for level in range(TERM_LEVEL + 1):
        ends[level] = count
    for index in range(count - 1, -1, -1):
        block = block_of(page, index)
        level = _level(block)
        if level and block.kept != adds:
            if next_kept < min(ends[level], _section_of(page, index).blocks.end):
                block.kept = block.kept or not block.is_cut and not _heads_aside(page, index, next_kept)
            elif block.kept and next_kept < count and not is_link(block):
                block.kept = _level(block_of(page, next_kept)) > 0 or block.belief >= SURE_HEADING
        if level:
            for lower in range(level, TERM_LEVEL + 1):
                ends[lower] = index
            # Terms in a row share one description, so each goes as the next one does.
            ends[TERM_LEVEL] += level == TERM_LEVEL and _level(block_of(page, index - 1)) == TERM_LEVEL
        if block.kept:
            next_kept = index
    return add_up_kept(page)


cdef inline int _level(Block* block) noexcept:
    return block.kind if is_heading(block) else TERM_LEVEL if block.holder == IN_TERM else 0


cdef Region* _section_of(Analysis* page, int heading) except NULL:
    cdef Region* region = own_region(page, heading)
    for _ in range(MOST_WRAPPERS):
        region = region_of(page, region.parent)
        if sums_in(page, Extent(heading + 1, region.blocks.end)).size >= SMALLEST_SECTION:
            break
    return region


cdef bint _heads_aside(Analysis* page, int heading, int text) except -1:
    """Whether the heading belongs to something that was cut, and not to this text."""
    if own_region(page, heading).near_hints & ~own_region(page, text).all_hints & CLUTTER:
        return True
    return text > heading + 1 and (
        block_of(page, heading).wording.phrases & ASIDE_HEADINGS != 0 or text > heading + FARTHEST_TEXT
        or heading < headline_of(page))


cdef int keep_pairs(Analysis* page) except -1:
    """A label and its value, such as "Date:" and "May 31", stay as one."""
    cdef Block* label
    cdef Block* value
    for index in range(max(page.kept.start - 1, 0), min(page.kept.end, all_blocks(page).end - 1)):
        label, value = block_of(page, index), block_of(page, index + 1)
        if label.kept != value.kept and _are_pair(page, index):
            label.kept = not (label.is_cut or value.is_cut or _is_aside(label) or is_counter(value))
            value.kept |= label.kept
        elif value.kept > label.kept and label.size <= LABEL_SIZE and not (label.linked or label.has_time) and (
                label.ending == ENDS_COLON or label.strong == label.size) and not page.is_thread:
            label.kept = not is_heading(value) and _may_open(page, index)  # It stands for a heading.
    return add_up_kept(page)


cdef bint _are_pair(Analysis* page, int index) except -1:
    cdef Block* label = block_of(page, index)
    cdef Block* value = block_of(page, index + 1)
    cdef Region* parent = region_of(page, own_region(page, index).parent)
    if label.size > LABEL_SIZE or value.size > 2 * LONGEST_LINE or label.kind or value.kind or is_link(label) or (
            value.ending == ENDS_COLON or own_region(page, index + 1).parent != own_region(page, index).parent):
        return False
    return label.ending == ENDS_COLON or label.holder == IN_TERM and value.holder == IN_DESCRIPTION or (
        length_of(parent) == 2 and value.size <= LABEL_SIZE and not label.digits and parent.repeated > 0)


cdef enum:
    FARTHEST_TITLE = 8  # Blocks above the text.
    SHORTEST_ABSTRACT = 100


cdef int keep_opening(Analysis* page) except -1:
    """A title and an abstract often stand above the body's container, and older pages mark neither."""
    cdef int index, headline = headline_of(page), start = page.kept.start
    cdef Block* block
    if is_heading(block_of(page, headline)) and headline <= start:
        for index in range(headline + 1, min(headline + FARTHEST_TITLE, page.kept.end)):
            block = block_of(page, index)
            if block.kept and block.size >= SHORTEST_ABSTRACT:
                break
            if block.size >= SHORTEST_ABSTRACT and block.ending == ENDS_SENTENCE and block.belief >= 2 * FAINT:
                block.kept = _may_open(page, index) and not block.follows_image
        return add_up_kept(page)
    block = block_of(page, start)
    if is_heading(block) or start == headline and is_title_like(block) or not page.kept.end:
        return 0
    for index in range(start - 1, max(start - FARTHEST_TITLE, 0) - 1, -1):
        block = block_of(page, index)
        if not _may_open(page, index):
            break
        if block.wording.words > 1 and (
                index == headline or is_title_like(block) or own_region(page, index).hints & TITLE_HINT):
            set_kept(page, Extent(index, start), True)
            break
    return add_up_kept(page)


cdef inline bint _may_open(Analysis* page, int index) except -1:
    cdef Block* block = block_of(page, index)
    cdef bint is_menu = is_link(block) and block.size - block.linked < LABEL_SIZE // 2  # Authors have names unlinked.
    return not (block.is_cut or block.is_copy or is_menu or _is_aside(block)
                or own_region(page, index).near_hints & CLUTTER or is_counter(block))
