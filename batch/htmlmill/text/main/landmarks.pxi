# Finds the blocks that are alike, the page's headline and its core, and how each region lies to them.
#
# Features measure from these and never from the page's ends, so what a site does to its menu or footer leaves them
# alone.

# The blocks that start with the same words, or that have the same path of tags and classes.
cdef struct Group:
    uint32_t key
    int count
    int first
    int last
    int stretches  # Of neighbours.
    int lines
    int size
    int linked
    int headings
    int sentences
    int likely
    int expected
    int votes  # For a rule to count in.

cdef enum:
    # After so many tries, a key shares another's group. That costs a little accuracy, never time.
    LONGEST_PROBE = 32


cdef inline Group* group_at(Analysis* page, int index) except NULL:
    return <Group*>records(&page.groups, index) + index


cdef int group_blocks(Analysis* page) except -1:
    cdef Block* block
    restart(&page.groups, sizeof(Group))
    push_zeroed(&page.groups)  # What an empty slot refers to.
    restart(&page.group_slots, sizeof(int))
    append_repeated(&page.group_slots.memory, 0, 8 * block_count(page) * sizeof(int))
    page.group_slots.count = 8 * block_count(page)
    for index in range(block_count(page)):
        block = block_at(page, index)
        block.same_text = _join_group(page, 2 * block.fingerprint, index)
        block.same_path = _join_group(page, 2 * own_region(page, index).path + 1, index)
    return 0


cdef inline int find_group(Analysis* page, uint32_t key) except -1:
    """The number of the group with this key, which is added if it is new."""
    cdef int slot = <int64_t><uint32_t>(key * 0x9E3779B1U) * page.group_slots.count >> 32
    cdef int* number = NULL
    for _ in range(LONGEST_PROBE):
        number = <int*>records(&page.group_slots, slot) + slot
        if not number[0] or group_at(page, number[0]).key == key:
            break
        slot = slot + 1 if slot + 1 < page.group_slots.count else 0
    if not number[0]:
        number[0] = page.groups.count
        (<Group*>memset(push(&page.groups), 0, sizeof(Group))).key = key
    return number[0]


cdef inline int _join_group(Analysis* page, uint32_t key, int index) except -1:
    """Add a block to the group with this key, and return the group's number."""
    cdef int number = find_group(page, key)
    cdef Group* group = group_at(page, number)
    cdef Block* block = block_at(page, index)
    group.first = group.first if group.count else index
    group.stretches += not group.count or group.last + 1 < index
    group.count += 1
    group.last = index
    group.lines += block.lines
    group.size += block.size
    group.linked += block.linked
    group.headings += is_heading(block)
    group.sentences += block.ending == ENDS_SENTENCE
    return number


cdef enum:
    # A headline's rank adds up from these and the shares of its words in the title, and of the title's in it.
    LEAST_RANK = 150
    H1_RANK = 170
    HEADING_RANK = 70
    NAMED_RANK = 40
    MISPLACED_RANK = -200
    LEAST_IN_SUMMARY = 40  # Out of 255: more than three pairs of words.
    # A hint says more the smaller its region is. One as large as the core has this strength, and one around it less.
    CORE_STRENGTH = 110
    AROUND_CORE = 10
    # A name that this percentage of the prose shares is the site's name for its text, if there is that much prose.
    MOST_PROSE = 75
    LEAST_SHARED_PROSE = 500

cdef uint64_t NO_HEADLINE = hint_mask("nav", "footer", "logo", "consent", "trail", "overlay", "unseen", "comment")
cdef uint64_t NO_CORE = hint_mask(*names.SITE_FRAME, "comment", "related", "overlay", "review")
# Comments and notices about consent may well outweigh the text.
cdef uint64_t SMALL_BOILERPLATE = hint_mask(*names.BOILERPLATE) & ~hint_mask("comment", "consent", "overlay")
cdef uint64_t TITLE_HINT = hint_mask("title")
cdef uint32_t BOX_LABELS = phrase_mask(*boilerplate.BOX_LABELS)


cdef int find_landmarks(Analysis* page) except -1:
    _drop_shared_hints(page)
    _find_anchors(page)
    _find_core(page)
    page.anchors[<int>CORE] = region_at(page, page.core).blocks.start
    cdef int index, core_size = magnitude(sums_in(page, region_at(page, page.core).blocks).size) & ~7
    for index in range(page.regions.count):
        _place_region(page, index, core_size)
    return 0


