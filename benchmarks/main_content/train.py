"""Train the main-content model, or cross-validate it.

Features and scores both come from the product's own compiled code, so training cannot drift from what runs.
"""

import argparse
import json
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import lightgbm
import numpy as np
from labelled import Floats, LabelledPage, load, passage_f1, targets, word_f1
from numpy.typing import NDArray
from unspaced import convert_unspaced

from htmlmill.text.converter import TextConverter
from htmlmill.text.main.extractor import FEATURES
from htmlmill.text.main.forest import LEAF_UNIT, Forest

Trees = list[list[list[int]]]

FOLDS = 5
SEED = 1
# Most blocks are menu entries that weigh next to nothing. A sample of them, made this heavy, trains much faster.
LIGHTEST = 0.004
# Most labelled pages are articles. Forums, products and other kinds with under this share of them count double.
RARE_KIND, RARE_KIND_BOOST = 0.07, 2
# Chosen by cross-validation. A second model over this one's beliefs about a block's surroundings gained nothing.
TREES = 400
PARAMETERS = {
    "objective": "cross_entropy",
    "num_leaves": 32,
    "learning_rate": 0.07,
    "feature_fraction": 0.25,
    "min_data_in_leaf": 20,
    "min_sum_hessian_in_leaf": 0.01,
    "lambda_l2": 0.5,
    "max_bin": 63,
    "seed": SEED,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
CREDIT = (
    "Trained on the development split of the Web Content eXtraction Benchmark by Murrough Foley (CC BY 4.0), and on "
    "trafilatura's evaluation set (Apache 2.0), labelled by Adrien Barbaresi, Lukas Kozmus, Lena Klink and tsolewski."
)


@dataclass
class Example:
    page: LabelledPage
    features: NDArray[np.uint8]
    target: Floats
    weight: Floats


def converter(trees: Trees) -> TextConverter:
    return TextConverter(markdown=False, links=False, images=False, model=Forest(trees))


def make_examples(pages: list[LabelledPage]) -> list[Example]:
    seen: list[tuple[list[str], bytes]] = []
    engine, examples = converter([]), []
    assert engine.extractor
    engine.extractor.observer = lambda blocks, matrix: seen.append((blocks, matrix))
    for page in pages:
        engine.with_visitor(page.utf8, b"", b"")
        blocks, matrix = seen.pop() if seen else ([], b"")
        features = np.frombuffer(matrix, np.uint8).reshape(FEATURES, -1).T[: len(blocks)]
        examples.append(Example(page, features, *targets(page, blocks)))
    return examples


def train(examples: list[Example]) -> Trees:
    features = np.concatenate([example.features for example in examples])
    target = np.concatenate([example.target for example in examples]).clip(0, 1)
    pages = Counter(example.page.kind for example in examples)
    boosts = {kind: RARE_KIND_BOOST if count < RARE_KIND * len(examples) else 1 for kind, count in pages.items()}
    weight = np.concatenate([example.weight * boosts[example.page.kind] for example in examples])
    used = np.random.default_rng(SEED).random(len(weight)) < weight / LIGHTEST
    weight = np.maximum(weight[used], LIGHTEST)
    data = lightgbm.Dataset(features[used].astype(np.float32), target[used], weight=weight, params=PARAMETERS)
    booster = lightgbm.train(PARAMETERS, data, TREES)
    return [_flatten(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]


def cross_validate(examples: list[Example]) -> None:
    """Each page is converted by a model that saw no page of its host."""
    results, unspaced_results = [], []
    folds = [zlib.crc32(example.page.host.encode()) % FOLDS for example in examples]
    for fold in range(FOLDS):
        engine = converter(train([example for at, example in zip(folds, examples, strict=True) if at != fold]))
        for page in (example.page for at, example in zip(folds, examples, strict=True) if at == fold):
            results.append((page, engine.with_visitor(page.utf8, b"", b"")["text"] or ""))
            if page.main_text is not None:
                unspaced_results.append((page, convert_unspaced(engine, page.utf8)))
    report(results)
    print(f"word F1, rewritten in Chinese characters with no spaces {mean(word_f1(*r) for r in unspaced_results):.4f}")


def report(results: list[tuple[LabelledPage, str]]) -> None:
    by_kind = defaultdict(list)
    for page, text in results:
        if page.main_text is not None:
            by_kind[page.kind].append(word_f1(page, text))
    by_kind["all pages"] = [score for scores in by_kind.values() for score in scores]
    for kind, scores in by_kind.items():
        print(f"word F1, {kind:14} {mean(scores):.4f} ({len(scores)} pages)")
    if with_passages := [(page, text) for page, text in results if page.main_text is None]:
        print(f"passage F1              {passage_f1(with_passages):.4f} ({len(with_passages)} pages)")


def _flatten(root: dict) -> list[list[int]]:  # type: ignore[type-arg]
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
    parser.add_argument("--write", type=Path, help="train on all pages and write the model, not cross-validate")
    args = parser.parse_args()
    examples = make_examples([page for corpus in args.corpora for page in load(corpus)])
    if args.write:
        args.write.write_text(json.dumps({"credit": CREDIT, "trees": train(examples)}, separators=(",", ":")) + "\n")
    else:
        cross_validate(examples)


if __name__ == "__main__":
    main()
