# Says which blocks were dropped and why, for `show --explain`.

ctypedef int (*Step)(Analysis* page) except -1

cdef enum:
    QUOTED_LETTERS = 60


cdef inline int take(Analysis* page, Step step, const char* reason) except -1:
    """Take a step of the choice. It is the reason for each block that it drops, or is the first to leave out."""
    cdef Block* block
    step(page)
    for index in range(all_blocks(page).end if page.explains else 0):
        block = block_of(page, index)
        if block.kept:
            block.reason = NULL
        elif not block.reason:
            block.reason = reason
    return 0


cdef str text_of_block(Layout* layout, Block* block):
    cdef Run* run
    pieces = []
    for index in range(block.runs.start, block.runs.end):
        run = run_at(layout, index)
        if is_text(run):
            pieces += [" " if run.gap or run.breaks else "", as_str(text_of(layout, run))]
    return "".join(pieces).strip()


cdef list explain_frame(Analysis* page):
    """Before the marked blocks are removed."""
    cdef Block* block
    stretches = []
    for index in range(count_of(&page.blocks)):
        block = block_of(page, index)
        if block.is_removed and block.is_removed == block_of(page, index - 1).is_removed:
            stretches[-1][1] += 1
        elif block.is_removed:
            stretches.append([index, index + 1, "the footer" if block.is_removed == IN_FOOTER else "a dialog"])
    return [_note(page, start, end, "", reason) for start, end, reason in stretches]


cdef list explain_choice(Analysis* page, list of_frame):
    """A line for each of the largest elements that were dropped whole, in the page's order."""
    cdef int index = 0, end
    cdef Region* region
    cdef Sums sums
    notes = of_frame or []
    while index < all_blocks(page).end:
        if block_of(page, index).kept:
            index += 1
            continue
        region = own_region(page, index)
        while region.parent and not sums_in(page, region_of(page, region.parent).blocks).kept:
            region = region_of(page, region.parent)
        end = region.blocks.end
        sums = sums_in(page, Extent(index, end))
        reasons = {block_of(page, it).reason.decode(): None for it in range(index, end) if block_of(page, it).reason}
        belief = f"believed {100 * <int64_t>sums.believed // max(sums.size, 1)}%"
        notes.append(_note(page, index, end, _selector_of(page, region), f"{', '.join(reasons)} ({belief})"))
        index = end
    return [f"main took the page for {_kind_of(page)}", *(note for _, note in sorted(notes))]


cdef str _kind_of(Analysis* page):
    if page.outline.has_keep:
        return "what keep chose"
    if is_manual(page) or is_short(page):
        return "a part of a manual" if is_manual(page) else "a short page"
    return "a thread" if page.is_thread else "a product" if page.is_product else (
        "an article" if page.is_article else "a general page")


cdef tuple _note(Analysis* page, int start, int end, str selector, str reason):
    text = " ".join([text_of_block(page.layout, block_of(page, index)) for index in range(start, min(end, start + 12))])
    text = " ".join(text.split())
    quoted = text if len(text) <= QUOTED_LETTERS else f"{text[:QUOTED_LETTERS]}…"
    place = f"{end - start} {'block' if end - start == 1 else 'blocks'}{f' in {selector}' if selector else ''}"
    return block_of(page, start).runs.start, f'main dropped {place}, "{quoted}": {reason}'


cdef str _selector_of(Analysis* page, Region* region):
    """Such as "div#top.menu", to start a rule for --keep or --drop from."""
    from htmlmill.text.core import TAG_NAMES

    cdef Node* node = element_at(page.layout, region.element).node
    if not node:
        return ""
    id, classes, custom = [bytes_.decode(errors="replace").split()[:2] for bytes_ in (
        as_bytes(raw_value(page.outline, node, ATTR_ID)), as_bytes(classes_of(page.outline, node)),
        as_bytes(raw_value(page.outline, node, CUSTOM_TAG_NAME)))]
    tag = custom[0] if custom else TAG_NAMES[node.tag] or ""
    return "".join([tag, *[f"#{name}" for name in id[:1]], *[f".{name}" for name in classes]])
