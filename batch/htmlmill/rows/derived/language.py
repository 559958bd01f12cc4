"""`text_language`, by Compact Language Detector 2. docs/columns.md compares it with the others."""

from collections.abc import Sequence

from htmlmill.rows.derived._pycld2 import detect
from htmlmill.rows.derived.prose import prose_sample

# With these, 99.8% of 2,436 real pages get the language that a 50 KB sample gives.
_FIRST_SAMPLE, _SECOND_SAMPLE = 160, 2000
_CLEAR_PERCENT = 90
# These have near twins that a short sample does not tell apart.
_HAS_A_TWIN = {"id", "ms", "bs", "hr", "sr", "no", "nn", "da", "gl", "sco", "xh", "zu", "rw", "rn", "bh", "mk"}
ISO_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "xx-Bugi": "bug", "xx-Goth": "got", "un": None, "zzp": None}


def languages(texts: Sequence[bytes | None]) -> list[str | None]:
    return [_language(text) if text else None for text in texts]


def _language(text: bytes) -> str | None:
    is_reliable, _, found = detect(prose_sample(text, _FIRST_SAMPLE), True)
    _, code, percent, _ = found[0]
    if len(text) > _FIRST_SAMPLE and (not is_reliable or percent < _CLEAR_PERCENT or code in _HAS_A_TWIN):
        _, _, found = detect(prose_sample(text, _SECOND_SAMPLE), True)
        code = max(found, key=lambda it: it[2] * (it[1] != "un"))[1]
    # Of a script that it has no language for, it gives only the script.
    return ISO_CODES.get(code, None if code.startswith("xx") else code)
