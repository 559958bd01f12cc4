# The outline: a page's elements and texts as one array of nodes, in the page's order, hidden ones included.
#
# record/ fills it, passes/ marks and erases parts of it, and layout/ turns what is left into lines. outline.pxi has the
# functions that read it.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from htmlmill.compiled.types cimport Buffer, Bytes, Span, Stack

cdef enum Spacing:
    COLLAPSE = 1, KEEP_LINES, KEEP_SPACES, KEEP_ALL

# What an element's inline style does to the size and place of its text.
cdef enum Concealment:
    NOT_CONCEALED, OWN_FONT_SIZE, NO_FONT_SIZE, COLLAPSED, CLIPPED, OFF_SCREEN

# What an element passes on to all inside it.
cdef enum Context:
    IN_LISTING = 1
    IN_SVG = 2
    IN_TEMPLATE = 4
    IN_MATH = 8
    IN_TOKENS = 16  # Its elements are tokens of code or mathematics, so no word ends at a tag.
    MUTED = 32  # Its text is not even recorded, as in <script>, or in <select> outside an <option>.
    STACKS_CHILDREN = 64  # Flex and grid make a block of every child.
    IN_SYMBOL_FONT = 128

cdef struct Node:
    uint64_t attributes  # A bit for each `Attribute` that it has.
    int values  # Where their values start among the outline's. For a note, where it starts among the notes.
    int up  # How many nodes before it its parent is. 0 for the first node, which stands for the page.
    int length  # In nodes, with all inside it.
    int position  # Where its text starts.
    uint32_t flags  # Of `Flag`.
    uint16_t gap  # The space character before it, or 0.
    uint16_t gap_at_end  # The one before its end tag.
    uint8_t tag
    uint8_t role
    uint8_t breaks  # The line ends that it asks for before and after itself.
    uint8_t leading  # What its first class name says, of `TextName`.
    uint8_t concealment
    # These hold inside it.
    uint8_t marks
    uint8_t spacing
    uint8_t context

# An attribute's value, as the page has it.
cdef struct Value:
    Bytes start
    int size
    int name

cdef struct Tab:
    Node* panel
    Node* label

cdef struct Outline:
    Span source
    Stack nodes
    Node* root
    Node* end  # One more node stands here, so that every node has one after it.
    Stack values
    Buffer text  # That of all nodes, one after another, without the gaps between them.
    Buffer notes  # Texts that are read but not shown, such as the title. A NUL ends each.
    Buffer decoding  # Room for `value_of`.
    Stack tab_hints  # The numbers of the nodes that may be, or may hold, the label of a tab.
    Stack tabs  # Those whose label goes before its panel, in the order of the panels.
    bint has_references  # False if the engine has decoded the values.
    bint has_mojibake
    bint has_script
    bint has_concealed
    bint has_striking_class  # Some element's classes end as "line-through" does.
    bint is_plain_text
    bint has_keep  # Whether --keep chose a part of the body.
    bint keep_missed
    int unselected_letters
    # All that its nodes have between them, so that a pass can tell that it has nothing to do.
    uint32_t flags
    uint8_t contexts
    Node* first_erased  # Since the last sweep, or `end`.

# The elements that end between a text and the next thing, taken as one.
cdef struct Closed:
    Node* element  # The outermost, or NULL.
    uint32_t flags
    Node* named  # The one whose classes count, or the page.
    Node* link
