# What the rules go by: a page's lines, which of them are its own and not the site's, and what its elements are.
#
# Most rules give up at their first question, so a line's words are read only once they are asked for.

cdef enum:
    LONGEST_MESSAGE = 900  # Bytes.

# What is somewhere among a page's elements, hidden or not.
cdef enum ElementKind:
    PASSWORD_FIELD = 1 << 0
    TEXT_AREA = 1 << 1
    FORM = 1 << 2
    MEDIA = 1 << 3
    MEDIA_WITH_SCRIPTS = 1 << 4  # Or a form, outside <noscript>.
    ADDRESS = 1 << 5
    LINK = 1 << 6
    REFRESH = 1 << 7

# Where a line stands.
cdef enum Place:
    BESIDE = 1  # In the site's menus, side bar or footer.
    IN_BANNER = 2
    IN_NOSCRIPT = 4
    IN_DATA = 8  # In a table with header cells.

cdef struct Line:
    Extent text
    Extent clauses  # They end at -1 until they are read.
    uint32_t words  # Of all its clauses.
    int node  # Its first text.
    int size  # In bytes, less its links.
    uint8_t level  # Of a heading.
    uint8_t place
    uint8_t is_quoted  # It is code, or a cell of a table.
    uint8_t has_topic  # Any of its clauses has.
    uint8_t has_notice  # For notices.pxi.

cdef struct Ancestor:
    Node* end
    int place

cdef struct Evidence:
    Outline* outline
    Span source
    Buffer text
    Buffer scratch
    Stack lines
    Stack clauses
    Stack ancestors
    Stack fields  # The page's own <input> elements.
    Line title
    Line blank
    Line* first
    Line* end
    Line* heading  # The first own <h1> that is no link, or else the first other heading, or else `blank`.
    int count
    int size  # Of all lines, less their links.
    int own_count
    int own_size
    int parts
    int delay  # Of a <meta> refresh that leads elsewhere, in seconds, or -1.
    int notice  # The topic of the strongest, or -1 until that is asked for.
    Node* password  # The last field for one that is the page's own and shown, or NULL.
    int passwords
    Span language
    bint is_article
    bint says_not_found

cdef uint8_t PARTS[TAG_COUNT]
for _name in b"img picture video audio iframe frameset embed object canvas".split():
    PARTS[rule_named(_name).tag] = MEDIA
PARTS[<int>TAG_TEXTAREA], PARTS[<int>TAG_FORM] = TEXT_AREA, FORM
PARTS[<int>TAG_ADDRESS], PARTS[<int>TAG_A] = ADDRESS, LINK
cdef uint8_t PLACES[TAG_COUNT]
for _name in b"aside footer header nav select".split():
    PLACES[rule_named(_name).tag] = BESIDE
PLACES[<int>TAG_DIALOG] = IN_BANNER


cdef int start_evidence(Evidence* page, Document document) except -1:
    page.outline, page.source, page.notice = &document.outline, document.page, -1
    page.is_article, page.says_not_found = document.metadata.is_article, document.metadata.says_not_found
    page.language = whole(&document.metadata.fields[<int>LANGUAGE])
    reset(&page.text)
    restart(&page.lines, sizeof(Line))
    restart(&page.clauses, sizeof(Clause))
    _start_line(page, &page.blank)
    _start_line(page, &page.title)
    append(&page.text, whole(&document.metadata.fields[<int>TITLE]))
    page.title.text.end = page.text.size
    return 0


cdef Line* read_heading(Evidence* page, Node* heading) except NULL:
    """By itself, for a page whose other lines may never be needed. It holds until the next call."""
    cdef Line* line = &page.blank
    _start_line(page, line)
    for index in range(min(heading.length, DEEPEST_LOOK)):
        if is_text_node(heading + index):
            append_byte(&page.text, c" ")
            append(&page.text, first_bytes(text_in(page.outline, heading + index), LONGEST_MESSAGE))
    line.text.end, line.level = page.text.size, heading.tag - TAG_H1 + 1
    return line


