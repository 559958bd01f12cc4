# Keeps a container of kept text whole. A listing, a list of links or a label in it is content, though no prose.

cdef enum Verdict:
    HAS_KEPT, FILLED, WHOLE, LEFT

cdef enum Form:
    OTHER_FORM, RUNNING_TEXT, LIST_ITEM

cdef enum:
    LEAST_KEPT = 60  # Percent of the rest of the container.
    LONGEST_PIECE = 3  # Blocks: a listing or a table, and its caption or buttons.
    # The belief, out of 255, that a gap needs: one that has a reason to stay, and any other between kept text.
    FAINT = 10
    FAIR = 90
    LEAST_POSTSCRIPT = 12  # Percent.

cdef uint64_t CLUTTER = hint_mask(*names.CLUTTER), NOTICE = hint_mask("notice"), FIGURE = hint_mask("figure")
cdef uint64_t NEVER_SECTION = hint_mask("overlay", "unseen", "caption", "form")
cdef uint32_t ASIDES = phrase_mask(
    "advert", "related", "more", "share", "signup", "comment", "legal", "labels", "credit", "consent")
cdef uint32_t PURCHASE = phrase_mask("purchase", "review")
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
            continue
        if outer == WHOLE or outer == HAS_KEPT and _is_part_of_text(page, region):
            region.verdict = WHOLE
        elif region.hints & CLUTTER or block_of(page, region.blocks.start).is_cut or (
                outer == HAS_KEPT and not _belongs(page, region)):
            region.verdict = LEFT
        else:
            region.verdict = FILLED
        if region.verdict != LEFT and length_of(region) == 1 and not block_of(page, region.blocks.start).is_copy:
            block_of(page, region.blocks.start).kept = True
    return add_up_kept(page)


cdef bint _is_part_of_text(Analysis* page, Region* gap) except -1:
    """What its build shows to be content, whatever it is called."""
    cdef Extent container = region_of(page, gap.parent).blocks
    cdef Extent above = within(Extent(gap.blocks.start - OPENING_BLOCKS, gap.blocks.start), container)
    cdef Sums own = sums_in(page, gap.blocks)
    if gap.inputs > 1 or gap.inner_hints & ADDRESS_FIELD or gap.hints & FURNITURE or (
            length_of(gap) > 4 * LONGEST_TEASER
            or sums_in(page, Extent(container.start, gap.blocks.start)).kept < LEAST_BEFORE_BOX):
        return False
    cdef bint is_between = sums_in(page, Extent(gap.blocks.end, container.end)).kept >= LEAST_BEFORE_BOX
    cdef bint is_near = sums_in(page, above).kept > 0
    if is_near and (is_between or _is_introduced(page, gap)) and _is_quoted_post(page, gap):
        return True
    if is_near and length_of(gap) <= LONGEST_PIECE and not own.linked and not gap.hints & CLUTTER and (
            is_between or (gap.hints | gap.inner_hints) & FIGURE) and has_table(page, gap.blocks):
        return True
    if (is_between or is_near and gap.tag == TAG_SECTION) and not own.linked and _is_plain_section(page, gap):
        return True
    if is_near and not gap.hints & CLUTTER and not block_of(page, gap.blocks.start).is_cut and (
            _are_footnotes(page, gap, &own) or not is_between and _is_postscript(page, gap, &own)):
        return True
    if is_between and is_near and not gap.hints & CLUTTER and lists_facts(page, gap):
        return True
    return is_near and _lists_sources(page, gap)


