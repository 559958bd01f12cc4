# Cuts boxes that are clutter by their build or by their name, although some of them read like content.

cdef enum:
    # Sizes.
    LARGEST_FORM = 600
    LARGEST_PITCH = 800
    LONGEST_CALL = 50
    LEAST_BEFORE_BOX = 100
    LEAST_BESIDE_BOX = 200
    # Percentages of the kept text: the most that a box has, and the least that a plausible <main> has.
    SMALL_BOX = 20
    LARGEST_BOX = 40
    SMALLEST_MAIN = 70
    # Percentages of a box.
    LEAST_LINKED = 80
    MOST_DOUBTED = 70

ctypedef bint (*Test)(Analysis* page, Region* region, Sums* own, int kept) except -1

cdef uint64_t SIGNUP = hint_mask("signup"), TEASERS = hint_mask("related"), TAGS = hint_mask("labels")
cdef uint64_t CONSENT = hint_mask("consent"), MAIN = hint_mask("main"), CONTENT_HINTS = hint_mask("main", "article")
cdef uint64_t DOUBTED_BOXES = hint_mask(
    "nav", "footer", "trail", "related", "share", "signup", "advert", "caption", "bio", "overlay")
cdef uint32_t BOX_LABELS = phrase_mask("related", "signup")
cdef uint32_t RELATED = phrase_mask("related", "more")


cdef int cut_consent(Analysis* page) except -1:
    return _cut(page, _is_consent)


cdef int cut_evident_boxes(Analysis* page) except -1:
    """A name alone may be a section's subject, as "login" is in a manual. These boxes are also built as named."""
    return _cut(page, _is_evident_box)


cdef int cut_doubted_boxes(Analysis* page) except -1:
    return _cut(page, _is_doubted_box)


cdef int cut_stray_lines(Analysis* page) except -1:
    """What lies outside a plausible <main> or articleBody, unless it follows the headline."""
    cdef int index, start = 0, end = page.kept.end, kept = sums_in(page, page.kept).kept
    cdef Region* region
    cdef Block* block
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        if region.hints & MAIN and not under(sums_in(page, region.blocks).kept, SMALLEST_MAIN, kept):
            start, end = min(region.blocks.start, headline_of(page)), region.blocks.end
    for index in range(page.kept.start, page.kept.end):
        block = block_of(page, index)
        if block.kept and kept > 2 * block.size and block.belief < SURE and not start <= index < end:
            block.kept, kept = False, kept - block.size
    return add_up_kept(page)


cdef int _cut(Analysis* page, Test is_box) except -1:
    """`kept` falls as boxes go, so that the last of the text is never taken for a small box."""
    cdef int index, cut_to = 0, kept = sums_in(page, page.kept).kept
    cdef Region* region
    cdef Sums own
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        if region.blocks.start < cut_to or not (region.hints or region.labels):
            continue
        own = sums_in(page, region.blocks)
        if own.kept and not holds(region.blocks, headline_of(page)) and is_box(page, region, &own, kept):
            cut(page, region.blocks)
            cut_to, kept = region.blocks.end, kept - own.kept
    return add_up_kept(page)


cdef bint _is_consent(Analysis* page, Region* region, Sums* own, int kept) except -1:
    """A recipe may be for cookies."""
    return region.hints & CONSENT != 0 and kept - own.kept >= LEAST_BESIDE_BOX and not (
        holds_anchor(page, region.blocks) or region_of(page, region.parent).all_hints & CONTENT_HINTS)


cdef bint _is_evident_box(Analysis* page, Region* region, Sums* own, int kept) except -1:
    if holds_anchor(page, region.blocks):
        return False
    cdef bint is_small = under(own.kept, LARGEST_BOX, kept)
    if region.hints & TEASERS and own.teasers > 1 and own.size // own.teasers < LARGEST_TEASER:
        # An index page is all teasers, but they do not follow a text under a heading such as "Related".
        if own_labels(page, region) & RELATED:
            return is_small or sums_in(page, Extent(0, region.blocks.start)).kept >= LEAST_BESIDE_BOX
        return is_small and page.kinds[<int>ARTICLE] >= LEAST_ARTICLE
    return is_small and region.hints & SIGNUP != 0 and region.inputs > 0 and own.size < LARGEST_FORM


cdef bint _is_doubted_box(Analysis* page, Region* region, Sums* own, int kept) except -1:
    if region.hints & TAGS and not under(own.linked, LEAST_LINKED, own.size):
        return under(own.kept, SMALL_BOX, kept)
    if not (region.hints & DOUBTED_BOXES or own_labels(page, region) & BOX_LABELS):
        return False
    return under(own.kept, LARGEST_BOX, kept) and under(own.believed, MOST_DOUBTED, own.size)


