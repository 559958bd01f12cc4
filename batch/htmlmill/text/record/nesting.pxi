# Which elements a tag opens and closes (HTML standard, "Tree construction"), without building the tree.
#
# It gives up what would move text that has been seen. Stray text in a table is not lifted out of it, and an element
# closed without its end tag is opened again only if it hides text.
#
# The standard answers "is a <p> open?" by walking down the stack, which is quadratic on deep pages. Here each
# element remembers the nearest boundaries below it, and each name its innermost element, so every answer is a lookup.
# Positions start at 1; 0 means "none".

from cpython.object cimport PyObject

cdef enum:
    # Deeper elements become siblings, as they do in a browser, so that unclosed tags cannot fill the memory.
    DEEPEST_ELEMENT = 65_536
    MOST_OPEN = DEEPEST_ELEMENT + 8  # A tag may imply a few more.
    ALWAYS_OPEN = TAG_COUNT + SLOT_COUNT  # A slot for `Rule.closes`.

cdef struct Open:
    uint64_t key
    int same_name  # The next element below with the same slot.
    int scope
    int special
    int item_boundary
    int html  # The nearest element that is not SVG or MathML.
    Frame frame
    uint16_t slot
    uint8_t name_size  # That of its `Rule`.
    uint8_t nesting
    uint8_t in_foreign  # Its children are SVG or MathML.
    uint8_t ended  # Its end tag has come, but children are still open.

cdef struct OpenElements:
    Recording* recording
    PyObject* listener  # Or NULL.
    Buffer memory  # Room for all, of which only the used part is ever touched. The first stands for the page.
    Open* current
    int depth
    int innermost[ALWAYS_OPEN + 1]


cdef inline int clear_open(OpenElements* open) except -1:
    for position in range(1, open.depth + 1):
        open.innermost[element(open, position).slot] = 0
    reserve(&open.memory, (MOST_OPEN + 1) * sizeof(Open))
    open.current, open.depth = <Open*>memset(open.memory.data, 0, sizeof(Open)), 0
    open.innermost[<int>ALWAYS_OPEN] = True
    return 0


cdef inline Open* element(OpenElements* open, int position) except NULL:
    if not 0 <= position <= open.depth:
        out_of_bounds(position)
    return <Open*>open.memory.data + position


cdef inline int hashed_slot(uint64_t key) noexcept:
    """Unknown and foreign names share slots, so that an SVG <a> or <title> never counts as HTML's."""
    return TAG_COUNT + slot_of(key)


cdef inline int open_element(OpenElements* open, Rule* rule, Tag* tag, bint foreign, bint stays_open) except -1:
    cdef Open* parent = open.current
    cdef Open* new = parent + 1
    cdef int position = open.depth + 1
    if rarely(open.listener != NULL):
        (<Listener>open.listener).head(rule, tag, foreign)
    record_head(open.recording, &new.frame, rule, tag)
    if not stays_open:
        return _end_element(open, &new.frame)
    cdef int traits = (SCOPE | SPECIAL if rule.traits & HOLDS_HTML else 0) if foreign else rule.traits
    cdef int slot = hashed_slot(tag.key) if rarely(foreign or not rule.tag) else rule.tag
    new.key, new.slot, new.same_name = tag.key, slot, open.innermost[slot]
    new.scope = position if traits & SCOPE else parent.scope
    new.special = position if traits & SPECIAL else parent.special
    new.item_boundary = position if traits & (SPECIAL | ITEM_TRANSPARENT) == SPECIAL else parent.item_boundary
    new.html = parent.html if foreign else position
    new.name_size, new.nesting = rule.name_size, 0 if foreign else rule.nesting
    new.in_foreign, new.ended = foreign and not traits, False
    open.current = new
    open.depth = open.innermost[slot] = position
    return 0


cdef inline int close_current(OpenElements* open) except -1:
    _close_top(open, True)
    return _close_ended(open) if rarely(open.current.ended) else 0


cdef int _close_ended(OpenElements* open) except -1:
    while open.current.ended:
        _close_top(open, False)
    return 0


