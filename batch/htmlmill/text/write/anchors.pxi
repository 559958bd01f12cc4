# Finds the elements that a URL's fragment can lead to, and each heading's anchor among them.
#
# A heading's anchor is an id, or the name of an <a>, at which a browser would show it. Generators put it on the
# heading, in it, on a section that the heading starts, or on an empty element beside it.

cdef enum Rank:
    OWN, AT_ITS_START, LINK_BESIDE, AROUND, BEFORE, INSIDE, NO_ANCHOR

cdef enum:
    LONGEST_ANCHOR = 1024
    LONGEST_PREAMBLE = 120  # A label or a number may stand above the heading of a <section>.


@cython.final
cdef class Anchor:
    """An element that a URL's fragment can lead to."""

    cdef Node* element
    cdef bytes name
    cdef bint is_taken


@cython.final
cdef class Anchors:
    cdef Outline* outline
    cdef dict by_heading  # From the number of a heading's node to its anchor, in UTF-8.
    cdef list shown  # All that a reader can be led to, in the page's order.
    cdef set names
    cdef list open
    cdef Anchor empty  # The last one that held no text.
    cdef Node* empty_follows  # The heading that it stands for, unless the next one takes it.
    cdef Node* heading  # The open one, or else the last one.
    cdef int best_rank

    cdef int find(self, Outline* outline) except -1:
        cdef Node* node = outline.root
        cdef Node* hidden_end = node
        self.outline, self.by_heading, self.shown, self.names, self.open = outline, {}, [], set(), []
        while (node := node + 1) <= outline.end:
            while self.open and after((<Anchor>self.open[-1]).element) <= node:
                self._close(self.open.pop())
            hidden_end = max(hidden_end, after(node)) if node.flags & IS_HIDDEN else hidden_end
            if parent_of(node).context & IN_TEMPLATE or node.role == ROLE_ROOT:
                continue
            if node.tag == TAG_A and has(node, ATTR_NAME):
                self._open(node, ATTR_NAME, node >= hidden_end)
            if has(node, ATTR_ID):
                self._open(node, ATTR_ID, node >= hidden_end)
            if node.role == ROLE_HEADING and node >= hidden_end:
                self._start_heading(node)
        return 0

    cdef int _open(self, Node* element, int attribute, bint is_shown) except -1:
        """A name leads to the first element that has it."""
        cdef Span value = value_of(self.outline, element, attribute)
        if not 0 < size_of(value) <= LONGEST_ANCHOR or find_control_or_tag(value.start, value.end) < value.end:
            return 0
        cdef Anchor anchor = Anchor.__new__(Anchor)
        anchor.element, anchor.name = element, as_bytes(value)
        if is_shown and anchor.name not in self.names and not parent_of(element).context & IN_SVG:
            self.open.append(anchor)
            self.shown.append(anchor)
        self.names.add(anchor.name)
        return 0

    cdef int _start_heading(self, Node* heading) except -1:
        cdef Anchor around = self.open[-1] if self.open else None, empty = self.empty
        self.heading, self.best_rank = heading, NO_ANCHOR
        if around is not None and not around.is_taken:
            if around.element.position == heading.position:
                self._offer(around, OWN if around.element == heading else AROUND)
            elif around.element.tag in (TAG_SECTION, TAG_ARTICLE) and (
                    heading.position - around.element.position <= LONGEST_PREAMBLE):
                self._offer(around, INSIDE)
            around.is_taken = True
        if empty is not None and empty.element.position == heading.position and not (
                self.empty_follows and after(parent_of(empty.element)) <= heading):
            is_beside = empty.element.tag == TAG_A and parent_of(empty.element) == parent_of(heading)
            if self._offer(empty, LINK_BESIDE if is_beside else BEFORE) and self.empty_follows:
                self.by_heading.pop(self.empty_follows - self.outline.root, None)
        self.empty, self.empty_follows = None, NULL
        return 0

    cdef int _close(self, Anchor anchor) except -1:
        cdef Node* element = anchor.element
        cdef Node* heading = self.heading
        cdef bint is_marker = element.tag in (TAG_A, TAG_SPAN)
        if anchor.is_taken:
            return 0
        if heading and heading < element < after(heading):
            return self._offer(anchor, AT_ITS_START if is_marker and element.position == heading.position else INSIDE)
        if not (is_marker or element.tag == TAG_DIV and not element.flags & HAS_CLASS):
            return 0  # Scripts fill the other empty elements, with adverts for one.
        cdef bint follows = heading and self.best_rank == NO_ANCHOR and element.tag == TAG_A and (
            element.position == after(heading).position and parent_of(element) == parent_of(heading))
        if follows:
            self._offer(anchor, BEFORE)
        if not (text_size(element) or element.flags & IS_ERASED):  # A permalink is not the next heading's.
            self.empty, self.empty_follows = anchor, heading if follows else NULL
        return 0

    cdef bint _offer(self, Anchor anchor, int rank) except -1:
        if rank >= self.best_rank:
            return False
        self.by_heading[self.heading - self.outline.root], self.best_rank = anchor.name, rank
        return True
