# Pages that are little more than a form to log in, to register or to reset a password.

cdef enum:
    # Bytes of text outside links.
    ABOVE_PASSWORD = 250  # A request, and the labels.
    ABOVE_NAMED_FORM = 450  # Of a form that the page is named after.
    BESIDE_FORM = 40  # In another column than the form.
    BELOW_FORM = 250
    SMALL_PRINT = 700  # Within the form, below its fields.
    LABELS = 1500
    LINKS_OF_BARE_FORM = 5  # Lines.
    OTHERS_IN_NAME = 3  # Words, such as the site's name.

cpdef enum AccountWord:
    ACCOUNT_FORM = 1
    ANY_SIGN_UP = 2
    SMALL_WORD = 4

cdef Phrases ACCOUNT_WORDS = load_phrases(
    {int(AccountWord[key.upper()]): phrases for key, phrases in vocabulary.ACCOUNT_PHRASES.items()}, False)


cdef bint is_password_form(Evidence* page) except -1:
    """A page with a login box at its side has a heading and a text of its own."""
    if page.passwords != 1 or page.is_article or page.parts & TEXT_AREA or page.own_size > LITTLE_TEXT:
        return False
    cdef Node* root = page.outline.root
    cdef Node* heading = root + page.heading.node if page.heading.level else NULL
    cdef Node* form = _form_around(page.password)
    cdef Node* column = _column_around(form, heading)
    cdef Line* line = NULL
    cdef int above = 0, beside = 0, below = 0, small_print = 0, links = 0
    if heading > page.password or heading and _has_media_between(heading, form):
        return False
    while line := next_own(page, line):
        links += not line.size
        if line.level and line.size and line != page.heading and (above or below or root + line.node > page.password):
            return False
        if line.level:
            continue
        if root + line.node < page.password:
            above += line.size
            beside += line.size if root + line.node < column and (heading or line.size > SHORT_LINE) else 0
        elif root + line.node < after(form):
            small_print += line.size
        else:
            below += line.size * (3 if line.size > 2 * SHORT_LINE else 1)
    return above <= ABOVE_PASSWORD and (beside <= BESIDE_FORM or column == form) and (
        below + small_print <= BELOW_FORM or below <= BELOW_FORM and small_print <= SMALL_PRINT and (
            links <= LINKS_OF_BARE_FORM))


cdef bint is_account_form(Evidence* page) except -1:
    """One to register or to reset a password. Its name says so, or in any language it asks for a password twice."""
    if page.is_article or not page.fields.count or page.parts & TEXT_AREA and not page.passwords:
        return False
    cdef Node* heading = page.outline.root + page.heading.node if page.heading.level else NULL
    cdef bint is_named = names_account_form(page, &page.title, page.passwords > 0) or (
        names_account_form(page, page.heading, page.passwords > 0))
    cdef Node* field = _first_field(page, heading) if is_named or page.own_size <= LITTLE_TEXT + LABELS else NULL
    if not field:
        return False
    cdef Node* form = _form_around(field)
    if not (is_named or page.passwords > 1 and page.password > field or _is_for_password(page.outline, form)):
        return False
    if not is_named and heading and _has_media_between(heading, form):
        return False
    cdef Node* end = max(after(form), after(_form_around(page.password))) if page.password else after(form)
    return _has_little_but_form(page, field, end, is_named)


cdef bint _has_little_but_form(Evidence* page, Node* field, Node* end, bint is_named) except -1:
    """The form goes from its first field to `end`. Under another heading than the page's, it is a box beside it."""
    cdef Line* line = NULL
    cdef Node* node
    cdef int above = 0, labels = 0, small_print = 0, below = 0
    while line := next_own(page, line):
        node = page.outline.root + line.node
        if line.level and line.size:
            if line > page.heading and above and node < field and not (
                    is_named and (page.passwords or names_account_form(page, line, True))):
                return False
        elif node < field:
            above += line.size
        elif node >= end:
            below += line.size * (3 if line.size > 2 * SHORT_LINE and not is_named else 1)
        elif line.size > 2 * SHORT_LINE:
            small_print += line.size
        else:
            labels += line.size
    return above <= (ABOVE_NAMED_FORM if is_named else ABOVE_PASSWORD) and below <= BELOW_FORM and (
        labels <= LABELS and small_print <= SMALL_PRINT)


cdef bint names_account_form(Evidence* page, Line* line, bint has_password) except -1:
    """Whether a clause of a title or a heading does. Without a password, one may as well register for a race."""
    cdef Span taken, clause, rest = first_bytes(text_of(page, line), LONGEST_MESSAGE)
    cdef uint32_t word, words
    cdef int others
    while not is_empty(rest):
        clause, words, others = span(rest.start, find_clause_end(rest)), 0, 0
        rest.start = next_character(clause.end, rest.end) if clause.end < rest.end else rest.end
        while not is_empty(clause):
            word = take_phrase(&ACCOUNT_WORDS, &clause, &taken)
            words, others = words | word, others + (not word and not is_empty(taken))
        if words & ACCOUNT_FORM and others <= OTHERS_IN_NAME or words & ANY_SIGN_UP and (
                others <= (OTHERS_IN_NAME if has_password else 0)):
            return not has_word(page, line, EXPLAINS)
    return False


cdef Node* _first_field(Evidence* page, Node* heading) except? NULL:
    """The first that takes a name, an address or a password, after any heading. Else NULL."""
    cdef Node* field
    cdef Span kind
    for index in range(page.fields.count):
        field = (<Node**>at(&page.fields, index))[0]
        kind = raw_value(page.outline, field, ATTR_TYPE)
        is_typed_in = is_empty(kind) or equals(kind, b"text") or equals(kind, b"email") or equals(kind, b"tel") or (
            equals(kind, b"password"))
        if is_typed_in and field > heading and _is_shown(field) and not _is_for_search(page.outline, field):
            return field
    return NULL


cdef bint _is_for_search(Outline* outline, Node* field) noexcept:
    cdef Span name = raw_value(outline, field, ATTR_NAME)
    return equals(name, b"q") or equals(name, b"s") or equals(name, b"query") or contains(name, b"search") or (
        value_is(outline, _form_around(field), ATTR_ROLE, b"search"))


cdef bint _is_for_password(Outline* outline, Node* form) noexcept:
    """Programs name their forms in English, as "lostpasswordform", whatever the page's language."""
    return contains(raw_value(outline, form, ATTR_ID), b"password") or contains(classes_of(outline, form), b"password")


cdef Node* _form_around(Node* field) noexcept:
    """Without a <form>, the element around the field."""
    cdef Node* node = field
    for _ in range(DEEPEST_LOOK):
        node = parent_of(node)
        if node.tag == TAG_FORM:
            return node
    return parent_of(field)


cdef Node* _column_around(Node* node, Node* heading) noexcept:
    """The largest element around a node that does not hold the heading, or the node."""
    for _ in range(DEEPEST_LOOK if heading else 0):
        if parent_of(node) <= heading < after(parent_of(node)):
            break
        node = parent_of(node)
    return node


cdef bint _has_media_between(Node* node, Node* end) noexcept:
    while (node := node + 1) < end:
        if PARTS[node.tag] & MEDIA:
            return True
    return False
