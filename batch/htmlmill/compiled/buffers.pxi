# The two growing containers. All output and all records go through their bounds checks.

from libc.stdlib cimport free, realloc

from htmlmill.compiled.limits import PageTooLargeError

cdef enum:
    MOST_RECORDS = 6_000_000  # Of each kind.
    MOST_LARGE_RECORDS = 1_000_000
    FIRST_CAPACITY = 224  # With SPARE, it is a size that allocators keep at hand.
    SPARE = 32  # Lets a vector be loaded or stored at the last byte.
    # Memory is reused from page to page, but one giant page must not pin its share for the rest of the job.
    KEPT_CAPACITY = 8 * 1024 * 1024


cdef int grow(Buffer* buffer, Py_ssize_t extra) except -1:
    if extra < 0:
        out_of_bounds(extra)
    if buffer.limit and extra > buffer.limit - buffer.size:
        raise PageTooLargeError(f"the page has {buffer.excess.decode()}")
    # Records hold 32-bit positions, as Arrow's string columns do.
    if extra >= INT32_MAX - buffer.size:
        raise MemoryError("the page needs a buffer of more than 2 GiB")
    cdef Py_ssize_t capacity = min(max(2 * buffer.capacity, buffer.size + extra + 1, FIRST_CAPACITY), INT32_MAX)
    if buffer.limit:
        capacity = min(capacity, buffer.limit + 1)
    cdef void* data = realloc(buffer.data, capacity + SPARE)
    if not data:
        raise MemoryError("out of memory")
    buffer.data = <unsigned char*>data
    buffer.capacity = capacity
    return 0


cdef inline void release(Buffer* buffer) noexcept:
    free(buffer.data)
    buffer.data = NULL
    buffer.size = buffer.capacity = 0


cdef inline void reset(Buffer* buffer) noexcept:
    buffer.size = 0
    if buffer.capacity > KEPT_CAPACITY:
        release(buffer)


cdef int out_of_bounds(Py_ssize_t index) except -1:
    raise IndexError(f"position {index} is outside its buffer")


cdef inline int append_character(Buffer* buffer, unsigned int code) except -1:
    if code < 0x80:
        return append_byte(buffer, code)
    cdef int following = 1 if code < 0x800 else 2 if code < 0x10000 else 3
    append_byte(buffer, (0xFF80 >> following) & 0xFF | code >> 6 * following)
    while following:
        following -= 1
        append_byte(buffer, 0x80 | (code >> 6 * following) & 0x3F)
    return 0


cdef inline int reserve(Buffer* buffer, Py_ssize_t extra) except -1:
    return grow(buffer, extra) if rarely(<size_t>extra >= <size_t>(buffer.capacity - buffer.size)) else 0


cdef inline unsigned char* extend(Buffer* buffer, Py_ssize_t extra) except NULL:
    reserve(buffer, extra)
    cdef unsigned char* room = buffer.data + buffer.size
    buffer.size += extra
    return <unsigned char*>_never_null(room)


cdef inline void* _never_null(void* pointer) noexcept:
    """Spares the caller its test for an exception."""
    assume(pointer != NULL)
    return pointer


cdef inline int append(Buffer* buffer, Span text) except -1:
    if text.start != text.end:
        memcpy(extend(buffer, text.end - text.start), text.start, text.end - text.start)
    return 0


cdef inline int append_padded(Buffer* buffer, Span text) except -1:
    """For a text that is a view of a buffer too. Most are short, and those take no call and no branch on their size."""
    cdef unsigned char* out = extend(buffer, size_of(text))
    if size_of(text) <= SPARE:
        memcpy(out, text.start, SPARE)
    else:
        memcpy(out, text.start, size_of(text))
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


cdef inline void* records(Stack* stack, int index) except NULL:
    """The first, once it is sure that this one is there. With their type, the caller steps to it faster than `at`."""
    if rarely(<unsigned int>index >= <unsigned int>stack.count):
        out_of_bounds(index)
        return NULL
    return _never_null(stack.memory.data)


cdef inline void* at(Stack* stack, int index) except NULL:
    return _never_null(<unsigned char*>records(stack, index) + index * stack.record_size)


cdef inline void* top(Stack* stack) except NULL:
    if rarely(stack.count < 1):
        out_of_bounds(-1)
        return NULL
    return _never_null(stack.memory.data + stack.memory.size - stack.record_size)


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
