# Finds the blocks that are alike, the page's headline and its core, and how each region lies to them.
#
# Features measure from these and never from the page's ends, so what a site does to its menu or footer leaves them
# alone.

# The blocks that have the same text, or the same path of tags and classes.
cdef struct Tally:
    uint32_t key
    int count
    int first
    int size
    int linked
    int likely
    int screened  # The size, as far as the screen believes in it.
    int sentences
    int cut_short
    int stretches  # Of neighbours.
    int last
    int names_entries  # How many of them were kept as an author or a time.
    int judged
    int64_t believed


cdef inline Tally* tally_at(Analysis* page, int index) except NULL:
    return <Tally*>records(&page.tallies, index) + index


cdef enum:
    # After so many tries, a key shares another's tally. That costs a little accuracy, never time.
    LONGEST_PROBE = 32


cdef int tally_blocks(Analysis* page) except -1:
    cdef int index, count = all_blocks(page).end
    cdef Block* block
    restart(&page.tallies, sizeof(Tally))
    push_zeroed(&page.tallies)  # What an empty slot refers to.
    restart(&page.tally_slots, sizeof(int))
    for _ in range(4 * count):
        push_zeroed(&page.tally_slots)
    for index in range(count):
        block = block_of(page, index)
        block.same_text = _tally(page, 2 * block.fingerprint, index)
        block.same_path = _tally(page, 2 * own_region(page, index).path + 1, index)
    return 0


cdef inline int _tally(Analysis* page, uint32_t key, int index) except -1:
    cdef int slot = <int64_t><uint32_t>(key * 0x9E3779B1U) * page.tally_slots.count >> 32
    cdef int* number = NULL
    for _ in range(LONGEST_PROBE):
        number = <int*>at(&page.tally_slots, slot)
        if not number[0] or tally_at(page, number[0]).key == key:
            break
        slot = slot + 1 if slot + 1 < page.tally_slots.count else 0
    if not number[0]:
        number[0] = page.tallies.count
        push_zeroed(&page.tallies)
    cdef Tally* tally = tally_at(page, number[0])
    if not tally.count:
        tally.key, tally.first = key, index
    tally.stretches += not tally.count or tally.last + 1 < index
    tally.last = index
    tally.count += 1
    tally.sentences += block_of(page, index).ending == ENDS_SENTENCE
    tally.cut_short += block_of(page, index).ending == ENDS_CUT
    tally.size += block_of(page, index).size
    tally.linked += block_of(page, index).linked
    return number[0]


cdef enum:
    # A headline's rank adds up from these and the shares of its words in the title, and of the title's in it.
    LEAST_RANK = 150
    H1_RANK = 170
    HEADING_RANK = 70
    NAMED_RANK = 40
    MISPLACED_RANK = -200
    LEAST_SUMMARY_WORDS = 3
    # A region's reach is SAME_REACH if it is as large as the core. One that holds the core is at most HOLDS_CORE.
    SAME_REACH = 110
    HOLDS_CORE = 200

cdef uint64_t NO_HEADLINE = hint_mask("nav", "footer", "logo", "consent", "trail", "overlay", "unseen", "comment")
cdef uint64_t NO_CORE = hint_mask(*names.FURNITURE, "comment", "related", "overlay", "review")
cdef uint64_t TITLE_HINT = hint_mask("title")
cdef uint32_t ANY_BOX_LABEL = phrase_mask(*furniture.BOX_LABELS)


cdef int find_landmarks(Analysis* page) except -1:
    _find_anchors(page)
    _find_core(page)
    page.anchors[<int>CORE] = region_of(page, page.core).blocks.start
    cdef int index, core_size = coarse(sums_in(page, region_of(page, page.core).blocks).size)
    for index in range(page.regions.count):
        _place_region(page, index, core_size)
    return 0


cdef int _find_anchors(Analysis* page) except -1:
    cdef int index, rank, best = LEAST_RANK, headline = -1, summary = -1
    cdef Block* block
    cdef uint64_t near
    for index in range(all_blocks(page).end):
        block = block_of(page, index)
        rank = (block.wording.of_title + block.wording.in_title * block.wording.of_title // 255) * 2 // 3
        rank += H1_RANK if block.kind == 1 else HEADING_RANK if is_heading(block) else 0
        if rank + NAMED_RANK > best:
            near = own_region(page, index).hints | block.inner_hints
            rank += NAMED_RANK if near & TITLE_HINT else 0
            near |= region_of(page, own_region(page, index).parent).hints
            rank += MISPLACED_RANK // 2 if near & NO_HEADLINE else 0
            rank += MISPLACED_RANK if block.target == TO_HOME and is_link(block) else 0
            rank += MISPLACED_RANK // 2 if not is_heading(block) and (is_link(block) or block.size > 150) else 0
            if rank > best:
                best, headline = rank, index
        if block.wording.in_summary > max(LEAST_SUMMARY_WORDS, block_of(page, summary).wording.in_summary):
            summary = index
    page.anchors[<int>HEADLINE], page.anchors[<int>SUMMARY] = headline, summary
    return 0


cdef int _find_core(Analysis* page) except -1:
    """Going up, a region must beat those in it by an eighth, or one more line anywhere could move the core."""
    cdef int64_t surplus, best = 0
    cdef int index, headline = page.anchors[<int>HEADLINE]
    cdef Region* region
    cdef Sums sums
    for index in range(page.regions.count):
        region = region_of(page, index)
        region.near_hints = 0 if holds(region.blocks, headline) or not index else (
            region.hints | region_of(page, region.parent).near_hints)
    page.core = 0
    for index in range(page.regions.count - 1, -1, -1):
        region = region_of(page, index)
        sums = sums_in(page, region.blocks)
        surplus = (2 * <int64_t>sums.prose - sums.size) // (4 if region.near_hints & NO_CORE else 1)
        if surplus > best + (best // 8 if encloses(region.blocks, region_of(page, page.core).blocks) else 0):
            best, page.core = surplus, index
    return 0


cdef inline int _place_region(Analysis* page, int index, int core_size) except -1:
    cdef Region* region = region_of(page, index)
    cdef Region* parent = region_of(page, region.parent)
    cdef Region* core = region_of(page, page.core)
    cdef Block* first = block_of(page, region.blocks.start)
    cdef bint holds_core = encloses(region.blocks, core.blocks)
    cdef uint64_t own = region.hints
    cdef uint8_t reach = 0
    cdef int which
    for which in range(<int>ANCHOR_COUNT):
        region.around[which] = index if (
            holds_core if which == CORE else holds(region.blocks, page.anchors[which])
        ) else parent.around[which]
    if index:
        memcpy(region.reach, parent.reach, sizeof(region.reach))
    else:
        memset(region.reach, 0, sizeof(region.reach))
    region.all_hints = own | parent.all_hints
    region.near_hints = 0 if holds_core else own | parent.near_hints
    region.labels = parent.labels
    if not holds_core and length_of(region) > 1 and first.wording.words <= LABEL_WORDS:
        region.labels |= first.wording.phrases & ANY_BOX_LABEL
    own |= region.inner_hints & (ADDRESS_FIELD | TEXT_FIELD)  # The box around a form is a part of it.
    if own:
        reach = HOLDS_CORE + min(core.depth - region.depth, 8) if holds_core else max(1, min(
            SAME_REACH + magnitude(sums_in(page, region.blocks).size) - core_size, HOLDS_CORE - 1))
    while own:
        region.reach[lowest_bit(own)] = reach
        own &= own - 1
    return 0
