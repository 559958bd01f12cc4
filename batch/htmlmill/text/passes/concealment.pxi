# Takes out text that its inline style puts off the screen or gives no size. Spam and planted instructions hide so.
#
# Labels for screen readers, closed panels and slides use the same styles, and stay.

cdef enum:
    LONGEST_SPOKEN_LABEL = 48  # Letters.
    LABEL_ANCESTORS = 3
    MOST_WRAPPERS = 4
    LONGEST_PARENT_STYLE = 400  # Bytes. It is read again for each child.


cdef void drop_concealed(Outline* outline) noexcept:
    """It comes before the folds, as one of which a collapsed element may yet be opened."""
    cdef Node* node = outline.root if outline.has_concealed else outline.end
    cdef int tries = MOST_WRAPPERS, has_sheet = -1  # Not yet looked for.
    while (node := node + 1) < outline.end:
        if node.concealment <= OWN_FONT_SIZE or not text_size(node) or node.flags & (IS_HIDDEN | UNSEEN) or (
                _is_part_of_formula(node) or _is_for_screen_readers(outline, node)):
            continue
        if node.concealment == NO_FONT_SIZE:
            if has_sheet < 0:
                has_sheet = contains(outline.source, b"<style") or contains(outline.source, b"stylesheet")
            _erase_unsized(outline, node, has_sheet)
        elif not (_may_grow(outline, node) or _is_slide_or_panel(outline, node)
                  or _is_scrolled_page(outline, node, &tries)):
            node.flags |= IS_CLOSED if node.concealment == COLLAPSED else IS_HIDDEN
            outline.flags |= node.flags


cdef inline bint _is_part_of_formula(Node* element) noexcept:
    """Its drawing is clipped and shifted in many ways, and its MathML is kept out of sight."""
    cdef Node* text = first_text_in(element)
    return element.context & IN_TOKENS or text and text.role >= ROLE_FORMULA and text_size(text) == text_size(element)


cdef bint _is_for_screen_readers(Outline* outline, Node* element) noexcept:
    """By its name, or as a few words that label a control, skip ahead in the page, or are set in the usual way."""
    if kinds_of(outline, element) & CLASS_FOR_SCREEN_READERS:
        return True
    if element.flags & IS_ARIA_HIDDEN or text_size(element) > 4 * LONGEST_SPOKEN_LABEL or (
            count_letters(text_in(outline, element)) > LONGEST_SPOKEN_LABEL):
        return False
    for level in range(LABEL_ANCESTORS):
        if ancestor(element, level).flags & IS_CONTROL or ancestor(element, level + 1).marks & LINKED:
            return True
    for inner in range(min(element.length, DEEPEST_LOOK)):
        if element[inner].flags & IS_LINK:
            return first_byte(href_or_id(outline, element + inner)) == c"#"
    return element.concealment == CLIPPED and not element.flags & IS_CONTAINER


cdef bint _may_grow(Outline* outline, Node* element) noexcept:
    """A flex item may have its `flex` from a class."""
    cdef Span around = first_bytes(raw_value(outline, parent_of(element), ATTR_STYLE), LONGEST_PARENT_STYLE)
    return element.concealment == COLLAPSED and element.flags & HAS_CLASS and contains(around, b"flex")


cdef bint _is_slide_or_panel(Outline* outline, Node* element) noexcept:
    """A script moves it into view, or an animation gives it its size."""
    cdef uint32_t own = _purpose_of(outline, element)
    cdef Span style = raw_value(outline, element, ATTR_STYLE)
    if own & NOT_CONTENT:
        return False
    if own & CLASS_FOLDED or _is_panel(outline, element):
        return True
    if contains(style, b"transition"):
        return True
    if element.concealment == COLLAPSED:
        return closed_since(outline, text_before(outline, element), parent_of(element)).flags & IS_CONTROL
    # A carousel's track is moved by a transform, or from its place in the flow.
    cdef bint may_be_track = contains(style, b"translate") or not contains(style, b"absolute")
    return element.concealment == OFF_SCREEN and may_be_track and (
        _has_named_row(element) or kinds_of(outline, parent_of(element)) & CLASS_FOLDED)


cdef bint _has_named_row(Node* element) noexcept:
    """Whether it starts with two blocks of one kind that a style sheet knows."""
    cdef Node* first = element + 1
    cdef Node* second = after(first)
    return second < after(element) and first.tag == second.tag and (first.breaks or not first.tag) and (
        first.flags & second.flags & IS_NAMED or first.tag == TAG_LI and element.flags & HAS_CLASS)


cdef bint _is_scrolled_page(Outline* outline, Node* element, int* tries) noexcept:
    """Some scripts scroll by moving a wrapper up, and a page may be saved so. Measuring one takes a walk over it."""
    if 3 * <int64_t>text_size(element) < 2 * outline.text.size or not tries[0]:
        return False
    tries[0] -= 1
    return _measured(outline, element).has_page_part


cdef void _erase_unsized(Outline* outline, Node* element, bint has_sheet) noexcept:
    """`font-size: 0` also takes out the spaces between a row's items. A style sheet may size those by tag alone."""
    cdef Node* node = element + 1
    while node < after(element):
        if is_text_node(node):
            erase_text(outline, node)
        node = after(node) if has_sheet or _may_have_font_size(node) else node + 1


cdef inline bint _may_have_font_size(Node* element) noexcept:
    """From its own style, from a style sheet, or from the browser's."""
    return element.concealment or element.flags & (HAS_CLASS | IS_SPACED | IS_CONTROL) or has(element, ATTR_ID) or (
        has(element, CUSTOM_TAG_NAME) or element.tag in (TAG_FONT, TAG_TABLE, TAG_LI))
