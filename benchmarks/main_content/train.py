"""Train the main-content model.

Features come from the product's own compiled code, so training cannot drift from what runs.
"""

import argparse
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from htmlmill.text.converter import TextConverter
from labelled import Floats, LabelledPage, load, targets
from numpy.typing import NDArray
from unnamed import without_names, without_tags

from htmlmill.text.main import FEATURES, FOREST_NAMES, LEAF_UNIT, LOCAL_FEATURES, Forest

Trees = list[list[list[int]]]
Forests = dict[str, Trees]

SEED = 2
# Most blocks are menu entries that weigh next to nothing. A sample of them, made this heavy, trains much faster.
LIGHTEST = 0.006
# Most labelled pages are articles, so rarer kinds count for more. A manual's pages all have one design, and count less.
KIND_WEIGHTS = {"product": 2, "listing": 2, "collection": 2, "forum": 1.5, "documentation": 1.5}
MANUAL_WEIGHT = 0.3
# Each page is also learnt without its hints, for the sites that give none. The numbers are parts of its weight.
VARIANTS = [(bytes, 0.7), (without_tags, 0.1), (without_names, 0.2)]
# The kinds of page that the model tells, and the last word of the groups that are of them.
PAGE_KINDS = {
    "manual": ["documentation"],
    "article": ["article", "news", "page"],
    "thread": ["forum"],
    "product": ["product"],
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
    "num_iterations": 300,
    "num_leaves": 32,
    "learning_rate": 0.1,
    "feature_fraction": 0.25,
    # These keep a leaf from learning one page by heart.
    "lambda_l2": 1,
    "min_sum_hessian_in_leaf": 0.2,
}
KIND = {"num_iterations": 150, "num_leaves": 6, "learning_rate": 0.1, "feature_fraction": 0.15, "lambda_l2": 2}
CREDIT = (
    "Trained on the development split of the Web Content eXtraction Benchmark by Murrough Foley (CC BY 4.0); "
    "trafilatura's evaluation set (Apache 2.0), labelled by Adrien Barbaresi, Lukas Kozmus, Lena Klink and tsolewski; "
    "magic-html's benchmark by OpenDataLab (Apache 2.0); the Harvest forum corpus by Weichselbraun, Brasoveanu, "
    "Waldvogel and Odoni (Apache 2.0); Fundus's test pages by Dallabetta, Dobberstein and Wey (MIT); and the manuals "
    "of Python (PSF licence), PostgreSQL (PostgreSQL licence) and Apache Commons IO (Apache 2.0)."
)


@dataclass
class Example:
    page: LabelledPage
    target: Floats
    weight: Floats
    part: float  # Of its page's weight.


@dataclass
class View:
    """What the forests are told about a page."""

    blocks: NDArray[np.uint8]
    judged: slice
    page: NDArray[np.uint8]
    beliefs: Floats


def converter(forests: Forests) -> TextConverter:
    """A forest that is not trained yet changes no belief."""
    model = {name: Forest(forests.get(name, [])) for name in FOREST_NAMES}
    return TextConverter(markdown=False, links=False, images=False, model=model)


def make_examples(pages: list[LabelledPage]) -> list[Example]:
    """Pages without text give none."""
    engine, examples = converter({}), []
    assert engine.extractor
    seen: list[list[str]] = []
    engine.extractor.observer = lambda extractor: seen.append(extractor.texts())
    for page in pages:
        for rewrite, part in VARIANTS if not page.is_packaged_manual else [(bytes, 1)]:
            variant = replace(page, utf8=rewrite(page.utf8))
            engine.text_of(variant.utf8)
            if seen:
                target, weight = targets(variant, seen.pop())
                examples.append(Example(variant, target.clip(0, 1), weight * part, part))
    return examples


def train(examples: list[Example]) -> Forests:
    examples = [example for example in examples if example.page.may_train]
    random = np.random.default_rng(SEED)
    weights = [example.weight * _kind_weight(example.page) for example in examples]
    samples = [np.flatnonzero(random.random(len(weight)) < weight / LIGHTEST) for weight in weights]
    weights = [np.maximum(weight, LIGHTEST) for weight in weights]

    engine, rows = converter({}), []
    for example, sample, weight in zip(examples, samples, weights, strict=True):
        rows.append((_view(engine, example).blocks[sample, :LOCAL_FEATURES], example.target[sample], weight[sample]))
    screen = _fit(rows, SCREEN)

    engine, rows, page_rows = converter({"screen": screen}), [], []
    for example, sample, weight in zip(examples, samples, weights, strict=True):
        view = _view(engine, example)
        judged = sample[(view.judged.start <= sample) & (sample < view.judged.stop)]
        # A label that the screen cannot follow at all is mostly a wrong one.
        trust = 1 / (1 + example.weight @ (example.target - view.beliefs) ** 2 / example.part)
        rows.append((view.blocks[judged], example.target[judged], weight[judged] * trust))
        page_rows.append((view.page, example))
    forests = {"screen": screen, "judge": _fit(rows, JUDGE)}
    for kind in PAGE_KINDS:
        forests[kind] = _fit([_kind_row(kind, *row) for row in page_rows], KIND)
    return forests


def _kind_row(kind: str, features: NDArray[np.uint8], example: Example) -> tuple[list[Any], list[bool], list[float]]:
    page = example.page
    name = "documentation" if page.is_packaged_manual else page.kind.rpartition("-")[2]
    is_of_kind = name in PAGE_KINDS[kind]
    weight = MANUAL_WEIGHT if page.is_packaged_manual else 2 if is_of_kind and kind != "article" else 1
    return [features], [is_of_kind], [weight * example.part]


def _kind_weight(page: LabelledPage) -> float:
    return MANUAL_WEIGHT if page.is_packaged_manual else KIND_WEIGHTS.get(page.kind, 1)


def _view(engine: TextConverter, example: Example) -> View:
    assert engine.extractor
    engine.text_of(example.page.utf8)
    matrix, judged, page, beliefs = engine.extractor.features()
    blocks = np.frombuffer(matrix, np.uint8).reshape(FEATURES, -1).T[: len(beliefs)]
    return View(blocks, judged, np.frombuffer(page, np.uint8), np.array(beliefs) / 255)


def _fit(rows: list[Any], settings: dict[str, Any]) -> Trees:
    """Each of `rows` has the features, targets and weights from one page."""
    features, target, weight = (np.concatenate(column).astype(np.float32) for column in zip(*rows, strict=True))
    booster = lightgbm.train(COMMON | settings, lightgbm.Dataset(features, target, weight=weight, params=COMMON))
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
    forests = train(make_examples([page for corpus in sorted(args.corpora) for page in load(corpus)]))
    args.write.write_text(json.dumps({"credit": CREDIT, **forests}, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
