"""Labelled pages: loading them, turning their labels into a target for each block, and scoring a result."""

import re
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

import htmlmill
from htmlmill.urls.hosts import domain_of

Floats = NDArray[np.float64]

FOLDS = 5
# A word is main content if a run of this many around it is in the labelled text. Fewer would match menus by chance.
SHINGLE = 4
# A page's weight is spread over its labelled words, plus these, so that a near-empty label cannot dominate.
WORDS_ADDED = 100
LONG_LABEL = 1000  # Words.
PROSE = 95  # Characters.
SHORTEST_COPY = 35  # Characters. Shorter lines, such as "Reply", repeat by design.
# A passage weighs this much, where all the main text of a fully labelled page weighs 1.
PASSAGE_WEIGHT = 0.15
# Of the manuals, only these have licences that permit training. The others are only scored.
PERMISSIVE_MANUALS = ("python", "postgresql", "commons-io")
# Chinese and Japanese have no spaces, so each character counts as a word.
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")


@dataclass
class LabelledPage:
    """Labelled either with its whole main text, or with a few passages that must and must not appear."""

    utf8: bytes
    url: bytes
    host: str
    corpus: str
    kind: str
    is_packaged_manual: bool
    main_text: str | None = None
    contains: list[str] = field(default_factory=list)
    lacks: list[str] = field(default_factory=list)

    @property
    def may_train(self) -> bool:
        return not self.is_packaged_manual or self.kind in PERMISSIVE_MANUALS


def load(corpus: Path) -> list[LabelledPage]:
    """NAME.parquet has id, url and html. NAME.gold.parquet has id, group, and main_text or contains and lacks.

    A corpus of manuals also names each page's package there.
    """
    labels = {row["id"]: row for row in pq.read_table(corpus.with_suffix(".gold.parquet")).to_pylist()}
    pages = []
    for row in pq.read_table(corpus).to_pylist():
        label = labels[row["id"]]
        host = (domain_of(row["url"]) or row["id"]).removeprefix("www.")
        utf8 = htmlmill.decode(row["html"], url=row["url"], content_type=row.get("content_type")).utf8
        passages = [[_collapse(text) for text in label.get(name, [])] for name in ("contains", "lacks")]
        origin = (row["url"] or "").encode(), host, corpus.stem, label["group"], "package" in label
        pages.append(LabelledPage(utf8, *origin, label.get("main_text"), *passages))
    return pages


def fold_by_host(page: LabelledPage) -> int:
    """Each manual has a generator and a host of its own. Those that are trained on fall in different folds."""
    if page.kind in PERMISSIVE_MANUALS:
        return PERMISSIVE_MANUALS.index(page.kind)
    return zlib.crc32(page.host.encode()) % FOLDS


def fold_by_source(page: LabelledPage) -> str:
    """A corpus that joins several sources names its groups SOURCE-KIND."""
    return page.kind.partition("-")[0] if "-" in page.kind and not page.is_packaged_manual else page.corpus


def targets(page: LabelledPage, blocks: list[str]) -> tuple[Floats, Floats]:
    """For each block, how much of it is main content, and how much that matters."""
    if page.main_text is None:
        return _passage_targets(page, [_collapse(block) for block in blocks])
    block_words = [_words(block) for block in blocks]
    wanted = _words(page.main_text)
    covered = _coverage([word for words in block_words for word in words], wanted)
    sizes = np.array([len(words) for words in block_words])
    shares = np.diff(np.concatenate([[0], np.cumsum(covered)])[[0, *accumulate(sizes)]]) / np.maximum(sizes, 1)
    # A short line between dropped ones, such as a heading under a byline, is in no shingle.
    lines = Counter(tuple(_words(line)) for line in page.main_text.splitlines())
    copies = Counter(map(tuple, block_words))
    whole = [min(1, lines[tuple(words)] / copies[tuple(words)]) for words in block_words]
    target = _favour_one_copy(np.maximum(shares, whole), blocks)
    weight = sizes / (len(wanted) + WORDS_ADDED)
    # A label that the page hardly shows came from its scripts. A long one that lacks much of the page's prose was cut
    # short. Neither says much about the blocks that it leaves out.
    shown, prose = weight @ target, weight @ np.array([len(block) >= PROSE for block in blocks], float)
    return target, weight * min(1, 2 * shown) * (2 / (1 + max(1, prose)) if len(wanted) > LONG_LABEL else 1)


def word_f1(page: LabelledPage, text: str) -> float:
    found, wanted = Counter(_words(text)), Counter(_words(page.main_text or ""))
    total = found.total() + wanted.total()
    return 2 * (found & wanted).total() / total if total else 1.0


def word_recall(page: LabelledPage, text: str) -> float:
    wanted = Counter(_words(page.main_text or ""))
    return (Counter(_words(text)) & wanted).total() / wanted.total() if wanted else 1.0


def passage_f1(results: list[tuple[LabelledPage, str]]) -> float:
    hits = leaks = wanted = 0
    for page, text in results:
        collapsed = _collapse(text)
        hits += sum(passage in collapsed for passage in page.contains)
        leaks += sum(passage in collapsed for passage in page.lacks)
        wanted += len(page.contains)
    return 2 * hits / (hits + leaks + wanted)


def _coverage(words: list[str], wanted: list[str]) -> Floats:
    """Text that the page has twice and the label once counts half at each place."""
    shingles = list(zip(*(words[start:] for start in range(SHINGLE)), strict=False))
    in_page, in_label = Counter(shingles), Counter(zip(*(wanted[start:] for start in range(SHINGLE)), strict=False))
    shares = np.array([min(1, in_label[shingle] / in_page[shingle]) for shingle in shingles])
    covered = np.zeros(len(words))
    for offset in range(SHINGLE if shingles else 0):
        window = covered[offset : offset + len(shares)]
        np.maximum(window, shares, out=window)
    return covered


def _favour_one_copy(target: Floats, blocks: list[str]) -> Floats:
    """Half a label on each of two copies would teach the model to keep both or none. The one amid content gets it."""
    around = np.convolve(np.pad(target, 2), [1, 1, 0, 1, 1], "valid") if blocks else target
    copies = defaultdict(list)
    for index, block in enumerate(blocks):
        if len(block) >= SHORTEST_COPY:
            copies[block].append(index)
    for indexes in copies.values():
        left = target[indexes].sum()
        for index in sorted(indexes, key=lambda index: -round(around[index] / 2)):
            target[index] = min(1, left)
            left -= target[index]
    return target


def _passage_targets(page: LabelledPage, blocks: list[str]) -> tuple[Floats, Floats]:
    target, weight = np.zeros(len(blocks)), np.zeros(len(blocks))
    text, ends = " ".join(blocks), np.cumsum([len(block) + 1 for block in blocks])
    for is_wanted, passages in enumerate((page.lacks, page.contains)):
        for passage in filter(None, passages):
            places = [match.span() for match in re.finditer(re.escape(passage), text)]
            if is_wanted and len(places) > 1:
                continue  # It may be a teaser's copy that is found.
            for start, end in places:
                first, last = np.searchsorted(ends, [start, end - 1], side="right")
                target[first : last + 1] = is_wanted
                weight[first : last + 1] = PASSAGE_WEIGHT / len(places) / (last + 1 - first)
    return target, weight


def _words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def _collapse(text: str) -> str:
    return " ".join(text.split())
