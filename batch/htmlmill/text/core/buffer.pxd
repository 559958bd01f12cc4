# The two growing containers. All output and all records go through their bounds checks.

from libc.string cimport memcpy, memmove, memset

from htmlmill.text.core.scan cimport Bytes, Span, literal, lower, span

cdef enum:
    MOST_RECORDS = 6_000_000  # Of each kind. A page with that many of the largest takes about 600 MB.
    MOST_LARGE_RECORDS = 1_000_000

cdef struct Buffer:
    unsigned char* data
    Py_ssize_t size
    Py_ssize_t capacity
    Py_ssize_t limit  # In bytes; 0 if it has none of its own.
    const char* excess  # What a page past the limit has, in words.

# Records of one struct type. A pointer to a record holds until the next push.
cdef struct Stack:
    Buffer memory
    Py_ssize_t record_size
    int count


cdef int grow(Buffer* buffer, Py_ssize_t extra) except -1
cdef void release(Buffer* buffer) noexcept
cdef void reset(Buffer* buffer) noexcept
cdef int out_of_bounds(Py_ssize_t index) except -1
cdef int append_character(Buffer* buffer, unsigned int code) except -1


cdef inline unsigned char* extend(Buffer* buffer, Py_ssize_t extra) except NULL:
    if <size_t>extra >= <size_t>(buffer.capacity - buffer.size):
        grow(buffer, extra)
    buffer.size += extra
    return buffer.data + buffer.size - extra


cdef inline int append(Buffer* buffer, Span text) except -1:
    if text.start != text.end:
        memcpy(extend(buffer, text.end - text.start), text.start, text.end - text.start)
    return 0


cdef inline int append_literal(Buffer* buffer, const char* text) except -1:
    return append(buffer, literal(text))


cdef inline int append_byte(Buffer* buffer, unsigned char byte) except -1:
    extend(buffer, 1)[0] = byte
    return 0


cdef inline int append_repeated(Buffer* buffer, unsigned char byte, Py_ssize_t count) except -1:
    memset(extend(buffer, count), byte, count)
    return 0


cdef inline int append_lowered(Buffer* buffer, Span text) except -1:
    cdef Py_ssize_t index
    cdef unsigned char* copy = extend(buffer, text.end - text.start)
    for index in range(text.end - text.start):
        copy[index] = lower(text.start[index])
    return 0


cdef inline int insert_byte(Buffer* buffer, Py_ssize_t index, unsigned char byte) except -1:
    if <size_t>index > <size_t>buffer.size:
        out_of_bounds(index)
    extend(buffer, 1)
    memmove(buffer.data + index + 1, buffer.data + index, buffer.size - 1 - index)
    buffer.data[index] = byte
    return 0


cdef inline int put_byte(Buffer* buffer, Py_ssize_t index, unsigned char byte) except -1:
    if <size_t>index >= <size_t>buffer.size:
        out_of_bounds(index)
    buffer.data[index] = byte
    return 0


cdef inline void truncate(Buffer* buffer, Py_ssize_t size) noexcept:
    if <size_t>size < <size_t>buffer.size:
        buffer.size = size


cdef inline Span part(Buffer* buffer, Py_ssize_t start, Py_ssize_t end) noexcept:
    """A view that is cut to the buffer as a Python slice is. It holds until the next write."""
    end = max(0, min(end, buffer.size))
    start = max(0, min(start, end))
    return span(<Bytes>buffer.data + start, <Bytes>buffer.data + end)


cdef inline Span whole(Buffer* buffer) noexcept:
    return part(buffer, 0, buffer.size)


cdef inline unsigned char byte_before(Buffer* buffer, Py_ssize_t index) noexcept:
    return buffer.data[index - 1] if 0 < index <= buffer.size else 0


cdef inline unsigned char last_byte(Buffer* buffer) noexcept:
    return buffer.data[buffer.size - 1] if buffer.size else 0


cdef inline void restart(Stack* stack, Py_ssize_t record_size) noexcept:
    reset(&stack.memory)
    stack.record_size = record_size
    stack.count = 0
    set_limit(&stack.memory, MOST_RECORDS * record_size, b"over 6 million lines, cells, list items or links")


cdef inline void set_limit(Buffer* buffer, Py_ssize_t limit, const char* excess) noexcept:
    buffer.limit, buffer.excess = limit, excess


cdef inline void* push(Stack* stack) except NULL:
    """A new record, for the caller to fill."""
    cdef void* record = extend(&stack.memory, stack.record_size)
    stack.count += 1
    return record


cdef inline void* push_zeroed(Stack* stack) except NULL:
    return memset(push(stack), 0, stack.record_size)


cdef inline void* at(Stack* stack, int index) except NULL:
    if <unsigned int>index >= <unsigned int>stack.count:
        out_of_bounds(index)
    return stack.memory.data + index * stack.record_size


cdef inline void* top(Stack* stack) except NULL:
    if stack.count < 1:
        out_of_bounds(-1)
    return stack.memory.data + stack.memory.size - stack.record_size


cdef inline void* below_top(Stack* stack) except NULL:
    if stack.count < 2:
        out_of_bounds(-1)
    return stack.memory.data + stack.memory.size - 2 * stack.record_size


cdef inline void pop(Stack* stack) noexcept:
    if stack.count:
        stack.count -= 1
        stack.memory.size -= stack.record_size


cdef inline void keep_first(Stack* stack, int count) noexcept:
    if <unsigned int>count < <unsigned int>stack.count:
        stack.count = count
        stack.memory.size = count * stack.record_size
