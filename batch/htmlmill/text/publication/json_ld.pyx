"""Reads a page's JSON-LD into a flat list of objects, with the few values that tell of dates and authors.

About one page in fifty has JSON that a parser refuses, for a bare quotation mark or a missing comma. This reads on.
"""

cimport cython

from htmlmill.text.core.buffer cimport (
    append, append_byte, append_character, push_zeroed, release, reset, restart, whole,
)
from htmlmill.text.core.references cimport append_decoded
from htmlmill.text.core.scan cimport (
    equals, find_byte, find_either, find_non_space, is_digit, is_empty, lower, same_bytes, span,
)
from htmlmill.text.publication.markup cimport meaning_of_type

cdef enum:
    MOST_NODES = 2000
    LONGEST_VALUE = 1000


@cython.final
cdef class JsonLd:
    def __dealloc__(self):
        release(&self.nodes.memory)
        release(&self.unescaped)

    cdef int read(self, Span scripts) except -1:
        """A NUL ends each script. An array needs no state: its items count as values of the key before it."""
        cdef Bytes stop, after, end, p = scripts.start
        cdef int node, key, unread
        restart(&self.nodes, sizeof(Node))
        (<Node*>push_zeroed(&self.nodes)).is_top = True
        while p < scripts.end:
            end, node, key, unread = find_byte(p, scripts.end, 0), 0, GRAPH, 0
            while p < end:
                if p[0] == c'"':
                    stop = _find_string_end(p + 1, end, &after)
                    if unread:
                        pass
                    elif after < end and after[0] == c":" and node:
                        key = _key(span(p + 1, stop))
                    elif key != OTHER_KEY and node and stop - p <= LONGEST_VALUE:
                        self._set(node, key, span(p + 1, stop))
                    p = after
                    continue
                if p[0] == c"{":
                    if unread or self.nodes.count >= MOST_NODES or not node_at(self, node).is_top:
                        unread += 1
                    else:
                        node, key = self._add_node(node, key), OTHER_KEY
                elif p[0] == c"}" and unread:
                    unread -= 1
                elif p[0] == c"}" and node:
                    node, key = node_at(self, node).parent, node_at(self, node).key
                p = find_non_space(p + 1, end) if p[0] <= c" " else p + 1
            p = end + 1
        return 0

    cdef int _add_node(self, int parent, int key) except -1:
        cdef Node* node = <Node*>push_zeroed(&self.nodes)
        node.parent, node.key, node.is_top = parent, key, key in (GRAPH, MAIN_ENTITY, MAIN_PAGE)
        node_at(self, parent).has_author |= key == AUTHOR
        return self.nodes.count - 1

    cdef int _set(self, int index, int key, Span value) except -1:
        cdef Node* node = node_at(self, index)
        if key == AUTHOR and node.is_top and self.nodes.count < MOST_NODES:
            node, key = node_at(self, self._add_node(index, AUTHOR)), NAME
        elif key == MAIN_PAGE:
            key = URL
        elif key == TYPE:
            node.meaning |= meaning_of_type(value)
        elif node.key == MAIN_PAGE and key == ID and is_empty(node_at(self, node.parent).values[<int>URL]):
            node_at(self, node.parent).values[<int>URL] = value
        if key < FIRST_NESTING and is_empty(node.values[key]):
            node.values[key] = value
        return 0

    cdef Span text_of(self, Span value, Buffer* out) except *:
        """Without JSON's escapes, and without the character references that many templates leave in."""
        cdef Bytes stop
        if find_either(value.start, value.end, c"\\", c"&") == value.end:
            return value
        reset(&self.unescaped)
        while (stop := find_byte(value.start, value.end, c"\\")) < value.end - 1:
            append(&self.unescaped, span(value.start, stop))
            value.start = _append_escaped(&self.unescaped, span(stop + 1, value.end))
        append(&self.unescaped, value)
        reset(out)
        append_decoded(out, whole(&self.unescaped), True)
        return whole(out)

    cdef Node* described(self, Node* reference) except NULL:
        """The object that has the name, if this one only points to it."""
        cdef Node* node
        cdef Span id = reference.values[<int>ID if is_empty(reference.values[<int>NAME]) else <int>NAME]
        for index in range(self.nodes.count if not is_empty(id) else 0):
            node = node_at(self, index)
            if same_bytes(node.values[<int>ID], id) and not is_empty(node.values[<int>NAME]):
                return node
        return reference


cdef inline Bytes _find_string_end(Bytes p, Bytes end, Bytes* after) noexcept:
    """A quotation mark ends a string only before JSON's own signs, or before a string on a new line."""
    while (p := find_either(p, end, c'"', c"\\")) < end - 1:
        if p[0] == c"\\":
            p += 2
            continue
        after[0] = p + 1 if p[1] > c" " else find_non_space(p + 1, end)
        if after[0] == end or after[0][0] in b",:}]" or after[0][0] == c'"' and after[0] > p + 1:
            return p
        p += 1
    after[0] = end
    return min(p, end)


cdef inline int _key(Span name) noexcept:
    if equals(name, b"@type"):
        return TYPE
    if equals(name, b"@id"):
        return ID
    if equals(name, b"name"):
        return NAME
    if equals(name, b"url"):
        return URL
    if equals(name, b"author") or equals(name, b"authors"):
        return AUTHOR
    if equals(name, b"datepublished"):
        return DATE_PUBLISHED
    if equals(name, b"datecreated") or equals(name, b"dateposted") or equals(name, b"uploaddate"):
        return DATE_CREATED
    if equals(name, b"headline"):
        return HEADLINE
    if equals(name, b"@graph"):
        return GRAPH
    if equals(name, b"mainentity"):
        return MAIN_ENTITY
    if equals(name, b"mainentityofpage"):
        return MAIN_PAGE
    return GIVEN_NAME if equals(name, b"givenname") else FAMILY_NAME if equals(name, b"familyname") else OTHER_KEY


cdef Bytes _append_escaped(Buffer* out, Span rest) except NULL:
    """`rest` follows a backslash, and is not empty. Returns where the escape ends."""
    cdef int code = _code_unit(rest), low
    if code < 0:
        append_byte(out, c" " if rest.start[0] in b"bfnrt" else rest.start[0])
        return rest.start + 1
    rest.start += 5
    low = _code_unit(span(rest.start + 1, rest.end)) if rest.end - rest.start > 1 and rest.start[0] == c"\\" else -1
    if 0xD800 <= code < 0xDC00 <= low < 0xE000:
        code, rest.start = 0x10000 + ((code - 0xD800) << 10) + low - 0xDC00, rest.start + 6
    append_character(out, 0xFFFD if 0xD800 <= code < 0xE000 else code)
    return rest.start


cdef int _code_unit(Span text) noexcept:
    """Of a "u" and four hexadecimal digits, or -1."""
    cdef int index, code = 0
    cdef unsigned char digit
    if text.end - text.start < 5 or text.start[0] != c"u":
        return -1
    for index in range(1, 5):
        digit = lower(text.start[index])
        if not (is_digit(digit) or c"a" <= digit <= c"f"):
            return -1
        code = code * 16 + (digit - c"0" if is_digit(digit) else digit - c"a" + 10)
    return code
