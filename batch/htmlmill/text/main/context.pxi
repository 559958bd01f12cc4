# What only the second forest is told about a block: how it lies among the blocks that passed the screen.
#
# Those stand in for the page in every share and total, so a line that fails the screen changes nothing far from it.
# The forests for its kind are told of the whole page.
# Training reads the same matrix, so run `make train` after a change.

cdef enum:
    # The screen's beliefs from which a block is likely content, and from which it is worth a second look.
    LIKELY = 51
    POSSIBLE = 10
    CONTEXT_ANCESTORS = 4
    KIND_HINTS = 8
    KIND_STEP = 32
    PAGE_FEATURES = KIND_COUNT + KIND_HINTS + 6
    CONTEXT_FEATURES = PAGE_FEATURES + 70

# How much of the likely text lies under these tells an article from a forum or a shop.
cdef uint64_t KINDS[KIND_HINTS]
KINDS[:] = [hint_mask(name) for name in ("main", "article", "forum", "comment", "product", "card", "entry", "post")]
cdef uint32_t ENDS_CONTENT = phrase_mask("related", "comment", "review", "faq", "signup", "share")


cdef int feature_count() noexcept:
    return local_feature_count() + CONTEXT_FEATURES


cdef int screen_blocks(Analysis* page) except -1:
    """Note which blocks the screen believes in. If there are none, its best ones count."""
    cdef int index, best = 0, likely = 0, believed = 0
    cdef Block* block
    for index in range(all_blocks(page).end):
        best = max(best, block_of(page, index).belief)
    page.likely = page.judged = Extent(all_blocks(page).end, 0)
    for index in range(page.blocks.count):
        block = block_of(page, index)
        block.before.likely, block.first_belief = likely, block.belief
        block.before.believed = believed
        believed += <int64_t>block.size * block.belief // 255
        tally_at(page, block.same_path).screened += believed - block.before.believed
        block.is_likely = block.size and block.belief >= min(LIKELY, best // 2)
        if block.is_likely:
            likely += block.size
            tally_at(page, block.same_path).likely += block.size
            page.likely = Extent(min(page.likely.start, index), index + 1)
        if block.size and block.belief >= min(POSSIBLE, best // 2):
            page.judged = Extent(min(page.judged.start, index), index + 1)
    return 0


cdef int describe_context(Analysis* page) except -1:
    cdef int index, which, likely = sums_in(page, page.likely).likely
    cdef uint8_t of_page[PAGE_FEATURES]
    cdef Cursor cursor
    cdef Extent bounds
    _sum_up_page(page, of_page)
    for index in range(max(page.judged.start, page.window.start), min(page.judged.end, page.window.end)):
        cursor = Cursor(column_of(page, index) + local_feature_count() * page.stride, page.stride,
                        page.matrix.data + page.matrix.size)
        bounds = Extent(min(index, page.likely.start), max(index + 1, page.likely.end))
        for which in range(<int>PAGE_FEATURES):
            put(&cursor, of_page[which])
        _put_position(&cursor, page, index, likely)
        _put_beliefs(&cursor, page, index)
        _put_neighbours(&cursor, page, index, bounds)
        _put_likely_ancestors(&cursor, page, index, bounds, likely)
        check_rows(&cursor, column_of(page, index), feature_count())
    return 0


cdef int _sum_up_page(Analysis* page, uint8_t* features) except -1:
    """Coarsely, or the forest would know a page by these numbers and learn it by heart."""
    cdef Sums sums = sums_in(page, page.likely)
    cdef int index, which, code = 0, linked = 0
    cdef int hinted[KIND_HINTS]
    cdef Block* block
    memset(hinted, 0, sizeof(hinted))
    for index in range(page.likely.start, page.likely.end):
        block = block_of(page, index)
        if block.is_likely:
            code, linked = code + block.code, linked + block.linked
            for which in range(<int>KIND_HINTS):
                hinted[which] += block.size if own_region(page, index).all_hints & KINDS[which] else 0
    for which in range(<int>KIND_COUNT):
        features[which] = page.kinds[which] // KIND_STEP
    features += <int>KIND_COUNT
    for which in range(<int>KIND_HINTS):
        features[which] = (share(hinted[which], sums.likely) + 31) // 32
    features += <int>KIND_HINTS
    features[0] = magnitude(sums.likely) // 4
    features[1] = magnitude(sums.prices) // 8
    features[2] = share(linked, sums.likely) // 32
    features[3] = magnitude(share(code, sums.likely)) // 16
    features[4] = share(sums.prose, sums.size) // 32
    features[5] = share(sums_in(page, region_of(page, page.core).blocks).likely, sums.likely) // 32
    return 0


cdef inline int _put_position(Cursor* cursor, Analysis* page, int index, int likely) except -1:
    cdef Block* block = block_of(page, index)
    cdef Region* region = own_region(page, index)
    cdef int which
    put(cursor, share(block.before.likely, likely))
    put(cursor, magnitude(block.before.likely))
    put(cursor, magnitude(likely - block.before.likely))
    put(cursor, signed_magnitude(min(index - page.likely.start, max(0, index + 1 - page.likely.end))))
    put(cursor, share(tally_at(page, block.same_path).likely, likely))
    put(cursor, share(sums_in(page, region_of(page, region.repeated).blocks).likely, likely))
    for which in range(<int>ANCHOR_COUNT):
        put(cursor, share(sums_in(page, region_of(page, region.around[which]).blocks).likely, likely))
    region = series_of(page, index)
    put(cursor, share(sums_in(page, region.entries).likely, likely))
    return put(cursor, magnitude(block_of(page, region.entries.start).before.likely))


cdef inline int _put_beliefs(Cursor* cursor, Analysis* page, int index) except -1:
    cdef Block* block = block_of(page, index)
    cdef Tally* alike = tally_at(page, block.same_path)
    put(cursor, block.first_belief)
    put(cursor, block_of(page, block.heading).first_belief)
    put(cursor, share(alike.screened, alike.size))
    put(cursor, _believed_share(sums_in(page, Extent(max(index - 3, page.judged.start), index))))
    return put(cursor, _believed_share(sums_in(page, Extent(index + 1, min(index + 4, page.judged.end)))))


cdef inline int _believed_share(Sums sums) noexcept:
    return share(sums.believed, sums.size)


cdef inline int _put_neighbours(Cursor* cursor, Analysis* page, int index, Extent bounds) except -1:
    cdef Block* other
    cdef Sums sums
    cdef int side, step, reach
    for side in range(2):
        step = 2 * side - 1
        other = block_of(page, index + step if holds(bounds, index + step) else -1)
        put(cursor, magnitude(other.size))
        put(cursor, share(other.linked, other.size))
        put(cursor, other.kind)
        put(cursor, other.ending)
        put(cursor, other.wording.opening & ENDS_CONTENT != 0)
        for reach in range(3, 13, 9):
            sums = sums_in(page, within(
                Extent(index - reach, index) if step < 0 else Extent(index + 1, index + 1 + reach), bounds))
            put(cursor, magnitude(sums.prose))
            put(cursor, share(sums.linked, sums.size))
    return 0


cdef inline int _put_likely_ancestors(Cursor* cursor, Analysis* page, int index, Extent bounds, int likely) except -1:
    cdef Region* region = own_region(page, index)
    cdef Extent extent
    cdef Sums sums
    cdef int count
    for _ in range(CONTEXT_ANCESTORS):
        region = region_of(page, region.parent)
        extent = within(region.blocks, bounds)
        sums, count = sums_in(page, extent), max(extent.end - extent.start, 1)
        put(cursor, share(sums.likely, likely))
        put(cursor, share(sums.likely, sums.size))
        put(cursor, share(sums.linked, sums.size))
        put(cursor, magnitude(sums.size // count))
        put(cursor, magnitude(count))
        put(cursor, share(index - extent.start, count - 1))
        put(cursor, share(sums.headings, count))
        put(cursor, share(sums.prices, count))
        put(cursor, _believed_share(sums))
    return 0


cdef enum:
    KIND_FEATURES = MOST_HINTS + 32 + 54

cdef enum:
    LONGEST_KIND_LABEL = 4  # Words.
    NEAR_HEADLINE = 15  # Blocks.
    TELLING_HINTS = 9
    TELLING_TYPES = 7

cdef uint64_t POST = hint_mask("comment", "forum", "reply"), SHOP = hint_mask("product")
cdef uint64_t TELLING[TELLING_HINTS]
TELLING[:] = [hint_mask(name) for name in "comment forum entry post product card review table description".split()]
cdef uint64_t TYPES[TELLING_TYPES]
TYPES[:] = [hint_mask(name) for name in "entry forum comment product products card review".split()]


cdef int describe_page(Analysis* page, uint8_t* features) except -1:
    cdef int index, linking = 0, code = 0, listings = 0, tables = 0, terms = 0
    cdef int likely = sums_in(page, page.likely).likely
    cdef int targets[TO_URL + 1]
    cdef Block* block
    memset(features, 0, KIND_FEATURES)
    memset(targets, 0, sizeof(targets))
    for index in range(page.regions.count):
        _count_bits(features, region_of(page, index).hints)
    for index in range(all_blocks(page).end):
        block = block_of(page, index)
        _count_bits(features, block.inner_hints)
        _count_bits(
            features + <int>MOST_HINTS, block.wording.phrases if block.wording.words <= LONGEST_KIND_LABEL else 0)
        targets[min(block.target, TO_URL)] += 1
        linking += block.target > 0
        if block.is_likely:
            code += block.code
            listings += block.kind == LISTING_BLOCK
            tables += block.kind == TABLE_BLOCK
            terms += block.holder == IN_TERM
    features += <int>MOST_HINTS + 32
    features[0] = page.subject.has_summary
    features[1] = magnitude(region_of(page, 0).images)
    features[2] = magnitude(region_of(page, 0).inputs)
    features[3] = share(code, likely)
    features[4] = magnitude(listings)
    features[5] = magnitude(tables)
    features[6] = magnitude(terms)
    features[7] = share(targets[<int>TO_FRAGMENT], linking)
    features[8] = share(targets[<int>TO_NEIGHBOUR], linking)
    features[9] = share(targets[<int>TO_URL], linking)
    features[10] = magnitude(page.likely.start)
    features[11] = magnitude(sums_in(page, page.likely).prices)
    features[12] = own_region(page, page.likely.start).depth
    for index in range(<int>TELLING_TYPES):
        features[13 + index] = page.subject.types & TYPES[index] != 0
    features[13 + <int>TELLING_TYPES] = page.subject.price > 0
    _describe_series(page, features + 14 + <int>TELLING_TYPES)
    return _describe_text(page, features + 23 + <int>TELLING_TYPES)


cdef int _describe_series(Analysis* page, uint8_t* features) except -1:
    """Posts are a thread's content, but follow an article's. So do teasers, which are the content of an index."""
    cdef int index, traits, posts = 0, teasers = 0, before = 0, paragraphs = 0, first = -1
    cdef int likely = sums_in(page, page.likely).likely
    cdef Block* block
    for index in range(max(page.likely.start, headline_of(page)), all_blocks(page).end):
        block, traits = block_of(page, index), series_of(page, index).traits
        if first < 0 and traits & (DATED | SIGNED_BY_NAME) and not traits & TEASES:
            first = index
        if block.is_likely:
            posts += block.size if traits & (DATED | SIGNED_BY_NAME) else 0
            teasers += block.size if traits & TEASES else 0
            before += block.size if first < 0 else 0
            paragraphs += first < 0 and block.holder == IN_PARAGRAPH and block.size > 2 * LABEL_SIZE
    features[0] = share(posts, likely)
    features[1] = share(teasers, likely)
    features[2] = magnitude(before)
    features[3] = magnitude(paragraphs)
    features[4] = magnitude(sums_in(page, page.likely).times)
    if first >= 0:
        features[5] = magnitude(series_of(page, first).entry_count)
        features[6] = 1 + magnitude(first - headline_of(page))
        features[7] = 1 + share(sums_in(page, series_of(page, first).entries).likely, 2 * likely)
        features[8] = 1 + sums_in(page, Extent(headline_of(page) + 1, first)).headings
    return 0


cdef int _describe_text(Analysis* page, uint8_t* features) except -1:
    """An article is one long stretch that comes first. In a thread, the first post is like the others."""
    cdef Sums sums = sums_in(page, page.likely)
    cdef int index, which, opening = -1, repeated = 0, before_comments = 0
    cdef int hinted[TELLING_HINTS]
    cdef Region* region
    cdef Block* block
    memset(hinted, 0, sizeof(hinted))
    for index in range(page.likely.start, page.likely.end):
        block, region = block_of(page, index), own_region(page, index)
        if not block.is_likely:
            continue
        if opening < 0 and block.size > 2 * LABEL_SIZE and not is_heading(block):
            opening = index
        repeated += block.size if region.repeated else 0
        for which in range(<int>TELLING_HINTS):
            hinted[which] += block.size if region.all_hints & TELLING[which] else 0
        before_comments += 0 if hinted[0] else block.size
    for which in range(<int>TELLING_HINTS):
        features[which] = share(hinted[which], sums.likely)
    features += <int>TELLING_HINTS
    features[0] = magnitude(sums.likely)
    features[1] = magnitude(before_comments)
    features[2] = share(repeated, sums.likely)
    features[3] = share(sums.likely, sums.size)
    features[4] = share(sums.linked, sums.size)
    features[5] = share(sums.headings, page.likely.end - page.likely.start)
    features[6] = share(sums_in(page, region_of(page, page.core).blocks).likely, sums.likely)
    if opening >= 0:
        features[7] = tally_at(page, block_of(page, opening).same_path).stretches
        features[8] = magnitude(sums_in(page, region_of(page, own_region(page, opening).parent).blocks).prose)
        features[9] = magnitude(tally_at(page, block_of(page, opening).same_path).size)
        features[10] = 1 + (own_region(page, opening).all_hints & POST != 0)
    if headline_of(page) >= 0:
        features[11] = 1 + (own_region(page, headline_of(page)).all_hints & SHOP != 0)
        sums = sums_in(page, Extent(headline_of(page), headline_of(page) + NEAR_HEADLINE))
        features[12] = sums.prices
        features[13] = magnitude(sums.prose)
        features[14] = sums.headings
    return 0


cdef inline void _count_bits(uint8_t* counts, uint64_t bits) noexcept:
    while bits:
        counts[lowest_bit(bits)] += counts[lowest_bit(bits)] < 255
        bits &= bits - 1
