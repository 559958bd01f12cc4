# Whether a page is no more than a notice on one topic, such as "not found".
#
# The plainer and the more prominent the message, the more other text may stand beside it.

cdef enum:
    # Bytes of other text. They were set by reading the pages of common servers and themes, and short real pages.
    BESIDE_WEAK = 30
    BESIDE_UNHEADED = 100
    BESIDE_CLEAR = 100
    BESIDE_ADVISED = 400
    BESIDE_CONFIRMED = 1000
    NEVER = -1
    LONGEST_ADVICE = 320
    SHORT_LINE = 50
    MOST_UNHEADED = 1100  # Of all text outside links, if neither the title nor a heading has the message.
    # Lines.
    FIRST_LINES = 7
    MOST_LINES = 200
    FREE_LINKS = 2
    FREE_ADVICE = 3
    MOST_MESSAGES = 16

cdef enum Position:
    IN_TITLE = 1
    IN_HEADING = 2
    IN_TEXT = 4
    PROMINENT = 3

# The different messages on one topic, and where each stands.
cdef struct Notice:
    int topic
    Clause messages[MOST_MESSAGES]
    uint8_t positions[MOST_MESSAGES]
    int count
    int anywhere  # All their positions.
    int lines  # How many lines of the text have one.
    int strength
    bint is_marked


cdef bint is_refusal(Evidence* page) except -1:
    return _strongest_notice(page) == REFUSAL


cdef bint is_server_error(Evidence* page) except -1:
    return _strongest_notice(page) == SERVER_ERROR


cdef bint is_not_found(Evidence* page) except -1:
    return _strongest_notice(page) == NOT_FOUND


cdef int _strongest_notice(Evidence* page) except -1:
    """Among equals the first wins, and "not found" is last because it alone takes a page out of a corpus."""
    cdef int strength, best = 0
    cdef Topic topic
    cdef Topic[3] topics = [REFUSAL, SERVER_ERROR, NOT_FOUND]
    if page.notice < 0:
        page.notice = NO_TOPIC
        for topic in topics:
            if (strength := _strength_of_notice(page, topic)) > best:
                best, page.notice = strength, topic
    return page.notice


cdef int _strength_of_notice(Evidence* page, Topic topic) except -1:
    """0 if the page is not such a notice."""
    cdef Notice notice
    cdef Line* line = NULL
    _read_notice(page, topic, &notice)
    if not (notice.is_marked or notice.strength and not page.is_article) or _only_mentions(page, &notice):
        return 0
    cdef bint is_confirmed = notice.count + notice.is_marked > 1 and (
        notice.is_marked or notice.anywhere & PROMINENT and notice.strength == SENTENCE)
    cdef int size = _size_of_rest(page, is_confirmed, notice.strength)
    if size > (BESIDE_CONFIRMED if is_confirmed else _allowance(page, &notice)):
        return 0
    while (not is_confirmed or size > BESIDE_ADVISED) and (line := next_own(page, line)):
        if _is_other(page, line) and not line.level and has_word(page, line, EXPLAINS):
            return 0
    return notice.strength + count_bits(notice.anywhere) + 2 * notice.is_marked


cdef int _read_notice(Evidence* page, Topic topic, Notice* notice) except -1:
    """Beside a message in the title or the heading, only the first few lines count."""
    cdef Line* line = NULL
    cdef int number = 0, start = 0, end = MOST_LINES, filled = 0
    notice.topic, notice.is_marked = topic, topic == NOT_FOUND and page.says_not_found
    notice.count = notice.anywhere = notice.lines = notice.strength = 0
    for index in range(0 if has_word(page, &page.title, EXPLAINS) else clause_count(page, &page.title)):
        _add_message(notice, clause_of(page, &page.title, index), IN_TITLE)
    _add_messages(page, notice, page.heading, IN_HEADING)
    if not (notice.anywhere or notice.is_marked) and (
            page.size > MOST_UNHEADED or page.is_article or _has_unrelated_text(page)):
        return 0
    while line := next_own(page, line):
        start = max(0, filled - 2) if line == page.heading and notice.anywhere else start
        filled += line.size > 0
        line.has_notice = False
    if notice.anywhere:
        end = start + FIRST_LINES
    while (line := next_own(page, line)) and number < end:
        if line.size and number >= start and line != page.heading and (
                min(filled, end) - start == 1 or not line.is_quoted):
            line.has_notice = _add_messages(page, notice, line, IN_TEXT)
            notice.lines += line.has_notice
        number += line.size > 0
    if notice.strength == WEAK and (notice.count > 1 or notice.anywhere & IN_HEADING and (
            has_word(page, page.heading, ERROR) and not notice.messages[0].others)):
        notice.strength = CLEAR
    return 0


