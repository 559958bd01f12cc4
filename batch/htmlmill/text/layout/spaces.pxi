# Adds text to the layout.
#
# Spaces and line ends are never written when they are seen. They wait for the next word, so no line starts or ends
# with them, and an element with no text leaves nothing behind.

cdef enum:
    # A link is written again on each of its lines. One that was never closed must not multiply the output.
    MOST_LINES_OF_A_LINK = 8


cdef inline int add_words(Builder* builder, Span words) except -1:
    cdef Buffer* out = &builder.layout.text
    cdef Run* run = last_run(builder)
    if builder.joint:
        _part_numbers(builder, words)
    if builder.kept_spaces.size:
        if builder.layout.markdown and not builder.marks & CODE and builder.kept_spaces.data[0] < 0x80:
            truncate(&builder.kept_spaces, 0)  # They were kept in code, and outside it could start a code block.
        else:
            builder.gap = 0
    if builder.breaks or not run or not (
            run.kind == WORDS and not (run.marks ^ builder.marks) & builder.splitting_marks
            and run.link == builder.link):
        run = start_run(builder, WORDS)
    elif builder.gap:
        append_character(out, builder.gap)
        builder.gap = 0
    if builder.kept_spaces.size:
        append(out, whole(&builder.kept_spaces))
        truncate(&builder.kept_spaces, 0)
    append_padded(out, words)
    run.place.element = builder.line_element
    run.text.end = out.size
    return 0


cdef inline Run* start_run(Builder* builder, int kind) except NULL:
    if builder.link and builder.breaks:
        link_at(builder.layout, builder.link).lines += 1
        if link_at(builder.layout, builder.link).lines > MOST_LINES_OF_A_LINK:
            builder.link = builder.open_link = 0
    cdef Run* run = <Run*>push(&builder.layout.runs)
    run.text.start = run.text.end = builder.layout.text.size
    run.place = builder.place
    run.link = builder.link
    run.gap = builder.gap
    run.breaks = builder.breaks
    run.marks = builder.marks
    run.kind = kind
    run.label = 0
    builder.line_has_text &= not builder.breaks
    if is_text(run) and not builder.line_has_text:
        builder.line_has_text, builder.line_element = True, builder.place.element
    run.place.element = builder.line_element
    builder.breaks = builder.gap = 0
    return run


cdef inline Run* last_run(Builder* builder) except? NULL:
    return <Run*>top(&builder.layout.runs) if builder.layout.runs.count else NULL


cdef void end_line(Builder* builder) noexcept:
    builder.breaks = min(builder.breaks + 1, 2)
    truncate(&builder.kept_spaces, 0)


cdef Run* add_piece(Builder* builder, int kind, Span text) except NULL:
    """A run that never joins its neighbours: an image, a formula or a divider."""
    cdef Run* run = start_run(builder, kind)
    append_collapsed(&builder.layout.text, text)
    run.text.end = builder.layout.text.size
    return run


cdef int flow_lines(Builder* builder, Span text, bint keeps_lines, bint keeps_spaces) except -1:
    """Text under `white-space: pre-line` or `pre-wrap`, and code, which old pages indent with no-break spaces."""
    cdef Bytes stop
    while not is_empty(text):
        stop = text.start + 1
        if keeps_lines and text.start[0] in b"\r\n":
            stop += text.start[0] == c"\r" and stop < text.end and stop[0] == c"\n"
            end_line(builder)
        elif keeps_spaces and text.start[0] in b" \t":
            _keep_space(builder, text.start[0])
        elif builder.breaks and builder.kept_spaces.size and text.start[0] == c" ":
            _keep_space(builder, c" ")
        elif builder.breaks and starts_with(text, b"\xc2\xa0"):
            stop += 1
            _keep_space(builder, c" ")
        else:
            while stop < text.end and text.start[0] > c" " and stop[0] > c" ":
                stop += 1
            _flow(builder, span(text.start, stop))
        text.start = stop
    return 0


cdef int _flow(Builder* builder, Span text) except -1:
    cdef Bytes stop, p = skip_blanks(text.start, text, &builder.gap)
    while p < text.end:
        stop = words_end(p, text.end, True)
        add_words(builder, span(p, stop))
        p = skip_blanks(stop, text, &builder.gap)
    return 0


cdef int _keep_space(Builder* builder, unsigned char space) except -1:
    """Outside code, Markdown keeps only no-break spaces, and only indentation is worth them."""
    builder.gap = c" "
    if not builder.layout.markdown or builder.marks & CODE:
        return append_byte(&builder.kept_spaces, space)
    return append_character(&builder.kept_spaces, 0xA0) if builder.breaks else 0


cdef int _part_numbers(Builder* builder, Span words) except -1:
    """Keep 10<sup>2</sup> from reading 102, and <del>$10</del>$8 from reading $10$8."""
    cdef unsigned int first = code_point(words.start, words.end)
    if is_digit(last_byte(&builder.layout.text)) and not (builder.gap or builder.breaks) and (
            is_digit(first) or first in (c"-", c"+", 0x2212, c"$", 0xA3, 0x20AC)):
        builder.gap = builder.joint
    builder.joint = 0
    return 0


cdef Span spaced_text(Layout* layout, Position start, Py_ssize_t enough, Buffer* out) except *:
    """The text since `start` with the gaps and line ends between its runs, copied to `out`. It may stop at `enough`."""
    cdef Run* run
    cdef Span text
    cdef int index
    reset(out)
    for index in range(max(start.runs - 1, 0), layout.runs.count):
        run = run_at(layout, index)
        text = part(&layout.text, max(run.text.start, start.text), run.text.end)
        if out.size >= enough or index - start.runs > enough:
            break
        if out.size:
            append_repeated(out, c"\n" if run.breaks else c" ", run.breaks or run.gap != 0)
        append(out, span(text.start, text.start + min(text.end - text.start, enough)))
    return whole(out)
