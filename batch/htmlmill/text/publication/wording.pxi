# Tells by the words and signs around a date what it is the date of. `before` and `rest` are the two parts of its line.

cdef enum:
    # Bytes.
    LONGEST_PLACE = 32  # As in "Bad Homburg (dpa), 6 May 2024".
    LONGEST_WEEKDAY = 14
    MOST_SMALL_WORDS = 4  # More words in lower case make a sentence.


cdef uint32_t label_of(Span passage, Span date) noexcept:
    """The one before it, or else one in brackets behind it that has no date of its own, as "(updated)"."""
    cdef Span rest = trimmed(span(date.end, max(date.end, line_around(passage, span(date.start, date.start)).end)))
    cdef uint32_t label = _label_before(passage, date.start)
    if label or first_byte(rest) not in b"([":
        return label
    rest.end = find_either(rest.start, rest.end, c")", c"]")
    label = words_in(rest) & (POSTED | OTHER_DAY)
    return label if label and _is_label(rest) else 0


cdef uint32_t _label_before(Span passage, Bytes date) noexcept:
    """POSTED, OTHER_DAY, AS_OF or 0, by the last such word in the date's line. A label may have a line of its own."""
    cdef Span taken, before = span(line_around(passage, span(date, date)).start, date)
    cdef Span above = line_above(passage, before)
    cdef uint32_t label = 0
    if size_of(before) < 12 and size_of(above) <= LONGEST_LABEL and _is_label(above):
        before.start = above.start
    while not is_empty(before):
        label = take_phrase(&WORDS, &before, &taken) & (POSTED | OTHER_DAY | AS_OF) or label
    return label


cdef bint _is_label(Span line) noexcept:
    """It has no date of its own, and is no headline such as "Release notes"."""
    cdef Span taken, rest = line
    cdef int others = 0
    while not is_empty(rest):
        others += not take_phrase(&WORDS, &rest, &taken) and not is_empty(taken)
    return others <= 1 and not is_digit(last_code(trimmed(line))) or last_code(trimmed(line)) in (c":", 0xFF1A)


cdef bint is_field(Span before, Span rest, uint32_t label) noexcept:
    """And no part of a sentence or of a name, as in "Notes for 6 May 2024" and "6 May 2024 was wet"."""
    cdef Span word, words = before, last = trimmed(before)
    cdef uint32_t meaning = 0
    cdef int small = 0
    cdef bint ends_small = False
    if label == POSTED:
        return True
    while not is_empty(words):
        word_meaning = take_phrase(&WORDS, &words, &word)
        if not is_empty(word):
            meaning, ends_small = word_meaning, is_small(word) and word.end == last.end
            small += is_small(word) and not meaning
    if ends_small and not meaning & (BEFORE_DATE | WEEKDAY) and before.end[-1] != INLINE_EDGE:
        return False
    if meaning != WEEKDAY and count_letters(before) and equals(trimmed(rest), b".") and not words_in(before) & BY:
        return False
    words = rest
    while not is_empty(words):
        small += not take_phrase(&WORDS, &words, &word) and is_small(word)
    return small <= (1 if last_code(trimmed(rest)) in (c".", c"!", c"?", 0x3002) else MOST_SMALL_WORDS) and (
        not contains(rest, b"\xe3\x80\x82"))


cdef inline bint is_small(Span word) noexcept:
    return not is_empty(word) and Py_UNICODE_ISLOWER(code_point(word.start, word.end))


cdef bint is_in_name(Span before, Span rest) noexcept:
    """As in "tides-2024.05.06.zip", or in code."""
    rest.start += size_of(rest) > 1 and rest.start[0] in b"-._"
    return c"a" <= first_byte(rest) <= c"z" or last_code(before) in (c"'", c'"', c"_", c"=", c"{")


