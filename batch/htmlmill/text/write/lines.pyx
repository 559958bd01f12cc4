"""Cuts the outline's runs into lines, and writes each as prose, a heading, a listing or a table."""

from htmlmill.text.core.buffer cimport append, append_byte, append_literal, append_repeated, whole
from htmlmill.text.core.outline cimport DIVIDER, HEADING, VERBATIM, Box, Outline, Run, box_at, run_at, table_at, text_of
from htmlmill.text.core.scan cimport Bytes, code_point, find_byte, is_blank, is_empty, next_character, span
from htmlmill.text.write.escapes cimport IN_HEADING, escape_heading_end, escape_line_start, longest_backticks
from htmlmill.text.write.grid cimport write_rows
from htmlmill.text.write.inline cimport write_runs
from htmlmill.text.write.targets cimport resolve_targets
from htmlmill.text.write.writer cimport BLOCK_LINE, PROSE_LINE


cdef Span write_outline(Writer writer, Base* base, Sections sections) except *:
    """The page's text. The view holds until the next page. `sections` learns of each line, unless it is None."""
    cdef Outline outline = writer.outline
    writer.clear()
    resolve_targets(writer, base)
    cdef int table, first, index = 0, end = outline.runs.count
    while end and run_at(outline, end - 1).kind == DIVIDER:
        end -= 1
    while index < end:
        table = run_at(outline, index).place.table
        if table and table_at(outline, table).is_data:
            index = _write_table(writer, index, end)
        else:
            first, index = index, _write_line(writer, index, end)
            if sections is not None:
                sections.note_line(first, index, whole(&writer.out))
    cdef Span text = whole(&writer.out)
    while not is_empty(text) and is_blank(code_point(text.start, text.end)):
        text.start = next_character(text.start, text.end)
    return text


cdef int _write_table(Writer writer, int first, int limit) except -1:
    """What is in no cell comes first: the caption, and stray text, which a browser shows above the table too."""
    cdef int table = run_at(writer.outline, first).place.table, index = first, end = first
    while end < limit and run_at(writer.outline, end).place.table == table:
        end += 1
    while index < end:
        index = index + 1 if run_at(writer.outline, index).place.cell else _write_line(writer, index, end)
    write_rows(writer, first, end)
    return end


cdef int _write_line(Writer writer, int first, int limit) except -1:
    """Returns the first run of the next line."""
    cdef Run* run = run_at(writer.outline, first)
    cdef int end = first + 1
    if run.kind == VERBATIM:
        _write_listing(writer, run)
    elif run.kind == DIVIDER:
        if writer.out.size and run_at(writer.outline, first - 1).kind != DIVIDER:
            writer.start_line(run.place.box, BLOCK_LINE, run.breaks)
            append_literal(&writer.out, b"---")
    elif writer.markdown and run.place.leaf != writer.last_heading and (
            box_at(writer.outline, run.place.leaf).kind == HEADING):
        end = _write_heading(writer, first, limit)
    else:
        while end < limit and _continues_line(run_at(writer.outline, end), run, 0):
            end += 1
        writer.start_line(run.place.box, PROSE_LINE, run.breaks)
        start = writer.out.size
        write_runs(writer, first, end, 0)
        if writer.markdown:
            escape_line_start(&writer.out, start)
    return end


cdef inline bint _continues_line(Run* run, Run* first, int most_breaks) noexcept:
    return run.breaks <= most_breaks and run.kind not in (VERBATIM, DIVIDER) and run.place.table == first.place.table


cdef int _write_heading(Writer writer, int first, int limit) except -1:
    """A Markdown heading is one line. It ends at its first paragraph, so an unclosed one cannot take the page."""
    cdef Run* run = run_at(writer.outline, first)
    cdef int end = first + 1
    while end < limit and _continues_line(run_at(writer.outline, end), run, 1) and (
            run_at(writer.outline, end).place.leaf == run.place.leaf
            and run_at(writer.outline, end).place.box == run.place.box):
        end += 1
    writer.last_heading = run.place.leaf
    writer.start_line(run.place.box, BLOCK_LINE, run.breaks)
    append_repeated(&writer.out, c"#", box_at(writer.outline, run.place.leaf).number)
    append_byte(&writer.out, c" ")
    start = writer.out.size
    write_runs(writer, first, end, IN_HEADING)
    escape_heading_end(&writer.out, start)
    return end


cdef int _write_listing(Writer writer, Run* run) except -1:
    cdef Span text = text_of(writer.outline, run)
    cdef Box* listing = box_at(writer.outline, run.place.leaf)
    cdef Bytes line_end
    writer.start_line(run.place.box, BLOCK_LINE, run.breaks)
    if not writer.markdown:
        # To stay exact, a listing is not indented in a list, and starts below the item's marker if it has more lines.
        if find_byte(text.start, text.end, c"\n") < text.end:
            writer.drop_indentation()
        return append(&writer.out, text)
    cdef Py_ssize_t fence = max(3, longest_backticks(text) + 1)
    append_repeated(&writer.out, c"`", fence)
    append(&writer.out, listing.language)
    while not is_empty(text):
        line_end = find_byte(text.start, text.end, c"\n")
        writer.continue_block(line_end == text.start)
        append(&writer.out, span(text.start, line_end))
        text.start = line_end + (line_end < text.end)
    writer.continue_block(False)
    return append_repeated(&writer.out, c"`", fence)
