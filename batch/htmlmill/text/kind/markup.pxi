# Finds the markup of bot filters in a page's source, where it is mostly in scripts, which the outline lacks.

cpdef enum Markup:
    CHALLENGE_MARKUP = 1
    CAPTCHA_MARKUP = 2
    SENSOR_MARKUP = 4

cdef enum:
    MARKUP_END = 32 << 10  # The middle of a long page with so little text is script or style.
    # It looks at four bytes in every third place, which no entry of six bytes can slip through, or in every fifth for
    # the entries of challenges, which have eight.
    SHORT_STEP = 3
    MARKUP_STEP = 5
    MARKUP_BITS = 13
    MOST_PIECES = 256

# Four bytes from near the end of an entry. Those with one hash are a chain.
cdef struct Piece:
    const char* entry
    uint32_t four_bytes
    int offset
    int markup
    int following

cdef Piece PIECES[MOST_PIECES]
cdef uint8_t FIRST_PIECES[1 << MARKUP_BITS]


cdef int markup_of(Evidence* page, int wanted) noexcept:
    """A page that only writes about such markup shows it as text."""
    cdef Span start = first_bytes(page.source, MARKUP_END)
    cdef Span end = span(page.source.end - min(page.source.end - start.end, <int>MARKUP_END), page.source.end)
    cdef int step = MARKUP_STEP if wanted == CHALLENGE_MARKUP else SHORT_STEP
    cdef int found = (_markup_in(start, step) | _markup_in(end, step)) & wanted
    return found & ~_markup_in(whole(&page.outline.text), step) if found else 0


cdef int _markup_in(Span text, int step) noexcept:
    cdef int number, found = 0
    cdef Bytes p = text.start
    while text.end - p >= 4:
        number = FIRST_PIECES[_markup_place(four_bytes := _four_bytes(p))]
        while number:
            piece = &PIECES[number]
            if four_bytes == piece.four_bytes and p - text.start >= piece.offset and (
                    starts_with(span(p - piece.offset, text.end), piece.entry)):
                found |= piece.markup
            number = piece.following
        p += step
    return found


cdef inline uint32_t _four_bytes(Bytes p) noexcept:
    cdef uint32_t four_bytes
    memcpy(&four_bytes, p, 4)
    return four_bytes | 0x20202020U


cdef inline unsigned int _markup_place(uint32_t four_bytes) noexcept:
    return four_bytes * 0x9E3779B1U >> 32 - MARKUP_BITS


def _load_markup():
    """Returns the entries, which the pieces point into."""
    cdef int number = 0, offset
    cdef bytes entry
    entries = {
        text.encode(): Markup[f"{key.upper()}_MARKUP"] for key, listed in vocabulary.MARKUP.items() for text in listed
    }
    if MARKUP_STEP * len(entries) >= MOST_PIECES:
        raise OverflowError("messages.py has more markup than MOST_PIECES allows")
    for entry, markup in entries.items():
        if len(entry) < 3 + (<int>MARKUP_STEP if markup == CHALLENGE_MARKUP else <int>SHORT_STEP):
            raise ValueError(f"{entry!r} in messages.py is too short to be found")
        for offset in range(max(0, len(entry) - 3 - <int>MARKUP_STEP), len(entry) - 3):
            number, four_bytes = number + 1, _four_bytes(span_of(entry).start + offset)
            place = _markup_place(four_bytes)
            PIECES[number] = Piece(entry, four_bytes, offset, markup, FIRST_PIECES[place])
            FIRST_PIECES[place] = number
    return entries


MARKUP = _load_markup()
