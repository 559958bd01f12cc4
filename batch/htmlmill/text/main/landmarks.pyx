"""Finds the page's headline and its core, and how each region lies to them.

Features measure from these and never from the page's ends, so what a site does to its menu or footer leaves them alone.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from htmlmill.text.core.bits cimport lowest_bit
from htmlmill.text.core.outline cimport TO_HOME
from htmlmill.text.main cimport regions
from htmlmill.text.main.analysis cimport all_blocks, block_of, own_region, region_of, sums_in
from htmlmill.text.main.blocks cimport LABEL_WORDS, Block, Sums, covers, holds, is_heading, is_link
from htmlmill.text.main.regions cimport Region, length_of
from htmlmill.text.main.scales cimport coarse, magnitude

from htmlmill.text.main import hints, phrases

cdef enum:
    # A headline's rank adds up from these and the shares of its words in the title, and of the title's in it.
    LEAST_RANK = 150
    H1_RANK = 170
    HEADING_RANK = 70
    NAMED_RANK = 40
    MISPLACED_RANK = -200
    LEAST_SUMMARY_WORDS = 3
    # A region's reach is SAME_REACH if it is as large as the core. One that holds the core is at most HOLDS_CORE.
    SAME_REACH = 110
    HOLDS_CORE = 200

cdef uint64_t NO_HEADLINE = hints.mask("nav", "footer", "logo", "consent", "trail", "overlay", "unseen", "comment")
cdef uint64_t NO_CORE = hints.mask(*hints.FURNITURE, "comment", "related", "overlay", "review")
cdef uint64_t TITLE = hints.mask("title")
cdef uint32_t BOX_LABELS = phrases.mask(*phrases.BOX_LABELS)


cdef int find_landmarks(Analysis* page) except -1:
    _find_anchors(page)
    _find_core(page)
    page.anchors[<int>regions.CORE] = region_of(page, page.core).blocks.start
    cdef int index, core_size = coarse(sums_in(page, region_of(page, page.core).blocks).size)
    for index in range(page.regions.count):
        _place(page, index, core_size)
    return 0


cdef int _find_anchors(Analysis* page) except -1:
    cdef int index, rank, best = LEAST_RANK, headline = -1, summary = -1
    cdef Block* block
    cdef uint64_t near
    for index in range(all_blocks(page).end):
        block = block_of(page, index)
        rank = (block.wording.of_title + block.wording.in_title * block.wording.of_title // 255) * 2 // 3
        rank += H1_RANK if block.kind == 1 else HEADING_RANK if is_heading(block) else 0
        if rank + NAMED_RANK > best:
            near = own_region(page, index).hints | block.inner_hints
            rank += NAMED_RANK if near & TITLE else 0
            near |= region_of(page, own_region(page, index).parent).hints
            rank += MISPLACED_RANK // 2 if near & NO_HEADLINE else 0
            rank += MISPLACED_RANK if block.target == TO_HOME and is_link(block) else 0
            rank += MISPLACED_RANK // 2 if not is_heading(block) and (is_link(block) or block.size > 150) else 0
            if rank > best:
                best, headline = rank, index
        if block.wording.in_summary > max(LEAST_SUMMARY_WORDS, block_of(page, summary).wording.in_summary):
            summary = index
    page.anchors[<int>regions.HEADLINE], page.anchors[<int>regions.SUMMARY] = headline, summary
    return 0


cdef int _find_core(Analysis* page) except -1:
    """Going up, a region must beat those in it by an eighth, or one more line anywhere could move the core."""
    cdef int64_t surplus, best = 0
    cdef int index, headline = page.anchors[<int>regions.HEADLINE]
    cdef Region* region
    cdef Sums sums
    for index in range(page.regions.count):
        region = region_of(page, index)
        region.near_hints = 0 if holds(region.blocks, headline) or not index else (
            region.hints | region_of(page, region.parent).near_hints)
    page.core = 0
    for index in range(page.regions.count - 1, -1, -1):
        region = region_of(page, index)
        sums = sums_in(page, region.blocks)
        surplus = (2 * <int64_t>sums.prose - sums.size) // (4 if region.near_hints & NO_CORE else 1)
        if surplus > best + (best // 8 if covers(region.blocks, region_of(page, page.core).blocks) else 0):
            best, page.core = surplus, index
    return 0


cdef inline int _place(Analysis* page, int index, int core_size) except -1:
    cdef Region* region = region_of(page, index)
    cdef Region* parent = region_of(page, region.parent)
    cdef Region* core = region_of(page, page.core)
    cdef Block* first = block_of(page, region.blocks.start)
    cdef bint holds_core = covers(region.blocks, core.blocks)
    cdef uint64_t own = region.hints
    cdef uint8_t reach = 0
    cdef int which
    for which in range(<int>regions.ANCHOR_COUNT):
        region.around[which] = index if (
            holds_core if which == regions.CORE else holds(region.blocks, page.anchors[which])
        ) else parent.around[which]
    if index:
        memcpy(region.reach, parent.reach, sizeof(region.reach))
    else:
        memset(region.reach, 0, sizeof(region.reach))
    region.all_hints = own | parent.all_hints
    region.near_hints = 0 if holds_core else own | parent.near_hints
    region.labels = parent.labels
    if not holds_core and length_of(region) > 1 and first.wording.words <= LABEL_WORDS:
        region.labels |= first.wording.phrases & BOX_LABELS
    if own:
        reach = HOLDS_CORE + min(core.depth - region.depth, 8) if holds_core else max(1, min(
            SAME_REACH + magnitude(sums_in(page, region.blocks).size) - core_size, HOLDS_CORE - 1))
    while own:
        region.reach[lowest_bit(own)] = reach
        own &= own - 1
    return 0
