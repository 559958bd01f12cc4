# `sections`: cuts the written text at the lines that start a heading, a definition or a post. Offsets count characters.
#
# A definition's term is a step in the path, below all headings. A post adds none, since its first line is mostly a name
# and a time. What follows a definition is a further section of the heading above it.

cdef enum:
    MOST_SECTIONS = 200_000  # Each is a Python object of about 400 bytes.
    LONGEST_HEADING = 300  # Characters. A longer one was left open, and its paths would repeat the page.
    # Every section repeats the headings above it. Real paths are shorter than the text.
    PATHS_PER_TEXT = 32
    TERM_LEVEL = 7
    DEEPEST_TERM = 10  # Lists that were left open would make each term a step below the last.

cdef struct Start:
    int offset  # In bytes.
    int run  # Its first text.
    int entry  # The number of the definition or post that starts here, or -1.
    bint is_heading


@cython.final
cdef class Trail:
    """The headings and terms that lead down to a section, with their levels, and its anchor."""

    cdef list path, levels
    cdef bytes anchor

    def __init__(self, list path, list levels, bytes anchor):
        self.path, self.levels, self.anchor = path, levels, anchor

    cdef Trail below(self, str name, int level, bytes anchor):
        cdef list levels = [higher for higher in self.levels if higher < level]
        return Trail([*self.path[:len(levels)], name], [*levels, level], anchor)


@cython.final
cdef class Sections:
    cdef Layout* layout
    cdef dict anchors  # Of headings, by the numbers of their nodes.
    cdef list entries
    cdef Stack bookmarks, starts
    cdef int last_heading, next_entry
    cdef list definition_ends  # Of those that have begun and not ended, in the layout's text.
    cdef Buffer scratch

    def __dealloc__(self):
        release(&self.bookmarks.memory)
        release(&self.starts.memory)
        release(&self.scratch)

    cdef int find_anchors(self, Outline* outline, Layout* layout) except -1:
        cdef Anchors anchors = Anchors()
        anchors.find(outline)
        self.anchors, self.entries = anchors.by_heading, find_entries(outline, anchors.shown)
        layout.bookmarks = set_bookmarks(&self.bookmarks, outline, self.entries)
        return 0

    cdef int start(self, Layout* layout) except -1:
        self.layout, self.definition_ends = layout, []
        restart(&self.starts, sizeof(Start))
        set_limit(&self.starts.memory, MOST_SECTIONS * sizeof(Start), b"over 200,000 headings, terms or posts")
        self.last_heading = self.next_entry = 0
        return place_entries(self.entries, &self.bookmarks)

    cdef int note_lines(self, int first, int end, Span written, Py_ssize_t earlier_size) except -1:
        """The runs from `first` to `end` are all after `earlier_size` bytes. An image alone starts nothing."""
        while first < end and not is_text(run_at(self.layout, first)):
            first += 1
        if first == end:
            return 0
        cdef Run* run = run_at(self.layout, first)
        cdef bint is_heading = run.place.leaf > self.last_heading and (
            box_at(self.layout, run.place.leaf).kind == HEADING and not table_at(self.layout, run.place.table).is_data)
        cdef bint follows_definition = False
        while self.definition_ends and self.definition_ends[-1] <= run.text.start:
            self.definition_ends.pop()
            follows_definition = True
        cdef int entry = self._entry_at(run.text.start)
        if is_heading or follows_definition or entry >= 0:
            line = _last_line(written) if is_heading else _first_line(written, earlier_size)
            (<Start*>push(&self.starts))[0] = Start(line, first, entry, is_heading)
        if is_heading:
            self.last_heading = run.place.leaf
        return 0

    cdef int _entry_at(self, int place) except -2:
        """The innermost whose first line in the text starts here, or -1. A definition needs its term."""
        cdef Entry entry
        cdef int found = -1
        while self.next_entry < len(self.entries) and (<Entry>self.entries[self.next_entry]).start <= place:
            entry = self.entries[self.next_entry]
            if place < entry.term_end:
                found = self.next_entry
            self.next_entry += 1
        entry = self.entries[found] if found >= 0 else None
        if entry is not None and entry.is_definition:
            self.definition_ends.append(entry.end)
        return found

    cdef list describe(self, Span written, Span text):
        """`text` is `written` less any blank space at its start."""
        cdef list sections = [], open_entries = []
        cdef Py_ssize_t start = 0, end, allowance = PATHS_PER_TEXT * (text.end - text.start + LONGEST_HEADING)
        cdef Trail trail = Trail([], [], None)
        cdef Start* following
        cdef Bytes stop
        for index in range(self.starts.count + 1):
            following = <Start*>at(&self.starts, index) if index < self.starts.count else NULL
            stop = max(written.start + following.offset, text.start) if following else text.end
            if stop > text.start:
                end = start + count_characters(span(text.start, stop))
                anchor = trail.anchor and trail.anchor.decode()
                sections.append({"path": trail.path.copy(), "anchor": anchor, "start": start, "end": end})
                start, text.start = end, stop
            if not following:
                return sections
            trail = self._trail_to(following, trail, open_entries)
            allowance -= sum(map(len, trail.path))
            if allowance < 0:
                raise PageTooLargeError(f"the page's section paths are over {PATHS_PER_TEXT} times as long as its text")

    cdef Trail _trail_to(self, Start* start, Trail trail, list open_entries):
        """`open_entries` has the end of each and the trail before it, since its own headings end with it."""
        cdef Run* run = run_at(self.layout, start.run)
        cdef Box* heading = box_at(self.layout, run.place.leaf)
        cdef Entry entry = self.entries[start.entry] if start.entry >= 0 else None
        while open_entries and open_entries[-1][0] <= run.text.start:
            trail = open_entries.pop()[1]
        anchor = entry and entry.anchor
        if entry is not None:
            open_entries.append((entry.end, trail))
        if start.is_heading:
            return trail.below(self._name_at(start.run, 1), heading.number, self.anchors.get(heading.list, anchor))
        if entry is None:
            return trail
        if entry.is_definition:
            level = min(TERM_LEVEL + len(open_entries) - 1, <int>DEEPEST_TERM)
            return trail.below(self._name_at(start.run, 0), level, anchor)
        return Trail(trail.path, trail.levels, anchor)

    cdef str _name_at(self, int first, int most_breaks):
        """Without markup. A heading goes up to its first paragraph, as in Markdown, and a term is its first line."""
        cdef Run* run
        cdef int index, leaf = run_at(self.layout, first).place.leaf
        reset(&self.scratch)
        for index in range(first, self.layout.runs.count):
            run = run_at(self.layout, index)
            if run.place.leaf != leaf or run.kind == VERBATIM or self.scratch.size > 4 * LONGEST_HEADING or (
                    index > first and run.breaks > most_breaks):
                break
            if run.gap or run.breaks:
                append_byte(&self.scratch, c" ")
            append(&self.scratch, text_of(self.layout, run))
        return " ".join((as_str(whole(&self.scratch)) or "").split())[:LONGEST_HEADING]


cdef Py_ssize_t _last_line(Span written) noexcept:
    while not is_empty(written) and written.end[-1] != c"\n":
        written.end -= 1
    return size_of(written)


cdef Py_ssize_t _first_line(Span written, Py_ssize_t earlier_size) noexcept:
    """Where the first line after so many bytes starts. In a quotation, a blank line has its ">"."""
    cdef Bytes line = written.start + earlier_size, p = line
    while p < written.end and p[0] in b" >\n" and earlier_size:
        p += 1
        line = p if p[-1] == c"\n" else line
    return line - written.start
