"""Which of the lines that its site repeats a page can do without.

A manual repeats its labels, its options and its imports on many pages, and each page needs them. So lines are judged
in runs, by their shape and by what stands around them. In doubt they stay.
"""

cimport cython
from cpython.unicode cimport Py_UNICODE_ISSPACE

import re
from functools import lru_cache
from math import inf

from htmlmill.corpus.engine.scan import LONGEST_LINE
from htmlmill.rows.derived import word_counts

_NAME_WORDS = 2
_LABEL_WORDS = 8
_PRICE_WORDS = 5
_SENTENCE_WORDS = 3
_MENU_LINES = 6
_LONGEST_ENDING = 12  # A full stop, and the brackets and quotes after it.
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
_FENCE = re.compile(r"[ >]*(```+)")
_MARKDOWN_HEADING = re.compile(r"#+(?= )")
_PRICE = re.compile(
    r"(?:[$€£¥₹₽₩]|\b[A-Z]{3}\b)\s?\d+(?:[.,]\d\d\b)|[$€£¥₹₽₩]\s?\d|\d\s?(?:[$€£₽円元]|(?:EUR|USD|CHF|kr|zł|Kč)\b)"
)
# Plain text does not mark its listings.
_CODE_AT_THE_START = re.compile(
    r"\s*(?:#[!a-z]|[$%] |>>> |//|/\*|<[a-z/?!][^@]*$|(?:SELECT|INSERT|UPDATE|CREATE|FROM|RUN|GET|POST) .*[a-z*]"
    r"|(?:Get|Set|New|Add|Remove|Install|Update|Import|Export|Connect|Enable|Start|Stop|Invoke)-[A-Z]\w{3})"
)
# These start with a fixed character, which `re` finds many times as fast.
_CALL = re.compile(r"\((?<=\w\()[^()]*\):?\s*$")
_ASSIGNMENT = re.compile(r"=(?:(?<=\w=)|(?<=\w[ :+]=)|(?<=\w [:+]=)) ?\S")
_OPTION = re.compile(r"-(?<=\s-)-?[a-z]")
_STATEMENT_END = re.compile(r"[{}]$|\S;$")
# Without such a notice, the page's stale text would pass for current.
_OUT_OF_DATE = re.compile(
    r"no longer (?:\w+ )?(?:maintained|supported|updated|current|recommended|available)|out[- ]of[- ]date|\boutdated"
    r"|\bdeprecated|\bobsolete|\bunmaintained|end[- ]of[- ]life|(?:has been|is|was) (?:archived|superseded|retired)"
    r"|(?:old(?:er)?|previous|earlier|unsupported|unreleased|archived|legacy|development"
    r"|up[- ]to[- ]date|latest|current|newer|stable) (?:version|release|documentation)|not (?:the latest|being updated)"
    r"|veraltet|nicht mehr (?:aktiv )?(?:gepflegt|aktuell|unterstützt)|(?:alte|ältere)n? version"
    r"|obsol[eè]t|plus (?:activement )?(?:maintenue?|à jour)|ancienne version"
    r"|ya no (?:se mantiene|está)|desac?tualizad|versi[oó]ne? (?:antigua|anterior|precedente)"
    r"|non (?:è )?più (?:attivamente )?(?:mantenut|support|aggiornat)|устарел|больше не поддерживается"
    r"|不再(?:积极)?(?:维护|維護|更新)|已过时|已過時|旧版本|古いバージョン|非推奨|더 이상 .{0,12}(?:관리|지원)"
)
_COMMAND = re.compile(r"\s*`.*`\s*$|\s*[a-z.][!-~]*(?: +[!-~]+){0,4}(?<![a-z][.!?,])\s*$")


