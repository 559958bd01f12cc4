"""Train the main-content model.

Features come from the product's own compiled code, so training cannot drift from what runs.
"""

import argparse
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import lightgbm
import numpy as np
from grafts import grafted
from htmlmill.text.converter import TextConverter
from labelled import Floats, LabelledPage, load, targets
from numpy.typing import NDArray
from synthetic import Texts, generate

from htmlmill.text.main import (
    FIRST_MODEL_WIDTH,
    FIRST_PROBABILITY_COLUMN,
    LEAF_UNIT,
    ROW_WIDTH,
    TYPE_NAMES,
    TYPE_PROBABILITY_STEP,
    load_model,
)
from templates import in_tables, without_classes, without_names, without_tags

Trees = list[list[list[int]]]
Model = dict[str, Trees]
Bytes = NDArray[np.uint8]

SEED = 2
# Most blocks are menu entries that weigh next to nothing. A sample of them, made this heavy, trains much faster.
LIGHTEST = 0.009
# The second model must learn how far to trust the first and the types on a new site. So it sees each page through ones
# that were fitted without that page's part of the hosts.
HOST_PARTS = 3
# Most labelled pages are articles, so rarer kinds count for more. A manual's pages all have one design, and count less.
KIND_WEIGHTS = {"product": 3, "listing": 2, "collection": 2, "forum": 1.5, "documentation": 1.5}
MANUAL_WEIGHT = 0.3
# Each page is also learnt in one template of each row, for the sites that give few hints or none, and an article with
# another site's boilerplate in it. The numbers are parts of the page's weight.
AS_WRITTEN, GRAFTED = 0.7, 0.15
TEMPLATES = [([without_tags, without_names, without_names], 0.2), ([without_classes, without_classes, in_tables], 0.1)]
# How many synthetic pages of each kind are learnt, in which templates, and what part of a real page's weight each has.
SYNTHETIC_PAGES = {"article": 2400, "forum": 400, "product": 300, "listing": 150, "plain": 350}
SYNTHETIC_TEMPLATES = [bytes, bytes, bytes, without_names, without_classes, in_tables]
SYNTHETIC = 0.15
SYNTHETIC_ERRORS = 20  # Their labels are exact, so a block that the first model has wrong counts this much more.
SYNTHETIC_THREADS = 3  # How much more they count towards the type, as few real threads are short.
EASY_BLOCKS = 0.2  # The share of the blocks that the first model has right which the second learns from.
# Few labelled pages are small, so those get a second model of their own. It learns the synthetic pages, which would
# mislead the other, and this share of the real blocks.
REAL_BLOCKS = 0.3
# The types of page that the model tells, and the last word of the groups that are of them.
PAGE_TYPES = {
    "manual": ["documentation"],
    "article": ["article", "news", "page", "recipe"],
    "thread": ["forum"],
    "product": ["product"],
    "index": ["listing", "collection"],
}
# All were chosen by cross-validation.
COMMON = {
    "objective": "cross_entropy",
    "min_data_in_leaf": 20,
    "min_sum_hessian_in_leaf": 0.01,
    "max_bin": 63,
    "seed": SEED,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
FIRST = {"num_iterations": 60, "num_leaves": 16, "learning_rate": 0.25, "feature_fraction": 0.4, "lambda_l2": 0.5}
SECOND = {
    "num_iterations": 144,
    "num_leaves": 28,
    "learning_rate": 0.18,
    "extra_trees": True,
    "feature_fraction": 0.4,
    # These keep a leaf from learning one page by heart.
    "lambda_l2": 1,
    "min_sum_hessian_in_leaf": 0.2,
}
SMALL = SECOND | {"num_iterations": 80, "num_leaves": 22, "learning_rate": 0.28, "extra_trees": False, "lambda_l2": 0.5}
PAGE_TYPE = {"num_iterations": 40, "num_leaves": 6, "learning_rate": 0.3, "feature_fraction": 0.2, "lambda_l2": 2}
CREDIT = (
    "Trained on the development split of the Web Content eXtraction Benchmark by Murrough Foley (CC BY 4.0); "
    "trafilatura's evaluation set (Apache 2.0), labelled by Adrien Barbaresi, Lukas Kozmus, Lena Klink and tsolewski; "
    "magic-html's benchmark by OpenDataLab (Apache 2.0); the Harvest forum corpus by Weichselbraun, Brasoveanu, "
    "Waldvogel and Odoni (Apache 2.0); Fundus's test pages by Dallabetta, Dobberstein and Wey (MIT); the test pages of "
    "recipe-scrapers (MIT); and the manuals of Python (PSF licence), PostgreSQL (PostgreSQL licence), Apache Commons "
    "IO and OkHttp (Apache 2.0), Starknet Devnet, Knex and the Rust Rand Book (MIT) and msgspec (BSD)."
)


@dataclass
class Example:
    """A page in one template, and a sample of its blocks."""

    page: LabelledPage
    part: float  # Of its page's weight.
    sample: NDArray[np.intp]
    features: Bytes  # The first model's.
    target: Floats
    weight: Floats


def converter(model: Model) -> TextConverter:
    return TextConverter(markdown=False, links=False, images=False, model=load_model(model))


def variants(pages: list[LabelledPage]) -> Iterator[tuple[LabelledPage, float]]:
    """The pages to learn from, each with its part of a page's weight."""
    random = Random(SEED)
    for page in pages:
        yield page, 1 if page.is_packaged_manual else AS_WRITTEN
        for rewrites, part in [] if page.is_packaged_manual else TEMPLATES:
            yield replace(page, utf8=random.choice(rewrites)(page.utf8)), part
    articles = [page for page in pages if page.main_text and _is_of(page, "article")]
    texts = Texts.of([page.main_text or "" for page in articles])
    yield from ((page, GRAFTED) for page in grafted(articles, texts, random))
    for kind, count in SYNTHETIC_PAGES.items():
        for number in range(count):
            markup, text = generate(kind, texts, random)
            utf8 = random.choice(SYNTHETIC_TEMPLATES)(markup.encode())
            yield LabelledPage(utf8, b"", f"{kind}{number}", "synthetic", kind, False, True, text), SYNTHETIC


def make_examples(pages: list[LabelledPage]) -> list[Example]:
    """Pages without text give none."""
    engine, examples, random = converter({}), [], np.random.default_rng(SEED)
    assert engine.extractor
    seen: list[list[str]] = []
    engine.extractor.observer = lambda extractor: seen.append(extractor.texts())
    for page, part in variants([page for page in pages if page.may_train]):
        engine.text_of(page.utf8, page.url)
        if not seen:
            continue
        target, weight = targets(page, seen.pop())
        weight = weight * part * _weight_of(page)
        sample = np.flatnonzero(random.random(len(weight)) < weight / LIGHTEST)
        blocks = _features(engine)[0][sample, :FIRST_MODEL_WIDTH]
        examples.append(Example(page, part, sample, blocks, target[sample].clip(0, 1), weight[sample].clip(LIGHTEST)))
    return examples


def train(examples: list[Example]) -> Model:
    features, target, weight = _joined([(example.features, example.target, example.weight) for example in examples])
    parts = np.array([(zlib.crc32(example.page.host.encode()) >> 8) % HOST_PARTS for example in examples])
    sizes = [len(example.sample) for example in examples]
    first = _fit(features, target, weight, FIRST)
    model, errors = {"first": _trees(first)}, weight * (target - first.predict(features, num_threads=1)) ** 2
    engines = [
        converter({"first": _trees(_fit(features[seen], target[seen], weight[seen], FIRST))})
        for seen in (np.repeat(parts != part, sizes) for part in range(HOST_PARTS))
    ]

    rows, page_rows, random = [], [], np.random.default_rng(SEED)
    for example, part, own_errors in zip(examples, parts, np.split(errors, np.cumsum(sizes)[:-1]), strict=True):
        engines[part].text_of(example.page.utf8, example.page.url)
        block_rows, possible, page_row = _features(engines[part])
        chosen = (possible.start <= example.sample) & (example.sample < possible.stop)
        own = block_rows[example.sample[chosen]], example.target[chosen], example.weight[chosen]
        rows.append(_reweighted(example, *own, own_errors.sum(), random))
        page_rows.append(page_row)

    features, target, weight = _joined(rows)
    sizes = [len(row[1]) for row in rows]
    for column, name in enumerate(TYPE_NAMES, FIRST_MODEL_WIDTH):
        model[name], probabilities = _fit_type(name, examples, np.array(page_rows), parts)
        features[:, column] = np.repeat(255 * probabilities // TYPE_PROBABILITY_STEP, sizes)
    is_synthetic = np.repeat([example.page.is_synthetic for example in examples], sizes)
    for name, settings, chosen in (
        ("second", SECOND, ~is_synthetic),
        ("small", SMALL, is_synthetic | (random.random(len(target)) < REAL_BLOCKS)),
    ):
        model[name] = _trees(_fit(features[chosen], target[chosen], weight[chosen], settings))
    return model


def _reweighted(
    example: Example, rows: Bytes, target: Floats, weight: Floats, error: float, random: np.random.Generator
) -> tuple[Bytes, Floats, Floats]:
    """An example's blocks for the second model: fewer of those that the first has right, and weighted by its errors."""
    wrong = abs(rows[:, FIRST_PROBABILITY_COLUMN] / 255 - target)
    if example.page.is_synthetic:
        weight = weight * (1 + SYNTHETIC_ERRORS * wrong)
    else:  # A label that the first model cannot follow at all is mostly a wrong one.
        weight = weight / (1 + error / example.part / _weight_of(example.page))
    rate = np.clip(4 * wrong, EASY_BLOCKS, 1)
    chosen = random.random(len(rate)) < rate
    return rows[chosen], target[chosen], (weight / rate)[chosen]


def _fit_type(name: str, examples: list[Example], features: Bytes, parts: NDArray[Any]) -> tuple[Trees, Floats]:
    """The model for a type of page, and its probability for each page had it not seen that page's host."""
    target, weight = _type_targets(name, examples)
    probabilities = np.zeros(len(examples))
    for part in range(HOST_PARTS):
        unseen = _fit(features[parts != part], target[parts != part], weight[parts != part], PAGE_TYPE)
        probabilities[parts == part] = unseen.predict(features[parts == part], num_threads=1)
    return _trees(_fit(features, target, weight, PAGE_TYPE)), probabilities


def _type_targets(name: str, examples: list[Example]) -> tuple[Floats, Floats]:
    target = np.array([_is_of(example.page, name) for example in examples], float)
    return target, np.array([example.part * _weight_for_type(example.page, name) for example in examples])


def _weight_for_type(page: LabelledPage, name: str) -> float:
    """The pages of a rare type count double. A plain synthetic page may be of any."""
    if page.is_packaged_manual:
        return MANUAL_WEIGHT
    if page.kind == "plain":
        return 0
    weight = 2 if name != "article" and _is_of(page, name) else 1
    return weight * SYNTHETIC_THREADS if page.is_synthetic and name == "thread" else weight


def _weight_of(page: LabelledPage) -> float:
    return 1 if page.is_synthetic else MANUAL_WEIGHT if page.is_packaged_manual else KIND_WEIGHTS.get(page.kind, 1)


def _is_of(page: LabelledPage, page_type: str) -> bool:
    return ("documentation" if page.is_packaged_manual else page.kind.rpartition("-")[2]) in PAGE_TYPES[page_type]


def _features(engine: TextConverter) -> tuple[Bytes, slice, Bytes]:
    """Of the last page: a row for each block, the blocks whose rows are filled in to the end, and the page's row."""
    assert engine.extractor
    rows, possible, page = engine.extractor.features()
    return np.frombuffer(rows, np.uint8).reshape(-1, ROW_WIDTH), possible, np.frombuffer(page, np.uint8)


def _joined(rows: list[Any]) -> list[NDArray[Any]]:
    return [np.concatenate(column).astype(np.float32) for column in zip(*rows, strict=True)]


def _fit(features: NDArray[Any], target: Floats, weight: Floats, settings: dict[str, Any]) -> lightgbm.Booster:
    data = lightgbm.Dataset(features.astype(np.float32, copy=False), target, weight=weight, params=COMMON)
    return lightgbm.train(COMMON | settings, data)


def _trees(booster: lightgbm.Booster) -> Trees:
    return [_flatten(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]


def _flatten(root: dict[str, Any]) -> list[list[int]]:
    """LightGBM's nested tree in the form that forest.h reads."""
    splits: list[int] = []
    values, waiting = {}, [(root, 0)]
    while waiting:
        node, leaf = waiting.pop()
        if "leaf_value" in node:
            values[leaf] = round(node["leaf_value"] * LEAF_UNIT)
        else:
            splits += [leaf, node["split_feature"], int(node["threshold"])]
            waiting += [(node["left_child"], leaf), (node["right_child"], len(splits) // 3)]
    return [splits, [values[leaf] for leaf in range(len(values))]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, help="NAME.parquet, with NAME.gold.parquet beside it")
    parser.add_argument("--write", type=Path, required=True, help="where the model goes")
    args = parser.parse_args()
    model = train(make_examples([page for corpus in sorted(args.corpora) for page in load(corpus)]))
    args.write.write_text(json.dumps({"credit": CREDIT, **model}, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
