# Reads dates as pages write them. The day is the written one: no clock or time zone has a say.

# How a page's language reads 3/4/2024.
cdef enum Order:
    UNKNOWN_ORDER, DAY_FIRST, MONTH_FIRST

cdef struct Locale:
    Order order
    int listopad  # That month is October in Croatian, and November in Polish and Czech. 0 in other languages.

cdef struct Date:
    int year  # 0 if there is no date.
    int month
    int day
    int minute  # Of the day, or -1 unless both a time and its zone are given.
    int offset  # Minutes ahead of UTC.
    Span written

cdef enum:
    LISTOPAD = 13
    JOINS_PARTS = 16
    BEFORE_DIGITS = 24  # Bytes, from within a month's name.
    FIRST_YEAR = 1600
    LAST_YEAR = 2099
    # A number in a URL is more likely a date if it is one of the web's years.
    FIRST_URL_YEAR = 1995
    LAST_URL_YEAR = 2039

cpdef enum Custom:
    WRITES_MONTH_FIRST = 1
    WRITES_EITHER_FIRST = 2
    WRITES_LISTOPAD_10 = 4
    WRITES_LISTOPAD_11 = 8

cdef struct DatePart:
    Span text
    int number  # A month's too. -1 for another word.
    int digits  # 0 for a month's name.
    unsigned char before  # The sign between it and the part before, or a space, or "j" for a word such as 年.

cdef Phrases DATE_WORDS = load_phrases(
    {JOINS_PARTS: vocabulary.BETWEEN_PARTS, LISTOPAD: vocabulary.LISTOPAD, **dict(enumerate(vocabulary.MONTHS, 1))},
    False)
cdef Phrases CUSTOMS = load_phrases(
    {int(Custom[f"WRITES_{key.upper()}"]): phrases for key, phrases in vocabulary.CUSTOMS.items()}, False)
cdef Date NO_DATE
cdef Locale ANY_LOCALE = Locale(DAY_FIRST, 0)  # Where it only matters that there is a date.


cdef Locale locale_of(Span tag) noexcept:
    cdef Span taken
    cdef uint32_t custom = take_phrase(&CUSTOMS, &tag, &taken)
    cdef Order order = MONTH_FIRST if custom & WRITES_MONTH_FIRST else DAY_FIRST
    if is_empty(taken) or custom & WRITES_EITHER_FIRST or equals(taken, b"en") and is_empty(tag):
        order = UNKNOWN_ORDER  # Themes declare plain English on sites from everywhere.
    return Locale(order, 10 if custom & WRITES_LISTOPAD_10 else 11 if custom & WRITES_LISTOPAD_11 else 0)


cdef Date find_date(Span text, Locale locale) noexcept:
    """The first in the text."""
    cdef DatePart first, second, third
    cdef Date date
    text.start = _skip_to_digits(text)
    second = _take_part(&text)
    third = _take_part(&text)
    while not is_empty(text):
        first, second = second, third
        third = _take_part(&text)
        if first.number < 0 or second.number < 0 or third.number < 0:
            continue
        if second.number == LISTOPAD and not second.digits:  # Polish has no dot after the day, and Czech no "a".
            second.number = locale.listopad or (10 if second.before == c"." and second.text.end[-1] in b"aA" else 11)
        date = _date_of(first, second, third, locale.order)
        if not first.digits and third.digits == 2 and first_byte(text) == c":":  # As in "Mon May 6 09:30:00 PDT 2024".
            while not is_empty(text) and (third.digits != 4 or third.before != c" "):
                third = _take_part(&text)
            date = _date_of(first, second, third, locale.order)
        if date.year:
            date.written = span(first.text.start, third.text.end)
            if starts_with(text, b"\xe6\x97\xa5") or starts_with(text, b"\xec\x9d\xbc"):  # 日 and 일
                date.written.end += 3
            _read_time(&date, text)
            return date
    return NO_DATE


