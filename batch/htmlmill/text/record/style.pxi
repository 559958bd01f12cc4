# Reads from a `style` attribute the few properties that decide whether and how its text is shown.

cdef enum:
    LIGHTEST_BOLD = 600

cdef enum Display:
    NOT_DISPLAYED = 1, INLINE, BLOCK

# 0 stands for what is not set.
cdef struct Style:
    uint32_t signs
    uint8_t display
    uint8_t spacing
    uint8_t skips_content
    uint8_t unselectable
    uint8_t is_list_marker  # Word writes an item's number or bullet into its text.
    uint8_t stacks_children
    uint8_t out_of_flow  # Floating or positioned, which makes a block.
    uint8_t marks_on
    uint8_t marks_off


cdef void read_style(Style* style, Span declarations) noexcept:
    cdef Span name, value
    cdef Bytes end
    cdef bint important, display_is_final = False
    while not is_empty(declarations):
        end = _declaration_end(declarations)
        name = _bare(span(declarations.start, end))
        declarations.start = end + (end < declarations.end)
        if is_empty(name) or lower(name.start[0]) not in b"cdfmptuvw-":
            continue
        value = span(find_byte(name.start, name.end, c":"), name.end)
        if is_empty(value):
            continue
        name = _bare(span(name.start, value.start))
        value.end = find_byte(value.start, value.end, c"!")
        important = contains(span(value.end, end), b"important")
        value = _bare(span(value.start + 1, value.end))
        if not equals(name, b"display"):
            _set_other(style, name, value)
        elif (important or not display_is_final) and _set_display(style, value):
            display_is_final = important


cdef bint _set_display(Style* style, Span value) noexcept:
    """False for a value that a browser would ignore."""
    if contains(value, b":"):  # A forgotten semicolon.
        return False
    if equals(value, b"none"):
        style.display = NOT_DISPLAYED
    elif starts_with(value, b"inline") or equals(value, b"contents") or equals(value, b"initial") or (
            equals(value, b"unset")):
        style.display = INLINE
    elif starts_with(value, b"block") or starts_with(value, b"table") or equals(value, b"flex") or (
            equals(value, b"grid") or equals(value, b"list-item") or equals(value, b"flow-root")
            or equals(value, b"-webkit-box") or equals(value, b"-webkit-flex") or equals(value, b"inherit")):
        style.display = BLOCK
    else:
        return False
    style.signs |= IS_SPACED if starts_with(value, b"inline-") else 0
    style.stacks_children = contains(value, b"flex") or contains(value, b"grid")
    return True


cdef void _set_other(Style* style, Span name, Span value) noexcept:
    if equals(name, b"visibility"):
        if equals(value, b"hidden") or equals(value, b"collapse"):
            style.signs = style.signs & ~IS_VISIBLE | IS_INVISIBLE
        elif equals(value, b"visible"):
            style.signs = style.signs & ~IS_INVISIBLE | IS_VISIBLE
    elif equals(name, b"white-space") or equals(name, b"white-space-collapse"):
        if equals(value, b"pre"):
            style.spacing = KEEP_ALL
        elif equals(value, b"pre-wrap") or equals(value, b"break-spaces") or equals(value, b"preserve"):
            style.spacing = KEEP_SPACES
        elif equals(value, b"pre-line") or equals(value, b"preserve-breaks"):
            style.spacing = KEEP_LINES
        elif equals(value, b"normal") or equals(value, b"nowrap") or equals(value, b"collapse"):
            style.spacing = COLLAPSE
    elif equals(name, b"content-visibility"):
        style.skips_content = equals(value, b"hidden")
    elif equals(name, b"user-select") or equals(name, b"-webkit-user-select"):
        style.unselectable = equals(value, b"none")
    elif equals(name, b"float"):
        style.out_of_flow |= equals(value, b"left") or equals(value, b"right")
    elif equals(name, b"position"):
        style.out_of_flow |= equals(value, b"absolute") or equals(value, b"fixed")
    elif equals(name, b"mso-list"):
        style.is_list_marker = equals(value, b"ignore")
    elif equals(name, b"font-weight"):
        weight = 700 if starts_with(value, b"bold") else 400 if equals(value, b"normal") else take_number(&value)
        if weight > 0:
            _set_mark(style, STRONG, weight >= LIGHTEST_BOLD)
    elif equals(name, b"font-style") and not equals(value, b"inherit"):
        _set_mark(style, EMPHASIS, equals(value, b"italic") or starts_with(value, b"oblique"))
    elif equals(name, b"text-decoration") or equals(name, b"text-decoration-line"):
        _set_mark(style, STRUCK, contains(value, b"line-through"))
    elif equals(name, b"font-family") and (contains(value, b"material icons") or contains(value, b"material symbols")):
        style.signs |= IS_ICON_FONT | IS_NAMED


cdef inline void _set_mark(Style* style, int mark, bint is_on) noexcept:
    style.marks_on = style.marks_on & ~mark | (mark if is_on else 0)
    style.marks_off = style.marks_off & ~mark | (0 if is_on else mark)


cdef Bytes _declaration_end(Span text) noexcept:
    """The next semicolon outside strings, brackets and comments."""
    cdef Bytes p = text.start
    while (p := find_style_syntax(p, text.end)) < text.end and p[0] != c";":
        if p[0] in b"\"'(":
            p = find_byte(p + 1, text.end, c")" if p[0] == c"(" else p[0])
        elif p[0] == c"/" and starts_with(span(p, text.end), b"/*"):
            p = _comment_end(span(p, text.end)) - 1
        p += p < text.end
    return p


cdef Span _bare(Span text) noexcept:
    """Without the spaces and comments around it."""
    text = trimmed(text)
    while starts_with(text, b"/*"):
        text = trimmed(span(_comment_end(text), text.end))
    if not is_empty(text) and text.end[-1] == c"/":
        text = trimmed(span(text.start, find_text(text, b"/*")))
    return text


cdef Bytes _comment_end(Span text) noexcept:
    cdef Bytes close = find_text(span(text.start + 2, text.end), b"*/")
    return close + 2 if close < text.end else close
