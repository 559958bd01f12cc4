from libc.stdint cimport uint64_t
cimport cython

from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport Attributes, has, raw_value
from htmlmill.text.core.buffer cimport Stack
from htmlmill.text.core.names cimport is_streamed
from htmlmill.text.core.rules cimport Rule
from htmlmill.text.core.scan cimport Bytes, Span
from htmlmill.text.parse.rewrite cimport Rewrite
from htmlmill.text.parse.tokenizer cimport Tag

# An open element. It may be a part that moves, a place that parts move to, or the host of a shadow tree.
cdef struct Node:
    uint64_t key
    Bytes content
    int edit  # That takes the whole element from its place.
    int content_edit  # That replaces its content.
    int shadow  # The shadow tree that it is in, as the index of its list of slots.
    int hosted  # The shadow tree whose slots its children go to.
    int fallback  # The edit of a pending React boundary among its children.
    int boundaries  # How many boundaries are open inside that one.
    bint is_shadow_root
    bint is_segment
    Span name  # Its slot's name, or a segment's id.


@cython.final
cdef class Composer:
    cdef Stack nodes
    cdef Rewrite rewrite
    cdef Tag tag
    cdef list slots
    cdef dict placeholders
    cdef list segments
    cdef Bytes pending_comment

    cdef Span compose(self, Span page) except *
    cdef Bytes _start_tag(self, Bytes p, Bytes end) except NULL
    cdef int _note_part(self, Node* node, Node* parent, Rule* rule, Bytes start) except -1
    cdef int _close_through(self, uint64_t key, Span end_tag) except -1
    cdef inline int _close(self, Span end_tag) except -1
    cdef int _assign(self, int shadow, Span name, int edit) except -1
    cdef int _comment(self, Span comment) except -1
    cdef int _script(self, Span script) except -1
    cdef int _place_segments(self) except -1


cdef inline bint needs_composing(Rule* rule, Attributes* attributes) noexcept:
    return rule.role == rules.ROLE_TEMPLATE and (has(attributes, rules.SHADOWROOTMODE) or is_streamed(
        raw_value(attributes, rules.ID), c"B") or is_streamed(raw_value(attributes, rules.ID), c"P"))
