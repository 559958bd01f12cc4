# Chooses the byline. Sites often declare themselves as the author, so that counts only if no person is named.

cdef enum:
    MOST_AUTHORS = 50
    LONGEST_LINE = 160  # Bytes. A longer one that starts with "By" is a sentence.
    LONGEST_CREDIT = 30
    LAST_WORDS = 300  # Of a page, where it credits its theme.


cdef int choose_byline(Publication page) except -1:
    reset(page.byline)
    _find_names(page)
    reset(&page.tidied)
    append_tidied(page, &page.tidied, whole(page.byline))
    page.byline[0], page.tidied = page.tidied, page.byline[0]
    return 0


cdef int _find_names(Publication page) except -1:
    if (_read_linked_authors(page, TYPE_ARTICLE, False) or _read_clues(page, META, False)
            or _read_clues(page, MICRODATA, False) or _read_clues(page, MARKED, False)
            or _read_clues(page, VAGUE_META, False) or _read_linked_authors(page, TYPE_PAGE, False)):
        return 0
    if page.trusts_text and (_read_clues(page, NAMED, False) or _read_lines(page)):
        return 0
    # A shop or a firm that signs all its pages is no byline. A newspaper that signs a story is.
    if _read_linked_authors(page, TYPE_ARTICLE, True) or not (page.says_article and page.date.year):
        return 0
    for source in range(<int>NO_SOURCE):
        if _read_clues(page, source, True):
            break
    return 0


cdef bint _read_linked_authors(Publication page, int meaning, bint takes_site) except -1:
    cdef Item* node
    cdef int item, index, authors
    for item in page.items.nodes[:page.items.count]:
        node, authors = item_at(page.data, item), 0
        if not node.has_author or not (node.meaning or TYPE_ARTICLE) & meaning:
            continue
        for index in range(item + 1, page.data.nodes.count):
            node = item_at(page.data, index)
            if node.key == KEY_AUTHOR and not node.has_author and authors < MOST_AUTHORS and (
                    node.parent == item or _is_role_in(item_at(page.data, node.parent), item)):
                authors += 1
                _add_node(page, page.data.described(node), takes_site)
        if page.byline.size:
            return True
    return False


cdef inline bint _is_role_in(Item* node, int item) noexcept:
    return node.key == KEY_AUTHOR and node.parent == item


cdef int _add_node(Publication page, Item* node, bint takes_site) except -1:
    """Beside a person, an agency or the site is one more author."""
    cdef Span name
    cdef int key
    reset(&page.tidied)
    for key in range(<int>KEY_NAME, <int>KEY_FAMILY_NAME + 1):
        if not (is_empty(node.values[key]) or key > KEY_NAME and not is_empty(node.values[<int>KEY_NAME])):
            if page.tidied.size:
                append_byte(&page.tidied, c" ")
            append_tidied(page, &page.tidied, page.data.text_of(node.values[key], &page.scratch))
    name = declared_name(whole(&page.tidied))
    if takes_site or page.byline.size or not (contains(node.values[<int>KEY_TYPE], b"organi") or _is_site(page, name)):
        add_name(page.byline, name)
    return 0


cdef bint _read_clues(Publication page, int source, bint takes_site) except -1:
    """Co-authors stand side by side. A later name from the same source is a commenter's, or the same again."""
    cdef Clue* clue
    cdef Clue* first = NULL
    cdef Clue* last = NULL
    cdef Span text
    cdef Py_ssize_t size
    for index in range(page.clues.found.count):
        clue = clue_at(page.clues, index)
        if clue.subject != AN_AUTHOR or clue.source != source or not page.places.is_in_place(index):
            continue
        if first != NULL and clue.passage and (clue.passage != first.passage or clue.scope != first.scope or (
                not _are_side_by_side(page, last, clue))):
            break
        size, text = page.byline.size, text_of_clue(page.clues, clue)
        if clue.passage and _follows_other_credit(page, clue):
            continue
        if not clue.passage or source == MICRODATA:
            reset(&page.tidied)
            append_tidied(
                page, &page.tidied, text if clue.value.start == clue.value.end else value_of_clue(page.clues, clue))
            text = declared_name(whole(&page.tidied))
            if source == VAGUE_META and _is_maker(page, text):
                continue
            if takes_site or not (_is_site(page, text) or source == VAGUE_META and _is_owner(page, text)):
                add_name(page.byline, text)
            elif clue.passage:
                break
        else:
            add_names_in(page.byline, text, IS_AN_AUTHOR if source == MARKED else MAY_BE_AUTHOR)
            if not takes_site and _is_site(page, whole(page.byline)):
                reset(page.byline)
                break
        if page.byline.size > size:
            first, last = first if first else clue, clue
    return page.byline.size > 0


