# Reads and builds Arrow arrays without a Python object for each value. A null string is a span that starts at NULL.

from cpython.datetime cimport date
from cpython.unicode cimport PyUnicode_AsUTF8AndSize

cdef enum:
    SHORT_ARRAY = 4096
    MOST_ROOM = 64 << 20
    TEXT_PER_PAGE = 8 << 10
    MOST_ITEMS = 100_000  # In a batch's lists of sections or outlinks, each of which may hold a few kilobytes.

# How an array is built. For the few rows of a batch, `pyarrow.array` takes several times as long.
cdef enum Form:
    STRINGS, INTEGERS, FLOATS, DATES, STRING_LISTS, BLOCK_LISTS, OBJECTS

cdef object STRING = pa.string(), INT32 = pa.int32(), NO_BYTES = pa.py_buffer(b"")
cdef object from_buffers = pa.Array.from_buffers, foreign_buffer = pa.foreign_buffer
cdef set SMALL_TYPES = {pa.binary().id, STRING.id}, LARGE_TYPES = {pa.large_binary().id, pa.large_string().id}
cdef dict FORMS = {STRING: STRINGS, INT32: INTEGERS, pa.float32(): FLOATS, pa.date32(): DATES,
                   pa.list_(STRING): STRING_LISTS, page_field("text_blocks").type: BLOCK_LISTS}
cdef list LAST_SHORT = [None] * MAX_COLUMNS
cdef int EPOCH = date(1970, 1, 1).toordinal()


@cython.final
@cython.no_gc
cdef class InputArray:
    cdef object array
    cdef object data
    cdef const unsigned char* validity
    cdef const int32_t* offsets
    cdef const int64_t* large_offsets
    cdef const unsigned char* values
    cdef Py_ssize_t first
    cdef Py_ssize_t size

    def __init__(self, array):
        """`array` may have any binary or string type, or be None, which stands for all nulls."""
        if array is None or array.null_count == len(array):
            return
        type_id = array.type.id
        self.array = array if type_id in SMALL_TYPES or type_id in LARGE_TYPES else array.cast(pa.large_binary())
        validity, offsets, self.data = self.array.buffers()
        self.first, self.size = self.array.offset, len(array)
        self.validity = <Bytes><uintptr_t>validity.address if validity is not None else NULL
        if type_id in SMALL_TYPES:
            self.offsets = <const int32_t*><uintptr_t>offsets.address
        else:
            self.large_offsets = <const int64_t*><uintptr_t>offsets.address
        self.values = <Bytes><uintptr_t>self.data.address if self.data and self.data.size else literal(b"").start

    cdef Span get(self, Py_ssize_t row) noexcept:
        row += self.first
        if not self.values or self.validity and not self.validity[row >> 3] >> (row & 7) & 1:
            return span(NULL, NULL)
        if self.offsets:
            return span(self.values + self.offsets[row], self.values + self.offsets[row + 1])
        return span(self.values + self.large_offsets[row], self.values + self.large_offsets[row + 1])


