# All that is known of a page. Each step of main.pyx adds to it.

cdef enum:
    MOST_HINTS = 64
    FILTER_BITS = 13

# What a page declares about itself in <meta>, microdata and JSON-LD.
cdef struct Schema:
    uint64_t types  # The hints in the names of its types.
    int price  # The whole part, or 0.
    int title_words
    int marked_words
    Span site
    uint8_t marks[1 << FILTER_BITS]  # By the hash of a word or of a pair of words: which texts have it.

# Sums over blocks. A block holds the sums up to itself, so those of any stretch take one subtraction.
cdef struct Sums:
    int size
    int lines
    int linked
    int prose  # The size of long, unlinked text.
    int headings
    int top_headings
    int prices
    int times
    int closings  # Lines that often follow the content, such as "Related".
    int declared  # The size of the text that is in the schema too.
    int likely  # The size of the blocks that the first model finds likely.
    int expected  # Each size times its probability.
    int kept

# What a block's first words say.
cdef struct Wording:
    uint32_t phrases  # Of vocabulary/boilerplate.py.
    uint32_t opening  # The phrases that it starts with.
    uint8_t words
    # Shares, from 0 to 255.
    uint8_t in_title
    uint8_t of_title
    uint8_t in_summary
    uint8_t in_schema

# What is kept or dropped as one: a line, a listing, a data table, or a list of one-line items.
cdef struct Block:
    Sums before
    uint64_t inner_hints  # Of the elements inside a short line.
    const char* reason  # Why it is not kept. Only set for an explanation.
    Extent runs
    int text_start
    int element
    int region
    int lines
    int size
    int linked
    int strong
    int emphasised
    int code
    int digits
    int stops
    int symbols
    int links
    int fragment_links
    int heading  # The last heading at or before it, or -1.
    int same_text  # Groups.
    int same_path
    int new_index  # Once the footer and the dialogs are removed.
    uint32_t fingerprint  # Of the words that its first line starts with.
    Wording wording
    uint16_t checksum
    uint8_t target  # Of its first link.
    uint8_t numbers
    uint8_t has_time
    uint8_t is_struck
    uint8_t ending
    uint8_t kind  # A heading's level, or a `BlockKind`.
    uint8_t holder
    uint8_t follows_image
    uint8_t set_aside  # Of `SetAside`, as is the next.
    uint8_t follows_set_aside
    uint8_t is_likely
    uint8_t first_probability
    uint8_t probability  # That it is main content, from 0 to 255.
    uint8_t in_post  # Of `InPost`.
    uint8_t kept
    uint8_t is_cut  # By a rule, so no later one brings it back.

# A region as the models are told of it.
cdef struct RegionFeatures:
    uint8_t prose, linked, line_size, lines, images, inputs, headings, prices, declared, call

cdef struct RegionContext:
    uint8_t of_likely, probability, linked, line_size, lines, headings, prices

cdef enum Anchor:
    CORE, HEADLINE, SUMMARY, ANCHOR_COUNT

# A stretch of blocks that one element holds, or several that are wrapped in each other. Each block has a region to
# itself, region 0 is the page, and a parent comes before its children.
cdef struct Region:
    Extent blocks
    int parent
    int depth
    int element  # Its outermost.
    int last_child
    int first_alike  # The first of the like-named siblings that it stands among.
    int alike_count  # Kept in that first one, as is the next.
    int card_count  # Those of them that offer a product.
    int repeated  # The nearest of itself and its ancestors that has such siblings and holds several blocks.
    int images
    int inputs
    uint32_t name  # A hash of its outermost element's tag and class.
    uint32_t path  # The same for all its elements and their ancestors.
    uint64_t hints  # Of its own elements.
    uint64_t inner_hints  # Of all the elements inside it.
    uint64_t all_hints  # With those of its ancestors.
    uint64_t near_hints  # With those of its ancestors that do not hold the core.
    uint8_t tag  # Of its outermost element, or 0 for a line that has none.
    uint8_t is_selected  # With --keep: it is, or holds, an element that the selector matched.
    uint8_t is_dropped  # For a step of the choice to pass down.
    uint8_t traits  # Of `EntryTrait`.
    uint8_t labels  # The box labels in the first lines of itself and of its ancestors that do not hold the core.
    int series  # The nearest that it is in, or 0.
    int last_series  # Among its children.
    int around[<int>ANCHOR_COUNT]  # The nearest of itself and its ancestors that holds each anchor.
    RegionFeatures features
    RegionContext context
    uint8_t strengths[MOST_HINTS]  # For each of all_hints, how small the nearest region with it is.

