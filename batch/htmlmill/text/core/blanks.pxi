# What counts as blank space, and the one space character that a stretch of it leaves: its *gap*.

include "unseen.pxi"


cdef inline unsigned int joined_gaps(unsigned int first, unsigned int second) noexcept:
    """One special space between two words, such as a no-break space, is kept. Several blanks make a plain one."""
    if first | second <= c" " or not first or not second:
        return first | second
    return first if second == ZERO_WIDTH_SPACE else second if first == ZERO_WIDTH_SPACE else c" "


cdef inline Bytes skip_blanks(Bytes p, Span text, unsigned int* gap) noexcept:
    """To the next word of the text. The blanks on the way are joined to `gap`."""
    cdef unsigned int code
    while p < text.end and not c" " < p[0] < 0x7F:
        if 0 < p[0] <= c" ":
            gap[0], p = c" ", find_non_space(p + 1, text.end)
            continue
        code = code_point(p, text.end)
        if is_private(code) and _icons_end(p, text) > p:
            gap[0], p = c" ", _icons_end(p, text)
            continue
        if not is_unseen_at(p, text, code):
            if not is_blank(code):
                break
            gap[0] = joined_gaps(gap[0], code if code >= 0xA0 and code not in (0x2028, 0x2029) else c" ")
        p = next_character(p, text.end)
    return p


cdef inline Bytes words_end(Bytes p, Bytes end, bint is_padded) noexcept:
    """Of words between single spaces that start at `p`. `is_padded` says that 16 bytes past `end` may be read."""
    p = find_odd_space(p + 1, end, is_padded)
    return p - (p[-1] == c" ")


cdef inline Bytes _icons_end(Bytes p, Span text) noexcept:
    """Past a private-use character that stands alone, or its repeats, as icon fonts have them. In a word it stays."""
    cdef Span glyph = span(p, next_character(p, text.end))
    cdef Span rest = span(glyph.end, text.end)
    if not is_blank(last_code(span(text.start, p))):
        return p
    while starts_with_bytes(rest, glyph):
        rest.start += size_of(glyph)
    return rest.start if is_empty(rest) or is_blank(code_point(rest.start, rest.end)) else p


cdef int append_collapsed(Buffer* out, Span text) except -1:
    """Text as one trimmed line with plain spaces, for titles, descriptions and formulas."""
    cdef Py_ssize_t start = out.size
    cdef Bytes p = text.start, stop = p
    cdef unsigned int code
    cdef bint has_gap = False
    while p < text.end:
        code = code_point(p, text.end)
        if is_blank(code) or is_unseen_at(p, text, code):
            has_gap |= is_blank(code) and not is_unseen(code) and code != ZERO_WIDTH_SPACE
            p = next_character(p, text.end)
            continue
        if has_gap and out.size > start and not is_wrap(out, span(stop, p), text):
            append_byte(out, c" ")
        stop = words_end(p, text.end, False)
        append(out, span(p, stop))
        p, has_gap = stop, False
    return 0


cdef inline bint is_wrap(Buffer* before, Span blanks, Span text) noexcept:
    """Whether some blanks within a text are a line end that leaves no space."""
    return blanks.end[0] >= 0xE2 and has_line_end(blanks) and wraps_without_space(
        last_code(whole(before)), code_point(blanks.end, text.end))


cdef bint has_line_end(Span blanks) noexcept:
    """And nothing but ASCII, since an ideographic space is meant."""
    cdef bint found = False
    while blanks.start < blanks.end and blanks.start[0] < 0x80:
        found |= blanks.start[0] in b"\r\n"
        blanks.start += 1
    return found and is_empty(blanks)


cdef bint wraps_without_space(unsigned int last, unsigned int first) noexcept:
    """CSS Text's "segment break transformation". Chinese and Japanese share their quotation marks and dashes."""
    return is_wide(last) and (is_wide(first) or 0x2014 <= first <= 0x2026) or is_wide(first) and (
        0x2014 <= last <= 0x2026)


cdef inline bint is_wide(unsigned int code) noexcept:
    """East Asian characters, but not Hangul, since Korean has spaces between its words."""
    return 0x2E80 <= code < 0x3130 or 0x3190 <= code < 0x3200 or 0x3280 <= code < 0xA4D0 or 0xF900 <= code < 0xFB00 or (
        0xFE30 <= code < 0xFE70 or 0xFF01 <= code < 0xFFA0 or 0x20000 <= code < 0x40000)


cdef int append_shortened(Buffer* out, Span text, Py_ssize_t most) except -1:
    """Collapsed, and cut after the last whole character within `most` bytes."""
    text = trimmed(text)
    if size_of(text) > most:
        text.end = last_character(first_bytes(text, most + 1))
    return append_collapsed(out, text)


cdef inline Span mended(Buffer* room, Span text, bint is_expected) except *:
    """With mojibake repaired. `is_expected` says that the page has needed that before."""
    if find_mojibake(text.start, text.end) < text.end and repair_mojibake(room, text, is_expected):
        return whole(room)
    return text
