from collections.abc import Iterable, Mapping, Sequence
from typing import Any

class Measurer:
    def __init__(
        self,
        *,
        stop_words: Iterable[str],
        has_spaces: bool,
        is_english: bool,
        short_line: float,
        phrases: Iterable[str] | None,
        fewest_words: float,
        longest_word: float,
        gram_limits: Mapping[str, float] = ...,
    ) -> None: ...
    def measure(
        self,
        utf8: bytes | memoryview,
        is_markdown: bool,
        headings: Sequence[int] = (),
        blocks: Sequence[tuple[Any, ...]] = (),
        prose_only: bool = False,
    ) -> tuple[dict[str, float], bytes | None]: ...

def first_broken(rules: list[tuple[str, str, float, bool]], measures: dict[str, float]) -> str | None: ...
