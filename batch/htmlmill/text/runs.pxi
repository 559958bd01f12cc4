# Reading the layout, which layout.pxd describes.

from htmlmill.text.layout cimport *


cdef inline Position position_of(Layout* layout) noexcept:
    return Position(layout.text.size, layout.runs.count)


cdef inline Run* run_at(Layout* layout, int index) except NULL:
    return <Run*>records(&layout.runs, index) + index


cdef inline Box* box_at(Layout* layout, int index) except NULL:
    return <Box*>records(&layout.boxes, index) + index


cdef inline List* list_at(Layout* layout, int index) except NULL:
    return <List*>records(&layout.lists, index) + index


cdef inline Table* table_at(Layout* layout, int index) except NULL:
    return <Table*>records(&layout.tables, index) + index


cdef inline Cell* cell_at(Layout* layout, int index) except NULL:
    return <Cell*>records(&layout.cells, index) + index


cdef inline Link* link_at(Layout* layout, int index) except NULL:
    return <Link*>records(&layout.links, index) + index


cdef inline LinkPlace* link_place_at(Layout* layout, int index) except NULL:
    return <LinkPlace*>records(&layout.link_places, index) + index


cdef inline Element* element_at(Layout* layout, int index) except NULL:
    return <Element*>records(&layout.elements, index) + index


cdef inline Span text_of(Layout* layout, Run* run) noexcept:
    return part(&layout.text, run.text.start, run.text.end)


cdef inline bint is_text(Run* run) noexcept:
    return run.kind < IMAGE


cdef int drop_removed_runs(Layout* layout) except -1:
    """The space and line ends before a removed run go to the next one."""
    cdef int index, kept = 0, breaks = 0, gap = 0
    cdef Run* run
    for index in range(layout.runs.count):
        run = run_at(layout, index)
        breaks, gap = max(breaks, run.breaks), run.gap or gap
        if run.kind != REMOVED:
            run.breaks, run.gap, breaks, gap = breaks, gap, 0, 0
            run_at(layout, kept)[0] = run[0]
            kept += 1
    keep_first(&layout.runs, kept)
    return 0
