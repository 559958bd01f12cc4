"""What counts as blank space, for those who need it apart from the builder's runs."""

from htmlmill.text.core.buffer cimport append, append_byte
from htmlmill.text.core.scan cimport (
    code_point, find_odd_space, is_blank, is_empty, is_unseen, last_character, next_character, span, starts_with_bytes,
)


cdef Bytes icons_end(Bytes p, Span text) noexcept:
    """Past a private-use character that stands alone, or its repeats, as icon fonts have them. In a word it stays."""
    cdef Span glyph = span(p, next_character(p, text.end))
    cdef Span rest = span(glyph.end, text.end)
    if p > text.start and not is_blank(code_point(last_character(span(text.start, p)), p)):
        return p
    while starts_with_bytes(rest, glyph):
        rest.start += glyph.end - glyph.start
    return rest.start if is_empty(rest) or is_blank(code_point(rest.start, rest.end)) else p


cdef int append_collapsed(Buffer* out, Span text) except -1:
    """Text as one trimmed line, for titles, descriptions and formulas."""
    cdef Py_ssize_t start = out.size
    cdef Bytes stop
    cdef unsigned int code
    cdef bint gap = False
    while not is_empty(text):
        code = code_point(text.start, text.end)
        if is_blank(code) or is_unseen(code):
            gap = gap or not is_unseen(code) and code != ZERO_WIDTH_SPACE
            text.start = next_character(text.start, text.end)
            continue
        if gap and out.size > start:
            append_byte(out, c" ")
        stop = find_odd_space(text.start + 1, text.end, False)
        stop -= stop[-1] == c" "
        append(out, span(text.start, stop))
        text.start, gap = stop, False
    return 0