cdef inline bint _are_side_by_side(Publication page, Clue* last, Clue* clue) noexcept:
    return clue.source != NAMED and clue.text.start - last.text.end <= LONGEST_CREDIT or (
        0 <= clue.text.start - last.text.end <= 6)


cdef bint _follows_other_credit(Publication page, Clue* clue) noexcept:
    """As after "Reviewed by", "Photo:" and "Theme by"."""
    cdef int start = clue.text.start - LONGEST_CREDIT
    if page.places.headline and page.places.headline.text.start <= clue.text.start:
        start = max(start, page.places.headline.text.end)
    return words_in(part(&page.clues.passages, start, clue.text.start)) & (OTHER_CREDIT | MAKER) != 0


cdef bint _read_lines(Publication page) except -1:
    """A line such as "By Ada Lark" under the headline of a dated page."""
    cdef Span line, rest = page.places.after_headline(), passage = rest
    while not (is_empty(rest) or page.byline.size):
        line = span(rest.start, find_byte(rest.start, rest.end, BLOCK_EDGE))
        rest.start = line.end + (line.end < rest.end)
        if line.end - line.start <= LONGEST_LINE and line.end < rest.end and (
                page.says_article or page.date.year or starts_with(trimmed(line), b"by")) and (
                words_in(line) & BY) and not (
                page.places.is_in_clue(line, AN_AUTHOR) or _credits_maker(line_above(passage, line))):
            add_names_in(page.byline, line, NEEDS_LABEL)
    return page.byline.size > 0


cdef inline bint _credits_maker(Span line) noexcept:
    """As "Powered by Millwright 2" does, above the line with its authors."""
    cdef Span taken
    return size_of(line) <= 2 * LONGEST_CREDIT and take_phrase(&WORDS, &line, &taken) & MAKER != 0


cdef bint _is_maker(Publication page, Span name) noexcept:
    """<meta name=author> is often left as a template has it. The page's generator, summary or last words show that."""
    cdef Span word, rest = name, end = whole(&page.clues.outline.text)
    if page.generator and take_word(&rest, &word) == page.generator or (
            find_space(name.start, name.end) == name.end and (ends_with(name, b".com") or ends_with(name, b".net"))):
        return True
    if not (page.says_article or page.date.year) and words_in(field(page.metadata, SUMMARY)) & TEMPLATE:
        return True
    end.start = end.end - min(size_of(end), <int>LAST_WORDS)
    rest = end
    while not is_empty(name) and (found := find_byte(rest.start, rest.end, name.start[0])) < rest.end:
        rest.start = found + 1
        if starts_with_bytes(span(found, end.end), name):
            return _ends_with_maker(span(found - min(found - end.start, LONGEST_CREDIT), found))
    return False


cdef bint _ends_with_maker(Span text) noexcept:
    """As "Designed by" and "Theme: Tides, by" do."""
    cdef Span taken
    cdef uint32_t last = 0, every = 0
    while not is_empty(text):
        word = take_phrase(&WORDS, &text, &taken)
        last, every = last if is_empty(taken) else word, every | word
    return every & MAKER and last & (MAKER | BY)


cdef bint _is_owner(Publication page, Span name) noexcept:
    """<meta name=author> often has the firm that owns the site, whose name ends each title."""
    cdef int others = 0
    return words_in(name) & FIRM or not (page.says_article or page.date.year) and (
        page.titles.shared_words(name, &others) > others)


cdef bint _is_site(Publication page, Span name) noexcept:
    """Whether it is the declared name of the site, or its words spell a label of the host."""
    cdef Span word, label, rest, host = page.host
    if page.titles.is_site(name):
        return True
    while take_word(&host, &label):
        label, rest = span(label.start, host.end), name
        while take_word(&rest, &word) and label.end - label.start >= word.end - word.start and same_letters(
                word, span(label.start, label.start + (word.end - word.start))):
            label.start += word.end - word.start
            if is_empty(rest) and (is_empty(label) or label.start[0] == c"."):
                return True
            label.start += not is_empty(label) and label.start[0] in b".-"
    return False
