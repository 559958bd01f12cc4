# Keeps a container of kept text whole. A listing, a list of links or a label in it is content, though no prose.
# Makes headings and terms agree with the text under them, so that nothing comes to stand under another's name.

cdef enum Verdict:
    HAS_KEPT, FILLED, LEFT

cdef enum Form:
    OTHER_FORM, RUNNING_TEXT, LIST_ITEM

cdef enum:
    LEAST_KEPT = 60  # Percent of the rest of the container.
    LONGEST_PIECE = 3  # Blocks: a listing or a table, and its caption or buttons.
    # The belief, out of 255, that a gap needs: one that has a reason to stay, and any other between kept text.
    FAINT = 10
    FAIR = 110

cdef uint64_t CLUTTER = hint_mask(*names.CLUTTER), NOTICE = hint_mask("notice")
cdef uint32_t ASIDES = phrase_mask(
    "advert", "related", "more", "share", "signup", "comment", "legal", "labels", "credit", "consent")
cdef uint8_t FORMS[TAG_COUNT]
FORMS[0] = RUNNING_TEXT
for name in b"p ul ol dl blockquote".split():
    FORMS[rule_named(name).tag] = RUNNING_TEXT
for name in b"li dt dd".split():
    FORMS[rule_named(name).tag] = LIST_ITEM


cdef int fill_gaps(Analysis* page) except -1:
    cdef int index, outer
    cdef Region* region
    region_of(page, 0).verdict = HAS_KEPT
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        outer = region_of(page, region.parent).verdict
        if outer == LEFT or sums_in(page, region.blocks).kept:
            region.verdict = outer
        elif region.hints & CLUTTER or outer == HAS_KEPT and not _belongs(page, region):
            region.verdict = LEFT
        else:
            region.verdict = FILLED
            if length_of(region) == 1 and not block_of(page, region.blocks.start).is_copy:
                block_of(page, region.blocks.start).kept = True
    return add_up_kept(page)


cdef bint _belongs(Analysis* page, Region* gap) except -1:
    """`gap` has no kept text, and its parent has."""
    cdef Block* first = block_of(page, gap.blocks.start)
    cdef Block* before = block_of(page, gap.blocks.start - 1)
    cdef Region* container = region_of(page, gap.parent)
    cdef Extent extent = within(container.blocks, page.kept)
    cdef Sums own = sums_in(page, gap.blocks), around = sums_in(page, extent)
    cdef bint is_between = around.kept > sums_in(page, Extent(extent.start, gap.blocks.start)).kept > 0
    cdef bint is_first = gap.blocks.start == container.blocks.start, is_line = length_of(gap) == 1
    cdef int64_t belief = 255 * <int64_t>own.believed // max(own.size, 1)
    if FORMS[gap.tag] == LIST_ITEM and _is_introduced(page, container):
        return True
    if _is_aside(first) or is_line and is_heading(first) or (
            under(around.kept, LEAST_KEPT, around.size - own.size * is_between)):
        return False
    if block_of(page, gap.blocks.end - 1).kind >= LISTING_BLOCK and length_of(gap) <= LONGEST_PIECE:
        return belief >= FAINT and (is_between or before.kept or block_of(page, gap.blocks.end).kept)
    if container.hints & NOTICE and is_first and is_line and first.size < LABEL_SIZE:  # Such as "Warning".
        return True
    if FORMS[gap.tag] == LIST_ITEM:
        return belief >= FAINT
    if FORMS[gap.tag] == RUNNING_TEXT or is_line and first.holder == IN_PARAGRAPH:
        if not is_first and _is_introduced(page, gap):
            return True
        return is_between and belief >= (FAINT if first.ending == ENDS_SENTENCE else FAIR)
    return is_between and belief >= FAIR


cdef inline bint _is_introduced(Analysis* page, Region* region) except -1:
    cdef Block* before = block_of(page, region.blocks.start - 1)
    return before.kept and before.ending == ENDS_COLON and not _is_aside(before)


cdef inline bint _is_aside(Block* block) noexcept:
    return (block.wording.phrases if block.wording.words <= LABEL_WORDS else block.wording.opening) & ASIDES != 0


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
                block.kept = block.kept or not _heads_aside(page, index, next_kept)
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
