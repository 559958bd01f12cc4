# Finds, by their build alone, the series of siblings that each are a post with its time, or a teaser for another page.

cdef enum EntryTrait:
    NUMBERED = 1  # It starts or ends with a short line that has a number,
    DATED = 2  # which reads as a time,
    SIGNED = 4  # and stands with what may be a name.
    TEASES = 8

cdef struct Series:
    Extent blocks
    int first_entry
    int entries
    int trait_counts[4]
    int traits  # Those of most of its entries.

cdef enum:
    # Blocks.
    OPENING_BLOCKS = 4
    CLOSING_BLOCKS = 3
    LONGEST_TEASER = 10
    # Sizes.
    LONGEST_NAME = 24
    LONGEST_BYLINE = 60
    LONGEST_BARE_TIME = 20
    SHORTEST_TITLE = 10
    LARGEST_TEASER = 600


cdef inline Series* series_at(Analysis* page, int index) except NULL:
    return <Series*>records(&page.series, index) + index


cdef inline Series* series_around(Analysis* page, int block) except NULL:
    """The nearest series that a block is in, or an empty one."""
    return series_at(page, own_region(page, block).series)


cdef int find_series(Analysis* page) except -1:
    cdef int index
    cdef Region* region
    restart(&page.series, sizeof(Series))
    push_zeroed(&page.series)
    for index in range(1, page.regions.count):
        region = region_at(page, index)
        if length_of(region.blocks) > 1 and (traits := _traits_of(page, region.blocks)):
            region.traits = traits
            _add_entry(page, index)
    for index in range(1, page.regions.count):
        region = region_at(page, index)
        if series_at(page, region.series).entries < 2:
            region.series = region_at(page, region.parent).series
    return 0


cdef int _add_entry(Analysis* page, int index) except -1:
    """Add a region to the series of the sibling before it, or start a new one."""
    cdef Region* region = region_at(page, index)
    cdef Region* parent = region_at(page, region.parent)
    cdef Series* series = series_at(page, parent.last_series)
    if not (series.entries and _continues(page, series, region)):
        parent.last_series, series = page.series.count, <Series*>push_zeroed(&page.series)
        series.first_entry, series.blocks.start = index, region.blocks.start
    region.series, series.blocks.end, series.traits = parent.last_series, region.blocks.end, 0
    series.entries += 1
    for bit in range(4):
        series.trait_counts[bit] += region.traits >> bit & 1
        series.traits |= (2 * series.trait_counts[bit] > series.entries) << bit
    return 0


cdef inline bint _continues(Analysis* page, Series* series, Region* region) except -1:
    """Whether a region is built like the first entry. Class names may be absent or differ in each, so none count."""
    cdef Region* entry = region_at(page, series.first_entry)
    cdef Block* first = block_at(page, entry.blocks.start)
    cdef Block* second = block_at(page, region.blocks.start)
    return entry.tag == region.tag and entry.traits & region.traits != 0 and first.kind == second.kind and (
        first.holder == second.holder and (first.size > LONGEST_BYLINE) <= (second.size > LONGEST_NAME)
        and region_at(page, first.region).tag == region_at(page, second.region).tag
        and sums_in(page, Extent(series.blocks.end, region.blocks.start)).size <= LONGEST_BYLINE)


cdef inline int _traits_of(Analysis* page, Extent entry) except -1:
    """The traits of a region, by its first and its last few blocks."""
    cdef int index = entry.start, traits = 0, size = sums_in(page, entry).size
    cdef bint may_tease = size <= LARGEST_TEASER and length_of(entry) <= LONGEST_TEASER
    cdef Block* block
    while index < entry.end:
        block = block_at(page, index)
        if may_tease and TO_NEIGHBOUR <= block.target <= TO_PATH and is_link(block) and block.lines == 1 and (
                block.size >= SHORTEST_TITLE and index < entry.start + OPENING_BLOCKS - 1
                or index == entry.end - 1 and is_heading(block_at(page, entry.start))):
            traits |= TEASES
        if block.digits and block.size <= LONGEST_SHORT_LINE and size - block.size > SHORTEST_TITLE:
            traits |= _traits_of_line(page, entry, index)
        index += 1
        if index == entry.start + OPENING_BLOCKS:
            index = max(index, entry.end - CLOSING_BLOCKS)
    return traits


cdef inline int _traits_of_line(Analysis* page, Extent entry, int index) except -1:
    """The traits that a short line with a number gives its entry."""
    cdef Block* block = block_at(page, index)
    cdef int traits = NUMBERED | DATED * block.has_time
    if block.kind >= LISTING_BLOCK or 0 < block.kind < 4 or not block.has_time and (
            block.size > 2 * LONGEST_BARE_TIME or block.ending >= ENDS_QUESTION or block.numbers & MONEY
            or is_title_like(block)):
        return 0
    if block.numbers & CLOCK and block.digits <= 4:  # A live blog's entries need no day.
        return traits
    if block.inner_hints & AUTHOR or block.size > LONGEST_BARE_TIME or 0 < block.linked < block.size or (
            block.stops > 2 and block.wording.words > 3  # As "Tom, 4.5.2024".
            or 0 < block.strong < block.size or block.symbols and block.size > 2 * block.digits
            or block.inner_hints & TIME and block.wording.words > 2
            or index > entry.start and may_be_name(block_at(page, index - 1))
            or index + 1 < entry.end and may_be_name(block_at(page, index + 1))):
        traits |= SIGNED
    return traits


cdef inline bint may_be_name(Block* block) noexcept:
    return 1 < block.size <= LONGEST_NAME and block.wording.words <= 4 and block.ending != ENDS_SENTENCE
