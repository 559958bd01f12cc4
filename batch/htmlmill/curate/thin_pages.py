"""`--min-words` and `--max-repetition`: pages that say next to nothing, or the same again and again."""

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.rows import Rows
from htmlmill.curate.shingles import shingles
from htmlmill.curate.templates import NUMBER
from htmlmill.curate.texts import without_link_targets

# `text_words` counts each letter of these scripts. This much of an English word is one worth, going by translations of
# the Universal Declaration of Human Rights, and rounded up.
_LETTER_WORTH = {
    r"\p{Han}": 3 / 4,
    r"[\p{Hiragana}\p{Katakana}]": 1 / 2,
    r"[^\PL\P{Thai}]|[^\PL\P{Lao}]|[^\PL\P{Khmer}]|[^\PL\P{Myanmar}]|[^\PL\P{Tibetan}]": 2 / 5,
}
_WINDOW = 8192  # Runs of words. In a whole book, most runs of five Thai letters come again.
_TABLE_ROW = r"(?m)\S\t|^\|"
_TEXTS_AT_ONCE = 256


def drop_stubs(rows: Rows, fewest: int) -> None:
    rows = rows.where(pc.less(rows["text_words"], fewest / min(_LETTER_WORTH.values())))
    words, texts = rows.load("text_words", "text")
    for letters, worth in _LETTER_WORTH.items():
        words = pc.subtract(words, pc.multiply(pc.count_substring_regex(texts, letters), 1 - worth))
    rows.where(pc.less(words, fewest)).drop("stub")


def drop_repetitive(rows: Rows, most: float) -> None:
    """The lines of a log differ only in their numbers, but in the rows of a page's table those are the content."""
    texts, shares = without_link_targets(rows), list[float]()
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        alike = pc.replace_substring_regex(texts.slice(start, _TEXTS_AT_ONCE), NUMBER, "0")
        shares += map(_repeated_share, alike.cast(pa.binary()).to_pylist())
    is_high = pc.greater(pa.array(shares, pa.float64()), most)
    rows, texts = rows.where(is_high), texts.filter(is_high)
    verdicts = []
    for text, kind in zip(texts, rows["page_kind"].to_pylist(), strict=True):
        lines = pc.split_pattern(text, "\n").values
        is_row = pc.and_(pc.match_substring_regex(lines, _TABLE_ROW), kind != "plain_text")
        alike = pc.if_else(is_row, lines, pc.replace_substring_regex(lines, NUMBER, "0"))
        verdicts.append(_repeated_share("\n".join(alike.to_pylist()).encode()) > most)
    rows.where(pa.array(verdicts, pa.bool_())).drop("repetitive")


def _repeated_share(text: bytes) -> float:
    """Of its runs of five words, those that it has had before."""
    runs = memoryview(shingles(text)).cast("Q")
    new = sum(len(set(runs[start : start + _WINDOW])) for start in range(0, len(runs), _WINDOW))
    return 1 - new / len(runs) if len(runs) else 0
