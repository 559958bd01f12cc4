# Records the elements that hold text, which only the choice of the main content needs.

from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport Attributes, has, raw_value
from htmlmill.text.core.buffer cimport keep_first, push
from htmlmill.text.core.outline cimport (
    NO_TARGET, TO_FRAGMENT, TO_HOME, TO_NEIGHBOUR, TO_PATH, TO_URL, Element, Extent, Position, element_at,
)
from htmlmill.text.core.scan cimport Span, find_byte, first_byte
from htmlmill.text.record.builder cimport Builder


cdef inline Element* add_element(Builder builder, rules.Rule* rule, Attributes* attributes) except NULL:
    cdef Element* element = <Element*>push(&builder.outline.elements)
    cdef bint is_link = rule.role == rules.ROLE_LINK and has(attributes, rules.HREF)
    element.parent = builder.place.element
    element.text_start = builder.outline.text.size
    element.images = Extent(builder.outline.image_count, builder.outline.image_count)
    element.inputs = Extent(builder.outline.input_count, builder.outline.input_count)
    builder.outline.image_count += rule.role == rules.ROLE_IMAGE
    builder.outline.input_count += rule.role == rules.ROLE_INPUT
    element.tag, element.is_selected = rule.tag, builder.selected
    element.target = target_of(raw_value(attributes, rules.HREF)) if is_link else NO_TARGET
    element.names[0] = raw_value(attributes, rules.CLASS)
    element.names[1] = raw_value(attributes, rules.ID)
    element.names[2] = raw_value(attributes, rules.REL if has(attributes, rules.REL) else rules.ROLE)
    element.names[3] = raw_value(attributes, rules.ITEMPROP)
    builder.place.element = builder.outline.elements.count - 1
    return element


cdef inline int end_element(Builder builder, Position start, int parent) except -1:
    builder.line_element = min(builder.line_element, parent)
    if builder.place.element == parent or builder.place.element >= builder.outline.elements.count:
        return 0
    if builder.outline.runs.count == start.runs and builder.outline.text.size == start.text:
        keep_first(&builder.outline.elements, builder.place.element)
    else:
        element = element_at(builder.outline, builder.place.element)
        element.images.end, element.inputs.end = builder.outline.image_count, builder.outline.input_count
    return 0


cdef inline int target_of(Span href) noexcept:
    """Where a link leads, by the form of its URL alone."""
    cdef Py_ssize_t size = href.end - href.start
    if first_byte(href) == c"#":
        return TO_FRAGMENT
    if first_byte(href) == c"/":
        return TO_HOME if size == 1 else TO_PATH
    if size > 8 and (href.start[4] == c":" or href.start[5] == c":"):  # http: or https:
        return TO_URL if find_byte(href.start + 8, href.end - 1, c"/") < href.end - 1 else TO_HOME
    return TO_PATH if find_byte(href.start, href.start + min(size, 11), c":") < href.start + min(size, 11) else (
        TO_NEIGHBOUR)
