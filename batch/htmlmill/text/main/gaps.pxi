# Keeps a container of kept text whole. A listing, a list of links or a label in it is content, though no prose.

cdef enum:
    LEAST_KEPT = 60  # Percent of the rest of the container.
    LONGEST_PIECE = 3  # Blocks: a listing or a table, and its caption or buttons.
    # The probability, out of 255, that a gap needs: one that has a reason to stay, a list that follows kept text, and
    # any other between kept text.
    FAINT = 10
    PLAUSIBLE = 40
    FAIR = 90

cdef uint64_t BOILERPLATE = hint_mask(*names.BOILERPLATE)
cdef uint64_t ADMONITION = hint_mask("notice"), ASIDE_ELEMENT = hint_mask("aside")
cdef uint32_t ASIDES = phrase_mask(
    "advert", "related", "more", "share", "signup", "comment", "legal", "labels", "credit", "consent")
cdef uint8_t IS_RUNNING_TEXT[TAG_COUNT]
IS_RUNNING_TEXT[0] = True
for name in b"p ul ol dl blockquote li dt dd".split():
    IS_RUNNING_TEXT[rule_named(name).tag] = True


cdef int fill_gaps(Analysis* page) except -1:
    """Keep each region without kept text that belongs to the kept text around it, but for the boilerplate in it."""
    cdef int index
    cdef Region* region
    cdef Region* parent
    cdef Block* first
    for index in range(1, page.regions.count):
        region = region_at(page, index)
        parent, first = region_at(page, region.parent), block_at(page, region.blocks.start)
        region.is_dropped = parent.is_dropped
        if region.is_dropped or sums_in(page, region.blocks).kept:
            continue
        if sums_in(page, parent.blocks).kept:
            region.is_dropped = first.is_cut or not _belongs(page, region)
        else:
            region.is_dropped = first.is_cut or region.hints & BOILERPLATE != 0
        if not region.is_dropped and length_of(region.blocks) == 1:
            first.kept = True
    return add_up_kept(page)


cdef bint _belongs(Analysis* page, Region* gap) except -1:
    """Whether a region without kept text is a part of its parent's text."""
    cdef Block* first = block_at(page, gap.blocks.start)
    cdef Block* last = block_at(page, gap.blocks.end - 1)
    cdef Block* before = block_at(page, gap.blocks.start - 1)
    cdef Block* following = block_at(page, gap.blocks.end)
    cdef Extent container = within(region_at(page, gap.parent).blocks, page.kept)
    cdef Sums own = sums_in(page, gap.blocks), around = sums_in(page, container)
    cdef bint is_between = around.kept > kept_in(page, container.start, gap.blocks.start) > 0
    cdef int probability = share(own.expected, own.size)
    cdef bint is_piece = max(first.kind, last.kind) >= LISTING_BLOCK and length_of(gap.blocks) <= LONGEST_PIECE
    if is_piece and following.kept and following.holder == IN_CAPTION:
        return probability >= FAINT
    if under(around.kept, LEAST_KEPT, around.size - own.size if is_between else around.size):
        return False
    if before.kept and is_plain_section(page, gap):
        return probability >= (FAINT if is_between else 2 * FAINT)
    if gap.hints & ADMONITION and not gap.hints & BOILERPLATE & ~ASIDE_ELEMENT and is_between and not own.linked and (
            last.ending == ENDS_SENTENCE):  # Generators write a warning as an <aside>.
        return probability >= FAINT
    if gap.hints & BOILERPLATE or is_aside(first) or length_of(gap.blocks) == 1 and is_heading(first):
        return False
    if is_piece:
        return probability >= FAINT and (is_between or before.kept or following.kept)
    if gap.tag in (TAG_LI, TAG_DT, TAG_DD):
        return probability >= FAINT
    if IS_RUNNING_TEXT[gap.tag] or length_of(gap.blocks) == 1 and first.holder == IN_PARAGRAPH:
        if before.kept and before.ending == ENDS_COLON and not is_aside(before) and (
                gap.blocks.start > container.start):
            return True
        if is_between and first.ending == ENDS_SENTENCE:
            return probability >= FAINT
        if before.kept and not is_aside(before) and (
                first.lines > 1 and first.target == TO_URL or first.holder == IN_ITEM and 2 * own.linked < own.size):
            return probability >= PLAUSIBLE
    return is_between and probability >= FAIR


cdef bint is_plain_section(Analysis* page, Region* region) except -1:
    """Whether it is a <section> of a heading and text, with no link. Its id may be its subject: "related-work"."""
    cdef Block* last = block_at(page, region.blocks.end - 1)
    if region.tag != TAG_SECTION or region.inputs or sums_in(page, region.blocks).linked:
        return False
    return is_heading(block_at(page, region.blocks.start)) and (
        last.ending == ENDS_SENTENCE or last.kind == LISTING_BLOCK)


cdef inline bint is_aside(Block* block) noexcept:
    """Whether it starts with a phrase such as "Read also", or is a label that has one."""
    return (block.wording.phrases if block.wording.words <= LABEL_WORDS else block.wording.opening) & ASIDES != 0
