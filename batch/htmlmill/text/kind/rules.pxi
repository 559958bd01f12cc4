# The kinds that are told by a page's structure more than by a message: walls, stubs, shells and listings of files.

cdef enum:
    # Lines.
    CHALLENGE_LINES = 25
    SHELL_LINES = 60
    STUB_LINES = 3
    BARE_LINES = 12  # A page with no site around it.
    # Bytes of text outside links.
    LITTLE_TEXT = 900
    LOGIN_TEXT = 250
    STUB_TEXT = 200
    LABELS_TEXT = 60
    SHELL_TEXT = 40
    AROUND_SHELL = 400
    MENUS_OF_SHELL = 3000  # With the links.
    LONGEST_BUTTON = 120
    # Bytes of the page.
    SCRIPTED_STUB = 10_000
    SERVERS_STUB = 1500
    # Seconds. After a longer one, the page was meant to be read.
    LONGEST_DELAY = 15
    SHORT_DELAY = 5  # If it does not say that it has moved.
    # Beside its files a listing may have links to the server's maker, a size and a date for each, and a README.
    OTHER_LINKS = 2
    TEXT_PER_FILE = 150
    FREE_TEXT = 3000


cdef bint is_challenge(Evidence* page) except -1:
    cdef bint is_short = page.own_size <= LITTLE_TEXT and page.count <= CHALLENGE_LINES
    cdef int telling = CHALLENGE_MARKUP
    if page.is_article or not (is_short or says(page, &page.title, REFUSAL)):
        return False
    if not page.count and is_empty(text_of(page, &page.title)):
        telling |= SENSOR_MARKUP
    if is_short and _is_bare(page) and has_word(page, &page.title, WAIT) and not (
            has_word(page, &page.title, EXPLAINS) or page.parts & TEXT_AREA):
        telling |= CAPTCHA_MARKUP
    return markup_of(page, telling) != 0


cdef inline bint _is_bare(Evidence* page) noexcept:
    return page.own_count == page.count <= BARE_LINES


cdef bint is_login_wall(Evidence* page) except -1:
    """Many real pages have a form to log in, but none is named after it."""
    cdef bint is_named = _names_login(page, &page.title) or _names_login(page, page.heading)
    cdef bint has_password = page.parts & PASSWORD_FIELD, has_demand = False, is_for_page = False
    cdef int rest = 0, prose = 0
    cdef Line* line = NULL
    if not (is_named or (has_password if page.heading.level == 1 else page.own_size <= LOGIN_TEXT)):
        return False
    while line := next_own(page, line):
        if line.size and says(page, line, SIGN_IN, SENTENCE):
            has_demand = True
            is_for_page |= _demands_for_page(page, line)
        else:
            rest += 0 if line == page.heading else line.size
            prose += line.size if line.size > SHORT_LINE else 0
    if page.heading.level == 1 and not is_named:
        return is_for_page and rest <= LABELS_TEXT
    if is_named and (has_password or has_demand) and not page.is_article:
        return prose <= (2 * LOGIN_TEXT if has_password and says(page, &page.title, SIGN_IN) else LOGIN_TEXT)
    return not prose and page.own_size <= LOGIN_TEXT and page.size <= LITTLE_TEXT and (
        is_for_page or says(page, page.heading, SIGN_IN, SENTENCE))


cdef inline bint _names_login(Evidence* page, Line* line) except -1:
    return says(page, line, SIGN_IN) and not has_word(page, line, EXPLAINS)


cdef bint _demands_for_page(Evidence* page, Line* line) except -1:
    """And not for a part of it, such as its prices or an attachment."""
    cdef Clause* clause
    for index in range(clause_count(page, line)):
        clause = clause_of(page, line, index)
        if clause.topic == SIGN_IN and (not clause.others or clause.words & PAGE):
            return True
    return False


