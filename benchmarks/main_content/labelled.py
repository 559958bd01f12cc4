"""Labelled pages: loading them, turning their labels into a target for each block, and scoring a result."""

import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

import lxml.html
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
MOST_PASSAGES = 6  # More share that weight.
SYNTHETIC_BLOCKS = 20  # So many blocks of a synthetic page weigh 1.
# A block weighs as much as its words and these, or the models would learn nothing about short lines.
WORDS_OF_A_BLOCK = 1
# Of the manuals and guides, these have licences that permit training. The others are only scored.
GENERATORS = ("python", "postgresql", "commons-io", "dokka", "docusaurus", "mdbook", "material", "furo", "vitepress")
FRAME_TAGS = ("nav", "footer")
BOILERPLATE_NAMES = re.compile(r"(^| )(comments|comment-?list|reviews|related|newsletter|sidebar)\b", re.I)
PARSER = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True)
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
    is_synthetic: bool = False
    main_text: str | None = None
    contains: list[str] = field(default_factory=list)
    lacks: list[str] = field(default_factory=list)

    @property
    def may_train(self) -> bool:
        return not self.is_packaged_manual or self.kind in GENERATORS


def load(corpus: Path) -> list[LabelledPage]:
    """NAME.parquet has id, url and html. NAME.gold.parquet has id, group, and main_text or passages.

    Those that must appear are `contains` or `passages`, and those that must not, `lacks`. A corpus of manuals names
    each page's `package` there, or has generators as its groups.
    """
    labels = {row["id"]: row for row in pq.read_table(corpus.with_suffix(".gold.parquet")).to_pylist()}
    pages = []
    for row in pq.read_table(corpus).to_pylist():
        label = labels[row["id"]]
        host = (domain_of(row["url"]) or row["id"]).removeprefix("www.")
        utf8 = htmlmill.decode(row["html"], url=row["url"], content_type=row.get("content_type")).utf8
        origin = (row["url"] or "").encode(), host, corpus.stem, label["group"]
        page = LabelledPage(utf8, *origin, is_packaged_manual="package" in label or label["group"] in GENERATORS)
        page.main_text, page.lacks = label.get("main_text"), label.get("lacks", [])
        page.contains = label.get("contains") or label.get("passages") or []
        if "passages" in label:
            page.lacks = _named_boilerplate(page)
        pages.append(page)
    return pages


def _named_boilerplate(page: LabelledPage) -> list[str]:
    """Passages from the boxes whose names call them comments, teasers or navigation, for a label without `lacks`."""
    wanted, passages = squeeze(" ".join(page.contains)), []
    for element in lxml.html.document_fromstring(page.utf8, PARSER).iter("div", "section", "ol", "ul", *FRAME_TAGS):
        if element.tag in FRAME_TAGS or BOILERPLATE_NAMES.search(f"{element.get('id')} {element.get('class')}"):
            texts = element.xpath(".//text()[not(ancestor::script or ancestor::style)]")
            long_texts = [text for text in map(squeeze, texts) if len(text) > SHORTEST_COPY]
            passages += [] if any(text in wanted for text in long_texts) else long_texts
    return list(dict.fromkeys(passages))


def fold_by_host(page: LabelledPage) -> int:
    """Each manual has a generator and a host of its own. Those that are trained on are spread over the folds."""
    if page.kind in GENERATORS:
        return GENERATORS.index(page.kind) % FOLDS
    return zlib.crc32(page.host.encode()) % FOLDS


def fold_by_source(page: LabelledPage) -> str:
    """A corpus that joins several sources names its groups SOURCE-KIND."""
    return page.kind.partition("-")[0] if "-" in page.kind and not page.is_packaged_manual else page.corpus


def targets(page: LabelledPage, blocks: list[str]) -> tuple[Floats, Floats]:
    """For each block, how much of it is main content, and how much that matters."""
    if page.main_text is None:
        return _passage_targets(page, [squeeze(block) for block in blocks])
    if page.is_synthetic:
        content = {squeeze(line) for line in page.main_text.splitlines()}
        target = np.array([squeeze(block.partition("\n")[0]) in content for block in blocks], float)
        return target, np.full(len(blocks), 1 / SYNTHETIC_BLOCKS)
    lines = [tuple(_words(line)) for block in blocks for line in block.split("\n")]
    wanted = _words(page.main_text)
    covered = _coverage([word for line in lines for word in line], wanted)
    line_sizes = np.array([len(line) for line in lines])
    found = np.diff(np.concatenate([[0], np.cumsum(covered)])[[0, *accumulate(line_sizes)]])
    # A short line between dropped ones, such as a heading under a byline, is in no shingle.
    in_label, in_page = Counter(tuple(_words(line)) for line in page.main_text.splitlines()), Counter(lines)
    found = np.maximum(found, line_sizes * [min(1, in_label[line] / in_page[line]) for line in lines])
    starts = [0, *accumulate(block.count("\n") + 1 for block in blocks[:-1])]
    sizes = np.add.reduceat(line_sizes, starts)
    target = _favour_one_copy(np.add.reduceat(found, starts) / np.maximum(sizes, 1), blocks)
    weight = (sizes + WORDS_OF_A_BLOCK * (sizes > 0)) / (len(wanted) + WORDS_ADDED)
    # A label that the page hardly shows came from its scripts. A long one that lacks much of the page's prose was cut
    # short. Neither says much about the blocks that it leaves out.
    shown, prose = (
        weight @ target,
        weight @ np.array([len(block.partition("\n")[0]) >= PROSE for block in blocks], float),
    )
    return target, weight * min(1, 2 * shown) * (2 / (1 + max(1, prose)) if len(wanted) > LONG_LABEL else 1)


def word_f1(page: LabelledPage, text: str) -> float:
    found, wanted = Counter(_words(text)), Counter(_words(page.main_text or ""))
    total = found.total() + wanted.total()
    return 2 * (found & wanted).total() / total if total else 1.0


def word_recall(page: LabelledPage, text: str) -> float:
    wanted = Counter(_words(page.main_text or ""))
    return (Counter(_words(text)) & wanted).total() / wanted.total() if wanted else 1.0


def passage_recall(page: LabelledPage, text: str) -> float:
    letters = squeeze(text)
    return sum(squeeze(passage) in letters for passage in page.contains) / len(page.contains)


def passage_f1(results: list[tuple[LabelledPage, str]]) -> float:
    hits = leaks = wanted = 0
    for page, text in results:
        collapsed = _collapse(text)
        hits += sum(_collapse(passage) in collapsed for passage in page.contains)
        leaks += sum(_collapse(passage) in collapsed for passage in page.lacks)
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
    text, ends = "".join(blocks), np.cumsum([len(block) for block in blocks])
    for is_wanted, passages in enumerate((page.lacks, page.contains)):
        for passage in filter(None, map(squeeze, passages)):
            places = [match.span() for match in re.finditer(passage, text)]
            if is_wanted and len(places) > (2 if page.kind == "recipe" else 1):
                continue  # It may be a teaser's copy that is found.
            for start, end in places:
                first, last = np.searchsorted(ends, [start, end - 1], side="right")
                target[first : last + 1] = is_wanted
                weight[first : last + 1] += min(1, MOST_PASSAGES / len(passages)) / len(places) / (last + 1 - first)
    return target, PASSAGE_WEIGHT * weight


def squeeze(text: str) -> str:
    """Its letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def _words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def _collapse(text: str) -> str:
    return " ".join(text.split())
