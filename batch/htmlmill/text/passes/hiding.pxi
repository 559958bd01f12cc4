# What is hidden, and what only seems so.
#
# A *fold* is a hidden element that a reader can open, such as an accordion's panel or an inactive tab. Menus and forms
# fold in the same ways, and are told by their links and fields. A *wrapper* hides most of the page until a script runs.

cdef enum:
    NAMED_ANCESTORS = 2  # A panel often has a plain name, and its item or its group the telling one.
    # Menus and consent panels have tabs and accordions of their own. The page's outer wrappers are left out, because
    # their names tell of its state, as "menu-closed" does.
    VETOING_ANCESTORS = 10
    LANDMARK_ANCESTORS = 32
    TEXT_PER_FIELD = 150  # Bytes. Less than this is a form's labels.
    SMALLEST_WRAPPER = 200  # Less is a message.
    MOST_SHOWN = 6000  # A page that shows this much is not waiting for a script.
    NOT_CONTENT = CLASS_MENU | CLASS_OVERLAY | CLASS_MESSAGE
    UNSEEN = IS_CLOSED | IS_INVISIBLE

# What has been shown up to a place in the page.
cdef struct Shown:
    int size
    int linked
    int fields
    Node* last_text

cdef struct Fold:
    Node* element
    Shown before

cdef struct Toggles:
    Node* end  # Of the last element with aria-expanded.
    uint64_t controlled[SLOT_COUNT]  # The ids that aria-controls has named.

cdef struct Wrapper:
    Node* element
    int size
    int linked
    int texts
    int shown  # The size of what shows through it.
    bint has_heading
    bint has_page_part  # <main>, <article> or <h1>.

cdef uint64_t TOGGLING = 1ULL << ATTR_ARIA_CONTROLS | 1ULL << ATTR_ARIA_EXPANDED


cdef int open_folds(Outline* outline) except -1:
    """And a wrapper, and then the folds inside that."""
    cdef Node* wrapper
    cdef Stack possible_menus
    if not outline.flags & UNSEEN:
        return 0
    memset(&possible_menus, 0, sizeof(Stack))
    try:
        if wrapper := _find_wrapper(outline, _open_folds(outline, &possible_menus)):
            wrapper.flags &= ~UNSEEN
            _open_folds(outline, &possible_menus)
    finally:
        release(&possible_menus.memory)
    return 0


cdef int _open_folds(Outline* outline, Stack* possible_menus) except -1:
    """Returns the size of the shown text. `possible_menus` holds the open folds that may yet go."""
    cdef Shown shown = Shown(0, 0, 0, NULL)
    cdef Toggles toggles
    cdef Node* node = outline.root
    cdef Node* fold_end = outline.end + 1
    memset(&toggles, 0, sizeof(Toggles))
    restart(possible_menus, sizeof(Fold))
    while True:
        while node >= fold_end:
            _drop_if_menu(outline, <Fold*>top(possible_menus), &shown)
            pop(possible_menus)
            fold_end = after((<Fold*>top(possible_menus)).element) if possible_menus.count else outline.end + 1
        if node == outline.end:
            return shown.size
        if is_text_node(node):
            shown.size += text_size(node)
            shown.linked += text_size(node) if node.marks & LINKED else 0
            shown.last_text = node
        elif node.flags & (IS_HIDDEN | UNSEEN):
            if node.flags & IS_HIDDEN or not _is_fold(outline, node, shown.last_text, &toggles):
                shown.fields += node.tag == TAG_TEXTAREA
                node = after(node)
                continue
            node.flags &= ~UNSEEN
            if _may_be_menu(outline, node):
                (<Fold*>push(possible_menus))[0].element, fold_end = node, after(node)
                (<Fold*>top(possible_menus)).before = shown
        if node.attributes & TOGGLING:
            _note_toggle(outline, node, &toggles)
        if node.role in (ROLE_INPUT, ROLE_SELECT):
            shown.fields += not value_is(outline, node, ATTR_TYPE, b"hidden")
        node += 1


cdef void _drop_if_menu(Outline* outline, Fold* fold, Shown* shown) noexcept:
    """It is one if it is mostly links or fields."""
    cdef int64_t size = shown.size - fold.before.size, linked = shown.linked - fold.before.linked
    if fold.element.marks & LINKED:  # It is a part of one link's label.
        linked = 0
    if 3 * linked > 2 * size or size // TEXT_PER_FIELD < shown.fields - fold.before.fields:
        erase(outline, fold.element, after(fold.element))
        shown[0] = fold.before


cdef void _note_toggle(Outline* outline, Node* toggle, Toggles* toggles) noexcept:
    cdef Span name, controlled = raw_value(outline, toggle, ATTR_ARIA_CONTROLS)
    if has(toggle, ATTR_ARIA_HASPOPUP) and not value_is(outline, toggle, ATTR_ARIA_HASPOPUP, b"false"):
        return
    if has(toggle, ATTR_ARIA_EXPANDED):
        toggles.end = after(toggle)
    while not is_empty(name := next_token(&controlled)):
        toggles.controlled[slot_of(_id_key(name))] = _id_key(name)


