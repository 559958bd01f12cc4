# Repairs UTF-8 that was read in a single-byte encoding and then saved, such as "cafÃ©".
#
# A sequence is a few characters whose bytes in that encoding are one character of UTF-8. Real text has them by chance,
# as in "IRMÃ”", so text is repaired only where one of them is certain. ftfy does more, at a hundred times a page's
# cost.

from cpython.unicode cimport Py_UNICODE_ISALPHA, Py_UNICODE_ISLOWER, Py_UNICODE_ISUPPER

cdef enum:
    CODE_POINT_LIMIT = 0x2600  # These encodings have no character beyond.
    MOST_ROUNDS = 3  # It can happen to a text more than once.

cdef enum Misreading:
    WESTERN, CYRILLIC, CENTRAL, MAC, MISREADING_COUNT

cdef enum Verdict:
    CLEAN, PARTLY_MISREAD, MISREAD

cdef struct Sequence:
    Bytes end  # NULL if there is none.
    unsigned int code
    bint has_control

cdef uint8_t BYTE_OF_CHARACTER[<int>MISREADING_COUNT][CODE_POINT_LIMIT]


cdef bint repair_mojibake(Buffer* out, Span text, bint page_had_mojibake) except -1:
    """Puts the repaired text in `out`, and says whether there was anything to repair."""
    cdef int misreading
    cdef Verdict verdict = CLEAN
    cdef bint is_repaired = False
    for _ in range(MOST_ROUNDS if _has_sequence(text) else 0):
        for misreading in range(<int>MISREADING_COUNT):
            if verdict := _judge(text, misreading, page_had_mojibake or is_repaired):
                break
        if not verdict:
            break
        if not is_repaired:
            reset(out)
            append(out, text)
        truncate(out, _repair_in_place(out, misreading, verdict))
        text, is_repaired = whole(out), True
    return is_repaired


cdef inline bint _has_sequence(Span text) noexcept:
    cdef Bytes p = text.start
    cdef int misreading
    while (p := find_mojibake(p, text.end)) < text.end:
        for misreading in range(<int>MISREADING_COUNT):
            if _sequence_at(p, text.end, misreading).end:
                return True
        # The search finds "вЂ™" by its second letter, since the first is common.
        if p - text.start >= 2 and _sequence_at(p - 2, text.end, CYRILLIC).end:
            return True
        p += 1
    return False


cdef Verdict _judge(Span text, int misreading, bint page_had_mojibake) noexcept:
    cdef Bytes p = text.start
    cdef Sequence sequence
    cdef int streak = 0
    cdef bint is_certain = False, has_sequence = False, has_other_non_ascii = False
    while p < text.end:
        sequence = _sequence_at(p, text.end, misreading)
        if sequence.end:
            streak, has_sequence = streak + 1, True
            is_certain = is_certain or _is_certain(text, p, sequence, streak, misreading)
            p = sequence.end
        else:
            streak, has_other_non_ascii = 0, has_other_non_ascii or p[0] >= 0x80
            p = find_non_ascii(next_character(p, text.end), text.end)
    if has_other_non_ascii:
        return PARTLY_MISREAD if is_certain else CLEAN
    return MISREAD if is_certain or (page_had_mojibake and has_sequence and misreading == WESTERN) else CLEAN


