# Cuts what follows the text and may be much longer than it: readers' comments, teasers, and the next article.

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


cdef int cut_named_comments(Analysis* page) except -1:
    return _cut_comments(page, UNDER_POST if page.is_thread else NAMED, page.is_product)


cdef int cut_signed_comments(Analysis* page) except -1:
    return _cut_comments(page, SIGNED, False)


cdef int _cut_comments(Analysis* page, Evidence needed, bint with_reviews) except -1:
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
            cut(page, region.blocks)
            start = region.blocks.end
    start = _earliest_start(page, needed)
    for index in range(start, page.kept.end):
        if index >= start and needed != SIGNED and _heads_comments(page, index):
            comments = Extent(index, region_of(page, own_region(page, index).parent).blocks.end)
            if not holds_anchor(page, comments):
                cut(page, comments)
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


cdef enum:
    # A body is so many like paragraphs of this size in a row, or fewer that are this large together.
    BODY_PARAGRAPHS = 3
    SMALLEST_PARAGRAPH = 80
    LARGE_BODY = 800
    EVEN = 128  # The belief that each needs.
    # Percentages, for a series whose build leaves a doubt.
    MOST_BELIEVED_POSTS = 70
    MOST_BELIEVED_TEASERS = 60
    MOST_TEASERS = 12


cdef int find_body(Analysis* page) except -1:
    """The block by which the page has shown a text of its own, as an article does and an index does not."""
    cdef int index, count = 0, size = 0, path = 0
    cdef Block* block
    for index in range(max(page.likely.start, headline_of(page) + 1), page.likely.end):
        block = block_of(page, index)
        if is_heading(block) and page.kinds[<int>ARTICLE] < SURE:
            count = size = 0
        elif block.belief > EVEN and block.size - block.linked >= SMALLEST_PARAGRAPH and (
                not series_of(page, index).entry_count or holds(series_of(page, index).entries, headline_of(page))):
            count, size = (count + 1, size + block.size) if block.same_path == path else (1, block.size)
            path = block.same_path
            if count == BODY_PARAGRAPHS or size >= LARGE_BODY:
                return index + 1
    return all_blocks(page).end


cdef inline bint opens_with_body(Analysis* page) noexcept:
    """Its paragraphs start right under the headline."""
    return 0 <= headline_of(page) and page.body_end == headline_of(page) + 1 + BODY_PARAGRAPHS < page.likely.end


cdef int cut_posts(Analysis* page) except -1:
    """Comments that have no telling name."""
    return _cut_series(page, _are_posts)


cdef int cut_teasers(Analysis* page) except -1:
    return _cut_series(page, _are_teasers)


cdef int _cut_series(Analysis* page, Test is_clutter) except -1:
    cdef int index, start = page.body_end
    cdef Region* series
    cdef Sums own
    for index in range(1, page.regions.count if start < page.kept.end else 0):
        series = region_of(page, index)
        if series.entry_count < 2 or series.entries.start < start or holds_anchor(page, series.entries):
            continue
        own = sums_in(page, series.entries)
        if own.kept and is_clutter(page, series, &own, sums_in(page, Extent(0, series.entries.start)).kept):
            start = cut(page, series.entries)
    return add_up_kept(page)


cdef bint _are_posts(Analysis* page, Region* series, Sums* own, int before) except -1:
    if not series.traits & SIGNED_BY_NAME or own.prices or page.subject.is_live_blog or not _ends_page(page, series):
        return False
    if series.tag in (TAG_UL, TAG_OL) or own.headings > 0 and not is_heading(block_of(page, series.entries.start)):
        return False
    return series.traits & DATED or under(own.believed, MOST_BELIEVED_POSTS, own.size)


cdef bint _are_teasers(Analysis* page, Region* series, Sums* own, int before) except -1:
    """They are not much larger than the text, and it does not introduce them."""
    if not series.traits & TEASES or own.kept > 3 * <int64_t>before // 2 or (
            block_of(page, series.entries.start - 1).ending == ENDS_COLON):
        return False
    return under(own.believed, MOST_BELIEVED_TEASERS, own.size) or (
        (page.kinds[<int>INDEX] < LEAST_INDEX or opens_with_body(page) and own.kept < before and not own.prices)
        and series.entry_count <= MOST_TEASERS and series.images + own.headings > 0
        and sums_in(page, Extent(series.entries.end, page.kept.end)).kept < LEAST_ENTRY)


cdef bint _ends_page(Analysis* page, Region* series) except -1:
    """Comments do, and have no titles."""
    cdef Block* first = block_of(page, series.entries.start)
    return sums_in(page, Extent(series.entries.end, page.kept.end)).kept < LEAST_TEXT and (
        not is_heading(first) or first.kind > 2 and first.size <= LONGEST_NAME)


cdef uint64_t ARTICLE_HINT = hint_mask("article")


cdef int cut_next_articles(Analysis* page) except -1:
    """For endless scrolling, a site appends articles that are built as the page's own is."""
    cdef int index, headline = headline_of(page)
    cdef Block* first = block_of(page, headline)
    cdef Block* block
    cdef Region* region
    if not is_heading(first):
        return 0
    for index in range(page.body_end, page.kept.end):
        block = block_of(page, index)
        if block.kind != first.kind:
            continue
        region = _largest_without(page, index, headline)
        if block.wording.of_title < first.wording.of_title and _is_own_article(page, region, index):
            cut(page, Extent(region.blocks.start, region_of(page, region.parent).blocks.end))
        break
    return add_up_kept(page)


cdef Region* _largest_without(Analysis* page, int block, int other) except NULL:
    cdef Region* region = own_region(page, block)
    while not holds(region_of(page, region.parent).blocks, other):
        region = region_of(page, region.parent)
    return region


cdef bint _is_own_article(Analysis* page, Region* region, int heading) except -1:
    """Else it is a section of a text whose sections have headings as large as its headline."""
    cdef int headline = headline_of(page)
    cdef Region* first = _largest_without(page, headline, heading)
    cdef Block* block = block_of(page, heading)
    if sums_in(page, first.blocks).kept < LEAST_TEXT or (
            sums_in(page, Extent(region.blocks.start, heading)).prose > LEAST_ENTRY
            or sums_in(page, Extent(first.blocks.end, region.blocks.start)).kept >= LEAST_TEXT):
        return False
    if is_link(block) and block.target != TO_FRAGMENT or (
            first.inner_hints | first.hints) & (region.inner_hints | region.hints) & ARTICLE_HINT:
        return True
    return sums_in(page, Extent(headline - 2, headline + OPENING_BLOCKS)).times > 0 and (
        sums_in(page, Extent(heading - 2, heading + OPENING_BLOCKS)).times > 0)
