# Turns the forests' beliefs into a choice of blocks. First comes the order of the steps.
#
# The thresholds here and in their files were chosen with `make cross-validate`.

cdef enum:
    # The forests have seen few pages this small, and on them a dropped line costs much and a kept one little.
    SHORT_PAGE = 600

cdef uint64_t FURNITURE = hint_mask(*names.FURNITURE)


cdef int choose_blocks(Analysis* page, bint has_keep) except -1:
    # A faint belief in a manual gives way to a strong one in another kind.
    cdef bint is_manual = page.kinds[<int>MANUAL] >= max(
        LEAST_MANUAL, page.kinds[<int>ARTICLE] // 4, page.kinds[<int>THREAD] // 8)
    if not (has_keep or is_manual or sums_in(page, all_blocks(page)).size < SHORT_PAGE):
        return _choose_from_site(page)
    keep_believed(page)
    if has_keep:
        keep_selected(page, is_manual)
    elif is_manual:
        keep_manual(page)
        cut_comments(page, SIGNED, False)
        cut_evident_boxes(page)
    else:
        _keep_short_page(page)
        cut_comments(page, SIGNED, False)
    keep_headings(page)
    return keep_headline(page)


cdef int _choose_from_site(Analysis* page) except -1:
    cdef bint is_article = page.kinds[<int>ARTICLE] >= LEAST_ARTICLE
    cdef bint is_thread = page.kinds[<int>THREAD] >= max(LEAST_THREAD, page.kinds[<int>ARTICLE] // 2)
    cdef bint is_product = page.kinds[<int>PRODUCT] >= LEAST_PRODUCT
    if not is_article:
        share_beliefs(page)
    believe_one_copy(page)
    keep_believed(page)
    cut_consent(page)
    cut_comments(page, UNDER_POST if is_thread else NAMED, is_product)
    cut_evident_boxes(page)
    if is_article and not is_thread:
        cut_doubted_boxes(page)
    cut_stray_lines(page)
    fill_gaps(page)
    if is_product:
        keep_product_facts(page)
    if is_thread:
        keep_authors(page)
    else:
        keep_times(page)
        keep_headings(page)
    cut_bare_headings(page)
    return keep_headline(page)


cdef int _keep_short_page(Analysis* page) except -1:
    cdef Block* block
    for index in range(all_blocks(page).end):
        block = block_of(page, index)
        block.kept |= not (is_link(block) or own_region(page, index).all_hints & FURNITURE)
    return add_up_kept(page)


cdef enum:
    SHORTEST_COPY = 45
    CLEARLY_MORE = 20  # Out of 255. Between copies that are believed about as much, the first one stays.
    SCREEN_SAY = 25  # Percent.
    CAUTION = 118  # Percent. The forests believe a little too much on sites that they have not seen.

cdef uint64_t QUOTATION = hint_mask("quotation")


cdef int blend_beliefs(Analysis* page) except -1:
    """The two forests err in different places, so the screen keeps a say."""
    cdef Block* block
    for index in range(page.judged.start, page.judged.end):
        block = block_of(page, index)
        block.belief = (SCREEN_SAY * block.first_belief + (100 - SCREEN_SAY) * block.belief) // 100
    return 0


cdef int keep_believed(Analysis* page) except -1:
    cdef int index, threshold, believed = 0
    cdef Block* block
    threshold = _best_threshold(page)
    for index in range(page.blocks.count):
        block = block_of(page, index)
        block.kept = block.size and block.belief >= threshold and holds(page.judged, index)
        block.before.believed = believed
        believed += <int64_t>block.size * block.belief // 255
    return add_up_kept(page)


cdef int share_beliefs(Analysis* page) except -1:
    """Blocks with one path fill one slot of a template, as the posts of a thread do, so they stand or fall together."""
    cdef int index
    cdef Block* block
    cdef Tally* alike
    for index in range(page.likely.start, page.likely.end):
        block = block_of(page, index)
        alike = tally_at(page, block.same_path)
        alike.believed += <int64_t>block.size * block.belief
        alike.judged += block.size
    for index in range(page.judged.start, page.judged.end):
        block = block_of(page, index)
        alike = tally_at(page, block.same_path)
        if alike.judged and own_region(page, index).repeated:
            block.belief = (block.belief + 2 * (alike.believed // alike.judged)) // 3
    return 0


cdef int believe_one_copy(Analysis* page) except -1:
    """Of equal paragraphs, the most believed one gets the belief of them all."""
    cdef int index, belief
    cdef Block* block
    cdef Block* best
    cdef Tally* copies
    for index in range(page.judged.start, page.judged.end):
        block = block_of(page, index)
        copies = tally_at(page, block.same_text)
        best = block_of(page, copies.first)
        if best == block or not _is_copy(page, block, best):
            continue
        belief = min(255, best.belief + block.belief)
        if block.belief > best.belief + CLEARLY_MORE:
            copies.first, best, block = index, block, best
        best.belief, block.belief, block.is_copy = belief, 0, True
    return 0


cdef bint _is_copy(Analysis* page, Block* block, Block* original) except -1:
    """Quotations, terms, the items of lists and the entries of a series repeat each other with good reason."""
    cdef Region* region = region_of(page, block.region)
    cdef Region* other = region_of(page, original.region)
    if block.kind != LINE_BLOCK or block.size < SHORTEST_COPY or block.holder in (IN_TERM, IN_DESCRIPTION, IN_ITEM):
        return False
    if block.size != original.size or block.fingerprint != original.fingerprint:
        return False
    return not (region.all_hints | other.all_hints) & QUOTATION and not (
        region.repeated and region.repeated != other.repeated and block.same_path == original.same_path)


cdef int _best_threshold(Analysis* page) except -1:
    """A block raises the expected F1 if it is believed more than half that F1. The most believed one always stays."""
    cdef int64_t sizes[256]
    cdef int64_t believed = 0, size = 0, found = 0, best = 0
    cdef int index, belief, highest = 0
    memset(sizes, 0, sizeof(sizes))
    for index in range(page.likely.start, page.likely.end):
        belief = block_of(page, index).belief
        sizes[belief] += block_of(page, index).size
        believed += <int64_t>block_of(page, index).size * belief
        highest = max(highest, belief)
    for belief in range(highest, -1, -1):
        if sizes[belief]:
            size += 255 * sizes[belief]
            found += belief * sizes[belief]
            best = max(best, 255 * found // (size + believed))
    return min(best * CAUTION // 100, highest)
