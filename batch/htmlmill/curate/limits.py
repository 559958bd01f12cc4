"""How much a chunk may hold: characters, or the tokens of a model."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from htmlmill.errors import UsageError
from htmlmill.options import CurateOptions

SHORT_PART = 5
"""A text is too short for a chunk of its own if this many of it would fit in one."""
_DEFAULT_CHARACTERS = 1500
_CHARACTERS_A_TOKEN = 4  # Only a first guess.
_NEAR_ENOUGH = 0.95


@dataclass(frozen=True)
class Characters:
    most: int

    @property
    def short(self) -> int:
        """In characters."""
        return max(self.most // SHORT_PART, 1)

    def holds(self, text: str) -> bool:
        return len(text) <= self.most

    def reach(self, text: str, start: int, end: int) -> int:
        """How far towards `end` a chunk can go."""
        return min(start + self.most, end)


@dataclass(frozen=True)
class Tokens:
    most: int
    tokenizer: str = field(repr=False)
    """The file's content, since a worker may be on another machine."""

    @property
    def short(self) -> int:
        return max(self.most * _CHARACTERS_A_TOKEN // SHORT_PART, 1)

    def holds(self, text: str) -> bool:
        return self.count(text) <= self.most

    def reach(self, text: str, start: int, end: int) -> int:
        """The tokenizer gives no offsets, so this closes in on the place by the tokens that each guess has."""
        fitting, too_long, guess = 0, end - start + 1, self.most * _CHARACTERS_A_TOKEN
        while too_long - fitting > max(fitting * (1 - _NEAR_ENOUGH), 1):
            step = max((too_long - fitting) // 8, 1) if too_long <= end - start else 1
            size = min(max(guess, fitting + max(step, fitting // 64)), too_long - step)
            count = self.count(text[start : start + size])
            fitting, too_long = (size, too_long) if count <= self.most else (fitting, size)
            if count == self.most:
                break
            guess = size * self.most // max(count, 1)
        # A rest that fits is never cut for want of one more guess.
        is_near_the_end = fitting < end - start < too_long
        return end if is_near_the_end and self.holds(text[start:end]) else start + fitting

    def count(self, text: str) -> int:
        """With the special tokens that the model is given too, and whatever the file says of cutting and padding."""
        tokenizer = _compiled(self.tokenizer)
        try:
            return len(tokenizer.encode(text, padding=None, truncation=None))
        except Exception as error:  # The library raises no narrower type.
            raise UsageError(f"tokenizer: it cannot encode a page's text ({error}); check its file") from None


Limit = Characters | Tokens


def limit_of(options: CurateOptions) -> Limit:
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
        raise UsageError(
            "--tokenizer needs tokenizers 1.0 or later; install htmlmill with its `tokens` extra"
        ) from None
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
