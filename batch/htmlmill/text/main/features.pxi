# What both forests are told about a block: its text, the regions close around it, and where the landmarks are.
#
# Nothing here depends on the page's size or its ends. Training reads the same matrix, so run `make train` after a
# change. Every feature is one byte. All arithmetic is on integers, so that a page gives the same rows on any processor.

# Writes one block's features down its column of a zeroed matrix that has a row for each feature.
cdef struct Cursor:
    unsigned char* position
    Py_ssize_t stride
    unsigned char* end


cdef inline int put_at(Cursor* cursor, int row, int64_t value) except -1:
    if row * cursor.stride >= cursor.end - cursor.position:
        out_of_bounds(row)
    cursor.position[row * cursor.stride] = max(0, min(value, 255))
    return 0


cdef inline int skip(Cursor* cursor, int rows) except -1:
    cursor.position += rows * cursor.stride
    return 0


cdef inline int put(Cursor* cursor, int64_t value) except -1:
    put_at(cursor, 0, value)
    return skip(cursor, 1)


cdef inline int check_rows(Cursor* cursor, unsigned char* top, int rows) except -1:
    if cursor.position != top + rows * cursor.stride:
        raise AssertionError(f"{(cursor.position - top) // cursor.stride} features were written, not {rows}")
    return 0


cdef inline uint8_t magnitude(int64_t number) noexcept:
    """Eight steps for each doubling."""
    if number < 8:
        return max(number, 0)
    cdef int shift = 60 - leading_zeros(number)
    return min(8 * shift + (number >> shift), 255)


cdef inline uint8_t signed_magnitude(int64_t number) noexcept:
    return 128 + min(magnitude(number), 127) if number >= 0 else 128 - min(magnitude(-number), 127)


