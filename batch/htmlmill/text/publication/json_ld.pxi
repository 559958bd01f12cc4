# Reads a page's JSON-LD into a flat list of objects, with the few values that tell of dates, authors and licences.
#
# About one page in fifty has JSON that a parser refuses, for a bare quotation mark or a missing comma. This reads on.

# The keys that are read. The values of those before FIRST_NESTING are kept.
cdef enum Key:
    KEY_ID, KEY_URL, KEY_NAME, KEY_GIVEN_NAME, KEY_FAMILY_NAME, KEY_HEADLINE,
    KEY_DATE_PUBLISHED, KEY_DATE_CREATED, KEY_LICENSE, KEY_TYPE,
    FIRST_NESTING, KEY_AUTHOR = FIRST_NESTING, KEY_GRAPH, KEY_MAIN_ENTITY, KEY_MAIN_PAGE, KEY_VALUE, OTHER_KEY

# An object, or an author that is only a string. The first stands for the script itself.
cdef struct Item:
    Span values[<int>FIRST_NESTING]  # As they are written, between their quotation marks.
    int parent
    uint32_t meaning  # Of its types.
    uint8_t key  # Under which its parent has it.
    uint8_t is_top  # It is not a part of another thing, as a comment, a picture or an item of a list is.
    uint8_t has_author

cdef enum:
    MOST_ITEMS = 8

# The nodes that describe the page itself, in their order.
cdef struct OwnItems:
    int nodes[MOST_ITEMS]
    int count
    bint has_article
    bint has_thing

cdef enum:
    LONGEST_JSON_LD = 4 << 20
    MOST_NODES = 2000
    LONGEST_VALUE = 1000


@cython.final
cdef class JsonLd:
    cdef Stack nodes
    cdef Buffer unescaped
    cdef Py_ssize_t size

    def __dealloc__(self):
        release(&self.nodes.memory)
        release(&self.unescaped)

    cdef int clear(self) except -1:
        restart(&self.nodes, sizeof(Item))
        (<Item*>push_zeroed(&self.nodes)).is_top = True
        self.size = 0
        return 0

    cdef int read(self, Span script) except -1:
        """An array needs no state: its items count as values of the key before it."""
        cdef Bytes stop, after, p = script.start, end = script.end
        cdef int node = 0, key = KEY_GRAPH, unread = 0
        if self.size + size_of(script) > LONGEST_JSON_LD:
            return 0
        self.size += size_of(script)
        while p < end:
            if p[0] == c'"':
                stop = _find_string_end(p + 1, end, &after)
                if unread:
                    pass
                elif after < end and after[0] == c":" and node:
                    key = _key_named(span(p + 1, stop))
                elif key != OTHER_KEY and node and stop - p <= LONGEST_VALUE:
                    self._set(node, key, span(p + 1, stop))
                p = after
                continue
            if p[0] == c"{":
                if unread or self.nodes.count >= MOST_NODES or not _is_read_in(item_at(self, node), key):
                    unread += 1
                else:
                    node, key = self._add_node(node, key), OTHER_KEY
            elif p[0] == c"}" and unread:
                unread -= 1
            elif p[0] == c"}" and node:
                node, key = item_at(self, node).parent, item_at(self, node).key
            p = find_non_space(p + 1, end) if p[0] <= c" " else p + 1
        return 0

    cdef int _add_node(self, int parent, int key) except -1:
        cdef Item* node = <Item*>push_zeroed(&self.nodes)
        node.parent, node.key, node.is_top = parent, key, key in (KEY_GRAPH, KEY_MAIN_ENTITY, KEY_MAIN_PAGE)
        item_at(self, parent).has_author |= key == KEY_AUTHOR
        return self.nodes.count - 1

    cdef int _set(self, int index, int key, Span value) except -1:
        cdef Item* node = item_at(self, index)
        if key == KEY_VALUE and node.key < FIRST_NESTING or node.key == KEY_LICENSE and key in (KEY_ID, KEY_URL):
            node, key = item_at(self, node.parent), node.key
        elif key == KEY_VALUE:
            key = KEY_NAME
        if key == KEY_AUTHOR and _is_read_in(node, key) and self.nodes.count < MOST_NODES:
            node, key = item_at(self, self._add_node(index, KEY_AUTHOR)), KEY_NAME
        elif key == KEY_MAIN_PAGE:
            key = KEY_URL
        elif key == KEY_TYPE:
            node.meaning |= meaning_of_type(value)
        elif node.key == KEY_MAIN_PAGE and key == KEY_ID and is_empty(item_at(self, node.parent).values[<int>KEY_URL]):
            item_at(self, node.parent).values[<int>KEY_URL] = value
        if key < FIRST_NESTING and is_empty(node.values[key]):
            node.values[key] = value
        return 0

    cdef Span text_of(self, Span value, Buffer* out) except *:
        """Without JSON's escapes, and without the character references that many templates leave in."""
        return json_text(value, &self.unescaped, out)

    cdef Item* described(self, Item* reference) except NULL:
        """The object that has the name, if this one only points to it."""
        cdef Item* node
        cdef Span id = reference.values[<int>KEY_ID if is_empty(reference.values[<int>KEY_NAME]) else <int>KEY_NAME]
        for index in range(self.nodes.count if not is_empty(id) else 0):
            node = item_at(self, index)
            if same_bytes(node.values[<int>KEY_ID], id) and not is_empty(node.values[<int>KEY_NAME]):
                return node
        return reference


