# Lays out the boxes: lists and their markers, quotations, admonitions, descriptions and headings.

cdef enum:
    LONGEST_MARKER = 24  # Bytes.
    TASK_ANCESTORS = 4
    LONGEST_ADMONITION = 6000  # A longer "note" is the page itself.
    ADMONITION_NAMES = 3
    LONGEST_ADMONITION_NAMES = 48  # Longer lists are those of page builders and utility frameworks.

cdef const char* LIST_TYPES = b"1aAiI"  # In the order of `Numbering`.


cdef inline int open_box(Builder* builder, BoxKind kind) except -1:
    cdef int parent = builder.place.box
    while box_at(builder.layout, parent).is_layout:
        parent = box_at(builder.layout, parent).parent
    if box_at(builder.layout, parent).depth == (DEEPEST_MARKDOWN_BOX if builder.layout.markdown else DEEPEST_BOX):
        parent = box_at(builder.layout, parent).parent
    cdef int depth = box_at(builder.layout, parent).depth + 1
    cdef Box* box = <Box*>memset(push(&builder.layout.boxes), 0, sizeof(Box))
    box.kind, box.parent, box.text_start, box.depth = kind, parent, builder.layout.text.size, depth
    builder.place.box = builder.layout.boxes.count - 1
    return 0


cdef int open_leaf(Builder* builder, BoxKind kind, int level) except -1:
    cdef Box* box = <Box*>push_zeroed(&builder.layout.boxes)
    box.kind = kind
    box.number = level
    builder.place.leaf = builder.layout.boxes.count - 1
    return 0


cdef int open_heading(Builder* builder, Node* node) except -1:
    """Bulleted items around a heading only arrange the page, and their markers would keep it from starting its line."""
    cdef Box* box = box_at(builder.layout, builder.place.box)
    while box.kind == ITEM and not (box.tick or box.numbering):
        box.is_layout = True
        box = box_at(builder.layout, box.parent)
    if TAG_H1 <= node.tag <= TAG_H6:
        builder.heading_level = node.tag - TAG_H1 + 1
        open_leaf(builder, HEADING, builder.heading_level)
    else:
        open_leaf(builder, HEADING, min(max(builder.heading_level, 1) + _depth_by_looks(builder.outline, node), 6))
    box_at(builder.layout, builder.place.leaf).list = node - builder.outline.root
    return 0


cdef int _depth_by_looks(Outline* outline, Node* line) noexcept:
    """Of a bold line that is a heading: 1, or more if it is numbered as "2.1" is, or is in italics too."""
    cdef Span text = text_in(outline, line)
    cdef Node* first = first_text_in(line)
    cdef int parts = 0
    while take_number(&text) >= 0:
        parts += 1
        text.start += first_byte(text) == c"."
    return parts or 1 + (first != NULL and first.marks & EMPHASIS != 0)


cdef int open_list(Builder* builder, Node* node) except -1:
    cdef List* outer = list_at(builder.layout, builder.list)
    # A list put straight into a list is meant to hang under the item before it.
    if builder.list and outer.last_item and outer.box == builder.place.box:
        builder.place.box = outer.last_item
    cdef List* new = <List*>push_zeroed(&builder.layout.lists)
    new.numbering = _numbering_of(builder.outline, node, DECIMAL if node.role == ROLE_NUMBERS else BULLET)
    new.box = builder.place.box
    new.level = level_by_class(classes_of(builder.outline, node)) if node.flags & HAS_CLASS else 0
    new.step = -1 if has(node, ATTR_REVERSED) else 1
    new.counts_from_end = has(node, ATTR_REVERSED) and not has(node, ATTR_START)
    new.next_number = number_of(builder.outline, node, ATTR_START, 0 if new.counts_from_end else 1)
    builder.list = builder.layout.lists.count - 1
    return 0


cdef int open_item(Builder* builder, Node* node) except -1:
    cdef List* owner = list_at(builder.layout, builder.list)
    cdef int earlier = 0
    if rarely(owner.level or has(node, ATTR_ARIA_LEVEL)):
        level = owner.level or number_of(builder.outline, node, ATTR_ARIA_LEVEL, 1)
        earlier = open_flat_item(builder, LEVEL_INDENT * <float>level)
    else:
        open_box(builder, ITEM)
    cdef Box* item = box_at(builder.layout, builder.place.box)
    owner.counts_from_end &= not has(node, ATTR_VALUE)
    item.list = builder.list
    item.numbering = _numbering_of(builder.outline, node, owner.numbering)
    item.number = number_of(builder.outline, node, ATTR_VALUE, owner.next_number)
    item.counts_from_end = owner.counts_from_end
    owner.next_number = item.number + owner.step
    if earlier and not item.counts_from_end:
        continue_list(builder.layout, item, earlier)
    list_at(builder.layout, item.list).length += 1
    owner.last_item = builder.place.box
    return 0


