# What the models for the page's type are told about it. Run `make train` after a change.

cdef enum:
    LONGEST_COUNTED_LABEL = 4  # Words.
    NEAR_HEADLINE = 15  # Blocks.

cdef struct PageFeatures:
    uint8_t hints[MOST_HINTS]  # How many regions have each.
    uint8_t phrases[MOST_PHRASES]  # How many labels have each.
    uint8_t declared_types[8]
    uint8_t likely_under[8]  # The shares of the likely text under TELLING_HINTS.
    uint8_t has_summary, has_price, images, inputs, to_fragments, to_neighbours, to_urls, first_likely, depth
    # Of the likely text.
    uint8_t size, density, linked, headings, prices, times, in_core, code, listings, tables, terms, repeated
    uint8_t in_posts, in_teasers, before_posts, paragraphs_before_posts, before_comments
    # Of the first series of posts, the first paragraph, and what follows the headline.
    uint8_t posts, posts_distance, posts_share, headings_before_posts
    uint8_t opening_stretches, opening_container, opening_path, opening_is_post
    uint8_t headline_in_product, headline_prices, headline_prose, headline_headings

cdef uint64_t TELLING_TYPES[8]
TELLING_TYPES[:] = [hint_mask(name) for name in "entry forum comment product products card review facts".split()]
cdef uint64_t TELLING_HINTS[8]
TELLING_HINTS[:] = [hint_mask(name) for name in "comment forum entry post product card posting description".split()]
cdef uint64_t COMMENTS = hint_mask("comment"), POST = hint_mask("comment", "forum"), IN_PRODUCT = hint_mask("product")


cdef int describe_page(Analysis* page, PageFeatures* features) except -1:
    cdef Sums sums = sums_in(page, page.likely)
    memset(features, 0, sizeof(PageFeatures))
    for index in range(8):
        features.declared_types[index] = page.schema.types & TELLING_TYPES[index] != 0
    features.has_summary, features.has_price = page.anchors[<int>SUMMARY] >= 0, page.schema.price > 0
    features.images, features.inputs = magnitude(region_at(page, 0).images), magnitude(region_at(page, 0).inputs)
    features.first_likely = magnitude(block_at(page, page.likely.start).before.lines)
    features.depth = capped(own_region(page, page.likely.start).depth)
    features.size, features.density = magnitude(sums.likely), share(sums.likely, sums.size)
    features.linked, features.headings = share(sums.linked, sums.size), share(sums.headings, sums.lines)
    features.prices, features.times = magnitude(sums.prices), magnitude(sums.times)
    features.in_core = share(sums_in(page, region_at(page, page.core).blocks).likely, sums.likely)
    _count_names(page, features)
    _describe_likely_text(page, features)
    _describe_posts(page, features)
    if headline_of(page) >= 0:
        sums = sums_in(page, Extent(headline_of(page), headline_of(page) + NEAR_HEADLINE))
        features.headline_in_product = 1 + (own_region(page, headline_of(page)).all_hints & IN_PRODUCT != 0)
        features.headline_prices, features.headline_headings = sums.prices, sums.headings
        features.headline_prose = magnitude(sums.prose)
    return 0


cdef int _count_names(Analysis* page, PageFeatures* features) except -1:
    """Count the page's hints, phrases and links."""
    cdef int index, linking = 0, to_fragments = 0, to_neighbours = 0, to_urls = 0
    cdef Block* block
    for index in range(page.regions.count):
        _count_bits(features.hints, region_at(page, index).hints)
    for index in range(block_count(page)):
        block = block_at(page, index)
        _count_bits(features.hints, block.inner_hints)
        _count_bits(features.phrases, block.wording.phrases if block.wording.words <= LONGEST_COUNTED_LABEL else 0)
        linking += block.links
        to_fragments += block.fragment_links
        to_neighbours += block.links if block.target == TO_NEIGHBOUR else 0
        to_urls += block.links if block.target == TO_URL else 0
    features.to_fragments, features.to_neighbours = share(to_fragments, linking), share(to_neighbours, linking)
    features.to_urls = share(to_urls, linking)
    return 0


cdef inline void _count_bits(uint8_t* counts, uint64_t bits) noexcept:
    while bits:
        counts[lowest_bit(bits)] += counts[lowest_bit(bits)] < 255
        bits &= bits - 1


cdef int _describe_likely_text(Analysis* page, PageFeatures* features) except -1:
    """An article is one long stretch that comes first. In a thread, the first post is like the others."""
    cdef int index, which, opening = -1
    cdef int code = 0, listings = 0, tables = 0, terms = 0, repeated = 0, before_comments = 0
    cdef int likely = sums_in(page, page.likely).likely
    cdef int under_hints[8]
    cdef Region* region
    cdef Block* block
    memset(under_hints, 0, sizeof(under_hints))
    for index in range(page.likely.start, page.likely.end):
        block, region = block_at(page, index), own_region(page, index)
        if not block.is_likely:
            continue
        if opening < 0 and block.size > 2 * LABEL_SIZE and not is_heading(block):
            opening = index
        code += block.code
        listings += block.kind == LISTING_BLOCK
        tables += block.kind == TABLE_BLOCK
        terms += block.holder == IN_TERM
        repeated += block.size if region.repeated else 0
        for which in range(8):
            under_hints[which] += block.size if region.all_hints & TELLING_HINTS[which] else 0
        before_comments += 0 if under_hints[0] else block.size
    for which in range(8):
        features.likely_under[which] = share(under_hints[which], likely)
    features.code, features.repeated = share(code, likely), share(repeated, likely)
    features.listings, features.tables, features.terms = magnitude(listings), magnitude(tables), magnitude(terms)
    features.before_comments = magnitude(before_comments)
    if opening >= 0:
        region = own_region(page, opening)
        features.opening_stretches = capped(group_at(page, block_at(page, opening).same_path).stretches)
        features.opening_path = magnitude(group_at(page, block_at(page, opening).same_path).size)
        features.opening_container = magnitude(sums_in(page, region_at(page, region.parent).blocks).prose)
        features.opening_is_post = 1 + (region.all_hints & POST != 0)
    return 0


cdef int _describe_posts(Analysis* page, PageFeatures* features) except -1:
    """Posts are a thread's content, but follow an article's. So do teasers, which are the content of an index."""
    cdef int index, traits, posts = 0, teasers = 0, before = 0, paragraphs = 0, first = -1
    cdef int likely = sums_in(page, page.likely).likely
    cdef Block* block
    for index in range(max(page.likely.start, headline_of(page)), block_count(page)):
        block, traits = block_at(page, index), series_around(page, index).traits
        if first < 0 and traits & (DATED | SIGNED) and not traits & TEASES:
            first = index
        if block.is_likely:
            posts += block.size if traits & (DATED | SIGNED) else 0
            teasers += block.size if traits & TEASES else 0
            before += block.size if first < 0 else 0
            paragraphs += first < 0 and block.holder == IN_PARAGRAPH and block.size > 2 * LABEL_SIZE
    features.in_posts, features.in_teasers = share(posts, likely), share(teasers, likely)
    features.before_posts, features.paragraphs_before_posts = magnitude(before), magnitude(paragraphs)
    if first >= 0:
        features.posts = magnitude(series_around(page, first).entries)
        features.posts_distance = 1 + magnitude(first - headline_of(page))
        features.posts_share = 1 + share(sums_in(page, series_around(page, first).blocks).likely, 2 * <int64_t>likely)
        features.headings_before_posts = capped(1 + sums_in(page, Extent(headline_of(page) + 1, first)).headings)
    return 0
