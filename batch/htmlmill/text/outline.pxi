# Reading the outline, which outline.pxd describes. Every stage starts by including this.
#
# Nodes are reached by pointer and without a check. The page is its own parent, and the outline's end is a node too.

from htmlmill.text.core cimport *
from htmlmill.text.outline cimport *

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/buffers.pxi"
include "core/keys.pxi"

cdef enum:
    DEEPEST_LOOK = 64  # How many levels or nodes a rule may look around, so that deep pages take linear time.
    # What an element takes over from a child that it ends with.
    INLINE_FLAGS = IS_NAMED | IS_LINK | IS_CONTROL | JOINS_WORDS | IS_SPACED | IS_HEADING | IS_RAISED | IS_ASIDE
    BLOCK_FLAGS = IS_HEADING | IS_CONTROL


cdef inline Node* parent_of(Node* node) noexcept:
    return node - node.up


cdef inline Node* ancestor(Node* node, int levels) noexcept:
    for _ in range(levels):
        node = parent_of(node)
    return node


cdef inline Node* after(Node* node) noexcept:
    """The first node that is not inside it."""
    return node + node.length


cdef inline bint is_element(Node* node) noexcept:
    return node.role < ROLE_WORDS


cdef inline bint is_text_node(Node* node) noexcept:
    return <uint8_t>(node.role - ROLE_WORDS) < ROLE_ERASED - ROLE_WORDS


cdef inline int text_size(Node* node) noexcept:
    return after(node).position - node.position


cdef inline Span text_in(Outline* outline, Node* node) noexcept:
    """Of all inside it. What a pass erases is still there until the next sweep."""
    return span(outline.text.data + node.position, outline.text.data + after(node).position)


cdef inline Span note_of(Outline* outline, Node* note) noexcept:
    return literal(<const char*>outline.notes.data + note.values)


cdef inline Node* first_text_in(Node* element) noexcept:
    """NULL if there is none near its start."""
    cdef Node* node = element + 1
    while node < after(element) and node - element < DEEPEST_LOOK:
        if is_text_node(node):
            return node
        node += 1
    return NULL


cdef inline bint has_header_cells(Node* element) noexcept:
    for index in range(1, min(element.length, DEEPEST_LOOK) if element.role == ROLE_TABLE else 0):
        if element[index].tag in (TAG_TH, TAG_TABLE):
            return element[index].tag == TAG_TH
    return False


cdef inline bint has(Node* node, int name) noexcept:
    return node.attributes >> name & 1


cdef inline Span find_value(Value* values, uint64_t present, int name) noexcept:
    if not present >> name & 1:
        return literal(b"")
    while values.name != name:
        values += 1
    return span(values.start, values.start + values.size)


cdef inline Span raw_value(Outline* outline, Node* node, int name) noexcept:
    """Enough for keywords and class names. Empty if absent."""
    return find_value(<Value*>outline.values.memory.data + node.values, node.attributes, name)


cdef inline Span decoded(Buffer* room, Span value) except *:
    if find_byte(value.start, value.end, c"&") == value.end:
        return value
    reset(room)
    append_decoded(room, value, True)
    return whole(room)


cdef inline Span value_of(Outline* outline, Node* node, int name) except *:
    """With character references decoded. It holds until the next call."""
    cdef Span value = raw_value(outline, node, name)
    return decoded(&outline.decoding, value) if outline.has_references else value


cdef inline bint value_is(Outline* outline, Node* node, int name, const char* word) noexcept:
    return has(node, name) and equals(raw_value(outline, node, name), word)


cdef inline int number_of(Outline* outline, Node* node, int name, int default) noexcept:
    """The HTML standard's "rules for parsing integers"."""
    if not has(node, name):
        return default
    cdef Span text = trimmed(raw_value(outline, node, name))
    cdef bint negative = first_byte(text) == c"-"
    text.start += first_byte(text) in b"+-"
    cdef int number = take_number(&text)
    return default if number < 0 else -number if negative else number


cdef inline Span classes_of(Outline* outline, Node* node) noexcept:
    """Those of <html> and <body> tell of the page's state, and do not count."""
    return raw_value(outline, node, ATTR_CLASS) if node.flags & HAS_CLASS else literal(b"")


