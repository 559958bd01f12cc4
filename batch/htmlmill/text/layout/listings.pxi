# Lays out listings, also those whose lines are elements, and those that are a <code> with no <pre>.


cdef int open_listing(Builder* builder, Node* node) except -1:
    builder.line_end, builder.code = -1, NULL
    if not (node.flags & IS_CODE_LINE and _continue_listing(builder, node)):
        open_leaf(builder, LISTING, 0)
        box_at(builder.layout, builder.place.leaf).has_padding = node.flags & IS_CODE_LINE != 0
        for level in range(LANGUAGE_WRAPPERS + 1):
            name_language(builder, node, classes_of(builder.outline, ancestor(node, level)))
    box_at(builder.layout, builder.place.leaf).had_line_numbers |= node.flags & HAD_LINE_NUMBERS != 0
    builder.needs_tidying |= node.flags & (IS_CODE_LINE | HAD_LINE_NUMBERS) != 0
    return 0


cdef bint _continue_listing(Builder* builder, Node* line) except -1:
    cdef Run* run = last_run(builder)
    # Two listings in a row are in different wrappers. A line that is a cell or a <pre> has a wrapper of its own.
    cdef Node* wrapper = ancestor(line, 1 if line.tag == TAG_DIV else 2)
    if not (run != NULL and run.place.leaf and run.place.leaf == builder.continued and run.kind == VERBATIM
            and builder.continued_end == builder.layout.text.size and wrapper.position <= builder.first_line.position):
        return False
    builder.place.leaf = run.place.leaf
    builder.breaks = 0
    run.text.end = builder.layout.text.size
    return True


cdef int close_listing(Builder* builder, Node* node, Position start) except -1:
    cdef Buffer* text = &builder.layout.text
    cdef Run* run = _open_listing_run(builder)
    cdef Span line = trimmed(text_since(builder, start))
    if not run:
        return 0
    if run.place.leaf != builder.continued:
        builder.first_line = node
        if builder.layout.markdown:
            _name_language_by_label(builder, node)
        trim_listing(builder)
    else:
        run.text.end = builder.trimmed_end if is_empty(line) else line.end - text.data
    if node.flags & IS_CODE_LINE and (run := _open_listing_run(builder)):
        if text.size == start.text or last_byte(text) != c"\n":
            append_byte(text, c"\n")
        builder.continued, builder.continued_end, builder.trimmed_end = run.place.leaf, text.size, run.text.end
    return 0


cdef inline Run* _open_listing_run(Builder* builder) except? NULL:
    """NULL if the open listing has no text yet."""
    cdef Run* run = last_run(builder)
    return run if run and run.kind == VERBATIM and run.place.leaf == builder.place.leaf else NULL


cdef int add_verbatim(Builder* builder, Span text) except -1:
    """Preformatted text. A whole listing is one run."""
    cdef Buffer* out = &builder.layout.text
    cdef Run* run = _open_listing_run(builder)
    cdef Span given = text
    cdef Bytes stop
    if not run:
        run = start_run(builder, VERBATIM)
    elif builder.breaks and last_byte(out) != c"\n":
        append_byte(out, c"\n")
    builder.breaks = 0
    while not is_empty(text):
        stop = find_control_or_tag(text.start, text.end)
        append(out, span(text.start, stop))
        text.start = stop + (stop < text.end)
        if stop < text.end and stop[0] >= 0x80:
            text.start = next_character(stop, text.end)
            append(out, span(stop, stop if is_stray_tag(stop, given) else text.start))
        elif stop < text.end and stop[0] == c"\r":
            text.start += text.start < text.end and text.start[0] == c"\n"
            append_byte(out, c"\n")
        elif stop < text.end and stop[0]:
            append_byte(out, c" ")
    run.text.end = out.size
    return 0


