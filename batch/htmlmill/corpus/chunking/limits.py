"""How much a chunk may hold: characters, or the tokens of a model."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

from htmlmill.errors import UsageError
from htmlmill.options import ChunkOptions

SHORT_PART = 5
"""A text is too short for a chunk of its own if this many of it would fit in one."""
_DEFAULT_CHARACTERS = 1500
_CHARACTERS_A_TOKEN = 4  # Only a first guess.
_NEAR_ENOUGH = 0.95
_SEGMENT = re.compile(r".{120}.*?\S(?= )", re.DOTALL)
_ANY_WORD = "a"


@dataclass(frozen=True)
class Characters:
    most: int

    @property
    def short(self) -> int:
        """The length in characters under which a text is too short for a chunk of its own."""
        return max(self.most // SHORT_PART, 1)

    def size(self, text: str) -> int:
        return len(text)


@dataclass(frozen=True)
class Tokens:
    most: int
    tokenizer: str = field(repr=False)
    """The file's content, since a worker may be on another machine."""

    @property
    def short(self) -> int:
        return max(self.most * _CHARACTERS_A_TOKEN // SHORT_PART, 1)

    def size(self, text: str) -> int:
        """What a text adds to a chunk."""
        return self.count(text) - self.count("") if text else 0

    def count(self, text: str) -> int:
        """The tokens in a text, with the model's special ones. The file's truncation and padding are ignored."""
        tokenizer = _compiled(self.tokenizer)
        try:
            return len(tokenizer.encode(text, padding=None, truncation=None))
        except Exception as error:  # The library raises no narrower type.
            raise UsageError(f"tokenizer: it cannot encode a page's text ({error}); check its file") from None


class TokenCounts:
    """Counts the tokens in any stretch of a text, which is encoded once.

    The tokenizer gives no offsets. So the text is encoded in segments that start at a space, which no token
    spans. Only a stretch's two ends are encoded again.
    """

    def __init__(self, limit: Tokens, text: str) -> None:
        self._limit, self._text = limit, text
        self._known: dict[tuple[int, int], int] = {}
        self._edges, self._totals = list[int](), [0]
        if len(text) > limit.most * _CHARACTERS_A_TOKEN:
            self._word = limit.count(_ANY_WORD)
            while segment := _SEGMENT.match(text, self._edges[-1] if self._edges else 0):
                self._edges.append(segment.end())
            self._totals = list(accumulate((self._after_a_word(*span) for span in pairwise(self._edges)), initial=0))

    def reach(self, start: int, end: int, most: int) -> int:
        """How far towards `end` a chunk of so many tokens can go. It closes in on the place by each guess's tokens."""
        fitting, too_long, guess = 0, end - start + 1, most * _CHARACTERS_A_TOKEN
        while too_long - fitting > max(fitting * (1 - _NEAR_ENOUGH), 1):
            step = max((too_long - fitting) // 8, 1) if too_long <= end - start else 1
            size = min(max(guess, fitting + max(step, fitting // 64)), too_long - step)
            count = self._count(start, start + size)
            fitting, too_long = (size, too_long) if count <= most else (fitting, size)
            if count == most:
                break
            guess = size * most // max(count, 1)
        # A rest that fits is never cut for want of one more guess.
        is_near_the_end = fitting < end - start < too_long
        return end if is_near_the_end and self._count(start, end) <= most else start + fitting

    def holds(self, opening: str, start: int, end: int, closing: str) -> bool:
        """Whether a stretch fits in a chunk, with its opening and closing.

        Near the limit the whole chunk is encoded, since a tokenizer may count it otherwise than its pieces.
        """
        count = self._count(start, end) + self._limit.size(opening) + self._limit.size(closing)
        most = self._limit.most
        if count <= most * _NEAR_ENOUGH - 2:
            return True
        return self._limit.count(opening + self._text[start:end] + closing) <= most

    def _count(self, start: int, end: int) -> int:
        first, last = bisect_right(self._edges, start), bisect_left(self._edges, end) - 1
        if first > last:
            return self._alone(start, end)
        inner = self._totals[last] - self._totals[first]
        return self._alone(start, self._edges[first]) + inner + self._after_a_word(self._edges[last], end)

    def _alone(self, start: int, end: int) -> int:
        if (start, end) not in self._known:
            self._known[start, end] = self._limit.count(self._text[start:end])
        return self._known[start, end]

    def _after_a_word(self, start: int, end: int) -> int:
        return self._limit.count(_ANY_WORD + self._text[start:end]) - self._word


Limit = Characters | Tokens


def limit_of(options: ChunkOptions) -> Limit:
    if options.max_tokens is None and options.tokenizer is None:
        return Characters(options.max_chars or _DEFAULT_CHARACTERS)
    if options.max_tokens is None or options.tokenizer is None:
        raise UsageError("--max-tokens and --tokenizer go together: give the model's limit and its tokenizer.json")
    if options.max_chars is not None:
        raise UsageError("give either --max-chars or --max-tokens, not both")
    try:
        with open(options.tokenizer, encoding="utf-8-sig") as file:
            limit = Tokens(options.max_tokens, file.read())
        special = limit.count("")
    except ImportError:
        advice = "install htmlmill with its `tokens` extra"
        raise UsageError(f"--tokenizer needs tokenizers 1.0 or later; {advice}") from None
    except OSError as error:
        advice = "name the model's tokenizer.json on this machine"
        raise UsageError(f"cannot read the tokenizer {options.tokenizer}: {error.strerror}; {advice}") from None
    except ValueError as error:
        raise UsageError(f"{options.tokenizer} is no tokenizer.json: {error}") from None
    if special >= limit.most:
        raise UsageError(f"max_tokens: this tokenizer adds {special} special tokens, which leaves no room for text")
    return limit


@lru_cache(maxsize=1)
def _compiled(content: str) -> Any:
    from tokenizers import Tokenizer, set_max_threads

    set_max_threads(1)  # The tasks run side by side.
    return Tokenizer.from_str(content).compile()
