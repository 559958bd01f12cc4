"""Builds an lxml tree from the visitor's events, for the elements engine.

lxml's own parser does not repair markup as a browser does: it implies no <tbody>, leaves <main> in the head, and lets
an unclosed hidden element swallow the page. And this way a selector sees the same tree whichever engine serves it.
"""

cimport cython

from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport has
from htmlmill.text.core.buffer cimport release, reset, whole
from htmlmill.text.core.references cimport append_decoded
from htmlmill.text.core.rules cimport Rule, rule_of
from htmlmill.text.core.scan cimport Span, find_control, is_empty, name_key
from htmlmill.text.parse.listener cimport IN_BODY
from htmlmill.text.parse.tokenizer cimport next_attribute

import re

from htmlmill.text.core.rules import TAG_NAMES
from htmlmill.text.limits import PageTooLargeError

cdef enum:
    DEEPEST = 512  # XPath takes time in proportion to the depth.
    MOST_NODES = 1_000_000  # Each takes about 200 bytes.

# lxml refuses these. The formatter would drop a NUL, and treats all other controls as it does DEL.
cdef object NOT_IN_TEXT = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
cdef object NOT_IN_NAME = re.compile(r"""[\0-\x20&<>/"'{}\ufffe\uffff]""")


@cython.final
cdef class TreeBuilder(Listener):
    def __init__(self):
        from lxml import etree

        self.etree = etree

    def __dealloc__(self):
        release(&self.decoding)

    cdef int start(self, selection) except -1:
        """Of a tag's attributes, only those that something reads are kept, because lxml adds them in quadratic time."""
        Listener.start(self, selection)
        self.extra_attributes = frozenset() if selection is None else selection.attributes_read()
        self.open, self.child_counts, self.last = [], [0], None
        self.has_text = self.nodes = self.sibling_pairs = 0
        return 0

    cdef object take_root(self):
        self._advance(IN_BODY)
        root = self.open[0]
        self.open = self.last = None
        return root

    cdef int enter(self, Rule* rule, Attributes* attributes) except -1:
        if len(self.open) > DEEPEST:
            raise PageTooLargeError(f"the page is nested over {DEEPEST} deep, too deep for a selector that needs lxml")
        name = TAG_NAMES[rule.tag] if rule.tag else NOT_IN_NAME.sub("_", _as_str(attributes.tag_name).lower())
        values = self._attributes(attributes)
        self._count(1 + len(values))
        self.sibling_pairs += self.child_counts[-1]
        self.child_counts[-1] += 1
        self.child_counts.append(0)
        self.open.append(self.etree.SubElement(self.open[-1], name, values) if self.open else (
            self.etree.HTMLParser().makeelement(name)))
        self.last, self.has_text = None, False
        return 0

    cdef int leave(self) except -1:
        self.child_counts.pop()
        self.last, self.has_text = self.open.pop(), False
        return 0

    cdef int amend(self, int level, Rule* rule, Attributes* attributes) except -1:
        self.open[level].attrib.update(self._attributes(attributes))
        return 0

    cdef int end_early(self, int levels_up) except -1:
        return self._add_comment(str(levels_up))

    cdef int add_text(self, Span text) except -1:
        if self.has_text:  # Texts are kept apart as the visitor gave them.
            self._add_comment("")
        self._count(1)
        self.has_text = True
        if self.last is None:
            self.open[-1].text = _as_str(text)
        else:
            self.last.tail = _as_str(text)
        return 0

    cdef dict _attributes(self, Attributes* attributes):
        cdef Span name, value, rest = attributes.source
        cdef dict values = {"hidden": ""} if is_empty(rest) and has(attributes, rules.HIDDEN) else {}
        while next_attribute(&rest, &name, &value):
            is_read = rule_of(name_key(name.start, name.end - name.start, name.end)).attribute
            if not (is_read or self.extra_attributes):
                continue
            key = _as_str(name).lower()
            if key not in values and (key.isalpha() and is_read or (
                    is_read or key in self.extra_attributes) and not NOT_IN_NAME.search(key)):
                reset(&self.decoding)
                append_decoded(&self.decoding, value, True)
                values[key] = _as_str(whole(&self.decoding))
        return values

    cdef int _add_comment(self, str text) except -1:
        """Selectors do not see comments, so they can carry what the tree has no other place for."""
        self._count(1)
        self.last, self.has_text = self.etree.Comment(text), False
        self.open[-1].append(self.last)
        return 0

    cdef int _count(self, int nodes) except -1:
        self.nodes += nodes
        if self.nodes > MOST_NODES:
            raise PageTooLargeError(
                "the page has over a million elements, attributes and texts, too many for a selector that needs lxml")
        return 0


cdef str _as_str(Span text):
    cdef str string = (<const char*>text.start)[:text.end - text.start].decode("utf-8") if not is_empty(text) else ""
    while (found := find_control(text.start, text.end)) < text.end and found[0] == c"\r":
        text.start = found + 1
    if found == text.end and "\ufffe" not in string and "\uffff" not in string:
        return string
    return NOT_IN_TEXT.sub("\x7f", string.replace("\0", ""))
