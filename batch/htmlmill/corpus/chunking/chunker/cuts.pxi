# Where a text is cut. Places count its characters.
#
# Filling each chunk to the brim would let one edit shift every cut after it. So among the equally good places that are
# within reach, the text that follows each decides. After an edit, the cuts soon fall where they fell before.

cdef extern from "Python.h":
    Py_ssize_t PyUnicode_FindChar(object text, Py_UCS4 wanted, Py_ssize_t start, Py_ssize_t end, int direction)
    bint PyUnicode_IS_ASCII(object text)
    int PyUnicode_KIND(object text)
    void* PyUnicode_DATA(object text)
    Py_UCS4 PyUnicode_READ(int kind, void* data, Py_ssize_t index)

cdef enum:
    DECIDING_CHARACTERS = 48

cdef enum LineEnd:
    PARAGRAPH  # A blank line follows.
    OWN_LINE  # The next line is not indented, as it would be if it went on with a list item or a listing.
    ANY_LINE

# A cut comes after a match.
cdef object SENTENCE = re.compile(
    r"""[.!?…؟।።။。！？](?:(?<=[。！？])["”’」』）]*+"""
    r"""|(?<!\b[A-Z0-9]\.)(?<!\b[A-Z][a-z]\.)["'”’»)\]]*+ ++(?![a-z]))"""
)
cdef object SPACE = re.compile(r"\s++")
cdef object PUNCTUATION = re.compile(r"[，、；：,;/&|)\]}་។]")


