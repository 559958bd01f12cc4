# The attributes of one start tag, as views into the page.

from libc.stdint cimport uint64_t

from htmlmill.text.core.buffer cimport Buffer, reset, whole
from htmlmill.text.core.references cimport append_decoded
from htmlmill.text.core.rules cimport ATTRIBUTE_COUNT
from htmlmill.text.core.scan cimport Bytes, Span, find_byte, is_empty, literal, take_number, trimmed

cdef struct Attributes:
    uint64_t present
    Buffer* decoding  # Room to decode character references in; NULL if the engine has decoded them.
    Bytes readable  # The end of the page that holds the values, or NULL if each stands alone.
    Span tag_name
    Span source  # All of the tag after its name. Both are empty for an element that the page only implies.
    # The first is always empty, and the last takes the values that nobody reads. That way no access needs a branch.
    Span values[<int>ATTRIBUTE_COUNT + 1]


cdef inline Attributes no_attributes() noexcept:
    cdef Attributes attributes
    attributes.present = 0
    attributes.decoding = NULL
    attributes.readable = NULL
    attributes.values[0] = attributes.tag_name = attributes.source = literal(b"")
    return attributes


cdef inline bint has(Attributes* attributes, int name) noexcept:
    return attributes.present >> name & 1


cdef inline void set_once(Attributes* attributes, int name, Span value) noexcept:
    cdef int is_unread = (attributes.present | 1) >> name & 1
    attributes.values[name + is_unread * (<int>ATTRIBUTE_COUNT - name)] = value
    attributes.present |= 1ULL << name


cdef inline Span raw_value(Attributes* attributes, int name) noexcept:
    """Enough for keywords and class names, and it holds until the page is done. Empty if absent."""
    return attributes.values[name & -has(attributes, name)]


cdef inline Span value_of(Attributes* attributes, int name) except *:
    return decoded(attributes, raw_value(attributes, name))


cdef inline Span decoded(Attributes* attributes, Span value) except *:
    """With character references decoded. It holds until the next call."""
    if not attributes.decoding or find_byte(value.start, value.end, c"&") == value.end:
        return value
    reset(attributes.decoding)
    append_decoded(attributes.decoding, value, True)
    return whole(attributes.decoding)


cdef inline int number_of(Attributes* attributes, int name, int default) noexcept:
    """The HTML standard's "rules for parsing integers"."""
    cdef Span text = trimmed(raw_value(attributes, name))
    cdef bint negative = not is_empty(text) and text.start[0] == c"-"
    if not is_empty(text) and text.start[0] in b"+-":
        text.start += 1
    cdef int number = take_number(&text)
    return default if number < 0 else -number if negative else number
