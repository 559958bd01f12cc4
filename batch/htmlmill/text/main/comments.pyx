"""Cuts readers' comments. They follow the text that they are about, however much longer they are."""

from libc.stdint cimport uint32_t, uint64_t

from htmlmill.text.core.outline cimport Extent
from htmlmill.text.main.analysis cimport (
    add_up_kept, all_blocks, block_of, headline_of, holds_anchor, own_labels, own_region, region_of, set_kept, sums_in,
)
from htmlmill.text.main.blocks cimport LISTING_BLOCK, Block, Sums, covers, is_heading
from htmlmill.text.main.regions cimport Region, length_of
from htmlmill.text.main.scales cimport under

from htmlmill.text.main import hints, phrases

cdef enum:
    # The size of the text that must come before comments.
    LEAST_TEXT = 300
    LEAST_ENTRY = 150
    MOST_DOUBTED = 50  # Percent.
    MOST_DIGITS = 3
    LONGEST_HEADING = 3  # Words.

cdef uint64_t COMMENTS = hints.mask("comment"), REVIEWS = hints.mask("review")
cdef uint64_t SIGNATURES = hints.mask("author", "time", "byline", "reply", "footer", "foot")
cdef uint64_t ENTRY = hints.mask("entry"), FORUM = hints.mask("forum", "comment", "reply")
cdef uint32_t COMMENT_LABEL = phrases.mask("comment"), REVIEW_LABEL = phrases.mask("review")


cdef int cut_comments(Analysis* page, Evidence needed, bint with_reviews) except -1:
    cdef uint64_t names = COMMENTS | (REVIEWS if with_reviews else 0)
    cdef uint32_t labels = COMMENT_LABEL | (REVIEW_LABEL if with_reviews else 0)
    cdef int index, start = _earliest_start(page, needed)
    cdef Region* region
    cdef Extent comments
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        if region.blocks.start < start or holds_anchor(page, region.blocks):
            continue
        if region.hints & names and _are_comments(page, region, names, needed) or (
                needed == NAMED and own_labels(page, region) & labels and _is_doubted(page, region.blocks)):
            set_kept(page, region.blocks, False)
            start = region.blocks.end
    start = _earliest_start(page, needed)
    for index in range(start, page.kept.end):
        if index >= start and needed != SIGNED and _heads_comments(page, index):
            comments = Extent(index, region_of(page, own_region(page, index).parent).blocks.end)
            if not holds_anchor(page, comments):
                set_kept(page, comments, False)
                start = comments.end
    return add_up_kept(page)


cdef int _earliest_start(Analysis* page, Evidence needed) except -1:
    """The block by which there has been enough text to comment on. Less will do if it is marked as a blog's entry."""
    cdef int index, text = 0, entry = 0
    cdef Block* block
    cdef uint64_t around
    for index in range(max(page.kept.start, headline_of(page) + 1), page.kept.end):
        block, around = block_of(page, index), own_region(page, index).all_hints
        if block.kept:
            text += block.size
            entry += block.size if around & ENTRY and not around & FORUM else 0
        if entry >= LEAST_ENTRY or text >= LEAST_TEXT and needed != UNDER_POST:
            return index + 1
    return all_blocks(page).end


cdef bint _are_comments(Analysis* page, Region* region, uint64_t names, Evidence needed) except -1:
    if block_of(page, region.blocks.start).kind >= LISTING_BLOCK and length_of(region) == 1:
        return False  # A comment in code.
    if region.inner_hints & names and region.inner_hints & SIGNATURES:
        return True
    # The text itself may be in a box such as "comments-open".
    return needed != SIGNED and (
        not covers(region.blocks, region_of(page, page.core).blocks) or region.inner_hints & names != 0
        or region_of(page, region.series).series_length > 1 or _is_doubted(page, region.blocks))


cdef bint _heads_comments(Analysis* page, int index) except -1:
    """A heading such as "12 comments", whose comments have no box of their own."""
    cdef Block* block = block_of(page, index)
    if not (is_heading(block) and 0 < block.digits <= MOST_DIGITS and block.wording.phrases & COMMENT_LABEL):
        return False
    return own_region(page, index).hints & COMMENTS != 0 or (
        block.wording.words <= LONGEST_HEADING and not block.stops and not block.linked)


cdef inline bint _is_doubted(Analysis* page, Extent blocks) except -1:
    cdef Sums sums = sums_in(page, blocks)
    return under(sums.believed, MOST_DOUBTED, sums.size)
