"""What decoding costs, and how often it is right.

    python benchmarks/encodings_compare.py PAGES.parquet [--pages 200] [--locales /usr/share/locale]

PAGES.parquet needs an `html` column of mostly UTF-8 pages. Times are CPU time on one core.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from itertools import product
from pathlib import Path

from bs4 import BeautifulSoup
from encodings_pages import KnownPage, catalogue_pages, corpus_pages, in_legacy_encoding, mixed_pages

import htmlmill
from htmlmill.encoding import Decoder

ROUNDS = 3
SOUPS: dict[str, Callable[[KnownPage], object]] = {
    "from undeclared bytes": lambda page: BeautifulSoup(page.raw, "lxml"),
    "with the encoding given": lambda page: BeautifulSoup(page.raw, "lxml", from_encoding=page.encoding),
    "behind htmlmill.decode": lambda page: BeautifulSoup(htmlmill.decode(page.raw).html, "lxml"),
}


def seconds(work: Callable[[KnownPage], object], page: KnownPage) -> float:
    start = time.process_time()
    work(page)
    return time.process_time() - start


def compare_soups(title: str, pages: list[KnownPage]) -> None:
    """Each page's best of a few alternating rounds, so that a garbage collection does not count against one way."""
    totals = dict.fromkeys(SOUPS, 0.0)
    for page in pages:
        rounds = [{name: seconds(soup, page) for name, soup in SOUPS.items()} for _ in range(ROUNDS)]
        for name in totals:
            totals[name] += min(times[name] for times in rounds)
    print(f"\nBeautifulSoup on {len(pages)} pages in {title}")
    for name, total in totals.items():
        print(f"  {name:26}{total / len(pages) * 1e3:8.2f} ms a page{total / totals['with the encoding given']:7.3f}x")


def measure(name: str, pages: list[KnownPage], decoder: Decoder) -> None:
    start = time.process_time()
    results = [decoder.decode(page.raw, domain=page.domain, content_type=page.content_type) for page in pages]
    microseconds = (time.process_time() - start) / len(pages) * 1e6
    right = sum(result.html == page.text for result, page in zip(results, pages, strict=True))
    calls, hits = decoder.counts["detector_calls"], decoder.counts["cache_hits"]
    print(f"  {name:32}{right / len(pages):8.2%} right{microseconds:8.0f} µs a page{calls:6} detections{hits:6} hits")


def compare_decoders(title: str, pages: list[KnownPage]) -> None:
    print(f"\n{len(pages)} {title}")
    for detector, cache in product(("auto", "charset-normalizer"), (True, False)):
        Decoder(detector).decode("Übung".encode("cp1252"))  # imports are not timed
        measure(f"{detector}, cache {'on' if cache else 'off'}", pages, Decoder(detector, cache))
    measure("auto, rightly labelled", [page.labelled(page.encoding) for page in pages], Decoder())
    if others := [page.labelled("iso-8859-1") for page in pages if page.encoding != "windows-1252"]:
        measure("auto, wrongly labelled Latin-1", others, Decoder())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--locales", type=Path, default=Path("/usr/share/locale"))
    args = parser.parse_args()
    warnings.simplefilter("ignore")

    utf8 = list(corpus_pages(args.corpus, args.pages))
    legacy = [page for page in map(in_legacy_encoding, utf8) if not page.raw.isascii()]
    if not legacy:
        parser.error("the corpus has no UTF-8 pages with non-ASCII text")
    compare_soups("UTF-8", utf8)
    compare_soups("legacy encodings", legacy)
    compare_decoders("corpus pages in legacy encodings", legacy)
    for lines in (1, 5):
        if pages := catalogue_pages(args.locales, lines):
            compare_decoders(f"pages of {lines} line(s) from gettext catalogues", pages)
    for share in (0.2, 0.8) if pages else ():
        measure(f"auto, {share:.0%} of lines in UTF-8", mixed_pages(pages, share), Decoder())


if __name__ == "__main__":
    main()
