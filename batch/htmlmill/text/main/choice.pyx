"""Turns the forests' beliefs into a choice of blocks. This is the order of the steps; their modules have the rules.

The thresholds here and in those modules were chosen with `make cross-validate`.
"""

from libc.stdint cimport uint64_t

from htmlmill.text.main.analysis cimport (
    ARTICLE, LEAST_ARTICLE, LEAST_MANUAL, LEAST_PRODUCT, LEAST_THREAD, MANUAL, PRODUCT, THREAD, add_up_kept, all_blocks,
    block_of, own_region, sums_in,
)
from htmlmill.text.main.beliefs cimport believe_one_copy, keep_believed, share_beliefs
from htmlmill.text.main.blocks cimport Block, is_link
from htmlmill.text.main.clutter cimport cut_consent, cut_doubted_boxes, cut_evident_boxes, cut_stray_lines
from htmlmill.text.main.comments cimport NAMED, SIGNED, UNDER_POST, cut_comments
from htmlmill.text.main.entries cimport keep_authors, keep_times
from htmlmill.text.main.gaps cimport fill_gaps
from htmlmill.text.main.headings cimport cut_bare_headings, keep_headings, keep_headline
from htmlmill.text.main.manuals cimport keep_manual
from htmlmill.text.main.products cimport keep_product_facts
from htmlmill.text.main.selected cimport keep_selected

from htmlmill.text.main import hints

cdef enum:
    # The forests have seen few pages this small, and on them a dropped line costs much and a kept one little.
    SHORT_PAGE = 600

cdef uint64_t FURNITURE = hints.mask(*hints.FURNITURE)


cdef int choose_blocks(Analysis* page, bint has_keep) except -1:
    # A faint belief in a manual gives way to a strong one in another kind.
    cdef bint is_manual = page.kinds[<int>MANUAL] >= max(
        LEAST_MANUAL, page.kinds[<int>ARTICLE] // 4, page.kinds[<int>THREAD] // 8)
    if not (has_keep or is_manual or sums_in(page, all_blocks(page)).size < SHORT_PAGE):
        return _choose_from_site(page)
    keep_believed(page)
    if has_keep:
        keep_selected(page, is_manual)
    elif is_manual:
        keep_manual(page)
        cut_comments(page, SIGNED, False)
        cut_evident_boxes(page)
    else:
        _keep_short_page(page)
        cut_comments(page, SIGNED, False)
    keep_headings(page)
    return keep_headline(page)


cdef int _choose_from_site(Analysis* page) except -1:
    cdef bint is_article = page.kinds[<int>ARTICLE] >= LEAST_ARTICLE
    cdef bint is_thread = page.kinds[<int>THREAD] >= max(LEAST_THREAD, page.kinds[<int>ARTICLE] // 2)
    cdef bint is_product = page.kinds[<int>PRODUCT] >= LEAST_PRODUCT
    if not is_article:
        share_beliefs(page)
    believe_one_copy(page)
    keep_believed(page)
    cut_consent(page)
    cut_comments(page, UNDER_POST if is_thread else NAMED, is_product)
    cut_evident_boxes(page)
    if is_article and not is_thread:
        cut_doubted_boxes(page)
    cut_stray_lines(page)
    fill_gaps(page)
    if is_product:
        keep_product_facts(page)
    if is_thread:
        keep_authors(page)
    else:
        keep_times(page)
        keep_headings(page)
    cut_bare_headings(page)
    return keep_headline(page)


cdef int _keep_short_page(Analysis* page) except -1:
    cdef Block* block
    for index in range(all_blocks(page).end):
        block = block_of(page, index)
        block.kept |= not (is_link(block) or own_region(page, index).all_hints & FURNITURE)
    return add_up_kept(page)