cdef inline uint8_t share(int64_t part, int64_t whole) noexcept:
    return min(255 * part // whole, 255) if whole > 0 else 0


cdef inline uint8_t coarse(int64_t number) noexcept:
    """One step for each doubling, on the scale of `magnitude`."""
    return magnitude(number) & ~7


cdef inline bint under(int64_t part, int percent, int64_t whole) noexcept:
    return 100 * part < percent * whole


cdef enum:
    ANCESTORS = 3
    FEATURES_BESIDES_WORDS = 97

# Labels take a row for each kind of phrase that can be one.
cdef int LABEL_ROWS[32]
for row, name in enumerate(furniture.BOX_LABELS):
    LABEL_ROWS[list(furniture.PHRASES).index(name)] = row
cdef int HINT_COUNT = len(names.HINTS), PHRASE_COUNT = len(furniture.PHRASES), LABEL_COUNT = len(furniture.BOX_LABELS)
cdef uint32_t FAQ_LABEL = phrase_mask("faq"), FACTS_LABEL = phrase_mask("facts")
cdef uint64_t TELLING_INSIDE = hint_mask(
    "time", "author", "labels", "price", "share", "control", "comment", "paging", "byline", "caption", "related")


cdef int local_feature_count() noexcept:
    return FEATURES_BESIDES_WORDS + HINT_COUNT + PHRASE_COUNT + LABEL_COUNT


cdef int describe_blocks(Analysis* page) except -1:
    cdef int index, core_prose = coarse(sums_in(page, region_of(page, page.core).blocks).prose)
    cdef Cursor cursor
    for index in range(page.window.start, page.window.end):
        cursor = Cursor(column_of(page, index), page.stride, page.matrix.data + page.matrix.size)
        put(&cursor, core_prose)
        _put_text(&cursor, page, index)
        _put_anchors(&cursor, page, index)
        _put_heading(&cursor, page, index)
        _put_ancestors(&cursor, page, index)
        _put_series(&cursor, page, index)
        _put_words(&cursor, block_of(page, index), own_region(page, index))
        check_rows(&cursor, column_of(page, index), local_feature_count())
    return 0


cdef inline int _put_text(Cursor* cursor, Analysis* page, int index) except -1:
    cdef Block* block = block_of(page, index)
    cdef Tally* copies = tally_at(page, block.same_text)
    cdef Tally* alike = tally_at(page, block.same_path)
    put(cursor, magnitude(block.size))
    put(cursor, share(block.linked, block.size))
    put(cursor, share(block.strong, block.size))
    put(cursor, share(block.emphasised, block.size))
    put(cursor, share(block.code, block.size))
    put(cursor, share(block.digits, block.size))
    put(cursor, share(4 * block.symbols, block.size))
    put(cursor, share(4 * block.stops, block.size))
    put(cursor, block.ending)
    put(cursor, block.kind)
    put(cursor, block.holder)
    put(cursor, block.has_colon)
    put(cursor, block.links)
    put(cursor, block.target)
    put(cursor, block.wording.in_title)
    put(cursor, block.wording.of_title)
    put(cursor, block.wording.in_summary)
    put(cursor, block.wording.in_declared_text)
    put(cursor, is_price(block) + 2 * (block.numbers & DECLARED_PRICE != 0))
    put(cursor, block.has_time)
    put(cursor, block_of(page, index - 1).has_time + block_of(page, index - 2).has_time)
    put(cursor, block_of(page, index + 1).has_time + block_of(page, index + 2).has_time)
    put(cursor, copies.count)
    put(cursor, index > copies.first)
    put(cursor, magnitude(alike.count))
    put(cursor, magnitude(alike.size))
    put(cursor, share(alike.sentences, alike.count))
    put(cursor, share(alike.cut_short, alike.count))
    put(cursor, share(alike.stretches, alike.count))
    put(cursor, block.follows_image)
    put(cursor, share(alike.linked, alike.size))
    return put(cursor, magnitude(alike.size // max(alike.count, 1)))


cdef inline int _put_anchors(Cursor* cursor, Analysis* page, int index) except -1:
    cdef Sums* here = &block_of(page, index).before
    cdef Region* region = own_region(page, index)
    cdef Region* core = region_of(page, page.core)
    cdef Region* common = region_of(page, region.around[<int>CORE])
    cdef Sums* there = &block_of(page, max(core.blocks.start, min(index, core.blocks.end))).before
    cdef int which, anchor
    put(cursor, signed_magnitude(min(index - core.blocks.start, max(0, index + 1 - core.blocks.end))))
    put(cursor, signed_magnitude(here.prose - there.prose))
    put(cursor, signed_magnitude(here.closings - there.closings))
    put(cursor, core.depth - common.depth)
    put(cursor, region.depth - common.depth)
    for which in range(<int>HEADLINE, <int>ANCHOR_COUNT):
        anchor = page.anchors[which]
        if anchor < 0:
            skip(cursor, 6)
            continue
        there, common = &block_of(page, anchor).before, region_of(page, region.around[which])
        put(cursor, signed_magnitude(index - anchor))
        put(cursor, signed_magnitude(here.prose - there.prose))
        put(cursor, signed_magnitude(here.headings - there.headings))
        put(cursor, signed_magnitude(here.closings - there.closings))
        put(cursor, 1 + region.depth - common.depth)
        put(cursor, 1 + own_region(page, anchor).depth - common.depth)
    return 0


cdef inline int _put_heading(Cursor* cursor, Analysis* page, int index) except -1:
    cdef int above = block_of(page, index).heading
    if above < 0:
        return skip(cursor, 11)
    cdef Block* heading = block_of(page, above)
    put(cursor, heading.kind)
    put(cursor, magnitude(heading.size))
    put(cursor, share(heading.linked, heading.size))
    put(cursor, heading.ending)
    put(cursor, block_of(page, above + 1).before.closings - heading.before.closings)
    put(cursor, heading.wording.phrases & FAQ_LABEL != 0)
    put(cursor, heading.wording.phrases & FACTS_LABEL != 0)
    put(cursor, heading.wording.of_title)
    put(cursor, magnitude(tally_at(page, heading.same_path).count))
    put(cursor, magnitude(index - above))
    return put(cursor, magnitude(block_of(page, index).before.prose - heading.before.prose))


cdef inline int _put_ancestors(Cursor* cursor, Analysis* page, int index) except -1:
    cdef Region* region = own_region(page, index)
    cdef Region* core = region_of(page, page.core)
    cdef Region* repeated = region_of(page, region.repeated)
    cdef Sums sums
    put(cursor, region_of(page, region.series).series_length)
    put(cursor, region.images)
    if encloses(repeated.blocks, core.blocks):
        skip(cursor, 9)
    else:
        sums = sums_in(page, repeated.blocks)
        put(cursor, region_of(page, repeated.series).series_length)
        put(cursor, magnitude(sums.size))
        put(cursor, share(sums.linked, sums.size))
        put(cursor, 1 + magnitude(index - repeated.blocks.start))
        put(cursor, 1 + sums.headings)
        put(cursor, 1 + repeated.images)
        put(cursor, 1 + sums.prices)
        put(cursor, 1 + is_link(block_of(page, repeated.blocks.start)))
        put(cursor, magnitude(length_of(repeated)))
    for _ in range(ANCESTORS):
        region = region_of(page, region.parent)
        if encloses(region.blocks, core.blocks):
            skip(cursor, 6)
            continue
        sums = sums_in(page, region.blocks)
        put(cursor, magnitude(sums.prose))
        put(cursor, share(sums.linked, sums.size))
        put(cursor, magnitude(sums.size // length_of(region)))
        put(cursor, magnitude(length_of(region)))
        put(cursor, share(region.images, length_of(region)))
        put(cursor, region.inputs)
    return 0


cdef inline int _put_series(Cursor* cursor, Analysis* page, int index) except -1:
    cdef Region* series = series_of(page, index)
    if not series.entry_count:
        return skip(cursor, 7)
    cdef Sums sums = sums_in(page, series.entries)
    put(cursor, magnitude(series.entry_count))
    put(cursor, (series.traits & NUMBERED) + (series.traits & DATED) + (series.traits & SIGNED_BY_NAME != 0))
    put(cursor, series.traits & TEASES)
    put(cursor, magnitude(sums.size // series.entry_count))
    put(cursor, 1 + share(sums.headings, 2 * series.entry_count))
    put(cursor, 1 + holds_anchor(page, series.entries))
    return put(cursor, 1 + magnitude(sums_in(page, Extent(headline_of(page), series.entries.start)).prose))


cdef inline int _put_words(Cursor* cursor, Block* block, Region* region) except -1:
    """Most of these rows stay 0."""
    cdef uint64_t bits = region.all_hints | block.inner_hints & TELLING_INSIDE | ADDRESS_FIELD | TEXT_FIELD
    while bits:
        put_at(cursor, lowest_bit(bits), region.reach[lowest_bit(bits)] + 1)
        bits &= bits - 1
    skip(cursor, HINT_COUNT)
    bits = block.wording.phrases
    while bits:  # A phrase says more in a short line, and at its start.
        put_at(cursor, lowest_bit(bits), 64 - block.wording.words + 8 * (block.wording.opening >> lowest_bit(bits) & 1))
        bits &= bits - 1
    skip(cursor, PHRASE_COUNT)
    bits = region.labels
    while bits:
        put_at(cursor, LABEL_ROWS[lowest_bit(bits)], 1)
        bits &= bits - 1
    return skip(cursor, LABEL_COUNT)
