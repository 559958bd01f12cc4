"""What the model is told about a block: its text, its neighbours and the elements around it.

Training reads the same matrix, so run `make train` after a change.
"""

from libc.string cimport memset

from htmlmill.text.core.buffer cimport Stack
from htmlmill.text.core.outline cimport Extent, element_at
from htmlmill.text.core.rules cimport tag_id
from htmlmill.text.main.analysis cimport Tally, richest_region, same_path, same_text
from htmlmill.text.main.blocks cimport Block, Sums, block_at, count_of, sums_of
from htmlmill.text.main.regions cimport MOST_HINTS, Region, hint_count, region_at
from htmlmill.text.main.scales cimport Cursor, magnitude, put, share, signed_magnitude

from htmlmill.text.main.hints import HINTS, PAGE_KIND_HINTS

cdef enum:
    ANCESTORS = 4
    FEATURES_BESIDES_HINTS = 110

cdef struct Landmarks:
    Sums page
    int anchors[2]  # The headline, and the block that the page's description quotes, or -1.
    Extent core
    int hinted[MOST_HINTS]  # The size of all text under each hint.

cdef int P = tag_id(b"p"), LI = tag_id(b"li")
cdef int PAGE_HINTS[7]
PAGE_HINTS[:] = [list(HINTS).index(name) for name in PAGE_KIND_HINTS]


cdef int feature_count() noexcept:
    return FEATURES_BESIDES_HINTS + hint_count()


cdef int describe_blocks(Outline outline, Analysis* analysis) except -1:
    cdef int index, hint, element
    cdef Landmarks landmarks
    cdef Cursor cursor
    cdef Region* region
    _find_landmarks(analysis, &landmarks)
    analysis.headline = landmarks.anchors[0]
    for index in range(count_of(&analysis.blocks)):
        cursor = Cursor(&analysis.matrix, index, analysis.stride)
        element = block_at(&analysis.blocks, index).element
        region = region_at(&analysis.regions, element)
        _put_text(&cursor, analysis, index)
        put(&cursor, 2 if element_at(outline, element).tag == P else element_at(outline, element).tag == LI)
        _put_neighbours(&cursor, &analysis.blocks, index)
        _put_position(&cursor, &analysis.blocks, index, &landmarks)
        _put_anchors(&cursor, analysis, index, region, &landmarks)
        _put_heading(&cursor, analysis, index)
        _put_ancestors(&cursor, analysis, index, region, &landmarks.page)
        for hint in range(hint_count()):
            put(&cursor, region.hints[hint])
        if cursor.position != index + feature_count() * analysis.stride:
            raise AssertionError(f"{cursor.position // analysis.stride} features were written, not {feature_count()}")
    return 0


