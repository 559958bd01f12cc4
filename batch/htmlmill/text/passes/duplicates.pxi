# Takes out a text that repeats its neighbour because one of them is for screen readers or for another screen size.
#
# A refrain repeats too, so the markup must say that only one of the two is meant at a time.

cdef enum:
    # Bytes. A screen reader's version may add a few words, as in "Original price was: $48".
    MOST_ADDED = 48
    LONGEST_REWORDED = 96
    DUPLICATE_ROUNDS = 3  # Two elements may be duplicates once those inside them have gone.

cdef enum Copy:
    NEITHER, EARLIER, LATER


cdef void drop_duplicate_siblings(Outline* outline) noexcept:
    """It sweeps as it goes."""
    for number in range(DUPLICATE_ROUNDS):
        _drop_duplicates(outline, HAD_DUPLICATE if number else IS_ELEMENT)
        if outline.first_erased == outline.end:
            break
        sweep(outline)


cdef void _drop_duplicates(Outline* outline, uint32_t flag) noexcept:
    """An element may repeat the child before it, or its parent's own text. One of the two must have this flag."""
    cdef Node* node = outline.root if outline.text.size else outline.end
    cdef Node* last_text = outline.root
    cdef Node* searched = outline.root  # Up to here, `last_text` is known.
    cdef Node* aria_hidden_end = outline.root
    cdef Node* earlier
    cdef int unsure_end = 0  # Up to this position, the byte before a node does not rule it out.
    cdef Copy needless
    while (node := _next_possible_duplicate(outline, node, unsure_end)) < outline.end:
        last_text, searched = _last_text_between(searched, node, last_text), node
        # Duplicates end alike, unless one is hidden from screen readers.
        if last_text > parent_of(node) and (
                node.flags & IS_ARIA_HIDDEN or last_text < aria_hidden_end
                or byte_before_node(outline, last_text + 1) == byte_before_node(outline, after(node))):
            needless = _copy_to_drop(outline, node, last_text, flag, &earlier)
            if needless:
                mark_ancestors(node, HAD_DUPLICATE)
            if needless == LATER:
                erase(outline, node, after(node))
                unsure_end = max(unsure_end, after(node).position)
                node = searched = after(node) - 1
                continue
            if needless == EARLIER:
                erase(outline, earlier, last_text + 1)
        if node.flags & IS_ARIA_HIDDEN:
            aria_hidden_end, unsure_end = max(aria_hidden_end, after(node)), max(unsure_end, after(node).position)


cdef inline Node* _next_possible_duplicate(Outline* outline, Node* node, int unsure_end) noexcept:
    """An element with text that ends as the text before it does, or of which that says nothing."""
    cdef int start, end, ends_alike, is_suspect
    while (node := node + 1) < outline.end:
        start, end = node.position, after(node).position
        ends_alike = byte_before_node(outline, node) == byte_before_node(outline, after(node))
        is_suspect = ends_alike | (start <= unsure_end) | (node.flags & IS_ARIA_HIDDEN != 0)
        if rarely(is_suspect & (node.length > 1) & (start < end)):
            break
    return node


cdef inline Node* _last_text_between(Node* start, Node* node, Node* default) noexcept:
    while (node := node - 1) > start:
        if is_text_node(node):
            return node
    return default


