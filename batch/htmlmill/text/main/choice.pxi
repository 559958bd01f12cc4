# Turns the models' probabilities into a choice of blocks. First comes the order of the steps.
#
# The thresholds here and in the steps' files were chosen with `make cross-validate`.

# The probability, out of 255, from which a page is of a type. Taking a page for a manual only keeps more of it.
cdef enum:
    LEAST_MANUAL = 20
    LEAST_ARTICLE = 128
    LEAST_THREAD = 50
    LEAST_PRODUCT = 80
    SURE_MANUAL = 160
    SMALL_PAGE = 80  # Lines.


cdef inline bint is_manual(Analysis* page) noexcept:
    """A faint probability of a manual gives way to a high one of another type."""
    return page.types[<int>MANUAL] >= max(
        LEAST_MANUAL, page.types[<int>ARTICLE] // 10, page.types[<int>THREAD] // 8, page.types[<int>PRODUCT] // 2,
        SURE_MANUAL if page.schema.price else 0)


cdef inline bint is_small(Analysis* page) noexcept:
    return sums_in(page, all_blocks(page)).lines < SMALL_PAGE


cdef inline bint is_article(Analysis* page) noexcept:
    return page.types[<int>ARTICLE] >= LEAST_ARTICLE and not is_thread(page)


cdef inline bint is_thread(Analysis* page) noexcept:
    return page.types[<int>THREAD] >= max(LEAST_THREAD, page.types[<int>ARTICLE] * 9 // 10)


cdef inline bint is_product(Analysis* page) noexcept:
    return page.types[<int>PRODUCT] >= max(LEAST_PRODUCT, page.types[<int>ARTICLE]) and not is_thread(page)


cdef int choose_blocks(Analysis* page) except -1:
    page.selected_hints = 0
    if page.outline.has_keep:
        apply_step(page, keep_selected, b"marked as boilerplate")
    elif is_manual(page):
        keep_probable(page)
        apply_step(page, keep_manual, b"around a manual's text")
    else:
        _choose_from_site(page)
    keep_headings(page)
    apply_step(page, keep_headline, b"the site's name")
    return 0 if page.kept.end else keep_probable(page)  # A page with any text never comes out empty.


cdef int _choose_from_site(Analysis* page) except -1:
    if is_thread(page):
        average_along_paths(page)
    favour_one_copy(page)
    apply_step(page, keep_probable, b"unlikely to be content")
    apply_step(page, cut_long_footer, b"the footer")
    if is_thread(page):
        keep_posts(page)
        keep_authors(page)
    elif is_article(page) or is_product(page):
        apply_step(page, cut_boxes, b"a box of comments, teasers or promotion")
    if is_product(page):
        apply_step(page, cut_other_products, b"another product")
    fill_gaps(page)
    apply_step(page, cut_notices, b"a notice or a counter")
    if is_product(page):
        keep_specifications(page)
    return keep_price(page)


cdef inline int set_kept(Analysis* page, Extent blocks, bint kept) except -1:
    for index in range(blocks.start, blocks.end):
        block_at(page, index).kept = kept
    return 0


cdef int cut(Analysis* page, Extent blocks) except -1:
    """Drop these blocks for good."""
    cdef Block* block
    for index in range(blocks.start, blocks.end):
        block = block_at(page, index)
        block.kept, block.is_cut, block.reason = False, True, NULL
    return 0


cdef int add_up_kept(Analysis* page) except -1:
    """Bring the sums of kept text up to date, and `page.kept`."""
    cdef int index, kept = 0
    cdef Block* block
    page.kept = Extent(page.blocks.count, 0)
    for index in range(page.blocks.count):
        block = block_at(page, index)
        block.before.kept = kept
        if block.kept:
            kept += block.size
            page.kept = widened(page.kept, Extent(index, index + 1))
    return 0


cdef enum:
    SHORTEST_COPY = 45
    CLEARLY_MORE = 20  # Out of 255. Between copies that are about as probable, the first one stays.
    FIRST_MODELS_SAY = 30  # Percent.
    # Percentages of the threshold. Beside an article or a thread, a doubtful block is boilerplate more often than the
    # models think, and on a page of no type less often.
    ARTICLE_CAUTION = 108
    THREAD_CAUTION = 115
    GENERAL_CAUTION = 84

cdef uint64_t QUOTATION = hint_mask("quotation")


cdef int blend_probabilities(Analysis* page) except -1:
    """Give the first model a say in the second one's probabilities, since they err in different places."""
    cdef Block* block
    for index in range(page.possible.start, page.possible.end):
        block = block_at(page, index)
        block.probability = (
            FIRST_MODELS_SAY * block.first_probability + (100 - FIRST_MODELS_SAY) * block.probability) // 100
    return 0


cdef int keep_probable(Analysis* page) except -1:
    cdef int index, expected = 0, threshold = _best_threshold(page)
    cdef Block* block
    for index in range(page.blocks.count):
        block = block_at(page, index)
        block.kept = block.probability >= threshold and holds(page.possible, index)
        block.before.expected = expected
        expected += <int64_t>block.size * block.probability // 255
    return add_up_kept(page)


cdef int _best_threshold(Analysis* page) except -1:
    """The probability from which a block raises the expected F1, which is half that F1, or else the highest."""
    cdef int sizes[256]
    cdef int64_t expected = 0, size = 0, found = 0, best = 0
    cdef int index, probability, highest = 0
    memset(sizes, 0, sizeof(sizes))
    for index in range(page.likely.start, page.likely.end):
        probability = block_at(page, index).probability
        sizes[probability] += block_at(page, index).size
        expected += <int64_t>block_at(page, index).size * probability
        highest = max(highest, probability)
    for probability in range(highest, -1, -1):
        if sizes[probability]:
            size += 255 * <int64_t>sizes[probability]
            found += probability * <int64_t>sizes[probability]
            best = max(best, 255 * found // (size + expected))
    return min(best * _caution(page) // 100, highest)


cdef inline int _caution(Analysis* page) noexcept:
    if is_thread(page):
        return THREAD_CAUTION
    if is_article(page):
        return ARTICLE_CAUTION
    return 100 if is_product(page) else GENERAL_CAUTION


cdef int favour_one_copy(Analysis* page) except -1:
    """Give the most probable of equal paragraphs the probability of them all, and cut the others."""
    cdef int index, probability
    cdef Block* block
    cdef Block* best
    cdef Group* copies
    for index in range(page.possible.start, page.possible.end):
        block = block_at(page, index)
        copies = group_at(page, block.same_text)
        best = block_at(page, copies.first)
        if best == block or not _is_copy(page, block, best):
            continue
        probability = capped(best.probability + block.probability)
        if block.probability > best.probability + CLEARLY_MORE:
            copies.first, best, block = index, block, best
        best.probability, block.probability, block.is_cut = probability, 0, True
    return 0


cdef bint _is_copy(Analysis* page, Block* block, Block* original) except -1:
    """Whether a block is a needless copy. Quotations, terms, items and the entries of a series repeat by design."""
    cdef Region* region = region_at(page, block.region)
    cdef Region* other = region_at(page, original.region)
    if block.kind != LINE_BLOCK or block.size < SHORTEST_COPY or block.holder in (IN_TERM, IN_DESCRIPTION, IN_ITEM):
        return False
    if block.size != original.size or block.fingerprint != original.fingerprint or block.checksum != original.checksum:
        return False
    return not (region.all_hints | other.all_hints) & QUOTATION and not (
        region.repeated and region.repeated != other.repeated and block.same_path == original.same_path)
