from libc.stdint cimport uint64_t
cimport cython

from htmlmill.text.core cimport rules
from htmlmill.text.core.rules cimport Rule
from htmlmill.text.parse.stack cimport DEEPEST_ELEMENT, OpenElements, depth
from htmlmill.text.parse.tokenizer cimport Tag
from htmlmill.text.record.formatter cimport Formatter


@cython.final
cdef class Nesting:
    cdef Formatter formatter
    cdef OpenElements open
    cdef bint is_xhtml
    cdef bint has_doctype
    cdef bint has_body
    cdef bint in_frameset
    cdef bint in_form
    # A hidden formatting element, such as <font hidden>, that was closed without its end tag, and where it applies.
    cdef Rule* lingering
    cdef int lingering_scope
    cdef int paragraph_tag

    cdef int clear(self, bint is_xhtml) except -1
    cdef bint start(self, Rule* rule, Tag* tag) except -1
    cdef int end(self, Rule* rule, uint64_t key) except -1
    cdef int reopen_lingering(self) except -1
    cdef int close_through(self, int position) except -1
    cdef bint _make_room(self, Rule* rule) except -1
    cdef bint _make_room_in_table(self, Rule* rule) except -1
    cdef int _end_misplaced(self, Rule* rule, uint64_t key) except -1
    cdef int _end_formatting(self, Rule* rule) except -1
    cdef inline int _close_paragraph(self) except -1
    cdef int _leave_foreign(self) except -1
    cdef int _open_implied(self, Rule* rule) except -1
    cdef inline int _in_scope(self, int tag) noexcept
    cdef int _table_in_scope(self) noexcept
    cdef bint _between_cells(self) noexcept
    cdef int _find_hashed(self, uint64_t key) except -1


cdef inline bint opens_plainly(Nesting nesting, Rule* rule) noexcept:
    """A shortcut for most start tags, which close nothing and stay open. False if it takes `start` after all."""
    cdef int closed = nesting.paragraph_tag if rule.nesting == rules.NESTS_BLOCK else rule.tag
    if depth(&nesting.open) >= DEEPEST_ELEMENT:
        return False
    if rule.nesting in (rules.NESTS_BLOCK, rules.NESTS_ANCHOR):
        if nesting.open.innermost[closed]:
            return False
    elif rule.nesting not in (rules.NESTS_FREELY, rules.NESTS_FORMATTING):
        return False
    return not (rule.traits & rules.VOID | rule.content | nesting.open.current.in_foreign | nesting.is_xhtml
                or nesting.lingering)
