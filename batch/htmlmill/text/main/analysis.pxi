# All that is known of a page. Each step of main.pyx adds to it.

# A page may be of several kinds, or of none. The order is that of their forests in FOREST_NAMES.
cdef enum Kind:
    MANUAL, ARTICLE, THREAD, PRODUCT, INDEX, KIND_COUNT

# The belief, out of 255, from which a page is of a kind. Taking a page for a manual only keeps more of it.
cdef enum:
    LEAST_MANUAL = 20
    LEAST_ARTICLE = 128
    LEAST_THREAD = 50
    LEAST_PRODUCT = 80
    SURE_MANUAL = 160  # Below it, what is built like clutter still goes.
    LEAST_TEXT_PAGE = 100  # For a manual, an article and a thread together.
    LEAST_INDEX = 128
    SURE = 200  # In a kind or in a block.

cdef struct Analysis:
    Outline* outline
    Layout* layout
    Subject subject
    bint explains
    Stack blocks
    Stack regions
    Stack tallies
    Stack tally_slots  # A hash table of their numbers.
    int core  # The region in which prose most outweighs the rest.
    int anchors[<int>ANCHOR_COUNT]  # Blocks: the core's first, the headline, the one that the summary quotes, or -1.
    Extent likely  # From the first to the last block that passed the screen.
    Extent judged  # Outside it, the screen's word is final.
    Extent kept  # From the first to the last block that is kept so far.
    int kinds[<int>KIND_COUNT]  # The belief in each, from 0 to 255.
    int body_end  # From sequels.pxi.
    bint is_article
    bint is_thread
    bint is_product
    Extent window  # The blocks that are being judged. On all but huge pages, all of them.
    Buffer matrix  # A row for each feature and a column for each block of the window.
    Py_ssize_t stride


cdef inline Block* block_of(Analysis* page, int index) noexcept:
    return block_at(&page.blocks, index)


cdef inline Region* region_of(Analysis* page, int index) except NULL:
    return region_at(&page.regions, index)


cdef inline Region* own_region(Analysis* page, int block) except NULL:
    return region_at(&page.regions, block_at(&page.blocks, block).region)


cdef inline Sums sums_in(Analysis* page, Extent extent) noexcept:
    return sums_of(&page.blocks, extent)


cdef inline Extent all_blocks(Analysis* page) noexcept:
    return Extent(0, page.blocks.count - 1)


cdef inline unsigned char* column_of(Analysis* page, int block) noexcept:
    return page.matrix.data + block - page.window.start


cdef inline int headline_of(Analysis* page) noexcept:
    return page.anchors[<int>HEADLINE]


cdef inline bint holds_anchor(Analysis* page, Extent blocks) noexcept:
    """Whether the headline is among them, or the block that the page's summary quotes."""
    return holds(blocks, page.anchors[<int>HEADLINE]) or holds(blocks, page.anchors[<int>SUMMARY])


cdef inline uint64_t own_labels(Analysis* page, Region* region) except? 0:
    return region.labels & ~region_of(page, region.parent).labels


cdef bint has_table(Analysis* page, Extent blocks) except -1:
    for index in range(blocks.start, blocks.end):
        if block_of(page, index).kind == TABLE_BLOCK:
            return True
    return False


cdef inline int set_kept(Analysis* page, Extent extent, bint kept) except -1:
    cdef int index
    for index in range(extent.start, extent.end):
        block_of(page, index).kept = kept
    return 0


cdef int cut(Analysis* page, Extent extent) except -1:
    """Returns its end."""
    cdef int index
    cdef Block* block
    for index in range(extent.start, extent.end):
        block = block_of(page, index)
        block.kept, block.is_cut, block.reason = False, True, NULL
    return extent.end


cdef inline int add_up_kept(Analysis* page) except -1:
    """Bring the sums up to date, and `page.kept`."""
    cdef int index, kept = 0
    cdef Block* block
    page.kept = Extent(page.blocks.count, 0)
    for index in range(page.blocks.count):
        block = block_of(page, index)
        block.before.kept = kept
        if block.kept:
            kept += block.size
            page.kept = Extent(min(page.kept.start, index), index + 1)
    return 0
