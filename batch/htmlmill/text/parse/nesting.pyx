"""Which elements a tag opens and closes (HTML standard, "Tree construction"), without building the tree.

It gives up what would move text that has been seen. Stray text in a table is not lifted out of it, and an element
closed without its end tag is opened again only if it hides text.
"""

cimport cython
from cpython.object cimport PyObject

from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport Attributes, no_attributes, set_once
from htmlmill.text.core.buffer cimport release
from htmlmill.text.core.rules cimport rule_named, tag_id
from htmlmill.text.core.scan cimport literal
from htmlmill.text.parse.listener cimport Listener
from htmlmill.text.parse.stack cimport (
    clear_open, close_current, depth, element, end_beneath_children, hashed_slot, open_element,
)
from htmlmill.text.parse.tokenizer cimport name_size

cdef enum:
    # How many elements that share a slot an end tag looks at. It bounds the work for names made to collide.
    LONGEST_SEARCH = 8

cdef int P = tag_id(b"p"), BR = tag_id(b"br"), BUTTON = tag_id(b"button"), H1 = tag_id(b"h1")
cdef int LI = tag_id(b"li"), UL = tag_id(b"ul"), OL = tag_id(b"ol"), DD = tag_id(b"dd"), DT = tag_id(b"dt")
cdef int TABLE = tag_id(b"table"), TR = tag_id(b"tr"), TD = tag_id(b"td"), TH = tag_id(b"th")
cdef int CAPTION = tag_id(b"caption"), TBODY = tag_id(b"tbody"), THEAD = tag_id(b"thead"), TFOOT = tag_id(b"tfoot")
cdef int SELECT = tag_id(b"select"), OPTION = tag_id(b"option"), OPTGROUP = tag_id(b"optgroup")
cdef int TEMPLATE = tag_id(b"template"), BODY = tag_id(b"body"), FRAMESET = tag_id(b"frameset")
cdef Rule* IMPLIED_TBODY = rule_named(b"tbody")
cdef Rule* IMPLIED_TR = rule_named(b"tr")


