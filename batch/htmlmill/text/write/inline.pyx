"""Writes the runs of one line, with their links, images, formulas, emphasis and code.

Runs carry their marks as flags, so a mark's extent is found here, by looking ahead. Emphasis that Markdown cannot
express at its place, as in "<b>Note:</b>text", is left out rather than shown as stray asterisks.
"""

from htmlmill.text.core.buffer cimport (
    Buffer, append, append_byte, append_character, append_literal, append_repeated, insert_byte, last_byte, part,
    truncate, whole,
)
from htmlmill.text.core.outline cimport (
    CODE, DISPLAY_FORMULA, DIVIDER, EMPHASIS, FORMULA, IMAGE, OTHER_CODE, STRONG, STRUCK, VERBATIM, Extent, Place, Run,
    link_at, run_at, text_of,
)
from htmlmill.text.core.scan cimport Span, code_point, find_byte, is_empty, span, starts_with, trimmed
from htmlmill.text.write.escapes cimport (
    AFTER_BRACKET, IN_CELL, IN_HEADING, IN_LINK, LETTER, PUNCTUATION, SPACE, Neighbour, append_code, append_destination,
    append_escaped, append_tex, last_code, neighbour_of,
)
from htmlmill.text.write.tex cimport append_prose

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


cdef int write_runs(Writer writer, int first, int end, int setting) except -1:
    cdef Run* run = run_at(writer.outline, first)
    if end == first + 1 and not (writer.markdown or setting or run.link or run.kind == IMAGE or run.marks & STRUCK):
        return append(&writer.out, text_of(writer.outline, run))
    cdef int unwritten = (STRONG if setting & IN_HEADING else 0) if writer.markdown else STRONG | EMPHASIS | CODE
    return _write(writer, Stretch(first, end, setting, unwritten, False, SPACE, SPACE))


cdef int _write(Writer writer, Stretch stretch) except -1:
    """Calls itself for a link and for each kind of mark, so it goes five deep at most."""
    cdef int stop, index = stretch.first, retry_at = 0
    cdef bint after_emphasis = False
    cdef Run* run
    while index < stretch.end:
        run = run_at(writer.outline, index)
        if index > stretch.first and _gap(run):
            _write_gap(writer, stretch, index)
            after_emphasis = False
        stop = _mark_end(writer, stretch, index, STRUCK) if run.marks & STRUCK else index
        if stop > index:
            _write_struck(writer, stretch, index, stop)
            index, after_emphasis = stop, False
            continue
        if run.marks & ~stretch.marks & (STRONG | EMPHASIS) and index >= retry_at and not after_emphasis:
            stop = _write_emphasis(writer, stretch, index, &retry_at)
        after_emphasis = stop > index
        if after_emphasis:
            index = stop
        elif run.link and not stretch.setting & IN_LINK:
            index = _write_link(writer, stretch, index)
        elif writer.markdown and _is_code(run):
            index = _write_code(writer, stretch, index)
        else:
            _write_run(writer, stretch, index)
            index += 1
    return 0


cdef inline int _write_gap(Writer writer, Stretch stretch, int index) except -1:
    """A cell is one line, so a sign keeps its paragraphs and items apart."""
    cdef Run* run = run_at(writer.outline, index)
    cdef Place* earlier = &run_at(writer.outline, index - 1).place
    if stretch.setting & IN_CELL and run.breaks and (
            run.breaks > 1 or run.place.box != earlier.box or run.place.leaf != earlier.leaf):
        return append_literal(&writer.out, BETWEEN_BLOCKS)
    return append_character(&writer.out, _gap(run))


cdef int _write_struck(Writer writer, Stretch stretch, int first, int end) except -1:
    """It changes the meaning, so it is never left out. Where Markdown would not read it, it gets spaces around it."""
    cdef Stretch inside = Stretch(
        first, end, stretch.setting, stretch.marks | STRUCK, stretch.emphasised, PUNCTUATION, PUNCTUATION)
    cdef Run* opening = run_at(writer.outline, first)
    cdef Run* last = run_at(writer.outline, end - 1)
    cdef Neighbour before = neighbour_of(last_code(whole(&writer.out)))
    cdef Neighbour after = SPACE if end == stretch.end else neighbour_of(_opening(writer, stretch, end, True))
    cdef unsigned int inner_start = c"*" if opening.marks & (STRONG | EMPHASIS) else _opening(
        writer, inside, first, False)
    cdef unsigned int inner_end = c"*" if last.marks & (STRONG | EMPHASIS) or _has_markup(inside, last) else last_code(
        text_of(writer.outline, last))
    append_repeated(&writer.out, c" ", writer.markdown and before != SPACE and (
        not _flanks(before, inner_start) or last_byte(&writer.out) == c"~"))
    append_literal(&writer.out, b"~~")
    _write(writer, inside)
    append_literal(&writer.out, b"~~")
    return append_repeated(&writer.out, c" ", writer.markdown and after != SPACE and not _flanks(after, inner_end))