@cython.final
cdef class Cutter:
    """Cuts one text after another."""

    cdef Py_ssize_t most, short
    cdef str ignored
    cdef object limit
    # Of the text.
    cdef str text
    cdef void* characters
    cdef int character_size
    cdef Sections sections
    cdef object tokens, contexts
    cdef list repeats
    cdef Integers headings, repeat_starts
    cdef Integers last_resorts, forbidden  # Where the stretches start and end in which a cut is one of these.
    # Of the cut that is being sought.
    cdef Integers line_ends, places

    def __init__(self, limit, str ignored not None):
        self.limit, self.most, self.short, self.ignored = limit, limit.most, limit.short, ignored
        self.headings, self.repeat_starts, self.line_ends, self.places = Integers(), Integers(), Integers(), Integers()
        self.last_resorts, self.forbidden = Integers(), Integers()

    cdef int begin(self, str text, Sections sections, contexts, list blocks, bint may_show_blocks) except -1:
        self.text, self.characters, self.character_size = text, PyUnicode_DATA(text), PyUnicode_KIND(text)
        self.sections, self.contexts, self.repeats = sections, contexts, []
        self.tokens = TokenCounts(self.limit, text) if isinstance(self.limit, Tokens) else None
        cdef list spans = [], never_cut = []
        cdef Py_ssize_t index, start, end
        self.headings.clear()
        for index in range(sections.count):
            if sections.paths[index]:  # A heading stays with its text.
                start = sections.start(index)
                self.headings.add(start)
                spans.append((start + 1, self._past_blanks(self._line_end(start)) + 1))
        if self.ignored:  # Its matches decide no cut.
            spans += [(start - DECIDING_CHARACTERS, end) for start, end in matches(text, self.ignored)]
        if len(text) > self.short and (blocks or may_show_blocks):
            found = Blocks(text, blocks or [], may_show_blocks, self._is_worth_repeating)
            spans += [(start + 1, end) for start, end in found.best_whole if end - start <= SHORT_PART * self.short]
            never_cut, self.repeats = found.never_cut, found.repeats
        self.repeat_starts.clear()
        for repeat in self.repeats:
            self.repeat_starts.add(repeat.start)
        _set_edges(self.forbidden, never_cut)
        return _set_edges(self.last_resorts, spans)

    def _is_worth_repeating(self, text):
        return 2 * self.limit.size(text) <= self.most

    cdef list chunks(self):
        """The start and end of each, with what it needs before and after. Only blank space lies between them."""
        cdef list found = [], bounds = [0, *self.sections.sure_cuts(self.short), len(self.text)]
        cdef Py_ssize_t index, start, end, stop, last
        cdef str opening
        for index in range(len(bounds) - 1):
            start = bounds[index]
            end = self._trimmed(start, bounds[index + 1])
            while (start := self._up_to_the_text(start)) < end:
                opening = self._opening(start)
                stop = self._end_of_chunk(opening, start, end)
                if (last := self._trimmed(start, stop)) > start:
                    found.append((opening, start, last, self._closing(last)))
                start = stop
        return found

    cdef str _opening(self, Py_ssize_t start):
        """What a chunk that starts here needs before its text."""
        context = "" if self.contexts is None else self.contexts[self.sections.at(start)]
        if (repeat := self._repeat_around(start)) is None:
            return context
        indent = "" if self._at(start - 1) == "\n" else repeat.indent
        return context + repeat.opening + indent

    cdef inline str _closing(self, Py_ssize_t end):
        repeat = self._repeat_around(end - 1)
        return "" if repeat is None else repeat.closing

    cdef object _repeat_around(self, Py_ssize_t place):
        """What a chunk must repeat of the table or listing that this place is in, or None."""
        cdef Py_ssize_t index = self.repeat_starts.count_up_to(place) - 1
        return self.repeats[index] if index >= 0 and place < self.repeats[index].end else None

    cdef Py_ssize_t _end_of_chunk(self, str opening, Py_ssize_t start, Py_ssize_t end) except -1:
        cdef Py_ssize_t stop, last, room = self.most - (self.limit.size(opening) if opening else 0)
        cdef Py_ssize_t reach = min(start + room, end) if self.tokens is None else self.tokens.reach(start, end, room)
        while reach > start:
            stop = end if reach == end else self._best_cut(start, self._past_blanks(reach), end)
            last = self._trimmed(start, stop)
            # A fence needs room too, and less text can be more tokens.
            if last == start or self._holds(opening, start, last, self._closing(last)):
                return stop
            reach = last - 1
        raise UsageError(f"max_tokens: the character {self.text[start]!r} alone has more tokens than that")

    cdef inline bint _holds(self, str opening, Py_ssize_t start, Py_ssize_t end, str closing) except -1:
        if self.tokens is None:
            return len(opening) + end - start + len(closing) <= self.most
        return self.tokens.holds(opening, start, end, closing)

    cdef Py_ssize_t _best_cut(self, Py_ssize_t start, Py_ssize_t reach, Py_ssize_t end) except -1:
        cdef Py_ssize_t least = (reach - start) // SHORT_PART, place
        if self._find_best_places(start + max(least, 1), min(reach, end - least)):
            return self._drawn()
        for pattern in (SPACE, PUNCTUATION):  # A short chunk is better than a broken word.
            if self._find_matches(pattern, start + 1, reach) and self._keep_outside(self.forbidden):
                return self.places.get(self.places.count() - 1)
        for place in range(reach, start, -1):
            if category(self.text[place])[0] != "M" and "\u200d" not in self.text[place - 1:place + 1]:
                return place
        return reach

    cdef bint _find_best_places(self, Py_ssize_t first, Py_ssize_t last) except -1:
        """Finds those of the best kind that there is between two places.

        Like each `_find` and `_keep` here, it leaves them in `places`, and returns whether there are any.
        """
        if self._find_headings(first, last) and self._keep_free():
            return True
        self._note_line_ends(first, last)
        if self._find_lines(PARAGRAPH, last) and self._keep_free():
            return self._prefer_unindented()
        return (
            self._find_lines(OWN_LINE, last) and self._keep_free()
            or self._find_lines(ANY_LINE, last) and self._keep_free()
            or self._find_matches(SENTENCE, first, last) and self._keep_free()
            or self._find_lines(ANY_LINE, last) and self._keep_outside(self.forbidden)
            or self._find_matches(SPACE, first, last) and self._keep_free()
            or self._find_matches(SPACE, first, last) and self._keep_outside(self.forbidden))

    cdef Py_ssize_t _drawn(self) except -1:
        cdef Py_ssize_t index, best = 0
        cdef uint64_t lot, highest = 0
        for index in range(self.places.count() if self.places.count() > 1 else 0):
            lot = xxh3_64_intdigest(self._deciding_bytes(self.places.get(index)))
            if lot >= highest:
                best, highest = index, lot
        return self.places.get(best)

    cdef inline bytes _deciding_bytes(self, Py_ssize_t place):
        cdef const char* ascii
        if not PyUnicode_IS_ASCII(self.text):
            return self.text[place:place + DECIDING_CHARACTERS].encode()
        ascii = PyUnicode_AsUTF8AndSize(self.text, NULL)
        return ascii[place:min(place + <Py_ssize_t>DECIDING_CHARACTERS, len(self.text))]

    cdef bint _find_headings(self, Py_ssize_t first, Py_ssize_t last) except -1:
        cdef Py_ssize_t index
        self.places.clear()
        for index in range(self.headings.count_up_to(first - 1), self.headings.count_up_to(last)):
            self.places.add(self.headings.get(index))
        return self.places.count() > 0

    cdef int _note_line_ends(self, Py_ssize_t place, Py_ssize_t last) except -1:
        cdef Bytes bytes = <Bytes>self.characters
        self.line_ends.clear()
        while place < last:
            if self.character_size == 1:
                place = find_byte(bytes + place, bytes + last, c"\n") - bytes
            else:
                place = PyUnicode_FindChar(self.text, "\n", place, last, 1)
            if not 0 <= place < last:
                break
            self.line_ends.add(place)
            place += 1
        return 0

    cdef bint _find_lines(self, LineEnd kind, Py_ssize_t last) except -1:
        """Finds the starts of the lines that follow such ends."""
        cdef Py_ssize_t index, end, after, place = 0
        self.places.clear()
        for index in range(self.line_ends.count()):
            if (end := self.line_ends.get(index)) < place:
                continue
            place = end + 1
            if kind == ANY_LINE:
                while place <= last and self._at(place) == "\n":
                    place += 1
            elif self._announces(end):
                continue
            elif kind == OWN_LINE and (Py_UNICODE_ISSPACE(self._at(place)) or self._at(place) == ":"):
                continue
            elif kind == PARAGRAPH:
                after = place
                while after <= last and self._at(after) in " \t\r\n":
                    after += 1
                    place = after if self._at(after - 1) == "\n" else place
                if place == end + 1:
                    continue
            if place <= last:
                self.places.add(place)
        return self.places.count() > 0

    cdef inline bint _announces(self, Py_ssize_t end) noexcept:
        """Whether the line that ends here is empty, or leads to the next with a colon or by being bold."""
        if end >= 1 and self._at(end - 1) in "\n:：":
            return True
        return end >= 2 and self._at(end - 1) == "*" and self._at(end - 2) == "*"

    cdef bint _find_matches(self, pattern, Py_ssize_t first, Py_ssize_t last) except -1:
        cdef Py_ssize_t end
        self.places.clear()
        for match in pattern.finditer(self.text, first, last + 1):
            if (end := match.end()) <= last:
                self.places.add(end)
        return self.places.count() > 0

    cdef inline bint _keep_free(self) noexcept:
        return self._keep_outside(self.last_resorts) and self._keep_outside(self.forbidden)

    cdef bint _keep_outside(self, Integers edges) noexcept:
        cdef Py_ssize_t index, kept = 0
        for index in range(self.places.count()):
            self.places.put(kept, self.places.get(index))
            kept += edges.count_up_to(self.places.get(index)) % 2 == 0
        self.places.keep_first(kept)
        return kept > 0

    cdef bint _prefer_unindented(self) noexcept:
        cdef Py_ssize_t index, kept = 0
        for index in range(self.places.count()):
            if not Py_UNICODE_ISSPACE(self._at(self.places.get(index))):
                self.places.put(kept, self.places.get(index))
                kept += 1
        self.places.keep_first(kept or self.places.count())
        return True

    cdef inline Py_UCS4 _at(self, Py_ssize_t place) noexcept:
        """A NUL stands after the text's end."""
        return PyUnicode_READ(self.character_size, self.characters, place)

    cdef inline Py_ssize_t _line_end(self, Py_ssize_t place) except -1:
        cdef Py_ssize_t end = PyUnicode_FindChar(self.text, "\n", place, len(self.text), 1)
        return end if end >= 0 else len(self.text)

    cdef inline Py_ssize_t _past_blanks(self, Py_ssize_t place) except -1:
        while place < len(self.text) and Py_UNICODE_ISSPACE(self._at(place)):
            place += 1
        return place

    cdef inline Py_ssize_t _up_to_the_text(self, Py_ssize_t place) except -1:
        """Past blank space, but a line keeps its indentation."""
        cdef Py_ssize_t end = self._past_blanks(place), line_end = PyUnicode_FindChar(self.text, "\n", place, end, -1)
        if line_end >= 0:
            return line_end + 1
        return end if place and self._at(place - 1) != "\n" else place

    cdef inline Py_ssize_t _trimmed(self, Py_ssize_t start, Py_ssize_t end) except -1:
        while end > start and Py_UNICODE_ISSPACE(self._at(end - 1)):
            end -= 1
        return end


cdef int _set_edges(Integers edges, list spans) except -1:
    """Sets where the stretches start and end that the spans cover together."""
    cdef Py_ssize_t start, end, last
    edges.clear()
    spans.sort()
    for start, end in spans:
        if (last := edges.count() - 1) > 0 and start <= edges.get(last):
            edges.put(last, max(end, edges.get(last)))
        else:
            edges.add(start)
            edges.add(end)
    return 0
