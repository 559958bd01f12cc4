# The layout: what a page shows, as runs of text that each have their place among its lists, tables and headings.
#
# layout/ makes it of the outline, main/ may take runs out, and write/ writes it. runs.pxi has the functions that read
# it. Records refer to each other by index. Index 0 of every kind but Run means "none".

from libc.stdint cimport int64_t, uint8_t, uint16_t

from htmlmill.compiled.types cimport Buffer, Extent, Stack
from htmlmill.text.outline cimport Node

cdef enum RunKind:
    WORDS, VERBATIM, FORMULA, DISPLAY_FORMULA, IMAGE, DIVIDER, REMOVED

cdef enum BoxKind:
    NO_BOX, ITEM, QUOTE, DESCRIPTION, HEADING, LISTING

cdef enum Numbering:
    BULLET, DECIMAL, LOWER_LATIN, UPPER_LATIN, LOWER_ROMAN, UPPER_ROMAN, LOWER_GREEK

cdef enum:
    # Deeper boxes are laid out as siblings, so that indentation cannot outgrow the input.
    DEEPEST_BOX = 16
    # Markdown parsers drop what is nested deeper; markdown-it allows 20 levels, and a list takes two.
    DEEPEST_MARKDOWN_BOX = 8
    LONGEST_LINK_TEXT = 1000  # Bytes, in --outlinks. A link that was never closed may hold the whole page.

# A moment in the laying out: how much text and how many runs there were.
cdef struct Position:
    int text
    int runs

cdef struct Place:
    int box  # The innermost list item, quotation or description.
    int leaf  # The heading or listing.
    int table
    int cell
    int element  # In a run: the innermost one around its line, up to the run's end.

cdef struct Run:
    Extent text
    Place place
    int link
    int image  # Among the links.
    uint16_t gap  # The space character before the run, or 0.
    uint8_t breaks  # Line ends before the run.
    uint8_t marks
    uint8_t kind
    uint8_t label  # Not 0 if it stands for an icon, and then how well.

cdef struct Box:
    int parent
    int list  # Of an item. For a heading, its node.
    int number  # An item's number, or a heading's level.
    int text_start
    uint8_t kind
    uint8_t depth
    uint8_t is_layout  # It is written as if it were not there.
    uint8_t is_flush  # A description that is not indented.
    # Of an item.
    uint8_t numbering
    uint8_t own_numbering  # That of a number that starts its text.
    uint8_t counts_from_end
    uint8_t tick  # What stands between a task's brackets, or 0.
    uint8_t marker_size  # Of a number or bullet that starts its text.
    uint8_t drops_marker
    # Of a listing.
    uint8_t had_line_numbers
    uint8_t has_padding  # Its no-break spaces stand for plain ones.
    Extent language  # In `urls`.

cdef struct List:
    int numbering
    bint counts_from_end  # Reversed with no start: its numbers are known only when its length is.
    int next_number
    int step
    int length
    int marked  # How many of its items start with a marker of their own.
    int box
    int last_item
    int level  # From 1, if it is nested only by its class.

cdef struct Table:
    uint8_t is_layout
    uint8_t inner_levels  # Of the tables in it, up to the first too many for data.
    uint8_t is_aria
    uint8_t is_data
    uint8_t has_header
    uint8_t in_head
    uint8_t in_admonition
    uint8_t has_affixes  # Some cell holds only a sign that may belong to a number beside it.
    int64_t row
    int box
    int element
    int outer_cell
    Extent cells

cdef struct Cell:
    int64_t row
    int table
    int column
    int text_start
    uint16_t colspan
    uint16_t rowspan
    uint8_t is_header

# A link's target or an image. Its extents are in `urls`, but a resolved URL is in the writer's.
cdef struct Link:
    Extent url
    Extent alt
    uint16_t lines
    uint8_t is_resolved

# Where the content of an <a> went. Recorded only for --outlinks.
cdef struct LinkPlace:
    Node* node
    int outer  # The link that it is in.
    int leaf
    int first_run
    Extent text
    Extent images  # Among the links.
    Extent words  # Its text with the gaps between its runs, in `urls`.

# Recorded only for choosing the main content.
cdef struct Element:
    Node* node
    int parent
    int text_start
    Extent images  # How many the page had at its start and at its end, shown or not.
    Extent inputs
    uint8_t tag
    uint8_t is_block
    uint8_t target  # Of a link.

# For --sections: how much text there was when the layout came to a node, or to the first element after it.
cdef struct Bookmark:
    int node
    int text

cdef enum Target:
    NO_TARGET, TO_FRAGMENT, TO_HOME, TO_NEIGHBOUR, TO_PATH, TO_URL

cdef struct Layout:
    bint markdown
    bint shows_links
    bint shows_images
    bint keeps_elements
    bint keeps_link_places
    Buffer text
    Buffer urls
    Stack runs
    Stack boxes
    Stack lists
    Stack tables
    Stack cells
    Stack links
    Stack link_places
    Stack elements
    Bookmark* bookmarks  # Those that it is asked for, in order, or NULL. The last is past the outline's end.
    int image_count
    int input_count