# A page may be of several types, or of none. The order is that of their models in TYPE_NAMES.
cdef enum PageType:
    MANUAL, ARTICLE, THREAD, PRODUCT, INDEX, PAGE_TYPE_COUNT

cdef struct Analysis:
    Outline* outline
    Layout* layout
    bint explains
    Stack lines
    Stack blocks  # It ends with an empty block, which holds the sums of the page.
    Stack elements
    Stack regions
    Stack series
    Stack groups
    Stack group_slots  # A hash table of their numbers.
    Stack rows  # The features of each block.
    Buffer unescaped  # Room for `json_text`.
    int long_footer  # The last element that is the site's <footer> but has too much prose to be set aside, or 0.
    int core  # The region in which prose most outweighs the rest.
    int anchors[<int>ANCHOR_COUNT]  # Blocks: the core's first, the headline, the one that the summary quotes, or -1.
    # Each of these runs from the first such block to the last.
    Extent likely
    Extent possible
    Extent kept
    uint8_t types[<int>PAGE_TYPE_COUNT]  # The probability of each.
    uint64_t selected_hints  # Of the elements that --keep matched.
    Schema schema


cdef void release_analysis(Analysis* page) noexcept:
    release(&page.lines.memory)
    release(&page.blocks.memory)
    release(&page.elements.memory)
    release(&page.regions.memory)
    release(&page.series.memory)
    release(&page.groups.memory)
    release(&page.group_slots.memory)
    release(&page.rows.memory)
    release(&page.unescaped)


cdef inline int block_count(Analysis* page) noexcept:
    return page.blocks.count - 1


cdef inline Extent all_blocks(Analysis* page) noexcept:
    return Extent(0, block_count(page))


cdef inline Block* block_at(Analysis* page, int index) noexcept:
    """A block, or the empty one for an index before or after the page."""
    return <Block*>page.blocks.memory.data + min(<unsigned int>index, <unsigned int>block_count(page))


cdef inline Region* region_at(Analysis* page, int index) except NULL:
    return <Region*>records(&page.regions, index) + index


cdef inline Region* own_region(Analysis* page, int block) except NULL:
    return region_at(page, block_at(page, block).region)


cdef inline int headline_of(Analysis* page) noexcept:
    return page.anchors[<int>HEADLINE]


cdef inline Sums sums_in(Analysis* page, Extent extent) noexcept:
    cdef Sums* low = &block_at(page, max(extent.start, 0)).before
    cdef Sums* high = &block_at(page, max(extent.end, extent.start, 0)).before
    return Sums(high.size - low.size, high.lines - low.lines, high.linked - low.linked, high.prose - low.prose,
                high.headings - low.headings, high.top_headings - low.top_headings, high.prices - low.prices,
                high.times - low.times, high.closings - low.closings, high.declared - low.declared,
                high.likely - low.likely, high.expected - low.expected, high.kept - low.kept)


cdef inline int kept_in(Analysis* page, int start, int end) noexcept:
    return sums_in(page, Extent(start, end)).kept


cdef inline int length_of(Extent extent) noexcept:
    return extent.end - extent.start


cdef inline bint holds(Extent extent, int index) noexcept:
    return extent.start <= index < extent.end


cdef inline bint encloses(Extent outer, Extent inner) noexcept:
    return outer.start <= inner.start and inner.end <= outer.end


cdef inline Extent within(Extent extent, Extent bounds) noexcept:
    return Extent(max(extent.start, bounds.start), min(extent.end, bounds.end))


cdef inline Extent widened(Extent extent, Extent other) noexcept:
    return Extent(min(extent.start, other.start), max(extent.end, other.end))


cdef inline bint holds_anchor(Analysis* page, Extent blocks) noexcept:
    """Whether the headline is among the blocks, or the one that the page's summary quotes."""
    return holds(blocks, page.anchors[<int>HEADLINE]) or holds(blocks, page.anchors[<int>SUMMARY])


# Every feature is one byte, and all arithmetic is on integers, so that a page gives the same rows on any processor.
cdef inline uint8_t capped(int number) noexcept:
    return min(number, 255)


cdef inline uint8_t magnitude(int number) noexcept:
    """A logarithm with eight steps for each doubling."""
    cdef int shift = 60 - leading_zeros(max(number, 8))
    return 8 * shift + (max(number, 0) >> shift)


cdef inline uint8_t signed_magnitude(int number) noexcept:
    cdef int steps = min(magnitude(max(number, -number)), 127)
    return 128 + steps if number >= 0 else 128 - steps


cdef inline uint8_t share(int64_t part, int64_t whole) noexcept:
    """The part out of 255."""
    return min(255 * part // max(whole, 1), 255)


cdef inline bint under(int64_t part, int percent, int64_t whole) noexcept:
    return 100 * part < percent * whole
