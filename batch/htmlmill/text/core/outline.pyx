"""Owns the outline's memory. outline.pxd describes its records."""

cimport cython

from htmlmill.text.core.buffer cimport (
    MOST_LARGE_RECORDS, append, append_repeated, keep_first, push_zeroed, release, reset, restart, set_limit, whole,
)
from htmlmill.text.core.scan cimport span


@cython.final
cdef class Outline:
    def __init__(self, bint markdown, bint shows_links, bint shows_images, bint keeps_elements):
        self.markdown = markdown
        self.shows_links = shows_links
        self.shows_images = shows_images
        self.keeps_elements = keeps_elements
        self.read_marks = CODE | STRUCK | (STRONG | EMPHASIS if markdown or keeps_elements else 0)

    def __dealloc__(self):
        release(&self.text)
        release(&self.urls)
        release(&self.runs.memory)
        release(&self.boxes.memory)
        release(&self.lists.memory)
        release(&self.tables.memory)
        release(&self.cells.memory)
        release(&self.links.memory)
        release(&self.elements.memory)

    cdef int clear(self) except -1:
        self.needs_tidying = self.has_keep = False
        self.image_count = self.input_count = 0
        reset(&self.text)
        reset(&self.urls)
        restart(&self.runs, sizeof(Run))
        _restart_with_none(&self.boxes, sizeof(Box))
        _restart_with_none(&self.lists, sizeof(List))
        _restart_with_none(&self.tables, sizeof(Table))
        _restart_with_none(&self.cells, sizeof(Cell))
        _restart_with_none(&self.links, sizeof(Link))
        _restart_with_none(&self.elements, sizeof(Element))
        set_limit(&self.elements.memory, MOST_LARGE_RECORDS * sizeof(Element),
                  b"over a million elements with text, too many to choose its main content from")
        return 0

    cdef int drop_removed_runs(self) except -1:
        """The space and line ends before a removed run go to the next one."""
        cdef int index, kept = 0, breaks = 0, gap = 0
        cdef Run* run
        for index in range(self.runs.count):
            run = run_at(self, index)
            breaks, gap = max(breaks, run.breaks), run.gap or gap
            if run.kind != REMOVED:
                run.breaks, run.gap, breaks, gap = breaks, gap, 0, 0
                run_at(self, kept)[0] = run[0]
                kept += 1
        keep_first(&self.runs, kept)
        return 0


cdef Span spaced_text(Outline outline, Position start, Py_ssize_t enough, Buffer* out) except *:
    """The text since `start` with the gaps and line ends between its runs, copied to `out`. It may stop at `enough`."""
    cdef Run* run
    cdef Span text
    cdef int index
    reset(out)
    for index in range(max(start.runs - 1, 0), outline.runs.count):
        run = run_at(outline, index)
        text = part(&outline.text, max(run.text.start, start.text), run.text.end)
        if out.size >= enough or index - start.runs > enough:
            break
        if run.kind == REMOVED:
            continue
        if out.size:
            append_repeated(out, c"\n" if run.breaks else c" ", run.breaks or run.gap != 0)
        append(out, span(text.start, text.start + min(text.end - text.start, enough)))
    return whole(out)


cdef int _restart_with_none(Stack* stack, Py_ssize_t record_size) except -1:
    restart(stack, record_size)
    push_zeroed(stack)
    return 0
