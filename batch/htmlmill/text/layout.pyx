# cython: infer_types=True
"""Lays out what the passes have left of the outline: where words and lines end, and what holds them.

It changes no text. A rule here decides how something is set, and a pass decides whether it is shown.
"""

include "outline.pxi"
include "runs.pxi"
include "core/blanks.pxi"
include "core/declarations.pxi"
include "core/languages.pxi"
include "numerals.pxi"

# An open element that has changed the place of the runs, and what to restore when it ends.
cdef struct Frame:
    Place outer
    int list
    Position start
    int line_name  # If it is a line of a listing.
    bint is_admonition

# The last item at one level of a list that is nested only by its looks.
cdef struct FlatItem:
    float indent
    int box

cdef struct Builder:
    Outline* outline
    Layout* layout
    Stack frames
    # What the next run gets.
    Place place
    int list
    int link
    int open_link
    int link_place
    bint follows_elements  # For the main content, the outlinks or the sections.
    Bookmark* bookmark
    uint64_t telling_roles  # A bit for each that does more than end lines, with these settings.
    uint32_t telling_flags
    uint8_t marks
    uint8_t read_marks  # Those that the writer or the choice of the main content looks at.
    uint8_t splitting_marks  # A change in these starts a new run.
    int line_element  # The innermost element around the line so far. Elements are numbered as they open.
    bint line_has_text
    # What has been seen since the last word, and waits for the next one.
    Node* last_text
    int breaks
    unsigned int gap
    Buffer kept_spaces
    unsigned char joint  # What parts a number before from a number after.
    Node* power  # The open <sup> that is set in brackets.
    bint has_icon  # A picture, a form field or an empty named element.
    # For listings.
    Node* code  # The open <code> that may be one.
    int line_end  # Where the last line element ended without a line feed.
    int line_name
    Node* first_line  # Of the listing that another line element may go on with.
    int continued  # That listing, as a box.
    int continued_end
    int trimmed_end
    # For flat lists.
    FlatItem flat_items[DEEPEST_BOX]
    int flat_depth
    int flat_end  # Where the last one's text ends.
    Place flat_place  # Around them.
    # For the rest.
    int next_tab
    int heading_level  # Of the last <h1> to <h6>.
    int admonition_at  # Where the open one started.
    Extent picture_source
    Buffer label
    int label_rank
    Buffer scratch
    bint needs_tidying

include "layout/spaces.pxi"
include "layout/words.pxi"
include "layout/lists.pxi"
include "layout/flat_lists.pxi"
include "layout/affixes.pxi"
include "layout/tables.pxi"
include "layout/listings.pxi"
include "layout/links.pxi"

cdef unsigned char[SPARE] QUOTATION_MARK
QUOTATION_MARK[0] = c'"'

cdef enum:
    # An element with none of these, no role and no telling name or context only ends lines.
    TELLING_FLAGS = IS_STRUCK | STARTS_SELECTION | HAS_FRAME | HAS_LABEL


@cython.final
cdef class Typesetter:
    cdef Builder builder
    cdef bint markdown, links, images, keeps_elements, keeps_link_places

    def __init__(self, *, bint markdown, bint links, bint images, bint keeps_elements, bint keeps_link_places):
        """`keeps_elements` is for the choice of the main content, which needs to know the elements around each run."""
        self.markdown, self.links, self.images, self.keeps_elements = markdown, links, images, keeps_elements
        self.keeps_link_places = keeps_link_places

    def __dealloc__(self):
        release(&self.builder.frames.memory)
        release(&self.builder.kept_spaces)
        release(&self.builder.label)
        release(&self.builder.scratch)

    def lay_out(self, Document document not None):
        cdef Builder* builder = &self.builder
        cdef Layout* layout = &document.layout
        layout.markdown, layout.keeps_elements = self.markdown, self.keeps_elements
        layout.shows_links, layout.shows_images = self.links, self.images
        layout.keeps_link_places = self.keeps_link_places
        _start(builder, &document.outline, layout)
        if document.outline.is_plain_text:
            add_plain_text(builder, whole(&document.outline.text))
        else:
            _walk(builder)
        if builder.needs_tidying:
            _tidy(layout)


