# Lays out tables, and tells those that hold data from those that only arrange a page.

cdef enum:
    # The HTML standard's limits.
    WIDEST_SPAN = 1000
    TALLEST_SPAN = 65534
    # A data cell becomes one line. One with more lines than this is a page's column, and joining them would ruin it.
    # Header cells are good evidence for data, so they buy more. Both were set by reading real pages' output.
    MOST_LINES_IN_A_CELL = 4
    MOST_LINES_UNDER_HEADERS = 24
    # The tables in a data table's cell become part of its one line, so they must be small.
    MOST_INNER_LEVELS = 2
    MOST_INNER_ROWS = 12
    LONGEST_LABEL = 120  # Bytes. More is a photograph's description.

# How well a label says what an icon means. Only the best kind is sure not to be mere decoration.
cdef enum Rank:
    NO_LABEL, ICON_NAME, DESCRIPTIVE, ACCESSIBLE_NAME


cdef int open_table(Builder* builder, Node* node) except -1:
    cdef Table* table = <Table*>push_zeroed(&builder.layout.tables)
    table.is_layout = value_is(builder.outline, node, ATTR_ROLE, b"presentation") or (
        value_is(builder.outline, node, ATTR_ROLE, b"none"))
    table.inner_levels = node.flags & HAD_TABLE != 0
    table.is_aria = node.tag != TAG_TABLE
    table.outer_cell = builder.place.cell
    table.box = builder.place.box
    table.element = builder.place.element
    table.in_admonition = builder.admonition_at == builder.layout.text.size
    table.cells.start = builder.layout.cells.count
    builder.place.table = builder.layout.tables.count - 1
    builder.place.cell = 0
    return 0


cdef int start_row_group(Builder* builder, bint is_head) except -1:
    cdef Table* table = table_at(builder.layout, builder.place.table)
    table.in_head = is_head
    table.row += TALLEST_SPAN  # Row numbers only need to rise, and this leap ends every rowspan, as a group does.
    return 0


cdef int start_row(Builder* builder) except -1:
    table_at(builder.layout, builder.place.table).row += 1
    return 0


cdef int open_cell(Builder* builder, Node* node) except -1:
    cdef Table* table = table_at(builder.layout, builder.place.table)
    cdef Cell* cell = <Cell*>memset(push(&builder.layout.cells), 0, sizeof(Cell))
    cell.table, cell.row = builder.place.table, table.row
    cell.text_start = builder.layout.text.size
    cell.colspan = max(1, min(number_of(builder.outline, node, ATTR_COLSPAN, 1), WIDEST_SPAN))
    cell.rowspan = max(1, min(number_of(builder.outline, node, ATTR_ROWSPAN, 1) or TALLEST_SPAN, TALLEST_SPAN))
    cell.is_header = node.tag == TAG_TH or table.in_head or (
        has(node, ATTR_ROLE) and ends_with(trimmed(raw_value(builder.outline, node, ATTR_ROLE)), b"header"))
    table.has_header |= cell.is_header
    builder.place.cell = builder.layout.cells.count - 1
    return 0


cdef int close_table(Builder* builder, int first_run, int outer_table) except -1:
    cdef Table* table = table_at(builder.layout, builder.place.table)
    if first_run >= builder.layout.runs.count:
        keep_first(&builder.layout.cells, table.cells.start)
        return 0
    table.cells.end = builder.layout.cells.count
    if table.is_layout or table.inner_levels > MOST_INNER_LEVELS or (
            table.is_aria and _has_stray_text(builder.layout, first_run)):
        table.is_data = False
    elif not table.inner_levels:
        table.is_data = _holds_data(builder.layout, table, first_run)
        if table.is_data and table.has_affixes:
            join_affixes(builder.layout, table, first_run)
    elif _holds_data_and_tables(builder.layout, builder.place.table, first_run):
        table.is_data = True
        _take_in_tables(builder.layout, builder.place.table, first_run)
    cdef Table* outer = table_at(builder.layout, outer_table)
    outer.inner_levels = max(outer.inner_levels, min(table.inner_levels, MOST_INNER_LEVELS) + 1)
    return 0


