# Pairs the labels of tabs with their panels, so that the layout can put each label before its own.
#
# A *strip* is a row of like controls with no words between them. Its panels follow it, and are found by the ids
# that the labels name, by their ARIA role, or last by their number and a class name.

from libc.stdlib cimport qsort

cdef enum:
    MOST_TABS = 32
    LONGEST_TAB_LABEL = 160  # Bytes.
    LONGEST_DIVIDER = 4  # Such as "|", between two labels.
    TAB_ANCESTORS = 5  # Up to the strip.
    STRIP_ANCESTORS = 4  # Up to the element that holds the panels too.
    STEPS_PER_NODE = 32  # For all searches on a page, so that strips with no panels take linear time.

cdef struct Strip:
    Node* element
    int count
    Node* labels[MOST_TABS]
    Node* panels[MOST_TABS]  # NULL where there is none.
    Span targets[MOST_TABS]  # What each label calls its panel.


cdef int pair_tabs(Outline* outline) except -1:
    cdef Strip strip
    cdef Node* label
    cdef Node* done = outline.root
    cdef int64_t steps = STEPS_PER_NODE * <int64_t>outline.nodes.count
    for index in range(outline.tab_hints.count):
        label = _label_at(outline, outline.root + (<int*>at(&outline.tab_hints, index))[0])
        if not label or label < done or steps < 0 or not _read_strip(outline, label, &strip, &steps):
            continue
        done = after(strip.labels[strip.count - 1])
        is_named = _is_named_as_tabs(outline, &strip)
        if not (is_named or label.tag == TAG_LABEL) or _serves_otherwise(outline, &strip):
            continue
        if is_named and _find_marked_panels(outline, &strip, &steps) or (
                _find_counted_panels(outline, &strip, is_named and label.tag == TAG_LABEL, &steps)):
            _move_labels(outline, &strip)
    if outline.tabs.count:
        qsort(outline.tabs.memory.data, outline.tabs.count, sizeof(Tab), _compare_panels)
    return 0


cdef int _compare_panels(const void* one, const void* other) noexcept nogil:
    return (<Tab*>one).panel - (<Tab*>other).panel


cdef inline Node* _label_at(Outline* outline, Node* hint) noexcept:
    """The hint itself, or the control that holds its first text. NULL if there is none."""
    if hint.flags & (IS_CONTROL | IS_LINK) or not hint.leading & CLASS_TAB_STRIP:
        return hint if text_size(hint) or has(hint, ATTR_ROLE) else NULL
    cdef Node* node = first_text_in(hint)
    while node and (node := parent_of(node)) > hint:
        if node.flags & (IS_CONTROL | IS_LINK) or node.tag == TAG_LI or has(node, ATTR_FOR):
            return node
    return hint if text_size(hint) else NULL


cdef bint _read_strip(Outline* outline, Node* first, Strip* strip, int64_t* steps) noexcept:
    """False unless like labels follow this one. A label that is only an icon counts."""
    cdef Node* node = after(first)
    cdef int levels = 1
    if text_size(first) > LONGEST_TAB_LABEL:
        return False
    while levels < TAB_ANCESTORS and text_size(ancestor(first, levels)) == text_size(first):
        levels += 1
    strip.element, strip.labels[0], strip.count = ancestor(first, levels), first, 1
    while node < after(strip.element):
        steps[0] -= 1
        if is_text_node(node) and (text_size(node) > LONGEST_DIVIDER or count_letters(text_in(outline, node))):
            break
        if node.flags & IS_HIDDEN and not _are_alike(outline, first, node):
            node = after(node)
        elif ancestor(node, levels) == strip.element and _are_alike(outline, first, node):
            if strip.count == MOST_TABS or text_size(node) > LONGEST_TAB_LABEL:
                return False
            strip.labels[strip.count], strip.count, node = node, strip.count + 1, after(node)
        else:
            node += 1
    for index in range(strip.count):
        strip.panels[index], strip.targets[index] = NULL, _target_of(outline, strip.labels[index])
    return strip.count > 1


cdef inline bint _are_alike(Outline* outline, Node* label, Node* other) noexcept:
    """Tabs and panels may be siblings with one tag."""
    if other.tag != label.tag or not is_element(other) or (
            not same_bytes(raw_value(outline, label, ATTR_ROLE), raw_value(outline, other, ATTR_ROLE))):
        return False
    return label.flags & (IS_CONTROL | IS_LINK) or label.tag == TAG_LI or _have_like_classes(outline, label, other)


