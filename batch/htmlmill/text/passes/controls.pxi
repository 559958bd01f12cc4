# What is part of the interface and not of the text: an icon font's ligature, a permalink's sign, a heading's
# button, a formula's drawing.
#
# The text must look the part too, so a name alone never costs a page its words.

cdef enum:
    LONGEST_CONTROL = 64  # Bytes.
    LONGEST_PRICE = 24
    HEADING_ANCESTORS = 3
    SHORTEST_TITLE = 2  # Letters.
    LONGEST_TITLE = 512
    DRAWN_PER_TEX = 6  # A drawing may hold the TeX again, and symbols of three bytes each.

# What a text may be, by the byte at its edge. Behind a blank it may be anything.
cdef enum Edge:
    STARTS_LIGATURE = 1
    STARTS_PERMALINK = 2
    BOUNDS_PRICE = 4

cdef set BUTTON_VERBS = set(b"close collapse copied copy edit expand hide share show toggle".split())

cdef uint8_t EDGES[256]
for _byte in range(256):
    if _byte <= ord(" "):
        EDGES[_byte] = 0xFF
    elif _byte in b"0123456789":
        EDGES[_byte] = STARTS_LIGATURE | BOUNDS_PRICE
    elif _byte in b"abcdefghijklmnopqrstuvwxyz":
        EDGES[_byte] = STARTS_LIGATURE
    elif _byte in b"#\xc2\xe2\xf0":
        EDGES[_byte] = STARTS_PERMALINK


cdef inline int drop_icon_ligatures(Outline* outline) except -1:
    """An icon font draws a word such as "arrow_back" as a picture. It stays as a note, which may label a cell."""
    cdef Node* node = outline.root
    cdef Span text
    cdef Bytes start = outline.text.data
    while (node := node + 1) < outline.end:
        if not rarely(is_text_node(node) & EDGES[start[node.position]] & STARTS_LIGATURE):
            continue
        if (parent_of(node).flags & IS_NAMED != 0) & (text_size(node) == text_size(parent_of(node))) & (
                _is_short(node)) and _is_ligature(outline, parent_of(node), text := trimmed(text_in(outline, node))):
            erase_text(outline, node)
            keep_as_note(outline, node, text)
    return 0


cdef inline bint _is_ligature(Outline* outline, Node* element, Span text) noexcept:
    cdef bint has_underscore = False
    cdef Bytes p = text.start
    if first_byte(text) == c"_":
        return False
    while p < text.end and (c"a" <= p[0] <= c"z" or is_digit(p[0]) or p[0] == c"_"):
        has_underscore |= p[0] == c"_"
        p += 1
    if not text.start < p == text.end or not _may_be_control(element) or (
            is_digit(text.start[0]) and not has_underscore):
        return False
    cdef uint32_t kinds = kinds_of(outline, element)
    return element.flags & IS_ICON_FONT or kinds & CLASS_ICON_FONT or (
        kinds & CLASS_ICON and (has_underscore or element.flags & IS_ARIA_HIDDEN or element.tag == TAG_I))


cdef inline bint _is_short(Node* node) noexcept:
    return <unsigned int>(text_size(node) - 1) < LONGEST_CONTROL


cdef inline bint _may_be_control(Node* element) noexcept:
    """Code is exact."""
    return not (element.context & IN_LISTING or parent_of(element).marks & CODE)


cdef void drop_permalinks_and_strike_prices(Outline* outline) noexcept:
    """And any short text whose last class strikes it out, where utility frameworks put that, and headings' buttons."""
    cdef Node* node = outline.root
    cdef Node* erased_end = node
    cdef Node* struck_end = node
    while (node := node + 1) < outline.end:
        if not (node.flags & (IS_LINK | HAS_CLASS | IS_CONTROL) != 0) & _is_short(node):
            continue
        if rarely(node.flags & IS_CONTROL) and node >= erased_end and _is_button_beside_title(outline, node):
            erased_end = _erase_like_an_icon(outline, node) + 1
        text = text_in(outline, node)
        if rarely(EDGES[text.start[0]] & STARTS_PERMALINK | (node.flags & (IS_LINK | HAS_OWN_TEXT) == IS_LINK)) and (
                node >= erased_end and _is_permalink(outline, node)):
            erased_end = _erase_like_an_icon(outline, node) + 1
        if node.flags & HAS_CLASS and rarely(
                (EDGES[text.start[0]] | EDGES[text.end[-1]]) & BOUNDS_PRICE | outline.has_striking_class) and (
                node >= struck_end and _is_old_price(outline, node)):
            node.flags, struck_end = node.flags | IS_STRUCK, after(node)
            for inner in range(node.length):
                node[inner].marks |= STRUCK