cdef bint is_consent_wall(Evidence* page) except -1:
    """A banner lies over something else, and a cookie policy asks for nothing in its title or has menus around it."""
    cdef Line* heading = NULL
    cdef Line* line
    cdef bint is_titled = says(page, &page.title, CONSENT_WALL), has_accept = False, has_banner_heading = False
    cdef bint are_headings_on_consent = True, is_all_banner = True, heading_is_first = False
    cdef int prose = 0, in_banner = 0, lines = 0, lines_before_prose = 0
    for index in range(page.count):
        line = page.first + index
        has_banner_heading |= line.level and line.place & IN_BANNER
        is_all_banner &= line.place & IN_BANNER != 0
        if not line.size or line.place & BESIDE:
            continue
        if line.level and is_own(line) and not heading:
            heading, heading_is_first = line, not lines
        if line.size > 30:
            lines_before_prose = lines_before_prose if prose else lines
            prose += line.size
            in_banner += line.size if line.place & IN_BANNER else 0
        lines += 1
    cdef bint is_headed = is_titled or heading and says(page, heading, CONSENT_WALL)
    if page.is_article or not (is_headed or page.size <= LITTLE_TEXT) or heading and has_banner_heading or (
            0 < in_banner < prose and not is_titled):
        return False
    cdef int on_consent = prose
    for index in range(page.count):
        line = page.first + index
        if line.size > 30 and not line.place & BESIDE and not has_word(page, line, CONSENT):
            on_consent -= line.size
            if 3 * on_consent < 2 * prose and not (is_headed or in_banner):
                return False
    for index in range(page.count if on_consent else 0):
        line = page.first + index
        has_accept |= size_of(text_of(page, line)) < LONGEST_BUTTON and has_word(page, line, ACCEPT)
        are_headings_on_consent &= not (line.level and line.size and is_own(line)) or has_word(page, line, CONSENT)
    if not has_accept:
        return False
    if is_headed:
        return (is_titled or heading.level == 1 or heading_is_first) and 3 * on_consent >= prose and (
            not has_word(page, &page.title, EXPLAINS))
    if has_named_element(page, NAMES_MOUNT):
        return False
    if _is_bare(page) and 3 * on_consent >= 2 * prose and _has_accept_button(page):
        return True
    if has_word(page, &page.title, CONSENT):
        return False
    if in_banner:
        return is_all_banner and not page.parts & MEDIA
    return on_consent == prose and lines_before_prose <= 1 and are_headings_on_consent


cdef bint _has_accept_button(Evidence* page) except -1:
    cdef Node* node = page.outline.root
    while (node := node + 1) < page.outline.end:
        if node.tag == TAG_BUTTON and phrases_in(
                &WORDS, first_bytes(text_in(page.outline, node), LONGEST_BUTTON)) & ACCEPT:
            return not has_word(page, &page.title, EXPLAINS)
    return False


cdef bint is_redirect(Evidence* page) except -1:
    if page.size > LITTLE_TEXT:
        return False
    cdef bint has_media = page.parts & (MEDIA | FORM) != 0, is_said = says(page, &page.title, MOVED)
    cdef bint leaves = size_of(page.source) < SCRIPTED_STUB and page.outline.has_script and _sets_location(page.source)
    cdef int others = 0, shown = 0, shown_size = 0
    cdef Line* line = NULL
    if not (page.delay >= 0 or leaves or size_of(page.source) < SERVERS_STUB):
        return False
    while line := next_own(page, line):
        is_said |= says(page, line, MOVED)
        others += 0 if says(page, line, MOVED) else line.size
    if others > STUB_TEXT:
        return False
    if 0 <= page.delay <= (
            LONGEST_DELAY if is_said or not page.count
            else SHORT_DELAY if page.count <= STUB_LINES and not has_media else 1):
        return True
    if leaves and not has_named_element(page, NAMES_MOUNT):
        for index in range(page.count):
            if not says(page, page.first + index, SCRIPT):
                shown, shown_size = shown + 1, shown_size + page.first[index].size
        return is_said or not has_media and (not page.count or shown == 1 and not shown_size and page.parts & REFRESH)
    # The body that a server sends with its 301, saved without the status.
    line = &page.title
    if is_empty(text_of(page, line)) and page.count and page.parts & LINK and not most_other_words(page, page.first):
        line = page.first
    return size_of(page.source) < SERVERS_STUB and says(page, line, MOVED, CLEAR) and page.count <= STUB_LINES and (
        others <= SHELL_TEXT * (2 if page.parts & ADDRESS else 1))


cdef bint _sets_location(Span source) noexcept:
    while (found := find_text(source, b"location")) < source.end:
        source.start = found + len(b"location")
        if starts_with(source, b".replace") or starts_with(source, b".assign"):
            return True
        source.start += len(b".href") if starts_with(source, b".href") else 0
        source.start = find_non_space(source.start, source.end)
        if starts_with(source, b"=") and not starts_with(source, b"=="):
            return True
    return False


cdef bint is_shell(Evidence* page) except -1:
    cdef bint asks = False, asks_in_heading = False, waits = False
    cdef bint has_heading = False, has_sentence = False, is_all_fallback = True
    cdef int rest = 0, shown = 0
    cdef Line* line = NULL
    if page.size > LITTLE_TEXT or page.own_count > SHELL_LINES:
        return False
    while shown <= STUB_TEXT and (line := next_own(page, line)):
        if _asks_for_script(page, line):
            continue
        if has_word(page, line, LOADING) and most_other_words(page, line) <= 1:
            waits = True
        else:
            rest, shown = rest + 1, shown + size_of(text_of(page, line))
            has_heading |= line.level != 0
            has_sentence |= last_code(text_of(page, line)) in (c".", 0x3002)
            is_all_fallback &= line.place & IN_NOSCRIPT != 0
    for index in range(page.count if shown <= STUB_TEXT else 0):
        if _asks_for_script(page, page.first + index):
            asks, asks_in_heading = True, asks_in_heading or page.first[index].level
    if shown > (STUB_TEXT if asks else SHELL_TEXT):
        return False
    if asks:  # A short page may have a <noscript> for its comments or its map.
        return asks_in_heading or is_all_fallback or shown <= SHELL_TEXT and not (has_heading or has_sentence)
    if not page.outline.has_script or page.size >= AROUND_SHELL or page.outline.text.size >= MENUS_OF_SHELL:
        return False
    if waits or has_named_element(page, NAMES_MOUNT):
        return not has_heading or waits and rest == 1
    return not rest and (not page.parts & MEDIA_WITH_SCRIPTS or has_named_element(page, NAMES_PLACEHOLDER))


