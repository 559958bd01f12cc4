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

from htmlmill.text.main import FEATURES, KIND_UNIT, LEAF_UNIT, LOCAL_FEATURES, load_model
from templates import in_tables, without_classes, without_names, without_tags

Trees = list[list[list[int]]]
Model = dict[str, Trees]
Bytes = NDArray[np.uint8]

SEED = 2
# Most blocks are menu entries that weigh next to nothing. A sample of them, made this heavy, trains much faster.
LIGHTEST = 0.009
# The judge must learn how far to trust the screen and the kinds on a new site. So it sees each page through ones that
# were fitted without that page's part of the hosts.
HOST_PARTS = 3
# Most labelled pages are articles, so rarer kinds count for more. A manual's pages all have one design, and count less.
KIND_WEIGHTS = {"product": 3, "listing": 2, "collection": 2, "forum": 1.5, "documentation": 1.5}
MANUAL_WEIGHT = 0.3
# Each page is also learnt in one template of each row, for the sites that give few hints or none, and an article with
# another site's clutter in it. The numbers are parts of the page's weight.
AS_WRITTEN, GRAFTED = 0.7, 0.15
TEMPLATES = [([without_tags, without_names, without_names], 0.2), ([without_classes, without_classes, in_tables], 0.1)]
# The kinds of page that the model tells, and the last word of the groups that are of them.
PAGE_KINDS = {
    "manual": ["documentation"],
    "article": ["article", "news", "page"],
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
SCREEN = {"num_iterations": 60, "num_leaves": 16, "learning_rate": 0.25, "feature_fraction": 0.4, "lambda_l2": 0.5}
JUDGE = {
    "num_iterations": 180,
    "num_leaves": 32,
    "learning_rate": 0.16,
    "feature_fraction": 0.4,
    "extra_trees": True,
    # These keep a leaf from learning one page by heart.
    "lambda_l2": 1,
    "min_sum_hessian_in_leaf": 0.2,
}
KIND = {"num_iterations": 64, "num_leaves": 6, "learning_rate": 0.2, "feature_fraction": 0.15, "lambda_l2": 2}
CREDIT = (
    "Trained on the development split of the Web Content eXtraction Benchmark by Murrough Foley (CC BY 4.0); "
    "trafilatura's evaluation set (Apache 2.0), labelled by Adrien Barbaresi, Lukas Kozmus, Lena Klink and tsolewski; "
    "magic-html's benchmark by OpenDataLab (Apache 2.0); the Harvest forum corpus by Weichselbraun, Brasoveanu, "
    "Waldvogel and Odoni (Apache 2.0); Fundus's test pages by Dallabetta, Dobberstein and Wey (MIT); and the manuals "
    "of Python (PSF licence), PostgreSQL (PostgreSQL licence) and Apache Commons IO (Apache 2.0)."
)


@dataclass
class Example:
    """A page in one template, and a sample of its blocks."""

    page: LabelledPage
    part: float  # Of its page's weight.
    sample: NDArray[np.intp]
    features: Bytes  # The screen's.
    target: Floats
    weight: Floats

    @property
    def is_grafted(self) -> bool:
        return self.part == GRAFTED


def converter(model: Model) -> TextConverter:
    return TextConverter(markdown=False, links=False, images=False, model=load_model(model))


def variants(pages: list[LabelledPage]) -> Iterator[tuple[LabelledPage, float]]:
    random = Random(SEED)
    for page in pages:
        yield page, 1 if page.is_packaged_manual else AS_WRITTEN
        for rewrites, part in [] if page.is_packaged_manual else TEMPLATES:
            yield replace(page, utf8=random.choice(rewrites)(page.utf8)), part
    yield from ((page, GRAFTED) for page in grafted([page for page in pages if _is_of(page, "article")], random))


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
        weight = weight * part * (MANUAL_WEIGHT if page.is_packaged_manual else KIND_WEIGHTS.get(page.kind, 1))
        sample = np.flatnonzero(random.random(len(weight)) < weight / LIGHTEST)
        blocks = _features(engine)[0][sample, :LOCAL_FEATURES]
        examples.append(Example(page, part, sample, blocks, target[sample].clip(0, 1), weight[sample].clip(LIGHTEST)))
    return examples


def train(examples: list[Example]) -> Model:
    features, target, weight = _joined([(it.features, it.target, it.weight) for it in examples])
    parts = np.array([(zlib.crc32(it.page.host.encode()) >> 8) % HOST_PARTS for it in examples])
    sizes = [len(it.sample) for it in examples]
    screen = _fit(features, target, weight, SCREEN)
    model, errors = {"screen": _trees(screen)}, weight * (target - screen.predict(features, num_threads=1)) ** 2
    seen = [np.repeat(parts != part, sizes) for part in range(HOST_PARTS)]
    engines = [converter({"screen": _trees(_fit(features[it], target[it], weight[it], SCREEN))}) for it in seen]

    rows, page_rows = [], []
    for example, part, own_errors in zip(examples, parts, np.split(errors, np.cumsum(sizes)[:-1]), strict=True):
        engines[part].text_of(example.page.utf8, example.page.url)
        matrix, judged, page_row = _features(engines[part])
        rows_judged = (judged.start <= example.sample) & (example.sample < judged.stop)
        # A label that the screen cannot follow at all is mostly a wrong one.
        trust = 1 / (1 + own_errors.sum() / example.part / KIND_WEIGHTS.get(example.page.kind, 1))
        rows.append(
            (matrix[example.sample[rows_judged]], example.target[rows_judged], example.weight[rows_judged] * trust)
        )
        page_rows.append(page_row)

    features, target, weight = _joined(rows)
    for column, kind in enumerate(PAGE_KINDS, LOCAL_FEATURES):
        model[kind], beliefs = _fit_kind(kind, examples, np.array(page_rows), parts)
        features[:, column] = np.repeat(255 * beliefs // KIND_UNIT, [len(row[1]) for row in rows])
    return model | {"judge": _trees(_fit(features, target, weight, JUDGE))}


def _fit_kind(kind: str, examples: list[Example], features: Bytes, parts: NDArray[Any]) -> tuple[Trees, Floats]:
    """The forest, and its belief in each page had it not seen that page's host."""
    target = np.array([_is_of(it.page, kind) for it in examples], float)
    weight = np.where([it.page.is_packaged_manual for it in examples], MANUAL_WEIGHT, 1 + target * (kind != "article"))
    # An article in a small site looks like a manual's page, and taking a manual for an article costs much more.
    weight *= [it.part if kind != "manual" or not it.is_grafted else 0 for it in examples]
    beliefs = np.zeros(len(examples))
    for part in range(HOST_PARTS):
        unseen = _fit(features[parts != part], target[parts != part], weight[parts != part], KIND)
        beliefs[parts == part] = unseen.predict(features[parts == part], num_threads=1)
    return _trees(_fit(features, target, weight, KIND)), beliefs


def _is_of(page: LabelledPage, kind: str) -> bool:
    return ("documentation" if page.is_packaged_manual else page.kind.rpartition("-")[2]) in PAGE_KINDS[kind]


def _features(engine: TextConverter) -> tuple[Bytes, slice, Bytes]:
    """Of the last page: a row for each block, the blocks whose rows are filled in to the end, and the page's row."""
    assert engine.extractor
    matrix, judged, page = engine.extractor.features()
    return np.frombuffer(matrix, np.uint8).reshape(FEATURES, -1).T, judged, np.frombuffer(page, np.uint8)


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
