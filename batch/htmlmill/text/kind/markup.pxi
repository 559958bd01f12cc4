# Finds the markup of bot filters in a page's source, where it is mostly in scripts, which the outline lacks.

cpdef enum Markup:
    CHALLENGE_MARKUP = 1
    CAPTCHA_MARKUP = 2
    SENSOR_MARKUP = 4

cdef enum:
    MARKUP_END = 32 << 10  # The middle of a long page with so little text is script or style.
    # It looks at four bytes in every third place, which no entry of six bytes can slip through.
    MARKUP_STEP = 3
    MARKUP_BITS = 13
    MOST_PIECES = 256

# Four bytes from near the end of an entry. Those with one hash are a chain.
cdef struct Piece:
    const char* entry
    int offset
    int markup
    int following

cdef Piece PIECES[MOST_PIECES]
cdef uint8_t FIRST_PIECES[1 << MARKUP_BITS]


cdef int markup_of(Evidence* page) noexcept:
    """A page that only writes about such markup shows it as text."""
    cdef Span start = first_bytes(page.source, MARKUP_END)
    cdef Span end = span(page.source.end - min(page.source.end - start.end, <int>MARKUP_END), page.source.end)
    cdef int found = _markup_in(start) | _markup_in(end)
    return found & ~_markup_in(whole(&page.outline.text)) if found else 0


cdef int _markup_in(Span text) noexcept:
    cdef int number, found = 0
    cdef Bytes p = text.start
    while text.end - p >= 4:
        number = FIRST_PIECES[_markup_place(p)]
        while number:
            piece = &PIECES[number]
            if p - text.start >= piece.offset and starts_with(span(p - piece.offset, text.end), piece.entry):
                found |= piece.markup
            number = piece.following
        p += MARKUP_STEP
    return found


cdef inline unsigned int _markup_place(Bytes p) noexcept:
    cdef uint32_t four_bytes
    memcpy(&four_bytes, p, 4)
    return (four_bytes | 0x20202020U) * 0x9E3779B1U >> 32 - MARKUP_BITS


def _load_markup():
    """Returns the entries, which the pieces point into."""
    cdef int number = 0, offset
    cdef bytes entry
    entries = {it.encode(): Markup[f"{key.upper()}_MARKUP"] for key, its in vocabulary.MARKUP.items() for it in its}
    if MARKUP_STEP * len(entries) >= MOST_PIECES:
        raise OverflowError("messages.py has more markup than MOST_PIECES allows")
    for entry, markup in entries.items():
        for offset in range(len(entry) - 3 - <int>MARKUP_STEP, len(entry) - 3):
            number, place = number + 1, _markup_place(span_of(entry).start + offset)
            PIECES[number] = Piece(entry, offset, markup, FIRST_PIECES[place])
            FIRST_PIECES[place] = number
    return entries


MARKUP = _load_markup()
