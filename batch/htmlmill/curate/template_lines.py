"""Which of the lines that its site repeats a page can do without.

A manual repeats its labels, its options and its imports on many pages, and each page needs them. So lines are judged
in runs, by their shape and by what stands around them. In doubt they stay.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, groupby
from math import inf
from typing import NamedTuple

from htmlmill.rows.derived import word_counts

MAX_LINE = 2000
"""A longer line is a page's own."""
_NAME_WORDS = 2
_LABEL_WORDS = 8
_PRICE_WORDS = 5
_SENTENCE_WORDS = 3
_MENU_LINES = 6
_PARAGRAPH_WORDS = 20
_FEWEST_OWN_WORDS = 10
_LETTERS_OF_A_WORD = 3  # In scripts without spaces, where each letter is counted as one.
_MAX_PROSE_WORDS = 300  # More is a text that several pages have as their own, as the versions of a document do.

_INDENTS = (" ", ":")  # Markdown starts a definition with a colon.
_SENTENCE_END = re.compile(r"""[.!?。！？؟।][\]*_"'”’»)」]*\s*$""")
_QUESTION_END = re.compile(r"[?？؟][*_]*\s*$")
_COLON = re.compile(r"[:：][*_]*\s*$")
_FIELD = re.compile(r"\w[*_]*(?::[*_]*\s|：)")
_ITEM = re.compile(r"\s*(?:[*-]|\d+\.) ")
_ROW = re.compile(r"\||.*\t")
_FENCE = re.compile(r"[ >]*(```+)")
_MARKDOWN_HEADING = re.compile(r"#+(?= )")
_PRICE = re.compile(
    r"(?:[$€£¥₹₽₩]|\b[A-Z]{3}\b)\s?\d+(?:[.,]\d\d\b)|[$€£¥₹₽₩]\s?\d|\d\s?(?:[$€£₽円元]|(?:EUR|USD|CHF|kr|zł|Kč)\b)"
)
# Plain text does not mark its listings.
_CODE = re.compile(
    r"[{}]\s*$|\S;\s*$|\w\([^()]*\):?\s*$|\w ?[:+]?= ?\S|\s--?[a-z]|^\s*(?:#[!a-z]|[$%] |>>> |//|/\*|<[a-z/?!][^@]*$)"
    r"|^\s*(?:SELECT|INSERT|UPDATE|CREATE|FROM|RUN|GET|POST) .*[a-z*]"
    r"|^\s*(?:Get|Set|New|Add|Remove|Install|Update|Import|Export|Connect|Enable|Start|Stop|Invoke)-[A-Z]\w{3}"
)
_COMMAND = re.compile(r"\s*`.*`\s*$|\s*[a-z.][!-~]*(?: +[!-~]+){0,4}(?<![a-z][.!?,])\s*$")


class _Shape(NamedTuple):
    """What a line looks like."""

    words: int
    first: str
    depth: int
    """Of a heading in Markdown."""
    is_sentence: bool
    is_closed: bool
    """It ends as no heading does."""
    is_open: bool
    """It is long, and breaks off in a sentence."""
    is_item: bool
    is_label: bool
    is_field: bool
    """A label with its value."""
    is_datum: bool
    """A table's row or a price."""
    is_code: bool
    is_command: bool


@lru_cache(maxsize=4096)
def _shape_of(line: str) -> _Shape:
    words, end = word_counts([line.encode()])[0] or 0, line.rstrip()[-1:]
    is_long = words > _LABEL_WORDS
    is_sentence = words >= _SENTENCE_WORDS if _SENTENCE_END.search(line) else is_long and not line[0].islower()
    return _Shape(
        words,
        first=line[0] if end else "",
        depth=len(match[0]) if (match := _MARKDOWN_HEADING.match(line)) else 0,
        is_sentence=is_sentence,
        is_closed=end in (".", "!", "。", "！"),
        is_open=is_long and (end.isalnum() or end == ","),
        is_item=bool(_ITEM.match(line)),
        is_label=bool(_COLON.search(line)),
        is_field=not is_long and not is_sentence and bool(_FIELD.search(line)),
        is_datum=bool(_ROW.match(line) or (words <= _PRICE_WORDS and _PRICE.search(line))),
        is_code=bool(_CODE.search(line)) and (not is_sentence or line[0] in " #/$" or end in ";{}"),
        is_command=bool(_COMMAND.match(line)),
    )


def needless_lines(lines: list[str], repeated: set[int], headings: dict[int, int]) -> set[int]:
    """Lines go by their numbers. `headings` has the depths of those that are known to be headings."""
    page, needless, listed = _Page(lines, headings), set[int](), set(_fenced(lines))
    repeated = {it for it in repeated if it not in listed and not page.is_data(it)}
    ornaments = {it for it in repeated if not page[it].words}
    filled = [at for at, line in enumerate(lines) if line.strip() and at not in ornaments]
    runs = [list(run) for _, run in groupby(filled, repeated.__contains__)]
    for index, run in enumerate(runs):
        before, after = runs[index - 1][-1] if index else None, runs[index + 1][0] if run is not runs[-1] else None
        if run[0] in repeated and (going := page.needless(run, before, after)):
            first, last = going[0], going[-1]
            if going == run and None in (before, after):  # The rule that sets it off goes with it.
                first, last = before or 0, after or len(lines)
            needless.update(repeated.intersection(range(first, last + 1)))
    left = [at for at in filled if at not in needless]
    if any(page[at].is_sentence for at in needless) and page.says_little(left):
        return set()  # The other pages may be quoting this one.
    return needless if any(page[at].words for at in left) else set()