cdef inline bint _is_read_in(Item* node, int key) noexcept:
    """Whether an object under this key matters. A `Role` stands in an author's place, and has the author inside it."""
    return node.is_top or node.key == KEY_AUTHOR and key <= KEY_AUTHOR


cdef inline Bytes _find_string_end(Bytes p, Bytes end, Bytes* after) noexcept:
    """A quotation mark ends a string only before JSON's own signs, or before a string on a new line."""
    while (p := find_either(p, end, c'"', c"\\")) < end - 1:
        if p[0] == c"\\":
            p += 2
            continue
        after[0] = p + 1 if p[1] > c" " else find_non_space(p + 1, end)
        if after[0] == end or after[0][0] in b",:}]" or after[0][0] == c'"' and after[0] > p + 1:
            return p
        p += 1
    after[0] = end
    return min(p, end)


cdef inline int _key_named(Span name) noexcept:
    if first_byte(name) in b"sh":
        name = _without_prefix(name)
    if equals(name, b"@type"):
        return KEY_TYPE
    if equals(name, b"@id"):
        return KEY_ID
    if equals(name, b"name"):
        return KEY_NAME
    if equals(name, b"url"):
        return KEY_URL
    if equals(name, b"author") or equals(name, b"authors"):
        return KEY_AUTHOR
    if equals(name, b"datepublished"):
        return KEY_DATE_PUBLISHED
    if equals(name, b"datecreated") or equals(name, b"dateposted") or equals(name, b"uploaddate"):
        return KEY_DATE_CREATED
    if equals(name, b"headline"):
        return KEY_HEADLINE
    if equals(name, b"@graph"):
        return KEY_GRAPH
    if equals(name, b"mainentity"):
        return KEY_MAIN_ENTITY
    if equals(name, b"mainentityofpage"):
        return KEY_MAIN_PAGE
    if equals(name, b"@value"):
        return KEY_VALUE
    if equals(name, b"license"):
        return KEY_LICENSE
    if equals(name, b"givenname"):
        return KEY_GIVEN_NAME
    return KEY_FAMILY_NAME if equals(name, b"familyname") else OTHER_KEY


cdef Span _without_prefix(Span name) noexcept:
    """A key may be "schema:name", or the whole URL that this stands for."""
    if starts_with(name, b"schema:"):
        return span(name.start + len(b"schema:"), name.end)
    return _last_segment(name) if starts_with(name, b"http") and contains(name, b"schema.org") else name


cdef inline Item* item_at(JsonLd data, int index) except NULL:
    return <Item*>at(&data.nodes, index)


cdef enum Agreement:
    DIFFERS, UNKNOWN, AGREES


