# The elements engine: builds an lxml tree from the visitor's events and walks it, for selectors that look ahead.
#
# lxml's own parser does not repair markup as a browser does: it implies no <tbody>, leaves <main> in the head, and lets
# an unclosed hidden element swallow the page. And this way a selector sees the same tree whichever engine serves it.

from htmlmill.text.core import TAG_NAMES

cdef Rule* HTML = rule_named(b"html")
cdef Rule* HEAD = rule_named(b"head")
cdef Rule* BODY = rule_named(b"body")

cdef enum Section:
    BEFORE_HTML, BEFORE_HEAD, IN_HEAD, IN_BODY


cdef class Listener:
    """Gives the visitor's events the shape of the tree that selectors expect, with its <html>, <head> and <body>.

    The outline needs none of the three, so the visitor does not keep them open, and a page may leave them out.
    """

    cdef Section section
    cdef int depth  # Of the visitor's open elements.
    cdef bint skips_element
    cdef bint wants_text
    cdef bint has_attributes[2]  # Whether <html> and <body> have had a tag of their own.

    cdef int start(self, selection) except -1:
        """A page starts. Subclasses extend it."""
        self.section = BEFORE_HTML
        self.depth = self.skips_element = self.has_attributes[0] = self.has_attributes[1] = 0
        self.wants_text = True
        return 0

    cdef int head(self, Rule* rule, Tag* tag, bint is_foreign) except -1:
        if rule.nesting == NESTS_DOCUMENT and not is_foreign:
            self.skips_element = True
            return self._document_tag(rule.tag, tag)
        if self.section != IN_BODY and not self.depth:
            self._advance(IN_HEAD if rule.traits & FITS_HEAD else IN_BODY)
        self.depth += 1
        return self.enter(rule, tag)

    cdef int tail(self) except -1:
        if self.skips_element:
            self.skips_element = False
            return 0
        self.depth -= 1
        return self.leave()

    cdef int text(self, Span text) except -1:
        if self.section != IN_BODY and not self.depth:
            if is_empty(trimmed(text)):
                return 0
            self._advance(IN_BODY)
        return self.add_text(text)

    cdef int _document_tag(self, int number, Tag* tag) except -1:
        """Its attributes go to the element that is open already, as in a browser. Those of a second tag do not."""
        cdef int level = number == TAG_BODY
        if number == TAG_HEAD and self.section < IN_HEAD:
            self._advance(BEFORE_HEAD)
            self.section = IN_HEAD
            return self.enter(HEAD, tag)
        if number != TAG_HTML and number != TAG_BODY or self.depth and self.section != IN_BODY:
            return 0
        self._advance(IN_BODY if level else BEFORE_HEAD)
        if not self.has_attributes[level]:
            self.has_attributes[level] = True
            self.amend(level, BODY if level else HTML, tag)
        return 0

    cdef int _advance(self, Section section) except -1:
        cdef Tag nothing
        clear_tag(&nothing)
        while self.section < section:
            if self.section == IN_HEAD:
                self.leave()
            self.section = <Section>(self.section + 1)
            self.enter(HTML if self.section == BEFORE_HEAD else HEAD if self.section == IN_HEAD else BODY, &nothing)
        return 0

    cdef int enter(self, Rule* rule, Tag* tag) except -1:
        raise NotImplementedError

    cdef int leave(self) except -1:
        raise NotImplementedError

    cdef int amend(self, int level, Rule* rule, Tag* tag) except -1:
        """Level 0 is <html>, and 1 is <body>."""
        raise NotImplementedError

    cdef int end_early(self, int levels_up) except -1:
        """A misnested element ends while its children stay open."""
        raise NotImplementedError

    cdef int add_text(self, Span text) except -1:
        raise NotImplementedError


cdef enum:
    DEEPEST_TREE = 512  # XPath takes time in proportion to the depth.
    LARGEST_TREE = 1_000_000  # Each takes about 200 bytes.

# lxml refuses these. The recorder would drop a NUL, and treats all other controls as it does DEL.
NOT_IN_TEXT = r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
NOT_IN_NAME = r"""[\0-\x20&<>/"'{}\ufffe\uffff]"""


