# Puts a page's parts where a browser would show them: React's streamed segments in place of their placeholders, and
# the children of a declarative shadow root's host in its slots.
#
# A single pass cannot move text, so the page's bytes are rewritten before an engine reads them, and selectors see the
# result. Frameworks close their elements, so the nesting here is much simpler than the standard's.

# An open element. It may be a part that moves, a place that parts move to, or the host of a shadow tree.
cdef struct OpenElement:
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

cdef enum:
    MOST_UNCLOSED = 16  # How many open elements an end tag looks past.
    DEEPEST_PART = 4096
    LONGEST_CALL = 200

# React 18 numbers boundaries and segments apart, so only the call that ends the script says which go together.
CALL = rb"""\$R[CR]\(["']([^"']+)["'], ?["']([^"']+)["']"""


@cython.final
cdef class Composer:
    cdef Stack nodes
    cdef Rewrite rewrite
    cdef Tag tag
    cdef list slots
    cdef dict placeholders
    cdef list segments
    cdef Bytes pending_comment

    def __init__(self):
        self.rewrite = Rewrite()

    def __dealloc__(self):
        release(&self.nodes.memory)

    cdef Span compose(self, Span page) except *:
        """The result holds until the next call."""
        cdef Bytes stop, p = page.start
        cdef OpenElement* node
        restart(&self.nodes, sizeof(OpenElement))
        push_zeroed(&self.nodes)
        self.rewrite.clear()
        self.slots, self.placeholders, self.segments, self.pending_comment = [None], {}, [], NULL
        while p < page.end and self.nodes.count < DEEPEST_PART:
            if p[0] != c"<" or page.end - p < 3 or not (is_letter(p[1]) or p[1] in b"/!?"):
                stop, node = find_byte(p + 1, page.end, c"<"), <OpenElement*>top(&self.nodes)
                if node.hosted:
                    edit = self.rewrite.open_edit(p)
                    self.rewrite.close_edit(edit, stop, span(p, stop))
                    self._assign(node.hosted, literal(b""), edit)
            elif is_letter(p[1]):
                stop = self._start_tag(p, page.end)
            elif starts_with(span(p, page.end), b"<!--"):
                stop = skip_comment(p, page.end)
                self._comment(span(p, stop))
            else:
                stop = skip_past(p, page.end, c">")
                if p[1] == c"/" and is_letter(p[2]):
                    self._close_through(name_key(p + 2, find_tag_name_end(p + 2, stop) - p - 2, page.end),
                                        span(p, stop))
            p = stop
        while self.nodes.count > 1:
            self._close(span(page.end, page.end))
        self._place_segments()
        return self.rewrite.apply(page)

    cdef Bytes _start_tag(self, Bytes p, Bytes end) except NULL:
        cdef Bytes stop = read_tag(p + 1, end, &self.tag)
        if not stop:
            return end
        cdef Rule* rule = rule_of(self.tag.key)
        if (<OpenElement*>top(&self.nodes)).key == self.tag.key and (rule.tag == TAG_P or rule.nesting in (
                NESTS_ITEM, NESTS_DEFINITION, NESTS_OPTION, NESTS_ROW, NESTS_CELL)):
            self._close(span(p, p))
        cdef OpenElement* node = <OpenElement*>push_zeroed(&self.nodes)
        cdef OpenElement* parent = <OpenElement*>at(&self.nodes, self.nodes.count - 2)
        node.key, node.content, node.shadow = self.tag.key, stop, parent.shadow
        if parent.hosted or parent.shadow or rule.role == ROLE_TEMPLATE or has_value(&self.tag, ATTR_ID):
            self._note_part(node, parent, rule, p)
        if rule.traits & VOID or self.tag.self_closing:
            self._close(span(stop, stop))
        elif rule.content:
            p, stop = stop, find_raw_text_end(rule.content, stop, end, self.tag.name)
            if self.segments and rule.content == CONTENT_SCRIPT:
                self._script(span(p, stop))
            # Such pages are mostly script, which need not be copied and read again.
            if stop - p > LONGEST_CALL and rule.content == CONTENT_SCRIPT and not has_value(&self.tag, ATTR_TYPE):
                self.rewrite.cut(span(p, stop))
        return stop

    cdef int _note_part(self, OpenElement* node, OpenElement* parent, Rule* rule, Bytes start) except -1:
        cdef Tag* tag = &self.tag
        cdef Span id = tag_value(tag, ATTR_ID)
        if parent.hosted:
            node.edit, node.name = self.rewrite.open_edit(start), tag_value(tag, ATTR_SLOT)
        elif rule.role == ROLE_TEMPLATE and has_value(tag, ATTR_SHADOWROOTMODE) and self.nodes.count > 2:
            self.rewrite.cut(span(start, node.content))
            self.slots.append({})
            node.shadow, node.is_shadow_root = len(self.slots) - 1, True
        elif needs_composing(rule, tag) and not has_value(tag, ATTR_SHADOWROOTMODE):
            edit = self.rewrite.open_edit(start)
            self.placeholders.setdefault(as_bytes(id), edit)
            self.rewrite.close_edit(edit, start, span(start, start))
            if start == self.pending_comment and not parent.fallback:
                parent.fallback, parent.boundaries = edit, 0
        elif is_streamed(id, c"S"):
            node.edit, node.name, node.is_segment = self.rewrite.open_edit(start), id, True
        if rule.tag == TAG_SLOT and node.shadow:
            node.content_edit = self.rewrite.open_edit(node.content)
            self.slots[node.shadow].setdefault(as_bytes(tag_value(tag, ATTR_NAME)), node.content_edit)
        return 0

    cdef int _close_through(self, uint64_t key, Span end_tag) except -1:
        cdef int depth
        for depth in range(self.nodes.count - 1, max(0, self.nodes.count - 1 - MOST_UNCLOSED), -1):
            if (<OpenElement*>at(&self.nodes, depth)).key == key:
                while self.nodes.count > depth + 1:
                    self._close(span(end_tag.start, end_tag.start))
                return self._close(end_tag)
        return 0

    cdef inline int _close(self, Span end_tag) except -1:
        cdef OpenElement* node = <OpenElement*>top(&self.nodes)
        cdef OpenElement* parent = <OpenElement*>at(&self.nodes, self.nodes.count - 2)
        if node.content_edit:
            self.rewrite.close_edit(node.content_edit, end_tag.start, span(end_tag.start, end_tag.start))
        if node.is_shadow_root:
            self.rewrite.cut(end_tag)
            parent.hosted = node.shadow
        elif node.is_segment:
            self.rewrite.close_edit(node.edit, end_tag.end, span(node.content, end_tag.start))
            self.segments.append([node.edit, as_bytes(node.name), None])
        elif node.edit:
            self.rewrite.close_edit(node.edit, end_tag.end, span(NULL, end_tag.end))
            self._assign(parent.hosted, node.name, node.edit)
        keep_first(&self.nodes, self.nodes.count - 1)
        return 0

    cdef int _assign(self, int shadow, Span name, int edit) except -1:
        """A child that no slot takes is not shown."""
        return self.rewrite.move(edit, self.slots[shadow].get(as_bytes(name), 0))

    cdef int _comment(self, Span comment) except -1:
        """A placeholder's fallback, such as a spinner, ends where its boundary does."""
        cdef OpenElement* parent = <OpenElement*>top(&self.nodes)
        if equals(comment, b"<!--$?-->"):
            self.pending_comment = comment.end
        if parent.fallback and starts_with(comment, b"<!--$"):
            parent.boundaries += 1
        elif parent.fallback and equals(comment, b"<!--/$-->"):
            parent.boundaries -= 1
            if parent.boundaries < 0:
                self.rewrite.close_edit(parent.fallback, comment.start, span(comment.start, comment.start))
                parent.fallback = 0
        return 0

    cdef int _script(self, Span script) except -1:
        segment = self.segments[len(self.segments) - 1]
        script.start = script.end - min(script.end - script.start, LONGEST_CALL)
        if segment[2] is None:
            segment[2] = dict([call[::-1] for call in re.findall(CALL, as_bytes(script))]).get(segment[1], b"")
        return 0

    cdef int _place_segments(self) except -1:
        """A segment with no placeholder stays where it is."""
        for edit, name, called in self.segments:
            prefix, _, number = name.rpartition(b"S:")
            for wanted in (called, prefix + b"P:" + number, prefix + b"B:" + number):
                if 0 < self.placeholders.get(wanted, 0) < edit:
                    self.rewrite.move(edit, self.placeholders.pop(wanted))
                    break
        return 0