cdef OwnItems own_items(Publication page) except *:
    """Teasers may stand at the top level too, with their own titles and URLs."""
    cdef OwnItems own
    cdef Item* node
    cdef Item* first = NULL
    cdef int index
    cdef bint are_several = False
    own.count = own.has_article = own.has_thing = 0
    for index in range(1, page.data.nodes.count):
        node = item_at(page.data, index)
        own.has_thing |= node.is_top & (node.meaning & TYPE_THING != 0)
        if node.is_top and node.meaning & TYPE_ARTICLE:
            first = first if first else node
            are_several |= not same_bytes(_headline(first), _headline(node))
    for index in range(1, page.data.nodes.count):
        node = item_at(page.data, index)
        if node.is_top and own.count < MOST_ITEMS and _is_own(page, node, are_several):
            own.nodes[own.count] = index
            own.count += 1
            own.has_article |= node.meaning & TYPE_ARTICLE != 0
    return own


cdef bint _is_own(Publication page, Item* node, bint are_several) except -1:
    """Titles get reworded and URLs move, so the only article is the page's unless both differ."""
    if not node.meaning & (TYPE_ARTICLE | TYPE_MEDIA):
        return node.meaning & TYPE_PAGE or not node.meaning
    cdef Agreement by_url = _compare_url(page, node)
    if by_url == AGREES and not are_several and node.meaning & TYPE_ARTICLE:
        return True
    cdef Agreement by_title = _compare_title(page, node)
    if node.meaning & TYPE_MEDIA:
        return by_title == AGREES
    if are_several:
        return by_url == AGREES and by_title != DIFFERS or by_title == AGREES and by_url != DIFFERS or (
            by_url == AGREES and not is_empty(node.values[<int>KEY_URL]) and _is_whole_page(node))
    return by_url != DIFFERS or by_title != DIFFERS


cdef inline bint _is_whole_page(Item* node) noexcept:
    cdef Span url = node.values[<int>KEY_URL]
    return find_either(url.start, url.end, c"#", c"#") == url.end


cdef Agreement _compare_url(Publication page, Item* node) except *:
    cdef Span own = _last_segment(page.data.text_of(
        node.values[<int>KEY_ID if is_empty(node.values[<int>KEY_URL]) else <int>KEY_URL], &page.scratch))
    cdef Span given = _last_segment(field(page.metadata, PAGE_URL))
    cdef Span canonical = _last_segment(field(page.metadata, CANONICAL))
    if is_empty(own) or is_empty(field(page.metadata, PAGE_URL)) and is_empty(field(page.metadata, CANONICAL)):
        return UNKNOWN
    return AGREES if same_letters(own, given) or same_letters(own, canonical) else DIFFERS


cdef Agreement _compare_title(Publication page, Item* node) except *:
    cdef int others = 0
    cdef int shared = page.titles.shared_words(page.data.text_of(_headline(node), &page.scratch), &others)
    if not (page.titles.count and shared + others):
        return UNKNOWN
    return AGREES if shared > 3 * others else DIFFERS if shared <= others else UNKNOWN


cdef inline Span _headline(Item* node) noexcept:
    return node.values[<int>KEY_NAME if is_empty(node.values[<int>KEY_HEADLINE]) else <int>KEY_HEADLINE]


cdef Span _last_segment(Span url) noexcept:
    """It tells pages apart, and stays when the scheme, the host or the rubric changes."""
    url.end = find_either(url.start, url.end, c"?", c"#")
    url.end -= not is_empty(url) and url.end[-1] == c"/"
    cdef Span segment = span(url.end, url.end)
    while segment.start > url.start and segment.start[-1] != c"/":
        segment.start -= 1
    return segment


cdef uint32_t meaning_of_type(Span name) noexcept:
    """Of a type or of its URL. An other one may be a thing or media too."""
    cdef Span word, last = name, rest = name
    while not is_empty(word := next_word(&rest)):
        last = word
    cdef uint32_t meaning = phrases_in(&TYPES, last)
    if meaning == TYPE_PAGE and (
            contains(name, b"collection") or contains(name, b"profile") or contains(name, b"search")):
        return TYPE_NEUTRAL
    if contains(name, b"videoobject") or contains(name, b"audioobject"):
        return TYPE_MEDIA | TYPE_OTHER
    return meaning if meaning & ~TYPE_THING else meaning | TYPE_OTHER