@cython.final
cdef class TreeBuilder(Listener):
    cdef object etree
    cdef frozenset extra_attributes
    cdef list open
    cdef list child_counts
    cdef object last  # The node that text follows, or None at an element's start.
    cdef bint has_text
    cdef int nodes
    cdef int64_t sibling_pairs
    cdef Buffer decoding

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

    cdef int enter(self, Rule* rule, Tag* tag) except -1:
        if len(self.open) > DEEPEST_TREE:
            raise PageTooLargeError(
                f"the page is nested over {DEEPEST_TREE} deep, too deep for a selector that needs lxml")
        name = TAG_NAMES[rule.tag] if rule.tag else re.sub(NOT_IN_NAME, "_", _for_lxml(tag.name).lower())
        values = self._attributes(tag)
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

    cdef int amend(self, int level, Rule* rule, Tag* tag) except -1:
        self.open[level].attrib.update(self._attributes(tag))
        return 0

    cdef int end_early(self, int levels_up) except -1:
        return self._add_comment(str(levels_up))

    cdef int add_text(self, Span text) except -1:
        if self.has_text:  # Texts are kept apart as the visitor gave them.
            self._add_comment("")
        self._count(1)
        self.has_text = True
        if self.last is None:
            self.open[-1].text = _for_lxml(text)
        else:
            self.last.tail = _for_lxml(text)
        return 0

    cdef dict _attributes(self, Tag* tag):
        cdef Span name, value, rest = tag.source
        cdef dict values = {"hidden": ""} if is_empty(rest) and has_value(tag, ATTR_HIDDEN) else {}
        while next_attribute(&rest, &name, &value):
            is_read = rule_of(key_of(name)).attribute
            if not (is_read or self.extra_attributes):
                continue
            key = _for_lxml(name).lower()
            if key not in values and (key.isalpha() and is_read or (
                    is_read or key in self.extra_attributes) and not re.search(NOT_IN_NAME, key)):
                reset(&self.decoding)
                append_decoded(&self.decoding, value, True)
                values[key] = _for_lxml(whole(&self.decoding))
        return values

    cdef int _add_comment(self, str text) except -1:
        """Selectors do not see comments, so they can carry what the tree has no other place for."""
        self._count(1)
        self.last, self.has_text = self.etree.Comment(text), False
        self.open[-1].append(self.last)
        return 0

    cdef int _count(self, int nodes) except -1:
        self.nodes += nodes
        if self.nodes > LARGEST_TREE:
            raise PageTooLargeError(
                "the page has over a million elements, attributes and texts, too many for a selector that needs lxml")
        return 0


cdef str _for_lxml(Span text):
    cdef str string = (<const char*>text.start)[:text.end - text.start].decode("utf-8") if not is_empty(text) else ""
    while (found := find_control(text.start, text.end)) < text.end and found[0] == c"\r":
        text.start = found + 1
    if found == text.end and "\ufffe" not in string and "\uffff" not in string:
        return string
    return re.sub(NOT_IN_TEXT, "\x7f", string.replace("\0", ""))


@cython.final
cdef class TreeWalker:
    cdef list values  # The outline keeps views of attribute values until the page is written.
    cdef Frame frames[DEEPEST_TREE + 2]  # Of the open elements.

    cdef int walk(self, Recording* recording, root, bint has_keep, kept, dropped) except -1:
        """A comment that holds a number ends the element so many levels up early, as TreeBuilder notes it."""
        from lxml.etree import iterwalk

        cdef list actions = []  # Of the open elements.
        self.values = []
        start_selecting(recording, has_keep)
        for event, node in iterwalk(root, events=("start", "end", "comment")):
            if event == "start":
                actions.append((KEEP if node in kept else 0) | (DROP if node in dropped else 0))
                change_selection(recording, actions[-1], 1)
                self._head(recording, &self.frames[len(actions) - 1], node)
            elif event == "end":
                record_tail(recording, &self.frames[len(actions) - 1])
                change_selection(recording, actions.pop(), -1)
            elif node.text:
                change_selection(recording, actions[-1 - int(node.text)], -1)
                actions[-1 - int(node.text)] = 0
                record_early_end(recording, &self.frames[max(0, len(actions) - 1 - <int>int(node.text))])
            if text := node.text if event == "start" else node.tail:
                utf8 = text.encode()
                record_text(recording, span_of(utf8))
        return 0

    cdef int _head(self, Recording* recording, Frame* frame, node) except -1:
        cdef Tag tag
        clear_tag(&tag)
        tag.name = self._kept(node.tag)
        for name, value in node.items():
            add_value(&tag, rule_named(name.encode()).attribute, self._kept(value))
        return record_head(recording, frame, rule_of(key_of(tag.name)), &tag)

    cdef Span _kept(self, str text) except *:
        self.values.append(text.encode())
        return span_of(self.values[-1])
