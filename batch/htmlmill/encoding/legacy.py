"""Chooses among the legacy encodings: labels first, then the domain's past, then detectors, until one reads well."""

from collections import Counter

from htmlmill.encoding.cache import DomainCache
from htmlmill.encoding.contest import Contest
from htmlmill.encoding.detectors import ask_chardetng, ask_charset_normalizer
from htmlmill.encoding.kinship import COMMON, LEGACY
from htmlmill.encoding.labels import Label

# Each kind of evidence's head start, in bits. Calibrated on the pages of benchmarks/encodings_compare.py. A lower one
# for labels catches more wrong labels on one-line pages, but starts to overrule right ones, which are far commoner.
LABEL_BITS = 14
_LATIN1_LABEL_BITS = 8  # often a server's or an editor's default
_LATER_LABEL_BITS = 2  # less for each label that a browser would prefer
_DOMAIN_BITS = 3
_DETECTOR_BITS = 5

# A host with this many encodings is likely an archive or a blog platform. Its past gives no head start, only a cap
# on each encoding's rarity, and it answers only with a clear lead.
_MIXED_ENCODINGS = 3
_MIXED_RARITY_BITS = 6


class LegacyChooser:
    def __init__(self, detector: str, domain_cache: bool, counts: Counter[str]) -> None:
        self._detector = detector
        self._cache = DomainCache() if domain_cache else None
        self._counts = counts

    def choose(self, contest: Contest, labels: list[Label]) -> None:
        """Leaves the answer in `contest.best`."""
        _propose_labels(contest, labels)
        declared = contest.best
        if not contest.settle() and not self._ask_cache(contest):
            self._ask_detectors(contest)
            contest.defend(declared)
        if self._cache and contest.domain and contest.is_confident and contest.best.encoding != "utf-8":
            self._cache.learn(contest.domain, contest.best.encoding)

    def _ask_cache(self, contest: Contest) -> bool:
        if not self._cache or not contest.domain:
            return False
        earlier = self._cache.recall(contest.domain)
        if contest.notes is not None:
            contest.notes.append(f"earlier pages of {contest.domain}: {', '.join(earlier) or 'none'}")
        is_mixed = len(earlier) >= _MIXED_ENCODINGS
        for encoding in earlier:
            handicap = min(contest.rarity[encoding], _MIXED_RARITY_BITS) if is_mixed else -_DOMAIN_BITS
            contest.propose(encoding, "domain", handicap)
        if not earlier or not contest.settle() or (is_mixed and not contest.is_confident):
            return False
        self._counts["cache_hits"] += 1
        return True

    def _ask_detectors(self, contest: Contest) -> None:
        self._counts["detector_calls"] += 1
        if self._detector == "auto":
            if _take_opinion(contest, "chardetng", ask_chardetng(contest.sample, contest.top_level_domain)):
                return
            # It rules an encoding out for one bad byte, and does not know them all.
            contest.compare(COMMON)
            if not contest.is_gibberish:
                return
        if not _take_opinion(contest, "charset-normalizer", ask_charset_normalizer(contest.sample)):
            contest.propose("windows-1252", "default", 0)


def _propose_labels(contest: Contest, labels: list[Label]) -> None:
    for position, (encoding, source) in enumerate(labels):
        if encoding in LEGACY:
            head_start = _LATIN1_LABEL_BITS if encoding == "windows-1252" else LABEL_BITS
            contest.propose(encoding, source, _LATER_LABEL_BITS * position - head_start)


def _take_opinion(contest: Contest, detector: str, encoding: str | None) -> bool:
    if contest.notes is not None:
        contest.notes.append(f"{detector} says {encoding or 'nothing'}")
    if encoding:
        contest.propose(encoding, "detected", contest.rarity[encoding] - _DETECTOR_BITS)
    return contest.settle()
