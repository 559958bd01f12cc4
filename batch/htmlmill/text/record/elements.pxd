# Records the elements that hold text, which only the choice of the main content needs.

from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport Attributes, raw_value
from htmlmill.text.core.buffer cimport keep_first, push
from htmlmill.text.core.outline cimport Element, Position
from htmlmill.text.record.builder cimport Builder


cdef inline Element* add_element(Builder builder, int tag, Attributes* attributes) except NULL:
    cdef Element* element = <Element*>push(&builder.outline.elements)
    element.parent = builder.place.element
    element.tag = tag
    element.names[0] = raw_value(attributes, rules.CLASS)
    element.names[1] = raw_value(attributes, rules.ID)
    element.names[2] = raw_value(attributes, rules.ROLE)
    element.names[3] = raw_value(attributes, rules.ITEMPROP)
    builder.place.element = builder.outline.elements.count - 1
    return element


cdef inline void end_element(Builder builder, Position start, int parent) noexcept:
    builder.line_element = min(builder.line_element, parent)
    if builder.place.element != parent and builder.outline.runs.count == start.runs and (
            builder.outline.text.size == start.text):
        keep_first(&builder.outline.elements, builder.place.element)