cdef uint64_t CONTROL = hint_mask("control")
cdef uint64_t NO_PROMOTION = hint_mask("quotation", "code", "terms", "list", "notice", "notes", "folding")
cdef uint32_t SIGNUP_CALL = phrase_mask("signup")


cdef int cut_forms(Analysis* page) except -1:
    """The box around a field for a mail address or a password."""
    cdef int index, cut_to = 0
    cdef Region* region
    for index in range(page.regions.count if region_of(page, 0).inner_hints & ADDRESS_FIELD else 0):
        region = region_of(page, index)
        if region.hints & ADDRESS_FIELD and region.blocks.start >= cut_to and (box := _box_around(page, index)):
            cut_to = cut(page, region_of(page, box).blocks)
    return add_up_kept(page)


cdef int cut_promotions(Analysis* page) except -1:
    """A box with a call to act: one to subscribe, or any that ends a box in the middle of the text."""
    cdef int index, cut_to = 0
    cdef Block* block
    cdef Region* box
    for index in range(page.kept.start, min(page.kept.end + CLOSING_BLOCKS, all_blocks(page).end)):
        block = block_of(page, index)
        if index < cut_to or block.size > LONGEST_CALL or block.kind or not (
                block.links or (own_region(page, index).hints | block.inner_hints) & CONTROL):
            continue
        box = region_of(page, _box_around(page, block.region))
        if box.depth and length_of(box) > 1 and sums_in(page, box.blocks).kept and (
                _calls_to_sign_up(page, block) and not _is_section(page, box)
                or index + 1 == box.blocks.end and _interrupts_text(page, box)):
            cut_to = cut(page, box.blocks)
    return add_up_kept(page)


cdef int _box_around(Analysis* page, int inner) except -1:
    """The largest region around it that is small and has none of the body's paragraphs, or 0."""
    cdef int box = 0, kept = sums_in(page, page.kept).kept
    cdef Region* region = region_of(page, inner)
    cdef Sums own = sums_in(page, region.blocks)
    while own.size < LARGEST_PITCH and length_of(region) <= 2 * LONGEST_TEASER and not (
            holds_anchor(page, region.blocks) or _has_body_text(page, region.blocks, own.size)):
        if not under(own.kept, LARGEST_BOX, kept) and not (
                is_title_like(block_of(page, region.blocks.start))
                and sums_in(page, Extent(headline_of(page) + 1, region.blocks.start)).kept >= LEAST_BEFORE_BOX):
            break
        box, inner, region = inner, region.parent, region_of(page, region.parent)
        own = sums_in(page, region.blocks)
    return box


cdef bint _has_body_text(Analysis* page, Extent blocks, int size) except -1:
    """Whether a paragraph among them fills a place of the template that has much more text elsewhere."""
    cdef Block* block
    for index in range(blocks.start, blocks.end):
        block = block_of(page, index)
        if block.size > LONGEST_LINE and tally_at(page, block.same_path).likely > 2 * size:
            return True
    return False


cdef bint _calls_to_sign_up(Analysis* page, Block* block) except -1:
    """By its words or, in any language, by where it leads."""
    cdef Node* element = element_at(page.layout, block.element).node
    cdef Node* node = element
    if block.wording.phrases & SIGNUP_CALL:
        return True
    while element and node < after(element) and node - element < 8 and length_of(region_of(page, block.region)) == 1:
        if node.tag == TAG_A and meaning_of(raw_value(page.outline, node, ATTR_HREF)).hints & SIGNUP:
            return True
        node += 1
    return False


cdef inline bint _is_section(Analysis* page, Region* box) except -1:
    """One of several that start alike."""
    cdef Block* first = block_of(page, box.blocks.start)
    return is_heading(first) and tally_at(page, first.same_path).likely > 2 * first.size


cdef bint _interrupts_text(Analysis* page, Region* box) except -1:
    cdef Block* last = block_of(page, box.blocks.end - 1)
    if (box.hints | box.inner_hints) & NO_PROMOTION or last.ending == ENDS_SENTENCE or last.has_time or (
            last.symbols > 1  # A URL that is written out is a reference.
            or has_table(page, box.blocks) or last.links and last.linked < last.size - 2 or _is_section(page, box)
            or block_of(page, box.blocks.start - 1).ending == ENDS_COLON):
        return False
    return min(sums_in(page, Extent(box.blocks.start - CLOSING_BLOCKS, box.blocks.start)).kept,
               sums_in(page, Extent(box.blocks.end, box.blocks.end + CLOSING_BLOCKS)).kept) >= LEAST_BEFORE_BOX and (
        region_of(page, box.series).series_length <= 3)  # With no classes, the text's two halves are like it.
