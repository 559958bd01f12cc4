# Short pages that are told without a message that the table of phrases knows, and so in any language: a page that shows
# 404, and one whose title is a domain for sale.

cdef enum:
    # Bytes of text outside links.
    BESIDE_404 = 400
    BESIDE_SALE = 1000
    # Lines.
    BEFORE_404 = 4
    VERSION_PARTS = 2  # As in "HTTP/1.0 404 Not Found".
    BEFORE_LINK_TEXT = 5  # Nodes.


cdef bint shows_404(Evidence* page) except -1:
    """A room or a painting may be called 404 too, so it takes one more sign of an error page."""
    if page.is_article or page.own_size > BESIDE_404:
        return False
    cdef bint is_titled = _has_code(page, &page.title), is_shown = False, has_number = False
    cdef bint is_error = has_word(page, &page.title, ERROR | TROUBLE)
    cdef Line* line = NULL
    cdef int number = 0
    if not (is_titled or contains(whole(&page.text), b"404")) or has_word(page, &page.title, EXPLAINS):
        return False
    while line := next_own(page, line):
        if has_word(page, line, EXPLAINS) or line.level and not line.size and is_shown:
            return False
        if line.size and number <= BEFORE_404 and not line.is_quoted and _has_code(page, line):
            is_shown = True
        elif line.size and not contains(text_of(page, line), b"\xc2\xa9"):  # A copyright has its year.
            has_number |= has_digit(text_of(page, line))
        number += line.size > 0
    if not (is_shown or is_titled) or page.heading.level == 1 and is_in_title(page, page.heading) and (
            not _has_code(page, page.heading) and not is_error and not (is_titled and _is_foreign(page))):
        return False
    return is_shown and is_error or not has_number and (_links_home(page) or _is_foreign(page))


cdef bint _has_code(Evidence* page, Line* line) except -1:
    """As a clause of its own or in a message, or else before words that the table does not know."""
    cdef Clause* clause
    for index in range(clause_count(page, line)):
        clause = clause_of(page, line, index)
        if clause.words & NOT_FOUND_CODE and (clause.others <= (VERSION_PARTS if clause.words & NEGATION else 0) or (
                starts_with(text_of(page, line), b"404") and _is_foreign(page))):
            return index == 0 or line == &page.title or not clause_of(page, line, 0).others or _is_foreign(page)
    return False


cdef bint _is_foreign(Evidence* page) noexcept:
    """An English error page would have been told by its words."""
    cdef Span text = whole(&page.text)
    if not (is_empty(page.language) or starts_with(page.language, b"en")):
        return True
    cdef int letters = 0
    while (found := find_non_ascii(text.start, text.end)) < text.end:
        letters += found[0] > 0xC2 and found[0] != 0xE2 and code_point(found, text.end) != 0xD7
        text.start = found + 1
    return letters > 1


cdef bint _links_home(Evidence* page) except -1:
    """Below its first words, and not in the site's menus."""
    cdef Line* line = NULL
    cdef Node* node
    cdef bint has_begun = False
    while line := next_own(page, line):
        node = page.outline.root + line.node
        for _ in range(BEFORE_LINK_TEXT if has_begun else 0):
            node -= node.up > 0 and node.role != ROLE_LINK
        if has_begun and node.role == ROLE_LINK and _is_home(raw_value(page.outline, node, ATTR_HREF)):
            return True
        has_begun |= line.size > 0
    return False


cdef bint _is_home(Span url) noexcept:
    cdef Bytes host = find_text(url, b"//")
    if host < url.end:
        url.start = find_byte(host + 2, url.end, c"/")
    return equals(url, b"/") or host < url.end and is_empty(url)


cdef bint is_parked(Evidence* page) except -1:
    """The title or the heading says so, or is only the domain's name above a line that does."""
    if page.is_article or page.own_size > BESIDE_SALE:
        return False
    cdef bint is_named = _is_host(text_of(page, &page.title)) or _is_host(text_of(page, page.heading))
    cdef Line* line = NULL
    if _offers_domain(page, &page.title) or _offers_domain(page, page.heading):
        return not has_word(page, &page.title, EXPLAINS)
    while is_named and (line := next_own(page, line)):
        if _offers_domain(page, line):
            return True
    return False


cdef bint _offers_domain(Evidence* page, Line* line) except -1:
    for index in range(clause_count(page, line)):
        if clause_of(page, line, index).words & (FOR_SALE | EXPLAINS) == FOR_SALE and (
                clause_of(page, line, index).others <= OTHERS_IN_SENTENCE):
            return True
    return False


cdef inline bint _is_host(Span text) noexcept:
    return find_space(text.start, text.end) == text.end and text.end - find_byte(text.start, text.end, c".") > 2
