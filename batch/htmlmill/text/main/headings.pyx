"""Makes headings and terms agree with the text under them, so that nothing comes to stand under another's name."""

from libc.stdint cimport uint32_t, uint64_t

from htmlmill.text.core.outline cimport TO_HOME, Extent
from htmlmill.text.main.analysis cimport add_up_kept, all_blocks, block_of, headline_of, own_region, region_of, sums_in
from htmlmill.text.main.blocks cimport IN_TERM, LISTING_BLOCK, Block, is_heading, is_link
from htmlmill.text.main.regions cimport Region

from htmlmill.text.main import hints, phrases

cdef enum:
    TERM_LEVEL = LISTING_BLOCK
    # A heading's wrapper may hold a date or a byline too. With more than this, it is the heading's section.
    SMALLEST_SECTION = 40
    MOST_WRAPPERS = 4
    FARTHEST_TEXT = 3  # Blocks from its heading.
    SURE = 180  # A heading that is believed this much stays without any text.

cdef uint64_t CLUTTER = hints.mask(*hints.CLUTTER)
cdef uint32_t ASIDES = phrases.mask("advert", "related", "share", "signup", "comment", "labels")


cdef int keep_headline(Analysis* page) except -1:
    """The site's name is often a heading too. It stands above the headline, and links to the home page."""
    cdef Block* block
    for index in range(headline_of(page) if is_heading(block_of(page, headline_of(page))) else 0):
        block = block_of(page, index)
        block.kept &= not (is_heading(block) and is_link(block) and block.target == TO_HOME)
    block_of(page, headline_of(page)).kept |= is_heading(block_of(page, headline_of(page)))
    return add_up_kept(page)


cdef int keep_headings(Analysis* page) except -1:
    """Those of kept text."""
    return _match(page, True)


cdef int cut_bare_headings(Analysis* page) except -1:
    """Those whose text was cut, where another's follows."""
    return _match(page, False)


cdef int _match(Analysis* page, bint adds) except -1:
    cdef int index, level, lower, count = all_blocks(page).end
    cdef int next_kept = count
    cdef int ends[TERM_LEVEL + 1]  # Where the next heading of each level or a higher one stands.
    cdef Block* block
    for level in range(TERM_LEVEL + 1):
        ends[level] = count
    for index in range(count - 1, -1, -1):
        block = block_of(page, index)
        level = _level(block)
        if level and block.kept != adds:
            if next_kept < min(ends[level], _section_of(page, index).blocks.end):
                block.kept = block.kept or not _is_aside(page, index, next_kept)
            elif block.kept and next_kept < count and not is_link(block):
                block.kept = _level(block_of(page, next_kept)) > 0 or block.belief >= SURE
        if level:
            for lower in range(level, TERM_LEVEL + 1):
                ends[lower] = index
            # Terms in a row share one description, so each goes as the next one does.
            ends[TERM_LEVEL] += level == TERM_LEVEL and _level(block_of(page, index - 1)) == TERM_LEVEL
        if block.kept:
            next_kept = index
    return add_up_kept(page)


cdef inline int _level(Block* block) noexcept:
    return block.kind if is_heading(block) else TERM_LEVEL if block.holder == IN_TERM else 0


cdef Region* _section_of(Analysis* page, int heading) except NULL:
    cdef Region* region = own_region(page, heading)
    for _ in range(MOST_WRAPPERS):
        region = region_of(page, region.parent)
        if sums_in(page, Extent(heading + 1, region.blocks.end)).size >= SMALLEST_SECTION:
            break
    return region


cdef bint _is_aside(Analysis* page, int heading, int text) except -1:
    """Whether the heading belongs to something that was cut, and not to this text."""
    if own_region(page, heading).near_hints & ~own_region(page, text).all_hints & CLUTTER:
        return True
    return text > heading + 1 and (
        block_of(page, heading).wording.phrases & ASIDES != 0 or text > heading + FARTHEST_TEXT
        or heading < headline_of(page))
