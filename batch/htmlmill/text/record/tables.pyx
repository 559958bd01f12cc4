"""Records tables, and tells those that hold data from those that only arrange a page."""

from libc.stdint cimport int64_t

from htmlmill.text.core.attributes cimport number_of, raw_value
from htmlmill.text.core.buffer cimport keep_first, push_zeroed
from htmlmill.text.core.outline cimport VERBATIM, Cell, Outline, Run, Table, cell_at, is_text, run_at, table_at, text_of
from htmlmill.text.core.rules cimport COLSPAN, ROLE, ROWSPAN
from htmlmill.text.core.scan cimport Span, equals, find_byte
from htmlmill.text.record.labels cimport ACCESSIBLE_NAME

cdef enum:
    # The HTML standard's limits.
    WIDEST_SPAN = 1000
    TALLEST_SPAN = 65534
    # A data cell becomes one line. One with more lines than this is a page's column, and joining them would ruin it.
    # Header cells are good evidence for data, so they buy more. Both were set by reading real pages' output.
    MOST_LINES_IN_A_CELL = 4
    MOST_LINES_UNDER_HEADERS = 24


cdef int open_table(Builder builder, Attributes* attributes, bint starts_admonition) except -1:
    cdef Table* table = <Table*>push_zeroed(&builder.outline.tables)
    table.is_layout = equals(raw_value(attributes, ROLE), b"presentation") or equals(
        raw_value(attributes, ROLE), b"none")
    table.box = builder.place.box
    table.element = builder.place.element
    table.in_admonition = starts_admonition
    table.cells.start = builder.outline.cells.count
    builder.place.table = builder.outline.tables.count - 1
    builder.place.cell = 0
    return 0


cdef int start_row_group(Builder builder, bint is_head) except -1:
    cdef Table* table = table_at(builder.outline, builder.place.table)
    table.in_head = is_head
    table.row += TALLEST_SPAN  # Row numbers only need to rise, and this leap ends every rowspan, as a group does.
    return 0


cdef int start_row(Builder builder) except -1:
    table_at(builder.outline, builder.place.table).row += 1
    return 0


cdef int open_cell(Builder builder, bint is_header, Attributes* attributes) except -1:
    cdef Table* table = table_at(builder.outline, builder.place.table)
    cdef Cell* cell = <Cell*>push_zeroed(&builder.outline.cells)
    cell.row = table.row
    cell.text_start = builder.outline.text.size
    cell.colspan = max(1, min(number_of(attributes, COLSPAN, 1), WIDEST_SPAN))
    cell.rowspan = max(1, min(number_of(attributes, ROWSPAN, 1) or TALLEST_SPAN, TALLEST_SPAN))
    cell.is_header = is_header or table.in_head
    table.has_header |= cell.is_header
    builder.place.cell = builder.outline.cells.count - 1
    return 0


cdef int close_table(Builder builder, int first_run, int outer_table) except -1:
    cdef Table* table = table_at(builder.outline, builder.place.table)
    if first_run >= builder.outline.runs.count:
        keep_first(&builder.outline.cells, table.cells.start)
        return 0
    table.cells.end = builder.outline.cells.count
    table.is_data = not (table.is_layout or table.holds_table) and _holds_data(builder.outline, table, first_run)
    table_at(builder.outline, outer_table).holds_table = True
    return 0


cdef bint _holds_data(Outline outline, Table* table, int first_run) except -1:
    cdef int most_lines = MOST_LINES_UNDER_HEADERS if table.has_header else MOST_LINES_IN_A_CELL
    cdef int index, cell = 0, lines = 0, wide_rows = 0
    cdef int64_t row, wide_row = -1
    cdef bint has_listing = False, broken = False
    cdef Run* run
    for index in range(first_run, outline.runs.count):
        run = run_at(outline, index)
        broken |= run.breaks > 0
        if not run.place.cell or not is_text(run) or 0 < run.label < ACCESSIBLE_NAME and not table.has_header:
            continue
        if run.place.leaf and run.kind != VERBATIM and not table.has_header:
            return False
        if run.place.cell != cell:
            row = cell_at(outline, run.place.cell).row
            if cell and cell_at(outline, cell).row == row != wide_row:
                wide_row, wide_rows = row, wide_rows + 1
            cell, lines = run.place.cell, 0
        lines += broken + (_line_feeds(text_of(outline, run)) if run.kind == VERBATIM else 0)
        has_listing |= run.kind == VERBATIM and (lines > 1 or not table.has_header)
        broken = False
        if lines > most_lines:
            return False
    # An admonition may be a table of its icon and its text, and a listing may be one of its gutter and its code.
    if has_listing or table.in_admonition:
        return wide_rows > 1 or wide_rows and table.has_header and not table.in_admonition
    return wide_rows or cell and table.has_header


cdef int _line_feeds(Span text) noexcept:
    cdef int count = 0
    while (found := find_byte(text.start, text.end, c"\n")) < text.end:
        count, text.start = count + 1, found + 1
    return count
