"""Finds each heading's anchor: an id, or the name of an <a>, at which a browser would show that heading.

Generators put it on the heading, in it, on a section that the heading starts, or on an empty element beside it.
"""

cimport cython

from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport has, value_of
from htmlmill.text.core.scan cimport Span, find_control

cdef enum Rank:
    OWN, AT_ITS_START, LINK_BESIDE, AROUND, BEFORE, INSIDE, NO_ANCHOR

cdef enum:
    LONGEST_NAME = 1024
    LONGEST_PREAMBLE = 120  # A label or a number may stand above the heading of a <section>.

cdef int A = rules.tag_id(b"a"), DIV = rules.tag_id(b"div"), SPAN = rules.tag_id(b"span")
cdef int SECTION = rules.tag_id(b"section"), ARTICLE = rules.tag_id(b"article")


@cython.final
cdef class Target:
    """An element that a URL's fragment can lead to."""


@cython.final
cdef class Anchors:
    cdef int clear(self) except -1:
        self.by_heading, self.names, self.open, self.empty = {}, set(), [], None
        self.heading = self.empty_follows = self.in_heading = 0
        return 0

    cdef int head(self, State state, Rule* rule, Attributes* attributes) except -1:
        if state.context.in_template or rule.role == rules.ROLE_ROOT:
            return 0
        if rule.tag == A and has(attributes, rules.NAME):
            self._note_target(state, rules.NAME, attributes)
        if has(attributes, rules.ID):
            self._note_target(state, rules.ID, attributes)
        return self._start_heading(state) if rule.role == rules.ROLE_HEADING and not state.hidden else 0

    cdef int tail(self, State state) except -1:
        cdef int depth = state.frames.count
        while self.open and (<Target>self.open[-1]).depth == depth:
            self._end_target(state, self.open.pop())
        if self.empty is not None and depth < self.empty.depth:
            self.empty.is_last_child = True
        if self.in_heading and depth == self.heading_depth:
            self.in_heading, self.heading_position = False, _position(state)
            self.heading = state.builder.place.leaf if state.frame.role == rules.ROLE_HEADING else 0
            if self.heading and self.best is not None:
                self.by_heading[self.heading] = self.best
        return 0

    cdef int _note_target(self, State state, int attribute, Attributes* attributes) except -1:
        """A name leads to the first element that has it."""
        cdef Span value = value_of(attributes, attribute)
        if not 0 < value.end - value.start <= LONGEST_NAME or find_control(value.start, value.end) < value.end:
            return 0
        cdef Target target = Target.__new__(Target)
        target.name, target.tag = value.start[:value.end - value.start], state.frame.tag
        target.depth, target.position = state.frames.count, _position(state)
        if target.name not in self.names and not (state.hidden or state.context.in_svg):
            self.open.append(target)
        self.names.add(target.name)
        return 0

    cdef int _start_heading(self, State state) except -1:
        cdef int depth = state.frames.count, position = _position(state)
        cdef Target target = self.open[-1] if self.open else None, empty = self.empty
        self.in_heading, self.heading_depth, self.heading_position = True, depth, position
        self.best, self.best_rank = None, NO_ANCHOR
        if target is not None and not target.is_taken:
            if target.position == position:
                self._offer(target, OWN if target.depth == depth else AROUND)
            elif target.tag in (SECTION, ARTICLE) and position - target.position <= LONGEST_PREAMBLE:
                self._offer(target, INSIDE)
            target.is_taken = True
        if empty is not None and empty.position == position and not (self.empty_follows and empty.is_last_child):
            is_beside = empty.tag == A and empty.depth == depth and not empty.is_last_child
            self._offer(empty, LINK_BESIDE if is_beside else BEFORE)
            if self.best is empty.name:
                self.by_heading.pop(self.empty_follows, None)
        self.empty, self.empty_follows = None, 0
        return 0

    cdef int _end_target(self, State state, Target target) except -1:
        cdef bint is_marker = target.tag in (A, SPAN)
        if state.frame.hides or target.is_taken:
            return 0
        if self.in_heading:
            is_first = is_marker and target.position == self.heading_position
            return self._offer(target, AT_ITS_START if is_first else INSIDE)
        # Scripts fill the other empty elements, with adverts for one. A permalink's sign is about to be dropped.
        if not (is_marker or target.tag == DIV and not state.frame.classes.end - state.frame.classes.start):
            return 0
        follows = self.heading and self.heading not in self.by_heading and target.tag == A and (
            target.position == self.heading_position and target.depth == self.heading_depth)
        if follows:
            self.by_heading[self.heading] = target.name
        if target.position == _position(state):
            self.empty, self.empty_follows = target, self.heading if follows else 0
        return 0

    cdef int _offer(self, Target target, int rank) except -1:
        if rank < self.best_rank:
            self.best, self.best_rank = target.name, rank
        return 0


cdef inline int _position(State state) noexcept:
    return state.outline.text.size + state.unselected.letters
