# Reads what a page declares about itself in <meta>, microdata and JSON-LD: its types, its price and its texts.

cdef enum:
    LONGEST_KEY = 60  # Bytes, also of a type.
    MOST_MARKED_WORDS = 1200  # More would fill the filter.
    LONGEST_TEXT = 2000  # Bytes.

cdef uint64_t OPINION_TYPES = hint_mask("comment", "review")


cdef int read_schema(Analysis* page, Document document) except -1:
    cdef Schema* schema = &page.schema
    cdef Outline* outline = &document.outline
    cdef Buffer* fields = document.metadata.fields
    cdef Node* node = outline.root
    cdef Words words
    memset(schema, 0, sizeof(Schema))
    words.count = 0
    add_words(&words, whole(&fields[<int>publication.TITLE]), TITLE_WORDS)
    schema.title_words = words.count
    for index in range(words.count):
        marks_of(schema, words.stems[index])[0] |= IN_TITLE
    _mark_pairs(schema, whole(&fields[<int>publication.SUMMARY]), IN_SUMMARY, TITLE_WORDS)
    schema.types = meaning_of(whole(&fields[<int>publication.PAGE_TYPE])).hints
    schema.site = site_of(whole(&fields[<int>publication.CANONICAL]))
    if is_empty(schema.site):
        schema.site = site_of(document.url)
    while (node := node + 1) < outline.end:
        if node.role == ROLE_NOTE and parent_of(node).role == ROLE_JSON_LD:
            _read_json_ld(page, note_of(outline, node))
        elif node.attributes & (1ULL << ATTR_CONTENT | 1ULL << ATTR_ITEMTYPE) and is_element(node):
            _read_microdata(schema, outline, node)
    return 0


cdef inline void _read_microdata(Schema* schema, Outline* outline, Node* node) noexcept:
    if has(node, ATTR_ITEMTYPE):
        schema.types |= _hints_of_type(raw_value(outline, node, ATTR_ITEMTYPE))
    elif value_is(outline, node, ATTR_ITEMPROP, b"price") or (
            ends_with(raw_value(outline, node, ATTR_PROPERTY), b"price:amount")):
        _offer_price(schema, raw_value(outline, node, ATTR_CONTENT))


cdef int _read_json_ld(Analysis* page, Span script) except -1:
    """Read the values by their keys alone. Only the last type is kept, to tell a reader's text from the page's."""
    cdef Schema* schema = &page.schema
    cdef Span value, key = literal(b"")
    cdef uint64_t last_type = 0
    while not is_empty(script):
        value = _take_string(&script)
        script.start = find_non_space(script.start, script.end)
        if first_byte(script) == c":":
            key = value
            if equals(key, b"price") or equals(key, b"lowprice"):
                _offer_price(schema, span(script.start + 1, script.end))
        elif equals(key, b"@type"):
            last_type = _hints_of_type(value)
            schema.types |= last_type
        elif _is_text_key(key) and not last_type & OPINION_TYPES and schema.marked_words < MOST_MARKED_WORDS:
            _mark_pairs(schema, json_text(first_bytes(value, LONGEST_TEXT), &page.unescaped, &page.outline.decoding),
                        IN_SCHEMA | (IN_INGREDIENTS if equals(key, b"recipeingredient") else 0), MOST_MARKED_WORDS)
    return 0


cdef inline bint _is_text_key(Span key) noexcept:
    """Whether schema.org has text under this key that the page is for: a body, a description, a step or an answer."""
    return equals(key, b"text") or equals(key, b"description") or equals(key, b"articlebody") or (
        equals(key, b"recipeingredient") or equals(key, b"recipeinstructions"))


cdef inline Span _take_string(Span* json) noexcept:
    """Take the next string, and return what stands between its quotation marks."""
    cdef Bytes start = min(find_byte(json.start, json.end, c'"') + 1, json.end)
    cdef Bytes stop = find_byte(start, json.end, c'"')
    while stop < json.end and stop[-1] == c"\\":
        stop = find_byte(stop + 1, json.end, c'"')
    json.start = min(stop + 1, json.end)
    return span(start, stop)


cdef inline uint64_t _hints_of_type(Span name) noexcept:
    return meaning_of(first_bytes(name, LONGEST_KEY)).hints


cdef inline void _offer_price(Schema* schema, Span value) noexcept:
    value.start = find_non_space(value.start, value.end)
    value.start += first_byte(value) == c'"'
    schema.price = schema.price or max(0, whole_amount(value))


cdef void _mark_pairs(Schema* schema, Span text, int mark, int most) noexcept:
    """Mark the pairs of neighbours among a text's first words."""
    cdef uint64_t stem, earlier = take_stem(&text)
    for _ in range(min(most, MOST_MARKED_WORDS - schema.marked_words)):
        if not (stem := take_stem(&text)):
            break
        marks_of(schema, joined_keys(earlier, stem))[0] |= mark & ~IN_INGREDIENTS
        marks_of(schema, earlier)[0] |= mark & IN_INGREDIENTS
        marks_of(schema, stem)[0] |= mark & IN_INGREDIENTS
        schema.marked_words += 1
        earlier = stem


cdef inline Span site_of(Span url) noexcept:
    """The host of an absolute URL, less "www."."""
    url.start = min(find_byte(url.start, url.end, c"/") + 2, url.end)
    url.start += 4 * starts_with(url, b"www.")
    return span(url.start, find_byte(url.start, url.end, c"/"))
