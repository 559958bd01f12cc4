"""`--ignore`: the parts of a text whose changes do not count. The patterns are RE2's, which take linear time."""

import re
from collections.abc import Iterator
from itertools import accumulate

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.errors import UsageError

_MARK = "\0"  # No text of `run` has one.
_MARKED_LINE = r"(?m)\A(?:[ \t]*\x00[\x00 \t]*\n+)+|\n+[ \t]*\x00[\x00 \t]*$"
_PATTERN_PART = re.compile(r"(?s)\\Q.*?(?:\\E|\Z)|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*+\]| ")
_TAKES_A_SPACE = re.compile(r"(?s)\\?[ ]|\\s|\[(?!\^).*(?: |\\s|:space:|:blank:).*")


def one_pattern(patterns: tuple[str, ...]) -> str:
    """Checks the patterns and joins them into one, which is empty if there are none.

    `^` and `$` match at each line, and a space matches a no-break or thin one too.
    """
    joined = "(?m)" + "|".join(f"(?:{pattern})" for pattern in patterns)
    for pattern in [*patterns, joined]:
        try:
            pc.match_substring_regex(pa.array([""]), pattern)
        except (pa.ArrowInvalid, UnicodeError) as error:
            syntax = "the syntax is RE2's, which has no lookaround and no backreferences"
            raise UsageError(f"ignore: cannot use '{pattern}' ({error}); {syntax}") from None
    return _PATTERN_PART.sub(_with_all_spaces, joined) if patterns else ""


def _with_all_spaces(part: re.Match[str]) -> str:
    return rf"(?:{part[0]}|\p{{Zs}})" if _TAKES_A_SPACE.fullmatch(part[0]) else part[0]


def without_matches(texts: pa.Array, pattern: str) -> pa.Array:
    """Removes the pattern's matches. A line that holds nothing else goes too, so that it may come and go."""
    if not pattern:
        return texts
    marked = pc.replace_substring_regex(texts, pattern, _MARK)
    if not (has_any := pc.match_substring(marked, _MARK).fill_null(False)).true_count:
        return texts
    rest = pc.replace_substring(pc.replace_substring_regex(marked.filter(has_any), _MARKED_LINE, ""), _MARK, "")
    return pc.replace_with_mask(texts, has_any, rest)


def matches(text: str, pattern: str) -> Iterator[tuple[int, int]]:
    """The start and end of each match that is not empty."""
    if pattern:
        marked = pc.replace_substring_regex(text.replace(_MARK, " "), pattern, rf"{_MARK}\0{_MARK}").as_py()
        edges = list(accumulate(map(len, marked.split(_MARK))))
        yield from ((start, end) for start, end in zip(edges[::2], edges[1::2], strict=False) if start < end)


def without_matches_in(texts: list[str], pattern: str) -> list[str]:
    return list(without_matches(pa.array(texts, pa.string()), pattern).to_pylist())