cdef Copy _copy_to_drop(Outline* outline, Node* element, Node* last_text, uint32_t flag, Node** start) noexcept:
    """The later one, unless it says more. `start` receives the earlier one's first node."""
    if element.role in (ROLE_CELL, ROLE_ROW) or parent_of(element).context & IN_LISTING:
        return NEITHER
    cdef Closed sibling = closed_since(outline, last_text, parent_of(element))
    start[0] = sibling.element if sibling.element else _start_of_own_text(outline, last_text)
    if not (element.flags | start[0].flags) & flag:
        return NEITHER
    cdef Span earlier = span(text_in(outline, start[0]).start, text_in(outline, last_text).end)
    cdef Span later = text_in(outline, element)
    cdef bint one_is_hidden = (sibling.flags ^ element.flags) & IS_ARIA_HIDDEN != 0
    cdef int longer = max(size_of(earlier), size_of(later)), shorter = min(size_of(earlier), size_of(later))
    cdef bint is_short = longer <= LONGEST_REWORDED
    if longer - shorter > MOST_ADDED + shorter // 4:
        return NEITHER
    cdef bint is_same = _read_alike(earlier, later, one_is_hidden)
    if not (is_same or one_is_hidden and is_short):
        return NEITHER
    cdef Span classes = classes_of(outline, element), sibling_classes = classes_of(outline, sibling.named)
    cdef uint32_t kinds = kinds_in(classes), sibling_kinds = kinds_in(sibling_classes)
    cdef Node* own_last = text_before(outline, after(element))
    cdef bint is_struck = own_last and own_last.marks & STRUCK
    if is_same:
        if not (one_is_hidden or (kinds ^ sibling_kinds) & CLASS_FOR_SCREEN_READERS or (
                kinds & sibling_kinds & CLASS_FOR_SOME_SCREENS and not same_bytes(classes, sibling_classes))):
            return NEITHER
        return EARLIER if is_short and sibling_kinds & CLASS_FOR_SCREEN_READERS and (
            is_struck or element.flags & (IS_LINK | IS_HEADING)) else LATER
    if element.flags & IS_ARIA_HIDDEN:
        return LATER if sibling_kinds & CLASS_FOR_SCREEN_READERS and not is_struck and (
            _quotes(outline, start[0], last_text + 1, element, after(element))) else NEITHER
    if not (kinds & CLASS_FOR_SCREEN_READERS and _quotes(outline, element, after(element), start[0], last_text + 1)):
        return NEITHER
    return LATER if _has_currency(earlier) else EARLIER  # A price is plain enough, and an old one is struck out.


cdef Node* _start_of_own_text(Outline* outline, Node* text) noexcept:
    """The first of its parent's texts since the last child that has any."""
    cdef Node* earlier
    for _ in range(DEEPEST_LOOK):
        if not (earlier := text_before(outline, text)) or parent_of(earlier) != parent_of(text):
            break
        text = earlier
    return text


cdef bint _has_currency(Span text) noexcept:
    while not is_empty(text) and not is_currency(code_point(text.start, text.end)):
        text.start = next_character(text.start, text.end)
    return not is_empty(text)


cdef inline bint _read_alike(Span one, Span other, bint is_loose) noexcept:
    """Whether both have the same two characters or more, less those that a style sheet may supply, such as blanks."""
    cdef int count = 0
    while min(size_of(one), size_of(other)) > 8 and not memcmp(one.start, other.start, 8):
        step = last_character(first_bytes(one, 8)) - one.start
        one.start, other.start, count = one.start + max(step, 1), other.start + max(step, 1), 2
    while True:
        while not is_empty(one) and _is_ignored(one, is_loose):
            one.start = next_character(one.start, one.end)
        while not is_empty(other) and _is_ignored(other, is_loose):
            other.start = next_character(other.start, other.end)
        if is_empty(one) or is_empty(other):
            return is_empty(one) and is_empty(other) and count > 1
        if code_point(one.start, one.end) != code_point(other.start, other.end):
            return False
        one.start, other.start = next_character(one.start, one.end), next_character(other.start, other.end)
        count += 1


cdef inline bint _is_ignored(Span text, bint is_loose) noexcept:
    return text.start[0] == c'"' or is_loose and text.start[0] in b".,^" or is_blank(code_point(text.start, text.end))


cdef bint _quotes(Outline* outline, Node* first, Node* end, Node* quoted_first, Node* quoted_end) noexcept:
    """Whether the text of some nodes has that of others as whole words. Both are short."""
    cdef unsigned char room[2][2 * LONGEST_REWORDED]
    cdef Span text = _spaced(outline, first, end, room[0])
    cdef Span quoted = trimmed(_spaced(outline, quoted_first, quoted_end, room[1]))
    cdef Bytes p = text.start
    while (size_of(quoted) > 1 or is_digit(first_byte(quoted))) and text.end - p >= size_of(quoted):
        if starts_with_bytes(span(p, text.end), quoted) and (p == text.start or not is_alnum(p[-1])) and (
                p + size_of(quoted) == text.end or not is_alnum(p[size_of(quoted)])):
            return True
        p += 1
    return False


cdef Span _spaced(Outline* outline, Node* node, Node* end, unsigned char* room) noexcept:
    """With the gaps between its nodes."""
    cdef Node* earlier = NULL
    cdef int size = 0
    while node < end:
        if is_text_node(node) and size + text_size(node) < 2 * LONGEST_REWORDED:
            room[size] = c" "
            size += earlier != NULL and has_gap(earlier, node)
            memcpy(room + size, text_in(outline, node).start, text_size(node))
            size, earlier = size + text_size(node), node
        node += 1
    return span(room, room + size)
