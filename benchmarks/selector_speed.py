"""Conversion with selectors against conversion with none, on one core."""

import argparse
from functools import partial
from pathlib import Path

import pyarrow as pa
from corpora import as_batch, read_pages, size_of
from timing import print_race, race

import htmlmill

BATCH_PAGES = 16
DROPS = [None, ".ad, nav > ul", "[data-ad], div[class*=banner], :not(p) > a", ".ad, nav > ul:last-child"]


def convert_all(batches: list[pa.RecordBatch], drop: str | None) -> None:
    for batch in batches:
        htmlmill.convert_batch(batch, drop=drop)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    pages = [page for corpus in args.corpora for page in read_pages(corpus)]
    batches = [as_batch(pages[start : start + BATCH_PAGES]) for start in range(0, len(pages), BATCH_PAGES)]
    contenders = {(drop or "no selector")[:27]: partial(convert_all, batches, drop) for drop in DROPS}
    print_race("Conversion with --drop", race(contenders, args.rounds), size_of(pages))


if __name__ == "__main__":
    main()