cdef bint _has_stray_text(Layout* layout, int first_run) except -1:
    """Among the cells of an ARIA table. It would be written above them, as a caption is."""
    cdef int index
    cdef bint has_cell = False
    cdef Run* run
    for index in range(first_run, layout.runs.count):
        run = run_at(layout, index)
        if has_cell and not run.place.cell and is_text(run):
            return True
        has_cell |= run.place.cell != 0
    return False


cdef bint _holds_data_and_tables(Layout* layout, int table, int first_run) except -1:
    """Tables within tables mostly arrange a page, so it takes header cells, or rows that are mostly plain and wide."""
    cdef int index, own, cell = 0, inner_cell = 0, lines = 0, headers = 0, rows = 0, wide_rows = 0, holding_rows = 0
    cdef int64_t row = -1, wide_row = -1, holding_row = -1
    cdef bint has_header = table_at(layout, table).has_header
    cdef Run* run
    for index in range(first_run, layout.runs.count):
        run = run_at(layout, index)
        if not is_text(run) or not (own := _own_cell(layout, table, run)):
            continue
        if run.place.leaf and (not has_header or run.kind == VERBATIM or own != run.place.cell):
            return False
        if own != cell:
            if cell_at(layout, own).row != row:
                row, rows = cell_at(layout, own).row, rows + 1
            elif row != wide_row:
                wide_row, wide_rows = row, wide_rows + 1
            cell, lines, headers = own, 0, headers + cell_at(layout, own).is_header
        if own != run.place.cell and row != holding_row:
            holding_row, holding_rows = row, holding_rows + 1
        lines += run.breaks > 0 and not _goes_on_in_row(layout, inner_cell, run.place.cell)
        inner_cell = run.place.cell
        if lines > (MOST_INNER_ROWS if has_header else MOST_LINES_IN_A_CELL):
            return False
    return wide_rows > 1 and (headers > 1 or wide_rows == rows > 2 * holding_rows)


cdef inline bint _goes_on_in_row(Layout* layout, int earlier, int cell) except -1:
    return cell and cell != earlier and cell_at(layout, cell).table == cell_at(layout, earlier).table and (
        cell_at(layout, cell).row == cell_at(layout, earlier).row)


cdef inline int _own_cell(Layout* layout, int table, Run* run) except -1:
    """The table's cell that holds the run, through any tables within it."""
    cdef int cell = run.place.cell, around = run.place.table
    while around > table:
        cell = table_at(layout, around).outer_cell
        around = cell_at(layout, cell).table
    return cell if around == table else 0


cdef int _take_in_tables(Layout* layout, int table, int first_run) except -1:
    """Each row of a table within it becomes a paragraph of its cell, and the inner cells go."""
    cdef Extent* cells = &table_at(layout, table).cells
    cdef int index, own, kept = cells.start, earlier_table = table, earlier_cell = 0
    cdef Run* run
    for index in range(cells.start, cells.end):
        if cell_at(layout, index).table == table:
            cell_at(layout, index).column, kept = kept, kept + 1  # Its next index. The writer gives it a column.
    for index in range(first_run, layout.runs.count):
        run = run_at(layout, index)
        own = _own_cell(layout, table, run)
        if own and run.breaks and (run.place.table != earlier_table or run.place.table != table and (
                run.place.cell != earlier_cell)):
            run.breaks = 1 if _goes_on_in_row(layout, earlier_cell, run.place.cell) else 2
        earlier_table, earlier_cell = run.place.table, run.place.cell
        run.place.table, run.place.cell = table, own and cell_at(layout, own).column
    for index in range(cells.start, cells.end):
        if cell_at(layout, index).table == table:
            cell_at(layout, cell_at(layout, index).column)[0] = cell_at(layout, index)[0]
    cells.end = kept
    keep_first(&layout.cells, kept)
    return 0


