# Reads from a `style` attribute the few properties that decide whether and how its text is shown.

cdef enum:
    LIGHTEST_BOLD = 600

cdef enum Display:
    NOT_DISPLAYED = 1, INLINE, BLOCK

cdef enum Font:
    OTHER_FONT = 1, SYMBOL

# 0 stands for what is not set.
cdef struct Style:
    uint32_t flags
    uint8_t display
    uint8_t spacing
    uint8_t skips_content
    uint8_t unselectable
    uint8_t is_list_marker  # Word writes an item's number or bullet into its text.
    uint8_t may_pad_marker  # It has the small font of the blanks after that, which outlast Word's own properties.
    uint8_t stacks_children
    uint8_t out_of_flow  # Floating or positioned, which makes a block.
    uint8_t font
    uint8_t font_size  # As a `Concealment`.
    uint8_t may_conceal
    uint8_t marks_on
    uint8_t marks_off


cdef void read_style(Style* style, Span declarations) noexcept:
    cdef Declaration found
    cdef Span rest = declarations
    cdef bint display_is_final = False, may_be_overruled = False, has_important = False
    while next_declaration(&rest, &found, b"cdfmopstuvw-"):
        if not equals(found.name, b"display"):
            _set_other(style, found.name, found.value)
            may_be_overruled |= has_important and not found.is_important
            has_important |= found.is_important
        elif (found.is_important or not display_is_final) and _set_display(style, found.value):
            display_is_final = found.is_important
    while may_be_overruled and next_declaration(&declarations, &found, b"cfmopstuvw-"):
        if found.is_important:
            _set_other(style, found.name, found.value)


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
    style.flags |= IS_SPACED if starts_with(value, b"inline-") else 0
    style.stacks_children = contains(value, b"flex") or contains(value, b"grid")
    return True


cdef void _set_other(Style* style, Span name, Span value) noexcept:
    if equals(name, b"visibility"):
        if equals(value, b"hidden") or equals(value, b"collapse"):
            style.flags = style.flags & ~IS_VISIBLE | IS_INVISIBLE
        elif equals(value, b"visible"):
            style.flags = style.flags & ~IS_INVISIBLE | IS_VISIBLE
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
        style.may_conceal = True
    elif equals(name, b"font-size") or equals(name, b"font"):
        style.font_size = font_size_of(value, equals(name, b"font"))
        if equals(name, b"font"):
            style.font = SYMBOL if is_symbol_font(families_in(value)) else OTHER_FONT
            if contains(value, b"bold "):
                _set_mark(style, STRONG, True)
        style.may_pad_marker = starts_with(value, b"7.0pt") or starts_with(value, b"7pt")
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
    elif equals(name, b"font-family"):
        style.font = SYMBOL if is_symbol_font(value) else OTHER_FONT
        if contains(value, b"material icons") or contains(value, b"material symbols"):
            style.flags |= IS_ICON_FONT | IS_NAMED
    else:
        style.may_conceal |= _may_conceal(name, value)


cdef inline void _set_mark(Style* style, int mark, bint is_on) noexcept:
    style.marks_on = style.marks_on & ~mark | (mark if is_on else 0)
    style.marks_off = style.marks_off & ~mark | (0 if is_on else mark)


cdef inline bint _may_conceal(Span name, Span value) noexcept:
    """Or `position`. Few styles have any of these, and only those are read again for their geometry."""
    if starts_with(name, b"margin") or equals(name, b"text-indent"):
        return find_byte(value.start, value.end, c"-") < value.end or size_of(value) > 5 and is_digit(value.start[3])
    return starts_with(name, b"overflow") or equals(name, b"transform") or equals(name, b"-webkit-transform") or (
        ends_with(name, b"clip-path") or equals(name, b"scale") or equals(name, b"translate"))
