# Reads the text around a place in the outline, with an edge for each start and end of an element, and finds its lines.

cdef enum:
    # In a passage, what stands where an element starts or ends.
    INLINE_EDGE = 9
    BLOCK_EDGE = 10
    LONGEST_PASSAGE = 1000  # Bytes.


cdef Bytes read_passage(Buffer* out, Outline* outline, Node* node, int position, int reach) except NULL:
    """The text within `reach` bytes of a position in a node. Returns where the position is in it."""
    cdef Node* first = node
    cdef Node* last = node
    cdef Node* current
    cdef Span text
    cdef Py_ssize_t mark = 0
    while first.up and first.position > position - reach and node - first < DEEPEST_LOOK:
        first -= 1
    while last < outline.end and last.position < position + reach and last - node < DEEPEST_LOOK:
        last += 1
    reset(out)
    current = parent_of(first)
    for index in range(last - first):
        while after(current) <= first + index:
            add_edge(out, is_block(current))
            current = parent_of(current)
        if is_element(first + index):
            current = first + index
            add_edge(out, is_block(current))
        text = _characters(outline, max(first[index].position, position - reach),
                           min(first[index + 1].position, position + reach))
        if is_text_node(first + index) and first[index].gap and last_byte(out) > c" ":
            append_byte(out, c" ")
        if first + index == node:
            mark = out.size + max(0, outline.text.data + position - text.start)
            append_repeated(out, c" ", not text_size(node))  # So that a picture has a line too.
        append_padded(out, text)
    append_byte(out, BLOCK_EDGE)
    return out.data + min(mark, out.size)


cdef inline Span _characters(Outline* outline, int start, int end) noexcept:
    """The whole ones in a stretch of the outline's text."""
    cdef Span text = part(&outline.text, start, end)
    while text.start < text.end and text.start[0] & 0xC0 == 0x80:
        text.start += 1
    while text.start < text.end < outline.text.data + outline.text.size and text.end[0] & 0xC0 == 0x80:
        text.end -= 1
    return text


cdef inline int add_edge(Buffer* passage, bint is_block) except -1:
    cdef unsigned char last = last_byte(passage)
    if last == INLINE_EDGE and is_block:
        put_byte(passage, passage.size - 1, BLOCK_EDGE)
    elif last != INLINE_EDGE and last != BLOCK_EDGE:
        append_byte(passage, BLOCK_EDGE if is_block else INLINE_EDGE)
    return 0


cdef inline bint is_block(Node* element) noexcept:
    return element.breaks or element.tag == TAG_BR


cdef Span line_around(Span passage, Span text) noexcept:
    passage.start = text.start - min(text.start - passage.start, LONGEST_PASSAGE)
    while text.start > passage.start and text.start[-1] != BLOCK_EDGE:
        text.start -= 1
    return span(text.start, find_byte(text.end, passage.end, BLOCK_EDGE))


cdef inline Span line_above(Span passage, Span line) noexcept:
    """Empty if there is none, as is `line_below`."""
    cdef Bytes end = line.start - (line.start > passage.start)
    return line_around(span(passage.start, end), span(end, end))


cdef inline Span line_below(Span passage, Span line) noexcept:
    cdef Bytes start = line.end + (line.end < passage.end)
    return span(start, find_byte(start, passage.end, BLOCK_EDGE))


cdef inline bint holds(Node* element, Node* node) noexcept:
    return element <= node < after(element)