cdef int trim_listing(Builder* builder) except -1:
    """Of the blank lines around it. The first line keeps its indentation."""
    cdef Run* run = _open_listing_run(builder)
    if not run:
        return 0
    cdef Span text = text_of(builder.layout, run)
    cdef Span body = trimmed(text)
    while not is_empty(body) and is_blank(last_code(body)):
        body.end = last_character(body)
    if is_empty(body):
        return _reopen(builder, Position(run.text.start, builder.layout.runs.count - 1))
    while body.start > text.start and body.start[-1] != c"\n":
        body.start -= 1
    run.text = Extent(run.text.start + (body.start - text.start), run.text.start + (body.end - text.start))
    return 0


cdef int _reopen(Builder* builder, Position start) except -1:
    """Forget the runs since `start`, and wait again with the space that came before them."""
    cdef Run* run = run_at(builder.layout, start.runs)
    builder.breaks, builder.gap = max(builder.breaks, run.breaks), run.gap or builder.gap
    keep_first(&builder.layout.runs, start.runs)
    truncate(&builder.layout.text, start.text)
    return 0


cdef int open_line(Builder* builder, Node* node) except -1:
    """An element opens in a listing. If it and the one before are both lines, a line feed belongs between them.

    Returns its `line_name`.
    """
    cdef bint follows_line = builder.line_end == builder.layout.text.size, has_text = _open_listing_run(builder) != NULL
    if has_text and not (follows_line or builder.breaks or last_byte(&builder.layout.text) == c"\n"):
        return 0
    cdef int name = line_name(builder.outline, node)
    if name and follows_line and has_text and name == builder.line_name and not node.flags & IS_UNSELECTED:
        builder.breaks = 0
        add_verbatim(builder, literal(b"\n"))
    builder.line_end = -1 if name else builder.line_end
    return name


cdef inline void close_line(Builder* builder, Frame* frame) noexcept:
    if builder.layout.text.size == frame.start.text or last_byte(&builder.layout.text) != c"\n":
        builder.line_end, builder.line_name = builder.layout.text.size, frame.line_name


cdef inline bint may_be_listing(Builder* builder, Node* code) noexcept:
    return code.tag == TAG_CODE and not (builder.place.leaf or builder.code) and (
        builder.breaks or not builder.layout.runs.count or code.spacing >= KEEP_SPACES)


cdef int close_code(Builder* builder, Node* code, Frame* frame) except -1:
    """A <code> that starts a line is a listing if it has several lines. Its runs then become one."""
    cdef bint has_breaks = False, has_links = False, keeps_spaces = code.spacing >= KEEP_SPACES
    cdef Node* parent = parent_of(code)
    cdef Run* run
    builder.code = NULL
    for index in range(frame.start.runs, builder.layout.runs.count):
        run = run_at(builder.layout, index)
        if run.kind != WORDS or run.place.table != frame.outer.table:
            return 0
        has_breaks |= index > frame.start.runs and run.breaks > 0
    reset(&builder.scratch)
    for inner in range(code.length):
        if is_text_node(code + inner):
            append(&builder.scratch, text_in(builder.outline, code + inner))
        elif code[inner].role == ROLE_LINE_BREAK and code[inner].spacing >= KEEP_SPACES:
            append_byte(&builder.scratch, c"\n")
        if code[inner].role == ROLE_LINK and code[inner].marks & ~code.marks & LINKED and text_size(code + inner):
            has_links = True
    cdef int line_feeds = _line_feeds(trimmed(whole(&builder.scratch)), 2)
    if frame.start.runs >= builder.layout.runs.count or not (has_breaks or line_feeds):
        return 0
    if has_breaks and not (keeps_spaces and line_feeds):
        spaced_text(builder.layout, frame.start, INT32_MAX, &builder.scratch)
    cdef Span classes = classes_of(builder.outline, code)
    cdef bint is_named = line_feeds and kinds_in(classes) & CLASS_LISTING and (
        not starts_with(classes, b"language-plaintext"))
    # A line feed may be mere wrapping of the source. Then the code must be all that is left of its block.
    cdef bint ends_block = (parent.flags & IS_CONTAINER or parent.tag in (TAG_LI, TAG_DD)) and (
        after(parent).position == after(code).position)
    if not (keeps_spaces or is_named or not has_links and (
            has_breaks or ends_block or line_feeds > 1 and parent.role != ROLE_CELL)):
        return 0
    _reopen(builder, frame.start)
    builder.breaks, builder.marks = max(builder.breaks, 1), code.marks
    open_leaf(builder, LISTING, 0)
    box_at(builder.layout, builder.place.leaf).has_padding = builder.needs_tidying = True
    name_language(builder, builder.outline.root, classes)
    add_verbatim(builder, whole(&builder.scratch))
    trim_listing(builder)
    builder.breaks = 1
    return 0


