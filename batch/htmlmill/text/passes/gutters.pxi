# Takes line numbers, copy buttons and labels of the language out of listings, and from beside them.

cdef enum:
    LONGEST_BUTTON = 40  # Bytes.
    MOST_READ = 256
    WIDEST_PADDING = 8
    LABEL_WRAPPERS = 4

cdef dict FULL_NAMES = {
    b"bash": b"shell", b"cpp": b"c++", b"cs": b"c#", b"csharp": b"c#", b"js": b"javascript", b"kt": b"kotlin",
    b"md": b"markdown", b"py": b"python", b"rb": b"ruby", b"rs": b"rust", b"sh": b"shell", b"ts": b"typescript",
    b"yml": b"yaml",
}


cdef int drop_gutters(Outline* outline) except -1:
    """Beside a listing means with no text between."""
    cdef Node* node = outline.root if outline.contexts & IN_LISTING else outline.end
    cdef Node* neighbour
    # What goes if a listing follows it.
    cdef Node* start = NULL
    cdef Node* end = NULL
    while (node := node + 1) < outline.end:
        if node.role == ROLE_PREFORMATTED and not node.flags & IS_HIDDEN and start and end.position == node.position:
            erase(outline, start, end)
            start = NULL
        if is_element(node) and text_size(node) and not node.flags & IS_ERASED and _belongs_to_listing(outline, node):
            neighbour = text_before(outline, node)
            if neighbour != NULL and neighbour.context & IN_LISTING and (
                    node.role != ROLE_CELL or node.flags & IS_NAMED):
                erase(outline, node, after(node))
            elif start and node.position <= end.position:
                end = max(end, after(node))
            else:
                start, end = node, after(node)
        if node.role == ROLE_PREFORMATTED and not node.flags & IS_ERASED:
            _clean_listing(outline, node)
            _drop_language_label(outline, node)
        if node.flags & (IS_HIDDEN | IS_ERASED) or node.role == ROLE_PREFORMATTED:
            node = after(node) - 1
    return 0


cdef int _drop_language_label(Outline* outline, Node* listing) except -1:
    """It stands alone with the code in a wrapper, which may be the <pre>, and is named so or repeats the markup.

    It stays as a note, for a listing whose markup names no language.
    """
    cdef Node* code = listing
    cdef Node* text
    cdef Node* label
    cdef Node* wrapper
    while code.tag != TAG_CODE and code + 1 < after(listing) and code - listing < DEEPEST_LOOK:
        code += 1
    code = code if code.tag == TAG_CODE else listing
    if listing.flags & (IS_CODE_LINE | IS_HIDDEN) or not (text := text_before(outline, code)) or (
            text_size(text) > LONGEST_LANGUAGE):
        return 0
    label = wrapper = parent_of(text)
    for _ in range(LABEL_WRAPPERS):
        if after(wrapper) > code:
            break
        if wrapper.tag not in (TAG_DIV, TAG_SPAN, TAG_HEADER, TAG_FIGCAPTION) or wrapper.flags & IS_CONTROL:
            return 0
        wrapper = parent_of(wrapper)
    cdef Node* earlier = text_before(outline, text)
    if label == wrapper or after(wrapper) <= code or not wrapper.up or earlier and earlier > wrapper or (
            text > listing and not (label.breaks or parent_of(label).breaks and parent_of(label) != wrapper)):
        return 0
    cdef Span name = trimmed(text_in(outline, text))
    if _names_language(outline, label, name, listing, code):
        erase(outline, label, after(label))
        keep_as_note(outline, text, name)
    return 0


cdef bint _names_language(Outline* outline, Node* label, Span name, Node* listing, Node* code) except -1:
    if is_empty(name) or size_of(language_at(name)) != size_of(name):
        return False
    cdef Span language = language_of(outline, code, classes_of(outline, code))
    for level in range(LANGUAGE_WRAPPERS + 1):
        if is_empty(language):
            language = language_of(outline, listing, classes_of(outline, ancestor(listing, level)))
    return _full_name(name) == _full_name(language) or (
        contains(first_bytes(classes_of(outline, label), LONGEST_CLASSES), b"lang"))


cdef bytes _full_name(Span language):
    cdef bytes name = (as_bytes(language) or b"").lower()
    return FULL_NAMES.get(name, name)


cdef bint _belongs_to_listing(Outline* outline, Node* element) noexcept:
    """Whether it would be line numbers or a copy button, if a listing were beside it."""
    cdef Span text = trimmed(text_in(outline, element))
    cdef Node* last
    if parent_of(element).marks & CODE or is_empty(text):
        return False
    if not is_digit(text.start[0]):
        return element.role != ROLE_PREFORMATTED and (element.flags & HAS_OWN_TEXT or not element.breaks) and (
            _is_copy_button(outline, element, text))
    if element.role == ROLE_CELL and _counts_lines(outline, element):
        return True
    # Prism and others name a listing that is to get line numbers so, and it may be a program's numeric output.
    if not (_has_only_numbers(text) and kinds_of(outline, element) & (CLASS_LINE_NUMBER | CLASS_LISTING) == (
            CLASS_LINE_NUMBER)):
        return False
    last = first_text_in(element) if element.context & IN_LISTING else text_before(outline, after(element))
    return not (last and last.marks & CODE)