cdef int read_lines(Evidence* page) except -1:
    cdef Outline* outline = page.outline
    cdef Node* current = outline.root
    cdef Node* node = current
    cdef Node* heading = current
    cdef Line* line = NULL
    cdef bint has_gap = False
    _start_line(page, &page.blank)
    while (node := node + 1) < outline.end:
        while node >= after(current):
            line = NULL if current.breaks else line
            has_gap |= current.gap_at_end | current.flags & (IS_LINK | IS_CONTROL) != 0
            current = parent_of(current)
        has_gap |= node.gap != 0
        if node.flags & IS_HIDDEN:
            node = after(node) - 1
        elif is_element(node):
            line = NULL if node.breaks or node.role == ROLE_LINE_BREAK else line
            current, heading = node, node if node.role == ROLE_HEADING else heading
        elif is_text_node(node) and not is_empty(text := trimmed(text_in(outline, node))):
            if not line:
                line, has_gap = _start_line(page, <Line*>push(&page.lines)), False
                line.level = heading.tag - TAG_H1 + 1 if heading.up and node < after(heading) else 0
                line.is_quoted, line.node = True, node - outline.root
            if has_gap:
                append_byte(&page.text, c" ")
            append_padded(&page.text, text)
            line.text.end = page.text.size
            line.size += 0 if node.marks & LINKED else size_of(text) + has_gap
            line.is_quoted &= node.context & IN_LISTING != 0 or node.marks & CODE != 0
            has_gap = node.role == ROLE_RAW_TEXT
    page.count, page.first = page.lines.count, <Line*>page.lines.memory.data
    page.end = page.first + page.count
    _place_lines(page)
    return _sum_up(page)


cdef inline Line* _start_line(Evidence* page, Line* line) noexcept:
    memset(line, 0, sizeof(Line))
    line.text, line.clauses.end = Extent(page.text.size, page.text.size), -1
    return line


cdef int _place_lines(Evidence* page) except -1:
    """And note the page's parts. An element that holds a headline or <main> is neither beside it nor a banner."""
    cdef Outline* outline = page.outline
    cdef Node* node = outline.root
    cdef Line* line = page.first
    cdef Node* content = _next_content(page, node, line)
    cdef Ancestor around = Ancestor(outline.end, 0)
    cdef int place
    restart(&page.ancestors, sizeof(Ancestor))
    restart(&page.fields, sizeof(Node*))
    page.parts, page.delay, page.password, page.passwords = 0, -1, NULL, 0
    while (node := node + 1) < outline.end:
        while node >= around.end:
            around = (<Ancestor*>top(&page.ancestors))[0]
            pop(&page.ancestors)
        if content < node:
            content = _next_content(page, node, line)
        if line < page.end and line.node == node - outline.root:
            line.place = around.place
            line.is_quoted |= around.place & IN_DATA != 0
            line += 1
        if not is_element(node):
            continue
        _note_part(page, node, around.place)
        if node.tag == TAG_INPUT and not around.place & (BESIDE | IN_BANNER):
            (<Node**>push(&page.fields))[0] = node
        place = IN_NOSCRIPT if node.tag == TAG_NOSCRIPT else IN_DATA if has_header_cells(node) else 0
        if text_size(node) and content >= after(node) and around.place & (BESIDE | IN_BANNER) != BESIDE | IN_BANNER:
            place |= _place_of(outline, node)
        if place & ~around.place:
            (<Ancestor*>push(&page.ancestors))[0] = around
            around = Ancestor(after(node), around.place | place)
    return 0


cdef Node* _next_content(Evidence* page, Node* node, Line* line) noexcept:
    """The next <main> or headline from a node on, or the outline's end. `line` is the first that is not placed yet."""
    while line < page.end and not (line.level == 1 and line.size == line.text.end - line.text.start):
        line += 1
    cdef Node* headline = page.outline.root + line.node if line < page.end else page.outline.end
    while node < headline and not (node.tag == TAG_MAIN and text_size(node)):
        node += 1
    return node


cdef inline int _place_of(Outline* outline, Node* element) noexcept:
    if not element.attributes & (1ULL << ATTR_CLASS | 1ULL << ATTR_ID | 1ULL << ATTR_ROLE):
        return PLACES[element.tag]
    cdef uint32_t names = page_names_of(outline, element) if element.role != ROLE_ROOT else 0
    cdef Span role = raw_value(outline, element, ATTR_ROLE)
    cdef bint is_beside = names & NAMES_SITE_FRAME or not is_empty(role) and (
        equals(role, b"banner") or equals(role, b"complementary") or equals(role, b"contentinfo")
        or equals(role, b"menu") or equals(role, b"navigation") or equals(role, b"search"))
    cdef bint is_banner = names & NAMES_BANNER or equals(role, b"dialog")
    return PLACES[element.tag] | (BESIDE if is_beside else 0) | (IN_BANNER if is_banner else 0)


