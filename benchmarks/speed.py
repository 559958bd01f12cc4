"""Compare htmlmill's speed with other tools on any Parquet files of pages. Run it on an otherwise idle machine."""

import argparse
import platform
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path

import corpora
from conversion import compare_conversion
from growth import measure_growth
from timing import ALL_COLUMNS, SAME_WORK, Rates
from whole_job import compare_jobs, measure_show

USUAL_PARTS = ("conversion", "job", "small")
PARTS = (*USUAL_PARTS, "loose", "legacy", "show", "growth")
PACKAGES = ("pyarrow", "dom-tree-rs", "turbohtml", "resiliparse", "inscriptis", "beautifulsoup4", "lxml")
ORDINARY_PAGES, LARGE_PAGES, SMALL_PAGES = 1000, 300, 500_000
COPIES = 4
LEGACY_BYTES = 400_000_000
JOB, SMALL_JOB = "The whole job, two workers", "The job on pages of 2 KB"

# The summary's rows: the race that each is from, and whom htmlmill is compared with.
RATIOS = {
    "Text against dom-tree-rs": ("One core: text", "dom-tree-rs"),
    "Text against turbohtml": ("One core: text", "turbohtml"),
    "Markdown against turbohtml's": ("One core: markdown", "turbohtml"),
    "Main content against turbohtml's `main_text`": ("One core: main content", "turbohtml"),
    "Main content against resiliparse's": ("One core: main content", "resiliparse"),
    "The job against a script": (JOB, "turbohtml script"),
    "The same, cut into pages of 2 KB": (SMALL_JOB, "turbohtml script"),
    "The job against a plain copy of the pages": (JOB, "copy"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+", help="sets of ordinary pages; the job runs on the first")
    parser.add_argument("--large", type=Path, nargs="+", default=[], help="large pages; the job runs on the first file")
    parser.add_argument("--only", nargs="+", choices=[*PARTS, "all"], default=USUAL_PARTS)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--loose", type=Path, help="pages to write as loose files (default: the corpus)")
    parser.add_argument("--legacy", type=Path, help="pages in legacy encodings (default: the corpus, re-encoded)")
    parser.add_argument("--chart", type=Path, help="draw the conversion and job rates to this SVG or PNG file")
    args = parser.parse_args()
    parts = PARTS if "all" in args.only else args.only
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    print(f"{platform.machine()}, Python {platform.python_version()}, {versions}; medians of {args.rounds} rounds")

    sets = {path.stem: [path] for path in args.corpus}
    large = ", ".join(path.stem for path in args.large) + " (large)"
    sets |= {large: args.large} if args.large else {}
    ordinary, rates = args.corpus[0].stem, defaultdict[str, Rates](dict)
    for name, paths in sets.items() if "conversion" in parts else ():
        pages = [page for path in paths for page in corpora.read_pages(path)]
        chosen = corpora.evenly(pages, LARGE_PAGES if name == large else ORDINARY_PAGES)
        rates[name] |= compare_conversion(name, chosen, args.rounds)
    for name in [name for name in (ordinary, large) if name in sets and "job" in parts]:
        title, pages = f"{sets[name][0].stem}, {COPIES} times over", corpora.read_pages(sets[name][0])
        rates[name][JOB] = compare_jobs(title, pages * COPIES, False, args.rounds, floor=True)
    if "small" in parts:
        name = large if args.large else ordinary
        pages = corpora.small_pages(corpora.read_pages(sets[name][0]), SMALL_PAGES)
        rates[name][SMALL_JOB] = compare_jobs("Pages of 2 KB", pages, False, args.rounds)
    if "loose" in parts:
        compare_jobs("Loose files", corpora.read_pages(args.loose or args.corpus[0]), True, args.rounds)
    if "legacy" in parts:
        pages = corpora.read_pages(args.legacy or args.corpus[0])
        legacy = corpora.repeated_to(pages if args.legacy else corpora.undeclared(pages), LEGACY_BYTES)
        compare_jobs("Legacy encodings", legacy, False, args.rounds)
    if "show" in parts:
        measure_show(args.rounds)
    if "growth" in parts:
        measure_growth(args.rounds)
    if rates:
        print_ratios({name: rates[name] for name in sets if name in rates})
    if args.chart and rates:
        from chart import draw

        shown = {f"Ordinary pages: {ordinary}": ordinary, f"Large pages: {large.removesuffix(' (large)')}": large}
        draw({title: rates[name] for title, name in shown.items() if name in rates}, args.chart)


def print_ratios(rates: dict[str, Rates]) -> None:
    print(f"\n| Times as fast: same work / all columns | {' | '.join(rates)} |\n|---|{'---|' * len(rates)}")
    for row, (race, peer) in RATIOS.items():
        cells = [_ratios(races[race], peer) if race in races else "" for races in rates.values()]
        if any(cells):
            print(f"| {row} | {' | '.join(cells)} |")


def _ratios(tools: dict[str, float], peer: str) -> str:
    return " / ".join(f"{tools[ours] / tools[peer]:.2f}" for ours in (SAME_WORK, ALL_COLUMNS))


if __name__ == "__main__":
    main()
