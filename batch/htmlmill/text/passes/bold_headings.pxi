# Finds the headings of a document that has only set them in bold, as word processors and filings do.
#
# A page with headings of its own, beyond a title, means something else by a bold line. So do a sentence, a label, a
# caption, a line with nothing under it, and one that recurs, such as a speaker's name or the top of each printed page.

from collections import Counter

cdef enum:
    LONGEST_BOLD_HEADING = 160  # Bytes.
    SHORTEST_SECTION = 80
    MOST_STACKED = 2  # As "Part I" stands on "Item 1". More are a title page.
    MOST_REPEATS = 2
    FEWEST_HEADINGS = 2


cdef int promote_bold_lines(Outline* outline) except -1:
    cdef Node* node
    cdef list lines = None if _has_headings(outline) else _find_bold_headings(outline)
    if not lines:
        return 0
    titles = [as_bytes(text_in(outline, outline.root + <int>number)) for number in lines]
    repeats = Counter(titles)
    lines = [number for number, title in zip(lines, titles) if repeats[title] <= MOST_REPEATS]
    for number in lines if len(lines) >= FEWEST_HEADINGS else ():
        node = outline.root + <int>number
        node.role = ROLE_HEADING
        for inner in range(node.length):
            node[inner].marks &= ~STRONG
    return 0


cdef inline bint _has_headings(Outline* outline) noexcept:
    cdef Node* node = outline.root
    cdef int count = 0
    while (node := node + 1) < outline.end:
        if rarely(node.role == ROLE_HEADING) and text_size(node) and (count := count + 1) > 1:
            return True
    return False


cdef list _find_bold_headings(Outline* outline):
    """The numbers of their nodes. Tables, lists and quotations have none."""
    cdef Node* node = outline.root + 1
    cdef Node* line
    cdef list headings = [], stacked = []
    cdef int section = 0  # How much text has followed the stacked lines.
    cdef bint is_heading
    cdef bint is_in_series = False  # Then its section may be as short as "None.".
    while node < outline.end:
        if is_text_node(node) and node.marks & STRONG and (line := _bold_line_around(outline, node)):
            is_heading = _reads_as_heading(outline, line)
            if section or not is_heading:
                stacked, section = [], 0
            if is_heading:
                stacked.append(line - outline.root)
                is_in_series = len(headings) > 0 and _is_numbered(text_in(outline, line))
            node = after(line)
        elif not is_element(node) or ROLE_HEADING <= node.role <= ROLE_TABLE or node.flags & (IS_HIDDEN | IS_CONTROL):
            section += text_size(node) if stacked and not node.marks & LINKED else 0
            if section >= SHORTEST_SECTION or section and is_in_series:
                headings += stacked[-1:] if len(stacked) > MOST_STACKED else stacked
                stacked, section = [], 0
            node = after(node)
        else:
            node += 1
    return headings


cdef Node* _bold_line_around(Outline* outline, Node* text) noexcept:
    """The paragraph that starts with this text, if all of it is bold and it is one short line. Else NULL."""
    cdef Node* line = parent_of(text)
    for _ in range(DEEPEST_LOOK):
        if line.breaks or line.position < text.position:
            break
        line = parent_of(line)
    if line.tag not in (TAG_P, TAG_DIV) or line.role or not line.breaks or line.position < text.position or (
            text_size(line) > LONGEST_BOLD_HEADING or line.length > DEEPEST_LOOK or after(line) <= text):
        return NULL
    while text < after(line):
        if is_text_node(text) and text.marks & (STRONG | LINKED | CODE) != STRONG or (
                (text.breaks or text.role == ROLE_LINE_BREAK) and text.position < after(line).position):
            return NULL
        text += 1
    return line


cdef bint _reads_as_heading(Outline* outline, Node* line) noexcept:
    """A full stop may end one that is numbered, as in "Item 1. Business."."""
    cdef Span text = text_in(outline, line)
    if _is_caption(outline, line):
        return False
    if last_code(text) == c".":
        return _is_numbered(text) and size_of(text) <= LONGEST_BOLD_HEADING // 2
    if last_code(text) in (c",", c":", c";", c"!", 0x3002, 0xFF01, 0xFF0C, 0xFF1A) or first_byte(text) in b'("':
        return False
    while not is_empty(text) and not (is_letter(text.start[0]) or text.start[0] > 0xC2 and text.start[0] != 0xE2):
        text.start += 1
    return size_of(text) > 1


cdef bint _is_numbered(Span text) noexcept:
    """As in "3." and "Item 1A."."""
    cdef Span start = first_bytes(text, len(b"Section 10."))
    cdef Bytes stop = find_byte(start.start, start.end, c".")
    return text.start < stop < start.end and (is_digit(stop[-1]) or stop - text.start > 1 and is_digit(stop[-2]))


cdef bint _is_caption(Outline* outline, Node* line) noexcept:
    """Of a figure, a table or a box, after which the section goes on. DocBook calls those titles."""
    cdef Span classes = first_bytes(classes_of(outline, line), LONGEST_CLASSES), rest = text_in(outline, line)
    cdef Span word = next_word(&rest)
    if equals(classes, b"title") or contains(classes, b"caption"):
        return True
    rest.start += first_byte(rest) == c"."
    return (equals(word, b"fig") or equals(word, b"figure") or equals(word, b"table")) and (
        is_digit(first_byte(trimmed(rest))))
