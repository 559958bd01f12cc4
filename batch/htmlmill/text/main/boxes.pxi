# Cuts the boxes in and after an article that are built or named as boilerplate, unless the models are sure of them.
#
# Their paragraphs read like the article's, so judged one by one, some would stay.

cdef enum:
    LEAST_TEXT = 150  # The size of the kept text that must come before a box.
    FARTHEST_OWN_TEXT = 300  # Blocks from the headline.
    # Percentages: the probability from which a box stays, and the most that a named one has of the kept text.
    SURE_PITCH = 75
    SURE_NAMED_BOX = 60
    LARGEST_NAMED_BOX = 40
    POSSIBLE_THREAD = 60  # Out of 255. From this probability, the comments may be what the page is for.

cdef uint64_t NAMED_BOXES = hint_mask(
    "nav", "footer", "trail", "related", "share", "signup", "advert", "bio", "overlay", "contents table")
cdef uint64_t REVIEWS = hint_mask("review"), SIGNATURES = hint_mask("author", "time", "byline", "footer", "foot")
cdef uint64_t SIGNUP = hint_mask("signup")
cdef uint32_t ASIDE_LABELS = phrase_mask("related", "signup", "comment"), COMMENTS_LABEL = phrase_mask("comment")


cdef int cut_boxes(Analysis* page) except -1:
    cdef int index, start = 0
    cdef Region* region
    cdef Extent box
    for index in range(1, page.regions.count):
        region = region_at(page, index)
        box = region.blocks
        if box.start < start or not sums_in(page, box).kept or holds_anchor(page, box) or (
                kept_in(page, headline_of(page) + 1, box.start) < LEAST_TEXT):
            continue
        if _is_boilerplate(page, region):
            cut(page, box)
            start = box.end
    return add_up_kept(page)


cdef bint _is_boilerplate(Analysis* page, Region* region) except -1:
    cdef Sums own = sums_in(page, region.blocks)
    if page.types[<int>THREAD] < POSSIBLE_THREAD and (_holds_opinions(page, region) or _is_comment(page, region)):
        return _follows_own_text(page, region)
    if is_product(page):
        return False
    if _is_pitch(page, region):
        return under(own.expected, SURE_PITCH, own.size)
    return _is_named_box(page, region) and under(own.expected, SURE_NAMED_BOX, own.size) and (
        under(own.kept, LARGEST_NAMED_BOX, sums_in(page, page.kept).kept))


cdef bint _follows_own_text(Analysis* page, Region* box) except -1:
    """Whether enough kept text above it is no comment. Else the comments are all that the page has."""
    cdef int index, size = 0, first = max(headline_of(page) + 1, page.kept.start)
    cdef uint64_t around = region_at(page, box.parent).all_hints
    for index in range(first, min(box.blocks.start, first + FARTHEST_OWN_TEXT)):
        if block_at(page, index).kept and not own_region(page, index).all_hints & ~around & COMMENTS:
            size += block_at(page, index).size
        if size >= LEAST_TEXT:
            return True
    return False


cdef inline bint _holds_opinions(Analysis* page, Region* region) except -1:
    """Whether it is named as comments or as a product's reviews, and so are its parts, or they are signed."""
    cdef uint64_t opinions = COMMENTS | (REVIEWS if is_product(page) else 0)
    return region.hints & opinions != 0 and region.inner_hints & (opinions | SIGNATURES) != 0 and (
        block_at(page, region.blocks.start).kind < LISTING_BLOCK)


cdef inline bint _is_comment(Analysis* page, Region* region) except -1:
    """Whether it is a dated entry of a series that stands under a heading such as "12 Comments"."""
    cdef Series* series = series_at(page, region.series)
    cdef Block* heading = block_at(page, series.blocks.start - 1)
    return series.traits & DATED != 0 and is_heading(heading) and heading.wording.opening & COMMENTS_LABEL != 0


cdef inline bint _is_pitch(Analysis* page, Region* region) except -1:
    """Whether it is a small box that calls on the reader to sign up, or has a form for that."""
    if length_of(region.blocks) == 1 or sums_in(page, region.blocks).size > LARGEST_PITCH or (
            encloses(region.blocks, region_at(page, page.core).blocks)):
        return False
    return region.features.call == CALLS_TO_SIGN_UP or (region.hints | region.inner_hints) & ADDRESS_FIELD != 0 or (
        region.hints & SIGNUP != 0 and region.inputs > 0)


cdef inline bint _is_named_box(Analysis* page, Region* region) except -1:
    """Whether its name or its first line calls it boilerplate. A section's may be its subject."""
    cdef uint32_t labels = region.labels & ~region_at(page, region.parent).labels
    return region.tag != TAG_SECTION and (region.hints & NAMED_BOXES != 0 or labels & ASIDE_LABELS != 0)