@cython.final
cdef class Nesting:
    def __init__(self, Formatter formatter):
        self.formatter = formatter
        self.paragraph_tag = P
        self.open.formatter = <PyObject*>formatter

    def __dealloc__(self):
        release(&self.open.stack.memory)

    cdef int clear(self, bint is_xhtml) except -1:
        self.is_xhtml = is_xhtml
        self.has_doctype = self.has_body = self.in_frameset = self.in_form = False
        self.lingering = NULL
        return clear_open(&self.open)

    cdef bint start(self, Rule* rule, Tag* tag) except -1:
        """Returns whether the tag left an HTML element open."""
        while depth(&self.open) >= DEEPEST_ELEMENT:
            close_current(&self.open)
        if self.open.current.in_foreign and rule.traits & rules.LEAVES_FOREIGN:
            self._leave_foreign()
        cdef bint foreign = self.open.current.in_foreign or rule.nesting == rules.NESTS_FOREIGN
        cdef bint stays_open = True
        if foreign:
            stays_open = not tag.self_closing
        else:
            if rule.nesting and not self._make_room(rule):
                return False
            stays_open = not (
                rule.traits & rules.VOID or tag.self_closing and self.is_xhtml and not rule.content
                or rule.nesting == rules.NESTS_DOCUMENT or rule.nesting == rules.NESTS_FORM and self._between_cells())
        if self.lingering and not rule.traits & rules.SPECIAL:
            self.reopen_lingering()
        open_element(&self.open, rule, tag.key, &tag.attributes, foreign)
        if rule.nesting != rules.NESTS_FORM:
            self.open.current.name_size = name_size(tag)
        if not stays_open:
            close_current(&self.open)
        return stays_open and not foreign

    cdef int end(self, Rule* rule, uint64_t key) except -1:
        if self.open.current.key == key and rule.nesting != rules.NESTS_FORM and not self.lingering:
            return close_current(&self.open)
        return self._end_misplaced(rule, key)

    cdef int reopen_lingering(self) except -1:
        cdef Attributes attributes = no_attributes()
        cdef Rule* rule = self.lingering
        if self.open.current.scope != self.lingering_scope or self.open.current.in_foreign:
            return 0
        self.lingering = NULL
        set_once(&attributes, rules.HIDDEN, literal(b""))
        return open_element(&self.open, rule, rule.key, &attributes, False)

    cdef int close_through(self, int position) except -1:
        """Close the element at `position`, if there is one, and all inside it."""
        while position and depth(&self.open) >= position:
            if depth(&self.open) > position and _is_formatting(self.open.current.nesting) and (
                    self.formatter.frame.hides):
                self.lingering = rules.rule_of(self.open.current.key)
                self.lingering_scope = self.open.current.scope
            close_current(&self.open)
            if self.lingering and depth(&self.open) < self.lingering_scope:
                self.lingering = NULL
        return 0

    cdef bint _make_room(self, Rule* rule) except -1:
        """Close what the start tag implies the end of. False if the tag is to be ignored."""
        cdef int* innermost = self.open.innermost
        cdef int position, nesting = rule.nesting
        if nesting == rules.NESTS_BLOCK:
            self._close_paragraph()
        elif nesting == rules.NESTS_ANCHOR:
            self._end_formatting(rule)
        elif nesting in (rules.NESTS_ITEM, rules.NESTS_DEFINITION):
            position = innermost[LI] if nesting == rules.NESTS_ITEM else max(innermost[DD], innermost[DT])
            if position == self.open.current.item_boundary:
                self.close_through(position)
            self._close_paragraph()
        elif nesting == rules.NESTS_HEADING:
            self._close_paragraph()
            if self.open.current.nesting == rules.NESTS_HEADING:
                close_current(&self.open)
        elif rules.NESTS_TABLE <= nesting <= rules.NESTS_CELL:
            return self._make_room_in_table(rule)
        elif nesting == rules.NESTS_BUTTON:
            self.close_through(self._in_scope(BUTTON))
        elif nesting == rules.NESTS_FORM:
            if self.in_form and not innermost[TEMPLATE]:
                return False
            self.in_form |= not innermost[TEMPLATE]
            self._close_paragraph()
        elif nesting in (rules.NESTS_SELECT, rules.NESTS_INPUT):
            position = self._in_scope(SELECT)
            self.close_through(position)
            return nesting == rules.NESTS_INPUT or not position
        elif nesting == rules.NESTS_OPTION:
            if self.open.current.slot == OPTION:
                close_current(&self.open)
            if self.open.current.slot == OPTGROUP == rule.tag:
                close_current(&self.open)
        elif nesting == rules.NESTS_RUBY_PART:
            if self.open.current.nesting == rules.NESTS_RUBY_PART:
                close_current(&self.open)
        elif nesting == rules.NESTS_DOCUMENT and not innermost[TEMPLATE]:
            self.has_body |= rule.tag == BODY
            self.in_frameset = rule.tag == FRAMESET and not (self.has_body or self.formatter.outline.runs.count)
        return True

    cdef bint _make_room_in_table(self, Rule* rule) except -1:
        cdef int* innermost = self.open.innermost
        cdef int table = self._table_in_scope()
        if rule.nesting == rules.NESTS_TABLE:
            if self._between_cells():
                self.close_through(table)
            if self.has_doctype:  # In quirks mode a paragraph may hold a table.
                self._close_paragraph()
            return True
        if not table:
            return False
        cdef int group = max(innermost[TBODY], innermost[THEAD], innermost[TFOOT])
        cdef int parent = table
        if rule.nesting != rules.NESTS_TABLE_SECTION:
            parent = max(table, group, innermost[TR] if rule.nesting == rules.NESTS_CELL else 0)
        self.close_through(parent + 1)
        if rule.nesting != rules.NESTS_TABLE_SECTION and parent == table:
            self._open_implied(IMPLIED_TBODY)
        if rule.nesting == rules.NESTS_CELL and self.open.current.slot != TR:
            self._open_implied(IMPLIED_TR)
        return True

    cdef int _end_misplaced(self, Rule* rule, uint64_t key) except -1:
        """An end tag that does not simply close the current element."""
        cdef int* innermost = self.open.innermost
        cdef int tag = rule.tag, nesting = rule.nesting
        cdef int position = self._find_hashed(key)
        if position > self.open.current.html:
            return self.close_through(position)
        if tag == BR or tag == P:
            self._leave_foreign()
            if tag == BR or self._in_scope(P) <= innermost[BUTTON]:
                self._open_implied(rule)
            return self.close_through(innermost[tag])
        if _is_formatting(nesting):
            return self._end_formatting(rule)

        position = innermost[tag] if tag else position
        if nesting == rules.NESTS_HEADING:
            for tag in range(H1, H1 + 6):
                position = max(position, innermost[tag])
        if rules.NESTS_TABLE <= nesting <= rules.NESTS_CELL:
            return self.close_through(position if position >= max(innermost[TABLE], innermost[TEMPLATE]) else 0)
        if nesting == rules.NESTS_TEMPLATE:
            return self.close_through(position)
        if nesting == rules.NESTS_FORM:
            self.in_form &= innermost[TEMPLATE] > 0
            if self._in_scope(tag):
                self._close_paragraph()
            if self._in_scope(tag) and position < depth(&self.open):
                return end_beneath_children(&self.open, position)
        if nesting == rules.NESTS_ITEM and position < max(innermost[UL], innermost[OL]):
            return 0
        if position >= (self.open.current.scope if nesting or rule.traits & rules.SCOPE else self.open.current.special):
            self.close_through(position)
        return 0

    cdef int _end_formatting(self, Rule* rule) except -1:
        """In place of the "adoption agency algorithm": the element's effect ends, and blocks inside it stay open."""
        cdef int position = self._in_scope(rule.tag)
        if not position:
            if self.lingering == rule:
                self.lingering = NULL
            return 0
        while depth(&self.open) > max(position, self.open.current.special) and not (
                _is_formatting(self.open.current.nesting)):
            close_current(&self.open)
        if depth(&self.open) == position:
            return close_current(&self.open)
        end_beneath_children(&self.open, position)
        if self.open.listener:
            (<Listener>self.open.listener).end_early(depth(&self.open) - position)
        return self.formatter.end_early(depth(&self.open) - position)

    cdef inline int _close_paragraph(self) except -1:
        return self.close_through(self.open.innermost[P]) if self._in_scope(P) > self.open.innermost[BUTTON] else 0

    cdef int _leave_foreign(self) except -1:
        while self.open.current.in_foreign:
            close_current(&self.open)
        return 0

    cdef int _open_implied(self, Rule* rule) except -1:
        cdef Attributes attributes = no_attributes()
        return open_element(&self.open, rule, rule.key, &attributes, False)

    cdef inline int _in_scope(self, int tag) noexcept:
        return self.open.innermost[tag] if self.open.innermost[tag] >= self.open.current.scope else 0

    cdef int _table_in_scope(self) noexcept:
        return self.open.innermost[TABLE] if self.open.innermost[TABLE] > self.open.innermost[TEMPLATE] else 0

    cdef bint _between_cells(self) noexcept:
        cdef int* innermost = self.open.innermost
        return self._table_in_scope() > max(innermost[TD], innermost[TH], innermost[CAPTION])

    cdef int _find_hashed(self, uint64_t key) except -1:
        cdef int position = self.open.innermost[hashed_slot(key)]
        for _ in range(LONGEST_SEARCH):
            if not position or element(&self.open, position).key == key:
                return position
            position = element(&self.open, position).same_name
        return 0


cdef inline bint _is_formatting(int nesting) noexcept:
    return nesting in (rules.NESTS_FORMATTING, rules.NESTS_ANCHOR)
