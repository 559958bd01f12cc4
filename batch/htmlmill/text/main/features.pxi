# What both models are told about a block: its text, the regions close around it, and where the landmarks are.
#
# Nothing here depends on the page's size or its ends. Training reads the same rows, so run `make train` after a change.

cdef enum:
    ANCESTORS = 3
    MOST_PHRASES = 24
    MOST_LABELS = 6
    # Sizes.
    LARGEST_PITCH = 800
    LONGEST_CALL = 50

cdef enum Call:
    NO_CALL, CALLS_TO_CLICK, CALLS_TO_SIGN_UP

cdef struct TextFeatures:
    uint8_t size, lines, line_size, linked, strong, emphasised, code, digits, symbols, stops, ending, kind, holder
    uint8_t links, fragment_links, target, in_title, of_title, in_summary, in_schema, price, has_time, follows_image
    uint8_t times_before, times_after, copies, is_later_copy, names_heading, siblings, images, ending_before

cdef struct PathFeatures:
    uint8_t lines, size, line_size, linked, sentences, stretches

cdef struct CoreFeatures:
    uint8_t size, lines, prose, closings, levels_up, levels_down

# How far a block is from an anchor, in what lies between them, and in levels up to their common region and down again.
cdef struct Distance:
    uint8_t lines, prose, headings, top_headings, closings, levels_up, levels_down

cdef struct HeadingFeatures:
    uint8_t level, size, linked, ending, is_closing, lists_facts, of_title, alike, lines_since, prose_since

cdef struct RepeatedFeatures:
    uint8_t count, starts_with_link
    RegionFeatures region

cdef struct SeriesFeatures:
    uint8_t entries, signature, teases, entry_size, headings, holds_anchor, prose_before

cdef struct Features:
    uint8_t hints[MOST_HINTS]
    uint8_t phrases[MOST_PHRASES]
    uint8_t labels[MOST_LABELS]
    TextFeatures text
    PathFeatures path
    CoreFeatures core
    Distance headline
    Distance summary
    HeadingFeatures heading
    RepeatedFeatures repeated
    SeriesFeatures series
    RegionFeatures ancestors[ANCESTORS]

cdef uint32_t SIGNUP_CALL = phrase_mask("signup"), FACTS_LABELS = phrase_mask("facts", "faq")
cdef uint64_t TELLING_INSIDE = hint_mask(
    "time", "author", "labels", "price", "share", "control", "comment", "paging", "byline", "caption", "related")

if len(boilerplate.PHRASES) > MOST_PHRASES or BOX_LABELS >= 1 << MOST_LABELS:
    raise OverflowError("boilerplate.py has more kinds of phrase than there are features for them")


