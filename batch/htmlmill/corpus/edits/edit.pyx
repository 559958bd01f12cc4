"""One text's edit: the new text, and where the places of the old one are now. Places count characters."""

cimport cython

from bisect import bisect_right
from difflib import SequenceMatcher

REMOVED_LINE = "\0"
"""A line that is only this goes, with the blank lines that it leaves over."""

cdef enum:
    MOST_LINES_ALIGNED = 20_000  # It can take time by their square.
    MOST_LINES_SKIPPED = 50


@cython.final
cdef class Edit:
    cdef readonly str text
    cdef str old, given
    cdef list new_starts, new_lengths  # In `text`, for each line of the given text, and after `_align` of the old.
    cdef list old_starts

    def __init__(self, str old not None, str new not None):
        self.old, self.given, self.text = old, new, new
        if "\0" in new:
            self._remove_lines()

    cdef int _remove_lines(self) except -1:
        cdef list kept = []
        cdef Py_ssize_t size = 0
        cdef bint is_after_a_gap = False, is_after_text = False, is_removed, goes
        cdef str line
        self.new_starts, self.new_lengths = [], []
        for line in self.given.split("\n"):
            is_removed = len(line) == 1 and line[0] == "\0"
            goes = is_removed or is_after_a_gap and not len(line) and not is_after_text
            is_after_a_gap = is_removed or is_after_a_gap and not len(line)
            self.new_starts.append(size)
            self.new_lengths.append(0 if goes else len(line))
            if not goes:
                kept.append(line)
                size, is_after_text = size + len(line) + 1, len(line) > 0
        self.text = "\n".join(kept).rstrip("\n") if is_after_a_gap else "\n".join(kept)
        return 0

    cdef bint _align(self) except -1:
        """Whether the old lines could be paired with the new."""
        cdef Py_ssize_t number, count
        if self.old_starts is not None:
            return True
        if self.new_starts is None:
            edges = _line_starts(self.given)
            self.new_starts = edges[:-1]
            self.new_lengths = [edges[number + 1] - edges[number] - 1 for number in range(len(edges) - 1)]
        old_starts = _line_starts(self.old)
        if (count := len(old_starts) - 1) != len(self.new_starts):
            if count > MOST_LINES_ALIGNED:
                return False
            partners = dict(_pair_lines(self.old.split("\n"), self.given.split("\n")))
            starts, lengths = [len(self.text)] * (count + 1), [0] * count
            for number in reversed(range(count)):
                starts[number] = self.new_starts[partners[number]] if number in partners else starts[number + 1]
                lengths[number] = self.new_lengths[partners[number]] if number in partners else 0
            self.new_starts, self.new_lengths = starts[:-1], lengths
        self.old_starts = old_starts
        return True

    cdef Py_ssize_t _line_of(self, Py_ssize_t place) except -1:
        return min(max(bisect_right(self.old_starts, place) - 1, 0), len(self.new_starts) - 1)

    cdef Py_ssize_t _moved_start(self, Py_ssize_t place) except -1:
        cdef Py_ssize_t line = self._line_of(place), before = max(place - self.old_starts[line], 0)
        return min(self.new_starts[line] + min(before, self.new_lengths[line]), len(self.text))

    cdef Py_ssize_t _moved_end(self, Py_ssize_t place) except -1:
        """Counted from the end of its line."""
        cdef Py_ssize_t line = self._line_of(place), after = max(self.old_starts[line + 1] - 1 - place, 0)
        return min(self.new_starts[line] + max(self.new_lengths[line] - after, 0), len(self.text))

    def moved_sections(self, list spans not None):
        """For each start and end, the new ones. They are equal for a section that has gone."""
        if not spans or not self._align():
            return [(0, 0)] * len(spans)
        starts = [self._moved_start(start) for start, _ in spans]
        return list(zip(starts, [*starts[1:], len(self.text)]))

    def moved_blocks(self, list spans not None):
        """The same for listings, tables and formulas."""
        cdef Py_ssize_t old_start, old_end, start, end, line, found, done = 0
        cdef list moved = []
        if not spans or not self._align():
            return [(0, 0)] * len(spans)
        for old_start, old_end in spans:
            start, end, old = self._moved_start(old_start), self._moved_end(old_end), self.old[old_start:old_end]
            if "\n" not in old and self.text[start:end] != old:  # An edit beside it has shifted it within its line.
                line = self._line_of(old_start)
                line_start = self.new_starts[line]
                if (found := self.text.find(old, max(line_start, done), line_start + self.new_lengths[line])) >= 0:
                    start, end = found, found + len(old)
            while end > start and self.text[end - 1] == "\n":
                end -= 1
            if done <= start < end:
                done = end
                moved.append((start, end))
            else:
                moved.append((0, 0))
        return moved


cdef list _line_starts(str text):
    """With where a line after the last would start."""
    cdef list starts = [0]
    cdef Py_ssize_t start = 0
    while start := text.find("\n", start) + 1:
        starts.append(start)
    starts.append(len(text) + 1)
    return starts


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
