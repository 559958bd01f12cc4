# Writes the runs of one line, with their links, images, formulas, emphasis and code.
#
# Runs carry their marks as flags, so a mark's extent is found here, by looking ahead. Emphasis that Markdown cannot
# express at its place, as in "<b>Note:</b>text", is left out rather than shown as stray asterisks.

cdef const char* BETWEEN_BLOCKS = b" \xe2\x80\xa2 "  # •
cdef const char* BETWEEN_LINES = b" \xe2\x8f\x8e "  # ⏎

# The runs being written, and the markup that is open around them.
cdef struct Stretch:
    int first
    int end
    int setting
    int marks  # Marks that are open, or that are not to be written.
    bint emphasised
    Neighbour before  # What stands before and after the open delimiters.
    Neighbour after


cdef int write_runs(Output output, int first, int end, int setting) except -1:
    cdef Run* run = run_at(output.layout, first)
    if end == first + 1 and not (output.markdown or run.link or run.kind != WORDS or run.marks & STRUCK):
        return _append_plain(output, first, run, setting)
    cdef int unwritten = (STRONG if setting & IN_HEADING else 0) if output.markdown else STRONG | EMPHASIS | CODE
    return _write(output, Stretch(first, end, setting, unwritten, False, SPACE, SPACE))


cdef int _write(Output output, Stretch stretch) except -1:
    """Calls itself for a link and for each kind of mark, so it goes five deep at most."""
    cdef int stop, index = stretch.first, retry_at = 0
    cdef bint after_emphasis = False
    cdef Run* run
    while index < stretch.end:
        run = run_at(output.layout, index)
        if index > stretch.first and _gap(run):
            _write_gap(output, stretch, index)
            after_emphasis = False
        stop = _mark_end(output, stretch, index, STRUCK) if run.marks & STRUCK else index
        if stop > index:
            _write_struck(output, stretch, index, stop)
            index, after_emphasis = stop, False
            continue
        if run.marks & ~stretch.marks & (STRONG | EMPHASIS) and index >= retry_at and not after_emphasis:
            stop = _write_emphasis(output, stretch, index, &retry_at)
        after_emphasis = stop > index
        if after_emphasis:
            index = stop
        elif run.link and not stretch.setting & IN_LINK:
            index = _write_link(output, stretch, index)
        elif output.markdown and _is_code(run):
            index = _write_code(output, stretch, index)
        else:
            _write_run(output, stretch, index)
            index += 1
    return 0


cdef inline int _write_gap(Output output, Stretch stretch, int index) except -1:
    """A cell is one line, so a sign keeps its paragraphs and items apart."""
    cdef Run* run = run_at(output.layout, index)
    cdef Place* earlier = &run_at(output.layout, index - 1).place
    if stretch.setting & IN_CELL and run.breaks and (
            run.breaks > 1 or run.place.box != earlier.box or run.place.leaf != earlier.leaf):
        return append_literal(&output.out, BETWEEN_BLOCKS)
    return append_character(&output.out, _gap(run))


cdef int _write_struck(Output output, Stretch stretch, int first, int end) except -1:
    """It changes the meaning, so it is never left out. Where Markdown would not read it, it gets spaces around it."""
    cdef Stretch inside = Stretch(
        first, end, stretch.setting, stretch.marks | STRUCK, stretch.emphasised, PUNCTUATION, PUNCTUATION)
    cdef Run* opening = run_at(output.layout, first)
    cdef Run* last = run_at(output.layout, end - 1)
    cdef Neighbour before = neighbour_of(last_code(whole(&output.out)))
    cdef Neighbour after = SPACE if end == stretch.end else neighbour_of(_opening(output, stretch, end, True))
    cdef unsigned int inner_start = c"*" if opening.marks & (STRONG | EMPHASIS) else _opening(
        output, inside, first, False)
    cdef unsigned int inner_end = c"*" if last.marks & (STRONG | EMPHASIS) or _has_markup(inside, last) else last_code(
        text_of(output.layout, last))
    append_repeated(&output.out, c" ", output.markdown and before != SPACE and (
        not _flanks(before, inner_start) or last_byte(&output.out) == c"~"))
    append_literal(&output.out, b"~~")
    _write(output, inside)
    append_literal(&output.out, b"~~")
    return append_repeated(&output.out, c" ", output.markdown and after != SPACE and not _flanks(after, inner_end))