cdef inline int _close_top(OpenElements* open, bint is_innermost) except -1:
    cdef Open* closed = open.current
    if not open.depth:
        out_of_bounds(-1)
    open.current, open.depth = closed - 1, open.depth - 1
    if is_innermost:
        open.innermost[closed.slot] = closed.same_name
    return _end_element(open, &closed.frame)


cdef inline int _end_element(OpenElements* open, Frame* frame) except -1:
    record_tail(open.recording, frame)
    return (<Listener>open.listener).tail() if rarely(open.listener != NULL) else 0


cdef inline int end_beneath_children(OpenElements* open, int position) except -1:
    """`position` must be the innermost element of its name. It closes when its last open child does."""
    cdef Open* target = element(open, position)
    target.ended = True
    open.innermost[target.slot] = target.same_name
    return 0


cdef enum:
    # How many elements that share a slot an end tag looks at. It bounds the work for names made to collide.
    LONGEST_SEARCH = 8

cdef Rule* IMPLIED_TBODY = rule_named(b"tbody")
cdef Rule* IMPLIED_TR = rule_named(b"tr")

for _number in range(<int>RULE_COUNT):
    TABLES.rules[_number].closes = {
        NESTS_FREELY: 0, NESTS_FORMATTING: 0, NESTS_BLOCK: TAG_P, NESTS_ANCHOR: TABLES.rules[_number].tag,
    }.get(TABLES.rules[_number].nesting, ALWAYS_OPEN)