cdef bint _holds_data(Layout* layout, Table* table, int first_run) except -1:
    cdef int most_lines = MOST_LINES_UNDER_HEADERS if table.has_header else MOST_LINES_IN_A_CELL
    cdef int index, cell = 0, lines = 0, wide_rows = 0
    cdef int64_t row, wide_row = -1
    cdef bint has_listing = False, broken = False
    cdef Run* run
    for index in range(first_run, layout.runs.count):
        run = run_at(layout, index)
        broken |= run.breaks > 0
        if not run.place.cell or not is_text(run) or 0 < run.label < ACCESSIBLE_NAME and not table.has_header:
            continue
        if run.place.leaf and run.kind != VERBATIM and not table.has_header:
            return False
        if run.place.cell != cell:
            row = cell_at(layout, run.place.cell).row
            if cell and cell_at(layout, cell).row == row != wide_row:
                wide_row, wide_rows = row, wide_rows + 1
            cell, lines = run.place.cell, 0
        lines += broken + (_line_feeds(text_of(layout, run), most_lines + 1) if run.kind == VERBATIM else 0)
        has_listing |= run.kind == VERBATIM and (lines > 1 or not table.has_header)
        broken = False
        if lines > most_lines:
            return False
    # An admonition may be a table of its icon and its text, and a listing may be one of its gutter and its code.
    if has_listing or table.in_admonition:
        return wide_rows > 1 or wide_rows and table.has_header and not table.in_admonition
    return wide_rows or cell and table.has_header


cdef int _line_feeds(Span text, int enough) noexcept:
    cdef int count = 0
    while count < enough and (found := find_byte(text.start, text.end, c"\n")) < text.end:
        count, text.start = count + 1, found + 1
    return count


cdef int label_cell(Builder* builder, Node* cell, Position start) except -1:
    """A cell that holds only an icon gets its label, so that a tick and a cross do not both read as blank."""
    cdef Node* node = cell
    builder.label_rank = NO_LABEL
    while node < after(cell) and node - cell < DEEPEST_LOOK and not cell.flags & IS_UNSELECTED:
        if node.role == ROLE_TABLE:
            return 0
        if node.role == ROLE_TITLE and node.context & IN_SVG and node.length > 1 and node[1].role == ROLE_NOTE:
            _offer_label(builder, note_of(builder.outline, node + 1), ACCESSIBLE_NAME)
        elif node.role == ROLE_NOTE and parent_of(node) != cell:
            _offer_label(builder, note_of(builder.outline, node), ICON_NAME)
        elif is_element(node) and (node == cell or not node.breaks) and not node.flags & (IS_HIDDEN | IS_ERASED):
            _offer_labels_of(builder, node)
        node = after(node) if node.flags & IS_HIDDEN else node + 1
    if not builder.label_rank:
        return 0
    builder.breaks = max(builder.breaks, 1)
    if start.runs < builder.layout.runs.count and run_at(builder.layout, start.runs).kind == IMAGE and (
            builder.label_rank == DESCRIPTIVE):  # It shows its own.
        return 0
    add_piece(builder, WORDS, whole(&builder.label)).label = builder.label_rank
    builder.needs_tidying = True
    return 0


cdef int _offer_labels_of(Builder* builder, Node* node) except -1:
    cdef Outline* outline = builder.outline
    cdef uint32_t kinds
    _offer_label(builder, value_of(outline, node, ATTR_ARIA_LABEL), ACCESSIBLE_NAME)
    if node.role == ROLE_IMAGE:
        _offer_label(builder, value_of(outline, node, ATTR_ALT), DESCRIPTIVE)
    elif node.role == ROLE_INPUT and has(node, ATTR_DISABLED) and (
            value_is(outline, node, ATTR_TYPE, b"checkbox") or value_is(outline, node, ATTR_ROLE, b"checkbox")):
        _offer_label(builder, literal(b"[x]" if has(node, ATTR_CHECKED) else b"[ ]"), DESCRIPTIVE)
    _offer_label(builder, value_of(outline, node, ATTR_TITLE), DESCRIPTIVE)
    if not builder.label_rank and node.role in (ROLE_SVG, NO_ROLE):
        kinds = kinds_of(outline, node)
        if (kinds & CLASS_ICON or node.role == ROLE_SVG) and kinds & (CLASS_TICK | CLASS_CROSS):
            _offer_label(builder, literal(b"\xe2\x9c\x93" if kinds & CLASS_TICK else b"\xe2\x9c\x97"), ICON_NAME)
    return 0


cdef inline int _offer_label(Builder* builder, Span text, int rank) except -1:
    text = trimmed(text)
    if rank > builder.label_rank and 0 < size_of(text) <= LONGEST_LABEL:
        reset(&builder.label)
        append_collapsed(&builder.label, mended(&builder.scratch, text, builder.outline.has_mojibake))
        builder.label_rank = rank if builder.label.size else NO_LABEL
    return 0
