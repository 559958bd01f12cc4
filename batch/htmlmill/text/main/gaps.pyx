"""Keeps a container of kept text whole. A listing, a list of links or a label in it is content, though no prose."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from htmlmill.text.core.outline cimport Extent
from htmlmill.text.core.rules cimport TAG_COUNT, tag_id
from htmlmill.text.main.analysis cimport add_up_kept, block_of, region_of, sums_in
from htmlmill.text.main.blocks cimport (
    ENDS_COLON, ENDS_SENTENCE, IN_PARAGRAPH, LABEL_SIZE, LABEL_WORDS, LISTING_BLOCK, Block, Sums, is_heading, within,
)
from htmlmill.text.main.regions cimport Region, length_of
from htmlmill.text.main.scales cimport under

from htmlmill.text.main import hints, phrases

cdef enum Verdict:
    HAS_KEPT, FILLED, LEFT

cdef enum Form:
    OTHER, RUNNING_TEXT, ITEM

cdef enum:
    LEAST_KEPT = 60  # Percent of the rest of the container.
    LONGEST_PIECE = 3  # Blocks: a listing or a table, and its caption or buttons.
    # The belief, out of 255, that a gap needs: one that has a reason to stay, and any other between kept text.
    FAINT = 10
    FAIR = 110

cdef uint64_t CLUTTER = hints.mask(*hints.CLUTTER), NOTICE = hints.mask("notice")
cdef uint32_t ASIDES = phrases.mask(
    "advert", "related", "more", "share", "signup", "comment", "legal", "labels", "credit", "consent")
cdef uint8_t FORMS[TAG_COUNT]
FORMS[0] = RUNNING_TEXT
for name in b"p ul ol dl blockquote".split():
    FORMS[tag_id(name)] = RUNNING_TEXT
for name in b"li dt dd".split():
    FORMS[tag_id(name)] = ITEM


cdef int fill_gaps(Analysis* page) except -1:
    cdef int index, outer
    cdef Region* region
    region_of(page, 0).verdict = HAS_KEPT
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        outer = region_of(page, region.parent).verdict
        if outer == LEFT or sums_in(page, region.blocks).kept:
            region.verdict = outer
        elif region.hints & CLUTTER or outer == HAS_KEPT and not _belongs(page, region):
            region.verdict = LEFT
        else:
            region.verdict = FILLED
            if length_of(region) == 1 and not block_of(page, region.blocks.start).is_copy:
                block_of(page, region.blocks.start).kept = True
    return add_up_kept(page)


cdef bint _belongs(Analysis* page, Region* gap) except -1:
    """`gap` has no kept text, and its parent has."""
    cdef Block* first = block_of(page, gap.blocks.start)
    cdef Block* before = block_of(page, gap.blocks.start - 1)
    cdef Region* container = region_of(page, gap.parent)
    cdef Extent extent = within(container.blocks, page.kept)
    cdef Sums own = sums_in(page, gap.blocks), around = sums_in(page, extent)
    cdef bint is_between = around.kept > sums_in(page, Extent(extent.start, gap.blocks.start)).kept > 0
    cdef bint is_first = gap.blocks.start == container.blocks.start, is_line = length_of(gap) == 1
    cdef int64_t belief = 255 * <int64_t>own.believed // max(own.size, 1)
    if FORMS[gap.tag] == ITEM and _is_introduced(page, container):
        return True
    if _is_aside(first) or is_line and is_heading(first) or (
            under(around.kept, LEAST_KEPT, around.size - own.size * is_between)):
        return False
    if block_of(page, gap.blocks.end - 1).kind >= LISTING_BLOCK and length_of(gap) <= LONGEST_PIECE:
        return belief >= FAINT and (is_between or before.kept or block_of(page, gap.blocks.end).kept)
    if container.hints & NOTICE and is_first and is_line and first.size < LABEL_SIZE:  # Such as "Warning".
        return True
    if FORMS[gap.tag] == ITEM:
        return belief >= FAINT
    if FORMS[gap.tag] == RUNNING_TEXT or is_line and first.holder == IN_PARAGRAPH:
        if not is_first and _is_introduced(page, gap):
            return True
        return is_between and belief >= (FAINT if first.ending == ENDS_SENTENCE else FAIR)
    return is_between and belief >= FAIR


cdef inline bint _is_introduced(Analysis* page, Region* region) except -1:
    cdef Block* before = block_of(page, region.blocks.start - 1)
    return before.kept and before.ending == ENDS_COLON and not _is_aside(before)


cdef inline bint _is_aside(Block* block) noexcept:
    return (block.wording.phrases if block.wording.words <= LABEL_WORDS else block.wording.opening) & ASIDES != 0
