# Notes what may tell a page's date or author: headings, microdata, <time>, and the text around the headline.
#
# It reads the outline before any pass has, so hiding, selectors and the format have no effect on it.

cdef enum Subject:
    A_HEADING, A_DATE, AN_AUTHOR

# Where a date or an author comes from. For dates, the most trusted is first.
cdef enum Source:
    OPEN_GRAPH, LINKED_ARTICLE, MICRODATA, META, LINKED_PAGE, MARKED, IN_URL, TIME, NAMED, DATELINE, LABELLED_END,
    VAGUE_META, END, LINKED_MEDIA, NO_SOURCE

cdef struct Clue:
    Node* element  # NULL for a <meta> name.
    Extent text
    Extent value  # An attribute's, in `values`.
    int scope
    int passage  # Which unbroken passage of the text it is in, or 0 for a <meta> name.
    uint8_t subject
    uint8_t source
    uint8_t level  # Of a heading.
    uint8_t is_linked

# An element that may be about something else than the page is, such as an <article> or a microdata item.
cdef struct Scope:
    int parent
    int headings
    int clues_before  # How many clues came before its first heading.
    bint is_article
    bint is_other  # A comment, a picture, a menu and the like.
    bint has_linked_heading
    bint holds_headline  # Known once the page is read.

cdef enum:
    # Real pages have their own date and author among the first few.
    MOST_CLUES = 300
    MOST_SCOPES = 1000
    MOST_HEADINGS = 80
    LONGEST_CLUE = 400
    # Bytes and elements. A standfirst, a picture and buttons for sharing may come between a headline and its byline.
    AFTER_HEADLINE = 900
    ELEMENTS_AFTER_HEADLINE = 120
    # Enough to reach a second author, or the headline from a date above it.
    NEARBY = 100
    ELEMENTS_NEARBY = 12

cdef struct Open:
    Node* element
    int clue  # Or -1 for a scope.

cdef uint64_t SILENT_ROLES = (1ULL << ROLE_HIDDEN | 1ULL << ROLE_TEMPLATE | 1ULL << ROLE_SCRIPT
                              | 1ULL << ROLE_JSON_LD | 1ULL << ROLE_TEX | 1ULL << ROLE_MATH
                              | 1ULL << ROLE_TITLE | 1ULL << ROLE_SVG | 1ULL << ROLE_SELECT)
cdef uint64_t NAMING_ATTRIBUTES = TELLING_ATTRIBUTES | 1ULL << ATTR_CLASS | 1ULL << ATTR_ID


