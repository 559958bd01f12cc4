"""Reads and builds Arrow string arrays without a Python object for each value. A null is a span that starts at NULL."""

cimport cython
from libc.stdint cimport INT32_MAX, uintptr_t

from htmlmill.text.core.buffer cimport append, append_byte, release, whole
from htmlmill.text.core.scan cimport Bytes, literal, same_bytes, span, span_of

from collections import Counter

import pyarrow as pa

from htmlmill.errors import UsageError

cdef object STRING = pa.string(), NO_BYTES = pa.py_buffer(b"")
cdef set SMALL_TYPES = {pa.binary().id, STRING.id}, LARGE_TYPES = {pa.large_binary().id, pa.large_string().id}


@cython.final
cdef class InputColumn:
    def __init__(self, array):
        """`array` may have any binary or string type, or be None, which stands for all nulls."""
        if array is None or array.null_count == len(array):
            return
        type_id = array.type.id
        self.array = array if type_id in SMALL_TYPES or type_id in LARGE_TYPES else array.cast(pa.large_binary())
        validity, offsets, self.data = self.array.buffers()
        self.first = self.array.offset
        self.validity = <Bytes><uintptr_t>validity.address if self.array.null_count else NULL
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

    cdef object get_bytes(self, Py_ssize_t row):
        cdef Span value = self.get(row)
        return value.start[:value.end - value.start] if value.start else None


@cython.final
cdef class OutputColumn:
    def __init__(self, InputColumn origin=None):
        """As long as the values are `origin`'s own, one after another, the column shares its bytes."""
        cdef int32_t zero = 0
        self.origin = origin
        append(&self.offsets, span(<Bytes>&zero, <Bytes>(&zero + 1)))

    def __dealloc__(self):
        release(&self.validity)
        release(&self.offsets)
        release(&self.values)

    cdef int add(self, Span value) except -1:
        if self.origin is not None and value.start != value.end:
            if value.start == self.origin.get(self.rows).start and self.shared.end in (NULL, value.start):
                self.shared = span(self.shared.start if self.shared.start else value.start, value.end)
            else:
                append(&self.values, self.shared)
                self.origin, self.shared = None, span(NULL, NULL)
        if self.origin is None:
            append(&self.values, value)
        return self._end_row(value.start != NULL, self.values.size + (self.shared.end - self.shared.start))

    cdef int add_object(self, value) except -1:
        if value is None:
            return self.add(span(NULL, NULL))
        cdef bytes utf8 = value if isinstance(value, bytes) else value.encode("utf-8", "replace")
        return self.add(span_of(utf8))

    cdef int _end_row(self, bint is_valid, Py_ssize_t size) except -1:
        if size > INT32_MAX:
            raise UsageError("a batch can hold 2 GiB of HTML at most; pass smaller batches")
        cdef int32_t offset = size
        append(&self.offsets, span(<Bytes>&offset, <Bytes>(&offset + 1)))
        if self.rows % 8 == 0:
            append_byte(&self.validity, 0)
        self.validity.data[self.validity.size - 1] |= is_valid << self.rows % 8
        self.rows += 1
        self.nulls += not is_valid
        return 0

    cdef object finish(self):
        if self.shared.start:
            values = self.origin.data.slice(self.shared.start - self.origin.values, self.shared.end - self.shared.start)
        else:
            values = _lend(self, &self.values)
        validity = _lend(self, &self.validity) if self.nulls else None
        return pa.Array.from_buffers(STRING, self.rows, [validity, _lend(self, &self.offsets), values], self.nulls)


def count_values(array):
    """How often each string occurs. Arrow can count too, but only after an import that would delay every job."""
    cdef InputColumn values = InputColumn(array)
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


cdef object _lend(OutputColumn owner, Buffer* buffer):
    return pa.foreign_buffer(<uintptr_t>whole(buffer).start, buffer.size, owner) if buffer.size else NO_BYTES