cdef inline uint64_t _id_key(Span name) noexcept:
    """Unlike `key_of`, it reads every byte, because generated ids differ only in their middle."""
    cdef uint64_t key = 1
    while not is_empty(name):
        key, name.start = key * 1099511628211ULL + name.start[0], name.start + 1
    return key


cdef bint _is_fold(Outline* outline, Node* element, Node* last_text, Toggles* toggles) noexcept:
    if element.context & MUTED and element.role != ROLE_SELECT:
        return False
    if _is_surely_content(outline, element):
        return True
    if element.flags & (IS_CONTROL | IS_LINK) or parent_of(element).context & IN_LISTING or (
            has(element, ATTR_ARIA_LIVE)):
        return False
    if _is_panel(outline, element):  # Its id often tells of its subject, which may well be cookies or a menu.
        return not (kinds_of(outline, element) | _purpose_around(outline, element)) & CLASS_OVERLAY
    cdef uint32_t own = _purpose_of(outline, element)
    return not own & NOT_CONTENT and (
        own & CLASS_FOLDED or has(element, ATTR_X_COLLAPSE)
        or _is_opened_by_neighbour(outline, element, last_text, toggles)
    ) and not _purpose_around(outline, element) & (CLASS_OVERLAY | CLASS_MENU)


cdef bint _may_be_menu(Outline* outline, Node* fold) noexcept:
    if _is_surely_content(outline, fold):
        return False
    return not _is_panel(outline, fold) or (_purpose_of(outline, fold) | _purpose_around(outline, fold)) & CLASS_MENU


cdef inline bint _is_surely_content(Outline* outline, Node* element) noexcept:
    return value_is(outline, element, ATTR_HIDDEN, b"until-found") or is_streamed(href_or_id(outline, element), c"S")


cdef inline bint _is_panel(Outline* outline, Node* element) noexcept:
    return value_is(outline, element, ATTR_ROLE, b"tabpanel") or (
        value_is(outline, element, ATTR_ROLE, b"region") and has(element, ATTR_ARIA_LABELLEDBY))


cdef bint _is_opened_by_neighbour(Outline* outline, Node* element, Node* last_text, Toggles* toggles) noexcept:
    cdef Span id = raw_value(outline, element, ATTR_ID)
    cdef Node* parent = parent_of(element)
    if not is_empty(id) and toggles.controlled[slot_of(_id_key(id))] == _id_key(id):
        return True
    if text_size(parent) == text_size(element) and _is_spoiler(outline, parent, last_text):
        return True
    if not _has_heading(outline, parent, last_text):
        return False
    if last_text < toggles.end <= element or element.tag == TAG_DD:
        return True
    if closed_since(outline, last_text, parent).flags & (IS_HEADING | IS_CONTROL) and (
            last_code(text_in(outline, last_text)) in (c"?", 0xFF1F, 0x61F)):
        return True
    for level in range(1, NAMED_ANCESTORS + 1):
        if kinds_of(outline, ancestor(element, level)) & CLASS_FOLDED:
            return True
    return False


cdef bint _is_spoiler(Outline* outline, Node* wrapper, Node* last_text) noexcept:
    """Forums hide one inside a wrapper that follows its title and its button."""
    if not last_text or last_text < parent_of(wrapper) or wrapper - last_text > 4:
        return False
    while (last_text := last_text + 1) < wrapper:
        if last_text.tag == TAG_INPUT and value_is(outline, last_text, ATTR_TYPE, b"button"):
            return True
    return kinds_of(outline, wrapper) & kinds_of(outline, parent_of(wrapper)) & CLASS_FOLDED != 0


cdef bint _has_heading(Outline* outline, Node* parent, Node* last_text) noexcept:
    """Whether an earlier child has text, and so could be a fold's heading."""
    for _ in range(DEEPEST_LOOK):
        if not last_text or last_text <= parent or parent_of(last_text) != parent:
            break
        last_text = text_before(outline, last_text)
    return last_text and last_text > parent


cdef uint32_t _purpose_of(Outline* outline, Node* element) noexcept:
    """The kinds of its class and id, and those that its tag or role amounts to."""
    cdef uint32_t kinds = kinds_of(outline, element) | _landmark(outline, element)
    if not element.flags & IS_LINK:
        kinds |= kinds_in(href_or_id(outline, element))
    if element.tag == TAG_FORM or value_is(outline, element, ATTR_ROLE, b"alert") or (
            value_is(outline, element, ATTR_ROLE, b"status")):
        kinds |= CLASS_MESSAGE
    return kinds


cdef uint32_t _landmark(Outline* outline, Node* element) noexcept:
    cdef Span role = raw_value(outline, element, ATTR_ROLE)
    if element.tag in (TAG_NAV, TAG_DIALOG) or not is_empty(role) and (
            starts_with(role, b"menu") or equals(role, b"navigation") or contains(role, b"dialog")
            or equals(role, b"listbox") or equals(role, b"tooltip")):
        return CLASS_OVERLAY
    return CLASS_MENU if element.tag == TAG_HEADER or equals(role, b"banner") else 0