cdef int _drop_shared_hints(Analysis* page) except -1:
    """Take a hint of boilerplate from the paragraphs that have it, if they are most of the page's prose."""
    cdef int prose[MOST_HINTS]
    cdef int index, total = sums_in(page, all_blocks(page)).prose
    cdef uint64_t hints, shared = 0
    memset(prose, 0, sizeof(prose))
    for index in range(block_count(page) if total >= LEAST_SHARED_PROSE else 0):
        hints = own_region(page, index).hints & SMALL_BOILERPLATE
        while hints:
            prose[lowest_bit(hints)] += sums_in(page, Extent(index, index + 1)).prose
            shared |= 0 if under(prose[lowest_bit(hints)], MOST_PROSE, total) else hints & -hints
            hints &= hints - 1
    for index in range(block_count(page) if shared else 0):
        if not is_link(block_at(page, index)):
            own_region(page, index).hints &= ~shared
    return 0


cdef int _find_anchors(Analysis* page) except -1:
    """Find the headline, and the block that the page's summary quotes."""
    cdef int index, rank, best = LEAST_RANK, headline = -1, summary = -1, most_quoted = LEAST_IN_SUMMARY
    cdef Block* block
    cdef uint64_t near
    for index in range(block_count(page)):
        block = block_at(page, index)
        rank = (block.wording.of_title + block.wording.in_title * block.wording.of_title // 255) * 2 // 3
        rank += H1_RANK if block.kind == 1 else HEADING_RANK if is_heading(block) else 0
        if rank + NAMED_RANK > best and block.lines == 1:
            near = own_region(page, index).hints | block.inner_hints
            rank += NAMED_RANK if near & TITLE_HINT else 0
            near |= region_at(page, own_region(page, index).parent).hints
            rank += MISPLACED_RANK // 2 if near & NO_HEADLINE else 0
            rank += MISPLACED_RANK if block.target == TO_HOME and is_link(block) else 0
            rank += MISPLACED_RANK // 2 if not is_heading(block) and (is_link(block) or block.size > 150) else 0
            if rank > best:
                best, headline = rank, index
        if block.wording.in_summary > most_quoted:
            most_quoted, summary = block.wording.in_summary, index
    page.anchors[<int>HEADLINE], page.anchors[<int>SUMMARY] = headline, summary
    return 0


cdef int _find_core(Analysis* page) except -1:
    """Find the region in which prose most outweighs the rest.

    Going up, a region must beat those in it by an eighth, or one more line anywhere could move the core.
    """
    cdef int64_t surplus, best = 0
    cdef int index
    cdef Region* region
    cdef Sums sums
    for index in range(1, page.regions.count):
        region = region_at(page, index)
        region.near_hints = 0 if holds(region.blocks, headline_of(page)) else (
            region.hints | region_at(page, region.parent).near_hints)
    page.core = 0
    for index in range(page.regions.count - 1, -1, -1):
        region = region_at(page, index)
        sums = sums_in(page, region.blocks)
        surplus = 2 * <int64_t>sums.prose - sums.size >> (2 if region.near_hints & NO_CORE else 0)
        if surplus > best and (
                surplus > best + best // 8 or not encloses(region.blocks, region_at(page, page.core).blocks)):
            best, page.core = surplus, index
    return 0


cdef inline int _place_region(Analysis* page, int index, int core_size) except -1:
    """Note how a region lies to the anchors, and what it inherits from the regions around it."""
    cdef Region* region = region_at(page, index)
    cdef Region* parent = region_at(page, region.parent)
    cdef Region* core = region_at(page, page.core)
    cdef Block* first = block_at(page, region.blocks.start)
    cdef bint holds_core = encloses(region.blocks, core.blocks)
    cdef uint64_t own = region.hints | region.inner_hints & (ADDRESS_FIELD | TEXT_FIELD)  # A form's box is part of it.
    cdef int which
    region.around[<int>CORE] = index if holds_core else parent.around[<int>CORE]
    for which in range(<int>HEADLINE, <int>ANCHOR_COUNT):
        region.around[which] = index if holds(region.blocks, page.anchors[which]) else parent.around[which]
    region.all_hints = region.hints | parent.all_hints
    region.near_hints = 0 if holds_core else region.hints | parent.near_hints
    region.labels = parent.labels
    if not holds_core and length_of(region.blocks) > 1 and first.wording.words <= LABEL_WORDS:
        region.labels |= first.wording.phrases & BOX_LABELS
    if index:
        memcpy(region.strengths, parent.strengths, sizeof(region.strengths))
    else:
        memset(region.strengths, 0, sizeof(region.strengths))
    cdef uint8_t strength = max(1, AROUND_CORE - core.depth + region.depth) if holds_core else max(AROUND_CORE + 1, min(
        CORE_STRENGTH + core_size - magnitude(sums_in(page, region.blocks).size), 254))
    while own:
        region.strengths[lowest_bit(own)] = strength
        own &= own - 1
    return 0