cdef int describe_regions(Analysis* page) except -1:
    """Describe those that may be a block's ancestor. The ones around the core keep their zeros."""
    cdef Extent core = region_at(page, page.core).blocks
    cdef Region* region
    cdef Sums sums
    for index in range(page.regions.count):
        region = region_at(page, index)
        if length_of(region.blocks) > 1 and not encloses(region.blocks, core):
            sums = sums_in(page, region.blocks)
            region.features = RegionFeatures(
                magnitude(sums.prose), share(sums.linked, sums.size), magnitude(sums.size // sums.lines),
                magnitude(sums.lines), share(region.images, sums.lines), capped(region.inputs), capped(sums.headings),
                capped(sums.prices), share(sums.declared, sums.size), _closing_call(page, region.blocks))
    return 0


cdef inline int _closing_call(Analysis* page, Extent box) except -1:
    """The strongest `Call` with which a small box ends."""
    cdef Block* block
    cdef int call = NO_CALL
    if sums_in(page, box).size > LARGEST_PITCH:
        return NO_CALL
    for index in range(max(box.start + 1, box.end - 2), box.end):
        block = block_at(page, index)
        if block.size > LONGEST_CALL or block.lines > 1 or not (block.links or block.holder == IN_BUTTON):
            continue
        if block.wording.phrases & SIGNUP_CALL:
            return CALLS_TO_SIGN_UP
        if block.holder == IN_BUTTON or index + 1 == box.end and not block.has_time and block.linked + 3 > block.size:
            call = CALLS_TO_CLICK
    return call


cdef inline int describe_block(Analysis* page, int index, Features* row) except -1:
    """Fill in a row of zeros."""
    cdef Region* region = own_region(page, index)
    cdef int level
    _describe_names(block_at(page, index), region, row)
    _describe_text(page, index, &row.text)
    _describe_path(group_at(page, block_at(page, index).same_path), &row.path)
    _describe_core(page, index, &row.core)
    _describe_distance(page, index, HEADLINE, &row.headline)
    _describe_distance(page, index, SUMMARY, &row.summary)
    _describe_heading(page, index, &row.heading)
    _describe_repeated(page, index, &row.repeated)
    _describe_series(page, series_at(page, region.series), &row.series)
    for level in range(ANCESTORS):
        region = region_at(page, region.parent)
        row.ancestors[level] = region.features
    return 0


cdef inline void _describe_names(Block* block, Region* region, Features* row) noexcept:
    cdef uint64_t bits = block.inner_hints & TELLING_INSIDE
    cdef int label
    memcpy(row.hints, region.strengths, sizeof(row.hints))
    while bits:
        row.hints[lowest_bit(bits)] = 255
        bits &= bits - 1
    bits = block.wording.phrases
    while bits:  # A phrase says more in a short line, and at its start.
        row.phrases[lowest_bit(bits)] = 32 - block.wording.words + 8 * (block.wording.opening >> lowest_bit(bits) & 1)
        bits &= bits - 1
    for label in range(MOST_LABELS):
        row.labels[label] = region.labels >> label & 1


cdef inline int _describe_text(Analysis* page, int index, TextFeatures* text) except -1:
    cdef Block* block = block_at(page, index)
    cdef Region* region = own_region(page, index)
    cdef Group* copies = group_at(page, block.same_text)
    text.size, text.lines = magnitude(block.size), magnitude(block.lines)
    text.line_size = magnitude(block.size // block.lines)
    text.linked = share(block.linked, block.size)
    text.strong = share(block.strong, block.size)
    text.emphasised = share(block.emphasised, block.size)
    text.code = share(block.code, block.size)
    text.digits = share(block.digits, block.size)
    text.symbols = share(4 * <int64_t>block.symbols, block.size)
    text.stops = share(4 * <int64_t>block.stops, block.size)
    text.ending, text.ending_before = block.ending, block_at(page, index - 1).ending
    text.kind, text.holder, text.follows_image = block.kind, block.holder, block.follows_image
    text.links, text.target = capped(block.links), block.target
    text.fragment_links = share(block.fragment_links, block.links)
    text.in_title, text.of_title = block.wording.in_title, block.wording.of_title
    text.in_summary, text.in_schema = block.wording.in_summary, block.wording.in_schema
    text.price = is_price(block) + 2 * (block.numbers & DECLARED_PRICE != 0)
    text.has_time = block.has_time
    text.times_before = block_at(page, index - 1).has_time + block_at(page, index - 2).has_time
    text.times_after = block_at(page, index + 1).has_time + block_at(page, index + 2).has_time
    text.copies, text.is_later_copy = capped(copies.count), index > copies.first
    text.names_heading = copies.headings > is_heading(block)
    text.siblings, text.images = capped(region_at(page, region.first_alike).alike_count), capped(region.images)
    return 0


cdef inline void _describe_path(Group* alike, PathFeatures* path) noexcept:
    path.lines, path.size = magnitude(alike.lines), magnitude(alike.size)
    path.line_size = magnitude(alike.size // alike.lines)
    path.linked = share(alike.linked, alike.size)
    path.sentences = share(alike.sentences, alike.count)
    path.stretches = share(alike.stretches, alike.count)


cdef inline int _describe_core(Analysis* page, int index, CoreFeatures* features) except -1:
    cdef Region* region = own_region(page, index)
    cdef Region* core = region_at(page, page.core)
    cdef Region* common = region_at(page, region.around[<int>CORE])
    cdef Sums* here = &block_at(page, index).before
    cdef Sums* there = &block_at(page, max(core.blocks.start, min(index, core.blocks.end))).before
    features.size = magnitude(sums_in(page, core.blocks).prose) // 8
    features.lines = signed_magnitude(here.lines - there.lines + (index >= core.blocks.end))
    features.prose = signed_magnitude(here.prose - there.prose)
    features.closings = signed_magnitude(here.closings - there.closings)
    features.levels_up, features.levels_down = capped(region.depth - common.depth), capped(core.depth - common.depth)
    return 0


cdef inline int _describe_distance(Analysis* page, int index, Anchor which, Distance* distance) except -1:
    cdef int anchor = page.anchors[<int>which]
    if anchor < 0:
        return 0
    cdef Region* common = region_at(page, own_region(page, index).around[<int>which])
    cdef Sums* here = &block_at(page, index + 1).before
    cdef Sums* there = &block_at(page, anchor + 1).before
    distance.lines = signed_magnitude(block_at(page, index).before.lines - block_at(page, anchor).before.lines)
    distance.prose = signed_magnitude(block_at(page, index).before.prose - block_at(page, anchor).before.prose)
    distance.headings = signed_magnitude(here.headings - there.headings)
    distance.top_headings = signed_magnitude(here.top_headings - there.top_headings)
    distance.closings = signed_magnitude(here.closings - there.closings)
    distance.levels_up = capped(1 + own_region(page, index).depth - common.depth)
    distance.levels_down = capped(1 + own_region(page, anchor).depth - common.depth)
    return 0


cdef inline int _describe_heading(Analysis* page, int index, HeadingFeatures* features) except -1:
    """Describe the last heading at or before a block."""
    cdef Block* block = block_at(page, index)
    if block.heading < 0:
        return 0
    cdef Block* heading = block_at(page, block.heading)
    features.level, features.size, features.ending = heading.kind, magnitude(heading.size), heading.ending
    features.linked = share(heading.linked, heading.size)
    features.is_closing = sums_in(page, Extent(block.heading, block.heading + 1)).closings
    features.lists_facts = heading.wording.phrases & FACTS_LABELS != 0
    features.of_title = heading.wording.of_title
    features.alike = magnitude(group_at(page, heading.same_path).count)
    features.lines_since = magnitude(block.before.lines - heading.before.lines)
    features.prose_since = magnitude(block.before.prose - heading.before.prose)
    return 0


cdef inline int _describe_repeated(Analysis* page, int index, RepeatedFeatures* features) except -1:
    """Describe the nearest region around a block that has like-named siblings."""
    cdef Region* repeated = region_at(page, own_region(page, index).repeated)
    if not repeated.features.lines:
        return 0
    features.count = capped(region_at(page, repeated.first_alike).alike_count)
    features.starts_with_link = 1 + is_link(block_at(page, repeated.blocks.start))
    features.region = repeated.features
    return 0


cdef inline int _describe_series(Analysis* page, Series* series, SeriesFeatures* features) except -1:
    if not series.entries:
        return 0
    cdef Sums sums = sums_in(page, series.blocks)
    features.entries, features.entry_size = magnitude(series.entries), magnitude(sums.size // series.entries)
    features.signature, features.teases = count_bits(series.traits & ~TEASES), series.traits & TEASES
    features.headings = share(sums.headings, 2 * series.entries)
    features.holds_anchor = 1 + holds_anchor(page, series.blocks)
    features.prose_before = 1 + magnitude(sums_in(page, Extent(headline_of(page), series.blocks.start)).prose)
    return 0
