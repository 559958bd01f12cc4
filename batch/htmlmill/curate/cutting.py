"""Where a text is cut into chunks.

Filling each chunk to the brim would let one edit shift every cut after it. So among the equally good places that are
within reach, the text that follows each decides. After an edit, the cuts soon fall where they fell before.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import category

from xxhash import xxh3_64_intdigest

from htmlmill.curate.limits import SHORT_PART, Limit
from htmlmill.errors import UsageError

Span = tuple[int, int]

_DECIDING_CHARACTERS = 48
_LINE = re.compile(r"\n++")
_LINE_END = r"\n(?<![\n:：]\n)(?<!\*\*\n)"  # A colon, or a line in bold, announces what follows.
# The best kind first. A cut comes after a match. An indented line goes on with a list item or a listing.
_PARAGRAPH = re.compile(rf"{_LINE_END}(?:[ \t\r]*\n)++")
_BREAKS = (
    re.compile(rf"{_LINE_END}(?=[^\s:])"),
    _LINE,
    re.compile(
        r"""[.!?…؟।።။。！？](?:(?<=[。！？])["”’」』）]*+"""
        r"""|(?<!\b[A-Z0-9]\.)(?<!\b[A-Z][a-z]\.)["'”’»)\]]*+ ++(?![a-z]))"""
    ),
)
_SPACE = re.compile(r"\s++")
_PUNCTUATION = re.compile(r"[，、；：,;/&|)\]}་។]")
_BLANKS = re.compile(r"\s*")
_UP_TO_THE_TEXT = re.compile(r"\s*\n|(?<=[^\n])\s+|")  # A line keeps its indentation.
_HEADING = re.compile(r".*\s*")
_FENCE = re.compile(r"^ *(```+).*\n", re.MULTILINE)


class Section(NamedTuple):
    start: int
    path: list[str]
    anchor: str | None


def cut(text: str, sections: Sequence[Section], limit: Limit, ignored: Iterable[Span] = ()) -> Iterator[Span]:
    """The first section starts at 0. Only blank space lies between the chunks, and `ignored` spans decide no cut."""
    cutter = _Cutter(text, sections, limit, ignored)
    for start, end in pairwise([0, *_sure_cuts(sections, len(text), limit.short), len(text)]):
        end = _trimmed(text, start, end)
        while (start := _past(_UP_TO_THE_TEXT, text, start)) < end:
            stop = cutter.end_of_chunk(start, end)
            if (last := _trimmed(text, start, stop)) > start:
                yield start, last
            start = stop


def _sure_cuts(sections: Sequence[Section], size: int, short: int) -> list[int]:
    """Each long section starts a chunk, with the short ones above it. Other short ones join the section before them,
    unless together they are long.
    """
    starts, cuts, after_the_last = [*(it.start for it in sections), size], list[int](), 0
    for index in range(len(sections)):
        if starts[index + 1] - starts[index] < short:
            continue
        first = index
        while first > after_the_last and len(sections[first - 1].path) < len(sections[first].path):
            first -= 1
        if starts[first] - starts[after_the_last] >= short:
            cuts += starts[after_the_last], starts[first]
        elif after_the_last:
            cuts.append(starts[first])
        after_the_last = index + 1
    return cuts + [starts[after_the_last]] * (size - starts[after_the_last] >= short)


class _Cutter:
    def __init__(self, text: str, sections: Sequence[Section], limit: Limit, ignored: Iterable[Span]) -> None:
        self._text, self._limit = text, limit
        self._headings = [it.start for it in sections if it.path]
        # A heading stays with its text, and a listing stays whole if it can.
        spans = [(start + 1, _past(_HEADING, text, start) + 1) for start in self._headings]
        spans += [(start - _DECIDING_CHARACTERS, end) for start, end in ignored]
        spans += [(start + 1, end) for start, end in _listings(text) if end - start <= SHORT_PART * limit.short]
        self._edges: list[int] = []
        """Where the stretches start and end in which a cut is the last resort."""
        for start, end in sorted(spans):
            if self._edges and start <= self._edges[-1]:
                self._edges[-1] = max(end, self._edges[-1])
            else:
                self._edges += start, end

    def end_of_chunk(self, start: int, end: int) -> int:
        text, reach = self._text, self._limit.reach(self._text, start, end)
        while reach > start:
            stop = end if reach == end else self._best_cut(start, _past(_BLANKS, text, reach), end)
            # Less text can be more tokens.
            if (last := _trimmed(text, start, stop)) == start or self._limit.holds(text[start:last]):
                return stop
            reach = last - 1
        raise UsageError(f"max_tokens: the character {text[start]!r} alone has more tokens than that")

    def _best_cut(self, start: int, reach: int, end: int) -> int:
        text, least = self._text, (reach - start) // SHORT_PART
        for places in self._choices(start + max(least, 1), min(reach, end - least)):
            if places:
                return max(
                    places, key=lambda it: (xxh3_64_intdigest(text[it : it + _DECIDING_CHARACTERS].encode()), it)
                )
        for pattern in (_SPACE, _PUNCTUATION):  # A short chunk is better than a broken word.
            if places := self._places(pattern, start + 1, reach):
                return places[-1]
        whole = (
            it
            for it in range(reach, start, -1)
            if category(text[it])[0] != "M" and "\u200d" not in text[it - 1 : it + 1]
        )
        return next(whole, reach)

    def _choices(self, first: int, last: int) -> Iterator[list[int]]:
        """The places of each kind, the best kind first."""
        yield self._free(self._headings[bisect_left(self._headings, first) : bisect_right(self._headings, last)])
        paragraphs = self._free(self._places(_PARAGRAPH, first, last))
        yield from ([it for it in paragraphs if not self._text[it].isspace()], paragraphs)
        for pattern in _BREAKS:
            yield self._free(self._places(pattern, first, last))
        yield self._places(_LINE, first, last)
        yield self._free(spaces := self._places(_SPACE, first, last))
        yield spaces

    def _places(self, pattern: re.Pattern[str], first: int, last: int) -> list[int]:
        return [end for it in pattern.finditer(self._text, first, last + 1) if (end := it.end()) <= last]

    def _free(self, places: list[int]) -> list[int]:
        return [it for it in places if not bisect_right(self._edges, it) % 2] if self._edges else places


def _listings(text: str) -> Iterator[Span]:
    """Those that Markdown has fenced."""
    opening = None
    for fence in _FENCE.finditer(f"{text}\n") if "```" in text else ():
        if not opening:
            opening = fence
        elif len(fence[1]) >= len(opening[1]):
            yield opening.start(), fence.end() - 1
            opening = None


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    return match.end() if (match := pattern.match(text, position)) else position


def _trimmed(text: str, start: int, end: int) -> int:
    while end > start and text[end - 1].isspace():
        end -= 1
    return end