cdef uint32_t _purpose_around(Outline* outline, Node* node) noexcept:
    cdef uint32_t kinds = 0
    cdef bint reads_names = True
    for level in range(1, LANDMARK_ANCESTORS):
        if not (node := parent_of(node)).up:
            break
        reads_names &= level <= VETOING_ANCESTORS and node.tag not in (TAG_MAIN, TAG_ARTICLE)
        kinds |= _purpose_of(outline, node) if reads_names else _landmark(outline, node)
    return kinds


cdef Node* _find_wrapper(Outline* outline, int shown) noexcept:
    """Or NULL. Hidden spam has no heading, and seldom outweighs the page three times over."""
    cdef Wrapper wrapper, largest = Wrapper(NULL, SMALLEST_WRAPPER - 1, 0, 0, 0, False, False)
    cdef Node* node = outline.root if shown < MOST_SHOWN else outline.end
    while node < outline.end:
        if node.flags & UNSEEN and not node.flags & IS_HIDDEN and text_size(node) > largest.size and (
                (node.flags & IS_CONTAINER or not node.tag) and not has(node, ATTR_ARIA_MODAL)):
            wrapper = _measured(outline, node)
            if wrapper.size > largest.size and wrapper.linked < wrapper.size // 2 and (
                    not _purpose_of(outline, node) & NOT_CONTENT):
                largest = wrapper
        node = after(node) if node.flags & (IS_HIDDEN | UNSEEN) else node + 1
    cdef int prose = largest.size - largest.linked
    shown += largest.shown
    if largest.texts < 2 or shown >= MOST_SHOWN:
        return NULL
    if not outline.has_script:  # Some crawls take the scripts out.
        return largest.element if largest.has_page_part and prose > 4 * shown else NULL
    return largest.element if prose > shown * (1 if largest.has_heading or largest.has_page_part else 3) else NULL


cdef Wrapper _measured(Outline* outline, Node* element) noexcept:
    cdef Wrapper wrapper = Wrapper(element, 0, 0, 0, 0, False, False)
    cdef Node* node = element
    cdef Span text
    while node < after(element):
        if node > element and (node.flags & (IS_HIDDEN | UNSEEN | IS_VISIBLE | IS_CONTROL) or node.role == ROLE_SVG):
            wrapper.shown += text_size(node) if node.flags & IS_VISIBLE and not element.flags & IS_CLOSED else 0
            node = after(node)
            continue
        # Pages keep JSON in hidden elements too.
        if is_text_node(node) and first_byte(text := trimmed(text_in(outline, node))) not in b"\0{[":
            size = count_non_space(text.start, text.end)
            wrapper.size += size
            wrapper.linked += size if node.marks & LINKED else 0
            wrapper.texts += 1
        wrapper.has_heading |= node.role == ROLE_HEADING
        wrapper.has_page_part |= node.tag in (TAG_MAIN, TAG_ARTICLE, TAG_H1)
        node += 1
    return wrapper


cdef void drop_hidden(Outline* outline) noexcept:
    cdef Node* node = outline.root
    if outline.flags & IS_INVISIBLE:
        while (node := node + 1) < outline.end:
            node.flags |= 0 if node.flags & IS_VISIBLE else parent_of(node).flags & IS_INVISIBLE
            if node.flags & IS_INVISIBLE:
                _blank_out(outline, node, IS_INVISIBLE)
    node = outline.root if outline.flags & (IS_HIDDEN | UNSEEN) else outline.end
    while (node := node + 1) < outline.end:
        if not node.flags & (IS_HIDDEN | IS_CLOSED):
            continue
        if ROLE_TABLE <= node.role <= ROLE_ROW and TABLES.roles[node.tag] == node.role:
            _hide_table_part(node)
        else:
            hide(outline, node)
            node = after(node) - 1


cdef void _hide_table_part(Node* part) noexcept:
    """A browser moves what is in a table but in no cell out of the table, and so out of its hiding."""
    cdef Node* child = part + 1
    part.flags &= ~(IS_HIDDEN | IS_NAMED)
    part.role = part.breaks = part.gap_at_end = 0
    while child < after(part):
        child.flags |= IS_CLOSED if ROLE_ROW_GROUP <= child.role <= ROLE_CELL else 0
        child.gap *= is_text_node(child)
        child = after(child)


cdef void drop_unselected(Outline* outline) noexcept:
    cdef Node* node = outline.root if outline.flags & IS_UNSELECTED else outline.end
    while (node := node + 1) < outline.end:
        if node.flags & IS_UNSELECTED:
            outline.unselected_letters += count_letters(text_in(outline, node)) if is_text_node(node) else 0
            _blank_out(outline, node, IS_UNSELECTED)


cdef inline void _blank_out(Outline* outline, Node* node, uint32_t cause) noexcept:
    """One node, and not those inside it, which may show again."""
    if is_text_node(node):
        erase_text(outline, node)
    if node.role == ROLE_ERASED or parent_of(node).flags & cause:
        node.gap = 0
    node.flags |= IS_ERASED
    node.gap_at_end = 0
