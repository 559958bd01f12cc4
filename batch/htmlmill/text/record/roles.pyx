"""What a visible element does to the outline when it opens and when it closes, by its role in tags.py."""

from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport has, raw_value, value_of
from htmlmill.text.core.buffer cimport Buffer, append_byte, push_zeroed
from htmlmill.text.core.outline cimport (
    CODE, DESCRIPTION, DIVIDER, EMPHASIS, LINKED, OTHER_CODE, QUOTE, STRONG, STRUCK, Extent, Link,
)
from htmlmill.text.core.scan cimport Span, equals, is_empty, is_letter, literal, trimmed
from htmlmill.text.core.urls cimport append_target
from htmlmill.text.record cimport boxes, tables
from htmlmill.text.record.folds cimport close_fold
from htmlmill.text.record.formulas cimport is_formula_image
from htmlmill.text.record.images cimport add_image, is_emoji, note_source
from htmlmill.text.record.labels cimport NO_LABEL, add_label, offer_label
from htmlmill.text.record.listings cimport (
    close_around_code, close_code, close_line, close_listing, open_code, open_listing,
)
from htmlmill.text.record.markers cimport add_tick, note_own_marker
from htmlmill.text.record.state cimport (
    ENDS_ADMONITION, ENDS_AROUND_CODE, ENDS_CODE, ENDS_DRAWING, ENDS_FOLD, ENDS_LINE, ENDS_TOGGLE, ENDS_TOKENS,
    ENDS_WRAPPER, Frame, add_text, mended, own_text, shows,
)
from htmlmill.text.record.style cimport KEEP_SPACES
from htmlmill.text.record.styling cimport close_admonition, switch_marks
from htmlmill.text.record.wrappers cimport close_wrapper

cdef int H1 = rules.tag_id(b"h1"), TH = rules.tag_id(b"th"), THEAD = rules.tag_id(b"thead")


cdef int open_role(State state, int marks_off, Attributes* attributes) except -1:
    """`marks_off` are those that the element's style switches off, as a <b> may with `font-weight: normal`."""
    cdef int role = state.frame.role
    if role == rules.ROLE_LINK:
        _open_link(state, attributes)
    elif role == rules.ROLE_PREFORMATTED:
        open_listing(state, attributes)
    elif rules.ROLE_HEADING <= role <= rules.ROLE_CELL:
        _open_structure(state, role, attributes)
    elif role in (rules.ROLE_STRONG, rules.ROLE_EMPHASIS, rules.ROLE_STRUCK):
        mark = STRONG if role == rules.ROLE_STRONG else EMPHASIS if role == rules.ROLE_EMPHASIS else STRUCK
        switch_marks(state, mark & ~marks_off, 0)
    elif role == rules.ROLE_CODE:
        state.builder.marks ^= 0 if state.builder.marks & CODE else OTHER_CODE
        switch_marks(state, CODE, 0)
        if state.context.in_listing:
            boxes.name_language(state.builder, state.frame.classes, attributes)
        else:
            open_code(state)
    elif role == rules.ROLE_SUPERSCRIPT:
        state.builder.joint = c"^"
    elif role == rules.ROLE_SELECT:
        state.context.muted = True
        state.folds.fields += 1
    elif role in (rules.ROLE_OPTION, rules.ROLE_SVG_TEXT, rules.ROLE_SVG_HTML):
        state.context.muted = False
        state.context.in_svg = role == rules.ROLE_SVG_TEXT
    elif role == rules.ROLE_LINE_BREAK and not state.context.in_listing:
        state.builder.end_line()
        if state.listings.copies_code and state.context.spacing >= KEEP_SPACES:
            append_byte(&state.listings.code, c"\n")
    elif role == rules.ROLE_SVG:
        state.icon_at = state.outline.text.size
    elif shows(state):
        _add_content(state, role, attributes)
    return 0


cdef int close_role(State state) except -1:
    cdef Frame* frame = state.frame
    cdef int role = frame.role
    if role == rules.ROLE_ITEM:
        if _may_have_marker(state):
            note_own_marker(state)
    elif role == rules.ROLE_MATH and state.formulas.open.count:
        state.formulas.tail()
    elif role == rules.ROLE_PREFORMATTED:
        close_listing(state)
    elif role == rules.ROLE_CELL and state.label_rank:
        add_label(state)
    elif role == rules.ROLE_TABLE:
        tables.close_table(state.builder, frame.start.runs, frame.outer_place.table)
    elif role == rules.ROLE_ROW_GROUP:
        tables.start_row_group(state.builder, False)
    elif role in (rules.ROLE_SUPERSCRIPT, rules.ROLE_STRUCK):
        state.builder.joint = c" " if role == rules.ROLE_STRUCK else 0
    elif role == rules.ROLE_QUOTATION and state.outline.markdown and shows(state):
        add_text(state, literal(b'"'))
    return _end(state, frame.ending) if frame.ending else 0


