"""What judge.py goes by: a page's lines, and which of them are its own and not the site's menus, footer or banners."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from operator import or_
from typing import Any, NamedTuple, Self

from htmlmill.rows.kinds.messages import Word, clauses

# Its parent's number, its tag, its class and id, and its role. Parents come before their children.
Element = tuple[int, str, str, str]

_BESIDE_TAGS = {"aside", "footer", "header", "nav", "select"}
_BESIDE_ROLES = {"banner", "complementary", "contentinfo", "menu", "navigation", "search"}
_BESIDE_NAMES = re.compile(r"(?<![a-z])(?<!has-)(?<!with-)(?<!no-)(footer|sidebar|navbar|menu|newsletter|widget-area)")
_BANNER_NAMES = re.compile(r"cookie|consent|gdpr|onetrust|cmplz|(?<![a-z])(modal|popup|cky|cmp)(?![a-z])")
_LONGEST_MESSAGE = 600
_MARKUP_END = 64 << 10


class Clause(NamedTuple):
    words: int
    others: int
    topic: int
    strength: int


@dataclass(eq=False)
class Line:
    text: str
    size: int = 0
    """In bytes, less its links."""
    level: int = 0
    is_quoted: bool = False
    """It is code, or a cell of a table."""
    is_beside: bool = False
    is_banner: bool = False

    @cached_property
    def clauses(self) -> list[Clause]:
        return [Clause(*it) for it in clauses(self.text[:_LONGEST_MESSAGE])]

    @cached_property
    def _words(self) -> int:
        return reduce(or_, (it.words for it in self.clauses), 0)

    def has(self, word: Word) -> bool:
        return bool(self._words & word)


@dataclass
class Evidence:
    title: Line
    lines: list[Line]
    source: bytes
    is_article: bool
    says_not_found: bool
    has_password: bool
    has_script: bool
    refreshes: bool

    @classmethod
    def of(
        cls, *, title: str, lines: list[tuple[str, int, int, bool, int]], elements: list[Element], **facts: Any
    ) -> Self:
        places = _places(elements, [element for _, linked, level, _, element in lines if level == 1 and not linked])
        read = [
            Line(text, max(0, len(text.encode()) - linked), level, is_quoted, *places[element])
            for text, linked, level, is_quoted, element in lines
        ]
        return cls(Line(title), read, **facts)

    @cached_property
    def own(self) -> list[Line]:
        return [line for line in self.lines if not (line.is_beside or line.is_banner)]

    @cached_property
    def heading(self) -> Line:
        """The first <h1> that is no link, or else the first other heading. It is blank if there is none."""
        headings = [line for line in self.own if line.level and line.size]
        return min(headings, key=lambda it: it.level != 1, default=Line(""))

    @cached_property
    def after_heading(self) -> list[Line]:
        return self.own[self.own.index(self.heading) + 1 :] if self.heading.level else self.own

    @cached_property
    def markup(self) -> bytes:
        """Its two ends, in lower case. The middle of a long page with so little text is script or style."""
        is_long = len(self.source) > 2 * _MARKUP_END
        return (self.source[:_MARKUP_END] + self.source[-_MARKUP_END:] if is_long else self.source).lower()


def _places(elements: list[Element], headlines: list[int]) -> list[tuple[bool, bool]]:
    """Whether each element is beside the content, and whether it is in a banner. One that holds content is neither."""
    holders = set()
    for number in headlines + [number for number, (_, tag, _, _) in enumerate(elements) if tag == "main"]:
        while number and number not in holders:
            holders.add(number)
            number = elements[number][0]
    places = [(False, False)]
    for number, (parent, tag, names, role) in enumerate(elements[1:], 1):
        is_beside, is_banner = places[parent]
        if number not in holders:
            is_named_beside, is_named_banner = _named_place(names[:400])
            is_beside = is_beside or is_named_beside or tag in _BESIDE_TAGS or role in _BESIDE_ROLES
            is_banner = is_banner or is_named_banner or "dialog" in (tag, role)
        places.append((is_beside, is_banner))
    return places


@lru_cache(maxsize=512)
def _named_place(names: str) -> tuple[bool, bool]:
    return bool(_BESIDE_NAMES.search(names.lower())), bool(_BANNER_NAMES.search(names.lower()))
