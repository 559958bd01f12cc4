"""A check that the model needs neither English nor spaces: the same page, with its words as Chinese characters."""

import re

from htmlmill.text.converter import TextConverter

_MARKUP_OR_WORD = re.compile(r"(<(script|style)\b.*?</\2>|<[^>]*>|&#?\w+;)|( ?[^\W\d_]+)", re.DOTALL | re.IGNORECASE)
_FIRST_CHARACTER, _LAST_CHARACTER = 0x4E01, 0x9FFF
_FILLER = "\u4e00"
_LETTERS_PER_CHARACTER = 3


def convert_unspaced(engine: TextConverter, utf8: bytes) -> str:
    """The main content of the rewritten page, turned back into the page's own words."""
    codes: dict[str, int] = {}

    def rewrite(match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        code = codes.setdefault(match[3], min(_FIRST_CHARACTER + len(codes), _LAST_CHARACTER))
        return chr(code).ljust(round(len(match[3].strip()) / _LETTERS_PER_CHARACTER), _FILLER)

    text = engine.text_of(_MARKUP_OR_WORD.sub(rewrite, utf8.decode()).encode())
    return text.translate({code: word for word, code in codes.items()} | {ord(_FILLER): ""})
