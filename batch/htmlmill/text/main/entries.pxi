# Keeps short lines that the forests do not believe in: whose post it is, when an entry was written, a product's facts.
#
# Labelled sets mostly leave the first two out, so the forests do too. Without them, a thread reads as one person's
# words.

cdef enum:
    LONGEST_NAME = 24
    LONGEST_LINE = 60
    SHORTEST_ENTRY = 40
    # An entry is at most this many levels above its author or its time.
    MOST_LEVELS = 8

cdef uint64_t AUTHOR = hint_mask("author"), TIME = hint_mask("time")
cdef uint64_t ELSEWHERE = hint_mask("nav", "related", "overlay", "caption", "quotation", "share")
cdef uint32_t NO_NAME = phrase_mask("member", "share", "signup", "reply")


cdef int keep_authors(Analysis* page) except -1:
    """A name above the post is best, then a line such as "by Ann, 4 May". One below may be read as the next post's."""
    cdef int index
    for index in range(page.regions.count):
        region_of(page, index).verdict = False
    if _keep_first_of_each_entry(page, AUTHOR, LONGEST_NAME, True) < 2 and (
            _keep_first_of_each_entry(page, AUTHOR, LONGEST_LINE, True) < 2):
        _keep_first_of_each_entry(page, AUTHOR, LONGEST_NAME, False)
    for index in range(all_blocks(page).end):  # A longer name in the same place of the template.
        if tally_at(page, block_of(page, index).same_path).names_entries > 1:
            _keep_if_first(page, index, AUTHOR, LONGEST_LINE, True)
    return add_up_kept(page)


cdef int keep_times(Analysis* page) except -1:
    cdef int index
    for index in range(page.regions.count):
        region_of(page, index).verdict = False
    _keep_first_of_each_entry(page, TIME, LONGEST_LINE, False)
    return add_up_kept(page)


cdef int _keep_first_of_each_entry(Analysis* page, uint64_t hint, int longest, bint only_above) except -1:
    """Returns how many lines it found."""
    cdef int index, found = 0
    for index in range(all_blocks(page).end):
        found += _keep_if_first(page, index, hint, longest, only_above)
    return found


cdef inline bint _keep_if_first(Analysis* page, int index, uint64_t hint, int longest, bint only_above) except -1:
    cdef Block* block = block_of(page, index)
    if not ((own_region(page, index).all_hints | block.inner_hints) & hint and 1 < block.size <= longest):
        return False
    if block.wording.opening & NO_NAME or tally_at(page, block.same_path).count < 2:
        return False
    if not block.digits if hint == TIME else 2 * block.digits > block.size:
        return False
    cdef Region* entry = region_of(page, _entry_of(page, index, hint))
    if not entry.depth or entry.verdict or only_above and (
            2 * sums_in(page, Extent(entry.blocks.start, index)).kept > sums_in(page, entry.blocks).kept):
        return False
    block.kept = entry.verdict = True
    tally_at(page, block.same_path).names_entries += 1
    return True


cdef int _entry_of(Analysis* page, int index, uint64_t hint) except -1:
    """The smallest region that holds this line and some of the kept text, if the line has the hint there. Else 0."""
    cdef Block* block = block_of(page, index)
    cdef uint64_t own_hints = block.inner_hints
    cdef int kept, number = block.region
    cdef Region* entry
    for _ in range(MOST_LEVELS):
        entry = region_of(page, number)
        kept = sums_in(page, entry.blocks).kept
        if kept > block.size * block.kept + SHORTEST_ENTRY:
            if kept >= sums_in(page, page.kept).kept or hint != AUTHOR and holds(entry.blocks, headline_of(page)):
                return 0
            return number if own_hints & hint and not own_hints & ELSEWHERE else 0
        own_hints |= entry.hints
        number = entry.parent
    return 0


cdef enum:
    FARTHEST_PRICE = 12  # Blocks from the headline.
    # The beliefs, out of 255, that a line among the specifications needs, and a table elsewhere.
    LEAST_LINE = 60
    LEAST_TABLE = 10

cdef uint64_t FACTS = hint_mask("facts"), BESIDE_PRODUCT = hint_mask(*names.FURNITURE, "related", "review", "overlay")


cdef int keep_product_facts(Analysis* page) except -1:
    cdef int index, headline = headline_of(page)
    cdef Block* block
    cdef Region* region
    cdef bint is_tabular
    if headline < 0:
        return 0
    for index in range(headline + 1, min(headline + FARTHEST_PRICE, all_blocks(page).end)):
        block = block_of(page, index)
        if is_price(block) and not is_link(block):
            block.kept = True
            break
    for index in range(headline + 1, all_blocks(page).end):
        block, region = block_of(page, index), own_region(page, index)
        if region.near_hints & BESIDE_PRODUCT or block.is_copy or is_link(block):
            continue
        is_tabular = block.kind == TABLE_BLOCK or block.holder in (IN_TERM, IN_DESCRIPTION)
        if region.near_hints & FACTS or region.labels & FACTS_LABEL:
            block.kept |= block.belief >= (0 if is_tabular else LEAST_LINE)
        elif block.kind == TABLE_BLOCK:
            block.kept |= block.belief >= LEAST_TABLE
    return add_up_kept(page)
