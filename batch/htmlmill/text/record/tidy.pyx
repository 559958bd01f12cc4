"""The changes to runs that had to wait for the end of their list, table or listing."""

from htmlmill.text.core.buffer cimport byte_before, put_byte
from htmlmill.text.core.outline cimport (
    REMOVED, VERBATIM, WORDS, Box, List, Run, Table, box_at, is_text, list_at, run_at, table_at, text_of,
)
from htmlmill.text.core.scan cimport (
    Bytes, Span, code_point, find_byte, first_byte, is_blank, is_empty, next_character, span, starts_with,
)


cdef int tidy_outline(Outline outline) except -1:
    cdef Run* run
    cdef Box* box
    cdef Table* table
    if not outline.needs_tidying:
        return 0
    for index in range(outline.runs.count):
        run = run_at(outline, index)
        box, table = box_at(outline, run.place.box), table_at(outline, run.place.table)
        if run.label and not (table.is_data or table.in_admonition):
            run.kind = REMOVED
        elif run.kind == VERBATIM:
            box.marker_size = 0
            _tidy_listing(outline, run, box_at(outline, run.place.leaf))
        elif box.marker_size and is_text(run) and run.text.start >= box.text_start:
            _drop_marker(outline, run, box)
    return outline.drop_removed_runs()


cdef int _drop_marker(Outline outline, Run* run, Box* item) except -1:
    """A lone "1." may be a date or a club's name, but not if every item has its own number."""
    cdef List* owner = list_at(outline, item.list)
    cdef Span text = text_of(outline, run)
    cdef int size = min(item.marker_size, text.end - text.start)
    if not (item.drops_marker or owner.marked == owner.length > 1) or run.kind != WORDS or (
            first_byte(span(text.start + size, text.end)) & 0xC0 == 0x80):
        item.marker_size = 0
        return 0
    item.marker_size -= size
    text.start += size
    while not is_empty(text) and is_blank(code_point(text.start, text.end)):
        text.start = next_character(text.start, text.end)
    run.text.start = run.text.end - (text.end - text.start)
    if is_empty(text):
        run.kind = REMOVED
    return 0


cdef int _tidy_listing(Outline outline, Run* run, Box* listing) except -1:
    """Make no-break spaces that stand for indentation plain, and take out the one space that followed line numbers."""
    cdef Span text = text_of(outline, run)
    cdef int end = run.text.start
    cdef bint starts_line
    if listing.has_padding:
        while not is_empty(text):
            is_padding = starts_with(text, b"\xc2\xa0")
            put_byte(&outline.text, end, c" " if is_padding else text.start[0])
            text.start, end = text.start + 1 + is_padding, end + 1
        run.text.end = end
        text = text_of(outline, run)
    if listing.had_line_numbers and _least_indentation(text) == 1:
        end, starts_line = run.text.start, True
        while not is_empty(text):
            byte = text.start[0]
            if not (starts_line and byte == c" "):
                put_byte(&outline.text, end, byte)
                end += 1
            starts_line, text.start = byte == c"\n", text.start + 1
        run.text.end = end
    while run.text.end > run.text.start and byte_before(&outline.text, run.text.end) in b" \n":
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
