"""The figures for the pretraining preset. Run it on an otherwise idle machine. It needs no network."""

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import crawls
import pyarrow.parquet as pq
from measure import HERE, WORKERS, Cost, apart, cost, mill, race

DATATROVE = HERE / "datatrove_fineweb.py"


def filters_alone(texts: Path, python: Path, folder: Path, rounds: int) -> None:
    output, cores = folder / "out", os.sched_getaffinity(0)
    ours = mill("curate", texts, "-o", output, "--quality", "gopher,c4,fineweb", "--duplicates", "keep")
    commands = {"htmlmill": [*ours, "--executor", "inline"], "datatrove": [python, DATATROVE, "filters", texts, output]}
    os.sched_setaffinity(0, {min(cores)})
    race("The quality rules on one core, from the start of the process to its end", commands, output, rounds)
    os.sched_setaffinity(0, cores)


def datatroves_lists(python: Path, folder: Path) -> list[object]:
    """The flags that give htmlmill the hosts and URLs that datatrove ships."""
    assets = subprocess.check_output([python, "-c", "import datatrove; print(datatrove.__path__[0])"], text=True)
    with tarfile.open(next(Path(assets.strip(), "assets").glob("url_filter*.tar.gz"))) as archive:
        archive.extractall(folder / "lists", filter="data")
    return ["--drop-urls", folder / "lists/domains", "--drop-urls", folder / "lists/urls"]


def whole_job(crawl: Path, python: Path, language_model: Path, folder: Path, rounds: int) -> None:
    """datatrove takes minutes, so it runs once, between htmlmill's turns."""
    rows, corpus, dropped, theirs = (folder / name for name in ("rows", "corpus", "dropped.parquet", "datatrove"))
    flags = ["--preset", "pretraining", "--languages", "en", "--dropped", dropped, *datatroves_lists(python, folder)]
    commands = (
        mill("run", crawl, "-o", rows, "--content", "main", "--no-html"),
        mill("curate", rows, "-o", corpus, *flags),
    )

    def ours() -> list[Cost]:
        for path in (rows, corpus):
            shutil.rmtree(path, ignore_errors=True)
        os.sync()
        return list(map(cost, commands))

    shutil.rmtree(theirs, ignore_errors=True)
    turns = [ours() for _ in range(rounds)]
    other = cost([python, DATATROVE, "all", crawl, theirs, WORKERS, language_model])
    turns += [ours() for _ in range(rounds)]
    print(f"\nFrom WARC to corpus with {WORKERS} workers")
    for name in ("seconds", "processor_seconds"):
        run, curate = (median(getattr(turn[step], name) for turn in turns) for step in (0, 1))
        ratio = getattr(other, name) / (run + curate)
        print(f"  {name}: run {run:.2f} + curate {curate:.2f}, datatrove {getattr(other, name):.0f}: {ratio:.1f} x")
    print("  htmlmill's turns:", *(f"{sum(timing.seconds for timing in turn):.1f}" for turn in turns))
    agreement(corpus, dropped, theirs / "corpus")


def agreement(corpus: Path, dropped: Path, other: Path) -> None:
    """Both take a record's id for the page's."""
    ours, theirs, reasons = (
        {row["id"].strip("<>"): row[name] for row in pq.read_table(path, columns=["id", name]).to_pylist()}
        for path, name in ((corpus, "text"), (other, "text"), (dropped, "reason"))
    )
    both, pages = ours.keys() & theirs.keys(), len(ours) + len(reasons)
    print(f"Of {pages:,} pages htmlmill keeps {len(ours):,}, datatrove {len(theirs):,} and both {len(both):,}")
    print(f"  The same verdict: {1 - len(ours.keys() ^ theirs.keys()) / pages:.1%}")
    words = [(Counter(ours[key].split()), Counter(theirs[key].split())) for key in both]
    print(
        f"  Median word F1 of the shared pages: {median(2 * (a & b).total() / (a + b).total() for a, b in words):.3f}"
    )
    print(
        "  Why htmlmill drops the others:", dict(Counter(reasons[key] for key in theirs.keys() - both).most_common(8))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=Path, help="Parquet with id, url and English text, for the rules alone")
    parser.add_argument("--pages", type=Path, nargs="+", help="Parquet with url and html, for the whole job")
    parser.add_argument("--language-model", type=Path, help="fastText's lid.176.bin or lid.176.ftz, for the whole job")
    parser.add_argument("--datatrove", type=Path, default=sys.executable, help="a Python that has datatrove")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--folder", type=Path, help="keep the crawl and the corpora here")
    args = parser.parse_args()
    if not (args.texts or args.pages) or bool(args.pages) != bool(args.language_model):
        parser.error("give --texts, or --pages with --language-model")
    with TemporaryDirectory() as temporary:
        (folder := args.folder or Path(temporary)).mkdir(exist_ok=True)
        os.environ |= {"HF_HOME": str(folder / "cache"), "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
        if args.texts:
            filters_alone(args.texts, args.datatrove, folder, args.rounds)
        if args.pages:
            crawl = apart(crawls.archives, args.pages, folder / "crawl", WORKERS)
            whole_job(crawl, args.datatrove, args.language_model, folder, args.rounds)


if __name__ == "__main__":
    main()
