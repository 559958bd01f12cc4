"""A block of `Name: value` lines, as WARC, HTTP and MIME have. Names have any case, and lines end in CRLF or LF."""

from cpython.unicode cimport PyUnicode_AsUTF8AndSize

import re

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/buffers.pxi"

BLANK_LINE = re.compile(rb"\n\r?\n")

cdef enum:
    USUAL_FIELDS = 28
    MOST_FIELDS = 1 << 20  # More than fit in a record's head. A broken MHTML file may be all head.

cdef struct Field:
    Span name
    Span value  # With the lines that continue it.


@cython.final
@cython.no_gc
cdef class Headers:
    """Values are decoded when they are asked for, since most never are. Names are asked for in lower case."""

    def __init__(self, bytes block not None):
        self._index(block)

    @staticmethod
    cdef Headers of(bytes block):
        """The same, without a call through Python."""
        cdef Headers headers = Headers.__new__(Headers)
        headers._index(block)
        return headers

    cdef int _index(self, bytes block) except -1:
        cdef Span rest = span_of(block)
        cdef Bytes colon, end
        cdef Field* field
        self.block = block
        restart(&self.fields, sizeof(Field))
        reserve(&self.fields.memory, USUAL_FIELDS * sizeof(Field))
        while not is_empty(rest) and self.fields.count < MOST_FIELDS:
            end = find_far(rest.start, rest.end, c"\n")
            colon = find_byte(rest.start, end, c":")
            if colon < end:
                while rest.end - end > 1 and end[1] in b" \t":
                    end = find_far(end + 1, rest.end, c"\n")
                field = <Field*>push(&self.fields)
                field.name, field.value = span(rest.start, colon), span(colon + 1, end)
                while not is_empty(field.name) and field.name.end[-1] in b" \t":
                    field.name.end -= 1
            rest.start = end + (end < rest.end)
        return 0

    def __dealloc__(self):
        release(&self.fields.memory)

    cdef Span _find(self, str name, int* place) except *:
        """The next value from a place among the fields, which it moves on. It starts at NULL if there is none."""
        cdef Py_ssize_t size
        cdef Bytes letters = <Bytes>PyUnicode_AsUTF8AndSize(name, &size)
        cdef Field* field
        while place[0] < self.fields.count:
            field = <Field*>self.fields.memory.data + place[0]
            place[0] += 1
            if same_letters(field.name, span(letters, letters + size)):
                return field.value
        return span(NULL, NULL)

    cdef bint has(self, str name) except -1:
        cdef int place = 0
        return self._find(name, &place).start != NULL

    cdef bytes raw(self, str name):
        """The first value."""
        cdef int place = 0
        cdef Span value = self._find(name, &place)
        return _unfolded(stripped(value)) if value.start else None

    cpdef str get(self, str name):
        """The first value, if it is not blank."""
        cdef int place = 0
        return _text(self._find(name, &place)) or None

    cpdef list all(self, str name):
        cdef int place = 0
        cdef list values = []
        cdef Span value = self._find(name, &place)
        while value.start:
            values.append(_text(value))
            value = self._find(name, &place)
        return values

    cdef object number(self, str name):
        cdef bytes value = self.raw(name)
        return int(value) if value and len(value) < 40 and value.isdigit() else None


cdef Span stripped(Span text) noexcept:
    """As `bytes.strip` does it."""
    while not is_empty(text) and text.start[0] in b" \t\n\r\v\f":
        text.start += 1
    while not is_empty(text) and text.end[-1] in b" \t\n\r\v\f":
        text.end -= 1
    return text


cdef bytes _unfolded(Span value):
    if find_byte(value.start, value.end, c"\n") == value.end:
        return as_bytes(value)
    return b" ".join([line.strip() for line in as_bytes(value).split(b"\n")])


cdef str _text(Span value):
    if not value.start:
        return None
    cdef bytes line = _unfolded(stripped(value))
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("latin-1")
