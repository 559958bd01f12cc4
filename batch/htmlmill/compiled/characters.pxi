# Between places in the bytes of UTF-8 and places in its characters, which `sections` and `text_blocks` count.

cdef Py_ssize_t count_characters(Span text) noexcept:
    cdef Py_ssize_t index, count = 0
    for index in range(text.end - text.start):
        count += text.start[index] & 0xC0 != 0x80
    return count


cdef Bytes skip_characters(Bytes p, Bytes end, Py_ssize_t characters) noexcept:
    """Each round goes on by as many bytes as characters are left, and counts those that they held."""
    cdef Py_ssize_t index, size
    while characters > 0 and p < end:
        size = min(characters, end - p)
        for index in range(size):
            characters -= p[index] & 0xC0 != 0x80
        p += size
    while p < end and p[0] & 0xC0 == 0x80:
        p += 1
    return p
