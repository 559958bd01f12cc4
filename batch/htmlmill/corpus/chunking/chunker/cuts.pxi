# Where a text is cut. Places count its characters.
#
# Filling each chunk to the brim would let one edit shift every cut after it. So among the equally good places that are
# within reach, the text that follows each decides. After an edit, the cuts soon fall where they fell before.

cdef extern from "Python.h":
    Py_ssize_t PyUnicode_FindChar(object text, Py_UCS4 wanted, Py_ssize_t start, Py_ssize_t end, int direction)
    bint PyUnicode_IS_ASCII(object text)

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
    cdef str text
    cdef Sections sections
    cdef Py_ssize_t most, short
    cdef object limit, tokens, contexts
    cdef list headings, repeats, repeat_starts
    cdef list last_resorts, forbidden  # Where the stretches start and end in which a cut is one of these.

    def __init__(self, str text not None, Sections sections not None, Chunker settings not None, list blocks,
                 bint may_show_blocks):
        self.text, self.sections, self.limit = text, sections, settings.limit
        self.most, self.short = settings.most, settings.short
        self.tokens = TokenCounts(self.limit, text) if isinstance(self.limit, Tokens) else None
        self.headings = [start for start, path in zip(sections.starts, sections.paths) if path]
        ignored = matches(text, settings.ignored) if settings.ignored else ()  # These spans decide no cut.
        # A heading stays with its text, and a listing stays whole if it can.
        spans = [(start + 1, self._past_blanks(self._line_end(start)) + 1) for start in self.headings]
        spans += [(start - DECIDING_CHARACTERS, end) for start, end in ignored]
        self.forbidden = []
        if len(text) > self.short and (blocks or may_show_blocks):
            found = Blocks(text, blocks or [], may_show_blocks, self._is_worth_repeating)
            longest = SHORT_PART * self.short
            spans += [(start + 1, end) for start, end in found.best_whole if end - start <= longest]
            self.forbidden = _edges_of(found.never_cut)
            self.repeats = found.repeats
            self.repeat_starts = [repeat.start for repeat in self.repeats]
        self.last_resorts = _edges_of(spans)

    def _is_worth_repeating(self, text):
        return 2 * self.limit.size(text) <= self.most

    cdef list chunks(self):
        """The start and end of each, with what it needs before and after. Only blank space lies between them."""
        cdef list found = [], bounds = [0, *self.sections.sure_cuts(self.short), len(self.text)]
        cdef Py_ssize_t index, start, end, stop, last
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
        indent = "" if self.text[start - 1] == "\n" else repeat.indent
        return context + repeat.opening + indent

    cdef inline str _closing(self, Py_ssize_t end):
        repeat = self._repeat_around(end - 1)
        return "" if repeat is None else repeat.closing

    cdef object _repeat_around(self, Py_ssize_t place):
        """What a chunk must repeat of the table or listing that this place is in, or None."""
        cdef Py_ssize_t index = bisect_right(self.repeat_starts, place) - 1 if self.repeats else -1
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
        cdef Py_ssize_t least = (reach - start) // <Py_ssize_t>SHORT_PART, place
        if places := self._best_places(start + max(least, 1), min(reach, end - least)):
            return self._drawn(places)
        for pattern in (SPACE, PUNCTUATION):  # A short chunk is better than a broken word.
            if places := _outside(self._matches(pattern, start + 1, reach), self.forbidden):
                return places[-1]
        for place in range(reach, start, -1):
            if category(self.text[place])[0] != "M" and "\u200d" not in self.text[place - 1:place + 1]:
                return place
        return reach

    cdef list _best_places(self, Py_ssize_t first, Py_ssize_t last):
        """Those of the best kind that there is between two places."""
        cdef list headings = self.headings
        if headings and (places := self._free(headings[bisect_left(headings, first):bisect_right(headings, last)])):
            return places
        if places := self._free(self._line_ends(PARAGRAPH, first, last)):
            return [place for place in places if not Py_UNICODE_ISSPACE(self.text[<Py_ssize_t>place])] or places
        return (
            self._free(self._line_ends(OWN_LINE, first, last))
            or self._free(lines := self._line_ends(ANY_LINE, first, last))
            or self._free(self._matches(SENTENCE, first, last))
            or _outside(lines, self.forbidden)
            or self._free(spaces := self._matches(SPACE, first, last))
            or _outside(spaces, self.forbidden))

    cdef Py_ssize_t _drawn(self, list places) except -1:
        cdef Py_ssize_t place, best = places[0]
        cdef uint64_t lot, highest = 0
        for place in places if len(places) > 1 else ():
            lot = xxh3_64_intdigest(self._deciding_bytes(place))
            if lot >= highest:
                best, highest = place, lot
        return best

    cdef inline bytes _deciding_bytes(self, Py_ssize_t place):
        cdef const char* ascii
        if not PyUnicode_IS_ASCII(self.text):
            return self.text[place:place + DECIDING_CHARACTERS].encode()
        ascii = PyUnicode_AsUTF8AndSize(self.text, NULL)
        return ascii[place:min(place + <Py_ssize_t>DECIDING_CHARACTERS, len(self.text))]

    cdef list _line_ends(self, LineEnd kind, Py_ssize_t first, Py_ssize_t last):
        """The starts of the lines that follow such ends."""
        cdef str text = self.text
        cdef list places = []
        cdef Py_ssize_t end, after, place = first
        while place < last and (end := PyUnicode_FindChar(text, "\n", place, last, 1)) >= 0:
            place = end + 1
            if kind == ANY_LINE:
                while place <= last and text[place] == "\n":
                    place += 1
            elif self._announces(end):
                continue
            elif kind == OWN_LINE and (Py_UNICODE_ISSPACE(text[place]) or text[place] == ":"):
                continue
            elif kind == PARAGRAPH:
                after = place
                while after <= last and text[after] in " \t\r\n":
                    after += 1
                    place = after if text[after - 1] == "\n" else place
                if place == end + 1:
                    continue
            if place <= last:
                places.append(place)
        return places

    cdef inline bint _announces(self, Py_ssize_t end) except -1:
        """Whether the line that ends here is empty, or leads to the next with a colon or by being bold."""
        if end >= 1 and self.text[end - 1] in "\n:：":
            return True
        return end >= 2 and self.text[end - 1] == self.text[end - 2] == "*"

    cdef list _matches(self, pattern, Py_ssize_t first, Py_ssize_t last):
        return [end for match in pattern.finditer(self.text, first, last + 1) if (end := match.end()) <= last]

    cdef inline list _free(self, list places):
        return _outside(_outside(places, self.last_resorts), self.forbidden)

    cdef inline Py_ssize_t _line_end(self, Py_ssize_t place) except -1:
        cdef Py_ssize_t end = PyUnicode_FindChar(self.text, "\n", place, len(self.text), 1)
        return end if end >= 0 else len(self.text)

    cdef inline Py_ssize_t _past_blanks(self, Py_ssize_t place) except -1:
        while place < len(self.text) and Py_UNICODE_ISSPACE(self.text[place]):
            place += 1
        return place

    cdef inline Py_ssize_t _up_to_the_text(self, Py_ssize_t place) except -1:
        """Past blank space, but a line keeps its indentation."""
        cdef Py_ssize_t end = self._past_blanks(place), line_end = PyUnicode_FindChar(self.text, "\n", place, end, -1)
        if line_end >= 0:
            return line_end + 1
        return end if place and self.text[place - 1] != "\n" else place

    cdef inline Py_ssize_t _trimmed(self, Py_ssize_t start, Py_ssize_t end) except -1:
        while end > start and Py_UNICODE_ISSPACE(self.text[end - 1]):
            end -= 1
        return end


cdef list _edges_of(list spans):
    """Where the stretches start and end that the spans cover together."""
    cdef list edges = []
    for start, end in sorted(spans):
        if edges and start <= edges[-1]:
            edges[-1] = max(end, edges[-1])
        else:
            edges += start, end
    return edges


cdef inline list _outside(list places, list edges):
    return [place for place in places if not bisect_right(edges, place) % 2] if edges else places
