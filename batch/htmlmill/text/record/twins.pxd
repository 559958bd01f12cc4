from htmlmill.text.core cimport rules
from htmlmill.text.core.scan cimport Bytes, Span
from htmlmill.text.record.state cimport Frame, State

cdef bint drop_twin(State state, Frame* parent) except -1


cdef inline bint may_be_twin(State state, Frame* parent, Span text) noexcept:
    """A quick test on the current element and its text, which is not empty and not the first in its parent."""
    cdef int signs = state.frame.signs | parent.last.signs, start = state.frame.start.text
    cdef Bytes earlier = state.outline.text.data + min(parent.last.text.start, start)
    cdef int looks_alike = (earlier[earlier[0] == c" "] == text.start[0]) & (
        state.outline.text.data[max(start - 1, 0)] == text.end[-1]) & (signs & rules.IS_NAMED != 0)
    cdef int follows_own_text = (parent.last.text.end < start) & (state.frame.signs & rules.IS_NAMED != 0) & (
        state.outline.text.data[max(start - 1, 0)] == text.end[-1])
    return looks_alike | follows_own_text | (signs & rules.IS_ARIA_HIDDEN != 0)
