# Says which blocks were dropped and why, for `show --explain`.

ctypedef int (*Step)(Analysis* page) except -1

cdef enum:
    QUOTED_LETTERS = 60


cdef inline int apply_step(Analysis* page, Step step, const char* reason) except -1:
    """Take a step of the choice. It is the reason for each block that it drops, or is the first to leave out."""
    cdef Block* block
    step(page)
    for index in range(block_count(page) if page.explains else 0):
        block = block_at(page, index)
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
            pieces += ["\n" if run.breaks else " " if run.gap else "", as_str(text_of(layout, run))]
    return "".join(pieces).strip()


cdef list explain_set_aside(Analysis* page):
    """A note for each footer and dialog, before their blocks are removed."""
    cdef Block* block
    stretches = []
    for index in range(block_count(page)):
        block = block_at(page, index)
        if block.set_aside and block.set_aside == block_at(page, index - 1).set_aside:
            stretches[-1][1] += 1
        elif block.set_aside:
            stretches.append([index, index + 1, "the footer" if block.set_aside == AS_FOOTER else "a dialog"])
    return [_note(page, start, end, "", reason) for start, end, reason in stretches]


cdef list explain_choice(Analysis* page, list of_set_aside):
    """A line for each of the largest elements that were dropped whole, in the page's order."""
    cdef int index = 0, end
    cdef Region* region
    cdef Sums sums
    notes = of_set_aside or []
    while index < block_count(page):
        if block_at(page, index).kept:
            index += 1
            continue
        region = own_region(page, index)
        while region.parent and not sums_in(page, region_at(page, region.parent).blocks).kept:
            region = region_at(page, region.parent)
        end = region.blocks.end
        sums = sums_in(page, Extent(index, end))
        reasons = {block_at(page, number).reason.decode(): None
                   for number in range(index, end) if block_at(page, number).reason}
        probability = f"probability {100 * <int64_t>sums.expected // max(sums.size, 1)}%"
        notes.append(_note(page, index, end, _selector_of(page, region), f"{', '.join(reasons)} ({probability})"))
        index = end
    return [f"main took the page for {_type_of(page)}", *(note for _, note in sorted(notes))]


cdef str _type_of(Analysis* page):
    if page.outline.has_keep:
        return "what keep chose"
    if is_manual(page):
        return "a part of a manual"
    if is_thread(page):
        return "a thread"
    if is_product(page):
        return "a product"
    return "an article" if is_article(page) else "a general page"


cdef tuple _note(Analysis* page, int start, int end, str selector, str reason):
    text = " ".join([text_of_block(page.layout, block_at(page, index)) for index in range(start, min(end, start + 12))])
    text = " ".join(text.split())
    quoted = text if len(text) <= QUOTED_LETTERS else f"{text[:QUOTED_LETTERS]}…"
    lines = sums_in(page, Extent(start, end)).lines
    place = f"{lines} {'line' if lines == 1 else 'lines'}{f' in {selector}' if selector else ''}"
    return block_at(page, start).runs.start, f'main dropped {place}, "{quoted}": {reason}'


cdef str _selector_of(Analysis* page, Region* region):
    """A selector such as "div#top.menu", to start a rule for --keep or --drop from."""
    from htmlmill.text.core import TAG_NAMES

    cdef Node* node = element_at(page.layout, region.element).node
    if not node:
        return ""
    id, classes, custom = [bytes_.decode(errors="replace").split()[:2] for bytes_ in (
        as_bytes(raw_value(page.outline, node, ATTR_ID)), as_bytes(classes_of(page.outline, node)),
        as_bytes(raw_value(page.outline, node, CUSTOM_TAG_NAME)))]
    tag = custom[0] if custom else TAG_NAMES[node.tag] or ""
    return "".join([tag, *[f"#{name}" for name in id[:1]], *[f".{name}" for name in classes]])