@cython.final
@cython.no_gc
@cython.freelist(64)
cdef class OutputArray:
    cdef object kind
    cdef Form form
    cdef size_t rows, nulls
    cdef Buffer validity
    cdef Buffer numbers  # Four bytes for each row: its value, or where its string or list ends.
    cdef Buffer values
    cdef OutputArray items  # Of lists. For blocks, these are their kinds.
    cdef OutputArray starts, ends
    cdef list objects
    # As long as the strings are `origin`'s own, one after another, the array shares its bytes.
    cdef InputArray origin
    cdef Py_ssize_t origin_start
    cdef Span shared

    def __dealloc__(self):
        release(&self.validity)
        release(&self.numbers)
        release(&self.values)

    cdef inline int add_string(self, Span value) except -1:
        """Returns the bytes of all values so far."""
        if self.origin is not None and value.start != value.end:
            self._share(value)
        if self.origin is None:
            append(&self.values, value)
        cdef Py_ssize_t size = self.values.size + size_of(self.shared)
        if size > INT32_MAX:
            raise OverflowError("an array of strings holds less than 2 GiB")
        (<int32_t*>self._add_row(value.start != NULL))[0] = size
        assume(size >= 0)
        return size

    cdef int _share(self, Span value) except -1:
        if value.start != self.origin.get(self.origin_start + self.rows).start or (
                self.shared.end not in (NULL, value.start)):
            return self._stop_sharing(value)
        self.shared = span(self.shared.start if self.shared.start else value.start, value.end)
        return 0

    cdef bint add(self, value) except -1:
        """Returns whether the array is full."""
        cdef Py_ssize_t size = 0
        if self.form == STRINGS:
            utf8 = <Bytes>NULL if value is None else <Bytes>PyUnicode_AsUTF8AndSize(value, &size)
            self.add_string(span(utf8, utf8 + size if utf8 else utf8))
        elif self.form == OBJECTS:
            self.objects.append(value)
            self.rows += len(value) if type(value) is list else 0
            return self.rows > MOST_ITEMS
        elif self.form == STRING_LISTS:
            if value is not None:
                for item in value:
                    self.items.add(item)
            (<int32_t*>self._add_row(value is not None))[0] = self.items.rows
        elif self.form == BLOCK_LISTS:
            self._add_blocks(value)
        elif self.form == FLOATS:
            (<float*>self._add_row(value is not None))[0] = 0 if value is None else <float>value
        elif self.form == INTEGERS:
            (<int32_t*>self._add_row(value is not None))[0] = 0 if value is None else <int32_t>value
        else:
            (<int32_t*>self._add_row(value is not None))[0] = 0 if value is None else <int>value.toordinal() - EPOCH
        return 0

    cdef int _add_blocks(self, bytes packed) except -1:
        cdef TextBlock* blocks = NULL if packed is None else <TextBlock*><char*>packed
        cdef Py_ssize_t index
        self.objects.append(packed)  # The language needs them.
        for index in range(len(packed) // <int>sizeof(TextBlock) if blocks else 0):
            self.items.add(BLOCK_KINDS[blocks[index].kind])
            (<int32_t*>self.starts._add_row(True))[0] = blocks[index].start
            (<int32_t*>self.ends._add_row(True))[0] = blocks[index].end
        (<int32_t*>self._add_row(blocks != NULL))[0] = self.items.rows
        return 0

    cdef inline void* _add_row(self, bint is_valid) except NULL:
        if self.rows % 8 == 0:
            append_byte(&self.validity, 0)
        self.validity.data[self.validity.size - 1] |= is_valid << self.rows % 8
        self.rows += 1
        self.nulls += not is_valid
        return extend(&self.numbers, 4)

    cdef int _stop_sharing(self, Span next_value) except -1:
        """Makes room for the rest at once, since growing step by step would copy it all again."""
        cdef Py_ssize_t row, size = (self.shared.end - self.shared.start) + (next_value.end - next_value.start)
        cdef Span value
        for row in range(self.origin_start + self.rows + 1, self.origin.size):
            if size > MOST_ROOM:
                break
            value = self.origin.get(row)
            size += value.end - value.start
        grow(&self.values, min(size + size // 16, MOST_ROOM))
        append(&self.values, self.shared)
        self.origin, self.shared = None, span(NULL, NULL)
        return 0

    cdef Span string_at(self, Py_ssize_t row) noexcept:
        """Not for strings that are shared."""
        cdef int32_t* ends = <int32_t*>self.numbers.data
        if not self.validity.data[row >> 3] >> (row & 7) & 1:
            return span(NULL, NULL)
        return part(&self.values, ends[row], ends[row + 1]) if self.values.data else literal(b"")

    cdef bint is_short(self) noexcept:
        if self.form == OBJECTS or self.items is not None and self.items.rows:
            return False
        return not self.shared.start and self.numbers.size + self.values.capacity <= SHORT_ARRAY

    cdef bint equals(self, OutputArray other) noexcept:
        """Both are short."""
        return same_bytes(whole(&self.numbers), whole(&other.numbers)) and same_bytes(
            whole(&self.values), whole(&other.values)) and same_bytes(whole(&self.validity), whole(&other.validity))

    cdef object finish(self):
        if self.form == OBJECTS:
            return pa.array(self.objects, self.kind)
        buffers = [self._lend(&self.validity) if self.nulls else None, self._lend(&self.numbers)]
        if self.form == STRING_LISTS:
            return from_buffers(self.kind, self.rows, buffers, self.nulls, 0, [self.items.finish()])
        if self.form == BLOCK_LISTS:
            members = [self.items.finish(), self.starts.finish(), self.ends.finish()]
            blocks = from_buffers(self.kind.value_type, self.items.rows, [None], 0, 0, members)
            return from_buffers(self.kind, self.rows, buffers, self.nulls, 0, [blocks])
        if self.shared.start:
            buffers.append(self.origin.data.slice(self.shared.start - self.origin.values, size_of(self.shared)))
        elif self.form == STRINGS:
            buffers.append(self._lend(&self.values))
        return from_buffers(self.kind, self.rows, buffers, self.nulls)

    cdef object _lend(self, Buffer* buffer):
        """Arrow keeps this object alive, which frees the memory in the end."""
        return foreign_buffer(<uintptr_t>buffer.data, buffer.size, self) if buffer.size else NO_BYTES


cdef OutputArray new_array(kind, Form form, Py_ssize_t rows):
    cdef OutputArray array = OutputArray.__new__(OutputArray)
    array.kind, array.form = kind, form
    array.objects = [] if form in (BLOCK_LISTS, OBJECTS) else None
    array.items = new_array(STRING, STRINGS, 0) if form in (STRING_LISTS, BLOCK_LISTS) else None
    if form == BLOCK_LISTS:
        array.starts, array.ends = new_array(INT32, INTEGERS, 0), new_array(INT32, INTEGERS, 0)
    reserve(&array.numbers, 4 * (rows + 1))
    if form in (STRINGS, STRING_LISTS, BLOCK_LISTS):
        append_repeated(&array.numbers, 0, 4)
    return array


cdef object finish_column(OutputArray array, int column):
    """Half of a small batch's columns, such as `status`, are mostly the last batch's again. No array ever changes."""
    if not array.is_short():
        return array.finish()
    cdef tuple last = LAST_SHORT[column]
    if last is None or not array.equals(last[0]):
        last = LAST_SHORT[column] = array, array.finish()
    return last[1]


def array_of(values, kind):
    cdef OutputArray array = new_array(kind, FORMS.get(kind, OBJECTS), 0)
    for value in values:
        array.add(value)
    return array.finish()


def count_values(array):
    """How often each string occurs. Arrow can count too, but only after an import that would delay every job."""
    cdef InputArray values = InputArray(array)
    cdef Span value
    cdef Py_ssize_t first, row = 0, size = len(array)
    counts = Counter()
    while row < size:
        value, first = values.get(row), row
        while row < size and _is_same_value(value, values.get(row)):
            row += 1
        if value.start:
            counts[as_str(value)] += row - first
    return counts


cdef inline bint _is_same_value(Span one, Span other) noexcept:
    return (one.start == NULL) == (other.start == NULL) and same_bytes(one, other)
