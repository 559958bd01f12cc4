# What happens to an element with text when it ends. It is inlined into the formatter.

from htmlmill.text.core cimport rules
from htmlmill.text.core.scan cimport Span, is_digit, is_empty
from htmlmill.text.record.gutters cimport drop_listing_litter
from htmlmill.text.record.litter cimport drop_litter, may_be_litter
from htmlmill.text.record.state cimport Frame, State, own_text
from htmlmill.text.record.twins cimport drop_twin, may_be_twin


cdef inline int end_with_text(State state, Frame* frame, Frame* parent) except -1:
    """Take the element's text back if it is litter or a twin, or else note the element as its parent's last child."""
    cdef Span text = own_text(state)
    if is_empty(text):
        return 0
    if state.context.in_listing and frame.outer.in_listing:
        return drop_listing_litter(state, text)
    if (frame.has_own_text or not frame.breaks or is_digit(text.start[0])) and may_be_litter(frame, text) and (
            drop_litter(state, text)):
        return 0
    if parent.last.text.start < frame.start.text and may_be_twin(state, parent, text) and drop_twin(state, parent):
        return 0
    cdef bint ends_with_child = frame.last.text.start < frame.last.text.end == state.outline.text.size
    parent.last.text.start, parent.last.text.end = frame.start.text, state.outline.text.size
    parent.last.signs, parent.last.classes, parent.last.href = frame.signs, frame.classes, frame.name
    if ends_with_child and not frame.breaks:
        parent.last.signs |= frame.last.signs & rules.PASSES_UP
        if is_empty(frame.classes):
            parent.last.classes = frame.last.classes
        if not frame.signs & rules.IS_LINK:
            parent.last.href = frame.last.href
    elif ends_with_child:
        parent.last.signs |= frame.last.signs & (rules.IS_HEADING | rules.IS_CONTROL)
    return 0
