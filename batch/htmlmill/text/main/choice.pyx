"""Turns the model's beliefs into a choice. It judges blocks one by one, so rules then mend what that would tear."""

from libc.stdint cimport int64_t
from libc.string cimport memset

from htmlmill.text.core.buffer cimport Stack
from htmlmill.text.main.analysis cimport Tally, same_text
from htmlmill.text.main.blocks cimport LINE_BLOCK, LISTING_BLOCK, Block, Sums, block_at, count_of, is_heading, sums_of
from htmlmill.text.main.regions cimport Region, clutter_count, furniture_count, region_at

cdef enum:
    # The model has seen few pages this small, and on them a dropped line costs much and a kept one little.
    SHORT_PAGE = 600
    # Shorter lines repeat by design. Longer ones repeat as a teaser, a quoted post or a copy for small screens.
    SHORTEST_COPY = 60
    # How far up a block's container is looked for.
    MOST_WRAPPERS = 3


cdef int choose_blocks(Analysis* analysis) except -1:
    cdef Stack* blocks = &analysis.blocks
    cdef bint is_short = sums_of(blocks, 0, count_of(blocks)).size < SHORT_PAGE
    cdef int index, kept = 0
    cdef Block* block
    if not is_short:
        _believe_one_copy(analysis)
    cdef int threshold = _best_threshold(blocks)
    for index in range(blocks.count):
        block = block_at(blocks, index)
        block.kept = block.size and (block.belief >= threshold or is_short and not (
            2 * block.linked > block.size or _has_hint(region_at(&analysis.regions, block.element), furniture_count())))
        block.before.kept = kept
        kept += block.size * block.kept
    for index in range(count_of(blocks) - 1, -1, -1):  # Backwards, because a heading follows what is under it.
        block = block_at(blocks, index)
        if not block.kept and (is_heading(block) or block.is_term):
            block.kept = _heads_content(analysis, index)
        elif not block.kept:
            block.kept = _is_embedded(analysis, block)
    return 0


cdef int _believe_one_copy(Analysis* analysis) except -1:
    """Of equal paragraphs, the most believed one gets the belief of them all."""
    cdef Block* block
    cdef Block* best
    cdef Tally* copies
    cdef int belief
    for index in range(count_of(&analysis.blocks)):
        block, copies = block_at(&analysis.blocks, index), same_text(analysis, index)
        best = block_at(&analysis.blocks, copies.first)
        if best == block or block.kind != LINE_BLOCK or block.size < SHORTEST_COPY or not (
                best.size == block.size and best.fingerprint == block.fingerprint):
            continue
        # Under a term or in a list, as in an API's reference, the same words describe different things.
        if not block.in_list:
            belief = min(255, best.belief + block.belief)
            if block.belief > best.belief:
                copies.first, best, block = index, block, best
            best.belief, block.belief = belief, 0
    return 0


cdef int _best_threshold(Stack* blocks) except -1:
    """The belief from which keeping blocks gives the best expected F1. It always keeps the most believed one."""
    cdef int64_t sizes[256]
    cdef int64_t score, believed = 0, size = 0, found = 0, best = -1
    cdef int belief, threshold = 0
    cdef Block* block
    memset(sizes, 0, sizeof(sizes))
    for index in range(count_of(blocks)):
        block = block_at(blocks, index)
        sizes[block.belief] += block.size
        believed += <int64_t>block.size * block.belief
    for belief in range(255, -1, -1):
        if sizes[belief]:
            size += 255 * sizes[belief]
            found += belief * sizes[belief]
            score = (found << 20) // (size + believed)
            if score >= best:
                best, threshold = score, belief
    return threshold


cdef bint _heads_content(Analysis* analysis, int index) except -1:
    cdef Block* heading = block_at(&analysis.blocks, index)
    cdef Block* below = block_at(&analysis.blocks, index + 1)
    if index == analysis.headline and heading.kind == 1 and not heading.linked:
        return True
    return below.kept and not (is_heading(below) and below.kind < heading.kind) and not _has_clutter_of_its_own(
        region_at(&analysis.regions, heading.element), region_at(&analysis.regions, below.element))


cdef bint _is_embedded(Analysis* analysis, Block* block) except -1:
    """Whether it is a listing, table, formula or list item in a container whose other text is mostly kept."""
    cdef Region* own = region_at(&analysis.regions, block.element)
    cdef Region* container = own
    cdef Sums sums
    cdef bint is_piece = block.kind >= LISTING_BLOCK
    if not (is_piece or block.in_list):
        return False
    for _ in range(MOST_WRAPPERS if is_piece else 1):
        container = region_at(&analysis.regions, container.wider)
        sums = sums_of(&analysis.blocks, container.blocks.start, container.blocks.end)
        if sums.kept:
            return 2 * sums.kept > sums.size - block.size and not _has_clutter_of_its_own(own, container)
    return False


cdef bint _has_hint(Region* region, int count) noexcept:
    for hint in range(count):
        if region.hints[hint]:
            return True
    return False


cdef bint _has_clutter_of_its_own(Region* region, Region* other) noexcept:
    for hint in range(clutter_count()):
        if region.hints[hint] and region.hints[hint] != other.hints[hint]:
            return True
    return False
