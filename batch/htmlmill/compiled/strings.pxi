# An Arrow array of strings or bytes, read in place.

import pyarrow as pa


@cython.final
cdef class Strings:
    """A null is read as empty."""

    cdef const int32_t[::1] offsets
    cdef const unsigned char[::1] data
    cdef Py_ssize_t count

    def __init__(self, strings):
        strings = strings.cast(pa.binary()).fill_null(b"")
        _, offsets, data = [memoryview(buffer or bytes(4)).cast("B") for buffer in strings.buffers()]
        self.offsets, self.data, self.count = offsets.cast("i")[strings.offset:], data, len(strings)

    cdef inline Span at(self, Py_ssize_t index) noexcept:
        return span(&self.data[0] + self.offsets[index], &self.data[0] + self.offsets[index + 1])
