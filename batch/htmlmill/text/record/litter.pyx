"""Takes back the text of an element that is part of the interface: a permalink's sign or an icon font's ligature.

The text must look the part too, so a name alone never costs a page its words.
"""

from libc.stdint cimport uint32_t

from htmlmill.text.core cimport names, rules
from htmlmill.text.core.names cimport kinds_in
from htmlmill.text.core.outline cimport CODE
from htmlmill.text.core.scan cimport Bytes, code_point, contains, is_empty, next_character, span, starts_with
from htmlmill.text.record.gutters cimport drop_beside_listing, is_copy_button, is_gutter
from htmlmill.text.record.labels cimport ICON_NAME, set_label
from htmlmill.text.record.markers cimport note_marker_element
from htmlmill.text.record.state cimport Child, ancestor

cdef enum:
    LONGEST_PRICE = 24
    HEADING_ANCESTORS = 3

cdef int ITALIC = rules.tag_id(b"i")


cdef bint drop_litter(State state, Span text) except -1:
    """`text` is that of the current element, which is ending."""
    cdef Frame* frame = state.frame
    if frame.role == rules.ROLE_PREFORMATTED and not is_digit(text.start[0]) or state.builder.marks & CODE:
        return False
    if is_gutter(state, text) if is_digit(text.start[0]) else is_copy_button(state, text):
        return drop_beside_listing(state)
    if text.end - text.start > LONGEST_LITTER:
        return False
    if _is_ligature(state, text):
        set_label(state, text, ICON_NAME)
    elif not _is_permalink(state, text):
        if frame.signs & rules.IS_NAMED:
            note_marker_element(state, text)
            if kinds_in(frame.classes) & (names.STRUCK | (names.OLD_PRICE if _may_be_price(text) else 0)):
                state.builder.strike_since(frame.start.text)
        return False
    state.builder.retract(frame.start)
    state.icon_at = state.outline.text.size
    return True


cdef inline bint _may_be_price(Span text) noexcept:
    return text.end - text.start <= LONGEST_PRICE and (is_digit(text.start[0]) or is_digit(text.end[-1]))


cdef bint _is_ligature(State state, Span text) noexcept:
    """An icon font draws a word such as "arrow_back" as a picture."""
    cdef Frame* frame = state.frame
    cdef bint has_underscore = False
    cdef Bytes p = text.start
    while p < text.end and (c"a" <= p[0] <= c"z" or is_digit(p[0]) or p[0] == c"_"):
        has_underscore |= p[0] == c"_"
        p += 1
    if p < text.end or frame.last.text.start < frame.last.text.end or is_digit(text.start[0]) and not has_underscore:
        return False
    cdef uint32_t kinds = kinds_in(frame.classes)
    return frame.signs & rules.IS_ICON_FONT or kinds & names.ICON_FONT or (
        kinds & names.ICON and (has_underscore or frame.signs & rules.IS_ARIA_HIDDEN or frame.tag == ITALIC))


cdef bint _is_permalink(State state, Span text) except -1:
    cdef Frame* frame = state.frame
    cdef unsigned int sign = code_point(text.start, text.end)
    cdef Span rest = span(next_character(text.start, text.end), text.end)
    if sign not in (c"#", 0xA7, 0xB6, 0x221E, 0x25C6, 0x260D, 0x2693, 0x26D3, 0x1F517) or not (
            is_empty(rest) or rest.end - rest.start == 3 and starts_with(rest, b"\xef\xb8")):  # A variation selector.
        return starts_with(frame.name, b"#") and _is_only_for_screen_readers(state) and _is_at_heading(state) and (
            kinds_in(frame.classes) & names.PERMALINK or ancestor(state, 1).has_own_text)
    if kinds_in(frame.classes) & names.PERMALINK:
        return True
    return frame.signs & rules.IS_LINK and contains(frame.name, b"#") and (
        _is_at_heading(state) or frame.signs & rules.IS_ARIA_HIDDEN
        or kinds_in(ancestor(state, 1).classes) & names.PERMALINK)


cdef bint _is_only_for_screen_readers(State state) noexcept:
    cdef Child* child = &state.frame.last
    return not state.frame.has_own_text and child.text.start < child.text.end and (
        child.text.start - state.frame.start.text <= 4 and kinds_in(child.classes) & names.FOR_SCREEN_READERS)


cdef bint _is_at_heading(State state) except -1:
    """Whether the current element is in a heading, term or caption, or straight after one."""
    cdef Child* sibling = &ancestor(state, 1).last
    for level in range(1, HEADING_ANCESTORS + 1):
        if ancestor(state, level).signs & rules.IS_HEADING:
            return True
    return sibling.text.start < sibling.text.end == state.frame.start.text and sibling.signs & rules.IS_HEADING and (
        kinds_in(state.frame.classes) & names.PERMALINK)
