"""Chooses among the legacy encodings: labels first, then the domain's past, then detectors, until one reads well."""

from collections import Counter

from htmlmill.encoding.cache import DomainCache
from htmlmill.encoding.detectors import ask_chardetng, ask_charset_normalizer
from htmlmill.encoding.labels import Label
from htmlmill.encoding.priors import COMMON, LEGACY
from htmlmill.encoding.ranking import Ranking

# Each kind of evidence's head start, in bits. Calibrated on the pages of benchmarks/encodings_compare.py. A lower one
# for labels catches more wrong labels on one-line pages, but starts to overrule right ones, which are far commoner.
LABEL_BITS = 14
_LATIN1_LABEL_BITS = 8  # often a server's or an editor's default
_LATER_LABEL_BITS = 2  # less for each label that a browser would prefer
_DOMAIN_BITS = 3
_DETECTOR_BITS = 5

# A host with this many encodings is likely an archive or a blog platform. Its past gives no head start, only a cap
# on each encoding's rarity, and it decides a page only with a clear lead.
_MIXED_ENCODINGS = 3
_MIXED_RARITY_BITS = 6


class LegacyChooser:
    def __init__(self, detector: str, domain_cache: bool, counts: Counter[str]) -> None:
        self._detector = detector
        self._cache = DomainCache() if domain_cache else None
        self._counts = counts

    def choose(self, ranking: Ranking, labels: list[Label]) -> None:
        """Ranks the candidates until one reads well, and leaves the winner in `ranking.best`."""
        _propose_labels(ranking, labels)
        declared = ranking.best
        if not ranking.confirm_best() and not self._ask_cache(ranking):
            self._ask_detectors(ranking)
            ranking.defend(declared)
        if self._cache and ranking.domain and ranking.is_confident and ranking.best.encoding != "utf-8":
            self._cache.learn(ranking.domain, ranking.best.encoding)

    def _ask_cache(self, ranking: Ranking) -> bool:
        if not self._cache or not ranking.domain:
            return False
        earlier = self._cache.recall(ranking.domain)
        if ranking.notes is not None:
            ranking.notes.append(f"earlier pages of {ranking.domain}: {', '.join(earlier) or 'none'}")
        is_mixed = len(earlier) >= _MIXED_ENCODINGS
        for encoding in earlier:
            handicap = min(ranking.rarity[encoding], _MIXED_RARITY_BITS) if is_mixed else -_DOMAIN_BITS
            ranking.propose(encoding, "domain", handicap)
        if not earlier or not ranking.confirm_best() or (is_mixed and not ranking.is_confident):
            return False
        self._counts["cache_hits"] += 1
        return True

    def _ask_detectors(self, ranking: Ranking) -> None:
        self._counts["detector_calls"] += 1
        if self._detector == "auto":
            if _take_opinion(ranking, "chardetng", ask_chardetng(ranking.sample, ranking.top_level_domain)):
                return
            # chardetng rules an encoding out for one bad byte, and does not know them all.
            ranking.compare(COMMON)
            if not ranking.is_gibberish:
                return
        if not _take_opinion(ranking, "charset-normalizer", ask_charset_normalizer(ranking.sample)):
            ranking.propose("windows-1252", "default", 0)


def _propose_labels(ranking: Ranking, labels: list[Label]) -> None:
    for position, (encoding, source) in enumerate(labels):
        if encoding in LEGACY:
            head_start = _LATIN1_LABEL_BITS if encoding == "windows-1252" else LABEL_BITS
            ranking.propose(encoding, source, _LATER_LABEL_BITS * position - head_start)


def _take_opinion(ranking: Ranking, detector: str, encoding: str | None) -> bool:
    if ranking.notes is not None:
        ranking.notes.append(f"{detector} says {encoding or 'nothing'}")
    if encoding:
        ranking.propose(encoding, "detected", ranking.rarity[encoding] - _DETECTOR_BITS)
    return ranking.confirm_best()
