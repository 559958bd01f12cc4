"""Cuts the outline's runs into lines, and writes each as prose, a heading, a listing or a table."""

from htmlmill.text.core.buffer cimport append, append_byte, append_literal, append_repeated, whole
from htmlmill.text.core.outline cimport (
    DIVIDER, HEADING, VERBATIM, Box, Outline, Run, box_at, run_at, table_at, text_of,
)
from htmlmill.text.core.scan cimport Bytes, code_point, find_byte, is_blank, is_empty, next_character, span
from htmlmill.text.write.escapes cimport IN_HEADING, escape_heading_end, escape_line_start, longest_backticks
from htmlmill.text.write.grid cimport write_rows
from htmlmill.text.write.inline cimport write_runs
from htmlmill.text.write.sheet cimport BLOCK_LINE, PROSE_LINE


cdef Span write_outline(Sheet sheet, Span base_url) except *:
    """The page's text. The view holds until the next page."""
    cdef Outline outline = sheet.outline
    cdef int table, index = 0, end = outline.runs.count
    sheet.clear(base_url)
    while end and run_at(outline, end - 1).kind == DIVIDER:
        end -= 1
    while index < end:
        table = run_at(outline, index).place.table
        if table and table_at(outline, table).is_data:
            index = _write_table(sheet, index, end)
        else:
            index = _write_line(sheet, index, end)
    cdef Span text = whole(&sheet.out)
    while not is_empty(text) and is_blank(code_point(text.start, text.end)):
        text.start = next_character(text.start, text.end)
    return text


cdef int _write_table(Sheet sheet, int first, int limit) except -1:
    """What is in no cell comes first: the caption, and stray text, which a browser shows above the table too."""
    cdef int table = run_at(sheet.outline, first).place.table, index = first, end = first
    while end < limit and run_at(sheet.outline, end).place.table == table:
        end += 1
    while index < end:
        index = index + 1 if run_at(sheet.outline, index).place.cell else _write_line(sheet, index, end)
    write_rows(sheet, first, end)
    return end


cdef int _write_line(Sheet sheet, int first, int limit) except -1:
    """Returns the first run of the next line."""
    cdef Run* run = run_at(sheet.outline, first)
    cdef int end = first + 1
    if run.kind == VERBATIM:
        _write_listing(sheet, run)
    elif run.kind == DIVIDER:
        if sheet.out.size and run_at(sheet.outline, first - 1).kind != DIVIDER:
            sheet.start_line(run.place.box, BLOCK_LINE, run.breaks)
            append_literal(&sheet.out, b"---")
    elif sheet.markdown and run.place.leaf != sheet.last_heading and (
            box_at(sheet.outline, run.place.leaf).kind == HEADING):
        end = _write_heading(sheet, first, limit)
    else:
        while end < limit and _continues_line(run_at(sheet.outline, end), run, 0):
            end += 1
        sheet.start_line(run.place.box, PROSE_LINE, run.breaks)
        start = sheet.out.size
        write_runs(sheet, first, end, 0)
        if sheet.markdown:
            escape_line_start(&sheet.out, start)
    return end


cdef inline bint _continues_line(Run* run, Run* first, int most_breaks) noexcept:
    return run.breaks <= most_breaks and run.kind not in (VERBATIM, DIVIDER) and run.place.table == first.place.table


cdef int _write_heading(Sheet sheet, int first, int limit) except -1:
    """A Markdown heading is one line. It ends at its first paragraph, so an unclosed one cannot take the page."""
    cdef Run* run = run_at(sheet.outline, first)
    cdef int end = first + 1
    while end < limit and _continues_line(run_at(sheet.outline, end), run, 1) and (
            run_at(sheet.outline, end).place.leaf == run.place.leaf
            and run_at(sheet.outline, end).place.box == run.place.box):
        end += 1
    sheet.last_heading = run.place.leaf
    sheet.start_line(run.place.box, BLOCK_LINE, run.breaks)
    append_repeated(&sheet.out, c"#", box_at(sheet.outline, run.place.leaf).number)
    append_byte(&sheet.out, c" ")
    start = sheet.out.size
    write_runs(sheet, first, end, IN_HEADING)
    escape_heading_end(&sheet.out, start)
    return end


cdef int _write_listing(Sheet sheet, Run* run) except -1:
    cdef Span text = text_of(sheet.outline, run)
    cdef Box* listing = box_at(sheet.outline, run.place.leaf)
    cdef Bytes line_end
    sheet.start_line(run.place.box, BLOCK_LINE, run.breaks)
    if not sheet.markdown:
        # To stay exact, a listing is not indented in a list, and starts below the item's marker if it has more lines.
        if find_byte(text.start, text.end, c"\n") < text.end:
            sheet.drop_indentation()
        return append(&sheet.out, text)
    cdef Py_ssize_t fence = max(3, longest_backticks(text) + 1)
    append_repeated(&sheet.out, c"`", fence)
    append(&sheet.out, listing.language)
    while not is_empty(text):
        line_end = find_byte(text.start, text.end, c"\n")
        sheet.continue_block(line_end == text.start)
        append(&sheet.out, span(text.start, line_end))
        text.start = line_end + (line_end < text.end)
    sheet.continue_block(False)
    return append_repeated(&sheet.out, c"`", fence)
