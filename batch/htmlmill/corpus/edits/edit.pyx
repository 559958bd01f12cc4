"""One text's edit: the new text, and where the places of the old one are now. Places count characters."""

from cpython.unicode cimport PyUnicode_FindChar

from difflib import SequenceMatcher

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/buffers.pxi"

REMOVED_LINE = "\0"
"""A line that is only this goes, with the blank lines that it leaves over."""

cdef enum:
    MOST_LINES_ALIGNED = 20_000  # It can take time by their square.
    MOST_LINES_SKIPPED = 50


@cython.final
cdef class _Lines:
    """Where each line starts and ends."""

    cdef Buffer memory
    cdef Extent* at
    cdef int count

    def __init__(self, str text not None):
        cdef Py_ssize_t start = 0, end
        while start <= len(text):
            end = PyUnicode_FindChar(text, u"\n", start, len(text), 1)
            end = len(text) if end < 0 else end
            (<Extent*>extend(&self.memory, sizeof(Extent)))[0] = Extent(start, end)
            start, self.count = end + 1, self.count + 1
        self.at = <Extent*>self.memory.data

    def __dealloc__(self):
        release(&self.memory)

    cdef int number_at(self, Py_ssize_t place) noexcept:
        cdef int middle, low = 0, high = self.count
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self.at[middle].start <= place else (low, middle)
        return low


@cython.final
cdef class Edit:
    cdef readonly str text
    cdef str old, given
    cdef _Lines new_lines  # In `text`, for each line of the given text, and after `_align` of the old.
    cdef _Lines old_lines

    def __init__(self, str old not None, str new not None):
        self.old, self.given, self.text = old, new, new
        if "\0" in new:
            self._remove_lines()

    cdef int _remove_lines(self) except -1:
        cdef list kept = []
        cdef int number, length, size = 0, kept_from = 0
        cdef bint is_after_a_gap = False, is_after_text = False, is_removed, goes
        cdef Extent line
        self.new_lines = _Lines(self.given)
        for number in range(self.new_lines.count):
            line = self.new_lines.at[number]
            length = line.end - line.start
            is_removed = length == 1 and self.given[line.start] == u"\0"
            goes = is_removed or is_after_a_gap and not length and not is_after_text
            is_after_a_gap = is_removed or is_after_a_gap and not length
            self.new_lines.at[number] = Extent(size, size if goes else size + length)
            if goes:
                kept.append(self.given[kept_from:line.start])
                kept_from = line.end + 1
            else:
                size, is_after_text = size + length + 1, length > 0
        kept.append(self.given[kept_from:])
        self.text = "".join(kept).rstrip("\n") if is_after_a_gap else "".join(kept)
        return 0

    cdef bint _align(self) except -1:
        """Whether the old lines could be paired with the new."""
        cdef _Lines old_lines, moved
        cdef int number, following = len(self.text)
        if self.old_lines is not None:
            return True
        old_lines, self.new_lines = _Lines(self.old), self.new_lines or _Lines(self.given)
        if old_lines.count != self.new_lines.count:
            if old_lines.count > MOST_LINES_ALIGNED:
                return False
            partners, moved = dict(_pair_lines(self.old.split("\n"), self.given.split("\n"))), _Lines(self.old)
            for number in reversed(range(moved.count)):
                if number in partners:
                    moved.at[number] = self.new_lines.at[<int>partners[number]]
                else:
                    moved.at[number] = Extent(following, following)
                following = moved.at[number].start
            self.new_lines = moved
        self.old_lines = old_lines
        return True

    cdef Py_ssize_t _moved_start(self, Py_ssize_t place) except -1:
        cdef int number = self.old_lines.number_at(place)
        cdef Extent line = self.new_lines.at[number]
        return min(line.start + max(place - self.old_lines.at[number].start, 0), line.end, len(self.text))

    cdef Py_ssize_t _moved_end(self, Py_ssize_t place) except -1:
        """Counted from the end of its line."""
        cdef int number = self.old_lines.number_at(place)
        cdef Extent line = self.new_lines.at[number]
        return min(max(line.end - max(self.old_lines.at[number].end - place, 0), line.start), len(self.text))

    def moved_sections(self, list spans not None):
        """For each start and end, the new ones. They are equal for a section that has gone."""
        if not spans or not self._align():
            return [(0, 0)] * len(spans)
        starts = [self._moved_start(start) for start, _ in spans]
        return list(zip(starts, [*starts[1:], len(self.text)]))

    def moved_blocks(self, list spans not None):
        """The same for listings, tables and formulas."""
        cdef Py_ssize_t old_start, old_end, start, end, found, done = 0
        cdef Extent line
        cdef list moved = []
        if not spans or not self._align():
            return [(0, 0)] * len(spans)
        for old_start, old_end in spans:
            start, end, old = self._moved_start(old_start), self._moved_end(old_end), self.old[old_start:old_end]
            if "\n" not in old and self.text[start:end] != old:  # An edit beside it has shifted it within its line.
                line = self.new_lines.at[self.old_lines.number_at(old_start)]
                if (found := self.text.find(old, max(line.start, done), line.end)) >= 0:
                    start, end = found, found + len(old)
            while end > start and self.text[end - 1] == "\n":
                end -= 1
            if done <= start < end:
                done = end
                moved.append((start, end))
            else:
                moved.append((0, 0))
        return moved


def _pair_lines(list old, list new):
    """The numbers of the old lines that are still there, edited or not, and their new numbers."""
    old_numbers = [number for number, line in enumerate(old) if line.strip()]
    new_numbers = [number for number, line in enumerate(new) if line.strip()]
    old, new = [old[number] for number in old_numbers], [new[number] for number in new_numbers]
    for _, start, stop, new_start, new_stop in SequenceMatcher(None, old, new).get_opcodes():
        olds, news = old[start:stop], new[new_start:new_stop]
        pairs = _likest(olds, news) if len(olds) <= len(news) else [pair[::-1] for pair in _likest(news, olds)]
        for one, other in pairs:
            yield old_numbers[start + one], new_numbers[new_start + other]


def _likest(list fewer, list more):
    """Pairs each of the fewer lines, in order, with the one of the others that shares most of its words."""
    skipped = 0
    for index, line in enumerate(fewer):
        if spare := min(len(more) - len(fewer) - skipped, <int>MOST_LINES_SKIPPED):
            words, candidates = set(line.split()), more[index + skipped:][:spare + 1]
            shared = [len(words.intersection(candidate.split())) for candidate in candidates]
            skipped += shared.index(max(shared))
        yield index, index + skipped
