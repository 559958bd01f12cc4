"""Keeps what --keep chose. The user has found the container, so only what the page marks as clutter in it is cut."""

from libc.stdint cimport uint64_t

from htmlmill.text.main.analysis cimport add_up_kept, all_blocks, block_of, headline_of, region_of, set_kept, sums_in
from htmlmill.text.main.blocks cimport Sums, holds
from htmlmill.text.main.clutter cimport is_notice
from htmlmill.text.main.manuals cimport cut_furniture
from htmlmill.text.main.regions cimport Region, length_of
from htmlmill.text.main.scales cimport under

from htmlmill.text.main import hints

cdef enum:
    # Percentages. A box that has most of the text is the content, whatever its name. So is one that is well believed.
    LARGEST_BOX = 50
    MOST_BELIEVED = 50
    LARGEST_COMMENTS = 90

cdef uint64_t COMMENTS = hints.mask("comment")
cdef uint64_t BOXES = hints.mask(*hints.FURNITURE, "related", "share", "signup", "advert", "overlay", "comment")


cdef int keep_selected(Analysis* page, bint is_manual) except -1:
    cdef int index
    set_kept(page, all_blocks(page), True)
    add_up_kept(page)
    if is_manual:
        cut_furniture(page)
    else:
        _cut_boxes(page)
    for index in range(page.regions.count):
        if region_of(page, index).is_chosen and length_of(region_of(page, index)) == 1:
            set_kept(page, region_of(page, index).blocks, True)
    add_up_kept(page)
    return 0 if page.kept.end else set_kept(page, all_blocks(page), True)


cdef int _cut_boxes(Analysis* page) except -1:
    cdef int index, size = sums_in(page, all_blocks(page)).size
    cdef uint64_t unwanted = BOXES
    cdef Region* region
    cdef Sums sums
    for index in range(page.regions.count):  # Who keeps ".comments" wants each ".comment" too.
        unwanted &= ~(region_of(page, index).hints if region_of(page, index).is_chosen else 0)
    region_of(page, 0).verdict = False
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        region.verdict = region_of(page, region.parent).verdict
        if region.hints & unwanted and not region.verdict and not holds(region.blocks, headline_of(page)):
            sums = sums_in(page, region.blocks)
            region.verdict = under(sums.believed, MOST_BELIEVED, sums.size) and (
                under(sums.size, LARGEST_COMMENTS if region.hints & COMMENTS else LARGEST_BOX, size))
        if length_of(region) == 1 and (region.verdict or is_notice(block_of(page, region.blocks.start))):
            set_kept(page, region.blocks, False)
    return 0