cdef bint _is_button_beside_title(Outline* outline, Node* button) noexcept:
    """Whether it is in a heading and no part of its title, as a fold's, a question or a chosen size is."""
    cdef Node* heading = button
    for _ in range(HEADING_ANCESTORS):
        heading = heading if heading.role == ROLE_HEADING else parent_of(heading)
    if heading.role != ROLE_HEADING or heading == button or heading.length > DEEPEST_LOOK or (
            text_size(heading) > LONGEST_TITLE or not _is_button(outline, button)):
        return False
    cdef Node* node = heading
    cdef int letters = 0
    cdef bint title_goes_on = False
    while (node := node + 1) < after(heading):
        if _is_button(outline, node):
            node = after(node) - 1
        elif is_text_node(node) and not _is_link_sign(text := trimmed(text_in(outline, node))):
            letters += count_letters(text)
            title_goes_on |= node > button
    if letters < SHORTEST_TITLE:
        return False
    cdef Span label = trimmed(text_in(outline, button)), rest = label
    cdef Span verb = next_word(&rest)
    if (as_bytes(verb) or b"").lower() in BUTTON_VERBS and (is_empty(rest) or not _opens_fold(outline, button)):
        return True
    return not (title_goes_on or _opens_fold(outline, button) or ends_with(label, b"?") or has_digit(label))


cdef inline bint _is_button(Outline* outline, Node* node) noexcept:
    return node.tag == TAG_BUTTON or value_is(outline, node, ATTR_ROLE, b"button")


cdef bint _opens_fold(Outline* outline, Node* button) noexcept:
    return button.attributes & (TOGGLING | 1ULL << ATTR_ARIA_HASPOPUP | 1ULL << ATTR_FOR) != 0 or (
        kinds_of(outline, button) & (CLASS_FOLDED | CLASS_MENU) != 0)


cdef void drop_window_hints(Outline* outline) noexcept:
    cdef Node* node = outline.root
    while (node := node + 1) < outline.end:
        if (node.flags & HAS_CLASS != 0) & _is_short(node) and (
                parent_of(node).flags & IS_LINK and _is_window_hint(outline, node)):
            node = _erase_like_an_icon(outline, node)


cdef inline Node* _erase_like_an_icon(Outline* outline, Node* element) noexcept:
    """It still parts the words around it. Returns its last node."""
    erase(outline, element, after(element))
    element.flags |= IS_NAMED
    return after(element) - 1


cdef bint _is_window_hint(Outline* outline, Node* element) noexcept:
    """Such as "(opens in a new tab)", which ends a link's label for screen readers."""
    cdef Node* link = parent_of(element)
    cdef Span text = trimmed(text_in(outline, element))
    if element.position == link.position or after(element).position < after(link).position or is_empty(text):
        return False
    text.end -= text.end[-1] in b")."
    if first_byte(text) == c"(" and count_letters(text) > 14 and not contains(text, b","):
        return kinds_of(outline, element) & CLASS_FOR_SCREEN_READERS or starts_with(text, b"(opens in")
    return (ends_with(text, b"new tab") or ends_with(text, b"new window")) and (
        kinds_of(outline, element) & CLASS_FOR_SCREEN_READERS or contains(text, b"opens"))


cdef inline bint _is_permalink(Outline* outline, Node* element) noexcept:
    """Its text is one sign, or is only for screen readers."""
    cdef Span text = trimmed(text_in(outline, element))
    if _is_link_sign(text):
        return _may_be_control(element) and (element.flags & HAS_OWN_TEXT or not element.breaks) and (
            kinds_of(outline, element) & CLASS_PERMALINK
            or element.flags & IS_LINK and contains(href_or_id(outline, element), b"#") and (
                _is_at_heading(outline, element) or element.flags & IS_ARIA_HIDDEN
                or kinds_of(outline, parent_of(element)) & CLASS_PERMALINK))
    if element.flags & (IS_LINK | HAS_OWN_TEXT) != IS_LINK or first_byte(href_or_id(outline, element)) != c"#":
        return False
    cdef Closed child = closed_since(outline, text_before(outline, after(element)), element)
    cdef Node* parent = parent_of(element)
    return child.element != NULL and child.element.position - element.position <= 4 and _may_be_control(element) and (
        kinds_of(outline, child.named) & CLASS_FOR_SCREEN_READERS and _is_at_heading(outline, element)
        and (kinds_of(outline, element) & CLASS_PERMALINK
             or parent.flags & HAS_OWN_TEXT and parent.position < element.position))


