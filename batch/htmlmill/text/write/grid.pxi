# Writes a data table, a row to a line. Rows and columns with no text are left out.
#
# A row must make sense alone, so it repeats the cells that reach down into it. The rest of a wide cell stays empty.

cdef enum:
    WIDEST_GRID = 2048
    # Spans let a few bytes ask for a vast grid. A table gets this many places for each cell that it really has, and
    # beyond that its spans are ignored, so time and output stay in step with the input.
    PLACES_PER_CELL = 16
    # Bytes that are repeated, of one cell and for each cell of the table. A longer text is no row's key or value.
    LONGEST_REPEAT = 512
    REPEATS_PER_CELL = 128

cdef struct Shape:
    int columns
    bint padded  # Whether short rows are filled up.
    bint has_tall_cells

# The last cell that was written in a column.
cdef struct Above:
    Extent written
    int64_t end_row

cdef struct Repeats:
    int columns  # 0 if nothing is repeated.
    int64_t allowance
    Above above[WIDEST_GRID]


cdef int write_rows(Output output, int first, int end) except -1:
    """Write the cells among the runs from `first` to `end`, which are those of one table."""
    cdef Layout* layout = output.layout
    cdef Shape shape = _assign_columns(layout, first, end)
    cdef int row_end, index = _next_in_cell(layout, first, end)
    cdef bint is_first_row = True, is_header
    cdef Repeats repeats
    if index == end:
        return 0
    cdef Extent cells = table_at(layout, run_at(layout, index).place.table).cells
    repeats.columns = shape.columns if shape.has_tall_cells else 0
    repeats.allowance = REPEATS_PER_CELL * <int64_t>(cells.end - cells.start + PLACES_PER_CELL)
    memset(repeats.above, 0, repeats.columns * sizeof(Above))
    # The table stands where its rows do, not in a list that its first cell may hold.
    output.start_line(table_at(layout, run_at(layout, index).place.table).box, BLOCK_LINE,
                      run_at(layout, index).breaks)
    cdef Py_ssize_t start = output.out.size
    while index < end:
        row_end = _row_end(layout, index, end)
        is_header = is_first_row and _is_header(layout, index, row_end)
        if not is_first_row:
            output.continue_block(False)
        elif output.markdown and not is_header:  # A pipe table must have a header, so it gets an empty one.
            _write_filler(output, b"  |", shape.columns)
            _write_rule(output, shape.columns)
            output.continue_block(False)
        _write_row(output, index, row_end, shape.columns if shape.padded or is_first_row else 0, &repeats)
        if output.markdown and is_header:
            _write_rule(output, shape.columns)
        index, is_first_row = _next_in_cell(layout, row_end, end), False
    return note_block(output, TABLE_BLOCK, start)


cdef int _write_row(Output output, int index, int end, int columns, Repeats* repeats) except -1:
    cdef int stop, cell, start = 0, column = 0, written = -1
    cdef int64_t row = cell_at(output.layout, run_at(output.layout, index).place.cell).row
    cdef int repeating = repeats.columns if repeats.columns and _has_text(output.layout, index, end) else 0
    if output.markdown:
        append_literal(&output.out, b"| ")
    while index < end:
        cell, stop = run_at(output.layout, index).place.cell, index + 1
        while stop < end and _shows_cell(run_at(output.layout, stop)) and (
                run_at(output.layout, stop).place.cell == cell):
            stop += 1
        if not output.out.size and cell_at(output.layout, cell).column:
            append_literal(&output.out, b"-")  # The text cannot start with a tab, and the columns must not shift.
        while column < cell_at(output.layout, cell).column:
            if written < column < repeating:
                _repeat(&output.out, repeats, column, row)
            _write_divider(output)
            column += 1
        start, written = start if written == column else output.out.size, column
        write_runs(output, index, stop, IN_CELL)
        if column < repeating and _has_text(output.layout, index, stop):
            repeats.above[column] = Above(Extent(start, output.out.size), row + cell_at(output.layout, cell).rowspan)
        index = _next_in_cell(output.layout, stop, end)
        if index < end and run_at(output.layout, index).place.cell == cell:
            append_literal(&output.out, b" ")
    for later in range(column + 1, repeating):
        if _is_repeated(repeats, later, row):
            while column < later:
                _write_divider(output)
                column += 1
            _repeat(&output.out, repeats, column, row)
    if output.markdown:
        for _ in range(column + 1, columns):
            _write_divider(output)
        append_literal(&output.out, b" |")
    return 0


cdef inline int _write_divider(Output output) except -1:
    return append_literal(&output.out, b" | ") if output.markdown else append_byte(&output.out, c"\t")


cdef bint _has_text(Layout* layout, int first, int end) except -1:
    """Images alone are not repeated, and nor is anything for them, since plain text has no such cell or row."""
    for index in range(first, end):
        if is_text(run_at(layout, index)) and run_at(layout, index).place.cell:
            return True
    return False


