"""Adds text to the outline. All rules about blank space are here.

Spaces and line ends are never written when they are seen. They wait for the next word, so no line starts or ends
with them, and an element with no text leaves nothing behind.
"""

cimport cython

from htmlmill.text.core.buffer cimport (
    append, append_byte, append_character, keep_first, last_byte, part, push, release, top, truncate, whole,
)
from htmlmill.text.core.outline cimport (
    CODE, LINKED, OTHER_CODE, STRUCK, VERBATIM, WORDS, Extent, is_text, link_at, run_at, text_of,
)
from htmlmill.text.core.scan cimport (
    code_point, find_control, find_non_space, find_odd_space, is_blank, is_digit, is_empty, is_private, is_unseen,
    last_character, next_character, span, starts_with, trimmed,
)
from htmlmill.text.record.blanks cimport ZERO_WIDTH_SPACE, append_collapsed, icons_end

cdef enum:
    # A link is written again on each of its lines. One that was never closed must not multiply the output.
    MOST_LINES_OF_A_LINK = 8


@cython.final
cdef class Builder:
    def __init__(self, Outline outline):
        self.outline = outline
        self.splitting_marks = outline.read_marks | OTHER_CODE | (LINKED if outline.keeps_elements else 0)

    def __dealloc__(self):
        release(&self.kept_spaces)

    cdef void clear(self) noexcept:
        self.page = span(NULL, NULL)
        self.place = Place(0, 0, 0, 0, 0)
        self.marks = self.link = self.sealed = self.breaks = self.gap = self.line_element = self.line_has_text = 0
        self.joint = 0
        self.selected = True
        truncate(&self.kept_spaces, 0)

    cdef int flow(self, Span text) except -1:
        """Ordinary text, in which any stretch of blank space is one gap."""
        cdef bint padded = is_padded(self, text)
        cdef Bytes stop, p = self._skip_blanks(text.start, text)
        while p < text.end:
            stop = find_odd_space(p + 1, text.end, padded)
            stop -= stop[-1] == c" "
            self._add_words(span(p, stop))
            p = self._skip_blanks(stop, text)
        return 0

    cdef int flow_plain(self, Span text, Span words) except -1:
        """A shortcut for `flow`, where `has_plain_words` has found the words."""
        self.gap = c" " if words.start > text.start else self.gap
        self._add_words(words)
        self.gap = c" " * (words.end < text.end)
        return 0

    cdef int flow_lines(self, Span text, bint keeps_lines, bint keeps_spaces) except -1:
        """Text under `white-space: pre-line` or `pre-wrap`, and code, which old pages indent with no-break spaces."""
        cdef Bytes stop
        while not is_empty(text):
            stop = text.start + 1
            if keeps_lines and text.start[0] in b"\r\n":
                stop += text.start[0] == c"\r" and stop < text.end and stop[0] == c"\n"
                self.end_line()
            elif keeps_spaces and text.start[0] in b" \t":
                self._keep_space(text.start[0])
            elif self.breaks and self.kept_spaces.size and text.start[0] == c" ":
                self._keep_space(c" ")
            elif self.breaks and starts_with(text, b"\xc2\xa0"):
                stop += 1
                self._keep_space(c" ")
            else:
                while stop < text.end and text.start[0] > c" " and stop[0] > c" ":
                    stop += 1
                self.flow(span(text.start, stop))
            text.start = stop
        return 0

    cdef int copy(self, Span text) except -1:
        """Preformatted text. A whole listing is one run."""
        cdef Buffer* out = &self.outline.text
        cdef Run* run = self.last_run()
        cdef Bytes stop
        if not run or run.kind != VERBATIM or run.place.leaf != self.place.leaf:
            run = self._start_run(VERBATIM)
        elif self.breaks and last_byte(out) != c"\n":
            append_byte(out, c"\n")
        self.breaks = 0
        while not is_empty(text):
            stop = find_control(text.start, text.end)
            append(out, span(text.start, stop))
            text.start = stop + (stop < text.end)
            if stop < text.end and stop[0] == c"\r":
                text.start += text.start < text.end and text.start[0] == c"\n"
                append_byte(out, c"\n")
            elif stop < text.end and stop[0]:
                append_byte(out, c" ")
        run.text.end = out.size
        return 0

    cdef int end_listing(self) except -1:
        """Trim the blank lines around a listing. The first line keeps its indentation."""
        cdef Run* run = self.last_run()
        if not run or run.kind != VERBATIM or run.place.leaf != self.place.leaf:
            return 0
        cdef Span text = text_of(self.outline, run)
        cdef Span body = trimmed(text)
        while not is_empty(body) and is_blank(code_point(last_character(body), body.end)):
            body.end = last_character(body)
        if is_empty(body):
            return self.retract(Position(run.text.start, self.outline.runs.count - 1))
        while body.start > text.start and body.start[-1] != c"\n":
            body.start -= 1
        run.text = Extent(run.text.start + (body.start - text.start), run.text.start + (body.end - text.start))
        return 0

    cdef void end_line(self) noexcept:
        self.breaks = min(self.breaks + 1, 2)
        truncate(&self.kept_spaces, 0)

    cdef Run* add_piece(self, int kind, Span text) except NULL:
        """A run that never joins its neighbours: an image, a formula or a divider."""
        cdef Run* run = self._start_run(kind)
        append_collapsed(&self.outline.text, text)
        run.text.end = self.outline.text.size
        return run

    cdef inline Run* last_run(self) except? NULL:
        return <Run*>top(&self.outline.runs) if self.outline.runs.count else NULL

    cdef int retract(self, Position start) except -1:
        """Take back all since `start`, and wait again with the space that came before it."""
        cdef Run* run
        if start.runs < self.outline.runs.count:
            run = run_at(self.outline, start.runs)
            self.breaks, self.gap = max(self.breaks, run.breaks), run.gap or self.gap
        keep_first(&self.outline.runs, start.runs)
        run = self.last_run()
        if run and run.text.end > start.text:
            taken = part(&self.outline.text, start.text, run.text.end)
            if run.kind == WORDS and not is_empty(taken) and is_blank(code_point(taken.start, taken.end)):
                self.gap = c" "
            run.text.end = max(run.text.start, start.text)
        truncate(&self.outline.text, start.text)
        self.sealed = self.outline.runs.count
        return 0

    cdef int split_runs(self, int position) except -1:
        """Make a run start at a place shortly before the end of the text, and return it."""
        cdef int index, first = self.outline.runs.count
        cdef Run* run
        cdef Span text
        while first and is_text(run := run_at(self.outline, first - 1)) and run.text.start >= position:
            first -= 1
        if not (first and run.kind == WORDS and position < run.text.end):
            return first
        push(&self.outline.runs)
        for index in range(self.outline.runs.count - 1, first - 1, -1):
            run_at(self.outline, index)[0] = run_at(self.outline, index - 1)[0]
        run_at(self.outline, first - 1).text.end = position
        run = run_at(self.outline, first)
        run.text.start, run.breaks, run.gap = position, 0, 0
        text = text_of(self.outline, run)
        if is_blank(code_point(text.start, text.end)):
            run.gap = code_point(text.start, text.end)
            run.text.start += next_character(text.start, text.end) - text.start
        return first

    cdef int strike_since(self, int position) except -1:
        cdef int index, first = self.split_runs(position)
        for index in range(first, self.outline.runs.count):
            run_at(self.outline, index).marks |= STRUCK
        self.joint = c" "
        return 0

    cdef int _keep_space(self, unsigned char space) except -1:
        """Outside code, Markdown keeps only no-break spaces, and only indentation is worth them."""
        self.gap = c" "
        if not self.outline.markdown or self.marks & CODE:
            return append_byte(&self.kept_spaces, space)
        return append_character(&self.kept_spaces, 0xA0) if self.breaks else 0

    cdef int _part_numbers(self, Span words) except -1:
        """Keep 10<sup>2</sup> from reading 102, and <del>$10</del>$8 from reading $10$8."""
        cdef unsigned int first = code_point(words.start, words.end)
        if is_digit(last_byte(&self.outline.text)) and not (self.gap or self.breaks) and (
                is_digit(first) or first in (c"-", c"+", 0x2212, c"$", 0xA3, 0x20AC)):
            self.gap = self.joint
        self.joint = 0
        return 0

    cdef inline Bytes _skip_blanks(self, Bytes p, Span text) noexcept:
        """One special space between two words, such as a no-break space, is kept. Several blanks make a plain one."""
        cdef unsigned int code
        cdef bint is_special
        cdef Bytes end = text.end
        while p < end:
            if c" " < p[0] < 0x7F:
                break
            if 0 < p[0] <= c" ":
                self.gap = c" "
                p = find_non_space(p + 1, end)
                continue
            code = code_point(p, end)
            if is_unseen(code):
                pass
            elif is_private(code) and icons_end(p, text) > p:
                p = icons_end(p, text)
                self.gap = c" "
                continue
            elif not is_blank(code):
                break
            elif code == ZERO_WIDTH_SPACE:
                self.gap = self.gap or code
            else:
                is_special = code >= 0xA0 and code not in (0x2028, 0x2029)
                self.gap = code if is_special and self.gap in (0, ZERO_WIDTH_SPACE) else c" "
            p = next_character(p, end)
        return p

    cdef inline int _add_words(self, Span words) except -1:
        cdef Buffer* out = &self.outline.text
        cdef Run* run = self.last_run()
        if self.joint:
            self._part_numbers(words)
        if self.kept_spaces.size:
            if self.outline.markdown and not self.marks & CODE and self.kept_spaces.data[0] < 0x80:
                truncate(&self.kept_spaces, 0)  # They were kept in code, and outside it could start a code block.
            else:
                self.gap = 0
        if self.breaks or self.outline.runs.count <= self.sealed or not (
                run.kind == WORDS and not (run.marks ^ self.marks) & self.splitting_marks and run.link == self.link):
            run = self._start_run(WORDS)
        elif self.gap:
            append_character(out, self.gap)
            self.gap = 0
        append(out, whole(&self.kept_spaces))
        truncate(&self.kept_spaces, 0)
        append(out, words)
        run.place.element = self.line_element
        run.text.end = out.size
        return 0

    cdef inline Run* _start_run(self, int kind) except NULL:
        if self.link and self.breaks:
            link_at(self.outline, self.link).lines += 1
            if link_at(self.outline, self.link).lines > MOST_LINES_OF_A_LINK:
                self.link = 0
        cdef Run* run = <Run*>push(&self.outline.runs)
        run.text.start = run.text.end = self.outline.text.size
        run.place = self.place
        run.link = self.link
        run.gap = self.gap
        run.breaks = self.breaks
        run.marks = self.marks
        run.kind = kind
        run.label = 0
        self.line_has_text &= not self.breaks
        if is_text(run) and not self.line_has_text:
            self.line_has_text, self.line_element = True, self.place.element
        run.place.element = self.line_element
        self.breaks = self.gap = 0
        return run
