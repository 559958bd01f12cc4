"""`--quality`: the rules of Gopher, C4 and FineWeb, as FineWeb ran them. measures.pyx measures what they ask about."""

import unicodedata
from collections.abc import Mapping
from functools import cache, partial
from importlib.resources import files
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.edits.texts import rewrite
from htmlmill.corpus.engine.rows import Ledger, Rows
from htmlmill.corpus.engine.steps import Notes, Step
from htmlmill.corpus.engine.strings import utf8_views
from htmlmill.corpus.filters.measures import Measurer, first_broken
from htmlmill.corpus.tables.columns import SPAN_COLUMNS
from htmlmill.corpus.tables.deriving import from_text
from htmlmill.corpus.tables.parts import schema_of
from htmlmill.corpus.tables.texts import are_markdown, blocks_of, headings_of
from htmlmill.errors import UsageError
from htmlmill.terminal import counted
from htmlmill.values import Thresholds, suggestion

Limits = Mapping[str, float | None]
"""Thresholds by the names of their rules. None turns a rule off."""


class Rule(NamedTuple):
    measure: str
    limit: float
    """The threshold for English. It is an int unless it is a share."""
    is_minimum: bool = False


# A text gets the name of the first rule that it breaks. Each name starts with that of its set.
RULES = {
    "gopher_duplicate_paragraphs": Rule("duplicate_paragraphs", 0.3),
    "gopher_duplicate_paragraph_characters": Rule("duplicate_paragraph_characters", 0.2),
    "gopher_duplicate_lines": Rule("duplicate_lines", 0.3),
    "gopher_duplicate_line_characters": Rule("duplicate_line_characters", 0.2),
    **{f"gopher_top_{n}_gram": Rule(f"top_{n}_gram", limit) for n, limit in enumerate([0.2, 0.18, 0.16], 2)},
    **{f"gopher_duplicate_{n}_grams": Rule(f"duplicate_{n}_grams", (20 - n) / 100) for n in range(5, 11)},
    "gopher_few_words": Rule("words", 50, is_minimum=True),
    "gopher_many_words": Rule("words", 100_000),
    "gopher_short_words": Rule("word_length", 3, is_minimum=True),
    "gopher_long_words": Rule("word_length", 10),
    "gopher_hashes": Rule("hashes", 0.1),
    "gopher_ellipses": Rule("ellipses", 0.1),
    "gopher_bullet_lines": Rule("bullet_lines", 0.9),
    "gopher_ellipsis_lines": Rule("ellipsis_lines", 0.3),
    "gopher_alphabetic_words": Rule("alphabetic_words", 0.8, is_minimum=True),
    "gopher_stop_words": Rule("stop_words", 2, is_minimum=True),
    "c4_lorem_ipsum": Rule("lorem_ipsum", 0),
    "c4_curly_brackets": Rule("curly_brackets", 0),
    "c4_few_sentences": Rule("sentences", 5, is_minimum=True),
    "fineweb_line_punctuation": Rule("ended_lines", 0.12, is_minimum=True),
    "fineweb_short_lines": Rule("short_lines", 0.67),
    "fineweb_duplicate_line_characters": Rule("duplicate_kept_characters", 0.01),
    "fineweb_lines_per_word": Rule("lines_per_word", 0.3),
}
# These three are about single lines, and drop no page.
_ENGLISH: Limits = {name: rule.limit for name, rule in RULES.items()} | {
    "c4_line_words": 3,
    "c4_word_length": 1000,
    "fineweb_short_line_length": 30,
}
_ENGLISH_STOP_WORDS = "the be to of and that have with".split()
_C4_PHRASES = [
    *("javascript", "terms of use", "privacy policy"),
    *("cookie policy", "uses cookies", "use of cookies", "use cookies"),
]

# FineWeb-2's changes for all other languages. fineweb2.tsv has those for each.
_OTHER_LANGUAGES: Limits = {
    "gopher_duplicate_paragraphs": None,
    "gopher_duplicate_paragraph_characters": None,
    "gopher_duplicate_line_characters": None,
    "fineweb_short_lines": None,
    "fineweb_duplicate_line_characters": 0.1,
}
_WORD_LENGTHS = ["gopher_short_words", "gopher_long_words"]
_WITHOUT_SPACES = {"zh", "ja", "ko", "th", "lo", "km", "my", "bo", "dz"}  # For Korean, see measures/characters.pxi.
# Thai and Lao have no full stop, and Chinese joins with commas what English would part.
_FEWEST_SENTENCES = {"th": None, "lo": None, "zh": 3}
_UNKNOWN = "und"


def apply_quality_rules(sets: tuple[str, ...], thresholds: Thresholds) -> Step:
    return Step([partial(_apply_rules, sets=sets, thresholds=thresholds)], summarize=_summarize)