cdef inline int _numbering_of(Outline* outline, Node* node, int inherited) except -1:
    """Of a list or an item. `list-style: none` changes nothing, since a style sheet then often draws the numbers."""
    if not node.attributes & (1ULL << ATTR_TYPE | 1ULL << ATTR_STYLE):
        return inherited
    cdef Span kind = trimmed(raw_value(outline, node, ATTR_TYPE)), rest = value_of(outline, node, ATTR_STYLE)
    cdef Declaration found
    cdef int numbering = inherited
    if size_of(kind) == 1 and node.role != ROLE_BULLETS and kind.start[0] in b"1aAiI":
        numbering = DECIMAL + (strchr(LIST_TYPES, kind.start[0]) - LIST_TYPES)
    while next_declaration(&rest, &found, b"l"):
        while (equals(found.name, b"list-style-type") or equals(found.name, b"list-style")) and not is_empty(
                kind := next_token(&found.value)):
            numbering = _numbering_named(kind, numbering)
    return numbering


cdef int _numbering_named(Span name, int other) noexcept:
    cdef bint is_upper = starts_with(name, b"upper-")
    if equals(name, b"disc") or equals(name, b"circle") or equals(name, b"square"):
        return BULLET
    if not (is_upper or starts_with(name, b"lower-")):
        return DECIMAL if starts_with(name, b"decimal") else other
    if ends_with(name, b"-alpha") or ends_with(name, b"-latin"):
        return LOWER_LATIN + is_upper
    if ends_with(name, b"-roman"):
        return LOWER_ROMAN + is_upper
    return LOWER_GREEK if equals(name, b"lower-greek") else other


cdef int close_item(Builder* builder, Node* node, Position start) except -1:
    """Notes a number or bullet in its text that would double the list's own."""
    cdef Span text = text_since(builder, start)
    if size_of(text) < 2 or is_letter(text.start[0]) and text.start[1] not in b".)" and not (
            lower(text.start[0]) in b"ivx" and lower(text.start[1]) in b"ivx"):  # As in "iv.".
        return 0
    cdef Box* item = box_at(builder.layout, builder.place.box)
    cdef List* owner = list_at(builder.layout, item.list)
    if node.tag != TAG_LI:
        return 0
    text = spaced_text(builder.layout, start, LONGEST_MARKER, &builder.scratch)
    cdef Bytes first = text.start
    if is_empty(text):
        return 0
    if _is_bullet(code_point(text.start, text.end)):
        text.start = next_character(text.start, text.end)
        item.drops_marker = True
    elif not (_take_item_number(builder, node, &text, item) if item.numbering else _take_dash(&text)):
        return 0
    cdef Py_ssize_t size = text.start - first
    if builder.layout.text.size > start.text + size and not is_empty(trimmed(text)):
        item.marker_size = size
        owner.marked += 1
        builder.needs_tidying = True
    return 0


cdef inline bint _is_bullet(unsigned int code) noexcept:
    return code in (0xB7, 0x2022, 0x2023, 0x2043, 0x2219, 0x25AA, 0x25CF, 0x25E6, 0x30FB)


cdef bint _take_dash(Span* text) noexcept:
    if code_point(text.start, text.end) not in (c"-", c"*", 0x2013):
        return False
    text.start = next_character(text.start, text.end)
    return _starts_blank(text[0]) and not (text.end - text.start > 1 and is_digit(text.start[1]))


cdef bint _take_item_number(Builder* builder, Node* node, Span* text, Box* item) noexcept:
    """As in "3.", "3)", "(3)", "c." and "(iii)"."""
    cdef bint has_bracket = text.start[0] == c"("
    text.start += has_bracket
    item.own_numbering = _take_numeral(text, item)
    if not item.own_numbering:
        return False
    if starts_with(text[0], b"\xe3\x80\x81"):  # The comma that ends a number in Chinese.
        text.start += 3
        return True
    if is_empty(text[0]) or text.start[0] not in b".)":
        return not has_bracket and (starts_with(text[0], b"\n") or _has_number_element(builder.outline, node))
    text.start += 1
    return _starts_blank(text[0])