cdef int add_plain_text(Builder* builder, Span text) except -1:
    """A text file. Only in a listing does Markdown keep indentation and columns."""
    cdef Span body = trimmed(text)
    if builder.layout.markdown and not (contains(body, b"\t") or contains(body, b"\n ") or contains(body, b"   ")):
        return flow_lines(builder, text, True, False)
    open_leaf(builder, LISTING, 0)
    add_verbatim(builder, text)
    return trim_listing(builder)


cdef int name_language(Builder* builder, Node* node, Span classes) except -1:
    """Give the open listing the language that the element or these classes name, unless it has one."""
    cdef Box* listing = box_at(builder.layout, builder.place.leaf)
    if listing.language.end or not builder.layout.markdown:
        return 0
    return _set_language(builder.layout, listing, language_of(builder.outline, node, classes))


cdef int _name_language_by_label(Builder* builder, Node* node) except -1:
    """A pass has left the label before a listing as a note in an erased element."""
    cdef Box* listing = box_at(builder.layout, builder.place.leaf)
    for _ in range(0 if listing.language.end else min(node - builder.outline.root, DEEPEST_LOOK)):
        if is_text_node(node := node - 1):
            break
        if node.role == ROLE_NOTE and parent_of(node).flags & (IS_ERASED | IS_UNSELECTED) == IS_ERASED and (
                contains(classes_of(builder.outline, parent_of(node)), b"lang")):
            return _set_language(builder.layout, listing, language_at(note_of(builder.outline, node)))
    return 0


cdef int _set_language(Layout* layout, Box* listing, Span language) except -1:
    if not is_empty(language):
        listing.language = Extent(layout.urls.size, layout.urls.size + size_of(language))
    return append(&layout.urls, language)


cdef int tidy_listing(Layout* layout, Run* run, Box* listing) except -1:
    """Make no-break spaces that stand for indentation plain, and take out the one space that followed line numbers."""
    cdef Span text = text_of(layout, run)
    cdef int end = run.text.start
    cdef bint starts_line
    if listing.has_padding:
        while not is_empty(text):
            is_padding = starts_with(text, b"\xc2\xa0")
            put_byte(&layout.text, end, c" " if is_padding else text.start[0])
            text.start, end = text.start + 1 + is_padding, end + 1
        run.text.end = end
        text = text_of(layout, run)
    if listing.had_line_numbers and _least_indentation(text) == 1:
        end, starts_line = run.text.start, True
        while not is_empty(text):
            byte = text.start[0]
            if not (starts_line and byte == c" "):
                put_byte(&layout.text, end, byte)
                end += 1
            starts_line, text.start = byte == c"\n", text.start + 1
        run.text.end = end
    while run.text.end > run.text.start and byte_before(&layout.text, run.text.end) in b" \n":
        run.text.end -= 1
    if run.text.start == run.text.end:
        run.kind = REMOVED
    return 0


cdef Py_ssize_t _least_indentation(Span text) noexcept:
    cdef Py_ssize_t least = text.end - text.start
    cdef Bytes p
    while not is_empty(text):
        p = text.start
        while p < text.end and p[0] == c" ":
            p += 1
        if p < text.end and p[0] != c"\n":
            least = min(least, p - text.start)
        text.start = find_byte(p, text.end, c"\n")
        text.start += not is_empty(text)
    return least
