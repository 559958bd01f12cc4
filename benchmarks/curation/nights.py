"""What a late night costs beside an early one, for a site that is crawled whole every night and of which 1% changes.

    python benchmarks/curation/nights.py PAGES.parquet

A night is the search guide's `run`, `compact`, `curate` and `chunk`. The old crawl files stay.
"""

import argparse
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq
from crawls import warc_record
from measure import cost, mill

import htmlmill

EARLY, CHANGING = 5, 0.01
NIGHTS_AVERAGED = 3  # Not every night rewrites as many files.
LARGEST_PAGE = 100_000
IN_THIS_PROCESS = {"executor": "inline", "quiet": True}  # For the nights that are not measured.


def crawl(site: dict[str, bytes], night: int, folder: Path) -> None:
    chance, start = Random(night), datetime(2025, 1, 1, 2, tzinfo=UTC) + timedelta(days=night)
    for url in chance.sample(sorted(site), round(CHANGING * len(site))):
        news = " ".join(chance.choices("the ferry leaves at dawn and returns with mail or timber".split(), k=20))
        site[url] = site[url].replace(b"</p>", f" {news}.</p>".encode(), 1)
    with (folder / f"{start:%Y-%m-%d}.warc.gz").open("wb") as file:
        for number, (url, page) in enumerate(site.items()):
            file.write(warc_record(url, page, night * len(site) + number, start + timedelta(seconds=number)))


def commands_of_a_night(folder: Path, with_compact: bool) -> dict[str, list[object]]:
    rows, corpus = folder / "rows", folder / "corpus"
    commands = {
        "run": mill("run", folder.parent / "crawl", "-o", rows, "--content", "main", "--sections"),
        "compact": mill("compact", rows),
        "curate": mill("curate", rows, "-o", corpus, "--preset", "search"),
        "chunk": mill("chunk", corpus, "-o", folder / "chunks.parquet"),
    }
    return {name: command for name, command in commands.items() if with_compact or name != "compact"}


def measure(state: Path, rounds: int, with_compact: bool) -> dict[str, float]:
    """Each command's least processor time on a copy of the rows, and then the megabytes of the rows."""
    times: dict[str, list[float]] = {}
    for _ in range(rounds):
        shutil.rmtree(trial := state.with_name("trial"), ignore_errors=True)
        shutil.copytree(state, trial)
        for name, command in commands_of_a_night(trial, with_compact).items():
            times.setdefault(name, []).append(cost(command).processor_seconds)
    least = {name: min(seconds) for name, seconds in times.items()}
    return least | {"all": sum(least.values()), "MB": sum(path.stat().st_size for path in trial.glob("rows/*")) / 1e6}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", type=Path, help="with a column html")
    parser.add_argument("--nights", type=int, default=240)
    parser.add_argument("--size", type=int, default=500, help="the site's pages")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-compact", dest="with_compact", action="store_false")
    parser.add_argument("--folder", type=Path, help="work here, and keep the files")
    args = parser.parse_args()
    pages = pq.read_table(args.pages, columns=["html"])["html"].to_pylist()
    usable = sorted({page for page in pages if page and b"</p>" in page and len(page) < LARGEST_PAGE})
    site = {f"https://site.example/{number}": page for number, page in enumerate(Random(0).sample(usable, args.size))}
    figures: dict[int, list[dict[str, float]]] = {EARLY: [], args.nights: []}
    with TemporaryDirectory() as temporary:
        state = (args.folder or Path(temporary)) / "state"
        state.mkdir(parents=True), state.with_name("crawl").mkdir()
        for night in range(1, args.nights + 1):
            crawl(site, night, state.with_name("crawl"))
            for last in figures:
                if last - NIGHTS_AVERAGED < night <= last:
                    figures[last].append(measure(state, args.rounds, args.with_compact))
            htmlmill.run(state.with_name("crawl"), state / "rows", content="main", sections=True, **IN_THIS_PROCESS)
            if args.with_compact:
                htmlmill.compact(state / "rows", **IN_THIS_PROCESS)
    print(f"{'':10}{f'night {EARLY}':>10}{f'night {args.nights}':>12}")
    for name in figures[EARLY][0]:
        early, late = (sum(night[name] for night in nights) / len(nights) for nights in figures.values())
        print(f"{name:10}{early:10.2f}{late:12.2f}{late / early:8.2f} x")


if __name__ == "__main__":
    main()