cdef bint _has_unrelated_text(Evidence* page) except -1:
    """Whether `_size_of_rest` is sure to find too much for an unheaded message. That spares most pages' words."""
    cdef Line* line = NULL
    cdef int size = 0
    while size <= BESIDE_UNHEADED and (line := next_own(page, line)):
        if line.size and line != page.heading and most_other_words(page, line) and not (
                line.has_topic or line.words & ADVICE):
            size += line.size // 2 if line.size <= SHORT_LINE else line.size
    return size > BESIDE_UNHEADED


cdef bint _add_messages(Evidence* page, Notice* notice, Line* line, Position position) except -1:
    """A line that says something else first, as "Apache: 404 Not Found" does, only mentions the error."""
    cdef bint is_found = False, is_opening = True
    cdef Clause* clause
    for index in range(0 if line.level and has_word(page, line, EXPLAINS) else clause_count(page, line)):
        clause = clause_of(page, line, index)
        if is_found or is_opening or clause.strength == SENTENCE:
            is_found |= _add_message(notice, clause, position)
        is_opening &= not clause.others
    return is_found


cdef inline bint _add_message(Notice* notice, Clause* clause, Position position) noexcept:
    cdef int index = 0
    if clause.topic != notice.topic:
        return False
    while index < notice.count and memcmp(&notice.messages[index], clause, sizeof(Clause)):
        index += 1
    if index == notice.count < MOST_MESSAGES:
        notice.messages[index], notice.positions[index] = clause[0], 0
        notice.count += 1
    notice.positions[min(index, MOST_MESSAGES - 1)] |= position
    notice.anywhere |= position
    notice.strength = max(notice.strength, clause.strength)
    return True


cdef int _count_messages(Notice* notice, int positions, uint32_t word, int least) noexcept:
    """Those that stand in all of these positions, have this word unless it is 0, and are this strong."""
    cdef int count = 0
    for index in range(notice.count):
        count += notice.positions[index] & positions == positions and notice.messages[index].words & word == word and (
            notice.messages[index].strength >= least)
    return count


cdef bint _only_mentions(Evidence* page, Notice* notice) except -1:
    """As "Apache: 404 Not Found" and "Page not found after deploy" do, whatever the text quotes."""
    cdef Line* heading = page.heading
    cdef Clause* clause
    if notice.anywhere & IN_HEADING:
        return has_word(page, &page.title, EXPLAINS) and is_in_title(page, heading) and not (
            notice.is_marked or notice.lines)
    for index in range(0 if notice.is_marked else clause_count(page, heading)):
        clause = clause_of(page, heading, index)
        if clause.others >= 2 and not clause.topic and clause.words & NEGATION and clause.words & FOUND and (
                is_in_title(page, heading)):
            return True
    return has_word(page, heading, EXPLAINS) or says(page, heading, notice.topic)