@cython.final
cdef class Clues:
    cdef Outline* outline
    cdef Index index
    cdef bint is_reading
    cdef Titles titles
    cdef Buffer passages
    cdef Buffer values
    cdef Stack found
    cdef Stack scopes  # The first is the page.
    cdef Stack open
    cdef int scope
    cdef int passage
    cdef int headline  # The clue, or -1.
    cdef int headline_match
    cdef int headline_passage
    cdef int headline_end  # Of that passage.
    cdef int footer_passage  # That of the footer of the headline's article.
    cdef int headings
    cdef int open_clues
    cdef int open_authors  # Those in microdata.
    cdef int heading  # The open one, or -1.
    cdef int elements_left  # Reading goes on until either of these two is reached, and while a clue is open.
    cdef int text_limit

    def __init__(self, Titles titles):
        self.titles = titles

    def __dealloc__(self):
        release(&self.index.memory)
        release(&self.passages)
        release(&self.values)
        release(&self.found.memory)
        release(&self.scopes.memory)
        release(&self.open.memory)

    cdef int clear(self) except -1:
        reset(&self.passages)
        reset(&self.values)
        restart(&self.found, sizeof(Clue))
        restart(&self.scopes, sizeof(Scope))
        restart(&self.open, sizeof(Open))
        push_zeroed(&self.scopes)
        self.is_reading = self.scope = self.passage = self.headline_match = self.headline_end = 0
        self.headings = self.open_clues = self.open_authors = 0
        self.elements_left = self.text_limit = self.footer_passage = self.headline_passage = 0
        self.headline = self.heading = -1
        return 0

    cdef int declare(self, int subject, int source, Span value) except -1:
        """What a <meta> name says is about the page, wherever it stands."""
        cdef Clue* clue = self._add(subject, source, value)
        if clue:
            clue.scope = clue.passage = 0
        return 0

    cdef int read(self, Outline* outline) except -1:
        """Between passages it only looks for the elements that may start one."""
        cdef Node* current = outline.root
        cdef Node* node = current + 1
        cdef int* telling = self.index.telling.nodes
        self.outline = outline
        while True:
            if not self.is_reading:
                while outline.root + telling[0] < node:
                    telling += 1
                node = outline.root + telling[0]
                while self.open.count and after((<Open*>top(&self.open)).element) <= node:
                    self._close_last()
                current = parent_of(node)
            while current.up and after(current) <= node:
                self._tail(current)
                current = parent_of(current)
            if node == outline.end:
                return self._settle()
            if is_text_node(node):
                self._text(node)
            elif parent_of(node).context & (IN_TEMPLATE | IN_SVG) or is_element(node) and not self._head(node):
                node = after(node) - 1
            elif is_element(node):
                current = node
            node += 1

    cdef inline bint _head(self, Node* node) except -1:
        """Returns whether to read what is inside it."""
        if self.is_reading:
            self.elements_left -= 1
            add_edge(&self.passages, is_block(node))
            if SILENT_ROLES >> node.role & 1:
                return False
            if node.tag == TAG_A and self.heading >= 0 and has(node, ATTR_HREF):
                clue_at(self, self.heading).is_linked |= first_byte(raw_value(self.outline, node, ATTR_HREF)) != c"#"
        if self.scopes.count < MOST_SCOPES and node.role != ROLE_ROOT and (
                node.attributes & NAMING_ATTRIBUTES | IS_TELLING[node.tag] or TAG_H1 <= node.tag <= TAG_H6
                or node.tag == TAG_FIGURE):
            self._read_element(node)
        self._settle()
        return True

    cdef inline int _text(self, Node* node) except -1:
        cdef Py_ssize_t index, start = self.passages.size
        cdef Scope* scope = scope_at(self, self.scope)
        if not self.is_reading or start >= self.text_limit or scope.is_other and not (
                scope.is_article or self.open_clues):
            return 0
        append_padded(&self.passages, _shortened(trimmed(text_in(self.outline, node)), self.text_limit - start + 3))
        for index in range(start, self.passages.size if node.role == ROLE_RAW_TEXT else 0):
            self.passages.data[index] = max(self.passages.data[index], c" ")
        return self._settle()

    cdef inline int _tail(self, Node* element) except -1:
        while self.open.count and (<Open*>top(&self.open)).element >= element:
            self._close_last()
        if self.is_reading:
            add_edge(&self.passages, is_block(element))
        return self._settle()

    cdef int _close_last(self) except -1:
        cdef int index = (<Open*>top(&self.open)).clue
        pop(&self.open)
        if index < 0:
            self.scope = scope_at(self, self.scope).parent
            return 0
        cdef Clue* clue = clue_at(self, index)
        clue.text.end = self.passages.size
        self.open_clues -= 1
        self.open_authors -= clue.subject == AN_AUTHOR and clue.source == MARKED
        if clue.subject == A_HEADING:
            return self._close_heading(index)
        self._read_on(NEARBY, ELEMENTS_NEARBY)
        return 0

    cdef int _read_element(self, Node* node) except -1:
        cdef int count = self.found.count
        cdef uint32_t meaning = 0
        if has(node, ATTR_ITEMTYPE):
            self._open_scope(node, meaning_of_type(raw_value(self.outline, node, ATTR_ITEMTYPE)))
        if node.tag == TAG_ARTICLE and not has(node, ATTR_ITEMTYPE):
            meaning = meaning_of(classes_of(self.outline, node)).page & NAMES_OTHER_SUBJECT
            self._open_scope(node, TYPE_ARTICLE | (TYPE_OTHER if meaning else 0))
            meaning = 0
        elif node.tag in (TAG_ASIDE, TAG_NAV, TAG_BLOCKQUOTE, TAG_FIGURE):
            self._open_scope(node, TYPE_OTHER)
        elif node.tag == TAG_FOOTER and self.headline >= 0 and self.scope == clue_at(self, self.headline).scope != 0:
            self._read_on(3 * NEARBY, 3 * ELEMENTS_NEARBY)
            self.footer_passage = self.passage
        if TAG_H1 <= node.tag <= TAG_H6:
            return self._open_heading(node)
        if has(node, ATTR_ITEMPROP):
            self._read_property(node)
        if self.found.count > count or node.role == ROLE_METADATA:
            return 0
        if has(node, ATTR_PROPERTY) and _is_publication_property(raw_value(self.outline, node, ATTR_PROPERTY)):
            return self._open_clue(node, A_DATE, MARKED, value_of(
                self.outline, node, ATTR_CONTENT if has(node, ATTR_CONTENT) else ATTR_DATETIME))
        if node.role == ROLE_LINK and has_token(raw_value(self.outline, node, ATTR_REL), b"author"):
            return self._open_clue(node, AN_AUTHOR, MARKED, literal(b""))
        if node.tag == TAG_TIME or self.elements_left > 0 and node.tag != TAG_ARTICLE:
            meaning = page_names_of(self.outline, node)
        if node.tag == TAG_TIME or meaning & (NAMES_DATE | NAMES_PUBLISHED):
            source = TIME if node.tag == TAG_TIME else NAMED
            if has(node, ATTR_PUBDATE) or meaning & NAMES_PUBLISHED and node.tag in (TAG_TIME, TAG_ABBR):
                source = MARKED
            elif meaning & (NAMES_OTHER_DATE | NAMES_OTHER_SUBJECT) or has(node, ATTR_ITEMPROP):
                source = NO_SOURCE
            self._open_clue(
                node, A_DATE, source,
                value_of(self.outline, node, ATTR_DATETIME if has(node, ATTR_DATETIME) else ATTR_TITLE))
        if meaning & NAMES_AUTHOR:
            self._open_clue(node, AN_AUTHOR, NO_SOURCE if meaning & NAMES_OTHER_SUBJECT else NAMED, literal(b""))
        return 0

    cdef int _read_property(self, Node* node) except -1:
        cdef Span names = raw_value(self.outline, node, ATTR_ITEMPROP)
        cdef int subject = AN_AUTHOR, source = MICRODATA
        if has_token(names, b"datepublished"):
            subject = A_DATE
        elif has_token(names, b"datecreated"):
            subject, source = A_DATE, MARKED
        elif has_token(names, b"author"):
            source = MICRODATA if has(node, ATTR_CONTENT) and not has(node, ATTR_ITEMTYPE) else MARKED
        elif not (self.open_authors and has_token(names, b"name")):
            return 0
        cdef int name = ATTR_DATETIME if has(node, ATTR_DATETIME) else (
            ATTR_CONTENT if has(node, ATTR_CONTENT) or subject != A_DATE else ATTR_TITLE)
        return self._open_clue(node, subject, source, value_of(self.outline, node, name))

    cdef int _open_scope(self, Node* node, uint32_t meaning) except -1:
        if not meaning & (TYPE_ARTICLE | TYPE_OTHER):
            return 0
        cdef Scope* scope = <Scope*>push_zeroed(&self.scopes)
        scope.parent, scope.is_article, scope.is_other = self.scope, meaning & TYPE_ARTICLE, meaning & TYPE_OTHER
        self.scope = self.scopes.count - 1
        (<Open*>push(&self.open))[0] = Open(node, -1)
        if scope.is_article and not self.headline_match and self.headings < MOST_HEADINGS:
            self._read_on(2 * NEARBY, 3 * ELEMENTS_NEARBY)
        return 0

    cdef int _open_heading(self, Node* node) except -1:
        cdef int count = self.found.count, level = node.tag - TAG_H1 + 1
        cdef Scope* scope = scope_at(self, self.scope)
        if not scope.headings:
            scope.clues_before = count
        scope.headings += 1
        self.headings += 1
        # Past the headline's passage, only the first heading of an article and a rival for the headline matter.
        if self.heading >= 0 or not (level == 1 or self.elements_left > 0 or self.headings < MOST_HEADINGS and (
                scope.is_article and scope.headings == 1 or not self.titles.is_matched)):
            return 0
        self._open_clue(node, A_HEADING, NO_SOURCE, literal(b""))
        if self.found.count > count:
            self.heading = count
            clue_at(self, count).level, clue_at(self, count).is_linked = level, node.marks & LINKED != 0
        return 0

    cdef int _close_heading(self, int index) except -1:
        """The headline is the heading that says most of the title, or else the first <h1> that is not a link."""
        cdef Clue* heading = clue_at(self, index)
        cdef Scope* scope = scope_at(self, heading.scope)
        self.heading = -1
        scope.has_linked_heading |= heading.is_linked & (scope.headings == 1)
        cdef int match = self.titles.match(text_of_clue(self, heading), heading.level)
        if match > self.headline_match or self.headline < 0 and heading.level == 1 and not heading.is_linked and (
                heading.text.end > heading.text.start + 1):
            self.headline, self.headline_match, self.headline_passage = index, match, heading.passage
            self._read_on(AFTER_HEADLINE, ELEMENTS_AFTER_HEADLINE)
        return 0

    cdef Clue* _add(self, int subject, int source, Span value) except? NULL:
        if self.found.count == MOST_CLUES:
            return NULL
        cdef Clue* clue = <Clue*>push_zeroed(&self.found)
        clue.subject, clue.source, clue.scope, clue.passage = subject, source, self.scope, self.passage
        clue.text = Extent(self.passages.size, self.passages.size)
        clue.value.start = self.values.size
        append(&self.values, _shortened(value, LONGEST_CLUE))
        clue.value.end = self.values.size
        return clue

    cdef int _open_clue(self, Node* node, int subject, int source, Span value) except -1:
        if self.found.count < MOST_CLUES:
            self._read_on(LONGEST_CLUE, 0)
            self._add(subject, source, value).element = node
            (<Open*>push(&self.open))[0] = Open(node, self.found.count - 1)
            self.open_clues += 1
            self.open_authors += subject == AN_AUTHOR and source == MARKED
        return 0

    cdef void _read_on(self, int size, int elements) noexcept:
        if not self.is_reading:
            self.passage, self.is_reading, self.text_limit = self.passage + 1, True, 0
        self.text_limit = max(self.text_limit, self.passages.size + size)
        self.elements_left = max(self.elements_left, elements)

    cdef inline int _settle(self) except -1:
        if not self.is_reading:
            return 0
        self.headline_end = self.passages.size if self.headline_passage == self.passage else self.headline_end
        self.elements_left = 0 if self.passages.size >= self.text_limit else self.elements_left
        if not (self.open_clues or self.elements_left > 0):
            add_edge(&self.passages, True)
            self.is_reading = False
        return 0


cdef bint _is_publication_property(Span names) noexcept:
    """In RDFa, by schema.org or Dublin Core."""
    return contains(names, b"datepublished") or contains(names, b"created") or contains(names, b":issued")


cdef inline Span _shortened(Span text, Py_ssize_t size) noexcept:
    if text.end - text.start <= size:
        return text
    while size and text.start[size] & 0xC0 == 0x80:
        size -= 1
    return span(text.start, text.start + size)


cdef inline Clue* clue_at(Clues clues, int index) except NULL:
    return <Clue*>at(&clues.found, index)


cdef inline Scope* scope_at(Clues clues, int index) except NULL:
    return <Scope*>at(&clues.scopes, index)


cdef inline Span text_of_clue(Clues clues, Clue* clue) noexcept:
    return part(&clues.passages, clue.text.start, clue.text.end)


cdef inline Span value_of_clue(Clues clues, Clue* clue) noexcept:
    return part(&clues.values, clue.value.start, clue.value.end)
