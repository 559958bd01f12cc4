# The attributes of one start tag, as views into the page.

from libc.stdint cimport uint64_t

from htmlmill.text.core.buffer cimport Buffer, reset, whole
from htmlmill.text.core.references cimport append_decoded
from htmlmill.text.core.rules cimport ATTRIBUTE_COUNT
from htmlmill.text.core.scan cimport Span, find_byte, is_digit, is_empty, literal, trimmed

cdef struct Attributes:
    uint64_t present
    Buffer* decoding  # Room to decode character references in; NULL if the engine has decoded them.
    Span values[<int>ATTRIBUTE_COUNT]


cdef inline bint has(Attributes* attributes, int name) noexcept:
    return attributes.present >> name & 1


cdef inline void set_once(Attributes* attributes, int name, Span value) noexcept:
    if not has(attributes, name):
        attributes.values[name] = value
        attributes.present |= 1ULL << name


cdef inline Span raw_value(Attributes* attributes, int name) noexcept:
    """Enough for keywords and class names, and it holds until the page is done. Empty if absent."""
    return attributes.values[name] if has(attributes, name) else literal(b"")


cdef inline Span value_of(Attributes* attributes, int name) except *:
    """With character references decoded. It holds until the next call."""
    cdef Span value = raw_value(attributes, name)
    if not attributes.decoding or find_byte(value.start, value.end, c"&") == value.end:
        return value
    reset(attributes.decoding)
    append_decoded(attributes.decoding, value, True)
    return whole(attributes.decoding)


cdef inline int number_of(Attributes* attributes, int name, int default) noexcept:
    """The HTML standard's "rules for parsing integers", up to the nine digits that a Markdown list allows."""
    cdef Span text = trimmed(raw_value(attributes, name))
    cdef bint negative = not is_empty(text) and text.start[0] == c"-"
    cdef long long number = 0
    if not is_empty(text) and text.start[0] in b"+-":
        text.start += 1
    if is_empty(text) or not is_digit(text.start[0]):
        return default
    while not is_empty(text) and is_digit(text.start[0]):
        number = min(number * 10 + text.start[0] - c"0", 999_999_999)
        text.start += 1
    return -number if negative else number
