"""Decides whether an element hides its content."""

from htmlmill.text.core cimport names, rules
from htmlmill.text.core.attributes cimport has, raw_value
from htmlmill.text.core.outline cimport ITEM, box_at
from htmlmill.text.record.folds cimport open_fold
from htmlmill.text.record.masked cimport add_unmasked
from htmlmill.text.record.state cimport MEASURES, NOBODY, Frame, shows
from htmlmill.text.record.style cimport INVISIBLE, NOT_DISPLAYED, UNSET
from htmlmill.text.record.wrappers cimport note_in_wrapper, open_wrapper


cdef bint decide_hiding(State state, int role, Style* style, uint32_t kinds, Attributes* attributes) except -1:
    """Returns whether the current element is hidden, by itself or by one around it."""
    cdef Frame* frame = state.frame
    cdef bint is_closed = _is_closed(style, attributes)
    if _never_shows(state, role, style, kinds, attributes):
        frame.hides = True
        if state.context.reader >= MEASURES:
            state.context.reader = NOBODY
    elif is_closed or style.visibility == INVISIBLE and not state.context.invisible:
        if state.context.reader >= MEASURES:
            state.context.reader = NOBODY
        if not (state.hidden or state.context.invisible or state.context.muted) and (
                open_fold(state, attributes) or open_wrapper(state, attributes)):
            style.visibility = UNSET
        else:
            frame.hides = is_closed
    elif state.context.reader >= MEASURES:
        note_in_wrapper(state, role)
    elif has(attributes, rules.DATA_CFEMAIL) and not state.hidden and shows(state):
        frame.hides = add_unmasked(state, raw_value(attributes, rules.DATA_CFEMAIL))
    state.hidden += frame.hides
    if state.hidden:
        _track_table_hiding(state, frame, role)
    return state.hidden > 0


cdef inline bint _never_shows(State state, int role, Style* style, uint32_t kinds, Attributes* attributes) except -1:
    if role in (rules.ROLE_HIDDEN, rules.ROLE_TEMPLATE, rules.ROLE_SCRIPT, rules.ROLE_TITLE):
        state.folds.fields += state.frame.signs & rules.IS_CONTROL != 0
        return True
    if style.unselectable and state.context.in_listing:  # A line's number, or a prompt.
        return True
    if kinds & names.EDIT_LINK or style.is_list_marker and box_at(state.outline, state.builder.place.box).kind == ITEM:
        return True
    if not style.display and (
            has(attributes, rules.POPOVER) or role == rules.ROLE_DIALOG and not has(attributes, rules.OPEN)):
        return True
    return state.frame.signs & rules.IS_ARIA_HIDDEN and state.formulas.is_drawn_again(state.frame.classes)


cdef inline bint _is_closed(Style* style, Attributes* attributes) noexcept:
    """Hidden in a way that a script may undo."""
    if style.display:
        return style.display == NOT_DISPLAYED or style.skips_content
    return style.skips_content or has(attributes, rules.HIDDEN)


cdef void _track_table_hiding(State state, Frame* frame, int role) noexcept:
    """A browser moves what is in a table but in no cell out of the table, and so out of its hiding."""
    if role in (rules.ROLE_TABLE, rules.ROLE_ROW_GROUP, rules.ROLE_ROW):
        state.context.table_hides += frame.hides
        return
    if role not in (rules.ROLE_CELL, rules.ROLE_CAPTION):
        frame.lifted = state.context.table_hides
        state.hidden -= frame.lifted
    state.context.table_hides = 0
