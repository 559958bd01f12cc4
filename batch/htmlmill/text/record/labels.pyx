"""Gives a cell that holds only an icon the icon's label, so that a tick and a cross do not both read as blank."""

from libc.stdint cimport uint32_t

from htmlmill.text.core cimport names, rules
from htmlmill.text.core.attributes cimport has, value_of
from htmlmill.text.core.buffer cimport append, reset, whole
from htmlmill.text.core.names cimport kinds_in
from htmlmill.text.core.outline cimport IMAGE, WORDS, Position, Run, cell_at, run_at
from htmlmill.text.core.scan cimport literal, trimmed
from htmlmill.text.record.markers cimport is_checkbox
from htmlmill.text.record.state cimport mended

cdef enum:
    LONGEST_LABEL = 120  # Bytes. More is a photograph's description.


cdef int offer_label(State state, int role, Attributes* attributes) except -1:
    """An inline element opens in a cell."""
    cdef uint32_t kinds
    if cell_at(state.outline, state.builder.place.cell).text_start != state.outline.text.size or (
            not state.builder.selected or state.context.invisible):
        return 0
    if has(attributes, rules.ARIA_LABEL):
        set_label(state, value_of(attributes, rules.ARIA_LABEL), ACCESSIBLE_NAME)
    if role == rules.ROLE_IMAGE:
        set_label(state, value_of(attributes, rules.ALT), DESCRIPTIVE)
    elif role == rules.ROLE_INPUT and is_checkbox(attributes) and has(attributes, rules.DISABLED):
        set_label(state, literal(b"[x]" if has(attributes, rules.CHECKED) else b"[ ]"), DESCRIPTIVE)
    set_label(state, value_of(attributes, rules.TITLE), DESCRIPTIVE)
    if not state.label_rank and (role == rules.ROLE_SVG or role == rules.ROLE_EMPHASIS or not role):
        kinds = kinds_in(state.frame.classes)
        if (kinds & names.ICON or role == rules.ROLE_SVG) and kinds & (names.TICK | names.CROSS):
            set_label(state, literal(b"\xe2\x9c\x93" if kinds & names.TICK else b"\xe2\x9c\x97"), ICON_NAME)
    return 0


cdef int set_label(State state, Span text, int rank) except -1:
    text = trimmed(text)
    if state.builder.place.cell and rank > state.label_rank and 0 < text.end - text.start <= LONGEST_LABEL:
        reset(&state.label)
        append(&state.label, text)
        state.label_rank = rank
    return 0


cdef int add_label(State state) except -1:
    """A cell ends. Its label is kept only if the table turns out to hold data."""
    cdef Run* run
    cdef int rank = state.label_rank
    state.label_rank = NO_LABEL
    if state.outline.text.size > state.frame.start.text or not state.builder.selected:
        return 0
    state.builder.breaks = max(state.builder.breaks, 1)
    for index in range(state.frame.start.runs, min(state.outline.runs.count, state.frame.start.runs + 1)):
        if run_at(state.outline, index).kind == IMAGE and rank == DESCRIPTIVE:  # It shows its own.
            return 0
    run = state.builder.add_piece(WORDS, mended(state, whole(&state.label)))
    if run.text.start == run.text.end:
        return state.builder.retract(Position(run.text.start, state.outline.runs.count - 1))
    run.label, state.outline.needs_tidying = rank, True
    return 0