@cython.final
cdef class TreeShape:
    cdef OpenElements open
    cdef bint is_xhtml
    cdef bint has_doctype
    cdef bint has_body
    cdef bint in_frameset
    cdef bint in_form
    # A hidden formatting element, such as <font hidden>, that was closed without its end tag, and where it applies.
    cdef Rule* lingering
    cdef int lingering_scope

    def __dealloc__(self):
        release(&self.open.memory)

    cdef int clear(self, bint is_xhtml) except -1:
        self.is_xhtml = is_xhtml
        self.has_doctype = self.has_body = self.in_frameset = self.in_form = False
        self.lingering = NULL
        return clear_open(&self.open)

    cdef inline bint start(self, Rule* rule, Tag* tag) except -1:
        """Returns whether the tag left an HTML element open."""
        cdef bint stays_open = not rule.traits & VOID
        if rarely(self.open.depth >= DEEPEST_ELEMENT):
            self._close_deepest(rule)
        if rarely(self.open.current.in_foreign or rule.nesting == NESTS_FOREIGN) and self._starts_foreign(rule, tag):
            return False
        if self._innermost(rule.closes) or self.lingering:
            if not self._make_room(rule):
                return False
            stays_open &= not (rule.nesting == NESTS_DOCUMENT or rule.nesting == NESTS_FORM and self._between_cells())
        if rarely(self.is_xhtml) and tag.self_closing and not rule.content:
            stays_open = False
        if rarely(self.lingering != NULL) and not rule.traits & SPECIAL:
            self.reopen_lingering()
        open_element(&self.open, rule, tag, False, stays_open)
        return stays_open

    cdef int _close_deepest(self, Rule* sibling) except -1:
        while self.open.depth >= DEEPEST_ELEMENT:
            close_current(&self.open)
        forget_empty_element(self.open.recording, sibling.breaks)
        return 0

    cdef bint _starts_foreign(self, Rule* rule, Tag* tag) except -1:
        """Opens an element of SVG or MathML. False if the tag is HTML after all."""
        if rule.traits & LEAVES_FOREIGN:
            self._leave_foreign()
            return False
        if self.lingering and not rule.traits & SPECIAL:
            self.reopen_lingering()
        open_element(&self.open, rule, tag, True, not tag.self_closing)
        return True

    cdef int end(self, Rule* rule, uint64_t key) except -1:
        if self.open.current.key == key and rule.nesting != NESTS_FORM and not self.lingering:
            return close_current(&self.open)
        return self._end_misplaced(rule, key)

    cdef int reopen_lingering(self) except -1:
        cdef Rule* rule = self.lingering
        if self.open.current.scope != self.lingering_scope or self.open.current.in_foreign:
            return 0
        self.lingering = NULL
        return self._open_implied(rule, True)

    cdef int close_through(self, int position) except -1:
        """Close the element at `position`, if there is one, and all inside it."""
        while position and self.open.depth >= position:
            if self.open.depth > position and _is_formatting(self.open.current.nesting) and (
                    is_hiding(self.open.recording)):
                self.lingering = rule_of(self.open.current.key)
                self.lingering_scope = self.open.current.scope
            close_current(&self.open)
            if self.lingering and self.open.depth < self.lingering_scope:
                self.lingering = NULL
        return 0

    cdef bint _make_room(self, Rule* rule) except -1:
        """Close what the start tag implies the end of. False if the tag is to be ignored."""
        cdef int position, nesting = rule.nesting
        if nesting == NESTS_BLOCK:
            self._close_paragraph()
        elif nesting == NESTS_ANCHOR:
            self._end_formatting(rule)
        elif nesting in (NESTS_ITEM, NESTS_DEFINITION):
            position = self._innermost(TAG_LI) if nesting == NESTS_ITEM else max(
                self._innermost(TAG_DD), self._innermost(TAG_DT))
            if position == self.open.current.item_boundary:
                self.close_through(position)
            self._close_paragraph()
        elif nesting == NESTS_HEADING:
            self._close_paragraph()
            if self.open.current.nesting == NESTS_HEADING:
                close_current(&self.open)
        elif NESTS_TABLE <= nesting <= NESTS_CELL:
            return self._make_room_in_table(rule)
        elif nesting == NESTS_BUTTON:
            self.close_through(self._in_scope(TAG_BUTTON))
        elif nesting == NESTS_FORM:
            if self.in_form and not self._innermost(TAG_TEMPLATE):
                return False
            self.in_form |= not self._innermost(TAG_TEMPLATE)
            self._close_paragraph()
        elif nesting in (NESTS_SELECT, NESTS_INPUT):
            position = self._in_scope(TAG_SELECT)
            self.close_through(position)
            return nesting == NESTS_INPUT or not position
        elif nesting == NESTS_OPTION:
            if self.open.current.slot == TAG_OPTION:
                close_current(&self.open)
            if self.open.current.slot == TAG_OPTGROUP == rule.tag:
                close_current(&self.open)
        elif nesting == NESTS_RUBY_PART:
            if self.open.current.nesting == NESTS_RUBY_PART:
                close_current(&self.open)
        elif nesting == NESTS_DOCUMENT and not self._innermost(TAG_TEMPLATE):
            self.has_body |= rule.tag == TAG_BODY
            self.in_frameset = rule.tag == TAG_FRAMESET and not (self.has_body or self.open.recording.outline.text.size)
        return True

    cdef bint _make_room_in_table(self, Rule* rule) except -1:
        cdef int table = self._table_in_scope()
        if rule.nesting == NESTS_TABLE:
            if self._between_cells():
                self.close_through(table)
            if self.has_doctype:  # In quirks mode a paragraph may hold a table.
                self._close_paragraph()
            return True
        if not table:
            return False
        cdef int group = max(self._innermost(TAG_TBODY), self._innermost(TAG_THEAD), self._innermost(TAG_TFOOT))
        cdef int parent = table
        if rule.nesting != NESTS_TABLE_SECTION:
            parent = max(table, group, self._innermost(TAG_TR) if rule.nesting == NESTS_CELL else 0)
        self.close_through(parent + 1)
        if rule.nesting != NESTS_TABLE_SECTION and parent == table:
            self._open_implied(IMPLIED_TBODY)
        if rule.nesting == NESTS_CELL and self.open.current.slot != TAG_TR:
            self._open_implied(IMPLIED_TR)
        return True

    cdef int _end_misplaced(self, Rule* rule, uint64_t key) except -1:
        """An end tag that does not simply close the current element."""
        cdef int tag = rule.tag, nesting = rule.nesting
        cdef int position = self._find_hashed(key)
        if position > self.open.current.html:
            return self.close_through(position)
        if tag == TAG_BR or tag == TAG_P:
            self._leave_foreign()
            if tag == TAG_BR or self._in_scope(TAG_P) <= self._innermost(TAG_BUTTON):
                self._open_implied(rule)
            return self.close_through(self._innermost(tag))
        if _is_formatting(nesting):
            return self._end_formatting(rule)

        position = self._innermost(tag) if tag else position
        if nesting == NESTS_HEADING:
            for tag in range(TAG_H1, TAG_H1 + 6):
                position = max(position, self._innermost(tag))
        if NESTS_TABLE <= nesting <= NESTS_CELL:
            boundary = max(self._innermost(TAG_TABLE), self._innermost(TAG_TEMPLATE))
            return self.close_through(position if position >= boundary else 0)
        if nesting == NESTS_TEMPLATE:
            return self.close_through(position)
        if nesting == NESTS_FORM:
            self.in_form &= self._innermost(TAG_TEMPLATE) > 0
            if self._in_scope(tag):
                self._close_paragraph()
            if self._in_scope(tag) and position < self.open.depth:
                return end_beneath_children(&self.open, position)
        if nesting == NESTS_ITEM and position < max(self._innermost(TAG_UL), self._innermost(TAG_OL)):
            return 0
        if position >= (self.open.current.scope if nesting or rule.traits & SCOPE else self.open.current.special):
            self.close_through(position)
        return 0

    cdef int _end_formatting(self, Rule* rule) except -1:
        """In place of the "adoption agency algorithm": the element's effect ends, and blocks inside it stay open."""
        cdef int position = self._in_scope(rule.tag)
        if not position:
            if self.lingering == rule:
                self.lingering = NULL
            return 0
        while self.open.depth > max(position, self.open.current.special) and not (
                _is_formatting(self.open.current.nesting)):
            close_current(&self.open)
        if self.open.depth == position:
            return close_current(&self.open)
        end_beneath_children(&self.open, position)
        if self.open.listener:
            (<Listener>self.open.listener).end_early(self.open.depth - position)
        return record_early_end(self.open.recording, &element(&self.open, position).frame)

    cdef inline int _close_paragraph(self) except -1:
        return self.close_through(self._innermost(TAG_P)) if self._in_scope(TAG_P) > self._innermost(TAG_BUTTON) else 0

    cdef int _leave_foreign(self) except -1:
        while self.open.current.in_foreign:
            close_current(&self.open)
        return 0

    cdef int _open_implied(self, Rule* rule, bint is_hidden=False) except -1:
        cdef Tag implied
        if self.open.depth >= MOST_OPEN - 1:
            out_of_bounds(self.open.depth)
        clear_tag(&implied)
        implied.key = rule.key
        if is_hidden:
            add_value(&implied, ATTR_HIDDEN, literal(b""))
        return open_element(&self.open, rule, &implied, False, True)

    cdef inline int _innermost(self, int slot) noexcept:
        return self.open.innermost[slot]

    cdef inline int _in_scope(self, int tag) noexcept:
        return self._innermost(tag) if self._innermost(tag) >= self.open.current.scope else 0

    cdef int _table_in_scope(self) noexcept:
        return self._innermost(TAG_TABLE) if self._innermost(TAG_TABLE) > self._innermost(TAG_TEMPLATE) else 0

    cdef bint _between_cells(self) noexcept:
        return self._table_in_scope() > max(
            self._innermost(TAG_TD), self._innermost(TAG_TH), self._innermost(TAG_CAPTION))

    cdef int _find_hashed(self, uint64_t key) except -1:
        cdef int position = self._innermost(hashed_slot(key))
        for _ in range(LONGEST_SEARCH):
            if not position or element(&self.open, position).key == key:
                return position
            position = element(&self.open, position).same_name
        return 0


cdef inline bint _is_formatting(int nesting) noexcept:
    return nesting in (NESTS_FORMATTING, NESTS_ANCHOR)
