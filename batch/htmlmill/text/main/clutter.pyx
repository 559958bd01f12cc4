"""Cuts whole what the page itself marks as clutter, although some of its blocks read like content."""

from libc.stdint cimport uint32_t, uint64_t

from htmlmill.text.core.outline cimport Extent
from htmlmill.text.main.analysis cimport (
    ARTICLE, LEAST_ARTICLE, add_up_kept, block_of, headline_of, holds_anchor, own_labels, region_of, set_kept, sums_in,
)
from htmlmill.text.main.blocks cimport IN_ITEM, IN_TERM, LINE_BLOCK, Sums, holds, is_link
from htmlmill.text.main.regions cimport Region
from htmlmill.text.main.scales cimport under

from htmlmill.text.main import hints, phrases

cdef enum:
    # Sizes.
    LARGEST_FORM = 600
    LARGEST_TEASER = 400
    LEAST_BESIDE_BOX = 200
    # Percentages of the kept text: the most that a box has, and the least that a plausible <main> has.
    SMALL_BOX = 20
    LARGEST_BOX = 40
    SMALLEST_MAIN = 70
    # Percentages of a box.
    LEAST_LINKED = 80
    MOST_DOUBTED = 80
    SURE = 200  # A belief, out of 255.

ctypedef bint (*Test)(Analysis* page, Region* region, Sums* own, int kept) except -1

cdef uint64_t SIGNUP = hints.mask("signup"), TEASERS = hints.mask("related"), TAGS = hints.mask("labels")
cdef uint64_t CONSENT = hints.mask("consent"), MAIN = hints.mask("main"), CONTENT = hints.mask("main", "article")
cdef uint64_t BOXES = hints.mask(
    "nav", "footer", "trail", "related", "share", "signup", "advert", "caption", "bio", "overlay")
cdef uint32_t BOX_LABELS = phrases.mask("related", "signup")
cdef uint32_t ADVERT = phrases.mask("advert"), RELATED = phrases.mask("related", "more")


cdef int cut_consent(Analysis* page) except -1:
    return _cut(page, _is_consent)


cdef int cut_evident_boxes(Analysis* page) except -1:
    """A name alone may be a section's subject, as "login" is in a manual. These boxes are also built as named."""
    return _cut(page, _is_evident_box)


cdef int cut_doubted_boxes(Analysis* page) except -1:
    return _cut(page, _is_doubted_box)


cdef int cut_stray_lines(Analysis* page) except -1:
    """Notices, and what lies outside a plausible <main> or articleBody, unless it follows the headline."""
    cdef int index, start = 0, end = page.kept.end, kept = sums_in(page, page.kept).kept
    cdef Region* region
    cdef Block* block
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        if region.hints & MAIN and not under(sums_in(page, region.blocks).kept, SMALLEST_MAIN, kept):
            start, end = min(region.blocks.start, headline_of(page)), region.blocks.end
    for index in range(page.kept.start, page.kept.end):
        block = block_of(page, index)
        if block.kept and kept > 2 * block.size and (
                is_notice(block) or block.belief < SURE and not start <= index < end):
            block.kept, kept = False, kept - block.size
    return add_up_kept(page)


cdef bint is_notice(Block* block) noexcept:
    """A line such as "Advertisement", or "Read also" and a link."""
    if block.kind != LINE_BLOCK or block.holder in (IN_ITEM, IN_TERM) or block.code:
        return False
    return block.wording.opening & ADVERT != 0 and block.wording.words <= 2 or (
        block.wording.opening & RELATED != 0 and is_link(block))


cdef int _cut(Analysis* page, Test is_box) except -1:
    """`kept` falls as boxes go, so that the last of the text is never taken for a small box."""
    cdef int index, cut_to = 0, kept = sums_in(page, page.kept).kept
    cdef Region* region
    cdef Sums own
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        if region.blocks.start < cut_to or not (region.hints or region.labels):
            continue
        own = sums_in(page, region.blocks)
        if own.kept and not holds(region.blocks, headline_of(page)) and is_box(page, region, &own, kept):
            set_kept(page, region.blocks, False)
            cut_to, kept = region.blocks.end, kept - own.kept
    return add_up_kept(page)


cdef bint _is_consent(Analysis* page, Region* region, Sums* own, int kept) except -1:
    """A recipe may be for cookies."""
    return region.hints & CONSENT != 0 and kept - own.kept >= LEAST_BESIDE_BOX and not (
        holds_anchor(page, region.blocks) or region_of(page, region.parent).all_hints & CONTENT)


cdef bint _is_evident_box(Analysis* page, Region* region, Sums* own, int kept) except -1:
    if holds_anchor(page, region.blocks):
        return False
    cdef bint is_small = under(own.kept, LARGEST_BOX, kept)
    if region.hints & TEASERS and own.teasers > 1 and own.size // own.teasers < LARGEST_TEASER:
        # An index page is all teasers, but they do not follow a text under a heading such as "Related".
        if own_labels(page, region) & RELATED:
            return is_small or sums_in(page, Extent(0, region.blocks.start)).kept >= LEAST_BESIDE_BOX
        return is_small and page.kinds[<int>ARTICLE] >= LEAST_ARTICLE
    return is_small and region.hints & SIGNUP != 0 and region.inputs > 0 and own.size < LARGEST_FORM


cdef bint _is_doubted_box(Analysis* page, Region* region, Sums* own, int kept) except -1:
    if region.hints & TAGS and not under(own.linked, LEAST_LINKED, own.size):
        return under(own.kept, SMALL_BOX, kept)
    if not (region.hints & BOXES or own_labels(page, region) & BOX_LABELS):
        return False
    return under(own.kept, LARGEST_BOX, kept) and under(own.believed, MOST_DOUBTED, own.size)
