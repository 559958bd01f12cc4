"""Owns the formatter's memory. state.pxd describes it."""

from libc.string cimport memset

from htmlmill.text.core.buffer cimport keep_first, push_zeroed, release, restart


cdef class State:
    def __init__(self, Outline outline):
        self.outline = outline
        self.builder = Builder(outline)
        self.formulas = Formulas(self.builder)

    def __dealloc__(self):
        release(&self.frames.memory)
        release(&self.folds.open.memory)
        release(&self.listings.code)
        release(&self.listings.number_ends.memory)
        release(&self.label)
        release(&self.scratch)
        release(&self.repaired)

    cdef int clear_state(self) except -1:
        self.outline.clear()
        self.builder.clear()
        self.formulas.clear()
        restart(&self.frames, sizeof(Frame))
        self.frame = <Frame*>push_zeroed(&self.frames)
        memset(&self.context, 0, sizeof(Context))
        self.context.spacing = COLLAPSE
        self.hidden = self.token_holders = self.label_rank = self.has_mojibake = 0
        self.icon_at = self.admonition_at = -1
        self.picture_source = Extent(0, 0)
        self.listings.litter_end = self.listings.line_end = self.listings.code_end = -1
        self.listings.continued = self.listings.copies_code = 0
        memset(&self.wrappers, 0, sizeof(Wrappers))
        self.unselected = Unselected(0, 0)
        if self.folds.has_controlled:
            memset(self.folds.controlled, 0, sizeof(self.folds.controlled))
        keep_first(&self.folds.open, 0)
        self.folds.linked = self.folds.fields = self.folds.has_controlled = 0
        self.folds.toggle_end = -1
        return 0

    cdef int retract_across(self, Position start) except -1:
        """Take back text from before the current element. The elements that opened since then now start earlier."""
        cdef Frame* frame
        if start.runs > self.outline.runs.count or start.text > self.outline.text.size:
            return 0
        self.builder.retract(start)
        for level in range(self.frames.count):
            frame = ancestor(self, level)
            frame.last.text.start = min(frame.last.text.start, start.text)
            frame.last.text.end = min(frame.last.text.end, start.text)
            if frame.start.text <= start.text and frame.start.runs <= start.runs:
                break
            frame.start = start
        return 0