cdef int _write_emphasis(Writer writer, Stretch stretch, int first, int* retry_at) except -1:
    """Write the longest emphasis that starts here. Returns the next run to write, which is `first` if it cannot."""
    cdef int strong_end = _mark_end(writer, stretch, first, STRONG)
    cdef int emphasis_end = _mark_end(writer, stretch, first, EMPHASIS)
    cdef int end = max(strong_end, emphasis_end), width = 2 if strong_end >= emphasis_end else 1
    if end == first:
        return first
    cdef Neighbour before = stretch.before if first == stretch.first else neighbour_of(last_code(whole(&writer.out)))
    cdef Neighbour after = stretch.after if end == stretch.end else neighbour_of(_opening(writer, stretch, end, True))
    cdef Run* last = run_at(writer.outline, end - 1)
    cdef unsigned int closing = c")" if _has_markup(stretch, last) else last_code(text_of(writer.outline, last))
    # Inside other emphasis, a delimiter that touches the word before it could close the outer one.
    if not (_flanks(before, _opening(writer, stretch, first, False)) and _flanks(after, closing)) or (
            stretch.emphasised and first > stretch.first and before != SPACE):
        retry_at[0] = end
        return first
    append_repeated(&writer.out, c"*", width)
    _write(writer, Stretch(
        first, end, stretch.setting, stretch.marks | (STRONG if width == 2 else EMPHASIS), True, before, after))
    append_repeated(&writer.out, c"*", width)
    return end


cdef bint _flanks(Neighbour outside, unsigned int inside) noexcept:
    cdef Neighbour kind = neighbour_of(inside)
    return kind == LETTER or kind != SPACE and outside in (SPACE, PUNCTUATION)


cdef int _mark_end(Writer writer, Stretch stretch, int first, int mark) except -1:
    """Where a mark that is not yet open ends. It stops before a link that it covers only in part."""
    cdef int end = first, link
    while end < stretch.end and run_at(writer.outline, end).marks & mark & ~stretch.marks and (
            run_at(writer.outline, end).kind != DIVIDER):
        end += 1
    link = run_at(writer.outline, end).link if end < stretch.end and not stretch.setting & IN_LINK else 0
    while link and end > first and run_at(writer.outline, end - 1).link == link:
        end -= 1
    return end


cdef int _write_link(Writer writer, Stretch stretch, int first) except -1:
    cdef int link = run_at(writer.outline, first).link, end = first + 1
    while end < stretch.end and run_at(writer.outline, end).link == link:
        end += 1
    if writer.markdown and last_byte(&writer.out) == c"!":  # Or the link would become an image.
        insert_byte(&writer.out, writer.out.size - 1, c"\\")
    append_byte(&writer.out, c"[")
    _write(writer, Stretch(first, end, stretch.setting | IN_LINK, stretch.marks, False, PUNCTUATION, PUNCTUATION))
    _write_destination(writer, link_at(writer.outline, link).url)
    return end


cdef int _write_destination(Writer writer, Extent url) except -1:
    append_literal(&writer.out, b"](")
    append_destination(&writer.out, part(&writer.urls, url.start, url.end), writer.markdown)
    return append_byte(&writer.out, c")")


cdef int _write_code(Writer writer, Stretch stretch, int first) except -1:
    cdef int end = first
    cdef Run* run
    truncate(&writer.scratch, 0)
    while end < stretch.end:
        run = run_at(writer.outline, end)
        if end > first and not _continues_code(stretch, run, run_at(writer.outline, end - 1)):
            break
        if end > first and _gap(run):
            append_character(&writer.scratch, _gap(run))
        append(&writer.scratch, text_of(writer.outline, run))
        end += 1
    _append_lines(writer, whole(&writer.scratch), stretch.setting)
    return end


cdef inline bint _continues_code(Stretch stretch, Run* run, Run* earlier) noexcept:
    if not _is_code(run) or run.link != earlier.link or run.marks & ~stretch.marks & STRUCK or run.breaks:
        return False
    return not (run.gap and (run.marks ^ earlier.marks) & OTHER_CODE)


cdef int _write_run(Writer writer, Stretch stretch, int index) except -1:
    cdef Buffer* out = &writer.out
    cdef Run* run = run_at(writer.outline, index)
    cdef Span text = text_of(writer.outline, run)
    cdef int setting = stretch.setting
    cdef unsigned int following = c" " if stretch.after == SPACE and not stretch.emphasised else c"*"
    if run.kind == IMAGE:
        image = link_at(writer.outline, run.image)
        text = part(&writer.outline.urls, image.alt.start, image.alt.end)
        append_literal(out, b"![")
        if writer.markdown:
            append_escaped(out, text, c"]", setting | IN_LINK)
        else:
            append(out, text)
        return _write_destination(writer, image.url)
    if not writer.markdown:
        return _append_lines(writer, text, setting) if setting & IN_CELL else append(out, text)
    if run.kind in (FORMULA, DISPLAY_FORMULA):
        append_repeated(out, c"$", 1 + (run.kind == DISPLAY_FORMULA))
        append_tex(out, text, setting)
        return append_repeated(out, c"$", 1 + (run.kind == DISPLAY_FORMULA))
    if index + 1 < stretch.end:
        following = _opening(writer, stretch, index + 1, True)
    if starts_with(part(out, writer.paragraph_start, out.size) if out.size > writer.paragraph_start else text, b"["):
        setting |= AFTER_BRACKET
    return append_prose(writer, index, following, setting)


cdef int _append_lines(Writer writer, Span text, int setting) except -1:
    """Code in Markdown, or any text of a cell. A listing's line feeds would end the row, and a tab the column."""
    cdef Span line
    while not is_empty(text):
        line = span(text.start, find_byte(text.start, text.end, c"\n"))
        text.start = line.end + (line.end < text.end)
        if writer.markdown and not is_empty(trimmed(line)):
            append_code(&writer.out, line, setting)
        while not (writer.markdown or is_empty(line)):
            append_byte(&writer.out, c" " if line.start[0] == c"\t" else line.start[0])
            line.start += 1
        if not is_empty(text):
            append_literal(&writer.out, BETWEEN_LINES)
    return 0


cdef unsigned int _opening(Writer writer, Stretch stretch, int index, bint with_gap) except? 0:
    """The first character that a run will write."""
    cdef Run* run = run_at(writer.outline, index)
    cdef Span text = text_of(writer.outline, run)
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
