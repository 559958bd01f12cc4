"""What only the second forest is told about a block: how it lies among the blocks that passed the screen.

Those stand in for the page in every share and total, so a line that fails the screen changes nothing far from it.
Training reads the same matrix, so run `make train` after a change.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from htmlmill.text.core.outline cimport Extent
from htmlmill.text.main cimport regions
from htmlmill.text.main.analysis cimport all_blocks, block_of, column_of, own_region, region_of, sums_in
from htmlmill.text.main.blocks cimport Block, Sums, holds, within
from htmlmill.text.main.features cimport local_feature_count
from htmlmill.text.main.regions cimport Region
from htmlmill.text.main.scales cimport Cursor, check_rows, magnitude, put, share, signed_magnitude
from htmlmill.text.main.tallies cimport tally_at

from htmlmill.text.main import hints, phrases

cdef enum:
    # The screen's beliefs from which a block is likely content, and from which it is worth a second look.
    LIKELY = 51
    POSSIBLE = 10
    ANCESTORS = 4
    KIND_HINTS = 8
    PAGE_FEATURES = KIND_HINTS + 6
    FEATURES = PAGE_FEATURES + 59

# How much of the likely text lies under these tells an article from a forum or a shop.
cdef uint64_t KINDS[KIND_HINTS]
KINDS[:] = [hints.mask(name) for name in ("main", "article", "forum", "comment", "product", "card", "entry", "post")]
cdef uint32_t ENDS_CONTENT = phrases.mask("related", "comment", "review", "faq", "signup", "share")


cdef int feature_count() noexcept:
    return local_feature_count() + FEATURES


cdef int screen_blocks(Analysis* page) except -1:
    """Note which blocks the screen believes in. If there are none, its best ones count."""
    cdef int index, best = 0, likely = 0
    cdef Block* block
    for index in range(all_blocks(page).end):
        best = max(best, block_of(page, index).belief)
    page.likely = page.judged = Extent(all_blocks(page).end, 0)
    for index in range(page.blocks.count):
        block = block_of(page, index)
        block.before.likely, block.first_belief = likely, block.belief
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
    _describe_page(page, of_page)
    for index in range(max(page.judged.start, page.window.start), min(page.judged.end, page.window.end)):
        cursor = Cursor(column_of(page, index) + local_feature_count() * page.stride, page.stride,
                        page.matrix.data + page.matrix.size)
        bounds = Extent(min(index, page.likely.start), max(index + 1, page.likely.end))
        for which in range(<int>PAGE_FEATURES):
            put(&cursor, of_page[which])
        _put_position(&cursor, page, index, likely)
        _put_neighbours(&cursor, page, index, bounds)
        _put_ancestors(&cursor, page, index, bounds, likely)
        check_rows(&cursor, column_of(page, index), feature_count())
    return 0


cdef int _describe_page(Analysis* page, uint8_t* features) except -1:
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
    for which in range(<int>regions.ANCHOR_COUNT):
        put(cursor, share(sums_in(page, region_of(page, region.around[which]).blocks).likely, likely))
    return 0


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


cdef inline int _put_ancestors(Cursor* cursor, Analysis* page, int index, Extent bounds, int likely) except -1:
    cdef Region* region = own_region(page, index)
    cdef Extent extent
    cdef Sums sums
    cdef int count
    for _ in range(ANCESTORS):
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
    return 0
