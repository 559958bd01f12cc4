# The text of a string in a page's JSON.


cdef Span json_text(Span value, Buffer* room, Buffer* out) except *:
    """A string without JSON's escapes, and without the character references that many templates leave in."""
    cdef Bytes stop
    if find_either(value.start, value.end, c"\\", c"&") == value.end:
        return value
    reset(room)
    while (stop := find_byte(value.start, value.end, c"\\")) < value.end - 1:
        append(room, span(value.start, stop))
        value.start = _append_escaped(room, span(stop + 1, value.end))
    append(room, value)
    reset(out)
    append_decoded(out, whole(room), True)
    return whole(out)


cdef Bytes _append_escaped(Buffer* out, Span rest) except NULL:
    """`rest` follows a backslash, and is not empty. Returns where the escape ends."""
    cdef int code = _code_unit(rest), low
    if code < 0:
        append_byte(out, c" " if rest.start[0] in b"bfnrt" else rest.start[0])
        return rest.start + 1
    rest.start += 5
    low = _code_unit(span(rest.start + 1, rest.end)) if rest.end - rest.start > 1 and rest.start[0] == c"\\" else -1
    if 0xD800 <= code < 0xDC00 <= low < 0xE000:
        code, rest.start = 0x10000 + ((code - 0xD800) << 10) + low - 0xDC00, rest.start + 6
    append_character(out, 0xFFFD if 0xD800 <= code < 0xE000 else code)
    return rest.start


cdef int _code_unit(Span text) noexcept:
    """Of a "u" and four hexadecimal digits, or -1."""
    cdef int index, code = 0
    cdef unsigned char digit
    if text.end - text.start < 5 or text.start[0] != c"u":
        return -1
    for index in range(1, 5):
        digit = lower(text.start[index])
        if not (is_digit(digit) or c"a" <= digit <= c"f"):
            return -1
        code = code * 16 + (digit - c"0" if is_digit(digit) else digit - c"a" + 10)
    return code