cdef int _start(Builder* builder, Outline* outline, Layout* layout) except -1:
    reset(&layout.text)
    reset(&layout.urls)
    restart(&layout.runs, sizeof(Run))
    _restart_with_none(&layout.boxes, sizeof(Box))
    _restart_with_none(&layout.lists, sizeof(List))
    _restart_with_none(&layout.tables, sizeof(Table))
    _restart_with_none(&layout.cells, sizeof(Cell))
    _restart_with_none(&layout.links, sizeof(Link))
    _restart_with_none(&layout.link_places, sizeof(LinkPlace))
    _restart_with_none(&layout.elements, sizeof(Element))
    set_limit(&layout.elements.memory, MOST_LARGE_RECORDS * sizeof(Element),
              b"over a million elements with text, too many to choose its main content from")
    layout.image_count = layout.input_count = 0
    restart(&builder.frames, sizeof(Frame))
    reset(&builder.kept_spaces)
    builder.outline, builder.layout, builder.last_text, builder.code = outline, layout, outline.root, NULL
    builder.read_marks = CODE | STRUCK | (STRONG | EMPHASIS if layout.markdown or layout.keeps_elements else 0)
    builder.splitting_marks = builder.read_marks | OTHER_CODE | (LINKED if layout.keeps_elements else 0)
    builder.telling_roles = ~(1ULL << NO_ROLE | 1ULL << ROLE_METADATA | <uint64_t>(not layout.shows_links) << ROLE_LINK)
    builder.telling_flags = TELLING_FLAGS | (IS_CONTAINER if layout.markdown else 0)
    builder.place, builder.picture_source = Place(0, 0, 0, 0, 0), Extent(0, 0)
    builder.list = builder.link = builder.open_link = builder.marks = builder.line_element = builder.line_has_text = 0
    builder.breaks = builder.gap = builder.joint = builder.has_icon = builder.continued = builder.needs_tidying = 0
    builder.line_end = builder.admonition_at = -1
    builder.power = NULL
    builder.flat_depth = builder.next_tab = builder.heading_level = 0
    builder.link_place, builder.bookmark = 0, layout.bookmarks
    builder.follows_elements = layout.keeps_elements or layout.keeps_link_places or layout.bookmarks != NULL
    return 0


cdef int _restart_with_none(Stack* stack, Py_ssize_t record_size) except -1:
    restart(stack, record_size)
    push_zeroed(stack)
    return 0


cdef int _walk(Builder* builder) except -1:
    cdef Node* current = builder.outline.root
    cdef Node* node = current + 1
    while True:
        while node >= after(current):
            if not current.up:
                return 0
            _close(builder, current)
            current = parent_of(current)
        builder.gap = joined_gaps(builder.gap, node.gap)
        if not is_element(node):
            if node.role < ROLE_ERASED:
                _add_text(builder, node)
        elif node.flags & IS_HIDDEN:
            node = after(node)
            continue
        else:
            _open(builder, node)
            current = node
        node += 1


cdef inline void _take_marks(Builder* builder, Node* node) noexcept:
    builder.marks = node.marks & (builder.read_marks | LINKED | OTHER_CODE)
    builder.link = builder.open_link if node.marks & LINKED else 0


cdef inline int _add_text(Builder* builder, Node* node) except -1:
    cdef Span text = text_in(builder.outline, node)
    cdef Py_ssize_t size = builder.layout.text.size
    _take_marks(builder, node)
    if node.role >= ROLE_FORMULA:
        builder.breaks = builder.breaks or node.role == ROLE_DISPLAY_FORMULA
        add_piece(builder, FORMULA if node.role == ROLE_FORMULA else DISPLAY_FORMULA, text)
        builder.breaks = node.role == ROLE_DISPLAY_FORMULA
    elif node.context & IN_LISTING:
        add_verbatim(builder, text)
    else:
        if node.flags & FOLLOWS_WRAP | (builder.gap == ZERO_WIDTH_SPACE):
            drop_needless_gap(builder, node, text)
        if not (builder.gap | builder.breaks | node.flags & JOINS_WORDS) and text.start[0] > c" ":
            part_words(builder, node, text)
        if node.role == ROLE_WORDS:
            add_words(builder, text)
        else:
            flow_lines(builder, text, node.spacing >= KEEP_LINES, node.spacing >= KEEP_SPACES)
    if builder.layout.text.size > size:
        builder.last_text, builder.has_icon = node, False
        parent_of(node).flags |= HAS_HAD_TEXT
    return 0


