"""Questions about a page as a whole: which blocks are alike, and where its prose is."""

from libc.stdint cimport int64_t

from htmlmill.text.core.buffer cimport at, push_zeroed, restart
from htmlmill.text.main.blocks cimport Block, Sums, block_at, count_of, sums_of
from htmlmill.text.main.regions cimport Region, region_at

cdef enum:
    # After so many tries, a key shares another's tally. That costs a little accuracy, never time.
    LONGEST_PROBE = 16


cdef int tally_blocks(Analysis* analysis) except -1:
    cdef int index, count = count_of(&analysis.blocks)
    restart(&analysis.tallies, sizeof(Tally))
    for _ in range(4 * count):
        push_zeroed(&analysis.tallies)
    for index in range(count):
        _count(same_text(analysis, index), block_at(&analysis.blocks, index), index)
        _count(same_path(analysis, index), block_at(&analysis.blocks, index), index)
    return 0


cdef inline void _count(Tally* tally, Block* block, int index) noexcept:
    if not tally.count:
        tally.first = index
    tally.count += 1
    tally.size += block.size
    tally.linked += block.linked


cdef Tally* same_text(Analysis* analysis, int index) except NULL:
    return _tally(analysis, 2 * block_at(&analysis.blocks, index).fingerprint)


cdef Tally* same_path(Analysis* analysis, int index) except NULL:
    return _tally(analysis, 2 * region_at(&analysis.regions, block_at(&analysis.blocks, index).element).path + 1)


cdef Tally* _tally(Analysis* analysis, uint32_t key) except NULL:
    cdef int slot = <int64_t><uint32_t>(key * 0x9E3779B1U) * analysis.tallies.count >> 32
    cdef Tally* tally = NULL
    for _ in range(LONGEST_PROBE):
        tally = <Tally*>at(&analysis.tallies, slot)
        if not tally.count:
            tally.key = key
        if tally.key == key:
            break
        slot = slot + 1 if slot + 1 < analysis.tallies.count else 0
    return tally


cdef Extent richest_region(Analysis* analysis) except *:
    """The blocks of the element in which prose most outweighs the rest."""
    cdef Extent richest = Extent(0, count_of(&analysis.blocks))
    cdef int64_t surplus, best = 0
    cdef Region* region
    cdef Sums sums
    for index in range(analysis.regions.count):
        region = region_at(&analysis.regions, index)
        if region.blocks.end:
            sums = sums_of(&analysis.blocks, region.blocks.start, region.blocks.end)
            surplus = 2 * <int64_t>sums.prose - sums.size
            if surplus > best:
                best, richest = surplus, region.blocks
    return richest