cdef bint has_other_label(Span before) noexcept:
    """Before a colon, any word but "Date" says that it is the date of something else, as "In stores:" does."""
    cdef Span word
    cdef uint32_t meaning = 0
    before = trimmed(before)
    if last_code(before) not in (c":", 0xFF1A) or contains(before, b"publi") or contains(before, b"ffentlich"):
        return False
    before.end = last_character(before)
    while count_letters(before):
        meaning = take_phrase(&WORDS, &before, &word)
    return not meaning & (DATE_LABEL | BY | BEFORE_DATE)


cdef bint opens_paragraph(Span before, Span rest, uint32_t label) noexcept:
    """As news agencies write: "Kiel, 6 May 2024 – The mill"."""
    before, rest = trimmed(before), trimmed(rest)
    if size_of(before) > LONGEST_PLACE or is_empty(rest):
        return False
    return (label == POSTED or last_code(before) in (c" ", c",", c"(", c"/", c"-", 0x2013, 0x2014)) and (
        code_point(rest.start, rest.end) in (c".", c":", c")", c"-", c"/", c"|", 0x2013, 0x2014))


cdef bint is_period(Span before, Span rest) noexcept:
    """As in "4–6 May 2024", "6 May 2024 – 9 May 2024" and "6 May 2024, 10:00–12:00"."""
    cdef Span end = trimmed(before)
    if last_code(end) in (c"-", 0x2013):
        end = trimmed(span(end.start, last_character(end)))
        end.end -= last_code(end) == c"."
        if is_digit(last_code(end)) and (size_of(end) < 3 or not is_digit(end.end[-3]) and end.end[-3] != c":"):
            return True
    rest = trimmed(rest)
    if is_empty(rest) or code_point(rest.start, rest.end) not in (c"-", 0x2013):
        return _has_hours(rest)
    cdef Date second = find_date(first_bytes(rest, LONGEST_PLACE), ANY_LOCALE)
    return _has_hours(rest) or second.year and second.written.start - rest.start <= LONGEST_WEEKDAY and (
        not words_in(span(rest.start, second.written.start)) & OTHER_DAY)


cdef inline bint has_time(Span rest) noexcept:
    cdef Bytes colon = find_byte(rest.start, first_bytes(rest, 12).end, c":")
    return rest.start < colon < rest.end and colon[0] == c":" and is_digit(colon[-1])


cdef bint _has_hours(Span text) noexcept:
    """Two times of day, one close behind the other. A time zone's offset is none."""
    cdef Bytes earlier = NULL
    cdef Bytes p = text.start
    while (p := find_byte(p + 1, text.end, c":")) < text.end - 1:
        if is_digit(p[-1]) and is_digit(p[1]):
            if earlier and 4 < p - earlier <= 16 and not contains(span(earlier, p), b"+"):
                return True
            earlier = <Bytes>NULL if earlier and p - earlier == 3 else p
    return False


cdef bint is_event(Span passage, Span line) noexcept:
    """An invitation gives its hours or its venue in the lines around its date."""
    cdef Span near = line_above(passage, line_above(passage, line))
    cdef Bytes end = line_below(passage, line_below(passage, line_below(passage, line))).end
    while near.start < end:
        if size_of(near) <= LONGEST_DATELINE // 2 and (_has_hours(near) or _has_event_label(near)):
            return True
        near = line_below(passage, near)
    return words_in(line) & (EVENT | VENUE) and not words_in(line) & BY


cdef bint _has_event_label(Span line) noexcept:
    """As in "Venue: the mill", "Room 12" and "Spring Meeting"."""
    cdef Span word, rest = line
    cdef bint is_name = True
    while not is_empty(rest):
        meaning = take_phrase(&WORDS, &rest, &word)
        is_name &= not is_small(word)
        if meaning & (EVENT | VENUE) and first_byte(trimmed(rest)) in b":123456789" or (
                meaning & EVENT and is_name and is_empty(trimmed(rest))):
            return True
    return False
