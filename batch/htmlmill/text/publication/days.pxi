# Chooses the day of publication. `Source` in clues.pxi has the order of trust.

cdef enum:
    LONGEST_DATELINE = 160  # Bytes. A longer line is prose, and its dates are those of the story.
    LONGEST_LABEL = 40
    MOST_DATES = 100  # That are tried in a page's text. Clues may lie within each other, and each try reads them all.
    # Minutes.
    DAY = 24 * 60
    SAME_MOMENT = 2
    # Between these times of UTC, the day is the same from Los Angeles to Sydney.
    FIRST_SAFE_MINUTE = 8 * 60
    LAST_SAFE_MINUTE = 13 * 60


cdef int choose_date(Publication page) except -1:
    page.locale = locale_of(field(page.metadata, LANGUAGE))
    page.published_source = NO_SOURCE
    reset(page.published)
    _read_all(page, False)
    cdef Date declared = page.date
    cdef int source = page.date_source
    if _is_utc(declared) and not FIRST_SAFE_MINUTE <= declared.minute < LAST_SAFE_MINUTE:
        _read_all(page, True)
        page.date, page.date_source = page.date if _is_local_day(page.date, declared) else declared, source
    return 0


cdef int _read_all(Publication page, bint wants_local) except -1:
    page.date.year, page.date_source, page.wants_local = 0, NO_SOURCE, wants_local
    page.dates_left = MOST_DATES
    for index in range(page.clues.found.count):
        if clue_at(page.clues, index).subject == A_DATE:
            _read_clue(page, index)
    _read_linked_dates(page)
    if page.date_source > IN_URL:
        _read_url(page, field(page.metadata, PAGE_URL))
        _read_url(page, field(page.metadata, CANONICAL))
    if page.date_source > DATELINE and page.trusts_text and not (
            page.clues.outline.is_plain_text or _is_calendar(page.path)):
        _read_datelines(page)
    return 0


cdef bint _is_calendar(Span path) noexcept:
    """Under /events/, the date beside a headline is the event's."""
    cdef Span word
    while not is_empty(path):
        if take_phrase(&WORDS, &path, &word) & EVENT and word.start[-1] == c"/" and first_byte(path) in b"/\0":
            return True
    return False


cdef int _read_datelines(Publication page) except -1:
    cdef Datelines datelines = page.datelines
    cdef Date date = NO_DATE
    datelines.locale, datelines.says_article = page.locale, page.items.has_article
    cdef int source = datelines.choose(&date, month_in_path(page.path))
    return _offer(page, source, date.written, date) if date.year else 0


cdef int _offer(Publication page, int source, Span written, Date date) except -1:
    """`published` takes a declared value even if it cannot be read as a day."""
    if page.wants_local and _is_utc(date):
        return 0
    # Where the two that say the same disagree, the later one has been moved by an update.
    if date.year and (source < page.date_source or source == LINKED_ARTICLE and (
            page.date_source == OPEN_GRAPH and _minutes(date) < _minutes(page.date) - DAY * (
                date.minute < 0 or page.date.minute < 0) - SAME_MOMENT)):
        page.date, page.date_source = date, source
    if source < page.published_source and not is_empty(trimmed(written)):
        reset(page.published)
        append_tidied(page, page.published, written)
        page.published_source = source
    return 0


cdef inline bint _is_utc(Date date) noexcept:
    return date.year and date.minute >= 0 and not date.offset


cdef inline int _minutes(Date date) noexcept:
    return day_number(date) * DAY + max(date.minute, 0) - date.offset


cdef bint _is_local_day(Date local, Date utc) noexcept:
    """Many systems declare UTC. The page's own day is that of the same moment, where it shows one that can be."""
    if not local.year or local.minute >= 0:
        return local.year and abs(_minutes(local) - _minutes(utc)) <= SAME_MOMENT
    # Midnight stands for a day with no time.
    return utc.minute > 0 and day_number(local) - day_number(utc) == (-1 if utc.minute < FIRST_SAFE_MINUTE else 1)


cdef int _read_linked_dates(Publication page) except -1:
    cdef Item* node
    cdef Span value
    for index in range(page.items.count):
        node = item_at(page.data, page.items.nodes[index])
        source = LINKED_MEDIA if node.meaning & TYPE_MEDIA else (
            LINKED_PAGE if node.meaning & TYPE_PAGE else LINKED_ARTICLE)
        value = page.data.text_of(node.values[<int>KEY_DATE_PUBLISHED], &page.scratch)
        _offer(page, source, value, read_declared(value, page.locale))
        value = page.data.text_of(node.values[<int>KEY_DATE_CREATED], &page.scratch)
        _offer(page, max(source, MARKED), value, read_declared(value, page.locale))
    return 0


cdef int _read_clue(Publication page, int index) except -1:
    cdef Clue* clue = clue_at(page.clues, index)
    cdef Span value = value_of_clue(page.clues, clue), text = text_of_clue(page.clues, clue)
    cdef bint is_declared = not clue.passage or clue.source == MICRODATA
    if clue.source >= page.date_source or not page.places.is_in_place(index):
        return 0
    if is_declared:
        value = text if is_empty(value) else value
        return _offer(page, clue.source, value, read_declared(value, page.locale))
    if clue.source > MARKED and not page.trusts_text:
        return 0
    cdef Date date = read_declared(value, page.locale)
    if not date.year:
        return _read_text(page, text, clue.source)
    cdef Bytes first_digit = text.start
    while first_digit < text.end and not is_digit(first_digit[0]):
        first_digit += 1
    cdef uint32_t label = label_of(whole(&page.clues.passages), span(first_digit, text.end))
    if not label & (OTHER_DAY | AS_OF) and (clue.source == MARKED or label or _is_short_line(page, text)):
        _offer(page, clue.source, value, date)
    return 0


cdef int _read_text(Publication page, Span text, int source) except -1:
    cdef Date date
    cdef uint32_t label
    text.end = text.start + min(text.end - text.start, LONGEST_PASSAGE)
    while page.dates_left and (date := find_date(text, page.locale)).year:
        page.dates_left -= 1
        text.start, label = date.written.end, label_of(whole(&page.clues.passages), date.written)
        if not label & (OTHER_DAY | AS_OF) and _is_short_line(page, date.written) and (
                not page.places.is_in_clue(date.written, A_DATE)):
            return _offer(page, source, date.written, date)
    return 0


cdef int _read_url(Publication page, Span url) except -1:
    cdef Date date = date_in_path(as_base(url).path)
    cdef char written[16]
    if date.year:
        snprintf(written, sizeof(written), b"%04d-%02d-%02d", date.year, date.month, date.day)
        _offer(page, IN_URL, literal(written), date)
    return 0


cdef Span _line_around(Publication page, Span text) noexcept:
    return line_around(whole(&page.clues.passages), text)


cdef inline bint _is_short_line(Publication page, Span text) noexcept:
    """A short sentence is prose too."""
    cdef Span line = trimmed(_line_around(page, text))
    cdef Py_ssize_t others = (line.end - line.start) - (text.end - text.start)
    return others <= LONGEST_DATELINE and not (others > 12 and line.end[-1] in b".!?" and line.end[-2] != c"m" and not (
        words_in(line) & (POSTED | BY)))