cdef inline uint32_t kinds_of(Outline* outline, Node* node) noexcept:
    """What its classes say, of `TextName`. It is the dearest question about an element, so rules ask it last."""
    return kinds_in(classes_of(outline, node))


cdef inline uint32_t page_names_of(Outline* outline, Node* node) noexcept:
    """What its classes and its id say, of `PageName`."""
    cdef uint32_t names = meaning_of(classes_of(outline, node)).page if node.flags & HAS_CLASS else 0
    return names | (meaning_of(raw_value(outline, node, ATTR_ID)).page if has(node, ATTR_ID) else 0)


cdef inline Span href_or_id(Outline* outline, Node* node) noexcept:
    return raw_value(outline, node, ATTR_HREF if node.tag == TAG_A else 0 if node.role == ROLE_ROOT else ATTR_ID)


cdef inline bint is_streamed(Span id, unsigned char letter) noexcept:
    """Whether an id is one of React's: the letter, a colon and a hexadecimal number, after any prefix."""
    cdef Bytes p = id.end
    while p > id.start and (is_digit(p[-1]) or c"a" <= p[-1] <= c"f"):
        p -= 1
    return p < id.end and p - id.start >= 2 and p[-1] == c":" and p[-2] == letter


cdef inline Closed closed_since(Outline* outline, Node* text, Node* parent) noexcept:
    """The child of `parent` that ends with an earlier text, which may be NULL. There is none if it is its own."""
    cdef Closed closed = Closed(NULL, 0, outline.root, outline.root)
    cdef Node* node = parent_of(text) if text else parent
    for _ in range(DEEPEST_LOOK):
        if node <= parent:
            break
        closed.flags = node.flags | closed.flags & (BLOCK_FLAGS if node.breaks else INLINE_FLAGS)
        if node.breaks or not closed.element or node.flags & HAS_CLASS:
            closed.named = node
        if node.breaks or not closed.element or node.flags & IS_LINK:
            closed.link = node
        closed.element, node = node, parent_of(node)
    return closed


cdef inline int line_name(Outline* outline, Node* element) noexcept:
    """For an element in a listing: the same number for all that are its lines, and 0 for what is no line."""
    cdef Span classes = classes_of(outline, element)
    cdef uint32_t kinds = kinds_in(classes)
    if has(element, ATTR_DATA_LINE) or element.tag == TAG_TR or kinds & (CLASS_ANY_LINE | CLASS_CODE_LINE):
        return 1
    if kinds & (CLASS_LINE | CLASS_LINE_NUMBER) == CLASS_LINE or (
            element.tag == TAG_CODE and parent_of(element).role == ROLE_PREFORMATTED):
        return 2 + slot_of(key_of(next_token(&classes)))
    return 0


cdef inline bint has_digit(Span text) noexcept:
    while not is_empty(text) and not is_digit(text.start[0]):
        text.start += 1
    return not is_empty(text)


cdef inline int count_letters(Span text) noexcept:
    """And digits, for `text_share`. Of the signs outside ASCII it leaves out the common ones, by their first byte."""
    cdef int count = 0
    cdef Py_ssize_t index, size
    cdef uint8_t byte, some  # A vector adds 16 such counts at a time, but only four of an int.
    while size := min(size_of(text), 240):
        some = 0
        for index in range(size):
            byte = text.start[index]
            some += (<uint8_t>((byte | 0x20) - c"a") < 26) | (<uint8_t>(byte - c"0") < 10) | (
                (byte > 0xC2) & (byte != 0xE2))
        count += some
        text.start += size
    return count


cdef bint is_formula_like(Span value) noexcept:
    """Of an attribute such as data-formula, which may also hold a switch, a name, JSON or a spreadsheet's formula."""
    cdef Bytes p = value.start
    if size_of(value) == 1:
        return is_letter(p[0])
    if first_byte(value) == c"=" or starts_with(value, b'{"') or starts_with(value, b"{&quot"):
        return False
    while p < value.end and not (p[0] in b"\\^=+<>" or p[0] == c"_" and (p - value.start == 1 or (
            value.end - p > 1 and p[1] == c"{"))):
        p += 1
    return p < value.end