cdef inline int _open(Builder* builder, Node* node) except -1:
    builder.breaks = max(builder.breaks, node.breaks)
    builder.has_icon |= (node.flags & IS_NAMED != 0) & (text_size(node) == 0)
    if builder.follows_elements:
        if builder.layout.keeps_elements:
            _open_element(builder, node)
        if builder.layout.keeps_link_places and node.tag == TAG_A:
            open_link_place(builder, node)
        while builder.bookmark and builder.bookmark.node <= node - builder.outline.root:
            builder.bookmark.text = builder.layout.text.size
            builder.bookmark += 1
    if builder.telling_roles >> node.role & 1 | node.flags & builder.telling_flags | node.context & IN_LISTING | (
            node.leading | has(node, ATTR_ROLE)):
        return _open_in_full(builder, node)
    return 0


cdef int _open_in_full(Builder* builder, Node* node) except -1:
    cdef Frame* frame
    cdef int name
    cdef bint is_note = False
    builder.breaks = builder.breaks or node.flags & STARTS_SELECTION != 0
    if node.flags & HAS_LABEL:
        _add_tab_label(builder, node)
    if node.role == ROLE_LIST_PARAGRAPH and open_list_paragraph(builder, node):
        return 0
    if node.role == ROLE_HEADING and not builder.breaks:  # Its style has put it in a line with other text.
        node.role = NO_ROLE
    if parent_of(node).context & IN_LISTING:
        if name := open_line(builder, node):
            _push_frame(builder, node).line_name = name
    elif value_is(builder.outline, node, ATTR_ROLE, b"checkbox"):
        add_tick(builder, node)
    elif node.flags & IS_CONTAINER and node.breaks and node.role != ROLE_QUOTE and not node.flags & IS_CODE_LINE:
        is_note = builder.admonition_at != builder.layout.text.size and is_admonition(builder, node)
    if is_note or ROLE_HEADING <= node.role <= ROLE_CELL:
        frame = _push_frame(builder, node)
        if is_note:
            frame.is_admonition, builder.admonition_at = True, builder.layout.text.size
            if builder.layout.markdown:
                open_box(builder, QUOTE)
        if node.tag == TAG_A and builder.layout.shows_links and has(node, ATTR_HREF):  # A row of an ARIA table.
            open_link(builder, node)
        return _open_structure(builder, node)
    if node.role == ROLE_LINK and builder.layout.shows_links and has(node, ATTR_HREF):
        open_link(builder, node)
    elif node.role == ROLE_LINE_BREAK:
        end_line(builder)
    elif node.role == ROLE_CODE and node.context & IN_LISTING:
        name_language(builder, node, classes_of(builder.outline, node))
    elif node.role == ROLE_CODE and may_be_listing(builder, node):
        _push_frame(builder, node)
        builder.code = node
    elif node.role == ROLE_SUPERSCRIPT:
        open_superscript(builder, node)
    elif node.role == ROLE_SVG:
        builder.has_icon = True
    elif shows(node):
        _add_content(builder, node)
    return 0


cdef int _add_tab_label(Builder* builder, Node* panel) except -1:
    """As a line of plain words. The choice of the main content sees a term, which stays with the text under it."""
    while (<Tab*>at(&builder.outline.tabs, builder.next_tab)).panel < panel:
        builder.next_tab += 1
    cdef Node* label = (<Tab*>at(&builder.outline.tabs, builder.next_tab)).label
    cdef Node* current = label
    cdef Node* node = label + 1
    builder.breaks = 2
    if builder.layout.keeps_elements:
        _open_element(builder, panel)
        term = element_at(builder.layout, builder.place.element)
        term.tag, term.is_block = TAG_DT, True
    while node < after(label):
        while node >= after(current):
            builder.gap = joined_gaps(builder.gap, c" " if current.breaks else current.gap_at_end)
            current = parent_of(current)
        builder.gap = joined_gaps(builder.gap, c" " if node.breaks or node.role == ROLE_LINE_BREAK else node.gap)
        if is_text_node(node) and not node.context & IN_LISTING:
            node.marks &= ~LINKED
            _add_text(builder, node)
        current, node = node, node + 1
    builder.breaks = 2
    return _close_element(builder, panel) if builder.layout.keeps_elements else 0