def _fenced(lines: list[str]) -> Iterator[int]:
    fence = ""
    for number, line in enumerate(lines):
        found = match[1] if "```" in line and (match := _FENCE.match(line)) else ""
        if fence or found:
            yield number
            fence = "" if fence and len(found) >= len(fence) else fence or found


class _Page(dict[int, _Shape]):
    """The shapes of its lines, as far as they have been asked for. Blank ones lie beyond its ends."""

    def __init__(self, lines: list[str], headings: dict[int, int]) -> None:
        self._lines, self._headings = lines, headings

    def __missing__(self, at: int) -> _Shape:
        line = self._lines[at] if 0 <= at < len(self._lines) else ""
        self[at] = _shape_of(line if len(line) <= MAX_LINE else line[: MAX_LINE // 2] + line[-MAX_LINE // 2 :])
        return self[at]

    def is_data(self, at: int) -> bool:
        above, line, below = self[at - 1], self[at], self[at + 1]
        return (
            line.is_datum or (line.is_command and not above.is_open) or above.is_code or line.is_code or below.is_code
        )

    def says_little(self, numbers: list[int]) -> bool:
        """Whether these lines are little more than headings."""
        sizes = (
            min(self[it].words, len(self._lines[it]) / _LETTERS_OF_A_WORD) for it in numbers if not self._depth(it)
        )
        return all(total < _FEWEST_OWN_WORDS for total in accumulate(sizes))

    def needless(self, run: list[int], before: int | None, after: int | None) -> list[int]:
        """Of a run of repeated lines. `before` and `after` are the page's own lines around it, if there are any."""
        start, stop = 0, len(run)
        if before is not None:
            start = 2 * (len(run) > 1 and self._is_heading_and_value(*run[:2]))
            start = start or int(self._is_answer(before, run, after))
            while start < stop and self._goes_on(run[start - 1] if start else before, run[start]):
                start += 1
        if after is not None and start < stop and (self._leads_to(run[-1], after) or self._may_head(run[-1], after)):
            stop -= 1
            while start < stop and self._leads_to(run[stop - 1], run[stop]):
                stop -= 1
        sizes = [self[it].words for it in run[start:stop]]
        if sum(it for it in sizes if it >= _PARAGRAPH_WORDS) > _MAX_PROSE_WORDS:
            return []
        run = run[start:stop]
        # A word or two above the title say which part of the site this is.
        is_at_an_edge = after is None or (before is None and (len(run) > 1 or sum(sizes) > _NAME_WORDS))
        return run if is_at_an_edge or len(run) >= _MENU_LINES or any(self[it].is_sentence for it in run) else []

    def _is_answer(self, above: int, run: list[int], after: int | None) -> bool:
        """Whether a run starts with what the page's own question asks for, or is all that its own heading has."""
        if self._depth(run[0]):
            return False
        if self[above].words < _PARAGRAPH_WORDS and _QUESTION_END.search(self._lines[above]):
            return True
        depth = self._depth(above)
        return bool(depth) and (after is None or any(0 < self._depth(it) <= depth for it in (*run, after)))

    def _goes_on(self, above: int, at: int) -> bool:
        """Whether a line belongs with the one above it, which stays."""
        first, line = self[above], self[at]
        if first.is_label or line.first in _INDENTS or self._names_a_value(at):
            return True
        is_next_item = line.is_item and (first.is_item or first.first == " ")
        return at == above + 1 and (is_next_item or line.first.islower())

    def _leads_to(self, at: int, below: int) -> bool:
        """Whether a line belongs with the one below it, which stays."""
        line, following = self[at], self[below]
        if following.first in _INDENTS or self._names_a_value(at):
            return True
        if line.is_item or line.first == " ":
            return below == at + 1 and following.is_item
        return (below == at + 1 and following.first.islower()) or 0 < self._depth(at) < (self._depth(below) or inf)

    def _may_head(self, at: int, below: int) -> bool:
        """By its shape alone, since not every heading is marked as one."""
        line = self[at]
        if self._depth(below) or line.is_item or line.first == " " or line.is_closed or line.words > _LABEL_WORDS:
            return False
        is_next_to_a_value = below == at + 1 and not line.first.islower() and not self._names_a_value(below)
        return not self[at - 1].first or is_next_to_a_value

    def _is_heading_and_value(self, at: int, below: int) -> bool:
        is_alone = below > at + 1 and not self[below + 1].first
        is_short = self[at].words <= _NAME_WORDS and self[below].words <= _LABEL_WORDS
        return is_alone and is_short and not self[below].is_sentence and "©" not in self._lines[below]

    def _names_a_value(self, at: int) -> bool:
        line = self[at]
        is_term = self[at + 1].first in _INDENTS and not line.is_item
        return line.is_label or line.is_field or is_term

    def _depth(self, at: int) -> int:
        return self[at].depth or self._headings.get(at, 0)
