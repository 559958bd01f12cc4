# Columns that grow in memory which is used again, and are copied to Arrow's when they are taken.


@cython.final
cdef class Integers:
    cdef Buffer data

    def __dealloc__(self):
        release(&self.data)

    cdef inline int add(self, int32_t value) except -1:
        (<int32_t*>extend(&self.data, sizeof(int32_t)))[0] = value
        return 0

    cdef inline Py_ssize_t count(self) noexcept:
        return self.data.size // sizeof(int32_t)

    cdef inline int32_t get(self, Py_ssize_t index) noexcept:
        return (<int32_t*>self.data.data)[index]

    cdef inline void put(self, Py_ssize_t index, int32_t value) noexcept:
        (<int32_t*>self.data.data)[index] = value

    cdef inline void keep_first(self, Py_ssize_t count) noexcept:
        truncate(&self.data, count * sizeof(int32_t))

    cdef inline void clear(self) noexcept:
        reset(&self.data)

    cdef inline Py_ssize_t count_up_to(self, Py_ssize_t most) noexcept:
        """How many are at most this. They must be in order."""
        cdef Py_ssize_t middle, low = 0, high = self.count()
        while low < high:
            middle = (low + high) // 2
            if self.get(middle) <= most:
                low = middle + 1
            else:
                high = middle
        return low

    cdef take(self):
        count = self.count()
        return pa.Array.from_buffers(pa.int32(), count, [None, _moved(&self.data)])


@cython.final
cdef class Strings:
    cdef Buffer data
    cdef Integers offsets

    def __init__(self):
        self.offsets = Integers()
        self.offsets.add(0)

    def __dealloc__(self):
        release(&self.data)

    cdef inline Span end_string(self) except *:
        """Makes a string of what was appended to `data`."""
        self.offsets.add(self.data.size)
        return self.get(self.offsets.count() - 2)

    cdef inline Span get(self, Py_ssize_t index) noexcept:
        return part(&self.data, self.offsets.get(index), self.offsets.get(index + 1))

    cdef list last(self, Py_ssize_t count):
        cdef Py_ssize_t index, total = self.offsets.count() - 1
        return [as_str(self.get(index)) for index in range(total - count, total)]

    cdef take(self):
        count = self.offsets.count() - 1
        buffers = [None, _moved(&self.offsets.data), _moved(&self.data)]
        self.offsets.add(0)
        return pa.Array.from_buffers(pa.string(), count, buffers)


cdef _moved(Buffer* buffer):
    copy = pa.allocate_buffer(buffer.size)
    memcpy(<void*><size_t>copy.address, buffer.data, buffer.size)
    reset(buffer)
    return copy
