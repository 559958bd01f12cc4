"""`--languages` and `--min-language-score`."""

import re
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.rows import Rows
from htmlmill.corpus.engine.steps import Step
from htmlmill.errors import UsageError
from htmlmill.rows import _pycld2
from htmlmill.rows.derived import ISO_CODES
from htmlmill.values import suggestion


def check_languages(codes: tuple[str, ...]) -> None:
    """Refuses a code that no row can have, which would drop the language that was meant without a word."""
    names = {name.lower(): ISO_CODES.get(code, code) for name, code in _pycld2.LANGUAGES}
    known = {names[name.lower()] or "und" for name in _pycld2.DETECTED_LANGUAGES}
    for code in sorted(set(codes) - known - {"und"}):
        meant = names.get(code) or ISO_CODES.get(code) or {"nb": "no"}.get(code) or re.split("[-_]", code)[0]
        hint = suggestion(meant, [meant] if meant in known else [])
        raise UsageError(f"languages: no text_language is {code!r}, as codes are ISO 639-1 such as en or de{hint}")


def drop_other_languages(codes: tuple[str, ...]) -> Step:
    return Step([partial(_drop_other_languages, codes=codes)])


def drop_mixed_languages(least: float) -> Step:
    return Step([partial(_drop_mixed_languages, least=least)])


def _drop_other_languages(rows: Rows, codes: tuple[str, ...]) -> None:
    rows.where(pc.invert(pc.is_in(rows["text_language"].fill_null("und"), pa.array(codes)))).drop("language")


def _drop_mixed_languages(rows: Rows, least: float) -> None:
    """Drops the texts whose score is under `least`, and those in no language, which have no score.

    It compares in float32, because a stored 0.65 is a little less than Python's.
    """
    rows.where(pc.less(rows["text_language_score"].fill_null(0), pa.scalar(least, pa.float32()))).drop("language_score")