@cython.final
cdef class _Shape:
    """What a line looks like."""

    cdef Py_ssize_t words
    cdef str first
    cdef int depth  # Of a heading in Markdown.
    cdef bint is_sentence, is_item, is_label, is_code, is_command
    cdef bint is_closed  # It ends as no heading does.
    cdef bint is_open  # It is long, and breaks off in a sentence.
    cdef bint is_field  # A label with its value.
    cdef bint is_datum  # A table's row or a price.

    def __init__(self, str line not None):
        cdef str tail = line.rstrip()[-_LONGEST_ENDING:], end = tail[-1:]
        self.words = word_counts([line.encode()])[0] or 0
        cdef bint is_long = self.words > _LABEL_WORDS
        self.first = line[:1] if end else ""
        self.depth = len(match[0]) if self.first == "#" and (match := _MARKDOWN_HEADING.match(line)) else 0
        if _SENTENCE_END.search(tail):
            self.is_sentence = self.words >= _SENTENCE_WORDS
        else:
            self.is_sentence = is_long and not self.first.islower()
        self.is_closed = end in (".", "!", "。", "！")
        self.is_open = is_long and (end.isalnum() or end == ",")
        self.is_item = _ITEM.match(line) is not None
        self.is_label = _COLON.search(tail) is not None
        self.is_field = not is_long and not self.is_sentence and _FIELD.search(line) is not None
        is_price = self.words <= _PRICE_WORDS and _PRICE.search(line) is not None
        self.is_datum = is_price or self.first == "|" or "\t" in line
        self.is_code = (not self.is_sentence or line[0] in " #/$" or end in ";{}") and _looks_like_code(line)
        self.is_command = _COMMAND.match(line) is not None


_shape_of = lru_cache(maxsize=4096)(_Shape)


def _looks_like_code(str line):
    if _CODE_AT_THE_START.match(line) or _STATEMENT_END.search(line.rstrip()[-2:]):
        return True
    return bool(_CALL.search(line) or _ASSIGNMENT.search(line) or _OPTION.search(line))


def needless_lines(list lines, set repeated, dict headings):
    """Lines go by their numbers. `headings` has the depths of those that are known to be headings."""
    cdef _Page page = _Page(lines, headings)
    cdef set needless = set()
    repeated = {at for at in repeated - _fenced(lines) if not page.is_data(at) and not _is_a_warning(lines[at])}
    if not repeated:
        return needless
    ornaments = {at for at in repeated if not page.shape(at).words}
    filled = [at for at in range(len(lines)) if not _is_blank(lines[at]) and at not in ornaments]
    for start, stop in _runs(filled, repeated):
        run = filled[start:stop]
        before, after = filled[start - 1] if start else None, filled[stop] if stop < len(filled) else None
        if going := page.needless(run, before, after):
            first, last = going[0], going[-1]
            if going == run and (before is None or after is None):  # The rule that sets it off goes with it.
                first, last = before or 0, after or len(lines)
            needless.update(repeated.intersection(range(first, last + 1)))
    if not needless:
        return needless
    left = [at for at in filled if at not in needless]
    if any(page.shape(at).is_sentence for at in needless) and page.says_little(left):
        return set()  # The other pages may be quoting this one.
    return needless if any(page.shape(at).words for at in left) else set()


cdef bint _is_blank(str line) except -1:
    for character in line:
        if not Py_UNICODE_ISSPACE(character):
            return False
    return True


cdef list _runs(list numbers, set wanted):
    """Where in the list each run of wanted numbers starts and stops."""
    cdef list runs = []
    cdef Py_ssize_t index, start = 0
    for index in range(len(numbers) + 1):
        if index == len(numbers) or numbers[index] not in wanted:
            if start < index:
                runs.append((start, index))
            start = index + 1
    return runs


@lru_cache(maxsize=4096)
def _is_a_warning(str line):
    return bool(_OUT_OF_DATE.search(line.lower()))


cdef set _fenced(list lines):
    cdef set numbers = set()
    cdef str line, found, fence = ""
    cdef Py_ssize_t number
    for number, line in enumerate(lines):
        found = match[1] if "`" in line and (match := _FENCE.match(line)) else ""
        if fence or found:
            numbers.add(number)
            fence = "" if fence and len(found) >= len(fence) else fence or found
    return numbers