def _apply_rules(rows: Rows, sets: tuple[str, ...], thresholds: Thresholds) -> None:
    texts, *_ = rows.load("text", "text_language", *SPAN_COLUMNS.intersection(schema_of(rows).names))
    rules_for = cache(lambda language: _Rules(sets, thresholds, language))
    facts = _languages(rows).to_pylist(), are_markdown(rows, texts).to_pylist(), headings_of(rows), blocks_of(rows)
    verdicts = [
        rules_for(language).verdict(text, is_markdown, headings, blocks)
        for text, language, is_markdown, headings, blocks in zip(utf8_views(texts), *facts, strict=True)
    ]
    rows.drop(pa.array([verdict.reason for verdict in verdicts], pa.string()))
    rewrite(rows, pa.array([verdict.text for verdict in verdicts], pa.string()))
    rows.count("totals", {"removed_lines": sum(verdict.removed_lines for verdict in verdicts)})


def _summarize(ledger: Ledger) -> Notes:
    lines = ledger.counts["totals"]["removed_lines"]
    return Notes({"removed_lines": lines}, {"removed": f"{counted(lines, 'line')} by C4's rules" if lines else ""})


def check_thresholds(thresholds: Thresholds) -> None:
    for language, limits in thresholds.items():
        if language not in ("", "en", *_fineweb2()):
            raise UsageError(f"thresholds: {language!r} is no value of text_language that has thresholds, such as de")
        for name, limit in limits.items():
            if name not in _ENGLISH:
                raise UsageError(f"thresholds: there is no rule {name!r}{suggestion(name, _ENGLISH)}")
            if isinstance(_ENGLISH[name], float) and (limit or 0) > 1:
                raise UsageError(f'thresholds: {name} is a share, such as 0.3 or "30%", not {limit:g}')


class _Verdict(NamedTuple):
    reason: str | None
    text: bytes | None = None
    """The new text, if C4's rules have changed it."""
    removed_lines: int = 0


class _Rules:
    """The rules for one language."""

    def __init__(self, sets: tuple[str, ...], thresholds: Thresholds, language: str) -> None:
        published, stop_words = _published(language)
        limits = {**published, **thresholds.get("", {}), **thresholds.get(language, {})}
        self._rules = [
            (name, rule.measure, limit, rule.is_minimum)
            for name, rule in RULES.items()
            if name.startswith(sets) and (limit := limits[name]) is not None
        ]
        self._fewest_words = limits["gopher_few_words"] or 1
        self._measurer = Measurer(
            stop_words=stop_words,
            has_spaces=language not in _WITHOUT_SPACES,
            is_english=language == "en",
            short_line=limits["fineweb_short_line_length"] or 0,
            phrases=_C4_PHRASES if "c4" in sets else None,
            fewest_words=limits["c4_line_words"] or 0,
            longest_word=limits["c4_word_length"] or float("inf"),
            gram_limits={measure: limit for _, measure, limit, _ in self._rules if "_gram" in measure},
        )

    def verdict(
        self, text: memoryview, is_markdown: bool, headings: list[tuple[Any, ...]], blocks: list[tuple[Any, ...]]
    ) -> _Verdict:
        """Judges a text by its prose. A page that has too little of it is judged with its listings and tables."""
        starts = [start for start, _ in headings]
        measures, edited = self._measurer.measure(text, is_markdown, starts, blocks, prose_only=bool(blocks))
        if blocks and measures["words"] < self._fewest_words:
            measures, edited = self._measurer.measure(text, is_markdown, starts, blocks, prose_only=False)
        if name := first_broken(self._rules, measures):
            return _Verdict(name)
        return _Verdict(None, edited, int(measures["removed_lines"]))


def _published(language: str) -> tuple[Limits, list[str]]:
    """A language's thresholds and stop words."""
    if language == "en":
        return _ENGLISH, _ENGLISH_STOP_WORDS
    own, stop_words = _fineweb2().get(language) or (dict.fromkeys([*_WORD_LENGTHS, "gopher_stop_words"]), [])
    skipped = [*_WORD_LENGTHS, "gopher_many_words"] if language in _WITHOUT_SPACES else []
    sentences = {"c4_few_sentences": _FEWEST_SENTENCES.get(language, _ENGLISH["c4_few_sentences"])}
    spellings = {unicodedata.normalize(form, word) for word in stop_words for form in ("NFC", "NFD")}
    return {**_ENGLISH, **_OTHER_LANGUAGES, **own, **dict.fromkeys(skipped), **sentences}, sorted(spellings)


@cache
def _fineweb2() -> dict[str, tuple[Limits, list[str]]]:
    lines = files("htmlmill.corpus.filters").joinpath("fineweb2.tsv").read_text("utf-8").split("\n")
    (_, _, *names, _), *table = (line.split("\t") for line in lines if line and line[0] != "#")
    return {
        language: (dict(zip(names, map(float, limits), strict=True)), words.split())
        for language, _, *limits, words in table
    }


def _languages(rows: Rows) -> pa.Array:
    """Each row's language. It is detected where another table lacks it, or has codes of its own.

    Latin letters in no language get the English rules.
    """
    languages = rows["text_language"]
    is_odd = pc.invert(pc.is_in(languages, pa.array(["en", *_fineweb2()])))
    if not is_odd.true_count:
        return languages
    texts = rows["text"].filter(is_odd)
    is_latin = pc.match_substring_regex(texts, r"^\PL*\p{Latin}").fill_null(True)
    found = pc.coalesce(from_text(texts, ["text_language"])["text_language"], pc.if_else(is_latin, "en", _UNKNOWN))
    return pc.replace_with_mask(languages, is_odd, found)
