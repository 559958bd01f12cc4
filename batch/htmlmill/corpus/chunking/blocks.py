"""What a chunk repeats so that the rest of a table or a listing still is one: its header, or its fence."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

Span = tuple[int, int]

# A listing or a table may stand in a quotation or a list.
_FENCE = re.compile(r"^((?:[ >]|[-*:] |\d+\. )*)(```+)([^`\n]*)$", re.MULTILINE)
_HEADER_RULE = re.compile(r"\n[ >]*\|(?: ?:?---+:? ?\|)+(?=\n)")
_ROWS = re.compile(r"(?:\n[ >]*\|.*)*+")
_LIST_MARKER = re.compile(r"[^ >]")
# It starts with a plain character, which `re` finds far sooner than a place after no backslash.
_INLINE_CODE = re.compile(r"(`(?<![\\`]`)`{0,7}+)(?!`)(.+?)(?<!`)\1(?!`)")


class _Repeat(NamedTuple):
    """What a chunk must repeat if it is cut between a block's first row or line and the block's end."""

    start: int
    end: int
    opening: str
    closing: str = ""
    indent: str = ""


def _around(repeats: list[_Repeat], place: int) -> _Repeat | None:
    """The one of these, which are in order, that a place is in."""
    index = bisect_right(repeats, place, key=lambda repeat: repeat.start) - 1
    return repeats[index] if index >= 0 and place < repeats[index].end else None


class Blocks:
    """The listings, tables and formulas of one text. Markdown also shows the first two where `blocks` does not."""

    def __init__(
        self, text: str, blocks: list[tuple[Any, ...]], may_show_blocks: bool, is_worth_repeating: Callable[[str], bool]
    ) -> None:
        """Without `may_show_blocks`, the text has none of Markdown's signs for them, and is not searched."""
        self._text = text
        self.best_whole: list[Span] = [(start, end) for start, end, kind in blocks if kind != "table"]
        """Spans that stay in one chunk if they can."""
        self.never_cut: list[Span] = []
        """Spans in which a cut would part a header or a fence from its block."""
        listings = list(self._listings()) if may_show_blocks and "```" in text else []
        tables = [(start, end) for start, end, kind in blocks if kind == "table"]
        if may_show_blocks and not tables:
            tables = self._ruled_tables(listings)
        repeats = [*listings, *filter(None, map(self._header, tables))]
        self.repeats = sorted(repeat for repeat in repeats if is_worth_repeating(repeat.opening + repeat.closing))
        for repeat in self.repeats:
            self.never_cut.append((repeat.start - len(repeat.opening) + 1, repeat.start + len(repeat.indent) + 1))
            if repeat.closing:
                self.never_cut.append((repeat.end - 1, repeat.end + len(repeat.closing)))
        if may_show_blocks and "<" in text:
            self._add_inline_code(is_worth_repeating)

    def _add_inline_code(self, is_short: Callable[[str], bool]) -> None:
        """Inline code with a tag would be read as HTML if it were cut. A long one is closed and opened again."""
        blocks = self.repeats[:]
        for code in _INLINE_CODE.finditer(self._text):
            if "<" not in code[2]:
                continue
            self.best_whole.append(code.span())
            around = _around(blocks, code.start())
            if is_short(code[0]) or (around and around.closing):  # In a listing, it is no inline code.
                continue
            self.repeats.append(_Repeat(*code.span(2), f"{code[1]} ", f" {code[1]}"))
            self.never_cut += (code.start() + 1, code.start(2) + 2), (code.end(2) - 1, code.end())
            if around:  # The table goes on after it.
                self.repeats.append(around._replace(start=code.end()))
        self.repeats.sort()

    def _listings(self) -> Iterator[_Repeat]:
        opening = None
        for fence in _FENCE.finditer(self._text):
            if not opening:
                opening = fence
            elif len(fence[2]) >= len(opening[2]) and not fence[3].strip() and not _LIST_MARKER.search(fence[1]):
                indent = _LIST_MARKER.sub(" ", opening[1])
                self.best_whole.append((opening.start(), fence.end()))
                lines = f"{indent}{opening[2]}{opening[3]}\n", f"\n{indent}{opening[2]}"
                yield _Repeat(opening.end() + 1, fence.start(), *lines, indent)
                opening = None

    def _ruled_tables(self, listings: list[_Repeat]) -> list[Span]:
        tables = []
        for rule in _HEADER_RULE.finditer(self._text) if "---" in self._text else ():
            if not _around(listings, rule.start()) and (rows := _ROWS.match(self._text, rule.end())):
                tables.append((self._text.rfind("\n", 0, rule.start()) + 1, rows.end()))
        return tables

    def _header(self, table: Span) -> _Repeat | None:
        start, end = self._text.rfind("\n", 0, table[0]) + 1, table[1]
        if (header_end := self._text.find("\n", start, end)) < 0:
            return None
        header = self._text[start:header_end]
        if rule := _HEADER_RULE.match(self._text, header_end):
            indent, bar, cells = header.partition("|")
            header, header_end = _LIST_MARKER.sub(" ", indent) + bar + cells + rule[0], rule.end()
        return _Repeat(header_end + 1, end, f"{header}\n")
