# Works out whether an inline style leaves an element's text no place on the screen. passes/concealment.pxi decides what
# becomes of that text.
#
# Opacity and colour do not count: pages fade their content in from `opacity: 0`, and paint it through `transparent`.

from libc.math cimport isnan

cdef enum:
    # In pixels.
    UNREADABLE = 2  # A box or a font of this size shows no letter.
    FAR_POSITION = 500  # Before the edge, for a box that is out of the flow.
    FAR_SHIFT = 999  # For a block that is moved left from its place in the flow.
    FAR_BEYOND = 5000  # Wider than any screen. Layouts pull a column left, or a block up, by less than this.

cdef enum Edge:
    TOP, RIGHT, BOTTOM, LEFT

# In pixels. What is not set is NAN, for which every comparison is false, or 0 where that means the same.
cdef struct Geometry:
    float insets[4]
    float margins[4]
    float paddings[4]
    float shifts[2]  # To the right and down, by a transform.
    float indent
    float reach  # Its width, also where that is a percentage.
    float width, most_width, least_width
    float height, most_height, least_height, line_height
    bint is_absolute, is_fixed, is_relative
    bint is_column  # It stands beside other boxes, so its place may be far from the left edge.
    bint grows, is_table
    bint cuts_overflow, has_empty_clip, has_empty_path, has_no_scale


cdef Concealment concealment_of(Span declarations, bint is_box) noexcept:
    """`is_box` is false for an inline element and a part of a table, which take the size of their content."""
    cdef Geometry box
    cdef Declaration found
    memset(&box, 0, sizeof(Geometry))
    box.width = box.most_width = box.height = box.most_height = box.line_height = NAN
    cdef Span rest = declarations
    cdef bint has_important = False
    while next_declaration(&rest, &found, b"bcdfhilmoprstw-"):
        _set_geometry(&box, found.name, found.value)
        has_important |= found.is_important
    while has_important and next_declaration(&declarations, &found, b"bcdfhilmoprstw-"):
        if found.is_important:
            _set_geometry(&box, found.name, found.value)
    if box.grows and not (box.width <= UNREADABLE and box.height <= UNREADABLE):  # Only along one axis.
        box.width = box.height = box.line_height = NAN
    cdef bint is_narrow = (box.width <= UNREADABLE or box.most_width <= UNREADABLE) and (
        box.least_width + box.paddings[<int>LEFT] + box.paddings[<int>RIGHT] <= UNREADABLE)
    # A box that keeps a video's proportions has no height, but a padding.
    cdef bint is_flat = (
        box.height <= UNREADABLE or box.most_height <= UNREADABLE or box.line_height == 0 and isnan(box.height)
    ) and box.least_height + box.paddings[<int>TOP] + box.paddings[<int>BOTTOM] <= UNREADABLE
    cdef bint is_cut = is_box and box.cuts_overflow and not box.is_table
    if box.has_empty_path or box.has_empty_clip and box.is_absolute or is_cut and is_narrow and is_flat:
        return CLIPPED
    if _is_off_screen(&box, is_box):
        return OFF_SCREEN
    return COLLAPSED if is_cut and (is_narrow or is_flat) or is_box and box.has_no_scale else NOT_CONCEALED


cdef bint _is_off_screen(Geometry* box, bint is_box) noexcept:
    """A page scrolls to what lies below it. A padding may take a margin back, as for a background from edge to edge."""
    cdef float right = box.margins[<int>LEFT] + box.paddings[<int>LEFT], down = 0
    cdef int far_left = FAR_POSITION if box.is_absolute else FAR_BEYOND if box.is_column else FAR_SHIFT
    cdef int far_up = FAR_POSITION if box.is_absolute else FAR_BEYOND
    if box.is_absolute or box.is_relative:
        right += box.insets[<int>LEFT] or -box.insets[<int>RIGHT]
        down += box.insets[<int>TOP] or -box.insets[<int>BOTTOM]
    if is_box:
        right += box.indent + box.shifts[0]
        down += box.margins[<int>TOP] + box.paddings[<int>TOP] + box.shifts[1]
    return right <= -far_left and right + box.reach <= 0 or down <= -far_up or right >= FAR_BEYOND or (
        box.is_fixed and down >= FAR_BEYOND)


