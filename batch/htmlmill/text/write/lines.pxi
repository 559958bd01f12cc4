# The output, and how each of its lines starts: the line ends before it, its indentation and its list markers.

cdef enum LineKind:
    PROSE_LINE, BLOCK_LINE  # A block line is one that Markdown cannot join to a paragraph.

# The boxes around a line, the outermost first.
cdef struct Path:
    int depth
    int boxes[DEEPEST_BOX]

cdef enum:
    LONGEST_TEXT = 256 << 20  # Links, which repeat their base, can make it a hundred times the page.
    HARD_BREAK = 3  # A line end that a Markdown renderer keeps.


@cython.final
cdef class Output:
    cdef Layout* layout
    cdef bint markdown
    cdef Buffer out
    cdef Buffer scratch
    cdef Buffer urls
    cdef Path path
    cdef LineKind line_kind
    cdef Py_ssize_t paragraph_start
    cdef int last_heading
    cdef Span formula  # What is left of the TeX being written, which may go on in later runs.
    cdef bint formula_is_sure  # Else it is only left unescaped, and is no block.
    cdef Bytes no_environment_before  # Where a search for the end of a TeX environment gave up.
    cdef bint finds_blocks
    cdef Stack blocks
    cdef Bytes no_tex_before  # In the layout's text. Plain text before it need not be searched for formulas.

    def __init__(self):
        set_limit(&self.out, LONGEST_TEXT, b"a text of over 256 MiB")
        set_limit(&self.urls, LONGEST_TEXT // 2, b"over 128 MiB of URLs")

    def __dealloc__(self):
        release(&self.out)
        release(&self.scratch)
        release(&self.urls)
        release(&self.blocks.memory)

    cdef void start(self, Layout* layout, bint finds_blocks) noexcept:
        self.layout, self.markdown, self.finds_blocks = layout, layout.markdown, finds_blocks
        self.no_tex_before = whole(&layout.text).start if finds_blocks else whole(&layout.text).end
        restart(&self.blocks, sizeof(TextBlock))
        reset(&self.out)
        reset(&self.urls)
        self.formula = span(NULL, NULL)
        self.no_environment_before = NULL
        self.path.depth = self.last_heading = self.paragraph_start = 0

    cdef inline int start_line(self, int box, LineKind kind, int breaks) except -1:
        if box or self.path.depth or self.markdown:
            return 0 if self._starts_next_bullet(box, kind) else self._start_in_boxes(box, kind, breaks)
        if self.out.size:  # Most lines of plain text.
            append_byte(&self.out, c"\n")
            if breaks > 1:
                append_byte(&self.out, c"\n")
        return 0

    cdef int _start_in_boxes(self, int box, LineKind kind, int breaks) except -1:
        cdef Path path
        cdef Box* entered
        cdef int level, shared = 0
        cdef bint can_indent = self.out.size > 0  # The text cannot start with a space.
        _find_path(self.layout, box, &path)
        while shared < min(path.depth, self.path.depth) and path.boxes[shared] == self.path.boxes[shared]:
            shared += 1

        breaks = self._breaks_before(&path, shared, kind, breaks) if self.out.size else 0
        if breaks:
            append_literal(&self.out, b"  \n" if breaks == HARD_BREAK else b"\n")
        if breaks == 2:
            self._indent(&path, shared, True)
            append_byte(&self.out, c"\n")
        self._indent(&path, shared, False)
        for level in range(shared, path.depth):
            entered = box_at(self.layout, path.boxes[level])
            if not self.markdown or entered.kind != DESCRIPTION:
                self._marker(path.boxes[level], &self.out)
                can_indent = False  # Spaces after an item's marker would move all of the item's content.
                if self._needs_label(path.boxes[level]):
                    self._label(&path, level, level == path.depth - 1 and kind == PROSE_LINE)
            elif level == path.depth - 1 and kind == PROSE_LINE:
                append_literal(&self.out, b": ")
            elif not can_indent:
                entered.is_flush = True
            else:
                append_repeated(&self.out, c" ", self._description_indent(&path, level))
        if path.depth > shared and (entered := box_at(self.layout, path.boxes[path.depth - 1])).tick and (
                kind == PROSE_LINE):
            append_literal(&self.out, b"[x] " if entered.tick == c"x" else b"[ ] ")
        if breaks != HARD_BREAK:
            self.paragraph_start = self.out.size
        self.path = path
        self.line_kind = kind
        return 0

    cdef inline bint _starts_next_bullet(self, int box, LineKind kind) except -1:
        """A shortcut for the most common line, which is the next item of a menu. False if it is another."""
        if not (self.path.depth and self.out.size):
            return False
        cdef Box* item = box_at(self.layout, box)
        cdef Box* earlier = box_at(self.layout, self.path.boxes[self.path.depth - 1])
        if item == earlier or item.kind != ITEM or earlier.kind != ITEM or item.list != earlier.list or (
                item.parent != earlier.parent or item.is_layout or item.tick or item.numbering):
            return False
        append_byte(&self.out, c"\n")
        self._indent(&self.path, self.path.depth - 1, False)
        append_literal(&self.out, b"* ")
        self.path.boxes[self.path.depth - 1], self.paragraph_start, self.line_kind = box, self.out.size, kind
        return True

    cdef int continue_block(self, bint is_blank) except -1:
        """Start the next line of a table or a code block."""
        append_byte(&self.out, c"\n")
        return self._indent(&self.path, self.path.depth, is_blank)

    cdef int drop_indentation(self) except -1:
        while last_byte(&self.out) == c" ":
            truncate(&self.out, self.out.size - 1)
        return append_byte(&self.out, c"\n") if self.out.size and last_byte(&self.out) != c"\n" else 0

    cdef inline int _breaks_before(self, Path* path, int shared, LineKind kind, int breaks) except -1:
        cdef Box* entered = box_at(self.layout, path.boxes[shared] if shared < path.depth else 0)
        cdef Box* left = box_at(self.layout, self.path.boxes[shared] if shared < self.path.depth else 0)
        cdef Box* around = box_at(self.layout, path.boxes[shared - 1] if shared else 0)
        cdef bint joins_prose = kind == self.line_kind == PROSE_LINE
        # Lists are tight, and a description follows its term directly, whatever blocks they hold.
        if entered.kind == ITEM and left.kind == ITEM and entered.list == left.list:
            return 1
        if entered.kind == ITEM and around.kind == ITEM:
            # In Markdown, only a list that starts at 1 may interrupt a paragraph.
            return 2 if self.markdown and entered.numbering == DECIMAL and self._number(path.boxes[shared]) != 1 else 1
        if entered.kind == DESCRIPTION and (not left.kind or left.kind == DESCRIPTION):
            if not self.markdown or joins_prose and path.depth == shared + 1 >= self.path.depth:
                return 1
        if not self.markdown:
            return max(breaks, 1)
        return HARD_BREAK if breaks < 2 and joins_prose and not entered.kind and not left.kind else 2

    cdef inline int _indent(self, Path* path, int depth, bint is_blank) except -1:
        cdef Py_ssize_t start = self.out.size
        cdef int level, kind
        for level in range(depth):
            kind = box_at(self.layout, path.boxes[level]).kind
            if kind == QUOTE:
                append_literal(&self.out, b"> ")
            elif not self.markdown:
                append_literal(&self.out, b"  ")
            elif kind == DESCRIPTION:
                append_repeated(&self.out, c" ", self._description_indent(path, level))
            else:
                truncate(&self.scratch, 0)
                self._marker(path.boxes[level], &self.scratch)
                append_repeated(&self.out, c" ", self.scratch.size)
        while is_blank and self.out.size > start and last_byte(&self.out) == c" ":
            truncate(&self.out, self.out.size - 1)
        return 0

    cdef inline int _description_indent(self, Path* path, int level) except -1:
        """Two spaces, and one more inside another description. Four in a row would start a code block."""
        cdef int outer = 0
        cdef Box* box
        if box_at(self.layout, path.boxes[level]).is_flush:
            return 0
        for level in range(level - 1, -1, -1):
            box = box_at(self.layout, path.boxes[level])
            if box.kind != DESCRIPTION:
                break
            outer += not box.is_flush
        return max(0, 2 - outer)

    cdef int _marker(self, int box, Buffer* out) except -1:
        cdef Box* opened = box_at(self.layout, box)
        if opened.kind != ITEM:
            return append_literal(out, b"> " if opened.kind == QUOTE else b"  ")
        if not opened.numbering or self._needs_label(box):
            return append_literal(out, b"* ")
        self._numeral(box, out)
        return append_literal(out, b". ")

    cdef inline bint _needs_label(self, int box) except -1:
        cdef int numbering = box_at(self.layout, box).numbering
        return self.markdown and numbering != 0 and (numbering > DECIMAL or not 0 <= self._number(box) <= 999_999_999)

    cdef int _label(self, Path* path, int level, bint leads_prose) except -1:
        """Markdown numbers its lists only with up to nine digits, so any other numeral stands after a bullet."""
        self._numeral(path.boxes[level], &self.out)
        if is_digit(last_byte(&self.out)):  # It has no letter, and must not start another list.
            append_byte(&self.out, c"\\")
        if leads_prose:
            return append_literal(&self.out, b". ")
        append_literal(&self.out, b".\n")
        self._indent(path, level + 1, True)
        append_byte(&self.out, c"\n")
        return self._indent(path, level + 1, False)

    cdef int _numeral(self, int box, Buffer* out) except -1:
        cdef unsigned char room[LONGEST_NUMERAL]
        return append(out, numeral(self._number(box), box_at(self.layout, box).numbering, room))

    cdef int _number(self, int box) except? -1:
        cdef Box* item = box_at(self.layout, box)
        return item.number + (list_at(self.layout, item.list).length if item.counts_from_end else 0)


cdef inline int _find_path(Layout* layout, int box, Path* path) except -1:
    cdef int level
    cdef Box* found
    path.depth = 0
    while box and path.depth < DEEPEST_BOX:
        found = box_at(layout, box)
        path.boxes[path.depth] = box
        path.depth += not found.is_layout
        box = found.parent
    for level in range(path.depth // 2):
        box = path.depth - 1 - level
        path.boxes[level], path.boxes[box] = path.boxes[box], path.boxes[level]
    return 0