cdef Date read_declared(Span value, Locale locale) noexcept:
    """A value that is meant as a date may also be 20240506, or count the seconds or milliseconds since 1970."""
    value = trimmed(value)
    cdef Bytes p = value.start
    while p < value.end and is_digit(p[0]):
        p += 1
    cdef Date date
    if p - value.start in (8, 12, 14):
        date = _compact(value.start)
        _read_time(&date, span(p, value.end))
        return date
    if p - value.start in (10, 13) and p == value.end and value.start[0] == c"1":
        return _from_seconds(<int64_t>_digits(value.start, 5) * 100_000 + _digits(value.start + 5, 5))
    return NO_DATE if first_byte(value) == c"-" else find_date(value, locale)


cdef Date date_in_path(Span path) noexcept:
    """One that starts a segment, with more after it: a path that ends with a day lists that day's pages."""
    cdef Date date
    cdef Span rest
    while (found := find_byte(path.start, path.end, c"/")) < path.end:
        rest = path = span(found + 1, path.end)
        if path.end - path.start < 10 or take_number(&rest) < FIRST_URL_YEAR:
            continue
        if rest.start - path.start == 8:
            date = _compact(path.start)
        elif rest.start - path.start == 4 and _digits(rest.start + 1, 4) >= 0 and (
                rest.start[0] == rest.start[5] == c"/"):
            date = _checked(_digits(path.start, 4), _digits(rest.start + 1, 2), _digits(rest.start + 3, 2))
            rest.start += 5
        else:
            date = find_date(span(path.start, path.start + min(path.end - path.start, 14)), ANY_LOCALE)
            # In /2024/05/12-tips, the last number is no day.
            if not date.year or date.written.start != path.start or date.written.end == path.end or (
                    path.start[4] == c"/" and date.written.end[0] != c"/"):
                continue
            rest.start = date.written.end
        if FIRST_URL_YEAR <= date.year <= LAST_URL_YEAR and rest.end - rest.start > 1 and not (
                is_alnum(rest.start[0]) or starts_with(rest, b"/page/")):
            return date
    return NO_DATE


cdef Date month_in_path(Span path) noexcept:
    """The first day of the month that a blog's path names, as in /2024/05/mill."""
    while (found := find_byte(path.start, path.end, c"/")) < path.end - len(b"/2024/05/"):
        path.start = found + 1
        if found[5] == found[8] == c"/" and FIRST_URL_YEAR <= _digits(found + 1, 4) <= LAST_URL_YEAR and (
                not starts_with(span(found + 9, path.end), b"page/")):
            return _checked(_digits(found + 1, 4), _digits(found + 6, 2), 1)
    return NO_DATE


cdef int day_number(Date date) noexcept:
    """Days since the start of 1970."""
    cdef int year = date.year - (date.month < 3), month = (date.month + 9) % 12
    return 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + date.day - 719_469


cdef Bytes _skip_to_digits(Span text) noexcept:
    """To a word that is no later than the start of the first date. Reading words is slow."""
    cdef Bytes p = text.start
    while p < text.end and not is_digit(p[0]):
        p += 1
    if p < text.end:
        p -= min(p - text.start, BEFORE_DIGITS)
        while p > text.start and p[-1] > c" ":
            p -= 1
    return p


cdef DatePart _take_part(Span* text) noexcept:
    cdef DatePart part
    cdef Bytes start = text.start
    cdef uint32_t meaning = take_phrase(&DATE_WORDS, text, &part.text)
    cdef Span between = trimmed(span(start, part.text.start)), digits
    if size_of(between) > 1 and is_blank(last_code(between)):  # Such as a thin one.
        between.end = last_character(between)
    part.before = between.start[0] if between.end - between.start == 1 else c" " if is_empty(between) else c"?"
    if meaning == JOINS_PARTS:
        meaning, part.before = take_phrase(&DATE_WORDS, text, &part.text), c"j"
    digits = part.text
    part.number = meaning if 0 < meaning < JOINS_PARTS else take_number(&digits)
    part.digits = digits.start - part.text.start
    return part


