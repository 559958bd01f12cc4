# What only the second model is told about a block: how it lies among the blocks that the first one finds likely.
#
# Those stand in for the page in every share and total, so an unlikely line changes nothing far from it.
# Training reads the same rows, so run `make train` after a change.

cdef enum:
    # The first model's probabilities from which a block is likely content, and from which it is worth a second look.
    LIKELY = 51
    POSSIBLE = 10
    SETTLED = 10  # So near to 0 or to 255, the second model would change no choice.
    NEAR = 3  # Blocks.
    TYPE_STEP = 32
    CONTEXT_ANCESTORS = 3

# These are coarse, or the model would know a page by them and learn it by heart.
cdef struct PageContext:
    uint8_t types[<int>PAGE_TYPE_COUNT]
    uint8_t likely_under[8]
    uint8_t size, prices, linked, in_core

cdef struct PositionFeatures:
    uint8_t share_before, before, after, in_path, in_repeated, in_series, before_series
    uint8_t with_anchors[<int>ANCHOR_COUNT]

cdef struct ProbabilityFeatures:
    uint8_t own, of_heading, of_path

# What stands before a block, or after it.
cdef struct Neighbours:
    uint8_t size, linked, kind, ending, probability, near_probability, near_prose, near_linked, near_declared, in_parent

cdef struct BlockContext:
    PageContext page
    ProbabilityFeatures probabilities
    PositionFeatures position
    Neighbours before
    Neighbours after
    RegionContext ancestors[CONTEXT_ANCESTORS]

cdef struct Row:
    Features features
    BlockContext context


cdef inline Row* row_at(Analysis* page, int index) except NULL:
    return <Row*>records(&page.rows, index) + index


cdef inline bint is_open(Block* block, int margin) noexcept:
    """Whether its probability is at least this far from 0 and from 255."""
    return margin <= block.probability <= 255 - margin


cdef int find_likely(Analysis* page) except -1:
    """Note which blocks the first model finds likely. If there are none, its best ones count."""
    cdef int index, expected, best = 0
    cdef Block* block
    cdef Group* alike
    for index in range(block_count(page)):
        best = max(best, block_at(page, index).probability)
    page.likely = page.possible = Extent(block_count(page), 0)
    for index in range(block_count(page)):
        block, alike = block_at(page, index), group_at(page, block_at(page, index).same_path)
        block.first_probability, block.is_likely = block.probability, block.probability >= min(LIKELY, best // 2)
        expected = <int64_t>block.size * block.probability // 255
        block_at(page, index + 1).before.expected = block.before.expected + expected
        block_at(page, index + 1).before.likely = block.before.likely + block.size * block.is_likely
        alike.expected += expected
        alike.likely += block.size * block.is_likely
        if block.is_likely:
            page.likely = widened(page.likely, Extent(index, index + 1))
        if block.probability >= min(POSSIBLE, best // 2):
            page.possible = widened(page.possible, Extent(index, index + 1))
    return 0


cdef int describe_context(Analysis* page, PageFeatures* page_features, int margin) except -1:
    """Fill in the context of the possible blocks that are still open."""
    cdef PageContext of_page = _coarsen(page, page_features)
    cdef BlockContext* context
    cdef Region* region
    cdef int index, level
    _describe_likely_regions(page)
    for index in range(page.possible.start, page.possible.end):
        if not is_open(block_at(page, index), margin):
            continue
        context, region = &row_at(page, index).context, own_region(page, index)
        context.page = of_page
        _describe_position(page, index, &context.position)
        _describe_probabilities(page, block_at(page, index), &context.probabilities)
        _describe_neighbours(page, index, -1, &context.before)
        _describe_neighbours(page, index, 1, &context.after)
        for level in range(CONTEXT_ANCESTORS):
            region = region_at(page, region.parent)
            context.ancestors[level] = region.context
    return 0


cdef inline PageContext _coarsen(Analysis* page, PageFeatures* features) noexcept:
    cdef PageContext context
    cdef int index
    for index in range(<int>PAGE_TYPE_COUNT):
        context.types[index] = page.types[index] // TYPE_STEP
    for index in range(8):
        context.likely_under[index] = (features.likely_under[index] + 31) // 32
    context.size, context.prices = features.size // 4, features.prices // 8
    context.linked, context.in_core = features.linked // 32, features.in_core // 32
    return context


cdef int _describe_likely_regions(Analysis* page) except -1:
    cdef int likely = sums_in(page, page.likely).likely
    cdef Region* region
    cdef Sums sums
    for index in range(page.regions.count):
        region = region_at(page, index)
        sums = sums_in(page, within(region.blocks, page.likely))
        region.context.of_likely = share(sums.likely, likely)
        if length_of(region.blocks) > 1 and sums.lines:
            region.context = RegionContext(
                region.context.of_likely, share(sums.expected, sums.size), share(sums.linked, sums.size),
                magnitude(sums.size // sums.lines), magnitude(sums.lines), share(sums.headings, sums.lines),
                share(sums.prices, sums.lines))
    return 0


cdef inline int _describe_position(Analysis* page, int index, PositionFeatures* position) except -1:
    """Describe how much of the likely text is before a block, after it, and in the regions that it shares."""
    cdef Block* block = block_at(page, index)
    cdef Region* region = own_region(page, index)
    cdef Series* series = series_at(page, region.series)
    cdef int which, likely = sums_in(page, page.likely).likely
    position.share_before, position.before = share(block.before.likely, likely), magnitude(block.before.likely)
    position.after = magnitude(likely - block_at(page, index + 1).before.likely)
    position.in_path = share(group_at(page, block.same_path).likely, likely)
    position.in_repeated = region_at(page, region.repeated).context.of_likely
    position.in_series = share(sums_in(page, series.blocks).likely, likely)
    position.before_series = magnitude(block_at(page, series.blocks.start).before.likely)
    for which in range(<int>ANCHOR_COUNT):
        position.with_anchors[which] = region_at(page, region.around[which]).context.of_likely
    return 0


cdef inline int _describe_probabilities(Analysis* page, Block* block, ProbabilityFeatures* probabilities) except -1:
    cdef Group* alike = group_at(page, block.same_path)
    probabilities.own = block.first_probability
    probabilities.of_heading = block_at(page, block.heading).first_probability
    probabilities.of_path = share(alike.expected, alike.size)
    return 0


cdef inline int _describe_neighbours(Analysis* page, int index, int step, Neighbours* neighbours) except -1:
    """Describe the blocks before a block if `step` is -1, and those after it if 1."""
    cdef Extent side = Extent(page.likely.start, index) if step < 0 else Extent(index + 1, page.likely.end)
    cdef Block* other = block_at(page, index + step if holds(side, index + step) else -1)
    cdef Sums near = sums_in(page, within(Extent(index - NEAR, index + 1 + NEAR), side))
    cdef Extent parent = region_at(page, own_region(page, index).parent).blocks
    neighbours.size, neighbours.linked = magnitude(other.size), share(other.linked, other.size)
    neighbours.kind, neighbours.ending, neighbours.probability = other.kind, other.ending, other.first_probability
    neighbours.near_probability = share(near.expected, near.size)
    neighbours.near_prose, neighbours.near_linked = magnitude(near.prose), share(near.linked, near.size)
    neighbours.near_declared = share(near.declared, near.size)
    neighbours.in_parent = magnitude(sums_in(page, within(parent, side)).expected)
    return 0