@cython.final
cdef class _Page:
    cdef list _lines, _shapes
    cdef dict _headings

    def __init__(self, list lines, dict headings):
        self._lines, self._headings, self._shapes = lines, headings, [None] * len(lines)

    cdef _Shape shape(self, Py_ssize_t at):
        """Blank lines lie beyond the page's ends."""
        if not 0 <= at < len(self._lines):
            return _shape_of("")
        if self._shapes[at] is None:
            line, half = self._lines[at], LONGEST_LINE // 2
            self._shapes[at] = _shape_of(line if len(line) <= LONGEST_LINE else line[:half] + line[-half:])
        return self._shapes[at]

    cdef bint is_data(self, Py_ssize_t at) except -1:
        above, line, below = self.shape(at - 1), self.shape(at), self.shape(at + 1)
        if line.is_datum or line.is_command and not above.is_open:
            return True
        return above.is_code or line.is_code or below.is_code

    def says_little(self, list numbers):
        """Whether these lines are little more than headings."""
        cdef double words = 0
        for at in numbers:
            if not self._depth(at):
                words += min(self.shape(at).words, len(self._lines[at]) / _LETTERS_OF_A_WORD)
            if words >= _FEWEST_OWN_WORDS:
                return False
        return True

    def needless(self, list run, before, after):
        """Of a run of repeated lines. `before` and `after` are the page's own lines around it, if there are any."""
        start, stop = 0, len(run)
        if before is not None:
            if len(run) > 1 and self._is_heading_and_value(run[0], run[1]):
                start = 2
            elif self._is_answer(before, run, after):
                start = 1
            while start < stop and self._goes_on(run[start - 1] if start else before, run[start]):
                start += 1
        if after is not None and start < stop and (self._leads_to(run[-1], after) or self._may_head(run[-1], after)):
            stop -= 1
            while start < stop and self._leads_to(run[stop - 1], run[stop]):
                stop -= 1
        sizes = [self.shape(at).words for at in run[start:stop]]
        if sum(size for size in sizes if size >= _PARAGRAPH_WORDS) > _MAX_PROSE_WORDS:
            return []
        run = run[start:stop]
        # A word or two above the title say which part of the site this is.
        is_at_an_edge = after is None or (before is None and (len(run) > 1 or sum(sizes) > _NAME_WORDS))
        has_a_sentence = any(self.shape(at).is_sentence for at in run)
        return run if is_at_an_edge or len(run) >= _MENU_LINES or has_a_sentence else []

    cdef bint _is_answer(self, Py_ssize_t above, list run, after) except -1:
        """Whether a run starts with what the page's own question asks for, or is all that its own heading has."""
        if self._depth(run[0]):
            return False
        if self.shape(above).words < _PARAGRAPH_WORDS and _QUESTION_END.search(self._lines[above]):
            return True
        depth = self._depth(above)
        return bool(depth) and (after is None or any(0 < self._depth(at) <= depth for at in (*run, after)))

    cdef bint _goes_on(self, Py_ssize_t above, Py_ssize_t at) except -1:
        """Whether a line belongs with the one above it, which stays."""
        first, line = self.shape(above), self.shape(at)
        if first.is_label or line.first in _INDENTS or self._names_a_value(at):
            return True
        is_next_item = line.is_item and (first.is_item or first.first == " ")
        return at == above + 1 and (is_next_item or line.first.islower())

    cdef bint _leads_to(self, Py_ssize_t at, Py_ssize_t below) except -1:
        """Whether a line belongs with the one below it, which stays."""
        line, following = self.shape(at), self.shape(below)
        if following.first in _INDENTS or self._names_a_value(at):
            return True
        if line.is_item or line.first == " ":
            return below == at + 1 and following.is_item
        return (below == at + 1 and following.first.islower()) or 0 < self._depth(at) < (self._depth(below) or inf)

    cdef bint _may_head(self, Py_ssize_t at, Py_ssize_t below) except -1:
        """By its shape alone, since not every heading is marked as one."""
        line = self.shape(at)
        if self._depth(below) or line.is_item or line.first == " " or line.is_closed or line.words > _LABEL_WORDS:
            return False
        is_next_to_a_value = below == at + 1 and not line.first.islower() and not self._names_a_value(below)
        return not self.shape(at - 1).first or is_next_to_a_value

    cdef bint _is_heading_and_value(self, Py_ssize_t at, Py_ssize_t below) except -1:
        is_alone = below > at + 1 and not self.shape(below + 1).first
        is_short = self.shape(at).words <= _NAME_WORDS and self.shape(below).words <= _LABEL_WORDS
        return is_alone and is_short and not self.shape(below).is_sentence and "©" not in self._lines[below]

    cdef bint _names_a_value(self, Py_ssize_t at) except -1:
        line = self.shape(at)
        is_term = self.shape(at + 1).first in _INDENTS and not line.is_item
        return line.is_label or line.is_field or is_term

    cdef int _depth(self, Py_ssize_t at) except -1:
        return self.shape(at).depth or self._headings.get(at, 0)
