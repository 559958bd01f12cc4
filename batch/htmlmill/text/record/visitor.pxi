# The visitor engine: one pass over a page's UTF-8 bytes that builds no tree.

# What one pass cannot do is done to the page's bytes before it.
cdef enum Rewriting:
    COMPOSING = 1
    FROM_CONFLUENCE = 2


@cython.final
cdef class Visitor:
    cdef Recording* recording
    cdef TreeShape nesting
    cdef Listener listener  # None unless there are selectors or a tree is built.
    cdef Tag tag
    cdef Buffer decoding
    cdef int done  # The rewrites that the page has had.
    cdef int needed

    def __init__(self):
        self.nesting = TreeShape()

    def __dealloc__(self):
        release(&self.decoding)

    cdef int visit(self, Span page, Span content_type, Listener listener, int done) except -1:
        """Returns 0, or gives up and returns the `Rewriting` that the page needs first, unless that is `done`."""
        self.done, self.needed = done, 0
        self.listener, self.nesting.open.listener = listener, NULL if listener is None else <PyObject*>listener
        self.tag.readable = page.end
        cdef Bytes p = page.start, end = page.end
        self.nesting.clear(contains(content_type, b"xhtml") or starts_with(page, b"<?xml"))
        while p < end:
            if p[0] != c"<" or end - p < 2:
                p = self._text(p, end)
            elif is_letter(p[1]):
                p = self._start_tag(p + 1, end)
            elif p[1] == c"/" and end - p > 2 and is_letter(p[2]):
                p = self._end_tag(p + 2, end)
            else:
                p = self._other_markup(p, end)
        self.nesting.close_through(1)
        return self.needed

    cdef inline Bytes _text(self, Bytes p, Bytes end) except NULL:
        """The byte at `p` is text, even if it is a "<"."""
        cdef Bytes stop
        if flows(self.recording) and not rarely(self._is_listened_to() or self.nesting.lingering) and (
                stop := record_plain_words(self.recording, p, end)) > p:
            return stop
        return self._other_text(p, end)

    cdef Bytes _other_text(self, Bytes p, Bytes end) except NULL:
        cdef Bytes stop = find_either(p + 1, end, c"<", c"&")
        cdef bint has_references = p[0] == c"&" or stop < end and stop[0] == c"&"
        if has_references:
            stop = find_byte(stop, end, c"<")
        if self.nesting.lingering and find_non_space(p, stop) < stop:
            self.nesting.reopen_lingering()
        self._emit(span(p, stop), has_references)
        return stop

    cdef inline Bytes _start_tag(self, Bytes p, Bytes end) except NULL:
        p = read_tag(p, end, &self.tag)
        if not p:
            return end
        cdef Rule* rule = rule_of(self.tag.key)
        if rarely(self.nesting.open.current.in_foreign) and not rule.tag and self.listener is None and (
                not self.recording.context & IN_MATH) and (after := _skip_empty_content(p, end, &self.tag)):
            return after
        if rarely(needs_composing(rule, &self.tag)) and not self.done & COMPOSING:
            self.needed = COMPOSING
            return end
        if rarely(not rule.tag) and starts_with(self.tag.name, b"ac:") and not self.done & FROM_CONFLUENCE:
            self.needed = FROM_CONFLUENCE
            return end
        if not self.nesting.start(rule, &self.tag):
            return self._frames(p, end) if self.nesting.in_frameset else p
        return self._raw_content(rule, p, end) if rule.content else p

    cdef Bytes _frames(self, Bytes p, Bytes end) except NULL:
        """A browser ignores all else that follows a <frameset>."""
        while p and (p := find_byte(p, end, c"<")) < end:
            if starts_with(span(p, end), b"<!--"):
                p = skip_comment(p, end)
            elif not is_named(p + 1, end, literal(b"frame")):
                p += 1
            elif p := read_tag(p + 1, end, &self.tag):
                self.nesting.start(rule_of(self.tag.key), &self.tag)
        return end

    cdef inline Bytes _end_tag(self, Bytes p, Bytes end) except NULL:
        cdef OpenElements* open = &self.nesting.open
        cdef int size = open.current.name_size
        if not is_end_tag_of(p, end, open.current.key, size) or self.nesting.lingering:
            return self._other_end_tag(p, end)
        close_current(open)
        return p + size + 1

    cdef Bytes _other_end_tag(self, Bytes p, Bytes end) except NULL:
        p = read_tag(p, end, &self.tag)
        if not p:
            return end
        self.nesting.end(rule_of(self.tag.key), self.tag.key)
        return p

    cdef Bytes _raw_content(self, Rule* rule, Bytes p, Bytes end) except NULL:
        """Read the content of an element in which markup is not markup, and close it."""
        cdef Span name = self.tag.name
        # A browser ignores the slash of <script/> in HTML and swallows the page. Its author meant XHTML's empty
        # element, unless an end tag for it follows.
        cdef bint is_empty_element = self.tag.self_closing and not has_own_end_tag(p, end, name)
        cdef Bytes stop = p if is_empty_element else find_raw_text_end(rule.content, p, end, name)
        self._emit(span(p, stop), rule.content == CONTENT_ESCAPABLE)
        self.nesting.close_through(self.nesting.open.depth)
        return stop

    cdef Bytes _other_markup(self, Bytes p, Bytes end) except NULL:
        cdef Span rest = span(p, end)
        cdef Bytes stop
        if starts_with(rest, b"<!--"):
            return skip_comment(p, end)
        if starts_with(rest, b"<![cdata[") and (
                self.nesting.is_xhtml or self.nesting.open.current.html < self.nesting.open.depth):
            stop = find_text(rest, b"]]>")
            self._emit(span(p + len(b"<![cdata["), stop), False)
            return stop + len(b"]]>") if stop < end else end
        if p[1] in b"!?" or p[1] == c"/" and end - p > 2:
            self.nesting.has_doctype |= starts_with(rest, b"<!doctype")
            return skip_past(p, end, c">")
        return self._other_text(p, end)

    cdef inline int _emit(self, Span text, bint has_references) except -1:
        if not (wants_text(self.recording) or self._is_listened_to()):
            return 0
        if has_references:
            reset(&self.decoding)
            append_decoded(&self.decoding, text, False)
            text = whole(&self.decoding)
        if self._is_listened_to():
            self.listener.text(text)
        return record_text(self.recording, text)

    cdef inline bint _is_listened_to(self) noexcept:
        return self.listener is not None and self.listener.wants_text


cdef inline Bytes _skip_empty_content(Bytes p, Bytes end, Tag* tag) noexcept:
    """Past the end of an SVG element, such as an icon's <path>, if it is empty. Else NULL."""
    cdef Py_ssize_t size = size_of(tag.name)
    if tag.self_closing:
        return p
    if size < 8 and starts_with(span(p, end), b"</") and is_end_tag_of(p + 2, end, tag.key, size):
        return p + size + len(b"</>")
    return NULL
