# Tells authors' names from what pages put in their place or beside them: addresses, labels, dates and job titles.

from cpython.unicode cimport Py_UNICODE_ISLOWER

# How sure it is that a passage starts with a name.
cdef enum Setting:
    IS_AN_AUTHOR, MAY_BE_AUTHOR, NEEDS_LABEL

cdef enum:
    LONGEST_DECLARED = 200  # Bytes. One value may name several.
    LONGEST_BYLINE = 1000
    MOST_DECLARED_WORDS = 30
    MOST_WORDS = 5  # Of a name in the text.
    MOST_CHARACTERS = 8  # In scripts without spaces.

cdef struct Name:
    Span text
    int words
    bint is_unspaced


cdef Span declared_name(Span value) noexcept:
    """The value less a label such as "By". Empty if it names nobody."""
    cdef Span taken, rest, nothing = span(value.start, value.start)
    cdef int numbers = 0, words = 0
    if value.end - value.start > 2 and value.start[0] == value.end[-1] == c'"':
        value = span(value.start + 1, value.end - 1)
    value = _without_job(_without_label(first_bytes(value, LONGEST_DECLARED + LONGEST_LABEL)))
    rest = value
    if value.end - value.start > LONGEST_DECLARED or _is_address(value) or words_in(value) & MAKER:
        return nothing
    if take_phrase(&WORDS, &rest, &taken) & (NOBODY | BY) and not take_word(&rest, &taken):
        return nothing
    rest = value
    while take_word(&rest, &taken):
        numbers += is_digit(taken.start[0])
        words += 1
    while not is_empty(value) and value.end[-1] in b" ,;|-":
        value.end -= 1
    return value if 2 * numbers <= words <= MOST_DECLARED_WORDS and words and numbers < 3 else nothing


cdef int add_name(Buffer* byline, Span name) except -1:
    """Unless the byline has it."""
    cdef Span rest = whole(byline)
    cdef Py_ssize_t size = name.end - name.start
    if not size or byline.size + size > LONGEST_BYLINE:
        return 0
    while rest.end - rest.start >= size:
        if same_letters(span(rest.start, rest.start + size), name) and (
                rest.end - rest.start == size or rest.start[size] in b",; "):
            return 0
        rest.start = find_byte(rest.start, rest.end, c" ")
        rest.start += not is_empty(rest)
    if byline.size:  # Journals write "Lark, Ada".
        append_literal(byline, b"; " if contains(name, b",") and contains(whole(byline), b",") else b", ")
    return append(byline, name)


cdef int add_names_in(Buffer* byline, Span passage, Setting setting) except -1:
    """Add the first list of names in a passage, which is read in pieces, as its elements and signs cut it."""
    cdef Span piece, taken, rest
    cdef Name name
    cdef uint32_t word
    cdef bint is_vouched, expects_name = setting != NEEDS_LABEL, has_label = False, has_name = False
    while not is_empty(passage):
        expects_name |= has_name and passage.start[0] in b",&"
        piece = _take_piece(&passage)
        rest = piece
        while True:
            word = take_phrase(&WORDS, &rest, &taken)
            if is_empty(taken):
                break
            if word & (OTHER_CREDIT | MAKER):
                return 0
            if has_name and word & AND:
                expects_name = True
                continue
            if not has_name and word & BY and (taken.start == piece.start or _is_after_date(piece, taken)):
                expects_name = has_label = True
                continue
            if not expects_name:
                if has_name:
                    return 0
                continue
            rest.start = taken.start
            if skip_job(&rest):
                continue
            is_vouched = setting == IS_AN_AUTHOR or has_label and setting == MAY_BE_AUTHOR
            name = _take_name(&rest, is_vouched)
            expects_name = False
            # One word is a place if it follows a name, and may be anything unless the markup vouches for it.
            if name.words > (not name.is_unspaced and (has_name or not is_vouched)):
                add_name(byline, declared_name(name.text))
                has_name = True
            elif has_name or has_label:
                return 0
            else:
                rest.start = taken.end
    return 0


cdef Span _take_piece(Span* passage) noexcept:
    """Up to the next edge of an element, or the next sign that no name has. It starts at a word."""
    cdef Span word, piece = span(passage.start, next_character(passage.start, passage.end)), rest
    while piece.end < passage.end and not (piece.end[0] in b"\t\n,;&|/(" or piece.end[0] >= 0xC2 and code_point(
            piece.end, passage.end) in (0xB7, 0x2013, 0x2014, 0x2022, 0x3001, 0xFF08, 0xFF0C, 0xFF5C)):
        piece.end += 1
    passage.start = piece.end
    rest = piece
    take_word(&rest, &word)
    return span(word.start, piece.end)


