# Nests the lists that word processors write flat. Word's items are paragraphs that start with their own marker, and
# Google Docs writes one list after another, with the level in a class.

cdef enum:
    LEVEL_INDENT = 48  # Pixels: Word's half an inch.
    HIGHEST_FLAT_ROMAN = 50
    EMPTY_BOX = 0x2610
    TICKED_BOX = 0x2611
    CROSSED_BOX = 0x2612

cdef struct Marker:
    int numbering
    int number
    int size
    uint8_t tick  # As a `Box` has it.


cdef inline int level_by_class(Span classes) noexcept:
    """From 1, by a name such as "lst-kix_a1b2-0". 0 if there is none."""
    cdef Span name = span(find_text(classes, b"lst-kix_"), classes.end)
    name = next_token(&name)
    return name.end[-1] - c"0" + 1 if not is_empty(name) and is_digit(name.end[-1]) and name.end[-2] == c"-" else 0


cdef int open_flat_item(Builder* builder, float indent) except -1:
    """Opens an item under the last one that is indented less. Returns the item before it at its own level, or 0."""
    cdef int earlier = 0
    if not _follows_flat_item(builder):
        builder.flat_depth, builder.flat_place = 0, builder.place
    while builder.flat_depth == DEEPEST_BOX or builder.flat_depth and (
            builder.flat_items[builder.flat_depth - 1].indent > indent - 1):
        builder.flat_depth -= 1
        earlier = builder.flat_items[builder.flat_depth].box
    if builder.flat_depth:
        builder.place.box = builder.flat_items[builder.flat_depth - 1].box
    if earlier or builder.flat_depth:
        builder.breaks = 1
    open_box(builder, ITEM)
    builder.flat_items[builder.flat_depth] = FlatItem(indent, builder.place.box)
    builder.flat_depth, builder.flat_end = builder.flat_depth + 1, -1
    return earlier


cdef inline bint _follows_flat_item(Builder* builder) noexcept:
    return builder.flat_depth and builder.flat_end == builder.layout.text.size and (
        builder.flat_place.box == builder.place.box and builder.flat_place.cell == builder.place.cell
        and builder.flat_place.table == builder.place.table)


cdef bint continue_list(Layout* layout, Box* item, int earlier) except -1:
    """Puts an item in an earlier one's list. False if it cannot, because only one of them has a number in digits."""
    cdef Box* before = box_at(layout, earlier)
    if before.counts_from_end or (before.numbering == DECIMAL) != (item.numbering == DECIMAL):
        return False
    item.list = before.list
    return True


cdef inline void close_flat_item(Builder* builder) noexcept:
    if builder.flat_depth and builder.flat_items[builder.flat_depth - 1].box == builder.place.box:
        builder.flat_end = builder.layout.text.size


cdef bint open_list_paragraph(Builder* builder, Node* paragraph) except -1:
    """False if it stays a paragraph, because no list could write its marker, as with "2.1" or "Article 3"."""
    cdef Marker marker
    if builder.place.leaf or not _read_marker(builder.outline, paragraph, &marker):
        return False
    paragraph.role = ROLE_ITEM
    _push_frame(builder, paragraph)
    cdef int earlier = open_flat_item(builder, _indent_of(builder.outline, paragraph))
    cdef Box* item = box_at(builder.layout, builder.place.box)
    item.numbering, item.number, item.marker_size = marker.numbering, marker.number, marker.size
    item.tick = marker.tick
    if not (earlier and continue_list(builder.layout, item, earlier)):
        push_zeroed(&builder.layout.lists)
        item.list = builder.layout.lists.count - 1
    item.drops_marker = builder.needs_tidying = True
    return True


cdef bint _read_marker(Outline* outline, Node* paragraph, Marker* marker) noexcept:
    """It is all the text up to the end of the element that `record` has found. A picture or an icon leaves none."""
    cdef Node* node = paragraph + 1
    while node.role != ROLE_LIST_MARKER:
        if (node := node + 1) >= after(paragraph) or node - paragraph > DEEPEST_LOOK:
            return False
    cdef Span text = span(text_in(outline, paragraph).start, text_in(outline, node).end)
    cdef Node* first = first_text_in(paragraph)
    marker[0] = Marker(BULLET, 0, size_of(text), 0)
    if not first or size_of(text) == text_size(paragraph) or node.position > paragraph.position and text_size(node):
        return False
    if is_empty(text):
        return True
    if first.role != ROLE_WORDS or text_size(first) != size_of(text):
        return False
    if next_character(text.start, text.end) == text.end:
        code = code_point(text.start, text.end)
        marker.tick = c" " if code == EMPTY_BOX else c"x" if code in (TICKED_BOX, CROSSED_BOX) else 0
        return _is_symbol_bullet(code)
    text.start += text.start[0] == c"("
    text.end -= 1
    return text.end[0] in b".)" and _read_numeral(text, marker)


cdef inline bint _is_symbol_bullet(unsigned int code) noexcept:
    """Word's bullets are characters of fonts such as Wingdings, where "§" is a square and "v" a diamond."""
    if code < 0x80:
        return code in b"-*+>lnopquvw"
    return code < 0x100 or 0x2010 <= code < 0x2150 or 0x2190 <= code < 0x2460 or 0x2500 <= code < 0x2776 or (
        0x2794 <= code < 0x2C00 or is_private(code) or _is_bullet(code))


cdef bint _read_numeral(Span text, Marker* marker) noexcept:
    """Any numbering that writes the same will do, so the letter "i" need not be told from the numeral."""
    cdef unsigned char room[LONGEST_NUMERAL]
    cdef Span digits = text
    cdef bint is_upper = first_byte(text) < c"a"
    if is_digit(first_byte(text)):
        marker.numbering, marker.number = DECIMAL, take_number(&digits)
    elif size_of(text) == 1:
        marker.numbering, marker.number = LOWER_LATIN + is_upper, lower(text.start[0]) - c"a" + 1
    else:
        marker.numbering, marker.number = LOWER_ROMAN + is_upper, 1
        while marker.number < HIGHEST_FLAT_ROMAN and not same_bytes(
                text, numeral(marker.number, marker.numbering, room)):
            marker.number += 1
    return same_bytes(text, numeral(marker.number, marker.numbering, room))


cdef float _indent_of(Outline* outline, Node* paragraph) except? -1:
    """By its level, which Word's "filtered" HTML leaves out, or else by its margin."""
    cdef float indent = LEVEL_INDENT if starts_with(classes_of(outline, paragraph), b"msolist") else 0
    cdef Span level, rest = value_of(outline, paragraph, ATTR_STYLE)
    cdef Declaration found
    while next_declaration(&rest, &found, b"m"):
        if equals(found.name, b"mso-list") and contains(found.value, b"level"):
            level = span(find_text(found.value, b"level") + len(b"level"), found.value.end)
            return LEVEL_INDENT * <float>take_number(&level)
        if equals(found.name, b"margin-left") or equals(found.name, b"margin"):
            for _ in range(3 if equals(found.name, b"margin") else 0):
                take_length(&found.value)
            margin = take_length(&found.value)
            indent = margin if margin >= 0 else indent
    return indent
