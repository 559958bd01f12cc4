# The characters that show nothing, and would only split a word for search or carry a hidden message. Some are needed
# beside certain letters, and stay there.

cdef enum:
    ZERO_WIDTH_SPACE = 0x200B
    FIRST_TAG = 0xE0000  # Each tag character stands for the ASCII character that is this much lower.
    CANCEL_TAG = 0xE007F
    BLACK_FLAG = 0x1F3F4
    SHORTEST_REGION = 3
    LONGEST_REGION = 6  # Such as "gbsct".


cdef inline bint is_unseen_at(Bytes p, Span text, unsigned int code) noexcept:
    """`code` is the character at `p`, which lies in the text."""
    if <unsigned int>(code - ZERO_WIDTH_SPACE) < 3:
        return not _is_needed_between(p, text, code)
    return is_unseen(code) or code >= FIRST_TAG and is_stray_tag(p, text)


cdef bint _is_needed_between(Bytes p, Span text, unsigned int code) noexcept:
    """A zero-width space, non-joiner or joiner. If it is all of its text, its neighbours are not known."""
    cdef Bytes following = next_character(p, text.end)
    cdef unsigned int last = last_code(span(text.start, p))
    cdef unsigned int first = code_point(following, text.end) if following < text.end else c" "
    if p == text.start and following == text.end:
        return True
    if code == ZERO_WIDTH_SPACE:
        return has_unmarked_words(last) or has_unmarked_words(first)
    return _may_join(last) or _may_join(first)


cdef inline bint has_unmarked_words(unsigned int code) noexcept:
    """Thai, Lao, Tibetan, Burmese, Khmer and their kin, where a zero-width space is the only sign of a word's end."""
    return 0xE00 <= code < 0x10A0 or 0x1780 <= code < 0x1B80 or 0xA980 <= code < 0xAAE0


cdef inline bint _may_join(unsigned int code) noexcept:
    """The scripts from Hebrew and Arabic to those of India and Mongolia, and emoji."""
    return 0x590 <= code < 0x1D00 or 0x2190 <= code < 0x2E00 or 0xA800 <= code < 0xAC00 or 0xFB1D <= code < 0xFEFF or (
        0x10000 <= code < 0x20000)


cdef bint is_stray_tag(Bytes p, Span text) noexcept:
    """A tag character outside a region's flag (UTS #51), or a variation selector that follows no ideograph."""
    cdef unsigned int before, code = code_point(p, text.end)
    cdef Bytes start = p, end
    if not FIRST_TAG <= code < FIRST_TAG + 0x1000:
        return False
    if code > CANCEL_TAG:
        before = last_code(span(text.start, p))
        return not (0xE0100 <= code < 0xE01F0 and (
            0x3400 <= before < 0xA000 or 0xF900 <= before < 0xFB00 or 0x20000 <= before < 0x40000))
    while p - start < 4 * LONGEST_REGION and _spells_region(last_code(span(text.start, start))):
        start -= 4
    end = start
    while end < text.end and end - start < 4 * LONGEST_REGION and _spells_region(code_point(end, text.end)):
        end += 4
    return not (last_code(span(text.start, start)) == BLACK_FLAG and end - start >= 4 * SHORTEST_REGION
                and p <= end < text.end and code_point(end, text.end) == CANCEL_TAG)


cdef inline bint _spells_region(unsigned int code) noexcept:
    return is_digit(code - FIRST_TAG) or <unsigned int>(code - FIRST_TAG - c"a") < 26
