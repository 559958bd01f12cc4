# Joins a number to the signs that a financial statement has set in cells of their own, so that its digits line up:
# "$" before it, and ")" or "%" after it.
#
# A table may also be about those signs. Then their column has other text too, if only its header.

cdef enum:
    LONGEST_AFFIX = 4  # Bytes.
    WIDEST_STATEMENT = 256

# What the cells that start in a column hold.
cdef enum Holding:
    HOLDS_PREFIX = 1
    HOLDS_WIDE_TEXT = 2  # In a cell that reaches into the next column.
    HOLDS_TEXT = 4


cdef inline int note_affix(Builder* builder, Position start) except -1:
    if builder.layout.text.size - start.text <= LONGEST_AFFIX:
        text = text_since(builder, start)
        table_at(builder.layout, builder.place.table).has_affixes |= _is_prefix(text) or _is_suffix(text)
    return 0


cdef inline bint _is_prefix(Span text) noexcept:
    """A currency, such as "$" or "US$", a bracket, or both."""
    if not 0 < size_of(text) <= LONGEST_AFFIX or is_digit(text.start[0]):
        return False
    text.end -= text.end[-1] == c"("
    return is_empty(text) or is_currency(last_code(text))


cdef inline bint _is_suffix(Span text) noexcept:
    return equals(text, b")") or equals(text, b"%") or equals(text, b")%") or equals(text, b"%)")


cdef int join_affixes(Layout* layout, Table* table, int first_run) except -1:
    """Moves runs into the cell before their own. The writer leaves out the columns that are then empty."""
    cdef uint8_t columns[WIDEST_STATEMENT + 1]
    cdef int index, cell = 0, target = 0
    cdef Run* run
    if not _read_columns(layout, table, columns):
        return 0
    for index in range(first_run, layout.runs.count):
        run = run_at(layout, index)
        if not table.cells.start <= run.place.cell < table.cells.end:
            continue
        if run.place.cell != cell:
            previous, previous_target, cell = cell, target, run.place.cell
            if previous == cell - 1 and _ends_number(layout, table, cell, columns):
                target = previous_target
            else:
                target = cell - _follows_prefix_column(layout, table, cell, columns)
            if previous and target == previous_target:
                run.breaks = run.gap = 0
        run.place.cell = target
    return 0


cdef bint _read_columns(Layout* layout, Table* table, uint8_t* columns) except -1:
    """Gives each cell its column, and each column its `Holding`. False if the table is too wide."""
    cdef int64_t free_from[WIDEST_STATEMENT]  # The first row that no cell above reaches into.
    cdef int index, covered, column = 0
    cdef Cell* cell
    memset(columns, 0, WIDEST_STATEMENT + 1)
    memset(free_from, 0, sizeof(free_from))
    for index in range(table.cells.start, table.cells.end):
        cell = cell_at(layout, index)
        column = column if _shares_row(layout, table, index) else 0
        while column < WIDEST_STATEMENT and free_from[column] > cell.row:
            column += 1
        if column + cell.colspan > WIDEST_STATEMENT:
            return False
        for covered in range(column, column + cell.colspan if cell.rowspan > 1 else 0):
            free_from[covered] = cell.row + cell.rowspan
        cell.column, column = column, column + cell.colspan
        text = _text_of_cell(layout, table, index)
        if is_empty(text) or _is_suffix(text):
            continue
        if cell.colspan > 1:
            columns[cell.column] |= HOLDS_WIDE_TEXT
        elif _is_prefix(text) and _shares_row(layout, table, index + 1) and (
                _starts_number(_text_of_cell(layout, table, index + 1))):
            columns[cell.column] |= HOLDS_PREFIX
        else:
            columns[cell.column] |= HOLDS_TEXT
    return True


cdef inline bint _shares_row(Layout* layout, Table* table, int cell) except -1:
    """With the cell before it."""
    return table.cells.start < cell < table.cells.end and cell_at(layout, cell - 1).row == cell_at(layout, cell).row


cdef inline Span _text_of_cell(Layout* layout, Table* table, int cell) except *:
    cdef int end = cell_at(layout, cell + 1).text_start if cell + 1 < table.cells.end else layout.text.size
    return part(&layout.text, cell_at(layout, cell).text_start, end)


cdef inline bint _starts_number(Span text) noexcept:
    """A dash stands for nothing, and so may an empty cell."""
    return is_empty(text) or is_digit(text.start[0]) or text.start[0] in b"(.-+" or (
        code_point(text.start, text.end) in (0x2013, 0x2014, 0x2212))


cdef bint _ends_number(Layout* layout, Table* table, int cell, uint8_t* columns) except -1:
    cdef Span text = _text_of_cell(layout, table, cell)
    if not (_is_suffix(text) and _shares_row(layout, table, cell)):
        return False
    cdef Span number = _text_of_cell(layout, table, cell - 1)
    if contains(text, b")") and contains(number, b"(") and is_digit(last_code(number)):
        return True
    return not is_empty(number) and (_starts_number(number) or is_digit(number.end[-1])) and (
        not columns[cell_at(layout, cell).column] & HOLDS_TEXT)


cdef bint _follows_prefix_column(Layout* layout, Table* table, int index, uint8_t* columns) except -1:
    """Such a column and the next are one. Rows with no prefix have an empty cell in it, or one that spans both."""
    if not _shares_row(layout, table, index):
        return False
    cdef Cell* cell = cell_at(layout, index)
    cdef Cell* before = cell_at(layout, index - 1)
    return before.column == cell.column - 1 and before.colspan == 1 and before.rowspan == cell.rowspan and (
        0 < columns[before.column] < HOLDS_TEXT and not columns[cell.column] & HOLDS_PREFIX
        and not _is_suffix(_text_of_cell(layout, table, index - 1)))