cdef inline bint _asks_for_script(Evidence* page, Line* line) except -1:
    """In a <noscript> it needs no table, as the word is the same in every language."""
    if line.place & IN_NOSCRIPT and line.size <= STUB_TEXT and contains(text_of(page, line), b"javascript"):
        return True
    return says(page, line, SCRIPT)


cdef bint is_file_list(Evidence* page) except -1:
    """A server's listing of a folder. Its title or heading has a path, and its links name the files they lead to."""
    cdef Outline* outline = page.outline
    cdef Node* first = first_text_in(outline.root)
    cdef Node* node = outline.root
    cdef Span target, label, title = text_of(page, &page.title), folder = _path_in(title)
    cdef int files = 0, parents = 0, others = 0, unlinked = outline.text.size
    cdef bint has_list = False
    if not first:
        return False
    if is_empty(folder) and parent_of(first).role == ROLE_HEADING:
        folder = _path_in(text_in(outline, first))
    if is_empty(folder) and not (is_empty(title) and first.context & IN_LISTING):
        return False
    while (node := node + 1) < outline.end:
        has_list |= node.role == ROLE_BULLETS
        label = trimmed(text_in(outline, node)) if node.role == ROLE_LINK else literal(b"")
        if is_empty(label):
            continue
        unlinked -= text_size(node)
        target = _unquoted(page, value_of(outline, node, ATTR_HREF))
        if _names_its_file(target, label, folder):
            files += 1
        elif _is_only_dots(target) or starts_with_bytes(folder, target):
            parents += 1
        else:
            others += target.start[0] not in b"?#"
    if is_empty(folder):  # Go's server writes nothing but the links.
        return files and not others and unlinked <= 2 * (files + 1)
    if files:
        return others <= OTHER_LINKS + files // 2 and unlinked <= FREE_TEXT + files * TEXT_PER_FILE
    return same_bytes(text_in(outline, first), text_of(page, &page.title)) and others <= parents and (
        unlinked <= 2 * TEXT_PER_FILE if parents else has_list and unlinked == text_size(first))


cdef Span _path_in(Span text) noexcept:
    """A word that starts with a slash, and all after it."""
    cdef Bytes p = text.start
    while (p := find_byte(p, text.end, c"/")) < text.end:
        if (p == text.start or p[-1] in b" [") and (p + 1 == text.end or p[1] != c" "):
            break
        p += 1
    return trimmed(span(p, find_byte(p, text.end, c"]")))


cdef Span _unquoted(Evidence* page, Span url) except *:
    """It holds until the next call."""
    cdef Buffer* out = &page.scratch
    cdef unsigned int high, low
    reset(out)
    while not is_empty(url):
        if url.start[0] == c"%" and size_of(url) > 2 and (
                is_alnum(high := url.start[1]) and is_alnum(low := url.start[2])):
            append_byte(out, ((high & 15) + 9 * (high >> 6)) << 4 | (low & 15) + 9 * (low >> 6))
            url.start += 3
        else:
            append_byte(out, url.start[0])
            url.start += 1
    return whole(out)


cdef bint _names_its_file(Span target, Span label, Span folder) noexcept:
    """Servers cut a long name short, and some put the size and the date inside the link."""
    target.end -= ends_with(target, b"/")
    folder.end -= ends_with(folder, b"/")
    cdef Span name = span(target.end, target.end)
    while name.start > target.start and name.start[-1] != c"/":
        name.start -= 1
    cdef Span place = span(target.start, name.start - (name.start > target.start))
    if _is_only_dots(name) or name.start > target.start and not equals(place, b".") and not (
            size_of(place) >= size_of(folder) and same_bytes(span(place.end - size_of(folder), place.end), folder)):
        return False
    return starts_with_bytes(label, name) or ends_with(label, b"..>") and (
        starts_with_bytes(name, span(label.start, label.end - 3)))


cdef inline bint _is_only_dots(Span path) noexcept:
    while first_byte(path) in b"./":
        path.start += 1
    return is_empty(path)
