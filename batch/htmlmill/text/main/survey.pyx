"""Questions about a page as a whole: which blocks are alike, and where its prose is."""

from libc.stdint cimport int64_t

from htmlmill.text.core.buffer cimport at, push_zeroed, restart
from htmlmill.text.main.blocks cimport Block, Sums, block_at, count_of, sums_of
from htmlmill.text.main.regions cimport Region, region_at

cdef enum:
    # After so many tries, a key shares another's tally. That costs a little accuracy, never time.
    LONGEST_PROBE = 16


cdef int tally_blocks(Survey* survey) except -1:
    cdef int index, count = count_of(&survey.blocks)
    restart(&survey.tallies, sizeof(Tally))
    for _ in range(4 * count):
        push_zeroed(&survey.tallies)
    for index in range(count):
        _count(same_text(survey, index), block_at(&survey.blocks, index), index)
        _count(same_path(survey, index), block_at(&survey.blocks, index), index)
    return 0


cdef inline void _count(Tally* tally, Block* block, int index) noexcept:
    if not tally.count:
        tally.first = index
    tally.count += 1
    tally.size += block.size
    tally.linked += block.linked


cdef Tally* same_text(Survey* survey, int index) except NULL:
    return _tally(survey, 2 * block_at(&survey.blocks, index).fingerprint)


cdef Tally* same_path(Survey* survey, int index) except NULL:
    return _tally(survey, 2 * region_at(&survey.regions, block_at(&survey.blocks, index).element).path + 1)


cdef Tally* _tally(Survey* survey, uint32_t key) except NULL:
    cdef int slot = <int64_t><uint32_t>(key * 0x9E3779B1U) * survey.tallies.count >> 32
    cdef Tally* tally = NULL
    for _ in range(LONGEST_PROBE):
        tally = <Tally*>at(&survey.tallies, slot)
        if not tally.count:
            tally.key = key
        if tally.key == key:
            break
        slot = slot + 1 if slot + 1 < survey.tallies.count else 0
    return tally


cdef Extent richest_region(Survey* survey) except *:
    """The blocks of the element in which prose most outweighs the rest."""
    cdef Extent richest = Extent(0, count_of(&survey.blocks))
    cdef int64_t surplus, best = 0
    cdef Region* region
    cdef Sums sums
    for index in range(survey.regions.count):
        region = region_at(&survey.regions, index)
        if region.blocks.end:
            sums = sums_of(&survey.blocks, region.blocks.start, region.blocks.end)
            surplus = 2 * <int64_t>sums.prose - sums.size
            if surplus > best:
                best, richest = surplus, region.blocks
    return richest