cdef inline bint _is_link_sign(Span text) noexcept:
    if not 0 < size_of(text) < 8 or code_point(text.start, text.end) not in (
            c"#", 0xA7, 0xB6, 0x221E, 0x25C6, 0x260D, 0x2693, 0x26D3, 0x1F517):
        return False
    text.start = next_character(text.start, text.end)
    return is_empty(text) or size_of(text) == 3 and starts_with(text, b"\xef\xb8")  # A variation selector.


cdef bint _is_at_heading(Outline* outline, Node* element) noexcept:
    """Whether it is in a heading, term or caption, or straight after one."""
    for level in range(1, HEADING_ANCESTORS + 1):
        if ancestor(element, level).flags & IS_HEADING:
            return True
    return closed_since(outline, text_before(outline, element), parent_of(element)).flags & IS_HEADING and (
        kinds_of(outline, element) & CLASS_PERMALINK)


cdef inline bint _is_old_price(Outline* outline, Node* element) noexcept:
    cdef Span text = trimmed(text_in(outline, element))
    if is_empty(text) or not (is_digit(text.start[0]) or is_digit(text.end[-1])
                              or ends_with(classes_of(outline, element), b"-through")):
        return False
    return (element.flags & HAS_OWN_TEXT or not element.breaks or is_digit(text.start[0])) and (
        _may_be_control(element) and kinds_of(outline, element) & (
            CLASS_STRUCK | (CLASS_OLD_PRICE if size_of(text) <= LONGEST_PRICE else 0)))


cdef void drop_formula_drawings(Outline* outline) noexcept:
    """A formula appears once. MathJax draws it before its MathML or its TeX, and KaTeX and MediaWiki after."""
    cdef Node* node = outline.root if outline.contexts & IN_MATH else outline.end
    cdef Node* last_text = NULL
    cdef Node* start = NULL  # Of the drawings of the next formula.
    cdef Node* end = outline.root
    while (node := node + 1) < outline.end:
        if node.flags & IS_ARIA_HIDDEN and _is_drawn_again(outline, node, last_text):
            hide(outline, node)
        if has(node, ATTR_DATA_FORMULA) and ROLE_FORMULA <= node[1].role <= ROLE_DISPLAY_FORMULA and (
                node.length > 1 and node.role != ROLE_MATH):
            _choose_formula_or_text(outline, node)
        if node.flags & IS_HIDDEN:
            node = after(node) - 1
        elif node.flags & IS_DRAWING and node >= end:
            # One straight after another is the same formula's, unless that one had its own MathML.
            if not (start and last_text and last_text < end and last_text.role == ROLE_WORDS
                    and not has_gap(last_text, node)):
                start = node
            end = after(node)
        elif is_text_node(node):
            if start and node.role >= ROLE_FORMULA and (
                    node < end or parent_of(node).role == ROLE_TEX and (not last_text or last_text < end)):
                erase(outline, start, node)
                start = node if node < end else NULL
            last_text = node


cdef void _choose_formula_or_text(Outline* outline, Node* element) noexcept:
    """The formula of an attribute is the element's first child. The rest is its drawing, unless that says much more."""
    cdef Node* formula = element + 1
    cdef Node* following = after(element)
    cdef Span tex = text_in(outline, formula)
    cdef int drawn = text_size(element) - size_of(tex)
    cdef bint has_mathml = parent_of(element).flags & IS_ELEMENT and following < after(parent_of(element)) and (
        has(following, CUSTOM_TAG_NAME) and following[1].role == ROLE_MATH)  # As MathJax adds for screen readers.
    if has_mathml:
        hide(outline, element)
    elif drawn > DRAWN_PER_TEX * size_of(tex) + LONGEST_CONTROL or not (
            is_formula_like(tex) or not drawn and _draws_formula(outline, element)):
        erase_text(outline, formula)
    else:
        following = formula + 1
        while following < after(element):
            if is_text_node(following):
                erase_text(outline, following)
            else:
                hide(outline, following)
            following = after(following)


cdef inline bint _draws_formula(Outline* outline, Node* element) noexcept:
    """An element with no text. Its attribute may be as plain as "2n"."""
    return element.role == ROLE_SVG or element.length > 2 and element[2].role == ROLE_SVG


cdef inline bint _is_drawn_again(Outline* outline, Node* element, Node* last_text) noexcept:
    return last_text and last_text.role >= ROLE_FORMULA and (
        starts_with(classes_of(outline, element), b"katex-html")
        or element.role == ROLE_MATH and has(element, ATTR_ALT) and not has_gap(last_text, element))
