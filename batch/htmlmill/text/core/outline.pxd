# What a page shows, recorded before any of it is written: runs of text, each with its place in the page's structure.
# Records refer to each other by index. Index 0 of every kind but Run means "none".

from libc.stdint cimport int64_t, uint8_t, uint16_t
cimport cython

from htmlmill.text.core.buffer cimport Buffer, Stack, at, part
from htmlmill.text.core.scan cimport Span

cdef enum RunKind:
    WORDS, VERBATIM, FORMULA, DISPLAY_FORMULA, IMAGE, DIVIDER, REMOVED

cdef enum Mark:
    STRONG = 1
    EMPHASIS = 2
    CODE = 4
    LINKED = 8
    STRUCK = 16
    OTHER_CODE = 32  # Flips with each code element, so that neighbours stay apart.

cdef enum BoxKind:
    NO_BOX, ITEM, QUOTE, DESCRIPTION, HEADING, LISTING

cdef enum:
    # Deeper boxes are laid out as siblings, so that indentation cannot outgrow the input.
    DEEPEST_BOX = 16
    # Markdown parsers drop what is nested deeper; markdown-it allows 20 levels, and a list takes two.
    DEEPEST_MARKDOWN_BOX = 8

cdef struct Extent:
    int start
    int end

# A moment in the recording: how much text and how many runs there were.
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
    int list
    int number  # An item's number, or a heading's level.
    int text_start
    uint8_t kind
    uint8_t depth
    uint8_t is_layout  # It is written as if it were not there.
    uint8_t is_flush  # A description that is not indented.
    # Of an item.
    uint8_t counts_from_end
    uint8_t tick  # What stands between a task's brackets, or 0.
    uint8_t marker_size  # Of a number or bullet that starts its text.
    uint8_t drops_marker
    uint8_t has_number_element
    # Of a listing.
    uint8_t had_line_numbers
    uint8_t has_padding  # Its no-break spaces stand for plain ones.
    Span language

cdef struct List:
    bint numbered
    bint counts_from_end  # Reversed with no start: its numbers are known only when its length is.
    int next_number
    int step
    int length
    int marked  # How many of its items start with a marker of their own.
    int box
    int last_item

cdef struct Table:
    uint8_t is_layout
    uint8_t holds_table
    uint8_t is_data
    uint8_t has_header
    uint8_t in_head
    uint8_t in_admonition
    int64_t row
    int box
    int element
    Extent cells

cdef struct Cell:
    int64_t row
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

# Recorded only for choosing the main content.
cdef struct Element:
    int parent
    int text_start
    Extent images  # How many the page had at its start and at its end, shown or not.
    Extent inputs
    uint8_t tag
    uint8_t is_block
    uint8_t is_selected
    uint8_t target  # Of a link.
    Span names[4]  # class, id, role (or a link's rel) and itemprop

cdef enum Target:
    NO_TARGET, TO_FRAGMENT, TO_HOME, TO_NEIGHBOUR, TO_PATH, TO_URL


@cython.final
cdef class Outline:
    cdef bint markdown
    cdef bint shows_links
    cdef bint shows_images
    cdef bint keeps_elements
    cdef bint has_keep  # Whether --keep chose a part of the body.
    cdef int read_marks  # Those that the writer or the choice of the main content looks at.
    cdef bint needs_tidying
    cdef Buffer text
    cdef Buffer urls
    cdef Stack runs
    cdef Stack boxes
    cdef Stack lists
    cdef Stack tables
    cdef Stack cells
    cdef Stack links
    cdef Stack elements
    cdef int image_count
    cdef int input_count

    cdef int clear(self) except -1
    cdef int drop_removed_runs(self) except -1


cdef Span spaced_text(Outline outline, Position start, Py_ssize_t enough, Buffer* out) except *


cdef inline Position position_of(Outline outline) noexcept:
    return Position(outline.text.size, outline.runs.count)


cdef inline Run* run_at(Outline outline, int index) except NULL:
    return <Run*>at(&outline.runs, index)


cdef inline Box* box_at(Outline outline, int index) except NULL:
    return <Box*>at(&outline.boxes, index)


cdef inline List* list_at(Outline outline, int index) except NULL:
    return <List*>at(&outline.lists, index)


cdef inline Table* table_at(Outline outline, int index) except NULL:
    return <Table*>at(&outline.tables, index)


cdef inline Cell* cell_at(Outline outline, int index) except NULL:
    return <Cell*>at(&outline.cells, index)


cdef inline Link* link_at(Outline outline, int index) except NULL:
    return <Link*>at(&outline.links, index)


cdef inline Element* element_at(Outline outline, int index) except NULL:
    return <Element*>at(&outline.elements, index)


cdef inline Span text_of(Outline outline, Run* run) noexcept:
    return part(&outline.text, run.text.start, run.text.end)


cdef inline bint is_text(Run* run) noexcept:
    return run.kind < IMAGE