cdef void _set_geometry(Geometry* box, Span name, Span value) noexcept:
    if equals(name, b"position"):
        box.is_fixed, box.is_relative = equals(value, b"fixed"), equals(value, b"relative")
        box.is_absolute = box.is_fixed or equals(value, b"absolute")
    elif equals(name, b"overflow") or equals(name, b"overflow-x") or equals(name, b"overflow-y"):
        box.cuts_overflow = starts_with(value, b"hidden") or equals(value, b"clip") or equals(value, b"auto") or (
            equals(value, b"scroll"))
    elif equals(name, b"float"):
        box.is_column |= not equals(value, b"none")
    elif equals(name, b"display"):
        box.is_table = contains(value, b"table")
        box.is_column |= starts_with(value, b"inline")
    elif ends_with(name, b"flex") or ends_with(name, b"flex-grow") or ends_with(name, b"flex-basis"):
        box.is_column = True
        box.grows |= _gives_room(value)
    elif starts_with(name, b"margin"):
        _set_edges(box.margins, span(name.start + len(b"margin"), name.end), value)
    elif starts_with(name, b"padding"):
        value = literal(b"100%") if contains(value, b"(") else value  # A sum or a variable is taken to give room.
        _set_edges(box.paddings, span(name.start + len(b"padding"), name.end), value)
    elif starts_with(name, b"inset"):
        _set_edges(box.insets, span(name.start + len(b"inset"), name.end), value)
    elif equals(name, b"left") or equals(name, b"top") or equals(name, b"right") or equals(name, b"bottom"):
        _set_edges(box.insets, name, value)
    elif equals(name, b"text-indent"):
        box.indent = _or_zero(take_length(&value))
    elif ends_with(name, b"width") or ends_with(name, b"height"):
        _set_size(box, name, value)
    elif equals(name, b"clip"):
        box.has_empty_clip = _is_empty_rectangle(value)
    elif ends_with(name, b"clip-path"):
        box.has_empty_path = _is_empty_shape(value)
    elif ends_with(name, b"transform"):
        _set_transform(box, value)
    elif equals(name, b"scale"):
        box.has_no_scale = take_length(&value) == 0
    elif equals(name, b"translate"):
        box.shifts[0] = _or_zero(take_length(&value))
        box.shifts[1] = _or_zero(take_length(&value))


cdef void _set_size(Geometry* box, Span name, Span value) noexcept:
    cdef float size = _size_in(value)
    box.reach = _or_zero(size) if equals(name, b"width") else box.reach
    # A width of 1% asks for as little as the content needs.
    if not size >= 0 and not equals(value, b"auto") or size > 0 and ends_with(value, b"%"):
        size = NAN if not starts_with(name, b"min-") else FAR_BEYOND
    if equals(name, b"width"):
        box.width = size
    elif equals(name, b"height"):
        box.height = size
    elif equals(name, b"max-width"):
        box.most_width = size
    elif equals(name, b"max-height"):
        box.most_height = size
    elif equals(name, b"min-width"):
        box.least_width = _or_zero(size)
    elif equals(name, b"min-height"):
        box.least_height = _or_zero(size)
    elif equals(name, b"line-height"):
        box.line_height = size


cdef float _size_in(Span value) noexcept:
    """NAN also for what a browser ignores, such as "0,9em", "1 em" and a small number with no unit."""
    cdef Span rest = value
    cdef float size = take_length(&rest)
    if not (is_empty(rest) or equals(rest, b")")) or 0 < size <= UNREADABLE and is_digit(value.end[-1]):
        return NAN
    return size


cdef bint _gives_room(Span flex) noexcept:
    """Whether a flex item grows or has a basis. The second of the shorthand's values is how it shrinks."""
    if equals(flex, b"none") or equals(flex, b"initial"):
        return False
    if take_length(&flex) != 0:
        return True
    take_length(&flex)
    return take_length(&flex) > 0