cdef Date _date_of(DatePart first, DatePart second, DatePart third, Order order) noexcept:
    if second.digits > 2 or first.digits == 3 or second.before == c":" or third.before == c":":
        return NO_DATE
    if first.digits == 4:
        return _checked(first.number, second.number, third.number) if 0 < third.digits <= 2 else NO_DATE
    cdef int year = third.number
    # "3.11.22" is more likely a version, unless the page's language is known to write its dates so.
    if third.digits == 2 and first.digits and second.before == third.before and (second.before == c"/" or (
            second.before == c"." and second.digits == 2 and (first.digits == 2 or order == DAY_FIRST))):
        year += 2000 if year < 40 else 1900 if year >= 90 else 0
    if not first.digits:
        return _checked(year, first.number, second.number) if second.digits else NO_DATE
    if not second.digits and second.before in b",(?":  # As in a journal's "No. 6, May 2024".
        return NO_DATE
    if second.digits and (second.before != third.before or second.before not in b"./-j"):
        return NO_DATE
    if second.digits and first.number <= 12 < second.number and third.digits == 4:
        return _checked(year, first.number, second.number)
    if second.digits and second.before in b"/-" and first.number <= 12 and first.number != second.number:
        if second.number > 12 or order == MONTH_FIRST:
            return _checked(year, first.number, second.number)
        if order == UNKNOWN_ORDER:
            return NO_DATE
    return _checked(year, second.number, first.number)


cdef void _read_time(Date* date, Span rest) noexcept:
    """As ISO 8601 has it, give or take a space."""
    if rest.end - rest.start < 7 or rest.start[0] not in b"T " or rest.start[3] != c":":
        return
    cdef int hour = _digits(rest.start + 1, 2), minute = _digits(rest.start + 4, 2)
    rest.start += 6
    while not is_empty(rest) and (is_digit(rest.start[0]) or rest.start[0] in b":. "):
        rest.start += 1
    if rest.end - rest.start >= 5 and rest.start[0] in b"+-":
        date.offset = 60 * _digits(rest.start + 1, 2) + max(0, _digits(rest.end - 2, 2))
        date.offset *= -1 if rest.start[0] == c"-" else 1
    elif first_byte(rest) not in b"ZUG":
        return
    date.minute = 60 * hour + minute if hour >= 0 and minute >= 0 else -1


cdef Date _checked(int year, int month, int day) noexcept:
    """The days that stand for "none" in Unix, SQL Server and Excel are refused."""
    cdef Date date = NO_DATE
    cdef bint is_leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    cdef int days = 28 + is_leap if month == 2 else 30 if month in (4, 6, 9, 11) else 31
    if FIRST_YEAR <= year <= LAST_YEAR and 1 <= month <= 12 and 1 <= day <= days and (
            year * 10_000 + month * 100 + day not in (1970_01_01, 1969_12_31, 1900_01_01, 1899_12_30, 1753_01_01)):
        date.year, date.month, date.day, date.minute = year, month, day, -1
    return date


cdef Date _compact(Bytes p) noexcept:
    return _checked(_digits(p, 4), _digits(p + 4, 2), _digits(p + 6, 2))


cdef Date _from_seconds(int64_t seconds) noexcept:
    cdef Date date = _checked(2001, 1, 1)
    cdef int days = seconds // 86_400
    while day_number(_checked(date.year + 1, 1, 1)) <= days:
        date.year += 1
    while date.month < 12 and day_number(_checked(date.year, date.month + 1, 1)) <= days:
        date.month += 1
    date.day += days - day_number(date)
    date.minute = seconds % 86_400 // 60
    return date


cdef int _digits(Bytes p, int count) noexcept:
    """The number of exactly so many digits, or -1."""
    cdef Span text = span(p, p + count)
    cdef int number = take_number(&text)
    return number if is_empty(text) else -1
