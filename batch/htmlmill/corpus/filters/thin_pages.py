"""`--drop-kinds`, `--min-words` and `--max-repetition`: pages that say next to nothing, or the same again and again."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.rows import Rows
from htmlmill.corpus.engine.scan import Scanner
from htmlmill.corpus.engine.steps import Step, is_any_of
from htmlmill.corpus.tables.texts import REPETITION, blocks_of, without_link_targets

# `text_words` counts each letter of these scripts. This much of an English word is one worth, going by translations of
# the Universal Declaration of Human Rights, and rounded up.
_LETTER_WORTH = {
    r"\p{Han}": 3 / 4,
    r"[\p{Hiragana}\p{Katakana}]": 1 / 2,
    r"[^\PL\P{Thai}]|[^\PL\P{Lao}]|[^\PL\P{Khmer}]|[^\PL\P{Myanmar}]|[^\PL\P{Tibetan}]": 2 / 5,
}
_TABLE_ROW = r"(?m)\S\t|^\|"
_NUMBER = r"\p{Nd}[\p{Nd}.,]*"


def drop_kinds(kinds: tuple[str, ...]) -> Step:
    return Step([partial(_drop_kinds, kinds=kinds)])


def drop_stubs(fewest_words: int) -> Step:
    return Step([partial(_drop_stubs, fewest=fewest_words)])


def drop_repetitive(most: float) -> Step:
    return Step([partial(_drop_repetitive, most=most)], reads=(REPETITION,))


def _drop_kinds(rows: Rows, kinds: tuple[str, ...]) -> None:
    """Drops the pages of these kinds, with the kind as the reason."""
    unwanted = rows.where(is_any_of(rows["page_kind"], kinds))
    unwanted.drop(unwanted["page_kind"])


def _drop_stubs(rows: Rows, fewest: int) -> None:
    """Drops the pages with too few words.

    A page with code is no stub, however short: it may be one method of an API.
    """
    rows = rows.where(pc.less(rows["text_words"], fewest / min(_LETTER_WORTH.values())))
    words, texts = rows.load("text_words", "text")
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        for letters, worth in _LETTER_WORTH.items():
            words = pc.subtract(words, pc.multiply(pc.count_substring_regex(texts, letters), 1 - worth))
    rows = rows.where(pc.less(words, fewest))
    lacks_code = [all(kind != "code" for _, _, kind in blocks) for blocks in blocks_of(rows)]
    rows.where(pa.array(lacks_code, pa.bool_())).drop("stub")


def _drop_repetitive(rows: Rows, most: float) -> None:
    """Drops the pages that repeat themselves too much.

    The lines of a log differ only in their numbers, but in the rows of a page's table those are the content.
    """
    if not len(rows := rows.where(pc.greater(rows[REPETITION], most))):
        return
    scanner, verdicts = Scanner(), []
    for text, kind in zip(without_link_targets(rows), rows["page_kind"].to_pylist(), strict=True):
        lines = pc.split_pattern(text, "\n").values
        is_row = pc.match_substring_regex(lines, _TABLE_ROW)
        if kind == "plain_text" or not is_row.true_count:
            verdicts.append(True)
            continue
        alike = pc.if_else(is_row, lines, pc.replace_substring_regex(lines, _NUMBER, "0"))
        scanner.read("\n".join(alike.to_pylist()).encode())
        verdicts.append(scanner.repetition(with_numbers=True) > most)
    rows.where(pa.array(verdicts, pa.bool_())).drop("repetitive")
