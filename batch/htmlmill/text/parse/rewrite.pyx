"""Copies a page with some of its stretches cut out or moved. Each byte is copied once at most."""

cimport cython

from htmlmill.text.core.buffer cimport (
    MOST_LARGE_RECORDS, append, at, keep_first, push, push_zeroed, release, reset, restart, set_limit, top, whole,
)
from htmlmill.text.core.scan cimport is_empty, span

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