cdef int _take_numeral(Span* text, Box* item) noexcept:
    """Returns the numbering in which it is the item's number, or 0. A capital may be an initial instead."""
    cdef unsigned char room[LONGEST_NUMERAL]
    cdef Span word = span(text.start, text.start)
    if is_digit(first_byte(text[0])):
        return DECIMAL if take_number(text) == item.number else 0
    while word.end < text.end and is_letter(word.end[0]):
        word.end += 1
    text.start = word.end
    if same_bytes(word, numeral(item.number, item.numbering, room)):
        return item.numbering
    if same_bytes(word, numeral(item.number, LOWER_LATIN, room)):
        return LOWER_LATIN
    return LOWER_ROMAN if same_bytes(word, numeral(item.number, LOWER_ROMAN, room)) else 0


cdef bint _has_number_element(Outline* outline, Node* item) noexcept:
    """A named element that holds just the item's number needs no full stop to be its marker."""
    cdef Node* node = first_text_in(item)
    cdef Span text
    while node and (node := parent_of(node)) > item:
        text = trimmed(text_in(outline, node))
        if take_number(&text) < 0 or not is_empty(text):
            break
        if node.flags & (IS_NAMED | IS_LINK) == IS_NAMED and not parent_of(node).marks & CODE:
            return True
    return False


cdef inline bint _starts_blank(Span text) noexcept:
    return not is_empty(text) and is_blank(code_point(text.start, text.end))


cdef int drop_marker(Layout* layout, Run* run, Box* item) except -1:
    """A lone "1." may be a date or a club's name, but not if every item has its own number."""
    cdef List* owner = list_at(layout, item.list)
    cdef Span text = text_of(layout, run)
    cdef int size = min(item.marker_size, text.end - text.start)
    if not (item.drops_marker or owner.marked == owner.length > 1) or run.kind != WORDS or (
            first_byte(span(text.start + size, text.end)) & 0xC0 == 0x80):
        item.marker_size = 0
        return 0
    item.marker_size -= size
    item.numbering = item.own_numbering or item.numbering  # The text may refer to it as "(b)".
    text.start += size
    while not is_empty(text) and is_blank(code_point(text.start, text.end)):
        text.start = next_character(text.start, text.end)
    run.text.start = run.text.end - (text.end - text.start)
    if is_empty(text):
        run.kind = REMOVED
    return 0


cdef int add_tick(Builder* builder, Node* node) except -1:
    """A checkbox that starts an item is a task's, unless it is a form's field or opens a menu."""
    cdef Box* item = box_at(builder.layout, builder.place.box)
    if item.kind != ITEM or item.text_start != builder.layout.text.size or item.tick or not shows(node):
        return 0
    cdef bint is_task = has(node, ATTR_TYPE) and not has(node, ATTR_NAME) and (
        has(node, ATTR_DISABLED) or not (has(node, ATTR_ID) or has(node, ATTR_CLASS) or has(node, ATTR_VALUE)))
    for level in range(0 if is_task else TASK_ANCESTORS):
        is_task |= kinds_of(builder.outline, ancestor(node, level)) & CLASS_TASK != 0
    if is_task:
        is_done = has(node, ATTR_CHECKED) or value_is(builder.outline, node, ATTR_ARIA_CHECKED, b"true")
        item.tick = c"x" if is_done else c" "
    return 0


cdef inline bint is_admonition(Builder* builder, Node* node) noexcept:
    """A note or a warning. Only Markdown shows that, and so only there are more names than the first worth reading."""
    cdef Span role = raw_value(builder.outline, node, ATTR_ROLE), classes = classes_of(builder.outline, node)
    if node.leading & CLASS_ADMONITION or equals(role, b"doc-notice") or equals(role, b"doc-tip") or (
            equals(role, b"note") and not has(node, ATTR_ARIA_LABEL)):  # A labelled one is a box in a sidebar.
        return True
    cdef bint reads_on = builder.layout.markdown and size_of(classes) <= LONGEST_ADMONITION_NAMES
    for _ in range(ADMONITION_NAMES - 1 if reads_on else 0):
        classes.start = find_space(classes.start, classes.end)
        if size_of(classes) < 2:
            break
        classes.start += 1
        if leading_kinds(classes, classes.end) & CLASS_ADMONITION:
            return True
    return False


cdef int close_admonition(Builder* builder, Position start) except -1:
    builder.admonition_at = -1
    if builder.layout.markdown and builder.layout.text.size - start.text > LONGEST_ADMONITION:
        box_at(builder.layout, builder.place.box).is_layout = True
    return 0
