"""Records tables, and tells those that hold data from those that only arrange a page."""

from htmlmill.text.core.attributes cimport number_of, raw_value
from htmlmill.text.core.buffer cimport keep_first, push_zeroed
from htmlmill.text.core.outline cimport VERBATIM, Cell, Outline, Run, Table, cell_at, is_text, run_at, table_at, text_of
from htmlmill.text.core.rules cimport COLSPAN, ROLE, ROWSPAN
from htmlmill.text.core.scan cimport contains, equals

cdef enum:
    # The HTML standard's limits.
    WIDEST_SPAN = 1000
    TALLEST_SPAN = 65534
    # A data cell becomes one line. One with more lines than this is a page's column, and joining them would ruin it.
    # Header cells are good evidence for data, so they buy more. Both were set by reading real pages' output.
    MOST_LINES_IN_A_CELL = 4
    MOST_LINES_UNDER_HEADERS = 24


cdef int open_table(Builder builder, Attributes* attributes) except -1:
    cdef Table* table = <Table*>push_zeroed(&builder.outline.tables)
    table.is_layout = equals(raw_value(attributes, ROLE), b"presentation") or equals(
        raw_value(attributes, ROLE), b"none")
    table.box = builder.place.box
    table.element = builder.place.element
    table.first_run = builder.outline.runs.count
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
    cell.colspan = max(1, min(number_of(attributes, COLSPAN, 1), WIDEST_SPAN))
    cell.rowspan = max(1, min(number_of(attributes, ROWSPAN, 1) or TALLEST_SPAN, TALLEST_SPAN))
    cell.is_header = is_header or table.in_head
    table.has_header |= cell.is_header
    builder.place.cell = builder.outline.cells.count - 1
    return 0


cdef int close_table(Builder builder, int outer_table) except -1:
    cdef Table* table = table_at(builder.outline, builder.place.table)
    if table.first_run >= builder.outline.runs.count:
        keep_first(&builder.outline.cells, table.cells.start)
        return 0
    table.cells.end = builder.outline.cells.count
    table.is_data = not table.is_layout and _holds_data(builder.outline, table)
    table_at(builder.outline, outer_table).is_layout = True
    return 0


cdef bint _holds_data(Outline outline, Table* table) except -1:
    cdef int most_lines = MOST_LINES_UNDER_HEADERS if table.has_header else MOST_LINES_IN_A_CELL
    cdef int index, cell = 0, lines = 0
    cdef bint has_columns = False, broken = False
    cdef Run* run
    for index in range(table.first_run, outline.runs.count):
        run = run_at(outline, index)
        broken |= run.breaks > 0
        if not run.place.cell or not is_text(run):
            continue
        if run.kind == VERBATIM and contains(text_of(outline, run), b"\n") or run.place.leaf and not table.has_header:
            return False
        if run.place.cell != cell:
            has_columns |= cell and cell_at(outline, cell).row == cell_at(outline, run.place.cell).row
            cell, lines = run.place.cell, 0
        lines += broken
        broken = False
        if lines > most_lines:
            return False
    return has_columns or cell and table.has_header
