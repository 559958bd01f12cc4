# One row in the making. A string is a span, so that an ordinary page passes without a Python object.

cdef list NAMES = list(COLUMNS)
cdef list DEFAULTS = [None if COLUMNS[name].type == "string" else getattr(Page(), name) for name in NAMES]
cdef bint IS_STRING[MAX_COLUMNS]

assert len(NAMES) <= MAX_COLUMNS
for _number, _column in enumerate(COLUMNS.values()):
    IS_STRING[_number] = _column.type == "string"


cdef int column_number(str name) except -1:
    return NAMES.index(name)


@cython.final
cdef class Row:
    """`objects` has the values of the other columns, and keeps alive the bytes of strings that came from Python."""

    cdef int clear(self) except -1:
        cdef int column
        memset(self.strings, 0, len(NAMES) * sizeof(Span))
        if self.objects is None:
            self.objects = DEFAULTS.copy()
        while self.changed:
            column = lowest_bit(self.changed)
            self.objects[column], self.changed = DEFAULTS[column], self.changed & self.changed - 1
        return 0

    cdef int set(self, int column, value) except -1:
        if IS_STRING[column]:
            value = value.encode("utf-8", "replace") if isinstance(value, str) else value
            self.strings[column] = span(NULL, NULL) if value is None else span_of(value)
        self.objects[column], self.changed = value, self.changed | 1ULL << column
        return 0

    cdef object get(self, int column):
        return as_str(self.strings[column]) if IS_STRING[column] else self.objects[column]