cdef inline void _note_part(Evidence* page, Node* element, int place) noexcept:
    cdef Span content
    cdef bint is_in_noscript = place & IN_NOSCRIPT
    page.parts |= PARTS[element.tag]
    page.parts |= MEDIA_WITH_SCRIPTS if PARTS[element.tag] & (MEDIA | FORM) and not is_in_noscript else 0
    if element.tag == TAG_INPUT and value_is(page.outline, element, ATTR_TYPE, b"password"):
        page.parts |= PASSWORD_FIELD
        if not place & (BESIDE | IN_BANNER) and _is_shown(element):
            page.password, page.passwords = element, page.passwords + 1
    elif element.tag == TAG_META and value_is(page.outline, element, ATTR_HTTP_EQUIV, b"refresh"):
        page.parts |= REFRESH
        content = trimmed(raw_value(page.outline, element, ATTR_CONTENT))
        delay = take_number(&content)
        content.start = find_either(content.start, content.end, c";", c",")
        if page.delay < 0 and size_of(trimmed(content)) > 1 and not is_in_noscript:
            page.delay = delay


cdef bint _is_shown(Node* node) noexcept:
    for _ in range(DEEPEST_LOOK):
        if node.flags & (IS_HIDDEN | IS_CLOSED):
            return False
        node = parent_of(node)
    return True


cdef int _sum_up(Evidence* page) except -1:
    cdef Line* line
    page.heading = &page.blank
    page.size = page.own_count = page.own_size = 0
    for index in range(page.count):
        line = page.first + index
        page.size += line.size
        if is_own(line):
            page.own_count += 1
            page.own_size += line.size
            if line.level and line.size and (not page.heading.level or line.level == 1 < page.heading.level):
                page.heading = line
    return 0


cdef inline bint is_own(Line* line) noexcept:
    return not line.place & (BESIDE | IN_BANNER)


cdef inline Line* next_own(Evidence* page, Line* line) noexcept:
    """The page's first own line after this one, or from its start if that is NULL. NULL at the end."""
    line = line + 1 if line else page.first
    while line < page.end and not is_own(line):
        line += 1
    return line if line < page.end else NULL


cdef inline Line* before_body(Evidence* page) noexcept:
    """What `next_own` starts from to give the lines after the heading."""
    return page.heading if page.heading.level else NULL


cdef inline Span text_of(Evidence* page, Line* line) noexcept:
    return part(&page.text, line.text.start, line.text.end)


cdef inline int clause_count(Evidence* page, Line* line) except -1:
    if line.clauses.end < 0:
        _read_clauses(page, line)
    return line.clauses.end - line.clauses.start


cdef int _read_clauses(Evidence* page, Line* line) except -1:
    cdef Span rest = first_bytes(text_of(page, line), LONGEST_MESSAGE)
    cdef Clause clause
    line.clauses.start = page.clauses.count
    while not is_empty(rest):
        clause = take_clause(&rest)
        if clause.words or clause.others:
            (<Clause*>push(&page.clauses))[0] = clause
            line.words |= clause.words
            line.has_topic |= clause.topic != NO_TOPIC
    line.clauses.end = page.clauses.count
    return 0


cdef inline Clause* clause_of(Evidence* page, Line* line, int index) except NULL:
    """It holds until another line is read."""
    return <Clause*>at(&page.clauses, line.clauses.start + index)


cdef inline bint has_word(Evidence* page, Line* line, uint32_t word) except -1:
    clause_count(page, line)
    return line.words & word != 0


cdef bint says(Evidence* page, Line* line, int topic, int least=WEAK) except -1:
    for index in range(clause_count(page, line)):
        if clause_of(page, line, index).topic == topic and clause_of(page, line, index).strength >= least:
            return True
    return False


cdef int most_other_words(Evidence* page, Line* line) except -1:
    """In any one of its clauses."""
    cdef int most = 0
    for index in range(clause_count(page, line)):
        most = max(most, clause_of(page, line, index).others)
    return most


cdef bint is_in_title(Evidence* page, Line* line) noexcept:
    cdef Span title = first_bytes(text_of(page, &page.title), LONGEST_MESSAGE), text = text_of(page, line)
    while size_of(title) >= size_of(text):
        if same_letters(first_bytes(title, size_of(text)), text):
            return True
        title.start += 1
    return False


cdef bint has_named_element(Evidence* page, uint32_t name) noexcept:
    """The element that a framework fills is empty, or is a custom one that is named after the app."""
    cdef Node* node = page.outline.root
    cdef Span tag
    while (node := node + 1) < page.outline.end:
        tag = raw_value(page.outline, node, CUSTOM_TAG_NAME)
        if name == NAMES_PLACEHOLDER and node.attributes and page_names_of(page.outline, node) & name:
            return True
        if name == NAMES_MOUNT and (equals(tag, b"app-root") or ends_with(tag, b"-app") or (
                node.length == 1 and has(node, ATTR_ID) and meaning_of(href_or_id(page.outline, node)).page & name)):
            return True
    return False