cdef bint _have_like_classes(Outline* outline, Node* one, Node* other) noexcept:
    """They start with the same word, as "language-js" and "language-ts" do, or end with the same."""
    cdef Span classes = first_bytes(classes_of(outline, one), LONGEST_CLASSES)
    cdef Span other_classes = first_bytes(classes_of(outline, other), LONGEST_CLASSES)
    return same_bytes(_last_word(classes), _last_word(other_classes)) or (
        same_bytes(next_word(&classes), next_word(&other_classes)))


cdef inline Span _last_word(Span classes) noexcept:
    cdef Span last = span(classes.start, classes.start)
    while not is_empty(word := next_word(&classes)):
        last = word
    return last


cdef Span _target_of(Outline* outline, Node* label) noexcept:
    """Empty if it names none. A <label> names only its radio button."""
    cdef Span target = raw_value(outline, label, ATTR_ARIA_CONTROLS)
    cdef Span href = raw_value(outline, label, ATTR_HREF)
    if is_empty(target) and first_byte(href) == c"#" and size_of(href) > 2 - is_alnum(href.end[-1]):
        target = href
    if is_empty(target) and label.tag != TAG_LABEL:
        target = raw_value(outline, label, ATTR_FOR)
    if equals(target, b"tab") or equals(target, b"pill"):  # Bootstrap's data-toggle says only what it is.
        return literal(b"")
    target.start += first_byte(target) == c"#"
    return first_bytes(target, LONGEST_CLASSES)


cdef bint _is_named_as_tabs(Outline* outline, Strip* strip) noexcept:
    cdef Node* label = strip.labels[0]
    if value_is(outline, label, ATTR_ROLE, b"tab") or kinds_in(raw_value(outline, label, ATTR_FOR)) & CLASS_TABS:
        return True
    return (kinds_of(outline, label) | kinds_of(outline, strip.element)
            | kinds_of(outline, parent_of(strip.element))) & CLASS_TABS != 0


cdef bint _serves_otherwise(Outline* outline, Strip* strip) noexcept:
    """As a site's menu, or as the headings of an accordion whose panels are empty."""
    cdef Node* label = strip.labels[0]
    cdef Node* text = first_text_in(label)
    if label.context & IN_LISTING or parent_of(label).flags & IS_HEADING:
        return True
    return text != NULL and (parent_of(text).flags | ancestor(text, 2).flags) & IS_HEADING or (
        _is_in_frame(outline, strip.element))


cdef bint _is_in_frame(Outline* outline, Node* strip) noexcept:
    """In a page's header, navigation or dialog. A <nav> that holds only the strip is none."""
    cdef Node* node = strip
    for _ in range(LANDMARK_ANCESTORS):
        node = parent_of(node)
        if node.tag in (TAG_MAIN, TAG_ARTICLE):
            break
        if text_size(node) > text_size(strip) + LONGEST_TAB_LABEL and _landmark(outline, node):
            return True
    return False


cdef bint _find_marked_panels(Outline* outline, Strip* strip, int64_t* steps) noexcept:
    """By their names, or else by the order of those whose role is `tabpanel`."""
    cdef Node* unnamed[MOST_TABS + 1]
    cdef Node* node = after(strip.labels[strip.count - 1])
    cdef Node* end = after(ancestor(strip.element, STRIP_ANCESTORS))
    cdef int index, named = 0, count = 0
    while node < end and named < strip.count and steps[0] > 0:
        steps[0] -= 1
        if value_is(outline, node, ATTR_ROLE, b"tablist"):
            break
        if node.attributes & (1ULL << ATTR_ID | 1ULL << ATTR_FOR | 1ULL << ATTR_ARIA_LABELLEDBY):
            steps[0] -= strip.count // 4
            if (index := _label_naming(outline, strip, node)) >= 0:
                strip.panels[index], named, node = node, named + 1, after(node)
                continue
        if not value_is(outline, node, ATTR_ROLE, b"tabpanel"):
            node += 1
            continue
        if count <= MOST_TABS and (not count or ancestor(node, 2) == ancestor(unnamed[0], 2)):
            unnamed[count], count = node, count + 1
            end = min(end, after(ancestor(node, 2)))
        node = after(node)
    for index in range(0 if named else strip.count):
        if count == strip.count:
            strip.panels[index] = unnamed[index]
        elif count == 1 and _is_selected(outline, strip.labels[index]):  # A script would load the others.
            strip.panels[index] = unnamed[0]
    return named or count


