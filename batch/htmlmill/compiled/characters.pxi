# Between places in the bytes of UTF-8 and places in its characters, which `sections` and `text_blocks` count.

cdef Py_ssize_t count_characters(Span text) noexcept:
    cdef Py_ssize_t index, count = 0
    while size_of(text) >= 64:
        count += _characters_in_64(text.start)
        text.start += 64
    for index in range(size_of(text)):
        count += text.start[index] & 0xC0 != 0x80
    return count


cdef Bytes skip_characters(Bytes p, Bytes end, Py_ssize_t characters) noexcept:
    while characters >= 64 and end - p >= 64:
        characters -= _characters_in_64(p)
        p += 64
    while characters > 0 and p < end:
        characters -= p[0] & 0xC0 != 0x80
        p += 1
    while p < end and p[0] & 0xC0 == 0x80:
        p += 1
    return p


cdef inline int _characters_in_64(Bytes p) noexcept:
    return 64 if is_wide_ascii(p) else count_bits(mask_of_starts(p))
