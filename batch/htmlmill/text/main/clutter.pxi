# Cuts whole what the page itself marks as clutter, although some of its blocks read like content, and readers'
# comments.

cdef enum:
    # Sizes.
    LARGEST_FORM = 600
    LARGEST_TEASER = 400
    LEAST_BESIDE_BOX = 200
    # Percentages of the kept text: the most that a box has, and the least that a plausible <main> has.
    SMALL_BOX = 20
    LARGEST_BOX = 40
    SMALLEST_MAIN = 70
    # Percentages of a box.
    LEAST_LINKED = 80
    MOST_DOUBTED = 80
    SURE = 200  # A belief, out of 255.

ctypedef bint (*Test)(Analysis* page, Region* region, Sums* own, int kept) except -1

cdef uint64_t SIGNUP = hint_mask("signup"), TEASERS = hint_mask("related"), TAGS = hint_mask("labels")
cdef uint64_t CONSENT = hint_mask("consent"), MAIN = hint_mask("main"), CONTENT_HINTS = hint_mask("main", "article")
cdef uint64_t DOUBTED_BOXES = hint_mask(
    "nav", "footer", "trail", "related", "share", "signup", "advert", "caption", "bio", "overlay")
cdef uint32_t BOX_LABELS = phrase_mask("related", "signup")
cdef uint32_t ADVERT = phrase_mask("advert"), RELATED = phrase_mask("related", "more")


cdef int cut_consent(Analysis* page) except -1:
    return _cut(page, _is_consent)


cdef int cut_evident_boxes(Analysis* page) except -1:
    """A name alone may be a section's subject, as "login" is in a manual. These boxes are also built as named."""
    return _cut(page, _is_evident_box)


cdef int cut_doubted_boxes(Analysis* page) except -1:
    return _cut(page, _is_doubted_box)


cdef int cut_stray_lines(Analysis* page) except -1:
    """Notices, and what lies outside a plausible <main> or articleBody, unless it follows the headline."""
    cdef int index, start = 0, end = page.kept.end, kept = sums_in(page, page.kept).kept
    cdef Region* region
    cdef Block* block
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        if region.hints & MAIN and not under(sums_in(page, region.blocks).kept, SMALLEST_MAIN, kept):
            start, end = min(region.blocks.start, headline_of(page)), region.blocks.end
    for index in range(page.kept.start, page.kept.end):
        block = block_of(page, index)
        if block.kept and kept > 2 * block.size and (
                is_notice(block) or block.belief < SURE and not start <= index < end):
            block.kept, kept = False, kept - block.size
    return add_up_kept(page)


cdef bint is_notice(Block* block) noexcept:
    """A line such as "Advertisement", or "Read also" and a link."""
    if block.kind != LINE_BLOCK or block.holder in (IN_ITEM, IN_TERM) or block.code:
        return False
    return block.wording.opening & ADVERT != 0 and block.wording.words <= 2 or (
        block.wording.opening & RELATED != 0 and is_link(block))


cdef int _cut(Analysis* page, Test is_box) except -1:
    """`kept` falls as boxes go, so that the last of the text is never taken for a small box."""
    cdef int index, cut_to = 0, kept = sums_in(page, page.kept).kept
    cdef Region* region
    cdef Sums own
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        if region.blocks.start < cut_to or not (region.hints or region.labels):
            continue
        own = sums_in(page, region.blocks)
        if own.kept and not holds(region.blocks, headline_of(page)) and is_box(page, region, &own, kept):
            set_kept(page, region.blocks, False)
            cut_to, kept = region.blocks.end, kept - own.kept
    return add_up_kept(page)


cdef bint _is_consent(Analysis* page, Region* region, Sums* own, int kept) except -1:
    """A recipe may be for cookies."""
    return region.hints & CONSENT != 0 and kept - own.kept >= LEAST_BESIDE_BOX and not (
        holds_anchor(page, region.blocks) or region_of(page, region.parent).all_hints & CONTENT_HINTS)


cdef bint _is_evident_box(Analysis* page, Region* region, Sums* own, int kept) except -1:
    if holds_anchor(page, region.blocks):
        return False
    cdef bint is_small = under(own.kept, LARGEST_BOX, kept)
    if region.hints & TEASERS and own.teasers > 1 and own.size // own.teasers < LARGEST_TEASER:
        # An index page is all teasers, but they do not follow a text under a heading such as "Related".
        if own_labels(page, region) & RELATED:
            return is_small or sums_in(page, Extent(0, region.blocks.start)).kept >= LEAST_BESIDE_BOX
        return is_small and page.kinds[<int>ARTICLE] >= LEAST_ARTICLE
    return is_small and region.hints & SIGNUP != 0 and region.inputs > 0 and own.size < LARGEST_FORM


