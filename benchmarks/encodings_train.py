"""Rebuilds batch/htmlmill/encoding/letters.json: what each letter and pair of letters costs in each language.

    python benchmarks/encodings_train.py [/usr/share/locale]

A cost is -log2 of a frequency, rounded to whole bits. A space stands for the edge of a word.
"""

import json
import sys
import unicodedata
from collections import Counter, defaultdict
from itertools import groupby, pairwise, product
from math import log2
from pathlib import Path
from string import ascii_lowercase

from encodings_catalogues import messages

from htmlmill.encoding.symbols import VOWEL_POINTS

Costs = dict[str, float]

OUTPUT = Path(__file__).parent.parent / "batch/htmlmill/encoding/letters.json"
ALPHABETS = {
    "LATIN": "ca cs cy da de en eo es et fi fr ga hr hu is it lt lv nb nl pl pt_BR ro sk sl sq sv tr vi",
    "CYRILLIC": "be bg mk ru sr uk",
    "GREEK": "el",
    "HEBREW": "he yi",
    "ARABIC": "ar fa",
    "THAI": "th",
}
# Software messages have a narrow vocabulary. Each national standard lists its language's everyday characters in
# one range, and these share a quarter of the probability.
EVERYDAY = {
    "ja": ("euc_jp", [(0xA4A1, 0xA5F6), (0xB0A1, 0xCFD3)]),
    "ko": ("euc_kr", [(0xB0A1, 0xC8FE)]),
    "zh_CN": ("gb2312", [(0xB0A1, 0xD7F9)]),
    "zh_TW": ("big5", [(0xA440, 0xC67E)]),
}
EVERYDAY_SHARE = 0.25
# Half-width katakana are absent from catalogues and common on old Japanese pages.
HALF_WIDTH_KANA, HALF_WIDTH_BITS = [chr(code) for code in range(0xFF66, 0xFFA0)], 11
# A pair that a language's table lacks costs its second letter and this much more. At 6, right labels began to lose.
UNSEEN_PAIR_BITS = 4
# Windows-1252 serves dozens of languages that have no table here. One pooled table stands for them, in which any
# letter may bear any accent at this cost.
WESTERN, ACCENT_BITS = "ca cy da de en es et fi fr ga is it nl pt_BR sq sv", 4
ACCENTED = "àáâäçèéêëìíîïñòóôöùúûüå"


def words(texts: list[str], script: str) -> Counter[str]:
    def is_letter(char: str) -> bool:
        return unicodedata.category(char)[0] in "LM" and unicodedata.name(char, "").startswith((script, "COMBINING"))

    text = " ".join(word for line in texts for word in line.split() if not set(word) & set("%=/<") and word[0] != "-")
    text = text.translate(dict.fromkeys(map(ord, VOWEL_POINTS)))
    letters = {char for char in set(text) if is_letter(char)}
    # İ has no one-letter lower case, and is evidence of Turkish.
    folded = "İ".join(part.lower() for part in text.split("İ"))
    letters |= {char.lower() for char in letters}
    return Counter("".join(run) for inside, run in groupby(folded, letters.__contains__) if inside)


def alphabet_costs(vocabulary: Counter[str]) -> Costs:
    pairs: Counter[str] = Counter()
    firsts: Counter[str] = Counter()
    for word, count in vocabulary.items():
        for first, second in pairwise(f" {word} "):
            # The root keeps "file" and "error" from standing for the whole language.
            pairs[first + second] += count**0.5
            firsts[first] += count**0.5
    alone = {letter: UNSEEN_PAIR_BITS - log2(count / firsts.total()) for letter, count in firsts.items() if count > 3}
    known = {pair: count for pair, count in pairs.items() if count > 1 and set(pair) <= alone.keys()}
    # Ten imagined sightings of each first letter keep a rare letter's few pairs from looking certain.
    after = {pair: -log2(count / (firsts[pair[0]] + 10)) for pair, count in known.items()}
    return alone | {pair: bits for pair, bits in after.items() if bits < alone[pair[1]]}


def western_costs(vocabularies: list[Counter[str]]) -> Costs:
    pooled: Counter[str] = Counter()
    for vocabulary in vocabularies:
        for word, count in vocabulary.most_common(3000):
            pooled[unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()] += count
    spellings = defaultdict(list)
    for letter in f" {ascii_lowercase}{ACCENTED}":
        spellings[unicodedata.normalize("NFD", letter)[0]].append(letter)
    return {
        "".join(spelt): bits + ACCENT_BITS * (spelt[-1] in ACCENTED)
        for key, bits in alphabet_costs(pooled).items()
        for spelt in product(*(spellings[letter] for letter in key))
    }


def ideograph_costs(texts: list[str], language: str) -> Costs:
    codec, ranges = EVERYDAY[language]
    decoded = (code.to_bytes(2).decode(codec, "ignore") for first, last in ranges for code in range(first, last + 1))
    everyday = {char for char in decoded if char.isalpha() and char >= "\u3000"}
    seen = Counter(char for text in texts for char in text if char.isalpha() and "\u3000" <= char < "\ud800")
    total = seen.total()
    costs = {
        char: -log2((1 - EVERYDAY_SHARE) * seen[char] / total + EVERYDAY_SHARE * (char in everyday) / len(everyday))
        for char in everyday | seen.keys()
    }
    if language == "ja":
        costs |= dict.fromkeys(HALF_WIDTH_KANA, HALF_WIDTH_BITS)
    return costs


def by_cost(costs: Costs, length: int) -> dict[int, str]:
    grouped = defaultdict(list)
    for key, bits in sorted(costs.items()):
        if len(key) == length:
            grouped[round(bits)].append(key)
    return {bits: "".join(keys) for bits, keys in sorted(grouped.items())}


def main() -> None:
    locales = Path(sys.argv[1] if sys.argv[1:] else "/usr/share/locale")
    vocabularies = {
        language: words(messages(locales, language, held_out=False), script)
        for script, languages in ALPHABETS.items()
        for language in languages.split()
    }
    # ISO-8859-8 pages store each line backwards.
    vocabularies["he-visual"] = Counter({word[::-1]: count for word, count in vocabularies["he"].items()})
    models = {language: alphabet_costs(vocabulary) for language, vocabulary in vocabularies.items()}
    models["western"] = western_costs([vocabularies[language] for language in WESTERN.split()])
    for language in EVERYDAY:
        models[language] = ideograph_costs(messages(locales, language, held_out=False), language)
    lines = [
        f'"{language}": ' + json.dumps({"letters": by_cost(costs, 1), "pairs": by_cost(costs, 2)}, ensure_ascii=False)
        for language, costs in sorted(models.items())
    ]
    OUTPUT.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
