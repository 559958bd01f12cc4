# Reads the declarations of a `style` attribute.

cdef struct Declaration:
    Span name
    Span value
    bint is_important


cdef inline bint next_declaration(Span* rest, Declaration* found, const char* initials) noexcept:
    """Take the next one whose name starts with one of these letters. False if none is left."""
    cdef Span text
    cdef Bytes end, colon, mark
    while rest.start < rest.end:
        end = _declaration_end(rest[0])
        text = _bare(span(rest.start, end))
        rest.start = end + (end < rest.end)
        if is_empty(text) or not _is_among(lower(text.start[0]), initials):
            continue
        colon = find_byte(text.start, text.end, c":")
        if colon < text.end:
            mark = find_byte(colon, text.end, c"!")
            found.name, found.value = _bare(span(text.start, colon)), _bare(span(colon + 1, mark))
            found.is_important = mark < text.end and contains(span(mark, end), b"important")
            return True
    return False


cdef inline bint _is_among(unsigned char initial, const char* initials) noexcept:
    """The compiler works out the mask."""
    cdef uint64_t mask = 0
    cdef Py_ssize_t index
    for index in range(<Py_ssize_t>strlen(initials)):
        mask |= 1ULL << (initials[index] & 63)
    return mask >> (initial & 63) & 1


cdef inline Bytes _declaration_end(Span text) noexcept:
    """The next semicolon outside strings, brackets and comments."""
    cdef Bytes p = text.start
    while (p := find_style_syntax(p, text.end)) < text.end and p[0] != c";":
        if p[0] in b"\"'(":
            p = find_byte(p + 1, text.end, c")" if p[0] == c"(" else p[0])
        elif p[0] == c"/" and starts_with(span(p, text.end), b"/*"):
            p = _comment_end(span(p, text.end)) - 1
        p += p < text.end
    return p


cdef Span _bare(Span text) noexcept:
    """Without the spaces and comments around it."""
    text = trimmed(text)
    while starts_with(text, b"/*"):
        text = trimmed(span(_comment_end(text), text.end))
    if not is_empty(text) and text.end[-1] == c"/":
        text = trimmed(span(text.start, find_text(text, b"/*")))
    return text


cdef Bytes _comment_end(Span text) noexcept:
    cdef Bytes close = find_text(span(text.start + 2, text.end), b"*/")
    return close + 2 if close < text.end else close