cdef bint lists_facts(Analysis* page, Region* region) except -1:
    """Short lines such as "Volume: 4.5 l", or terms and their values."""
    cdef int facts = 0
    cdef Block* block
    cdef Sums own = sums_in(page, region.blocks)
    if own.linked or own.prices or own.times or region.inputs or length_of(region) > 4 * LONGEST_TEASER or (
            255 * <int64_t>own.believed < FAINT // 2 * <int64_t>own.size):
        return False
    for index in range(region.blocks.start, region.blocks.end):
        block = block_of(page, index)
        if block.size > 2 * LONGEST_LINE or block.wording.phrases & PURCHASE:
            return False
        facts += block.holder in (IN_TERM, IN_DESCRIPTION) or block.wording.words > 1 and (
            block.has_colon or block.holder == IN_ITEM and 0 < 2 * block.digits < block.size)
    return 2 * facts > length_of(region)


cdef inline bint _are_footnotes(Analysis* page, Region* gap, Sums* own) except -1:
    """A list whose items link back to their places in the text."""
    cdef Block* first = block_of(page, gap.blocks.start)
    return first.holder == IN_ITEM and first.target == TO_FRAGMENT and 2 * own.linked < own.size and (
        first.size > LABEL_SIZE and (first.ending == ENDS_SENTENCE or not first.has_time))


cdef inline bint _is_postscript(Analysis* page, Region* gap, Sums* own) except -1:
    """A title and a sentence or two that end the body, with nothing to click."""
    return 1 < length_of(gap) <= LONGEST_PIECE and not (own.linked or own.times or gap.images) and (
        block_of(page, gap.blocks.start - 1).kept and block_of(page, gap.blocks.start).size <= LABEL_SIZE
        and block_of(page, gap.blocks.end - 1).ending == ENDS_SENTENCE and not gap.inner_hints & CLUTTER
        and not under(own.believed, LEAST_POSTSCRIPT, own.size))


cdef bint _is_quoted_post(Analysis* page, Region* gap) except -1:
    """Unlike a quotation that is pulled from the text itself, it links to where it was said, or is introduced."""
    cdef int quoted = 0
    cdef bint has_source = _is_introduced(page, gap)
    for index in range(gap.blocks.start, gap.blocks.end if (gap.hints | gap.inner_hints) & QUOTATION else 0):
        if own_region(page, index).all_hints & QUOTATION:
            quoted += block_of(page, index).size - block_of(page, index).linked
            has_source |= block_of(page, index).target == TO_URL
    return has_source and 2 * quoted > sums_in(page, gap.blocks).size


cdef bint _is_plain_section(Analysis* page, Region* gap) except -1:
    """A heading and sentences, with nothing to click."""
    if length_of(gap) < 2 or not is_heading(block_of(page, gap.blocks.start)) or gap.images or (
            gap.inner_hints & (CONTROL | SIGNATURES) or gap.hints & NEVER_SECTION):
        return False
    for index in range(gap.blocks.start + 1, gap.blocks.end):
        if block_of(page, index).size <= LABEL_SIZE or block_of(page, index).ending < ENDS_COLON:
            return False
    return True


cdef bint _lists_sources(Analysis* page, Region* gap) except -1:
    """Links to other sites, which follow the text or its last heading. Teasers lead to the page's own site."""
    cdef Block* block
    cdef int items = 0, start = gap.blocks.start - is_heading(block_of(page, gap.blocks.start - 1))
    if not block_of(page, start - 1).kept or gap.images or (gap.hints | gap.inner_hints) & CLUTTER or (
            block_of(page, start - 1).size <= LABEL_SIZE and not _is_introduced(page, gap)):
        return False
    for index in range(start, gap.blocks.end):
        block = block_of(page, index)
        if _is_aside(block) or block.is_cut or (block.holder != IN_ITEM or block.target < TO_URL) and not (
                index == start and is_heading(block)):
            return False
        items += block.holder == IN_ITEM
    return items > 1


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
    if FORMS[gap.tag] == LIST_ITEM and belief >= FAIR and not is_link(first) and not _is_aside(first):
        return True
    if _is_aside(first) or is_line and is_heading(first) or (
            under(around.kept, LEAST_KEPT, around.size - own.size * is_between)):
        return False
    if block_of(page, gap.blocks.end - 1).kind >= LISTING_BLOCK and length_of(gap) <= LONGEST_PIECE:
        return belief >= FAINT and (is_between or before.kept or block_of(page, gap.blocks.end).kept)
    if container.hints & NOTICE and is_first and is_line and first.size < LABEL_SIZE:  # Such as "Warning".
        return True
    if is_line and first.ending == ENDS_SENTENCE and gap.blocks.start == headline_of(page) + 1 and (
            first.linked < first.size or first.holder == IN_PARAGRAPH) and block_of(page, gap.blocks.end).kept:
        return True  # A short opening, which may be mostly a link.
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


cdef uint64_t SITE_PARTS = hint_mask("nav", "menu", "aside", "sidebar", "header", "main", "article")


cdef int fill_plain_page(Analysis* page) except -1:
    """A page that is mostly kept and shows no parts of a site is one document."""
    cdef Region* root = region_of(page, 0)
    cdef Sums sums = sums_in(page, root.blocks)
    cdef Block* block
    if (root.hints | root.inner_hints) & SITE_PARTS or under(sums.kept, LEAST_KEPT, sums.size):
        return 0
    for index in range(page.kept.start, page.kept.end):
        block = block_of(page, index)
        block.kept |= not (block.is_cut or block.is_copy or _is_aside(block) or block.linked == block.size
                           or own_region(page, index).near_hints & CLUTTER)
    return add_up_kept(page)
