# Keeps short lines that the forests do not believe in: whose post it is, and when an entry was written.
#
# Labelled sets mostly leave them out, so the forests do too. Without them, a thread reads as one person's
# words.

cdef enum:
    SHORTEST_ENTRY = 40
    # An entry is at most this many levels above its author or its time.
    MOST_LEVELS = 8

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
    if block.is_cut or (not block.digits or is_counter(block) if hint == TIME else 2 * block.digits > block.size):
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
