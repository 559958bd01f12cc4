"""What starts a list item: a task's tick, or a number or bullet in its text that would double the list's own."""

from htmlmill.text.core cimport names, rules
from htmlmill.text.core.attributes cimport has
from htmlmill.text.core.names cimport kinds_in
from htmlmill.text.core.outline cimport ITEM, Box, List, box_at, list_at, spaced_text
from htmlmill.text.core.scan cimport (
    Bytes, code_point, is_blank, is_digit, is_empty, is_letter, next_character, starts_with, take_number, trimmed,
)
from htmlmill.text.record.state cimport ancestor, shows

cdef enum:
    LONGEST_MARKER = 24
    TASK_ANCESTORS = 4


cdef int note_own_marker(State state) except -1:
    """An item ends. tidy.pyx takes its marker out if it is a bullet, or if all items of the list have theirs."""
    cdef Box* item = box_at(state.outline, state.builder.place.box)
    cdef List* owner = list_at(state.outline, item.list)
    cdef Span text = spaced_text(state.outline, state.frame.start, LONGEST_MARKER, &state.scratch)
    cdef Bytes start = text.start
    if is_empty(text):
        return 0
    if _is_bullet(code_point(text.start, text.end)):
        text.start = next_character(text.start, text.end)
        item.drops_marker = True
    elif not (_take_dash(&text) if not owner.numbered else _take_item_number(&text, item)):
        return 0
    cdef Py_ssize_t size = text.start - start
    if state.outline.text.size > state.frame.start.text + size and not is_empty(trimmed(text)):
        item.marker_size = size
        owner.marked += 1
        state.outline.needs_tidying = True
    return 0


cdef int note_marker_element(State state, Span text) except -1:
    """An element that holds just the item's number needs no full stop to be its marker."""
    cdef Box* item = box_at(state.outline, state.builder.place.box)
    if item.kind == ITEM and item.text_start == state.frame.start.text and not state.frame.signs & rules.IS_LINK:
        item.has_number_element |= take_number(&text) == item.number and is_empty(text)
    return 0


cdef int add_tick(State state, Attributes* attributes) except -1:
    """A checkbox that starts an item is a task's, unless it is a form's field or opens a menu."""
    cdef Box* item = box_at(state.outline, state.builder.place.box)
    if item.kind != ITEM or item.text_start != state.outline.text.size or item.tick or not shows(state):
        return 0
    cdef bint is_task = has(attributes, rules.TYPE) and not has(attributes, rules.NAME) and (
        has(attributes, rules.DISABLED) or not (
            has(attributes, rules.ID) or has(attributes, rules.CLASS) or has(attributes, rules.VALUE)))
    for level in range(0 if is_task else TASK_ANCESTORS):
        is_task |= kinds_in(ancestor(state, level).classes) & names.TASK != 0
    if is_task:
        item.tick = c"x" if has(attributes, rules.CHECKED) or equals(
            raw_value(attributes, rules.ARIA_CHECKED), b"true") else c" "
    return 0


cdef inline bint _is_bullet(unsigned int code) noexcept:
    return code in (0xB7, 0x2022, 0x2023, 0x2043, 0x2219, 0x25AA, 0x25CF, 0x25E6, 0x30FB)


cdef bint _take_dash(Span* text) noexcept:
    if code_point(text.start, text.end) not in (c"-", c"*", 0x2013):
        return False
    text.start = next_character(text.start, text.end)
    return _starts_blank(text[0]) and not (text.end - text.start > 1 and is_digit(text.start[1]))


cdef bint _take_item_number(Span* text, Box* item) noexcept:
    """As in "3.", "3)", "(3)" and "c."."""
    cdef bint has_bracket = text.start[0] == c"("
    text.start += has_bracket
    if not is_empty(text[0]) and is_letter(text.start[0]):
        if text.start[0] - c"a" + 1 != item.number:
            return False
        text.start += 1
    elif take_number(text) != item.number:
        return False
    if starts_with(text[0], b"\xe3\x80\x81"):  # The comma that ends a number in Chinese.
        text.start += 3
        return True
    if is_empty(text[0]) or text.start[0] not in b".)":
        return not has_bracket and (item.has_number_element or starts_with(text[0], b"\n"))
    text.start += 1
    return _starts_blank(text[0])


cdef inline bint _starts_blank(Span text) noexcept:
    return not is_empty(text) and is_blank(code_point(text.start, text.end))
