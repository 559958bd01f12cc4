"""Owns the outline's memory. outline.pxd describes its records."""

cimport cython

from htmlmill.text.core.buffer cimport keep_first, push_zeroed, release, reset, restart


@cython.final
cdef class Outline:
    def __init__(self, bint markdown, bint shows_links, bint shows_images, bint keeps_elements):
        self.markdown = markdown
        self.shows_links = shows_links
        self.shows_images = shows_images
        self.keeps_elements = keeps_elements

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
        reset(&self.text)
        reset(&self.urls)
        restart(&self.runs, sizeof(Run))
        _restart_with_none(&self.boxes, sizeof(Box))
        _restart_with_none(&self.lists, sizeof(List))
        _restart_with_none(&self.tables, sizeof(Table))
        _restart_with_none(&self.cells, sizeof(Cell))
        _restart_with_none(&self.links, sizeof(Link))
        return _restart_with_none(&self.elements, sizeof(Element))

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


cdef int _restart_with_none(Stack* stack, Py_ssize_t record_size) except -1:
    restart(stack, record_size)
    push_zeroed(stack)
    return 0