cdef int _label_naming(Outline* outline, Strip* strip, Node* panel) noexcept:
    """-1 if none does. Of several that share a panel, it is the selected one."""
    cdef Span id = raw_value(outline, panel, ATTR_ID), key = raw_value(outline, panel, ATTR_FOR)
    cdef Span label_id = raw_value(outline, panel, ATTR_ARIA_LABELLEDBY), target
    cdef int index, found = -1
    if panel.flags & (IS_CONTROL | IS_LINK) or panel.tag == TAG_INPUT:
        return -1
    for index in range(strip.count):
        target = strip.targets[index]
        if not strip.panels[index] and (
                not is_empty(target) and (same_bytes(target, id) or same_bytes(target, key))
                or not is_empty(label_id) and same_bytes(label_id, raw_value(outline, strip.labels[index], ATTR_ID))):
            found = index if found < 0 or _is_selected(outline, strip.labels[index]) else found
    return found


cdef inline bint _is_selected(Outline* outline, Node* label) noexcept:
    return value_is(outline, label, ATTR_ARIA_CHECKED, b"true")


cdef bint _find_counted_panels(Outline* outline, Strip* strip, bint is_sure, int64_t* steps) noexcept:
    """As many like elements as there are labels, which follow the strip or are the children of what does.

    Unless the strip `is_sure` to have panels, they must be named so: tabs also filter cards, and a form has choices.
    """
    cdef Node* last = strip.labels[strip.count - 1]
    cdef Node* first = NULL
    if not is_empty(strip.targets[0]) or strip.labels[0].tag == TAG_A and (
            first_byte(raw_value(outline, strip.labels[0], ATTR_HREF)) not in b"\0#j"):
        return False  # It names a panel that is not there, or leads to another page.
    for _ in range(TAB_ANCESTORS + STRIP_ANCESTORS):
        if first := _next_filled(after(last), parent_of(last), steps):
            break
        last = parent_of(last)
    for _ in range(STRIP_ANCESTORS):
        if not first or not is_element(first):
            break
        if _take_siblings(outline, strip, first, steps):
            return is_sure or _is_named_as_panel(outline, first) or (
                parent_of(first) > last and _is_named_as_panel(outline, parent_of(first)))
        first = _next_filled(first + 1, first, steps)
    return False


cdef bint _is_named_as_panel(Outline* outline, Node* node) noexcept:
    return kinds_of(outline, node) & CLASS_TABS or contains(first_bytes(classes_of(outline, node), LONGEST_CLASSES),
                                                            b"pane")


cdef Node* _next_filled(Node* node, Node* parent, int64_t* steps) noexcept:
    """The first child from `node` on that has text, or NULL."""
    while node < after(parent) and not text_size(node):
        node, steps[0] = after(node), steps[0] - 1
    return node if node < after(parent) else NULL


cdef bint _take_siblings(Outline* outline, Strip* strip, Node* first, int64_t* steps) noexcept:
    cdef Node* node = first
    cdef int count = 0
    while node != NULL and node.tag == first.tag and node.breaks and _have_like_classes(outline, first, node):
        if count == strip.count or first.tag in (TAG_P, TAG_TD):
            return False
        strip.panels[count], count = node, count + 1
        node = _next_filled(after(node), parent_of(first), steps)
    return count == strip.count


cdef int _move_labels(Outline* outline, Strip* strip) except -1:
    """A label stays where it is if its panel shows nothing, or has the same title already."""
    cdef Node* label
    cdef Node* panel
    for index in range(strip.count):
        label, panel = strip.labels[index], strip.panels[index]
        if not (panel and text_size(panel) and text_size(label)) or panel.flags & (HAS_LABEL | IS_HIDDEN) or (
                parent_of(panel).context & IN_LISTING or ROLE_ROW_GROUP <= panel.role <= ROLE_CELL):
            continue
        if _has_title(outline, panel, label):
            continue
        label.flags |= IS_HIDDEN
        panel.flags |= HAS_LABEL
        (<Tab*>push(&outline.tabs))[0] = Tab(panel, label)
    return 0


cdef bint _has_title(Outline* outline, Node* panel, Node* label) noexcept:
    """Whether the label's text is the first line of the panel, or stands before it, as for small screens."""
    cdef Span title = text_in(outline, label)
    cdef Node* text = first_text_in(panel)
    cdef Node* line = text
    while text != NULL and line > panel and not line.breaks:
        line = parent_of(line)
    if text != NULL and line > panel and same_letters(text_in(outline, line), title) and not text.context & IN_LISTING:
        return True
    text = text_before(outline, panel)
    return text != NULL and text >= after(label) and same_letters(text_in(outline, text), title) and (
        parent_of(parent_of(text)) >= parent_of(panel) > label)
