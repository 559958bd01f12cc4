"""The rare paths of Buffer and Stack. The common ones are inlined from buffer.pxd."""

from libc.stdint cimport INT32_MAX
from libc.stdlib cimport free, realloc

from htmlmill.text.limits import PageTooLargeError

cdef enum:
    FIRST_CAPACITY = 1024
    SPARE = 16  # Lets the searches in scan.h load a whole vector at the last byte.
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


cdef void release(Buffer* buffer) noexcept:
    free(buffer.data)
    buffer.data = NULL
    buffer.size = buffer.capacity = 0


cdef void reset(Buffer* buffer) noexcept:
    buffer.size = 0
    if buffer.capacity > KEPT_CAPACITY:
        release(buffer)


cdef int out_of_bounds(Py_ssize_t index) except -1:
    raise IndexError(f"position {index} is outside its buffer")


cdef int append_character(Buffer* buffer, unsigned int code) except -1:
    if code < 0x80:
        return append_byte(buffer, code)
    cdef int following = 1 if code < 0x800 else 2 if code < 0x10000 else 3
    append_byte(buffer, (0xFF80 >> following) & 0xFF | code >> 6 * following)
    while following:
        following -= 1
        append_byte(buffer, 0x80 | (code >> 6 * following) & 0x3F)
    return 0
