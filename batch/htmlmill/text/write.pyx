# cython: infer_types=True
"""Writes a layout as plain text or Markdown: cuts its runs into lines, and writes each by its kind."""

from htmlmill.text.blocks cimport CODE_BLOCK, MATH_BLOCK, TABLE_BLOCK, BlockKind, TextBlock
from htmlmill.urls.resolve cimport Base

from htmlmill.text.vocabulary.names import hint_mask

include "outline.pxi"
include "runs.pxi"
include "htmlmill/compiled/characters.pxi"
include "numerals.pxi"
include "write/lines.pxi"
include "write/escapes.pxi"
include "write/blocks.pxi"
include "write/inline.pxi"
include "write/grid.pxi"
include "write/anchors.pxi"
include "write/entries.pxi"
include "write/sections.pxi"


@cython.final
cdef class Writer:
    cdef Output output
    cdef Sections sections  # None unless they are wanted.
    cdef bint finds_blocks

    def __init__(self, *, bint finds_sections, bint finds_blocks):
        self.finds_blocks = finds_blocks
        self.output, self.sections = Output(), Sections() if finds_sections else None

    def find_anchors(self, Document document not None):
        """For the sections. It comes before any selection, which may leave out an anchor and keep its heading."""
        self.sections.find_anchors(&document.outline, &document.layout)

    def write(self, Document document not None):
        """Sets the document's text, which holds until the next page. Returns its sections and its blocks, or None.

        A text file has no blocks: it is laid out as a listing only to keep its lines.
        """
        self.output.start(&document.layout, self.finds_blocks and not document.outline.is_plain_text)
        if self.sections is not None:
            self.sections.start(&document.layout)
        document.text = _write_layout(self.output, &document.metadata.base, self.sections)
        sections = self.sections and self.sections.describe(whole(&self.output.out), document.text)
        return sections, finish_blocks(self.output, document.text)


cdef Span _write_layout(Output output, Base* base, Sections sections) except *:
    """`sections` learns of each line, unless it is None."""
    cdef Layout* layout = output.layout
    _resolve_targets(output, base)
    cdef int table, first, index = 0, end = layout.runs.count
    while end and run_at(layout, end - 1).kind == DIVIDER:
        end -= 1
    while index < end:
        first, table, size = index, run_at(layout, index).place.table, output.out.size
        if table and table_at(layout, table).is_data:
            index = _write_table(output, index, end)
        else:
            index = _write_line(output, index, end)
        if sections is not None:
            sections.note_lines(first, index, whole(&output.out), size)
    cdef Span text = whole(&output.out)
    while not is_empty(text) and is_blank(code_point(text.start, text.end)):
        text.start = next_character(text.start, text.end)
    return text


cdef int _write_table(Output output, int first, int limit) except -1:
    """What is in no cell comes first: the caption, and stray text, which a browser shows above the table too."""
    cdef int table = run_at(output.layout, first).place.table, index = first, end = first
    while end < limit and run_at(output.layout, end).place.table == table:
        end += 1
    while index < end:
        index = index + 1 if run_at(output.layout, index).place.cell else _write_line(output, index, end)
    write_rows(output, first, end)
    return end


cdef int _write_line(Output output, int first, int limit) except -1:
    """Returns the first run of the next line."""
    cdef Run* run = run_at(output.layout, first)
    cdef int end = first + 1
    if run.kind == VERBATIM:
        _write_listing(output, run)
    elif run.kind == DIVIDER:
        if output.out.size and run_at(output.layout, first - 1).kind != DIVIDER:
            output.start_line(run.place.box, BLOCK_LINE, run.breaks)
            append_literal(&output.out, b"---")
    elif output.markdown and run.place.leaf != output.last_heading and (
            box_at(output.layout, run.place.leaf).kind == HEADING):
        end = _write_heading(output, first, limit)
    else:
        while end < limit and _continues_line(run_at(output.layout, end), run, 0):
            end += 1
        output.start_line(run.place.box, PROSE_LINE, run.breaks)
        start = output.out.size
        write_runs(output, first, end, 0)
        if output.markdown and escape_line_start(&output.out, start):
            shift_blocks(output, start)
    return end


cdef inline bint _continues_line(Run* run, Run* first, int most_breaks) noexcept:
    return run.breaks <= most_breaks and run.kind not in (VERBATIM, DIVIDER) and run.place.table == first.place.table


cdef int _write_heading(Output output, int first, int limit) except -1:
    """A Markdown heading is one line. It ends at its first paragraph, so an unclosed one cannot take the page."""
    cdef Run* run = run_at(output.layout, first)
    cdef int end = first + 1
    while end < limit and _continues_line(run_at(output.layout, end), run, 1) and (
            run_at(output.layout, end).place.leaf == run.place.leaf
            and run_at(output.layout, end).place.box == run.place.box):
        end += 1
    output.last_heading = run.place.leaf
    output.start_line(run.place.box, BLOCK_LINE, run.breaks)
    append_repeated(&output.out, c"#", box_at(output.layout, run.place.leaf).number)
    append_byte(&output.out, c" ")
    start = output.out.size
    write_runs(output, first, end, IN_HEADING)
    escape_heading_end(&output.out, start)
    return end


cdef int _write_listing(Output output, Run* run) except -1:
    cdef Span text = text_of(output.layout, run)
    output.start_line(run.place.box, BLOCK_LINE, run.breaks)
    # To stay exact, a plain listing is not indented in a list, and starts below the item's marker if it has more lines.
    if not output.markdown and find_byte(text.start, text.end, c"\n") < text.end:
        output.drop_indentation()
    cdef Py_ssize_t start = output.out.size
    if output.markdown:
        _write_fenced(output, text, box_at(output.layout, run.place.leaf))
    else:
        append(&output.out, text)
    return note_block(output, CODE_BLOCK, start)


cdef int _write_fenced(Output output, Span text, Box* listing) except -1:
    cdef Bytes line_end
    cdef Py_ssize_t fence = max(3, longest_backticks(text) + 1)
    append_repeated(&output.out, c"`", fence)
    append(&output.out, part(&output.layout.urls, listing.language.start, listing.language.end))
    while not is_empty(text):
        line_end = find_byte(text.start, text.end, c"\n")
        output.continue_block(line_end == text.start)
        append(&output.out, span(text.start, line_end))
        text.start = line_end + (line_end < text.end)
    output.continue_block(False)
    return append_repeated(&output.out, c"`", fence)


cdef int _resolve_targets(Output output, Base* base) except -1:
    """A link whose URL is invalid keeps only its text, and such an image goes."""
    cdef Layout* layout = output.layout
    cdef bint loses_images = False
    cdef Run* run
    for index in range(layout.runs.count if layout.links.count > 1 else 0):
        run = run_at(layout, index)
        if run.link and not _resolve(output, base, link_at(layout, run.link)):
            run.link = 0
        if run.kind == IMAGE and not _resolve(output, base, link_at(layout, run.image)):
            run.kind, loses_images = REMOVED, True
    return drop_removed_runs(layout) if loses_images else 0


cdef bint _resolve(Output output, Base* base, Link* link) except -1:
    cdef int start = output.urls.size
    if not link.is_resolved:
        append_resolved(&output.urls, base, part(&output.layout.urls, link.url.start, link.url.end))
        link.url, link.is_resolved = Extent(start, output.urls.size), True
    return link.url.start < link.url.end
