# Keeps a product's price and its specifications, which are too short for the forests to believe in, and cuts
# those of other products.

cdef enum:
    # Blocks from the headline: to any price, and to one that is the page's declared price.
    FARTHEST_PRICE = 20
    NEAREST_PRICE = 4
    FARTHEST_DECLARED_PRICE = 150
    # The beliefs, out of 255, that a line among the specifications needs, and a table elsewhere.
    LEAST_LINE = 60
    LEAST_TABLE = 10
    LEAST_OTHER_PRODUCTS = 3

cdef uint64_t FACTS = hint_mask("facts"), BESIDE_PRODUCT = hint_mask(*names.FURNITURE, "related", "review", "overlay")
cdef uint64_t PRICE = hint_mask("price")


cdef int cut_other_products(Analysis* page) except -1:
    """Like siblings that each have a link, a picture and a price, under the product that the page is about."""
    cdef int index, headline = headline_of(page)
    cdef Region* region
    cdef Sums own
    if headline < 0 or page.kinds[<int>INDEX] >= min(max(page.kinds[<int>PRODUCT], LEAST_PRODUCT), LEAST_INDEX):
        return 0
    for index in range(1, page.regions.count):
        region = region_of(page, index)
        if region.repeated != index or region_of(page, region.series).series_length < LEAST_OTHER_PRODUCTS or (
                length_of(region) > 2 * LONGEST_TEASER or region.blocks.start <= headline + NEAREST_PRICE):
            continue
        own = sums_in(page, region.blocks)
        if own.kept and own.linked and own.prices and region.images and own.size < LARGEST_TEASER and (
                not holds_anchor(page, region.blocks)):
            cut(page, region.blocks)
    return add_up_kept(page)


cdef int _find_price(Analysis* page) except -2:
    """The block, or -1. On a page that is not surely a product's, it must stand right under the headline."""
    cdef int index, distance, best = -1, nearest = FARTHEST_DECLARED_PRICE, headline = headline_of(page)
    cdef int anchor = headline if headline >= 0 else page.kept.start
    cdef Block* block
    if page.subject.price and (page.is_product or page.kinds[<int>ARTICLE] < LEAST_ARTICLE):
        for index in range(max(anchor - nearest, 0), min(anchor + nearest, all_blocks(page).end)):
            block, distance = block_of(page, index), max(index - anchor, 3 * (anchor - index))
            if block.numbers & DECLARED_PRICE and 0 < distance < nearest and not is_link(block) and (
                    block.prices or (own_region(page, index).all_hints | block.inner_hints) & PRICE):
                best, nearest = index, distance
    if best >= 0 or headline < 0:
        return best
    distance = FARTHEST_PRICE if page.is_product else NEAREST_PRICE
    for index in range(headline + 1, min(headline + distance, all_blocks(page).end)):
        block = block_of(page, index)
        if _shows_price(block) and (page.is_product or is_price(block) and not series_of(page, index).entry_count):
            return index
    return -1


cdef inline bint _shows_price(Block* block) noexcept:
    return block.prices and block.digits and block.size <= LONGEST_LINE and not (
        is_link(block) or block.is_struck or block.wording.phrases & PURCHASE)


cdef int keep_product_facts(Analysis* page) except -1:
    cdef int index, headline = headline_of(page), price = _find_price(page)
    cdef Block* block
    cdef Region* region
    cdef bint is_tabular
    if price >= 0:
        block_of(page, price).kept = True
        if not block_of(page, price).numbers & DECLARED_PRICE and _shows_price(block_of(page, price + 1)):
            block_of(page, price + 1).kept = True  # The first may be the price before a discount.
    if headline < 0 or price < 0 and not page.is_product:
        return add_up_kept(page)
    for index in range(headline + 1, all_blocks(page).end):
        block, region = block_of(page, index), own_region(page, index)
        if region.near_hints & BESIDE_PRODUCT or block.is_copy or block.is_cut or is_link(block):
            continue
        is_tabular = block.kind == TABLE_BLOCK or block.holder in (IN_TERM, IN_DESCRIPTION)
        if region.near_hints & FACTS or region.labels & FACTS_LABEL:
            block.kept |= block.belief >= (0 if is_tabular else LEAST_LINE)
        elif block.kind == TABLE_BLOCK:
            block.kept |= block.belief >= LEAST_TABLE
        if index < page.kept.end + CLOSING_BLOCKS and index == region_of(page, region.parent).blocks.start and (
                lists_facts(page, region_of(page, region.parent))):
            set_kept(page, region_of(page, region.parent).blocks, True)
    return add_up_kept(page)
