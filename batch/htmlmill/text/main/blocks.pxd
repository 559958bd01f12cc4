from libc.stdint cimport uint8_t, uint32_t, uint64_t

from htmlmill.text.core.buffer cimport Stack, at
from htmlmill.text.core.outline cimport Extent, Outline
from htmlmill.text.main.wording cimport Subject, Wording

# Sums over blocks. A block holds the sums up to itself, so those of any stretch take one subtraction.
cdef struct Sums:
    int size
    int linked
    int prose  # The size of long, unlinked text.
    int headings
    int teasers  # Headings that link to another page.
    int prices
    int closings  # Lines that often follow the content, such as "Related".
    int likely  # The size of the blocks that passed the screen.
    int believed  # The size, as far as it is believed.
    int kept

# A line of text, or a whole listing or data table: what is kept or dropped as one.
cdef struct Block:
    Sums before
    Extent runs
    int text_start
    int element
    int region
    int size
    int linked
    int strong
    int emphasised
    int code
    int digits
    int stops
    int symbols
    int prices
    int links
    int heading  # The last heading at or before it, or -1.
    int same_text  # Among the tallies.
    int same_path
    uint32_t fingerprint
    uint64_t inner_hints  # Of the elements inside its line.
    Wording wording
    uint8_t target  # Of its first link.
    uint8_t ending
    uint8_t kind  # A heading's level, or one of the kinds below.
    uint8_t holder
    uint8_t breaks
    uint8_t follows_image
    uint8_t is_likely
    uint8_t is_believed
    uint8_t is_copy
    uint8_t is_in_footer
    uint8_t follows_footer
    uint8_t first_belief  # The screen's.
    uint8_t belief  # How likely it is main content, from 0 to 255.
    uint8_t kept

cdef enum:
    LINE_BLOCK = 0
    LISTING_BLOCK = 7
    TABLE_BLOCK = 8
    FORMULA_BLOCK = 9
    # Text beyond this size in a block counts as prose. It is about a menu entry or a short heading.
    LABEL_SIZE = 30
    LABEL_WORDS = 8

cdef enum Holder:
    IN_OTHER, IN_CAPTION, IN_CELL, IN_TERM, IN_DESCRIPTION, IN_ITEM, IN_PARAGRAPH

cdef enum Ending:
    ENDS_OPEN, ENDS_CUT, ENDS_COLON, ENDS_QUESTION, ENDS_SENTENCE

cdef int cut_blocks(Outline outline, Subject* subject, Stack* blocks) except -1
cdef int add_up_blocks(Stack* blocks) except -1


cdef inline bint is_heading(Block* block) noexcept:
    return LINE_BLOCK < block.kind < LISTING_BLOCK


cdef inline bint is_link(Block* block) noexcept:
    return 2 * block.linked > block.size


cdef inline bint is_price(Block* block) noexcept:
    return block.prices and block.digits and block.size < LABEL_SIZE


cdef inline int count_of(Stack* blocks) noexcept:
    """The stack ends with an empty block, which holds the sums of the page."""
    return blocks.count - 1


cdef inline Block* block_at(Stack* blocks, int index) except NULL:
    """Before and after the page stands the empty block."""
    return <Block*>at(blocks, index if 0 <= index < blocks.count else blocks.count - 1)


cdef inline Sums sums_of(Stack* blocks, Extent extent) except *:
    cdef Sums* low = &block_at(blocks, max(extent.start, 0)).before
    cdef Sums* high = &block_at(blocks, max(extent.end, extent.start, 0)).before
    return Sums(high.size - low.size, high.linked - low.linked, high.prose - low.prose, high.headings - low.headings,
                high.teasers - low.teasers, high.prices - low.prices, high.closings - low.closings,
                high.likely - low.likely, high.believed - low.believed, high.kept - low.kept)


cdef inline bint holds(Extent extent, int index) noexcept:
    return extent.start <= index < extent.end


cdef inline bint covers(Extent outer, Extent inner) noexcept:
    return outer.start <= inner.start and inner.end <= outer.end


cdef inline Extent within(Extent extent, Extent bounds) noexcept:
    return Extent(max(extent.start, bounds.start), min(extent.end, bounds.end))