cdef inline bint needs_composing(Rule* rule, Tag* tag) noexcept:
    return rule.role == ROLE_TEMPLATE and (has_value(tag, ATTR_SHADOWROOTMODE) or is_streamed(
        tag_value(tag, ATTR_ID), c"B") or is_streamed(tag_value(tag, ATTR_ID), c"P"))


# A stretch of the page. Edits are numbered from 1 in the order of their starts, and lie apart or inside each other.
cdef struct Edit:
    Span text
    Span moving  # What of it goes elsewhere if it is moved.
    int after  # The first edit beyond its end.
    int first  # Of the edits whose text replaces it.
    int last
    int next  # That goes to the same place.
    bint is_active

# What is still to be copied.
cdef struct Task:
    Span text
    int edit  # The first that may lie in the text.
    int next


@cython.final
cdef class Rewrite:
    """Copies a page with some of its stretches cut out or moved. Each byte is copied once at most."""

    cdef Stack edits
    cdef Stack waiting
    cdef Buffer result
    cdef bint has_changes

    def __dealloc__(self):
        release(&self.edits.memory)
        release(&self.waiting.memory)
        release(&self.result)

    cdef int clear(self) except -1:
        self.has_changes = False
        restart(&self.edits, sizeof(Edit))
        set_limit(&self.edits.memory, MOST_LARGE_RECORDS * sizeof(Edit), b"over a million streamed or slotted parts")
        push_zeroed(&self.edits)
        return 0

    cdef int open_edit(self, Bytes start) except -1:
        """It changes nothing until it is moved, or another is moved to it."""
        (<Edit*>push_zeroed(&self.edits)).text.start = start
        return self.edits.count - 1

    cdef int close_edit(self, int edit, Bytes end, Span moving) except -1:
        """`moving` starts at NULL if it starts where the edit does."""
        cdef Edit* closed = <Edit*>at(&self.edits, edit)
        closed.text.end, closed.after = end, self.edits.count
        closed.moving = span(moving.start if moving.start else closed.text.start, moving.end)
        return 0

    cdef int cut(self, Span text) except -1:
        edit = self.open_edit(text.start)
        self.close_edit(edit, text.end, text)
        return self.move(edit, 0)

    cdef int move(self, int edit, int target) except -1:
        """Take an edit's text from its place, and put it in place of an earlier edit's. Target 0 is nowhere."""
        cdef Edit* place = <Edit*>at(&self.edits, target)
        (<Edit*>at(&self.edits, edit)).is_active = self.has_changes = True
        if target:
            if place.last:
                (<Edit*>at(&self.edits, place.last)).next = edit
            place.first, place.last, place.is_active = place.first or edit, edit, True
        return 0

    cdef Span apply(self, Span page) except *:
        cdef Task task
        cdef Edit* edit
        if not self.has_changes:
            return page
        reset(&self.result)
        restart(&self.waiting, sizeof(Task))
        _add_task(&self.waiting, page, 1, 0)
        while self.waiting.count:
            task = (<Task*>top(&self.waiting))[0]
            keep_first(&self.waiting, self.waiting.count - 1)
            if task.next:
                edit = <Edit*>at(&self.edits, task.next)
                _add_task(&self.waiting, edit.moving, task.next + 1, edit.next)
            edit = _first_active(&self.edits, task)
            append(&self.result, span(task.text.start, edit.text.start if edit else task.text.end))
            if edit:
                _add_task(&self.waiting, span(edit.text.end, task.text.end), edit.after, 0)
                _add_task(&self.waiting, span(edit.text.end, edit.text.end), edit.after, edit.first)
        return whole(&self.result)


cdef int _add_task(Stack* waiting, Span text, int edit, int following) except -1:
    cdef Task* task = <Task*>push(waiting)
    task.text, task.edit, task.next = text, edit, following
    return 0


cdef Edit* _first_active(Stack* edits, Task task) except? NULL:
    cdef Edit* edit
    for index in range(task.edit, 0 if is_empty(task.text) else edits.count):
        edit = <Edit*>at(edits, index)
        if edit.text.start >= task.text.end:
            break
        if edit.is_active and task.text.start <= edit.text.start <= edit.text.end <= task.text.end:
            return edit
    return NULL
