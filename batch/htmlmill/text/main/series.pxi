# Finds, by their build alone, the series of siblings that each are a post with its time, or a teaser for another page.

cdef enum EntryTrait:
    NUMBERED = 1  # It starts or ends with a short line that has a number,
    DATED = 2  # which reads as a time,
    SIGNED_BY_NAME = 4  # and stands with what may be a name.
    TEASES = 8

cdef enum:
    OPENING_BLOCKS = 4
    CLOSING_BLOCKS = 3
    LONGEST_TEASER = 10  # Blocks.
    # Sizes.
    LONGEST_NAME = 24
    LONGEST_LINE = 60
    LONGEST_BARE_TIME = 20
    SHORTEST_TITLE = 10
    LARGEST_TEASER = 600


cdef int find_series(Analysis* page) except -1:
    cdef int index
    cdef Region* region
    cdef Region* first
    cdef Region* parent
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        region.traits = _traits_of(page, region) if length_of(region) > 1 else 0
        if not region.traits:
            continue
        parent = region_of(page, region.parent)
        if not (parent.last_series and _are_alike(page, region_of(page, parent.last_series), region)):
            parent.last_series = index
        region.first_entry, first = parent.last_series, region_of(page, parent.last_series)
        first.entries.start, first.entries.end = first.blocks.start, region.blocks.end
        first.entry_count += 1
        for bit in range(4):
            first.trait_counts[bit] += region.traits >> bit & 1
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        if region.entry_count:  # A series has the traits of most of its entries.
            region.traits = 0
            for bit in range(4):
                region.traits |= (2 * region.trait_counts[bit] > region.entry_count) << bit
        if region_of(page, region.first_entry).entry_count < 2:
            region.first_entry = region_of(page, region.parent).first_entry
    return 0


cdef inline Region* series_of(Analysis* page, int block) except NULL:
    """The first entry of the nearest series around it, or the page, which has no entries."""
    return region_of(page, own_region(page, block).first_entry)


cdef inline bint _are_alike(Analysis* page, Region* one, Region* other) except -1:
    """Class names may be absent or differ in each, so they do not count."""
    cdef Block* first = block_of(page, one.blocks.start)
    cdef Block* second = block_of(page, other.blocks.start)
    return one.tag == other.tag and one.traits & other.traits != 0 and first.kind == second.kind and (
        first.holder == second.holder and (first.size > LONGEST_LINE) <= (second.size > LONGEST_NAME)
        and region_of(page, first.region).tag == region_of(page, second.region).tag
        and sums_in(page, Extent(one.entries.end, other.blocks.start)).size <= LONGEST_LINE)


cdef int _traits_of(Analysis* page, Region* region) except -1:
    cdef int index, traits = 0, start = region.blocks.start, end = region.blocks.end
    cdef int size = sums_in(page, region.blocks).size
    cdef bint may_tease = size <= LARGEST_TEASER and length_of(region) <= LONGEST_TEASER
    cdef Block* block
    index = start
    while index < end:
        block = block_of(page, index)
        if may_tease and TO_NEIGHBOUR <= block.target <= TO_PATH and is_link(block) and (
                block.size >= SHORTEST_TITLE and index < start + OPENING_BLOCKS - 1
                or index == end - 1 and is_heading(block_of(page, start))):
            traits |= TEASES
        if block.digits and block.size <= 2 * LONGEST_LINE and size - block.size > SHORTEST_TITLE:
            traits |= _traits_of_line(page, region, index)
        index = max(index + 1, end - CLOSING_BLOCKS) if index == start + OPENING_BLOCKS - 1 else index + 1
    return traits


cdef inline int _traits_of_line(Analysis* page, Region* entry, int index) except -1:
    cdef Block* block = block_of(page, index)
    cdef int traits = NUMBERED | DATED * block.has_time
    if block.kind >= LISTING_BLOCK or 0 < block.kind < 4 or not block.has_time and (
            block.size > 2 * LONGEST_BARE_TIME or block.ending >= ENDS_QUESTION or block.prices
            or is_title_like(block)):
        return 0
    if block.numbers & CLOCK and block.digits <= 4:  # A live blog's entries need no day.
        return traits
    if block.inner_hints & AUTHOR or block.size > LONGEST_BARE_TIME or 0 < block.linked < block.size or (
            block.stops > 2 and block.wording.words > 3  # As "Tom, 4.5.2024".
            or 0 < block.strong < block.size or block.symbols and block.size > 2 * block.digits
            or block.inner_hints & TIME and block.wording.words > 2
            or index > entry.blocks.start and _may_be_name(block_of(page, index - 1))
            or index + 1 < entry.blocks.end and _may_be_name(block_of(page, index + 1))):
        traits |= SIGNED_BY_NAME
    return traits


cdef inline bint _may_be_name(Block* block) noexcept:
    return 1 < block.size <= LONGEST_NAME and block.wording.words <= 4 and block.ending != ENDS_SENTENCE