cdef bint _is_copy_button(Outline* outline, Node* element, Span text) noexcept:
    cdef bint says_copy = starts_with(text, b"copy") and not starts_with(text, b"copyr") or starts_with(text, b"copied")
    if size_of(text) > LONGEST_BUTTON:
        return False
    if element.flags & IS_CONTROL:
        return says_copy or kinds_of(outline, element) & CLASS_COPY != 0
    # On marketing pages "copy" is also a name for prose.
    if not (says_copy or element.context & IN_LISTING) or not element.flags & HAS_CLASS:
        return False
    return (kinds_of(outline, element) | (kinds_of(outline, parent_of(element)) if says_copy else 0)) & CLASS_COPY != 0


cdef bint _has_only_numbers(Span text) noexcept:
    """Of a long text only the end is read, so that elements inside each other do not all read the same numbers."""
    text.start = text.end - min(size_of(text), MOST_READ)
    while not is_empty(text) and (is_digit(text.start[0]) or text.start[0] in b" \t\r\n.:|\xc2\xa0"):
        text.start += 1
    return is_empty(text)


cdef bint _counts_lines(Outline* outline, Node* cell) noexcept:
    """Whether it starts a row of a table with no headers, and counts up by one on each of several lines."""
    cdef Node* node = cell
    cdef Span text, line
    cdef int number, previous = -1, count = 0, texts = 0
    if parent_of(cell).position < cell.position:
        return False
    while (node := node + 1) < after(cell):
        if node.role == ROLE_TABLE:
            return False
        texts += is_text_node(node)
        text = text_in(outline, node) if is_text_node(node) else literal(b"")
        while not is_empty(line := next_token(&text)):
            number = take_number(&line)
            if not is_empty(line) or count and number != previous + 1:
                return False
            previous, count = number, count + 1
    if count < 2 or texts == 1 and not contains(text_in(outline, cell), b"\n"):
        return False
    node = ancestor(cell, 3)
    for _ in range(min(cell + 1 - node, DEEPEST_LOOK)):
        if node.tag in (TAG_TH, TAG_THEAD):
            return False
        node += 1
    return True


cdef void _clean_listing(Outline* outline, Node* listing) noexcept:
    cdef Node* node = listing
    cdef Span text
    while (node := node + 1) < after(listing):
        if not (is_element(node) and text_size(node)):
            continue
        if _is_line_number(outline, node):
            if not _is_named_line_number(outline, node):
                continue
            listing.flags |= HAD_LINE_NUMBERS
        elif not (node.flags & IS_CONTROL and not parent_of(node).marks & CODE
                  or _is_copy_button(outline, node, trimmed(text_in(outline, node)))):
            continue
        erase(outline, node, after(node))
        node = after(node) - 1
    if not listing.flags & HAD_LINE_NUMBERS and _has_unnamed_numbers(outline, listing):
        listing.flags |= HAD_LINE_NUMBERS
        node = listing
        while node := _next_line_number(outline, node, listing):
            erase(outline, node, after(node))
            node = after(node) - 1


cdef bint _is_line_number(Outline* outline, Node* element) noexcept:
    """By its text and its place alone."""
    cdef Span text = text_in(outline, element)
    for _ in range(WIDEST_PADDING):
        text.start += 2 if starts_with(text, b"\xc2\xa0") else first_byte(text) in b" \t\r\n"
    if not is_digit(first_byte(text)) or element.role == ROLE_CODE or not _has_only_numbers(text):
        return False
    cdef Node* node = element
    for _ in range(DEEPEST_LOOK):
        if is_text_node(node):
            return text_in(outline, node).end[-1] in b"\r\n"
        if node.role == ROLE_PREFORMATTED or is_element(node) and not node.flags & (IS_HIDDEN | IS_ERASED) and (
                node.breaks or line_name(outline, node) and node != element):
            return True
        node -= 1
    return False


cdef inline bint _is_named_line_number(Outline* outline, Node* element) noexcept:
    return element.flags & IS_ARIA_HIDDEN or kinds_of(outline, element) & CLASS_LINE_NUMBER or (
        element.flags & IS_LINK and starts_with(href_or_id(outline, element), b"#"))


cdef Node* _next_line_number(Outline* outline, Node* node, Node* listing) noexcept:
    while (node := node + 1) < after(listing):
        if is_element(node) and text_size(node) and not node.flags & IS_ERASED and _is_line_number(outline, node):
            return node
    return NULL


cdef bint _has_unnamed_numbers(Outline* outline, Node* listing) noexcept:
    """They start every line and count up. So may a column of data, but there a blank or a comma follows each."""
    cdef Node* node = _next_line_number(outline, listing, listing) if listing.length > 4 else NULL
    cdef Span number, rest = text_in(outline, listing)
    cdef int value, previous = 0, count = 0
    cdef bint touches_code = False
    while node:
        number = text_in(outline, node)
        if count:
            rest.start = min(find_byte(rest.start, number.start, c"\n") + 1, number.start)
        if rest.start != number.start:
            return False
        rest.start = number.end
        touches_code |= number.end[-1] == c" " or is_letter(first_byte(rest)) and not _ends_line(node)
        number = trimmed(number)
        value = take_number(&number)
        if value < 0 or not is_empty(number) or count and value != previous + 1:
            return False
        previous, count, node = value, count + 1, _next_line_number(outline, after(node) - 1, listing)
    return count > 1 and touches_code and is_empty(trimmed(span(find_byte(rest.start, rest.end, c"\n"), rest.end)))


cdef bint _ends_line(Node* element) noexcept:
    cdef Node* node = after(element)
    while node.length and not (is_text_node(node) or node.breaks) and node - element < DEEPEST_LOOK:
        node += 1
    return node.breaks