cdef void _set_edges(float* edges, Span suffix, Span value) noexcept:
    """Of one edge that the suffix names, or of all four, as a shorthand gives them."""
    cdef int edge
    if ends_with(suffix, b"left") or equals(suffix, b"-inline-start"):
        edges[<int>LEFT] = _or_zero(take_length(&value))
    elif ends_with(suffix, b"top") or equals(suffix, b"-block-start"):
        edges[<int>TOP] = _or_zero(take_length(&value))
    elif ends_with(suffix, b"right"):
        edges[<int>RIGHT] = _or_zero(take_length(&value))
    elif ends_with(suffix, b"bottom"):
        edges[<int>BOTTOM] = _or_zero(take_length(&value))
    elif is_empty(suffix):
        for edge in range(4):
            edges[edge] = edges[max(edge - 2, 0)] if is_empty(value) else _or_zero(take_length(&value))


cdef void _set_transform(Geometry* box, Span value) noexcept:
    cdef Span name
    cdef float first
    while (bracket := find_byte(value.start, value.end, c"(")) < value.end:
        name, value.start = span(value.start, bracket), bracket + 1
        first = take_length(&value)
        if ends_with(name, b"translatey"):
            box.shifts[1] += _or_zero(first)
        elif ends_with(name, b"translate") or ends_with(name, b"translatex") or ends_with(name, b"translate3d"):
            box.shifts[0] += _or_zero(first)
            box.shifts[1] += _or_zero(take_length(&value))
        elif ends_with(name, b"scale") or ends_with(name, b"scalex") or ends_with(name, b"scaley"):
            box.has_no_scale |= first == 0 or take_length(&value) == 0


cdef bint _is_empty_rectangle(Span value) noexcept:
    cdef float edges[4]
    if not starts_with(value, b"rect("):
        return False
    value.start += len(b"rect(")
    for edge in range(4):
        edges[edge] = take_length(&value)
    return edges[<int>BOTTOM] - edges[<int>TOP] <= 1 or edges[<int>RIGHT] - edges[<int>LEFT] <= 1


cdef bint _is_empty_shape(Span value) noexcept:
    """Not one that is closed from one side only, which is how an animation starts."""
    cdef Span arguments = span(find_byte(value.start, value.end, c"("), value.end)
    arguments.start += not is_empty(arguments)
    if starts_with(value, b"polygon("):
        while take_length(&arguments) == 0:
            pass
        return equals(arguments, b")")
    cdef float first = take_length(&arguments)
    if starts_with(value, b"inset("):
        return first >= 50 * PERCENT and starts_with(span(arguments.start - 1, arguments.end), b"%)")
    return first == 0 and (starts_with(value, b"circle(") or starts_with(value, b"ellipse("))


cdef inline Concealment font_size_of(Span value, bint is_shorthand) noexcept:
    """Of `font-size` or `font`. Most are such as "12px"."""
    is_usual = size_of(value) == 4 and c"1" <= value.start[0] <= c"9" and value.start[2] == c"p"
    return OWN_FONT_SIZE if is_usual else _odd_font_size(value, is_shorthand)


cdef Concealment _odd_font_size(Span value, bint is_shorthand) noexcept:
    """A size that is relative to the parent's does not undo a size of 0."""
    cdef Span rest = value
    take_length(&rest)
    cdef Span length = span(value.start, rest.start) if is_shorthand and first_byte(rest) != c"," else value
    cdef float size = _size_in(length)
    if ends_with(length, b"rem"):  # Pages for phones make it as much as 100 pixels.
        size *= 6
    elif ends_with(length, b"%"):
        size *= EM / (100.0 * PERCENT)
    if 0 <= size <= UNREADABLE:
        return NO_FONT_SIZE
    return NOT_CONCEALED if ends_with(length, b"%") or ends_with(length, b"em") and not ends_with(length, b"rem") or (
        equals(value, b"inherit")) else OWN_FONT_SIZE


cdef inline float _or_zero(float length) noexcept:
    return 0 if isnan(length) else length
