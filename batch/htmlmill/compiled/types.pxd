# The types that compiled modules pass to each other. spans.pxi and buffers.pxi have their functions.

ctypedef const unsigned char* Bytes

# A view of bytes that something else owns.
cdef struct Span:
    Bytes start
    Bytes end

# A stretch of a buffer or of a stack, which holds however these grow.
cdef struct Extent:
    int start
    int end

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
