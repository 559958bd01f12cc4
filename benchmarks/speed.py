"""Compare htmlmill's speed with other tools on any Parquet file of pages. Run it on an otherwise idle machine."""

import argparse
import platform
from importlib.metadata import version
from pathlib import Path

import corpora
from conversion import compare_conversion
from growth import measure_growth
from whole_job import compare_jobs, measure_show

PARTS = ("conversion", "job", "loose", "small", "legacy", "show", "growth")
PACKAGES = ("pyarrow", "turbohtml", "resiliparse", "inscriptis", "beautifulsoup4", "lxml")
SMALL_PAGES = 500_000
LEGACY_BYTES = 400_000_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--more", type=Path, help="further pages for the conversion part")
    parser.add_argument("--loose", type=Path, help="pages to write as loose files (default: the corpus)")
    parser.add_argument("--legacy", type=Path, help="pages in legacy encodings (default: the corpus, re-encoded)")
    parser.add_argument("--chart", type=Path, help="draw the conversion and job rates to this SVG or PNG file")
    args = parser.parse_args()
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    print(f"{platform.machine()}, Python {platform.python_version()}, {versions}; medians of {args.rounds} rounds")

    pages, rates = corpora.read_pages(args.corpus), {}
    if "conversion" in args.only:
        tasks = compare_conversion(pages + (corpora.read_pages(args.more) if args.more else []), args.rounds)
        rates = {f"One core: {name}": tools for name, tools in tasks.items()}
    if "job" in args.only:
        title = "The corpus four times over"
        rates["The whole job, two workers"] = compare_jobs(title, pages * 4, False, args.rounds, floor=True)
    if "loose" in args.only:
        compare_jobs("Loose files", corpora.read_pages(args.loose) if args.loose else pages, True, args.rounds)
    if "small" in args.only:
        compare_jobs("Pages of 2 KB", corpora.small_pages(pages, SMALL_PAGES), False, args.rounds)
    if "legacy" in args.only:
        legacy = corpora.read_pages(args.legacy) if args.legacy else corpora.undeclared(pages)
        compare_jobs("Legacy encodings", corpora.repeated_to(legacy, LEGACY_BYTES), False, args.rounds)
    if "show" in args.only:
        measure_show(args.rounds)
    if "growth" in args.only:
        measure_growth(args.rounds)
    if args.chart:
        from chart import draw

        draw(rates, args.chart)


if __name__ == "__main__":
    main()
