"""What an element's ARIA role, leading class name and inline style add to its tag."""

from htmlmill.text.core cimport names, rules
from htmlmill.text.core.attributes cimport has
from htmlmill.text.core.outline cimport QUOTE, STRUCK, box_at
from htmlmill.text.core.scan cimport Span, equals
from htmlmill.text.record.boxes cimport open_box
from htmlmill.text.record.listings cimport open_line, starts_line_listing
from htmlmill.text.record.markers cimport add_tick
from htmlmill.text.record.state cimport ENDS_ADMONITION, ENDS_DRAWING, ENDS_LINE_LISTING, ENDS_TOKENS, Frame
from htmlmill.text.record.style cimport KEEP_SPACES

cdef enum:
    LONGEST_ADMONITION = 6000  # Bytes of text. A longer "note" is the page itself.


cdef int apply_names_and_style(State state, int role, uint32_t kinds, Style* style, Attributes* attributes) except -1:
    """`kinds` are those of the element's first class name. Returns its role."""
    cdef Frame* frame = state.frame
    frame.signs |= style.signs
    if equals(frame.aria_role, b"button") or equals(frame.aria_role, b"tab"):
        frame.signs |= rules.IS_CONTROL
    if state.context.in_listing:
        open_line(state, attributes)
        return role
    if equals(frame.aria_role, b"checkbox"):
        add_tick(state, attributes)
    switch_marks(state, style.marks_on | (STRUCK if kinds & names.STRUCK else 0), style.marks_off & ~STRUCK)
    if kinds & (names.DRAWING | names.TOKEN_HOLDER):
        state.token_holders += 1
        frame.ending |= ENDS_TOKENS
    if kinds & names.DRAWING:
        frame.ending |= ENDS_DRAWING
        state.formulas.open_drawing()
    if kinds & (names.CODE_LINE | names.ANY_LINE) and starts_line_listing(state, kinds):
        frame.ending |= ENDS_LINE_LISTING
        state.context.spacing = KEEP_SPACES
        state.context.stacks_children = False
        return rules.ROLE_PREFORMATTED
    if frame.signs & rules.IS_CONTAINER and frame.breaks and role != rules.ROLE_QUOTE and (
            state.admonition_at != frame.start.text and _is_admonition(state, kinds, attributes)):
        state.admonition_at = frame.start.text
        frame.ending |= ENDS_ADMONITION
        if state.outline.markdown:
            open_box(state.builder, QUOTE)
    return role


cdef int close_admonition(State state) except -1:
    state.admonition_at = -1
    if state.outline.markdown and state.outline.text.size - state.frame.start.text > LONGEST_ADMONITION:
        box_at(state.outline, state.builder.place.box).is_layout = True
    return 0


cdef bint _is_admonition(State state, uint32_t kinds, Attributes* attributes) noexcept:
    cdef Span role = state.frame.aria_role
    if equals(role, b"note") and not has(attributes, rules.ARIA_LABEL):  # A labelled one is a box in a sidebar.
        return True
    return kinds & names.ADMONITION or equals(role, b"doc-notice") or equals(role, b"doc-tip") or (
        state.outline.markdown and has_admonition_name(state.frame.classes, attributes))
