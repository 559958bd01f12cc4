"""Puts a page's parts where a browser would show them: React's streamed segments in place of their placeholders, and
the children of a declarative shadow root's host in its slots.

A single pass cannot move text, so the page's bytes are rewritten before an engine reads them, and selectors see the
result. Frameworks close their elements, so the nesting here is much simpler than the standard's.
"""

cimport cython

from htmlmill.text.core cimport rules
from htmlmill.text.core.buffer cimport at, keep_first, push_zeroed, release, restart, top
from htmlmill.text.core.scan cimport (
    equals, find_byte, find_tag_name_end, is_letter, literal, name_key, span, starts_with,
)
from htmlmill.text.parse.tokenizer cimport find_raw_text_end, read_tag, skip_comment, skip_past

import re

cdef enum:
    MOST_UNCLOSED = 16  # How many open elements an end tag looks past.
    DEEPEST = 4096
    LONGEST_CALL = 200

cdef int SLOT = rules.tag_id(b"slot"), P = rules.tag_id(b"p")
# React 18 numbers boundaries and segments apart, so only the call that ends the script says which go together.
cdef object CALL = re.compile(rb"""\$R[CR]\(["']([^"']+)["'], ?["']([^"']+)["']""")


@cython.final
cdef class Composer:
    def __init__(self):
        self.rewrite = Rewrite()

    def __dealloc__(self):
        release(&self.nodes.memory)

    cdef Span compose(self, Span page) except *:
        """The result holds until the next call."""
        cdef Bytes stop, p = page.start
        cdef Node* node
        restart(&self.nodes, sizeof(Node))
        push_zeroed(&self.nodes)
        self.rewrite.clear()
        self.slots, self.placeholders, self.segments, self.pending_comment = [None], {}, [], NULL
        while p < page.end and self.nodes.count < DEEPEST:
            if p[0] != c"<" or page.end - p < 3 or not (is_letter(p[1]) or p[1] in b"/!?"):
                stop, node = find_byte(p + 1, page.end, c"<"), <Node*>top(&self.nodes)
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
        cdef Rule* rule = rules.rule_of(self.tag.key)
        if (<Node*>top(&self.nodes)).key == self.tag.key and (rule.tag == P or rule.nesting in (
                rules.NESTS_ITEM, rules.NESTS_DEFINITION, rules.NESTS_OPTION, rules.NESTS_ROW, rules.NESTS_CELL)):
            self._close(span(p, p))
        cdef Node* node = <Node*>push_zeroed(&self.nodes)
        cdef Node* parent = <Node*>at(&self.nodes, self.nodes.count - 2)
        node.key, node.content, node.shadow = self.tag.key, stop, parent.shadow
        if parent.hosted or parent.shadow or rule.role == rules.ROLE_TEMPLATE or has(&self.tag.attributes, rules.ID):
            self._note_part(node, parent, rule, p)
        if rule.traits & rules.VOID or self.tag.self_closing:
            self._close(span(stop, stop))
        elif rule.content:
            p, stop = stop, find_raw_text_end(rule.content, stop, end, self.tag.attributes.tag_name)
            if self.segments and rule.content == rules.CONTENT_SCRIPT:
                self._script(span(p, stop))
            # Such pages are mostly script, which need not be copied and read again.
            if stop - p > LONGEST_CALL and rule.content == rules.CONTENT_SCRIPT and not has(
                    &self.tag.attributes, rules.TYPE):
                self.rewrite.cut(span(p, stop))
        return stop

    cdef int _note_part(self, Node* node, Node* parent, Rule* rule, Bytes start) except -1:
        cdef Attributes* attributes = &self.tag.attributes
        cdef Span id = raw_value(attributes, rules.ID)
        if parent.hosted:
            node.edit, node.name = self.rewrite.open_edit(start), raw_value(attributes, rules.SLOT)
        elif rule.role == rules.ROLE_TEMPLATE and has(attributes, rules.SHADOWROOTMODE) and self.nodes.count > 2:
            self.rewrite.cut(span(start, node.content))
            self.slots.append({})
            node.shadow, node.is_shadow_root = len(self.slots) - 1, True
        elif needs_composing(rule, attributes) and not has(attributes, rules.SHADOWROOTMODE):
            edit = self.rewrite.open_edit(start)
            self.placeholders.setdefault(_bytes(id), edit)
            self.rewrite.close_edit(edit, start, span(start, start))
            if start == self.pending_comment and not parent.fallback:
                parent.fallback, parent.boundaries = edit, 0
        elif is_streamed(id, c"S"):
            node.edit, node.name, node.is_segment = self.rewrite.open_edit(start), id, True
        if rule.tag == SLOT and node.shadow:
            node.content_edit = self.rewrite.open_edit(node.content)
            self.slots[node.shadow].setdefault(_bytes(raw_value(attributes, rules.NAME)), node.content_edit)
        return 0

    cdef int _close_through(self, uint64_t key, Span end_tag) except -1:
        cdef int depth
        for depth in range(self.nodes.count - 1, max(0, self.nodes.count - 1 - MOST_UNCLOSED), -1):
            if (<Node*>at(&self.nodes, depth)).key == key:
                while self.nodes.count > depth + 1:
                    self._close(span(end_tag.start, end_tag.start))
                return self._close(end_tag)
        return 0

    cdef inline int _close(self, Span end_tag) except -1:
        cdef Node* node = <Node*>top(&self.nodes)
        cdef Node* parent = <Node*>at(&self.nodes, self.nodes.count - 2)
        if node.content_edit:
            self.rewrite.close_edit(node.content_edit, end_tag.start, span(end_tag.start, end_tag.start))
        if node.is_shadow_root:
            self.rewrite.cut(end_tag)
            parent.hosted = node.shadow
        elif node.is_segment:
            self.rewrite.close_edit(node.edit, end_tag.end, span(node.content, end_tag.start))
            self.segments.append([node.edit, _bytes(node.name), None])
        elif node.edit:
            self.rewrite.close_edit(node.edit, end_tag.end, span(NULL, end_tag.end))
            self._assign(parent.hosted, node.name, node.edit)
        keep_first(&self.nodes, self.nodes.count - 1)
        return 0

    cdef int _assign(self, int shadow, Span name, int edit) except -1:
        """A child that no slot takes is not shown."""
        return self.rewrite.move(edit, self.slots[shadow].get(_bytes(name), 0))

    cdef int _comment(self, Span comment) except -1:
        """A placeholder's fallback, such as a spinner, ends where its boundary does."""
        cdef Node* parent = <Node*>top(&self.nodes)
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
            segment[2] = dict([call[::-1] for call in CALL.findall(_bytes(script))]).get(segment[1], b"")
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


cdef inline bytes _bytes(Span text):
    return text.start[:text.end - text.start]
