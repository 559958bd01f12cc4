from libc.stdint cimport uint8_t, uint32_t

from htmlmill.text.core.buffer cimport Stack, at
from htmlmill.text.core.outline cimport Extent, Outline
from htmlmill.text.core.scan cimport Span

# Sums over blocks. A block holds the sums up to itself, so those of any stretch take one subtraction.
cdef struct Sums:
    int size
    int linked
    int prose  # The size of long, unlinked text.
    int headings
    int prices
    int kept

# A line of text, or a whole listing or data table: what is kept or dropped as one.
cdef struct Block:
    Extent runs
    int element
    int size
    int linked
    int strong
    int emphasised
    int digits
    int stops
    int symbols
    int prices
    uint32_t fingerprint
    uint8_t ends_sentence
    uint8_t kind  # A heading's level, or one of the kinds below.
    uint8_t in_list
    uint8_t is_term
    uint8_t is_caption
    uint8_t breaks
    uint8_t in_title
    uint8_t in_summary
    int heading  # The last heading at or before it, or -1.
    uint8_t belief  # How likely it is main content, from 0 to 255.
    uint8_t kept
    Sums before

cdef enum:
    LINE_BLOCK = 0
    LISTING_BLOCK = 7
    TABLE_BLOCK = 8
    FORMULA_BLOCK = 9

cdef int cut_blocks(Outline outline, Span title, Span summary, Stack* blocks) except -1


cdef inline bint is_heading(Block* block) noexcept:
    return LINE_BLOCK < block.kind < LISTING_BLOCK


cdef inline int count_of(Stack* blocks) noexcept:
    """The stack ends with an empty block, which holds the sums of the page."""
    return blocks.count - 1


cdef inline Block* block_at(Stack* blocks, int index) except NULL:
    """Before and after the page stands the empty block."""
    return <Block*>at(blocks, index if 0 <= index < blocks.count else blocks.count - 1)


cdef inline Sums sums_of(Stack* blocks, int start, int end) except *:
    cdef Sums* low = &block_at(blocks, max(start, 0)).before
    cdef Sums* high = &block_at(blocks, max(end, 0)).before
    return Sums(high.size - low.size, high.linked - low.linked, high.prose - low.prose, high.headings - low.headings,
                high.prices - low.prices, high.kept - low.kept)
