"""What the forests that recognise its kind are told about a page. Run `make train` after a change."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from htmlmill.text.core.bits cimport lowest_bit
from htmlmill.text.core.outline cimport TO_FRAGMENT, TO_NEIGHBOUR, TO_URL, Extent
from htmlmill.text.main.analysis cimport all_blocks, block_of, headline_of, own_region, region_of, sums_in
from htmlmill.text.main.blocks cimport IN_TERM, LABEL_SIZE, LISTING_BLOCK, TABLE_BLOCK, Block, Sums, is_heading
from htmlmill.text.main.regions cimport Region
from htmlmill.text.main.scales cimport magnitude, share
from htmlmill.text.main.tallies cimport tally_at

from htmlmill.text.main import hints

cdef enum:
    LONGEST_LABEL = 4  # Words.
    NEAR_HEADLINE = 15  # Blocks.
    TELLING_HINTS = 9

cdef uint64_t POST = hints.mask("comment", "forum", "reply"), SHOP = hints.mask("product")
cdef uint64_t TELLING[TELLING_HINTS]
TELLING[:] = [hints.mask(name) for name in "comment forum entry post product card review table description".split()]


cdef int describe_page(Outline outline, Analysis* page, bint has_summary, uint8_t* features) except -1:
    cdef int index, linking = 0, code = 0, listings = 0, tables = 0, terms = 0
    cdef int likely = sums_in(page, page.likely).likely
    cdef int targets[TO_URL + 1]
    cdef Block* block
    memset(features, 0, KIND_FEATURES)
    memset(targets, 0, sizeof(targets))
    for index in range(page.regions.count):
        _count(features, region_of(page, index).hints)
    for index in range(all_blocks(page).end):
        block = block_of(page, index)
        _count(features, block.inner_hints)
        _count(features + <int>MOST_HINTS, block.wording.phrases if block.wording.words <= LONGEST_LABEL else 0)
        targets[min(block.target, TO_URL)] += 1
        linking += block.target > 0
        if block.is_likely:
            code += block.code
            listings += block.kind == LISTING_BLOCK
            tables += block.kind == TABLE_BLOCK
            terms += block.holder == IN_TERM
    features += <int>MOST_HINTS + 32
    features[0] = has_summary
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
    return _describe_text(page, features + 13)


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


cdef inline void _count(uint8_t* counts, uint64_t bits) noexcept:
    while bits:
        counts[lowest_bit(bits)] += counts[lowest_bit(bits)] < 255
        bits &= bits - 1