cdef int _put_text(Cursor* cursor, Analysis* analysis, int index) except -1:
    cdef Block* block = block_at(&analysis.blocks, index)
    cdef Tally* copies = same_text(analysis, index)
    cdef Tally* kin = same_path(analysis, index)
    put(cursor, magnitude(block.size))
    put(cursor, share(block.linked, block.size))
    put(cursor, share(block.strong, block.size))
    put(cursor, share(block.emphasised, block.size))
    put(cursor, share(block.digits, block.size))
    put(cursor, share(4 * block.symbols, block.size))
    put(cursor, share(4 * block.stops, block.size))
    put(cursor, block.ends_sentence)
    put(cursor, block.kind)
    put(cursor, block.breaks)
    put(cursor, block.in_title)
    put(cursor, block.in_summary)
    put(cursor, block.prices)
    put(cursor, copies.count)
    put(cursor, magnitude(index - copies.first))
    put(cursor, magnitude(kin.count))
    put(cursor, share(kin.size, sums_of(&analysis.blocks, 0, count_of(&analysis.blocks)).size))
    put(cursor, share(kin.linked, kin.size))
    return put(cursor, magnitude(kin.size // max(kin.count, 1)))


cdef int _put_neighbours(Cursor* cursor, Stack* blocks, int index) except -1:
    cdef Block* other
    cdef Sums sums
    cdef int step, reach
    for step in (-1, 1):
        other = block_at(blocks, index + step)
        put(cursor, magnitude(other.size))
        put(cursor, share(other.linked, other.size))
        put(cursor, other.kind)
        put(cursor, other.ends_sentence)
        for reach in (3, 12):
            sums = sums_of(blocks, index - reach, index) if step < 0 else sums_of(blocks, index + 1, index + 1 + reach)
            put(cursor, magnitude(sums.prose))
            put(cursor, share(sums.linked, sums.size))
    return 0


cdef int _put_position(Cursor* cursor, Stack* blocks, int index, Landmarks* landmarks) except -1:
    cdef Sums* before = &block_at(blocks, index).before
    cdef Sums* page = &landmarks.page
    cdef int which
    put(cursor, share(index, count_of(blocks)))
    put(cursor, share(before.size, page.size))
    put(cursor, share(before.prose, page.prose))
    put(cursor, magnitude(page.prices) // 4)
    put(cursor, signed_magnitude(min(index - landmarks.core.start, max(0, index + 1 - landmarks.core.end))))
    put(cursor, share(sums_of(blocks, landmarks.core.start, landmarks.core.end).prose, page.prose))
    put(cursor, magnitude(page.prose) // 4)
    put(cursor, share(page.linked, page.size) // 8)
    for which in range(7):  # Coarse, or the forest would know a page by these numbers and learn it by heart.
        put(cursor, (share(landmarks.hinted[PAGE_HINTS[which]], page.size) + 31) // 32)
    return 0


cdef int _put_anchors(Cursor* cursor, Analysis* analysis, int index, Region* region, Landmarks* landmarks) except -1:
    cdef Sums* here = &block_at(&analysis.blocks, index).before
    cdef Sums* there
    cdef Region* common
    cdef Sums sums
    cdef int which, anchor
    for which in range(2):
        anchor = landmarks.anchors[which]
        there = &block_at(&analysis.blocks, anchor).before
        common = region_at(&analysis.regions, region.around[which])
        sums = sums_of(&analysis.blocks, common.blocks.start, common.blocks.end)
        put(cursor, signed_magnitude(index - anchor) if anchor >= 0 else 0)
        put(cursor, signed_magnitude(here.prose - there.prose) if anchor >= 0 else 0)
        put(cursor, signed_magnitude(here.headings - there.headings) if anchor >= 0 else 0)
        put(cursor, share(sums.size, landmarks.page.size))
        put(cursor, region.depth - common.depth if anchor >= 0 else 255)
        put(cursor, region_at(&analysis.regions, block_at(&analysis.blocks, anchor).element).depth - common.depth)
    return 0


cdef int _put_heading(Cursor* cursor, Analysis* analysis, int index) except -1:
    cdef int above = block_at(&analysis.blocks, index).heading
    cdef Block* heading = block_at(&analysis.blocks, above)
    put(cursor, heading.kind)
    put(cursor, magnitude(heading.size))
    put(cursor, share(heading.linked, heading.size))
    put(cursor, heading.ends_sentence)
    put(cursor, magnitude(same_path(analysis, above).count) if above >= 0 else 0)
    put(cursor, magnitude(index - above))
    return put(cursor, magnitude(sums_of(&analysis.blocks, above, index).prose))


cdef int _put_ancestors(Cursor* cursor, Analysis* analysis, int index, Region* region, Sums* page) except -1:
    cdef Region* repeated = region_at(&analysis.regions, region.repeated)
    cdef Sums sums = sums_of(&analysis.blocks, repeated.blocks.start, repeated.blocks.end)
    cdef int count
    put(cursor, region.depth)
    put(cursor, region_at(&analysis.regions, region.series).series_length)
    put(cursor, region_at(&analysis.regions, repeated.series).series_length)
    put(cursor, magnitude(sums.size) if region.repeated else 0)
    put(cursor, share(sums.linked, sums.size) if region.repeated else 0)
    put(cursor, magnitude(index - repeated.blocks.start) if region.repeated else 255)
    put(cursor, sums.headings if region.repeated else 255)
    put(cursor, magnitude(region.blocks.end - region.blocks.start))
    for _ in range(ANCESTORS):
        region = region_at(&analysis.regions, region.wider)
        sums = sums_of(&analysis.blocks, region.blocks.start, region.blocks.end)
        count = max(region.blocks.end - region.blocks.start, 1)
        put(cursor, share(sums.size, page.size))
        put(cursor, share(sums.prose, page.prose))
        put(cursor, share(sums.linked, sums.size))
        put(cursor, magnitude(sums.size // count))
        put(cursor, magnitude(count))
        put(cursor, share(index - region.blocks.start, count - 1))
        put(cursor, share(sums.headings, count))
        put(cursor, share(sums.prices, count))
    return 0


cdef int _find_landmarks(Analysis* analysis, Landmarks* landmarks) except -1:
    cdef Stack* blocks = &analysis.blocks
    cdef int index, which, rank, best = 0
    cdef Block* block
    cdef Region* region
    memset(landmarks, 0, sizeof(Landmarks))
    landmarks.page = sums_of(blocks, 0, count_of(blocks))
    landmarks.anchors = [-1, -1]
    landmarks.core = richest_region(analysis)
    for index in range(count_of(blocks)):
        block = block_at(blocks, index)
        # The headline is an <h1>, or the heading or line that repeats the most of the title.
        rank = block.in_title + (160 if block.kind == 1 else 40 if block.kind in (2, 3) else -60)
        if rank > max(best, 80):
            best, landmarks.anchors[0] = rank, index
        if block.in_summary > max(20, block_at(blocks, landmarks.anchors[1]).in_summary):
            landmarks.anchors[1] = index
        region = region_at(&analysis.regions, block.element)
        for which in range(7):
            landmarks.hinted[PAGE_HINTS[which]] += block.size if region.hints[PAGE_HINTS[which]] else 0
    for index in range(analysis.regions.count):
        region = region_at(&analysis.regions, index)
        for which in range(2 if region.blocks.end else 0):
            holds_anchor = not index or region.blocks.start <= landmarks.anchors[which] < region.blocks.end
            region.around[which] = index if holds_anchor else region_at(&analysis.regions, region.wider).around[which]
    return 0
