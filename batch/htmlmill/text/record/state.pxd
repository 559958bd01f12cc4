# What the formatter knows as it goes. The modules beside this one each apply one group of rules to it.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from htmlmill.text.core.buffer cimport Buffer, Stack, at, part, whole
from htmlmill.text.core.mojibake cimport repair_mojibake
from htmlmill.text.core.outline cimport CODE, Extent, Outline, Place, Position
from htmlmill.text.core.rules cimport SLOT_COUNT
from htmlmill.text.core.scan cimport Span, find_mojibake, first_byte, starts_with
from htmlmill.text.record.builder cimport Builder, is_padded
from htmlmill.text.record.formulas cimport Formulas
from htmlmill.text.record.style cimport COLLAPSE, KEEP_LINES, KEEP_SPACES

# Who wants the text of a hidden element.
cdef enum Reader:
    NOBODY, READS_TITLE, READS_JSON_LD, READS_TEX, READS_DISPLAY_TEX, READS_LABEL, MEASURES, MEASURES_LINKS

# What an element passes on to its children.
cdef struct Context:
    int list
    int table_hides  # How much of the hiding comes from the table around, whose stray content it does not reach.
    # The formatter compares these eight as one.
    uint8_t spacing
    uint8_t invisible
    uint8_t muted  # In <svg> and <select>, only certain children show their text.
    uint8_t in_svg
    uint8_t in_listing
    uint8_t in_template
    uint8_t stacks_children
    uint8_t reader

# What must be done when an element ends.
cdef enum Ending:
    ENDS_DRAWING = 1
    ENDS_FOLD = 2
    ENDS_WRAPPER = 4
    ENDS_TOGGLE = 8
    ENDS_ADMONITION = 16
    ENDS_LINE = 32  # Of a listing.
    ENDS_LINE_LISTING = 64  # A listing that the next line element may go on with.
    ENDS_CODE = 128  # A <code> that may be a listing.
    ENDS_AROUND_CODE = 256
    ENDS_TOKENS = 512

# An element's last child that had text. If there is none, both ends are the element's own start.
cdef struct Child:
    Extent text
    Span classes
    Span href
    uint16_t signs

# An open element: what it changed, and what to restore when it ends.
cdef struct Frame:
    Context outer
    Place outer_place
    int lifted  # The table's hiding that it escapes.
    Position start
    Span classes
    Span name  # A link's href, or another element's id.
    Span aria_role
    Child last
    uint16_t signs  # Of `Sign` in core/rules.pxd.
    uint16_t ending
    uint16_t line_name  # Set with ENDS_LINE.
    uint8_t tag
    uint8_t role
    uint8_t breaks
    uint8_t marks  # Those that it switched on or off.
    uint8_t hides
    uint8_t has_own_text

# The size of a hidden element's text, which may be most of the page.
cdef struct Wrapper:
    int number  # Hidden elements are counted as they open.
    int size
    int linked
    int texts
    bint has_heading
    bint has_page_part  # <main>, <article> or <h1>.

cdef struct Folds:
    Stack open
    int linked  # The size of all link text so far.
    int fields  # How many form fields there have been.
    int toggle_end  # Where in the text the last element with aria-expanded ended.
    bint has_controlled
    uint64_t controlled[SLOT_COUNT]  # The ids that aria-controls has named.

cdef struct Wrappers:
    int count
    int revealed  # The number of the one to show, or 0.
    bint has_script
    Wrapper current
    Wrapper largest

# What selectors left out.
cdef struct Unselected:
    int letters
    int linked  # How many of them are in links.

cdef struct Listings:
    Position litter  # Where line numbers or a copy button start, which go if a listing follows them directly.
    int litter_end
    Stack number_ends
    int line_end  # Where the last line element ended without a line feed.
    uint16_t line_name
    int continued  # The listing that another line element may go on with, as a box.
    int continued_end
    int trimmed_end
    bint copies_code
    Buffer code  # A <code>'s text as it is written.
    Position code_start
    int code_end
    int code_linked  # `linked` of the folds when it started.
    Span code_classes


cdef class State:
    cdef Outline outline
    cdef Builder builder
    cdef Formulas formulas
    cdef Stack frames  # The first stands for the page.
    cdef Frame* frame  # The last.
    cdef Context context
    cdef int hidden  # How many open elements hide their content.
    cdef int token_holders  # How many open elements say that no word ends at a tag inside them.
    cdef int icon_at  # Where in the text the last picture, form field or empty named element stood.
    cdef int admonition_at  # Where the open admonition started.
    cdef Extent picture_source
    cdef bint has_mojibake
    cdef Buffer label  # What stands for the open cell if it gets no text.
    cdef int label_rank
    cdef Buffer scratch
    cdef Buffer repaired
    cdef Listings listings
    cdef Wrappers wrappers
    cdef Folds folds
    cdef Unselected unselected

    cdef int clear_state(self) except -1
    cdef int retract_across(self, Position start) except -1


cdef inline Frame* ancestor(State state, int levels) except NULL:
    """0 is the current element. Beyond the outermost, it is the page's empty frame."""
    return <Frame*>at(&state.frames, max(0, state.frames.count - 1 - levels))


cdef inline Span own_text(State state) noexcept:
    """The current element's text so far, less the gaps between its runs and a space before it."""
    cdef Span text = part(&state.outline.text, state.frame.start.text, state.outline.text.size)
    text.start += first_byte(text) == c" "
    if first_byte(text) == 0xC2 and starts_with(text, b"\xc2\xa0"):
        text.start += 2
    return text


cdef inline bint shows(State state) noexcept:
    return state.builder.selected and not (state.context.muted or state.context.invisible)


cdef inline bint flows(State state) noexcept:
    """Whether any stretch of blank space is one gap here."""
    return not state.context.in_listing and state.context.spacing == COLLAPSE and not state.builder.marks & CODE


cdef inline int add_text(State state, Span text) except -1:
    if flows(state):
        return state.builder.flow(text)
    if state.context.in_listing:
        return state.builder.copy(text)
    return state.builder.flow_lines(text, state.context.spacing >= KEEP_LINES, state.context.spacing >= KEEP_SPACES)


cdef inline Span mended(State state, Span text) except *:
    """With mojibake repaired. It holds until the next call."""
    if find_mojibake(text.start, text.end, is_padded(state.builder, text)) == text.end:
        return text
    # Code may be about mojibake, so it is repaired only on a page whose prose has needed that.
    if not state.has_mojibake and (state.context.in_listing or state.builder.marks & CODE) or not repair_mojibake(
            &state.repaired, text, state.has_mojibake):
        return text
    state.has_mojibake = True
    return whole(&state.repaired)
