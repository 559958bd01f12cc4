# Reads the declarations of a `style` attribute, and their lengths.

from libc.math cimport NAN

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


cdef enum:
    EM = 16
    # So few that -100% is not far, since layouts put columns in their places with it, and -1000% is.
    PERCENT = 4


cdef float take_length(Span* text) noexcept:
    """The next of a list, in pixels. NAN for a keyword or a sum, and at the list's end, where it takes nothing."""
    cdef float number = 0, scale = 1
    cdef Span word
    while first_byte(text[0]) in b" ,\t\n\r":
        text.start += 1
    word = span(text.start, text.start)
    while word.end < text.end and word.end[0] > c" " and word.end[0] not in b",/)":
        word.end += 1
    text.start = word.end
    if starts_with(word, b"calc(") and first_byte(text[0]) == c")":
        word.start += len(b"calc(")
    cdef int sign = -1 if first_byte(word) == c"-" else 1
    word.start += first_byte(word) in b"+-"
    if not (is_digit(first_byte(word)) or first_byte(word) == c"."):
        return NAN
    number = max(take_number(&word), 0)
    word.start += first_byte(word) == c"."
    while is_digit(first_byte(word)):
        scale /= 10
        number += scale * (word.start[0] - c"0")
        word.start += 1
    return sign * number * _pixels_in(word)


cdef inline float _pixels_in(Span unit) noexcept:
    if is_empty(unit) or equals(unit, b"px"):
        return 1
    if equals(unit, b"em") or equals(unit, b"rem") or equals(unit, b"pc"):
        return EM
    if equals(unit, b"vw") or equals(unit, b"vh") or equals(unit, b"ex") or equals(unit, b"ch"):
        return 8
    if equals(unit, b"%") or equals(unit, b"mm"):
        return PERCENT
    return 4.0 / 3 if equals(unit, b"pt") else 96 if equals(unit, b"in") else 38 if equals(unit, b"cm") else NAN
