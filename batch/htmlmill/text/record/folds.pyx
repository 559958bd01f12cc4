"""Shows folded content: hidden elements that a reader can open, such as an accordion's panel or an inactive tab.

Menus and forms fold in the same ways. So a fold is recorded on trial, and taken back if it is mostly links or fields.
"""

from libc.stdint cimport uint64_t

from htmlmill.text.core cimport names, rules
from htmlmill.text.core.attributes cimport has, raw_value
from htmlmill.text.core.buffer cimport keep_first, part, push, restart, top
from htmlmill.text.core.names cimport is_streamed, kinds_in
from htmlmill.text.core.rules cimport slot_of
from htmlmill.text.core.scan cimport (
    Span, code_point, contains, equals, is_empty, last_character, next_token, starts_with,
)
from htmlmill.text.record.state cimport ENDS_FOLD, ENDS_TOGGLE, ancestor

cdef enum:
    NAMED_ANCESTORS = 2  # A panel often has a plain name, and its item or its group the telling one.
    # Menus and consent panels have tabs and accordions of their own. The page's outer wrappers are left out, because
    # their names tell of its state, as "menu-closed" does.
    VETOING_ANCESTORS = 10
    LANDMARK_ANCESTORS = 32
    TEXT_PER_FIELD = 150  # Less than this is a form's labels.

cdef struct Fold:
    int linked
    int fields
    bint may_be_menu

cdef int DD = rules.tag_id(b"dd"), MAIN = rules.tag_id(b"main")
cdef int ARTICLE = rules.tag_id(b"article"), NAV = rules.tag_id(b"nav"), DIALOG = rules.tag_id(b"dialog")
cdef int FORM = rules.tag_id(b"form"), HEADER = rules.tag_id(b"header")
cdef uint32_t NOT_CONTENT = names.MENU | names.OVERLAY | names.MESSAGE


cdef int note_toggle(State state, Attributes* attributes) except -1:
    """Note what an element with aria-controls or aria-expanded opens."""
    cdef Span name, controlled = raw_value(attributes, rules.ARIA_CONTROLS)
    if has(attributes, rules.ARIA_HASPOPUP) and not equals(raw_value(attributes, rules.ARIA_HASPOPUP), b"false"):
        return 0
    if has(attributes, rules.ARIA_EXPANDED):
        state.frame.ending |= ENDS_TOGGLE
    while not is_empty(name := next_token(&controlled)):
        state.folds.controlled[slot_of(_key(name))] = _key(name)
        state.folds.has_controlled = True
    return 0


cdef bint open_fold(State state, Attributes* attributes) except -1:
    """Whether the current element, which is hidden, is folded content."""
    cdef Frame* frame = state.frame
    cdef bint is_panel = equals(frame.aria_role, b"tabpanel") or equals(frame.aria_role, b"region") and has(
        attributes, rules.ARIA_LABELLEDBY)
    if equals(raw_value(attributes, rules.HIDDEN), b"until-found") or is_streamed(frame.name, c"S"):
        return True
    if frame.signs & (rules.IS_CONTROL | rules.IS_LINK) or state.context.in_listing or has(attributes, rules.ARIA_LIVE):
        return False
    cdef uint32_t own = purpose_of(frame)
    # A panel's id often tells of its subject, which may well be cookies or a restaurant's menu.
    if (kinds_in(frame.classes) & names.OVERLAY if is_panel else own & NOT_CONTENT) or not (
            is_panel or own & names.FOLDED or has(attributes, rules.X_COLLAPSE) or _is_opened_by_neighbour(state)):
        return False
    cdef uint32_t around = _purpose_around(state)
    if around & names.OVERLAY or around & names.MENU and not is_panel:
        return False
    if not state.folds.open.record_size:
        restart(&state.folds.open, sizeof(Fold))
    (<Fold*>push(&state.folds.open))[0] = Fold(
        state.folds.linked, state.folds.fields, not is_panel or (own | around) & names.MENU != 0)
    frame.ending |= ENDS_FOLD
    return True


cdef int close_fold(State state) except -1:
    cdef Fold fold = (<Fold*>top(&state.folds.open))[0]
    cdef int size = state.outline.text.size - state.frame.start.text, linked = state.folds.linked - fold.linked
    keep_first(&state.folds.open, state.folds.open.count - 1)
    if fold.may_be_menu and 3 * <uint64_t>linked > 2 * <uint64_t>size or (
            size // TEXT_PER_FIELD < state.folds.fields - fold.fields and fold.may_be_menu):
        state.builder.retract(state.frame.start)
        state.folds.linked, state.folds.fields = fold.linked, fold.fields
    return 0


cdef uint32_t purpose_of(Frame* frame) noexcept:
    """The kinds of its class and id, and those that its tag or role amounts to."""
    cdef uint32_t kinds = kinds_in(frame.classes) | (0 if frame.signs & rules.IS_LINK else kinds_in(frame.name))
    if frame.tag == FORM or equals(frame.aria_role, b"alert") or equals(frame.aria_role, b"status"):
        kinds |= names.MESSAGE
    return kinds | _landmark(frame)


cdef uint32_t _landmark(Frame* frame) noexcept:
    cdef Span role = frame.aria_role
    if frame.tag == NAV or frame.tag == DIALOG or starts_with(role, b"menu") or equals(role, b"navigation") or (
            contains(role, b"dialog") or equals(role, b"listbox") or equals(role, b"tooltip")):
        return names.OVERLAY
    return names.MENU if frame.tag == HEADER or equals(role, b"banner") else 0


cdef bint _is_opened_by_neighbour(State state) except -1:
    cdef Frame* frame = state.frame
    cdef Frame* parent = ancestor(state, 1)
    if not is_empty(frame.name) and state.folds.controlled[slot_of(_key(frame.name))] == _key(frame.name):
        return True
    if parent.last.text.start == parent.last.text.end:  # Nothing before it could be its heading.
        return False
    if state.folds.toggle_end == frame.start.text or frame.tag == DD or _follows_question(state, parent):
        return True
    for level in range(1, NAMED_ANCESTORS + 1):
        if kinds_in(ancestor(state, level).classes) & names.FOLDED:
            return True
    return False


cdef bint _follows_question(State state, Frame* parent) except -1:
    cdef Span question = part(&state.outline.text, parent.last.text.start, parent.last.text.end)
    if is_empty(question) or parent.last.text.end != state.frame.start.text or not (
            parent.last.signs & (rules.IS_HEADING | rules.IS_CONTROL)):
        return False
    return code_point(last_character(question), question.end) in (c"?", 0xFF1F, 0x61F)


cdef uint32_t _purpose_around(State state) except? 0:
    cdef uint32_t kinds = 0
    cdef Frame* frame
    cdef bint reads_names = True
    for level in range(1, min(state.frames.count, LANDMARK_ANCESTORS)):
        frame = ancestor(state, level)
        reads_names &= level <= VETOING_ANCESTORS and frame.tag != MAIN and frame.tag != ARTICLE
        kinds |= purpose_of(frame) if reads_names else _landmark(frame)
    return kinds


cdef inline uint64_t _key(Span name) noexcept:
    """Unlike name_key, it reads every byte, because generated ids differ only in their middle."""
    cdef uint64_t key = 1
    while not is_empty(name):
        key, name.start = key * 1099511628211ULL + name.start[0], name.start + 1
    return key