cdef bint _is_after_date(Span piece, Span label) noexcept:
    """As in "Posted on 6 May by", and not in "Sorted by"."""
    cdef Span before = trimmed(span(piece.start, label.start))
    return is_digit(before.end[-1]) or before.end[-1] == c"-" or words_in(before) & POSTED


cdef Name _take_name(Span* piece, bint may_be_lower_case) noexcept:
    """Capitalised words, with particles between them. A user name may be one word of any kind."""
    cdef Name name
    name.text, name.words, name.is_unspaced = span(piece.start, piece.start), 0, False
    cdef Span taken, rest = trimmed(piece[0])
    cdef Date date = find_date(rest, ANY_LOCALE)
    cdef unsigned int first
    cdef Bytes last_space = piece.start
    cdef uint32_t word = 0
    cdef bint is_one_word = may_be_lower_case and find_space(rest.start, rest.end) == rest.end and not date.year
    rest.end = date.written.start if date.year else rest.end
    while True:
        word = take_with_jobs(&rest, &taken)
        if word & JOB and name.words > 1 and taken.start[-1] == c"-":  # As in "Ada Lark Online-Redakteurin".
            name.words, name.text.end = name.words - 1, last_space
        if is_empty(taken) or word & (NOT_NAME | WEEKDAY | JOB | RANK | POSTED | OTHER_DAY | AS_OF | OTHER_CREDIT):
            break
        first = code_point(taken.start, taken.end)
        if (Py_UNICODE_ISLOWER(first) or is_digit(first)) and not is_one_word and (
                not name.words or taken.start[-1] == c" "):
            if name.words and word & PARTICLE:
                continue
            break
        if name.words and contains(span(name.text.end, taken.start), b" - "):
            break
        last_space = name.text.end if name.words and taken.start[-1] == c" " else last_space
        name.is_unspaced |= stands_alone(first)
        name.words += not name.words or taken.start[-1] == c" " or stands_alone(first)
        name.text.end = taken.end
    # "Show all posts" and "Sun Dec 14" start with capitals too.
    cdef bint goes_on = not is_empty(taken) and (
        name.words == 1 and not word & BEFORE_DATE or is_digit(taken.start[0]) and not may_be_lower_case)
    if goes_on or name.words > (MOST_CHARACTERS if name.is_unspaced else MOST_WORDS) or (
            name.text.end - name.text.start < 3 or first_byte(span(name.text.end, piece.end)) == c":"):
        name.words = 0
    piece.start = name.text.end
    return name


cdef Span _without_job(Span value) noexcept:
    """Less a job title before or after the name. Nothing is left of one that stands alone."""
    cdef Span word, job, rest = value
    if not may_have_job(value):
        return value
    while not is_empty(rest):
        name_end = rest.start
        job = _take_piece(&rest)
        if is_empty(job):
            continue
        if not skip_job(&job):
            name = _take_name(&job, False)
            if name.words > 1 and is_empty(rest) and skip_job(&job) and is_empty(job):
                return span(value.start, name.text.end)
            continue
        if name_end > value.start:
            return trimmed(span(value.start, name_end)) if is_empty(rest) else value
        job.end = value.end
        take_word(&job, &word)
        return span(word.start, value.end)
    return value


cdef Span _without_label(Span value) noexcept:
    """The "Von" of "Von Miller" and the "Di" of "Di Maria" are none."""
    cdef Span label, word, rest = value, name
    if not take_phrase(&WORDS, &rest, &label) & BY or first_byte(rest) not in b" :\xef":
        return value
    name = rest
    take_word(&rest, &word)
    if first_byte(name) == c" " and find_space(word.start, value.end) == value.end and not (
            starts_with(label, b"by") or label.end - label.start > 4):
        return value
    return span(word.start, value.end)


cdef bint _is_address(Span value) noexcept:
    """Or a template's own syntax."""
    cdef Bytes p = value.start
    while p < value.end:
        if p[0] in b"@<{%$=\\" or p[0] == c"/" and (p == value.start or p[-1] == c"/"):
            return True
        p += 1
    return contains(value, b"www.") or contains(value, b".com/") or (
        value.end - value.start > 24 and is_letter(value.start[0]) and find_space(value.start, value.end) == value.end)
