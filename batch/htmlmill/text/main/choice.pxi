# Turns the forests' beliefs into a choice of blocks. First comes the order of the steps.
#
# The thresholds here and in their files were chosen with `make cross-validate`.

cdef enum:
    # The forests have seen few pages this small, and on them a dropped line costs much and a kept one little.
    SHORT_PAGE = 600

cdef uint64_t FURNITURE = hint_mask(*names.FURNITURE), THREAD_HINTS = hint_mask("forum")


cdef inline bint is_manual(Analysis* page) noexcept:
    """A faint belief in a manual gives way to a strong one in another kind."""
    return page.kinds[<int>MANUAL] >= max(
        LEAST_MANUAL, page.kinds[<int>ARTICLE] // 10, page.kinds[<int>THREAD] // 8, page.kinds[<int>PRODUCT] // 2,
        SURE_MANUAL if page.subject.price else 0)


cdef inline bint is_short(Analysis* page) noexcept:
    return sums_in(page, all_blocks(page)).size < SHORT_PAGE


cdef int choose_blocks(Analysis* page) except -1:
    page.body_end = find_body(page)
    page.is_article = page.is_thread = page.is_product = False
    if page.outline.has_keep or is_manual(page) or is_short(page):
        _keep_most(page)
    else:
        _choose_from_site(page)
    return 0 if page.kept.end else keep_believed(page)  # A page with any text never comes out empty.


cdef int _keep_most(Analysis* page) except -1:
    keep_believed(page)
    if page.outline.has_keep:
        take(page, keep_selected, b"marked as clutter")
    elif is_manual(page):
        take(page, keep_manual, b"around a manual's text")
        take(page, cut_signed_comments, b"readers' comments")
        take(page, cut_evident_boxes, b"a box of teasers or for signing up")
    else:
        take(page, _keep_short_page, b"links or furniture on a short page")
        take(page, cut_signed_comments, b"readers' comments")
    if not page.outline.has_keep and page.kinds[<int>MANUAL] < SURE_MANUAL:
        _cut_by_build(page)
        take(page, cut_notices, b"a notice or a counter")
    if not page.outline.has_keep:
        keep_opening(page)
    keep_headings(page)
    return take(page, keep_headline, b"the site's name")


cdef int _choose_from_site(Analysis* page) except -1:
    page.is_article = page.kinds[<int>ARTICLE] >= LEAST_ARTICLE
    page.is_thread = _is_thread(page)
    page.is_product = not page.is_thread and _is_product(page)
    if not page.is_article:
        share_beliefs(page)
    believe_one_copy(page)
    take(page, keep_believed, b"unlikely to be content")
    take(page, cut_consent, b"a notice about consent")
    take(page, cut_named_comments, b"readers' comments or reviews")
    take(page, cut_evident_boxes, b"a box of teasers or for signing up")
    if page.is_product:
        take(page, cut_other_products, b"other products")
    if not page.is_thread:
        _cut_by_build(page)
    if page.is_article and not page.is_thread:
        take(page, cut_doubted_boxes, b"a box that is named as clutter")
    take(page, cut_stray_lines, b"outside the page's <main>")
    fill_gaps(page)
    fill_plain_page(page)
    take(page, cut_notices, b"a notice or a counter")
    keep_opening(page)
    keep_product_facts(page)
    take(page, keep_pairs, b"the label of something dropped")
    if page.is_thread:
        keep_authors(page)
    else:
        keep_times(page)
        keep_headings(page)
    take(page, cut_bare_headings, b"a heading whose text was dropped")
    return take(page, keep_headline, b"the site's name")


cdef bint _is_product(Analysis* page) except -1:
    """A price that the page declares, or shows under its headline, makes up for a weak belief."""
    cdef int headline = headline_of(page)
    if page.kinds[<int>PRODUCT] >= max(LEAST_PRODUCT, page.kinds[<int>ARTICLE]):
        return True
    return not page.is_article and page.kinds[<int>INDEX] < LEAST_INDEX and headline >= 0 and (
        page.subject.price and page.kinds[<int>PRODUCT] >= LEAST_PRODUCT // 4
        or sums_in(page, Extent(headline, headline + NEAREST_PRICE)).prices > 0)


cdef bint _is_thread(Analysis* page) except -1:
    """Posts under a body of another build are comments on it, unless it looks much like a forum's first post."""
    cdef int belief = page.kinds[<int>THREAD]
    if page.body_end < page.likely.end and not (
            page.subject.types | own_region(page, page.body_end - 1).all_hints) & THREAD_HINTS:
        return belief >= SURE and not page.subject.types & COMMENTS and (
            sums_in(page, Extent(headline_of(page) - OPENING_BLOCKS, page.body_end)).times > 0)
    return belief >= max(LEAST_THREAD, page.kinds[<int>ARTICLE] // 2)


cdef int _cut_by_build(Analysis* page) except -1:
    """These steps need no names."""
    take(page, cut_forms, b"a box with a form for an address")
    cdef int belief_in_text = page.kinds[<int>ARTICLE] + page.kinds[<int>MANUAL] + page.kinds[<int>THREAD]
    if page.is_product or belief_in_text < LEAST_TEXT_PAGE and (
            not opens_with_body(page) or sums_in(page, page.likely).prices):
        return 0  # Such cards and calls are the content of a shop's or a service's page.
    take(page, cut_next_articles, b"another article")
    take(page, cut_posts, b"a series of signed posts after the text")
    take(page, cut_teasers, b"a series of teasers")
    return take(page, cut_promotions, b"a promotion")


cdef int _keep_short_page(Analysis* page) except -1:
    cdef Block* block
    for index in range(all_blocks(page).end):
        block = block_of(page, index)
        block.kept |= not own_region(page, index).all_hints & FURNITURE and (
            not is_link(block) or block.holder == IN_ITEM and block.linked < block.size and not block.prices)
    return add_up_kept(page)


cdef enum:
    SHORTEST_COPY = 45
    CLEARLY_MORE = 20  # Out of 255. Between copies that are believed about as much, the first one stays.
    SCREEN_SAY = 30  # Percent.
    CAUTION = 115  # Percent. Beside an article, a doubtful block is more often clutter than the forests believe.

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
    return min(best * (CAUTION if page.is_article and not page.is_thread else 100) // 100, highest)