cdef int _write_emphasis(Output output, Stretch stretch, int first, int* retry_at) except -1:
    """Write the longest emphasis that starts here. Returns the next run to write, which is `first` if it cannot."""
    cdef int strong_end = _mark_end(output, stretch, first, STRONG)
    cdef int emphasis_end = _mark_end(output, stretch, first, EMPHASIS)
    cdef int end = max(strong_end, emphasis_end), width = 2 if strong_end >= emphasis_end else 1
    if end == first:
        return first
    cdef Neighbour before = stretch.before if first == stretch.first else neighbour_of(last_code(whole(&output.out)))
    cdef Neighbour after = stretch.after if end == stretch.end else neighbour_of(_opening(output, stretch, end, True))
    cdef Run* last = run_at(output.layout, end - 1)
    cdef unsigned int closing = c")" if _has_markup(stretch, last) else last_code(text_of(output.layout, last))
    # Inside other emphasis, a delimiter that touches the word before it could close the outer one.
    if not (_flanks(before, _opening(output, stretch, first, False)) and _flanks(after, closing)) or (
            stretch.emphasised and first > stretch.first and before != SPACE):
        retry_at[0] = end
        return first
    append_repeated(&output.out, c"*", width)
    _write(output, Stretch(
        first, end, stretch.setting, stretch.marks | (STRONG if width == 2 else EMPHASIS), True, before, after))
    append_repeated(&output.out, c"*", width)
    return end


cdef bint _flanks(Neighbour outside, unsigned int inside) noexcept:
    cdef Neighbour kind = neighbour_of(inside)
    return kind == LETTER or kind != SPACE and outside in (SPACE, PUNCTUATION)


cdef int _mark_end(Output output, Stretch stretch, int first, int mark) except -1:
    """Where a mark that is not yet open ends. It stops before a link that it covers only in part."""
    cdef int end = first, link
    while end < stretch.end and run_at(output.layout, end).marks & mark & ~stretch.marks and (
            run_at(output.layout, end).kind != DIVIDER):
        end += 1
    link = run_at(output.layout, end).link if end < stretch.end and not stretch.setting & IN_LINK else 0
    while link and end > first and run_at(output.layout, end - 1).link == link:
        end -= 1
    return end


cdef int _write_link(Output output, Stretch stretch, int first) except -1:
    cdef int link = run_at(output.layout, first).link, end = first + 1
    while end < stretch.end and run_at(output.layout, end).link == link:
        end += 1
    if output.markdown and last_byte(&output.out) == c"!":  # Or the link would become an image.
        insert_byte(&output.out, output.out.size - 1, c"\\")
    append_byte(&output.out, c"[")
    _write(output, Stretch(first, end, stretch.setting | IN_LINK, stretch.marks, False, PUNCTUATION, PUNCTUATION))
    _write_destination(output, link_at(output.layout, link).url)
    return end


cdef int _write_destination(Output output, Extent url) except -1:
    append_literal(&output.out, b"](")
    append_destination(&output.out, part(&output.urls, url.start, url.end), output.markdown)
    return append_byte(&output.out, c")")


cdef int _write_code(Output output, Stretch stretch, int first) except -1:
    cdef int end = first
    cdef Run* run
    truncate(&output.scratch, 0)
    while end < stretch.end:
        run = run_at(output.layout, end)
        if end > first and not _continues_code(stretch, run, run_at(output.layout, end - 1)):
            break
        if end > first and _gap(run):
            append_character(&output.scratch, _gap(run))
        append(&output.scratch, text_of(output.layout, run))
        end += 1
    _append_lines(output, whole(&output.scratch), stretch.setting)
    return end


cdef inline bint _continues_code(Stretch stretch, Run* run, Run* earlier) noexcept:
    if not _is_code(run) or run.link != earlier.link or run.marks & ~stretch.marks & STRUCK or run.breaks:
        return False
    return not (run.gap and (run.marks ^ earlier.marks) & OTHER_CODE)