cdef bint _is_certain(Span text, Bytes p, Sequence sequence, int streak, int misreading) noexcept:
    """Whether a sequence is too unlikely in real text to be chance.

    `streak` counts the sequences in a row that end with this one.
    """
    cdef unsigned int code = sequence.code
    cdef unsigned int before = code_point(last_character(span(text.start, p)), p) if p > text.start else c" "
    cdef unsigned int after = code_point(sequence.end, text.end) if sequence.end < text.end else c" "
    cdef unsigned int last = code_point(last_character(span(p, sequence.end)), sequence.end)
    cdef bint follows_letter = c"a" <= before <= c"z", precedes_letter = c"a" <= after <= c"z"
    # No word in any language has a control, or spells a dash, a quotation mark, a symbol or an emoji, as "â€™" does.
    if 0x2000 <= code < 0x2C00 or 0x1F000 <= code < 0x1FB00 or code in (0xFEFF, 0xFFFD) or sequence.has_control:
        return True
    if misreading == CYRILLIC and 0x400 < code < 0x460:
        # Two can be chance, unless the second is a misread а, б, е, р, у or т, which end in "°", "±" and the like.
        return streak > 2 or (streak == 2 and last in (0xB0, 0xB1, 0xB5, 0x402, 0x403, 0x201A))
    if misreading != WESTERN:  # Only a small accented Latin letter within a word counts, as in "gr√ºn".
        return 0xC0 <= code < 0x180 and follows_letter and precedes_letter and Py_UNICODE_ISLOWER(code)
    if streak > 1:
        return True
    if code >= 0x180:  # Beyond the Latin letters, one sequence alone proves nothing.
        return False
    if follows_letter:  # The sequence starts with a capital, which is odd after a small letter, as in "cafÃ©".
        return True
    # Real text has an accented capital before a closing sign, as in "IRMÃ”", but no small letter right after that.
    if code < 0x100 and not (Py_UNICODE_ISUPPER(before) and (_may_end_word(last) or Py_UNICODE_ISALPHA(last))):
        return not _may_end_word(last) or code < 0xC0 or precedes_letter
    return precedes_letter and not _may_end_word(last)


cdef inline bint _may_end_word(unsigned int code) noexcept:
    return code in (0xA0, 0xAB, 0xAD, 0xAE, 0xBB, 0x2122) or 0x2013 <= code <= 0x201D or code in (0x2026, 0x203A)


cdef inline Sequence _sequence_at(Bytes p, Bytes end, int misreading) noexcept:
    cdef Sequence sequence = Sequence(NULL, 0, False)
    cdef unsigned int code, byte = _byte_of(code_point(p, end), misreading) if p[0] >= 0xC2 else 0
    if not 0xC2 <= byte <= 0xF4:
        return sequence
    cdef int following = 1 if byte < 0xE0 else 2 if byte < 0xF0 else 3
    sequence.code = byte & (0x3F >> following)
    for _ in range(following):
        p = next_character(p, end)
        code = code_point(p, end) if p < end else 0
        byte = _byte_of(code, misreading)
        if byte & 0xC0 != 0x80:
            return sequence
        sequence.code = (sequence.code << 6) | (byte & 0x3F)
        sequence.has_control |= code < 0xA0
    if sequence.code >= (0x80 if following == 1 else 0x800 if following == 2 else 0x10000) and not (
            0xD800 <= sequence.code < 0xE000 or sequence.code > 0x10FFFF):
        sequence.end = next_character(p, end)
    return sequence


cdef inline unsigned int _byte_of(unsigned int code, int misreading) noexcept:
    return BYTE_OF_CHARACTER[misreading][code] if code < CODE_POINT_LIMIT else 0


cdef Py_ssize_t _repair_in_place(Buffer* out, int misreading, Verdict verdict) except -1:
    """Repairs `out`, and returns its new size. Sequences only shrink, so writing never overtakes reading."""
    cdef Span text = whole(out)
    cdef Bytes following, stop, word_end = text.start
    cdef bint repairs = True
    cdef Py_ssize_t size = 0
    while not is_empty(text):
        if verdict == PARTLY_MISREAD and text.start >= word_end:  # Each word must then be certain by itself.
            word_end = find_space(text.start + 1, text.end)
            repairs = _judge(span(text.start, word_end), misreading, False) != CLEAN
        stop = _sequence_at(text.start, text.end, misreading).end if repairs else NULL
        if not stop:
            put_byte(out, size, text.start[0])
            size, text.start = size + 1, text.start + 1
        while stop and text.start < stop:
            following = next_character(text.start, stop)
            put_byte(out, size, _byte_of(code_point(text.start, stop), misreading))
            size, text.start = size + 1, following
    return size


def _load_misreadings():
    for misreading, encoding in enumerate(("cp1252", "cp1251", "cp1250", "mac_roman")):
        for byte in range(0x80, 0x100):
            # As in a browser, a byte with no character is a control. Latin-1 has controls for all up to 0x9F.
            code = ord(bytes([byte]).decode(encoding, "ignore") or chr(byte))
            if code < CODE_POINT_LIMIT:
                BYTE_OF_CHARACTER[misreading][code] = byte
            if byte < 0xA0 and misreading == WESTERN:
                BYTE_OF_CHARACTER[misreading][byte] = byte


_load_misreadings()