cdef int _allowance(Evidence* page, Notice* notice) except? -2:
    """How much other text the page may have."""
    cdef bint is_said_twice, is_plain
    cdef bint is_headed_otherwise = (page.heading.level == 1 or is_in_title(page, page.heading)) and not (
        notice.anywhere & IN_HEADING or _is_exclamation(page, page.heading))
    if notice.is_marked or notice.anywhere & PROMINENT and notice.strength > WEAK:
        is_said_twice = notice.anywhere & PROMINENT == PROMINENT and not _count_messages(notice, PROMINENT, 0, WEAK)
        is_plain = is_said_twice or _is_advised(page) or _is_servers_own(page) or (
            notice.topic == NOT_FOUND and _count_messages(notice, IN_HEADING, 0, SENTENCE))
        return BESIDE_ADVISED if is_plain else BESIDE_CLEAR
    if _count_messages(notice, 0, WAIT, WEAK) == notice.count and _is_advised(page):
        return NEVER  # "Security check" and "Captcha" are subjects too, and a challenge sends nobody elsewhere.
    if notice.anywhere & PROMINENT:
        return NEVER if is_headed_otherwise else BESIDE_WEAK if _is_advised(page) else 0
    if not _stands_for_page(page, notice, is_headed_otherwise):
        return NEVER
    return BESIDE_UNHEADED if notice.strength > WEAK else 0 if page.count == notice.lines else NEVER


cdef bint _stands_for_page(Evidence* page, Notice* notice, bint is_headed_otherwise) except -1:
    """A message that neither the title nor the first heading has may be about a part, such as the comments."""
    cdef Line* line = NULL
    cdef int headings = 0
    if page.heading.level and page.parts & TEXT_AREA and notice.topic == REFUSAL:
        return False  # A form for messages has its own test for robots.
    if not is_headed_otherwise:
        return True
    while line := next_own(page, line):
        headings += line.level > 0 and line.size > 0
    # A witty headline, or the site's name, may stand above the message. A product's name may too.
    if headings > 2 or is_in_title(page, page.heading):
        return headings <= 2 and _count_messages(notice, 0, PAGE, SENTENCE) > 0
    return notice.topic == REFUSAL or _count_messages(notice, 0, PAGE, WEAK) > 0


cdef bint _is_servers_own(Evidence* page) noexcept:
    """A server's default page has one message as its title and heading, and no site around it."""
    for index in range(page.count):
        if not (page.first[index].size and is_own(page.first + index)):
            return False
    return same_bytes(text_of(page, page.heading), text_of(page, &page.title))


cdef bint _is_advised(Evidence* page) except -1:
    cdef Line* line = before_body(page)
    while line := next_own(page, line):
        if not line.level and _is_advice(page, line):
            return True
    return False


cdef inline bint _is_advice(Evidence* page, Line* line) except -1:
    return size_of(text_of(page, line)) <= LONGEST_ADVICE and has_word(page, line, ADVICE)


cdef bint _is_exclamation(Evidence* page, Line* line) except -1:
    cdef Clause* clause
    for index in range(clause_count(page, line)):
        clause = clause_of(page, line, index)
        if not clause.topic and (clause.others or clause.words & ~(FILLER | ERROR)):
            return False
    return True


cdef inline bint _is_other(Evidence* page, Line* line) noexcept:
    return line.size and line != page.heading and not line.has_notice


cdef int _size_of_rest(Evidence* page, bint is_confirmed, int strength) except -1:
    """Advice belongs on an error page, and so may links and teasers' excerpts. Short lines are often labels."""
    cdef Line* line = NULL
    cdef int size = 0, advice = 0, links = 0
    cdef bint is_excerpt = False
    while (line := next_own(page, line)) and size <= BESIDE_CONFIRMED:
        if _is_other(page, line):
            if advice < FREE_ADVICE and _is_advice(page, line):
                advice += 1
            elif not (is_excerpt or _is_exclamation(page, line)):
                size += line.size // 2 if line.size <= SHORT_LINE and strength > WEAK else line.size
        is_excerpt = is_confirmed and line.level and not line.size
    if is_confirmed or size > BESIDE_CONFIRMED or _is_advised(page):
        return size
    line = before_body(page)
    while line := next_own(page, line):
        links += not line.size
        size += size_of(text_of(page, line)) if not line.size and links > FREE_LINKS else 0
    return size
