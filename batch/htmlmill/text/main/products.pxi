# Keeps a product's price and specifications, which labelled pages mostly leave out, and cuts those of other products.

cdef enum:
    # Blocks from the headline: to any price, and to one that is the page's declared price.
    FARTHEST_PRICE = 20
    NEAREST_PRICE = 4
    FARTHEST_DECLARED_PRICE = 150
    LEAST_SPECIFICATION = 30  # Its probability, out of 255.
    LONGEST_FACT = 100  # The size of a line. Longer ones are prose, such as the answers of a FAQ or legal footnotes.
    FEWEST_OTHER_PRODUCTS = 3

cdef uint64_t PRICE = hint_mask("price"), BESIDE_PRODUCT = hint_mask(*names.SITE_FRAME, "related", "review", "overlay")
cdef uint64_t DESCRIBING = hint_mask("description")
cdef uint32_t PURCHASE = phrase_mask("purchase", "review")


cdef int cut_other_products(Analysis* page) except -1:
    """Cut the rows of cards under a product, unless the page is more likely an index. One alone may be its own."""
    cdef Region* region
    if headline_of(page) < 0 or page.types[<int>INDEX] >= page.types[<int>PRODUCT]:
        return 0
    for index in range(1, page.regions.count):
        region = region_at(page, index)
        region_at(page, region.first_alike).card_count += _is_card(page, region)
    for index in range(1, page.regions.count):
        region = region_at(page, index)
        if region_at(page, region.first_alike).card_count >= FEWEST_OTHER_PRODUCTS and _is_card(page, region):
            cut(page, region.blocks)
    return add_up_kept(page)


cdef inline bint _is_card(Analysis* page, Region* region) except -1:
    """Whether it is a small box with a picture, a link and a price, some way under the headline.

    In the product's description, it is more likely a variant or a part of a set.
    """
    cdef Sums own = sums_in(page, region.blocks)
    if not (region.images and own.linked and own.prices) or own.size >= LARGEST_TEASER:
        return False
    if region_at(page, region.parent).all_hints & DESCRIBING or not _has_linked_line(page, region.blocks):
        return False
    return region.blocks.start > headline_of(page) + NEAREST_PRICE and not holds_anchor(page, region.blocks)


cdef bint _has_linked_line(Analysis* page, Extent blocks) except -1:
    """Whether a whole line is a link to another page, as a card's title is."""
    cdef Block* block
    for index in range(blocks.start, blocks.end):
        block = block_at(page, index)
        if is_link(block) and block.target != TO_FRAGMENT:
            return True
    return False


cdef int keep_specifications(Analysis* page) except -1:
    cdef Block* block
    for index in range(headline_of(page) + 1, page.possible.end):
        block = block_at(page, index)
        if _lists_facts(block) and not block.is_cut and not own_region(page, index).near_hints & BESIDE_PRODUCT:
            block.kept |= block.probability >= LEAST_SPECIFICATION
    return add_up_kept(page)


cdef inline bint _lists_facts(Block* block) noexcept:
    """Whether it is a table, a term or its description, or a list with numbers, but not links, prices or prose."""
    if is_link(block) or block.numbers & MONEY:
        return False
    if block.kind == TABLE_BLOCK:
        return True
    return block.size // block.lines <= LONGEST_FACT and (
        block.holder in (IN_TERM, IN_DESCRIPTION) or block.lines > 1 and block.holder == IN_ITEM and block.digits > 0)


cdef int keep_price(Analysis* page) except -1:
    cdef int price = _find_declared_price(page)
    if price < 0:
        price = _find_price_under_headline(page)
        if price >= 0 and _shows_price(block_at(page, price + 1)):
            block_at(page, price + 1).kept = True  # The first may be the price before a discount.
    if price >= 0:
        block_at(page, price).kept = True
    return add_up_kept(page)


cdef int _find_declared_price(Analysis* page) except -2:
    """The block nearest the headline that shows the price which the page declares, or -1."""
    cdef int index, distance, best = -1, nearest = FARTHEST_DECLARED_PRICE
    cdef int anchor = headline_of(page) if headline_of(page) >= 0 else page.kept.start
    cdef Block* block
    if not page.schema.price or is_article(page) and not is_product(page):
        return -1
    for index in range(max(anchor - nearest, 0), min(anchor + nearest, block_count(page))):
        block, distance = block_at(page, index), max(index - anchor, 3 * (anchor - index))
        if block.numbers & DECLARED_PRICE and 0 < distance < nearest and not is_link(block) and (
                block.numbers & MONEY or (own_region(page, index).all_hints | block.inner_hints) & PRICE):
            best, nearest = index, distance
    return best


cdef int _find_price_under_headline(Analysis* page) except -2:
    """The block, or -1. On a page that is not surely a product's, it must stand alone, right under the headline."""
    cdef int index, headline = headline_of(page), distance = FARTHEST_PRICE if is_product(page) else NEAREST_PRICE
    cdef Block* block
    for index in range(headline + 1, min(headline + distance, block_count(page)) if headline >= 0 else 0):
        block = block_at(page, index)
        if _shows_price(block) and (is_product(page) or is_price(block) and not series_around(page, index).entries):
            return index
    return -1


cdef inline bint _shows_price(Block* block) noexcept:
    return block.numbers & MONEY != 0 and block.size <= LONGEST_BYLINE and not (
        is_link(block) or block.is_struck or block.wording.phrases & PURCHASE)