cdef inline Frame* _push_frame(Builder* builder, Node* node) except NULL:
    cdef Frame* frame = <Frame*>push(&builder.frames)
    frame.outer, frame.list, frame.start = builder.place, builder.list, position_of(builder.layout)
    frame.line_name = frame.is_admonition = 0
    node.flags |= HAS_FRAME
    return frame


cdef inline int _open_structure(Builder* builder, Node* node) except -1:
    if node.role == ROLE_ITEM:
        open_item(builder, node)
    elif node.role == ROLE_HEADING:
        open_heading(builder, node)
    elif node.role in (ROLE_BULLETS, ROLE_NUMBERS):
        open_list(builder, node)
    elif node.role == ROLE_DESCRIPTION:
        open_box(builder, DESCRIPTION)
    elif node.role == ROLE_QUOTE and builder.layout.markdown:
        open_box(builder, QUOTE)
    elif node.role == ROLE_PREFORMATTED:
        open_listing(builder, node)
    elif node.role == ROLE_TABLE:
        open_table(builder, node)
    elif node.role == ROLE_ROW_GROUP:
        start_row_group(builder, node.tag == TAG_THEAD)
    elif node.role == ROLE_ROW:
        start_row(builder)
    elif node.role == ROLE_CELL:
        open_cell(builder, node)
    return 0


cdef inline bint shows(Node* node) noexcept:
    return not (node.flags & IS_ERASED or node.context & MUTED)


cdef inline int _add_content(Builder* builder, Node* node) except -1:
    """Elements that show something of their own. In a listing, only characters count."""
    cdef Layout* layout = builder.layout
    _take_marks(builder, node)
    if node.role == ROLE_QUOTATION and layout.markdown:
        builder.last_text = node
        return _add_quotation_mark(builder, node)
    if node.context & IN_LISTING:
        return 0
    if node.role == ROLE_IMAGE:
        builder.has_icon = True
        return add_image(builder, node) if layout.shows_images else 0
    if node.role == ROLE_INPUT and not value_is(builder.outline, node, ATTR_TYPE, b"hidden"):
        builder.has_icon = True
        return add_tick(builder, node) if value_is(builder.outline, node, ATTR_TYPE, b"checkbox") else 0
    if node.role == ROLE_RULE and layout.markdown:
        add_piece(builder, DIVIDER, literal(b""))
        node.breaks = 1
    return note_source(builder, node) if node.role == ROLE_SOURCE and layout.shows_images else 0


cdef int _add_quotation_mark(Builder* builder, Node* node) except -1:
    builder.has_icon = False
    return add_verbatim(builder, literal(b'"')) if node.context & IN_LISTING else (
        add_words(builder, span(QUOTATION_MARK, QUOTATION_MARK + 1)))


cdef inline int _close(Builder* builder, Node* node) except -1:
    builder.gap = joined_gaps(builder.gap, node.gap_at_end)
    if node.role == ROLE_LINK:
        builder.open_link = 0
    if node.flags & TELLING_FLAGS or node.role in (ROLE_SUPERSCRIPT, ROLE_QUOTATION):
        _close_in_full(builder, node)
    if builder.follows_elements:
        if builder.layout.keeps_elements:
            _close_element(builder, node)
        if builder.layout.keeps_link_places and node.tag == TAG_A:
            close_link_place(builder)
    builder.breaks = max(builder.breaks, node.breaks)
    return 0