cdef int _write_run(Output output, Stretch stretch, int index) except -1:
    cdef Buffer* out = &output.out
    cdef Run* run = run_at(output.layout, index)
    cdef Span text = text_of(output.layout, run)
    cdef int setting = stretch.setting
    cdef unsigned int following = c" " if stretch.after == SPACE and not stretch.emphasised else c"*"
    if run.kind == IMAGE:
        image = link_at(output.layout, run.image)
        text = part(&output.layout.urls, image.alt.start, image.alt.end)
        append_literal(out, b"![")
        if output.markdown:
            append_escaped(out, text, c"]", setting | IN_LINK)
        else:
            append(out, text)
        return _write_destination(output, image.url)
    if run.kind in (FORMULA, DISPLAY_FORMULA):
        return _write_formula(output, run, setting)
    if not output.markdown:
        return _append_plain(output, index, run, setting)
    if index + 1 < stretch.end:
        following = _opening(output, stretch, index + 1, True)
    if starts_with(part(out, output.paragraph_start, out.size) if out.size > output.paragraph_start else text, b"["):
        setting |= AFTER_BRACKET
    return append_prose(output, index, following, setting)


cdef int _write_formula(Output output, Run* run, int setting) except -1:
    cdef Py_ssize_t start = output.out.size
    if output.markdown:
        append_repeated(&output.out, c"$", 1 + (run.kind == DISPLAY_FORMULA))
        append_tex(&output.out, text_of(output.layout, run), setting)
        append_repeated(&output.out, c"$", 1 + (run.kind == DISPLAY_FORMULA))
    else:
        append(&output.out, text_of(output.layout, run))
    return note_formula(output, start, setting, False)


cdef inline int _append_plain(Output output, int index, Run* run, int setting) except -1:
    cdef Span text = text_of(output.layout, run)
    if setting & IN_CELL:
        if find_either(text.start, text.end, c"\n", c"\t") < text.end:
            return _append_lines(output, text, setting)
    elif rarely(text.end > output.no_tex_before) and not run.marks & CODE:
        append_prose(output, index, c" ", setting)
        output.no_tex_before = text.end if output.formula.end > text.end else find_either_wide(
            text.end, whole(&output.layout.text).end, c"$", c"\\")
        return 0
    return append_padded(&output.out, text)


cdef int _append_lines(Output output, Span text, int setting) except -1:
    """Code in Markdown, or any text of a cell. A listing's line feeds would end the row, and a tab the column."""
    cdef Span line
    while not is_empty(text):
        line = span(text.start, find_byte(text.start, text.end, c"\n"))
        text.start = line.end + (line.end < text.end)
        if output.markdown and not is_empty(trimmed(line)):
            append_code(&output.out, line, setting)
        while not (output.markdown or is_empty(line)):
            append_byte(&output.out, c" " if line.start[0] == c"\t" else line.start[0])
            line.start += 1
        if not is_empty(text):
            append_literal(&output.out, BETWEEN_LINES)
    return 0


cdef unsigned int _opening(Output output, Stretch stretch, int index, bint with_gap) except? 0:
    """The first character that a run will write."""
    cdef Run* run = run_at(output.layout, index)
    cdef Span text = text_of(output.layout, run)
    if with_gap and _gap(run):
        return _gap(run)
    if is_empty(text) and run.kind != IMAGE:
        return c" "
    return c"[" if _has_markup(stretch, run) else code_point(text.start, text.end)


cdef inline bint _has_markup(Stretch stretch, Run* run) noexcept:
    return run.kind >= VERBATIM or run.marks & (CODE | STRUCK & ~stretch.marks) or (
        run.link and not stretch.setting & IN_LINK)


cdef inline bint _is_code(Run* run) noexcept:
    return run.kind == VERBATIM or run.marks & CODE and run.kind < VERBATIM


cdef inline unsigned int _gap(Run* run) noexcept:
    """Inside a cell or a heading, which are one line, a line end is a space."""
    return c" " if run.breaks else run.gap
