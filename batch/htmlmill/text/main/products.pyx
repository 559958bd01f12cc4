"""Keeps a product's price and specifications, which are too short for the forests to believe in."""

from libc.stdint cimport uint32_t, uint64_t

from htmlmill.text.main.analysis cimport add_up_kept, all_blocks, block_of, headline_of, own_region
from htmlmill.text.main.blocks cimport IN_DESCRIPTION, IN_TERM, TABLE_BLOCK, Block, is_link, is_price
from htmlmill.text.main.regions cimport Region

from htmlmill.text.main import hints, phrases

cdef enum:
    FARTHEST_PRICE = 12  # Blocks from the headline.
    # The beliefs, out of 255, that a line among the specifications needs, and a table elsewhere.
    LEAST_LINE = 60
    LEAST_TABLE = 10

cdef uint64_t FACTS = hints.mask("facts"), CLUTTER = hints.mask(*hints.FURNITURE, "related", "review", "overlay")
cdef uint32_t FACTS_LABEL = phrases.mask("facts")


cdef int keep_product_facts(Analysis* page) except -1:
    cdef int index, headline = headline_of(page)
    cdef Block* block
    cdef Region* region
    cdef bint is_tabular
    if headline < 0:
        return 0
    for index in range(headline + 1, min(headline + FARTHEST_PRICE, all_blocks(page).end)):
        block = block_of(page, index)
        if is_price(block) and not is_link(block):
            block.kept = True
            break
    for index in range(headline + 1, all_blocks(page).end):
        block, region = block_of(page, index), own_region(page, index)
        if region.near_hints & CLUTTER or block.is_copy or is_link(block):
            continue
        is_tabular = block.kind == TABLE_BLOCK or block.holder in (IN_TERM, IN_DESCRIPTION)
        if region.near_hints & FACTS or region.labels & FACTS_LABEL:
            block.kept |= block.belief >= (0 if is_tabular else LEAST_LINE)
        elif block.kind == TABLE_BLOCK:
            block.kept |= block.belief >= LEAST_TABLE
    return add_up_kept(page)
