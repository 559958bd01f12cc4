"""Weighs the encodings proposed for one page by how well its sample reads in each.

A single-byte decoding never fails, so "it decodes" shows nothing. Each candidate's score is the bits that its
reading costs the letter model, plus a handicap that is lower the better the evidence for it. The lowest score wins.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from htmlmill.encoding.priors import COMMON, LATIN, LOOK_ALIKES, rarity_under
from htmlmill.encoding.readers import reader
from htmlmill.encoding.scan import LetterTable, cost_of

# Bits per letter. Of 2,800 legacy web pages, the right reading was under these three in 97%, 99.6% and 99.9%. In
# non-Latin scripts the best wrong reading, look-alikes aside, was under them in none, 1% and 39%.
_PLAINLY_FLUENT = 4.8
_FLUENT = 5.3
_GIBBERISH = 6.5
# On the same pages, a non-Latin script read as Latin-1 always cost over 1.5 times its right reading.
_FAR_WORSE = 1.4
# Odds of 4,000 to 1. Accuracy is the same from 6 to 20.
_CLEAR_LEAD_BITS = 12
# A detector's answer on so few non-ASCII bytes is a guess.
_FEW_BYTES = 8

_HIGH_BYTES = bytes(range(0x80, 0x100))
_NO_LIMIT = 1 << 30


@cache
def _letter_table() -> LetterTable:
    return LetterTable(json.loads(Path(__file__).with_name("letters.json").read_bytes()))


def bits_of(word: str) -> int:
    """What a word costs the letter model."""
    cost = cost_of(_letter_table(), f" {word} ", _NO_LIMIT)
    return cost[0] if cost else _NO_LIMIT


@dataclass(slots=True)
class Candidate:
    encoding: str
    source: str | None
    """The evidence that named it, or None if it was only tried for comparison."""
    text: str
    score: int
    bits_per_letter: float


_NOBODY = Candidate("windows-1252", None, "", _NO_LIMIT, _NO_LIMIT)


class Ranking:
    def __init__(self, sample: bytes, domain: str | None, notes: list[str] | None) -> None:
        self.sample = sample
        self.high_bytes = len(sample) - len(sample.translate(None, _HIGH_BYTES))
        self.domain = domain
        self.top_level_domain = domain.rpartition(".")[2] if domain else ""
        self.rarity = rarity_under(self.top_level_domain)
        self.notes = notes
        self.best = _NOBODY
        self._runner_up_score = _NO_LIMIT
        self._costs: dict[str, tuple[int, float] | None] = {}
        self._tried: set[str] = set()

    @property
    def is_gibberish(self) -> bool:
        return self.best.bits_per_letter > _GIBBERISH

    @property
    def is_confident(self) -> bool:
        return self._runner_up_score - self.best.score >= _CLEAR_LEAD_BITS and not self.is_gibberish

    def propose(self, encoding: str, source: str | None, handicap: int) -> None:
        self._tried.add(encoding)
        self.enter(encoding, source, handicap, reader(encoding)(self.sample))

    def compare(self, encodings: tuple[str, ...], discount: int = 0) -> None:
        """Tries encodings that nothing has named."""
        for encoding in encodings:
            if encoding not in self._tried:
                rarity = self.rarity[encoding]
                self.propose(encoding, None, max(rarity - discount, min(rarity, 0)))

    def confirm_best(self) -> bool:
        """Whether the best candidate has evidence behind it, reads like real text and beats its likely rivals."""
        best = self.best
        if best.source is None or best.bits_per_letter > _FLUENT:
            return False
        # A domain's earlier pages may have read the same in a look-alike, so they speak for the whole group.
        discount = max(0, self.rarity[best.encoding]) if best.source == "domain" else 0
        self.compare(LOOK_ALIKES.get(best.encoding, ()), discount)
        if best.bits_per_letter > _PLAINLY_FLUENT or (best.source == "detected" and self.high_bytes <= _FEW_BYTES):
            self.compare(COMMON)
        elif 2 * self.high_bytes < len(self.sample):
            # Among ASCII letters, one from the wrong alphabet is too little to spoil the average.
            self.compare(LATIN)
        return self.best.source is not None

    def defend(self, declared: Candidate) -> None:
        """Restores the declared encoding if no reading is good: the model may not know the page's language or words."""
        best = self.best
        if best.text != declared.text and best.bits_per_letter > max(_FLUENT, declared.bits_per_letter / _FAR_WORSE):
            self.best, self._runner_up_score = declared, declared.score
            if self.notes is not None:
                self.notes.append(f"{best.encoding} does not read well enough to overrule {declared.encoding}")

    def enter(self, encoding: str, source: str | None, handicap: int, text: str) -> None:
        """Scores one reading of the sample, and makes it the best if it beats the others so far."""
        best = self.best
        cost = self._costs.get(text)
        if cost is None:
            limit = max(0, best.score + _CLEAR_LEAD_BITS - handicap) if self.notes is None else _NO_LIMIT
            cost = self._costs[text] = cost_of(_letter_table(), text, limit)
            if cost is None:
                return
        score, is_rival = cost[0] + handicap, text != best.text
        if self.notes is not None and (source or (is_rival and score < best.score + 2 * _CLEAR_LEAD_BITS)):
            self.notes.append(
                f"  {encoding} ({source or 'for comparison'}) scores {score}, "
                f"at {cost[1]:.1f} bits a letter: {text.strip()[:40]!r}"
            )
        if is_rival:
            self._runner_up_score = min(self._runner_up_score, max(score, best.score))
        if score < best.score:
            if not is_rival:  # The same text keeps the evidence that named it before.
                source = source or best.source
            self.best = Candidate(encoding, source, text, score, cost[1])
