# Reads what a page declares that it is about, in <meta>, microdata and JSON-LD.

cdef enum:
    MOST_DECLARED_WORDS = 300  # More would fill the filter.
    LONGEST_TYPE = 60


cdef int read_subject(Subject* subject, Document document) except -1:
    cdef Outline* outline = &document.outline
    cdef Buffer* fields = document.metadata.fields
    cdef Node* node = outline.root
    cdef Words words
    memset(subject, 0, sizeof(Subject))
    words.count = 0
    add_words(&words, whole(&fields[<int>publication.TITLE]))
    subject.title_words = words.count
    for index in range(words.count):
        subject.marks[mark_place(words.stems[index])] |= IN_TITLE
    subject.has_summary = _mark_pairs(subject, whole(&fields[<int>publication.SUMMARY]), IN_SUMMARY, MOST_WORDS) > 0
    subject.types = meaning_of(whole(&fields[<int>publication.PAGE_TYPE])).hints
    subject.origin = _site_of(whole(&fields[<int>publication.CANONICAL]))
    if is_empty(subject.origin):
        subject.origin = _site_of(document.url)
    while (node := node + 1) < outline.end:
        if node.role == ROLE_NOTE and parent_of(node).role == ROLE_JSON_LD:
            _read_json_ld(subject, note_of(outline, node))
        elif node.attributes & (1ULL << ATTR_CONTENT | 1ULL << ATTR_ITEMTYPE) and is_element(node):
            _read_element(subject, outline, node)
    return 0


cdef inline void _read_element(Subject* subject, Outline* outline, Node* node) noexcept:
    if has(node, ATTR_ITEMTYPE):
        _add_type(subject, raw_value(outline, node, ATTR_ITEMTYPE))
    elif value_is(outline, node, ATTR_ITEMPROP, b"price") or (
            ends_with(raw_value(outline, node, ATTR_PROPERTY), b"price:amount")):
        _offer_price(subject, raw_value(outline, node, ATTR_CONTENT))


cdef inline void _add_type(Subject* subject, Span name) noexcept:
    subject.types |= meaning_of(first_bytes(name, LONGEST_TYPE)).hints
    subject.is_live_blog |= ends_with(name, b"liveblogposting")


cdef void _read_json_ld(Subject* subject, Span script) noexcept:
    """Whose values they are is left to the forests, so the nesting need not be followed."""
    cdef Bytes colon = script.start
    cdef Span key
    while (colon := find_byte(colon, script.end, c":")) < script.end:
        key = trimmed(span(max(script.start, colon - LONGEST_TYPE), colon))
        colon += 1
        if ends_with(key, b'"@type"'):
            _add_type(subject, _value_at(span(colon, script.end)))
        elif ends_with(key, b'"price"') or ends_with(key, b'"lowprice"'):
            _offer_price(subject, _value_at(span(colon, script.end)))
        elif ends_with(key, b'"description"') or ends_with(key, b'"articlebody"'):
            subject.declared_words += _mark_pairs(subject, _value_at(span(colon, script.end)), IN_DECLARED_TEXT,
                                                  MOST_DECLARED_WORDS - subject.declared_words)


cdef Span _value_at(Span rest) noexcept:
    """Up to the next quotation mark that is not escaped, so a bare number has something after it."""
    rest.start = find_non_space(rest.start, rest.end)
    rest.start += first_byte(rest) == c'"'
    cdef Bytes stop = find_byte(rest.start, rest.end, c'"')
    while stop < rest.end and stop[-1] == c"\\":
        stop = find_byte(stop + 1, rest.end, c'"')
    return span(rest.start, stop)


cdef inline void _offer_price(Subject* subject, Span value) noexcept:
    value = trimmed(value)
    subject.price = subject.price or max(0, _whole_amount(value))


cdef int _mark_pairs(Subject* subject, Span text, int mark, int most) noexcept:
    """Returns how many words it read."""
    cdef uint64_t stem, earlier = 0
    cdef int count = 0
    while count < most and (stem := take_stem(&text)):
        subject.marks[mark_place(joined_keys(earlier, stem))] |= mark if count else 0
        earlier, count = stem, count + 1
    return count


cdef inline Span _site_of(Span url) noexcept:
    """The host of an absolute URL, less "www."."""
    url.start = min(find_byte(url.start, url.end, c"/") + 2, url.end)
    url.start += 4 * starts_with(url, b"www.")
    return span(url.start, find_byte(url.start, url.end, c"/"))


cdef inline int target_of(Outline* outline, Element* link, Subject* subject) noexcept:
    """A link to the page's own site is the same whether it names the host or not. A download leaves the site too."""
    cdef Span href = raw_value(outline, link.node, ATTR_HREF)
    if size_of(href) > 4 and href.end[-4] == c"." and (ends_with(href, b"pdf") or ends_with(href, b"zip")):
        return TO_URL
    if link.target != TO_URL or is_empty(subject.origin):
        return link.target
    return TO_PATH if same_bytes(_site_of(href), subject.origin) else TO_URL
