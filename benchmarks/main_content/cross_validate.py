"""Score the training in train.py on pages that it did not see, through the product's own compiled code."""

import argparse
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean

from footers import changes
from htmlmill.text.converter import TextConverter
from labelled import LabelledPage, fold_by_host, fold_by_source, load, passage_f1, passage_recall, word_f1, word_recall
from train import converter, make_examples, train
from unspaced import convert_unspaced

CHINESE = re.compile("[\u4e00-\u9fff]")
INTACT = 0.9  # The share of its labelled words or passages that an intact page keeps.


def held_out(
    pages: list[LabelledPage], fold_of: Callable[[LabelledPage], int | str]
) -> Iterator[tuple[LabelledPage, TextConverter]]:
    """Each page, with a converter whose model saw no page of its fold."""
    examples = make_examples(pages)
    for fold in sorted({fold_of(page) for page in pages}):
        engine = converter(train([example for example in examples if fold_of(example.page) != fold]))
        yield from ((page, engine) for page in pages if fold_of(page) == fold)


def report(corpus: str, results: list[tuple[LabelledPage, TextConverter]]) -> None:
    texts = [(page, engine.text_of(page.utf8, page.url)) for page, engine in results]
    print(f"{corpus}, {len(texts)} pages")
    if texts[0][0].main_text is None:
        intact = mean(passage_recall(page, text) >= INTACT for page, text in texts if page.contains)
        print(f"  passage F1 {passage_f1(texts):.4f}, intact {intact:.3f}")
    else:
        by_kind = defaultdict(list)
        for page, text in texts:
            for kind in ("all", page.kind):
                by_kind[kind].append((word_f1(page, text), word_recall(page, text)))
        for kind, scores in sorted(by_kind.items()):
            f1, recall = zip(*scores, strict=True)
            intact, gutted = mean(share >= INTACT for share in recall), sum(share < 0.5 for share in recall)
            print(f"  {kind:17} word F1 {mean(f1):.4f}, intact {intact:.3f}, under half {gutted} of {len(scores)}")
        spaced = [(page, engine) for page, engine in results if not CHINESE.search(page.utf8.decode())]
        unspaced = mean(word_f1(page, convert_unspaced(engine, page.utf8)) for page, engine in spaced)
        written = mean(word_f1(page, text) for page, text in texts if not CHINESE.search(page.utf8.decode()))
        print(f"  word F1 of pages without Chinese {written:.4f}; rewritten in it, with no spaces, {unspaced:.4f}")
    changed = mean(change for page, engine in results for change in changes(engine, page.utf8))
    print(f"  changed by a line in the footer {changed:.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, help="NAME.parquet, with NAME.gold.parquet beside it")
    parser.add_argument("--leave-out", choices=("host", "source"), default="host", help="what a model does not see")
    args = parser.parse_args()
    pages = [page for corpus in sorted(args.corpora) for page in load(corpus)]
    results = list(held_out(pages, fold_by_host if args.leave_out == "host" else fold_by_source))
    for corpus in args.corpora:
        report(corpus.stem, [result for result in results if result[0].corpus == corpus.stem])


if __name__ == "__main__":
    main()