cdef bint _is_doubted_box(Analysis* page, Region* region, Sums* own, int kept) except -1:
    if region.hints & TAGS and not under(own.linked, LEAST_LINKED, own.size):
        return under(own.kept, SMALL_BOX, kept)
    if not (region.hints & DOUBTED_BOXES or own_labels(page, region) & BOX_LABELS):
        return False
    return under(own.kept, LARGEST_BOX, kept) and under(own.believed, MOST_DOUBTED, own.size)


cdef enum Evidence:
    NAMED  # A name or a heading is enough.
    SIGNED  # They must have authors or times, since a manual may have a section on comments.
    UNDER_POST  # They must follow a blog's post, since a forum may call its posts comments.

cdef enum:
    # The size of the text that must come before comments.
    LEAST_TEXT = 300
    LEAST_ENTRY = 150
    MOST_DOUBTED_COMMENTS = 50  # Percent.
    MOST_DIGITS = 3
    LONGEST_HEADING = 3  # Words.

cdef uint64_t COMMENTS = hint_mask("comment"), REVIEWS = hint_mask("review")
cdef uint64_t SIGNATURES = hint_mask("author", "time", "byline", "reply", "footer", "foot")
cdef uint64_t ENTRY = hint_mask("entry"), FORUM = hint_mask("forum", "comment", "reply")
cdef uint32_t COMMENT_LABEL = phrase_mask("comment"), REVIEW_LABEL = phrase_mask("review")


cdef int cut_comments(Analysis* page, Evidence needed, bint with_reviews) except -1:
    """They follow the text that they are about, however much longer they are."""
    cdef uint64_t hints = COMMENTS | (REVIEWS if with_reviews else 0)
    cdef uint32_t labels = COMMENT_LABEL | (REVIEW_LABEL if with_reviews else 0)
    cdef int index, start = _earliest_start(page, needed)
    cdef Region* region
    cdef Extent comments
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        if region.blocks.start < start or holds_anchor(page, region.blocks):
            continue
        if region.hints & hints and _are_comments(page, region, hints, needed) or (
                needed == NAMED and own_labels(page, region) & labels and _is_doubted(page, region.blocks)):
            set_kept(page, region.blocks, False)
            start = region.blocks.end
    start = _earliest_start(page, needed)
    for index in range(start, page.kept.end):
        if index >= start and needed != SIGNED and _heads_comments(page, index):
            comments = Extent(index, region_of(page, own_region(page, index).parent).blocks.end)
            if not holds_anchor(page, comments):
                set_kept(page, comments, False)
                start = comments.end
    return add_up_kept(page)


cdef int _earliest_start(Analysis* page, Evidence needed) except -1:
    """The block by which there has been enough text to comment on. Less will do if it is marked as a blog's entry."""
    cdef int index, text = 0, entry = 0
    cdef Block* block
    cdef uint64_t around
    for index in range(max(page.kept.start, headline_of(page) + 1), page.kept.end):
        block, around = block_of(page, index), own_region(page, index).all_hints
        if block.kept:
            text += block.size
            entry += block.size if around & ENTRY and not around & FORUM else 0
        if entry >= LEAST_ENTRY or text >= LEAST_TEXT and needed != UNDER_POST:
            return index + 1
    return all_blocks(page).end


cdef bint _are_comments(Analysis* page, Region* region, uint64_t hints, Evidence needed) except -1:
    if block_of(page, region.blocks.start).kind >= LISTING_BLOCK and length_of(region) == 1:
        return False  # A comment in code.
    if region.inner_hints & hints and region.inner_hints & SIGNATURES:
        return True
    # The text itself may be in a box such as "comments-open".
    return needed != SIGNED and (
        not encloses(region.blocks, region_of(page, page.core).blocks) or region.inner_hints & hints != 0
        or region_of(page, region.series).series_length > 1 or _is_doubted(page, region.blocks))


cdef bint _heads_comments(Analysis* page, int index) except -1:
    """A heading such as "12 comments", whose comments have no box of their own."""
    cdef Block* block = block_of(page, index)
    if not (is_heading(block) and 0 < block.digits <= MOST_DIGITS and block.wording.phrases & COMMENT_LABEL):
        return False
    return own_region(page, index).hints & COMMENTS != 0 or (
        block.wording.words <= LONGEST_HEADING and not block.stops and not block.linked)


cdef inline bint _is_doubted(Analysis* page, Extent blocks) except -1:
    cdef Sums sums = sums_in(page, blocks)
    return under(sums.believed, MOST_DOUBTED_COMMENTS, sums.size)
