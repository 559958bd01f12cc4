"""Takes the page's own footer out before anything is judged, so that a new date in it changes nothing else."""

from libc.stdint cimport uint64_t

from htmlmill.text.core.buffer cimport keep_first
from htmlmill.text.core.outline cimport Element, Extent, element_at
from htmlmill.text.core.scan cimport equals
from htmlmill.text.main.blocks cimport Sums, add_up_blocks, block_at, count_of, sums_of
from htmlmill.text.main.covers cimport Cover, cover_at

from htmlmill.text.main import hints

cdef enum:
    # A short page may have this much less prose than its footer has.
    FOOTER_PROSE = 600

cdef uint64_t DECLARED = hints.mask("footer"), NAMED = hints.mask("foot")
# In these, a footer may be that of a post or a quotation, and name its author.
cdef uint64_t PARTS = hints.mask(
    "main", "article", "entry", "post", "comment", "forum", "reply", "card", "product", "quotation", "figure", "docs")


cdef bint remove_footers(Outline outline, Stack* blocks, Stack* covers) except -1:
    """Returns whether it removed any blocks."""
    cdef int index, last = 0, next_h1 = 0, kept = 0
    cdef Cover* cover
    cdef Cover* parent
    cdef bint follows_footer = False
    add_up_blocks(blocks)
    for index in range(1, outline.elements.count):
        cover, parent = cover_at(covers, index), cover_at(covers, element_at(outline, index).parent)
        cover.is_in_part = parent.is_in_part or parent.name.hints & PARTS != 0
        cover.is_in_footer = parent.is_in_footer
        if cover.is_in_footer or not cover.name.hints & (DECLARED | NAMED):
            continue
        while next_h1 < count_of(blocks) and (next_h1 < cover.blocks.start or block_at(blocks, next_h1).kind != 1):
            next_h1 += 1
        if _is_footer(blocks, element_at(outline, index), cover, next_h1 < cover.blocks.end):
            cover.is_in_footer, last = True, index
    if not last:
        return False
    for index in range(1, outline.elements.count):
        cover, parent = cover_at(covers, index), cover_at(covers, element_at(outline, index).parent)
        if cover.is_in_footer and not parent.is_in_footer:
            cover.is_removed = not cover.is_in_part or index == last and _is_plain(element_at(outline, index), cover)
            for number in range(cover.blocks.start, cover.blocks.end):
                block_at(blocks, number).is_in_footer = cover.is_removed
        else:
            cover.is_removed = parent.is_removed
    for index in range(blocks.count):
        if block_at(blocks, index).is_in_footer:
            follows_footer = True
        else:
            block_at(blocks, index).follows_footer, follows_footer = follows_footer, False
            block_at(blocks, kept)[0] = block_at(blocks, index)[0]
            kept += 1
    keep_first(blocks, kept)
    return True


cdef bint _is_footer(Stack* blocks, Element* element, Cover* cover, bint has_h1) except -1:
    """A wrapper of the whole page may be called "has-footer", and a section of a manual "copyright"."""
    cdef Sums own = sums_of(blocks, cover.blocks), before = sums_of(blocks, Extent(0, cover.blocks.start))
    cdef bint has_links = 4 * own.linked > own.size
    if not before.size or not cover.blocks.end:
        return False
    if _is_plain(element, cover):
        return own.prose < before.prose + (0 if has_h1 else FOOTER_PROSE)
    return not has_h1 and own.prose < before.prose and (has_links or not own.headings)


cdef inline bint _is_plain(Element* element, Cover* cover) noexcept:
    return cover.name.hints & DECLARED != 0 or equals(element.names[0], b"footer") or (
        equals(element.names[1], b"footer"))