cdef inline bint _is_repeated(Repeats* repeats, int column, int64_t row) noexcept:
    cdef Above* above = &repeats.above[column]
    return row < above.end_row and above.written.end - above.written.start <= min(LONGEST_REPEAT, repeats.allowance)


cdef int _repeat(Buffer* out, Repeats* repeats, int column, int64_t row) except -1:
    cdef Extent written = repeats.above[column].written
    if _is_repeated(repeats, column, row):
        repeats.allowance -= written.end - written.start
        reserve(out, written.end - written.start)  # Or growing would move the text that is being copied.
        append(out, part(out, written.start, written.end))
    return 0


cdef int _write_rule(Output output, int columns) except -1:
    output.continue_block(False)
    return _write_filler(output, b" --- |", columns)


cdef int _write_filler(Output output, const char* cell, int columns) except -1:
    append_literal(&output.out, b"|")
    for _ in range(columns):
        append_literal(&output.out, cell)
    return 0


cdef Shape _assign_columns(Layout* layout, int first, int end) except *:
    cdef Extent cells = table_at(layout, run_at(layout, first).place.table).cells
    cdef int64_t budget = PLACES_PER_CELL * <int64_t>(cells.end - cells.start + PLACES_PER_CELL)
    cdef int index, rows = 1, columns = 0
    cdef bint has_tall_cells = False
    cdef Cell* cell
    for index in range(cells.start + 1, cells.end):
        rows += cell_at(layout, index).row != cell_at(layout, index - 1).row
        has_tall_cells |= cell_at(layout, index - 1).rowspan > 1
    cdef int width = _place_cells(layout, cells, budget)
    if width:
        columns = _close_up_columns(layout, cells, width, first, end)
        if <int64_t>rows * columns <= budget:
            return Shape(columns, True, has_tall_cells)
    for index in range(cells.start, cells.end):
        cell = cell_at(layout, index)
        cell.column = cell[-1].column + 1 if index > cells.start and cell[-1].row == cell.row else 0
        columns = max(columns, cell.column + 1)
    return Shape(columns, <int64_t>rows * columns <= budget, False)


cdef int _place_cells(Layout* layout, Extent cells, int64_t budget) except -1:
    """Give each cell its column as a browser does. Returns the grid's width, or 0 if it is beyond the limits."""
    cdef int64_t free_from[WIDEST_GRID]  # For each column, the first row that no cell above reaches into.
    cdef int index, covered, column = 0, known = 0, width = 0
    cdef Cell* cell
    for index in range(cells.start, cells.end):
        cell = cell_at(layout, index)
        if index > cells.start and cell_at(layout, index - 1).row != cell.row:
            column = 0
        while column < known and free_from[column] > cell.row:
            column += 1
            budget -= 1
        if column + cell.colspan > WIDEST_GRID or budget < 0:
            return 0
        cell.column = column
        width = max(width, column + 1)
        column += cell.colspan
        if cell.rowspan > 1:
            for covered in range(min(known, cell.column), column):
                free_from[covered] = cell.row + cell.rowspan if covered >= cell.column else 0
                budget -= 1
            known = max(known, column)
    return width


cdef int _close_up_columns(Layout* layout, Extent cells, int width, int first, int end) except -1:
    """Renumber the columns so that only those with something in them count, and return how many do."""
    cdef int renumbered[WIDEST_GRID]
    cdef int index, columns = 0
    memset(renumbered, 0, width * sizeof(int))
    for index in range(first, end):
        if _shows_cell(run_at(layout, index)) and cells.start <= run_at(layout, index).place.cell < cells.end:
            renumbered[cell_at(layout, run_at(layout, index).place.cell).column] = 1
    for index in range(width):
        renumbered[index], columns = columns, columns + renumbered[index]
    for index in range(cells.start, cells.end):
        cell_at(layout, index).column = renumbered[cell_at(layout, index).column]
    return columns


cdef inline bint _shows_cell(Run* run) noexcept:
    return run.place.cell and run.kind != DIVIDER


cdef int _next_in_cell(Layout* layout, int index, int end) except -1:
    while index < end and not _shows_cell(run_at(layout, index)):
        index += 1
    return index


cdef int _row_end(Layout* layout, int index, int end) except -1:
    cdef int64_t row = cell_at(layout, run_at(layout, index).place.cell).row
    while index < end and (not run_at(layout, index).place.cell
                           or cell_at(layout, run_at(layout, index).place.cell).row == row):
        index += 1
    return index


cdef bint _is_header(Layout* layout, int first, int end) except -1:
    """Whether a row is all header cells, or all bold, which is how many pages mark theirs."""
    cdef Run* run
    for index in range(first, end):
        run = run_at(layout, index)
        if run.place.cell and is_text(run) and not (run.marks & STRONG or cell_at(layout, run.place.cell).is_header):
            return False
    return True