cdef int _close_in_full(Builder* builder, Node* node) except -1:
    cdef Frame* frame
    if node.role == ROLE_SUPERSCRIPT or node.flags & IS_STRUCK:
        if node == builder.power:
            add_words(builder, span(POWER_SIGNS + 2, POWER_SIGNS + 3))
        builder.joint = c" " if node.flags & IS_STRUCK else 0
    elif node.role == ROLE_QUOTATION and builder.layout.markdown and shows(node):
        _take_marks(builder, node)
        _add_quotation_mark(builder, node)
    if not node.flags & HAS_FRAME:
        return 0
    node.flags ^= HAS_FRAME  # The walk comes back to a misnested element from the children that outlast it.
    frame = <Frame*>top(&builder.frames)
    if node.role == ROLE_ITEM:
        close_item(builder, node, frame.start)
        close_flat_item(builder)
    elif node.role == ROLE_CELL and builder.layout.text.size == frame.start.text:
        _take_marks(builder, node)
        label_cell(builder, node, frame.start)
    elif node.role == ROLE_CELL:
        note_affix(builder, frame.start)
    elif node.role == ROLE_TABLE:
        close_table(builder, frame.start.runs, frame.outer.table)
    elif node.role == ROLE_ROW_GROUP:
        start_row_group(builder, False)
    elif node.role == ROLE_PREFORMATTED:
        close_listing(builder, node, frame.start)
    elif node == builder.code:
        close_code(builder, node, frame)
    if frame.line_name:
        close_line(builder, frame)
    if frame.is_admonition:
        close_admonition(builder, frame.start)
    builder.place, builder.list = frame.outer, frame.list
    pop(&builder.frames)
    return 0


cdef inline Span text_since(Builder* builder, Position start) noexcept:
    """Less the gaps between its runs, and a space before it."""
    cdef Span text = part(&builder.layout.text, start.text, builder.layout.text.size)
    text.start += 1 if first_byte(text) == c" " else 2 * starts_with(text, b"\xc2\xa0")
    return text


cdef inline int _open_element(Builder* builder, Node* node) except -1:
    """Only those that hold something are kept."""
    cdef Layout* layout = builder.layout
    cdef int images = layout.image_count, inputs = layout.input_count
    cdef Element* element
    layout.image_count += TABLES.roles[node.tag] == ROLE_IMAGE
    layout.input_count += node.tag == TAG_INPUT
    if node.role == ROLE_ROOT or not (
            text_size(node) or node.role in (ROLE_CELL, ROLE_ROW, ROLE_ROW_GROUP, ROLE_TABLE)):
        return 0
    element = <Element*>push(&layout.elements)
    element.node, element.parent, element.text_start = node, builder.place.element, layout.text.size
    element.images.start, element.inputs.start = images, inputs
    element.tag, element.is_block = node.tag, node.breaks
    element.target = _target_of(href_or_id(builder.outline, node)) if (
        node.tag == TAG_A and has(node, ATTR_HREF)) else NO_TARGET
    builder.place.element = layout.elements.count - 1
    return 0


cdef inline int _close_element(Builder* builder, Node* node) except -1:
    cdef Layout* layout = builder.layout
    cdef int index = builder.place.element
    cdef Element* element = element_at(layout, index)
    if element.node == node:
        element.images.end, element.inputs.end = layout.image_count, layout.input_count
        builder.place.element = element.parent
        builder.line_element = min(builder.line_element, element.parent)
        if element.text_start == layout.text.size and not (
                layout.runs.count and last_run(builder).place.element >= index):
            keep_first(&layout.elements, index)
    return 0


cdef inline int _target_of(Span href) noexcept:
    """Where a link leads, by the form of its URL alone."""
    cdef Span start = first_bytes(href, len(b"javascript:"))
    if first_byte(href) == c"#":
        return TO_FRAGMENT
    if first_byte(href) == c"/":
        return TO_HOME if size_of(href) == 1 else TO_PATH
    if size_of(href) > 8 and (href.start[4] == c":" or href.start[5] == c":"):  # http: or https:
        return TO_URL if find_byte(href.start + 8, href.end - 1, c"/") < href.end - 1 else TO_HOME
    return TO_PATH if find_byte(start.start, start.end, c":") < start.end else TO_NEIGHBOUR


cdef int _tidy(Layout* layout) except -1:
    """The changes to runs that had to wait for the end of their list, table or listing."""
    cdef Run* run
    cdef Box* box
    cdef Table* table
    for index in range(layout.runs.count):
        run = run_at(layout, index)
        box, table = box_at(layout, run.place.box), table_at(layout, run.place.table)
        if run.label and not (table.is_data or table.in_admonition):
            run.kind = REMOVED
        elif run.kind == VERBATIM:
            box.marker_size = 0
            tidy_listing(layout, run, box_at(layout, run.place.leaf))
        elif box.marker_size and is_text(run) and run.text.start >= box.text_start:
            drop_marker(layout, run, box)
    return drop_removed_runs(layout)
