"""Reads and builds Arrow string arrays without a Python object for each value. A null is a span that starts at NULL."""

cimport cython
from libc.stdint cimport INT32_MAX, uintptr_t

from htmlmill.rows.row cimport as_str
from htmlmill.text.core.buffer cimport append, append_byte, grow, release, whole
from htmlmill.text.core.scan cimport Bytes, literal, same_bytes, span

from collections import Counter

import pyarrow as pa

cdef object STRING = pa.string(), NO_BYTES = pa.py_buffer(b"")
cdef set SMALL_TYPES = {pa.binary().id, STRING.id}, LARGE_TYPES = {pa.large_binary().id, pa.large_string().id}
cdef Py_ssize_t MOST_ROOM = 64 << 20


@cython.final
cdef class InputArray:
    def __init__(self, array):
        """`array` may have any binary or string type, or be None, which stands for all nulls."""
        if array is None or array.null_count == len(array):
            return
        type_id = array.type.id
        self.array = array if type_id in SMALL_TYPES or type_id in LARGE_TYPES else array.cast(pa.large_binary())
        validity, offsets, self.data = self.array.buffers()
        self.first, self.size = self.array.offset, len(array)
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


@cython.final
cdef class OutputArray:
    def __init__(self, InputArray origin=None, Py_ssize_t origin_start=0):
        """As long as the values are `origin`'s own, one after another, the column shares its bytes."""
        cdef int32_t zero = 0
        self.origin, self.origin_start = origin, origin_start
        append(&self.offsets, span(<Bytes>&zero, <Bytes>(&zero + 1)))

    def __dealloc__(self):
        release(&self.validity.bits)
        release(&self.offsets)
        release(&self.values)

    cdef int add(self, Span value) except -1:
        """Returns the bytes of all values so far."""
        if self.origin is not None and value.start != value.end:
            is_own = value.start == self.origin.get(self.origin_start + self.validity.rows).start
            if is_own and self.shared.end in (NULL, value.start):
                self.shared = span(self.shared.start if self.shared.start else value.start, value.end)
            else:
                self._stop_sharing(value)
        if self.origin is None:
            append(&self.values, value)
        cdef Py_ssize_t size = self.values.size + (self.shared.end - self.shared.start)
        if size > INT32_MAX:
            raise OverflowError("an array of strings holds less than 2 GiB")
        cdef int32_t offset = size
        append(&self.offsets, span(<Bytes>&offset, <Bytes>(&offset + 1)))
        add_validity(&self.validity, value.start != NULL)
        return offset

    cdef int _stop_sharing(self, Span next_value) except -1:
        """Makes room for the rest at once, since growing step by step would copy it all again."""
        cdef Py_ssize_t row, size = (self.shared.end - self.shared.start) + (next_value.end - next_value.start)
        cdef Span value
        for row in range(self.origin_start + self.validity.rows + 1, self.origin.size):
            if size > MOST_ROOM:
                break
            value = self.origin.get(row)
            size += value.end - value.start
        grow(&self.values, min(size + size // 16, MOST_ROOM))
        append(&self.values, self.shared)
        self.origin, self.shared = None, span(NULL, NULL)
        return 0

    cdef object finish(self):
        if self.shared.start:
            values = self.origin.data.slice(self.shared.start - self.origin.values, self.shared.end - self.shared.start)
        else:
            values = lend(self, &self.values)
        buffers = [validity_buffer(self, &self.validity), lend(self, &self.offsets), values]
        return pa.Array.from_buffers(STRING, self.validity.rows, buffers, self.validity.nulls)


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


cdef int add_validity(Validity* validity, bint is_valid) except -1:
    if validity.rows % 8 == 0:
        append_byte(&validity.bits, 0)
    validity.bits.data[validity.bits.size - 1] |= is_valid << validity.rows % 8
    validity.rows += 1
    validity.nulls += not is_valid
    return 0


cdef object validity_buffer(owner, Validity* validity):
    return lend(owner, &validity.bits) if validity.nulls else None


cdef object lend(owner, Buffer* buffer):
    """Arrow keeps `owner` alive, which frees the memory in the end."""
    return pa.foreign_buffer(<uintptr_t>whole(buffer).start, buffer.size, owner) if buffer.size else NO_BYTES
