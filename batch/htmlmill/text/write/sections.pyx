"""`sections`: cuts the written text at the lines that start with a heading. Offsets count characters."""

cimport cython

from htmlmill.text.core.buffer cimport append, append_byte, at, push, release, reset, restart, set_limit, whole
from htmlmill.text.core.outline cimport HEADING, VERBATIM, Run, box_at, is_text, run_at, text_of
from htmlmill.text.core.scan cimport Bytes, is_empty, span

from htmlmill.text.limits import PageTooLargeError

cdef enum:
    MOST_SECTIONS = 200_000  # Each is a Python object of about 400 bytes.
    LONGEST_HEADING = 300  # Characters. A longer one was left open, and its paths would repeat the page.
    # Every section repeats the headings above it. Real paths are shorter than the text.
    PATHS_PER_TEXT = 32

cdef struct Start:
    int offset  # In bytes.
    int run


@cython.final
cdef class Sections:
    def __init__(self, Outline outline):
        self.outline = outline

    def __dealloc__(self):
        release(&self.starts.memory)
        release(&self.scratch)

    cdef void clear(self) noexcept:
        restart(&self.starts, sizeof(Start))
        set_limit(&self.starts.memory, MOST_SECTIONS * sizeof(Start), b"over 200,000 headings, too many for --sections")
        self.last_heading = 0

    cdef int note_line(self, int first, int end, Span written) except -1:
        """The runs from `first` to `end` are the last line of `written`. An image alone is no heading."""
        while first < end and not is_text(run_at(self.outline, first)):
            first += 1
        cdef int leaf = run_at(self.outline, first).place.leaf if first < end else 0
        if leaf <= self.last_heading or box_at(self.outline, leaf).kind != HEADING:
            return 0
        cdef Bytes line = written.end
        while line > written.start and line[-1] != c"\n":
            line -= 1
        (<Start*>push(&self.starts))[0] = Start(line - written.start, first)
        self.last_heading = leaf
        return 0

    cdef list describe(self, Span written, Span text, dict anchors):
        """`text` is `written` less any blank space at its start."""
        cdef list sections = [], path = [], levels = []
        cdef Py_ssize_t start = 0, end, allowance = PATHS_PER_TEXT * (text.end - text.start + LONGEST_HEADING)
        cdef Start* heading
        cdef Bytes stop
        anchor = None
        for index in range(self.starts.count + 1):
            heading = <Start*>at(&self.starts, index) if index < self.starts.count else NULL
            stop = max(written.start + heading.offset, text.start) if heading else text.end
            if stop > text.start:
                end = start + _count_characters(span(text.start, stop))
                sections.append({"path": path, "anchor": anchor and anchor.decode(), "start": start, "end": end})
                start, text.start = end, stop
            if not heading:
                return sections
            leaf = run_at(self.outline, heading.run).place.leaf
            level, anchor = box_at(self.outline, leaf).number, anchors.get(leaf)
            levels = [*[it for it in levels if it < level], level]
            path = [*path[:len(levels) - 1], self._heading_text(heading.run)]
            allowance -= sum(map(len, path))
            if allowance < 0:
                raise PageTooLargeError(f"the page's section paths are over {PATHS_PER_TEXT} times as long as its text")

    cdef str _heading_text(self, int first):
        """Without markup, and up to its first paragraph, as a Markdown heading goes."""
        cdef Run* run
        cdef Span text
        cdef int index, leaf = run_at(self.outline, first).place.leaf
        reset(&self.scratch)
        for index in range(first, self.outline.runs.count):
            run = run_at(self.outline, index)
            if run.place.leaf != leaf or run.kind == VERBATIM or index > first and run.breaks > 1 or (
                    self.scratch.size > 4 * LONGEST_HEADING):
                break
            if run.gap or run.breaks:
                append_byte(&self.scratch, c" ")
            append(&self.scratch, text_of(self.outline, run))
        text = whole(&self.scratch)
        words = "" if is_empty(text) else (<const char*>text.start)[:text.end - text.start].decode()
        return " ".join(words.split())[:LONGEST_HEADING]


cdef Py_ssize_t _count_characters(Span text) noexcept:
    cdef Py_ssize_t index, count = 0
    for index in range(text.end - text.start):
        count += text.start[index] & 0xC0 != 0x80
    return count