cdef int _end(State state, int ending) except -1:
    if ending & ENDS_CODE:
        close_code(state)
    if ending & ENDS_AROUND_CODE:
        close_around_code(state)
    if ending & ENDS_LINE:
        close_line(state)
    if ending & ENDS_DRAWING:
        state.formulas.close_drawing()
    if ending & ENDS_TOKENS:
        state.token_holders -= 1
    if ending & ENDS_ADMONITION:
        close_admonition(state)
    if ending & ENDS_FOLD:
        close_fold(state)
    if ending & ENDS_WRAPPER:
        close_wrapper(state)
    if ending & ENDS_TOGGLE:
        state.folds.toggle_end = state.outline.text.size
    return 0


cdef inline bint _may_have_marker(State state) noexcept:
    cdef Span text = own_text(state)
    return text.end - text.start > 1 and not (is_letter(text.start[0]) and text.start[1] not in b".)")


cdef inline int _open_link(State state, Attributes* attributes) except -1:
    cdef Buffer* urls = &state.outline.urls
    cdef int start = urls.size
    if not has(attributes, rules.HREF):
        return 0
    state.frame.marks |= LINKED & ~state.builder.marks
    state.builder.marks |= LINKED
    state.builder.link = 0
    if state.outline.shows_links and append_target(urls, value_of(attributes, rules.HREF)):
        (<Link*>push_zeroed(&state.outline.links)).url = Extent(start, urls.size)
        state.builder.link = state.outline.links.count - 1
    return 0


cdef inline int _open_structure(State state, int role, Attributes* attributes) except -1:
    cdef int tag = state.frame.tag
    if role == rules.ROLE_ITEM:
        boxes.open_item(state.builder, state.context.list, attributes)
    elif role == rules.ROLE_HEADING:
        boxes.open_heading(state.builder, tag - H1 + 1)
    elif role in (rules.ROLE_BULLETS, rules.ROLE_NUMBERS):
        state.context.list = boxes.open_list(state.builder, state.context.list, role == rules.ROLE_NUMBERS, attributes)
    elif role == rules.ROLE_DESCRIPTION:
        boxes.open_box(state.builder, DESCRIPTION)
    elif role == rules.ROLE_QUOTE and state.outline.markdown:
        boxes.open_box(state.builder, QUOTE)
    elif role == rules.ROLE_TABLE:
        tables.open_table(state.builder, attributes, state.admonition_at == state.outline.text.size)
    elif role == rules.ROLE_ROW_GROUP:
        tables.start_row_group(state.builder, tag == THEAD)
    elif role == rules.ROLE_ROW:
        tables.start_row(state.builder)
    elif role == rules.ROLE_CELL:
        tables.open_cell(state.builder, tag == TH, attributes)
        state.label_rank = NO_LABEL
        offer_label(state, role, attributes)
    return 0


cdef int _add_content(State state, int role, Attributes* attributes) except -1:
    """Elements that show something of their own. In a listing, only characters count."""
    if role == rules.ROLE_LINE_BREAK:
        add_text(state, literal(b"\n"))
    elif role == rules.ROLE_QUOTATION and state.outline.markdown:
        add_text(state, literal(b'"'))
    elif role == rules.ROLE_IMAGE:
        _add_image(state, attributes)
    elif state.context.in_listing:
        pass
    elif role == rules.ROLE_INPUT:
        _add_input(state, attributes)
    elif role == rules.ROLE_SOURCE and state.outline.shows_images:
        note_source(state, attributes)
    elif role == rules.ROLE_RULE and state.outline.markdown:
        state.builder.add_piece(DIVIDER, literal(b""))
        state.frame.breaks = 1
    elif role == rules.ROLE_MATH:
        if state.formulas.open_drawings:
            state.retract_across(state.formulas.drawing)
        state.formulas.head(state.frame.tag, attributes)
    return 0


cdef inline int _add_image(State state, Attributes* attributes) except -1:
    cdef Span alt = raw_value(attributes, rules.ALT)
    if not (is_empty(alt) or is_letter(alt.start[0])) and is_emoji(
            alt := mended(state, value_of(attributes, rules.ALT)), state.frame.classes):
        return add_text(state, trimmed(alt))
    if state.context.in_listing:
        return 0
    state.icon_at = state.outline.text.size
    if has(attributes, rules.ALT) and is_formula_image(state.frame.classes):
        return state.formulas.add(value_of(attributes, rules.ALT), False)
    return add_image(state, attributes) if state.outline.shows_images else 0


cdef int _add_input(State state, Attributes* attributes) except -1:
    cdef Span kind = raw_value(attributes, rules.TYPE)
    if equals(kind, b"hidden"):
        return 0
    state.icon_at = state.outline.text.size
    state.folds.fields += 1
    return add_tick(state, attributes) if equals(kind, b"checkbox") else 0
