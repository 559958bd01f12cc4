# Cuts the lines and menus that interrupt the text, and the lines that would make it change every night.

cdef enum:
    LONGEST_NOTICE = 45
    LONGEST_AGE = 14
    MOST_OPTIONS = 8  # Of a <select>. A few may be the sizes of a product.

cdef uint32_t ADVERT = phrase_mask("advert"), PAUSE = phrase_mask("pause"), VIEWS = phrase_mask("views")
cdef uint32_t BYLINE = phrase_mask("byline"), RELATED = phrase_mask("related", "more")


cdef int cut_notices(Analysis* page) except -1:
    cdef int index, kept = sums_in(page, page.kept).kept
    cdef Block* block
    for index in range(page.kept.start, page.kept.end):
        block = block_at(page, index)
        if not block.kept:
            continue
        if kept > 2 * block.size and is_notice(page, block) or kept > block.size and _is_long_menu(block):
            kept -= block.size
            cut(page, Extent(index, index + 1))
    return add_up_kept(page)


cdef inline bint _is_long_menu(Block* block) noexcept:
    return block.holder == IN_OPTION and block.lines > MOST_OPTIONS


cdef bint is_notice(Analysis* page, Block* block) except -1:
    """Whether it is a line such as "Advertisement", "Read also" and a link, or "3 days ago, 140 views"."""
    if block.kind != LINE_BLOCK or block.holder == IN_TERM or block.code:
        return False
    if is_counter(block) or block.symbols >= 4 and page.outline.has_script and _is_unfilled(page, block):
        return True
    if block.holder == IN_ITEM:
        return False
    if block.wording.opening & PAGING and block.linked == block.size <= LABEL_SIZE and block.target == TO_FRAGMENT:
        return True  # "Skip to content" or "Back to top".
    return block.wording.opening & ADVERT != 0 and block.wording.words <= 2 or (
        block.wording.opening & RELATED != 0 and is_link(block)
        or block.size <= LONGEST_NOTICE and block.wording.phrases & PAUSE != 0)


cdef inline bint is_counter(Block* block) noexcept:
    """Whether it is an age or a count of views, and not "3 million years ago" or "3 rooms with sea views"."""
    cdef bint age = has_age(block), views = block.wording.phrases & VIEWS != 0
    if not (age or views) or not block.digits or block.size > LONGEST_BYLINE or block.ending != ENDS_OPEN:
        return False
    if views:
        return block.has_time or block.wording.words <= 3
    return block.wording.opening & BYLINE != 0 and block.wording.words <= LABEL_WORDS and block.holder != IN_ITEM or (
        block.digits <= 2 and not block.symbols and (block.size <= LONGEST_AGE or block.wording.words <= 3))


cdef bint _is_unfilled(Analysis* page, Block* block) except -1:
    """Whether it is mostly the "{{ slots }}" of a template, which a script would fill."""
    cdef Span text = part(&page.layout.text, block.text_start, run_at(page.layout, block.runs.end - 1).text.end)
    cdef Py_ssize_t slots = 0, size = size_of(text)
    cdef Bytes start
    while (start := find_text(text, b"{{")) < text.end:
        text.start = find_text(span(start, text.end), b"}}")
        slots += text.start + 2 - start if text.start < text.end else 0
    return 2 * slots > size
