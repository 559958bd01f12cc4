from collections.abc import Iterable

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
    ) -> None: ...
    def measure(self, text: bytes, is_markdown: bool) -> tuple[dict[str, float], bytes | None]: ...
