"""The figures for `curate` and `diff`, from any Parquet file of pages. Run it on an otherwise idle machine."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import crawls
import pyarrow.parquet as pq

PARTS = ("copy", "growth", "near", "datatrove")
WORKERS = 2
HERE = Path(__file__).parent


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


def cost(command: list[object]) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)))
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} failed")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3)


def race(title: str, commands: dict[str, list[object]], output: Path, rounds: int) -> None:
    """Alternating runs and their medians, as multiples of the first contender's."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            shutil.rmtree(output, ignore_errors=True)
            os.sync()
            costs[name].append(cost(command))
    medians = {name: Cost(*map(median, zip(*turns, strict=True))) for name, turns in costs.items()}
    first = next(iter(medians.values()))
    print(f"\n{title}")
    for name, typical in medians.items():
        clock = f"{typical.seconds:7.2f} s {typical.seconds / first.seconds:6.2f} x"
        processor = f"{typical.processor_seconds:7.2f} s {typical.processor_seconds / first.processor_seconds:6.2f} x"
        print(f"  {name:28}{clock} | processor {processor} | {typical.megabytes:6,.0f} MB", flush=True)


def mill(*arguments: object) -> list[object]:
    return [sys.executable, "-m", "htmlmill", *arguments, "--quiet", "--workers", WORKERS]


def apart(make: Callable[..., Path], *arguments: object) -> Path:
    """A child's peak of memory counts its parent's, so this process must stay small."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(make, *arguments).result()


def rows_of(crawl: Path, *flags: str) -> Path:
    cost(mill("run", crawl, "-o", rows := crawl.with_name(f"{crawl.stem}-rows"), *flags))
    return rows


def against_a_copy(pages: Path, folder: Path, rounds: int) -> None:
    rows, output = rows_of(apart(crawls.repeated, pages, folder / "tenfold.parquet", 10)), folder / "out"
    commands = {
        "plain copy": [sys.executable, HERE / "plain_copy.py", rows, output, WORKERS],
        "curate --duplicates keep": mill("curate", rows, "-o", output, "--duplicates", "keep"),
        "curate": mill("curate", rows, "-o", output),
    }
    race("The pages ten times over, under distinct URLs", commands, output, rounds)


def growth(folder: Path, rounds: int, duplicates: str, counts: list[int]) -> None:
    commands, output = {}, folder / "out"
    for count in counts:
        rows = rows_of(apart(crawls.short_rows, folder / f"short-{count}", count))
        commands[f"{count:,} rows"] = mill("curate", rows, "-o", output, "--duplicates", duplicates)
    race(f"Short rows, --duplicates {duplicates}", commands, output, rounds)
    cost(mill("curate", rows, "-o", old := folder / "old", "--where", "last_fetched < '2023-11-20'"))
    cost(mill("curate", rows, "-o", new := folder / "new"))
    race(f"The changes of {count:,} rows", {"diff": mill("diff", old, new, "-o", output / "c.parquet")}, output, rounds)


def near_quality(rows: Path, folder: Path) -> None:
    dropped = folder / "dropped.parquet"
    cost(mill("curate", rows, "-o", folder / "near", "--duplicates", "near", "--dropped", dropped))
    survivors = {row["page_key"]: row["duplicate_of"] for row in pq.read_table(dropped).to_pylist()}
    copies = [url for url in pq.read_table(rows, columns=["url"])["url"].to_pylist() if url.endswith(crawls.COPY)]
    ends = [
        (survivors.get(copy) or copy, survivors.get(key := copy.removesuffix(crawls.COPY)) or key) for copy in copies
    ]
    found = sum(one == other for one, other in ends)
    print(f"\nCopies with a line added at each end: {found:,} of {len(copies):,} found ({found / len(copies):.1%})")
    merged = {
        key: survivor.removesuffix(crawls.COPY) for key, survivor in survivors.items() if survivor and key not in copies
    }
    others = {key: survivor for key, survivor in merged.items() if key != survivor}
    print(f"Pages that were merged with another of the set: {len(others)}")
    for key, survivor in others.items():
        print(f"  {key} -> {survivor}")


def against_datatrove(rows: Path, python: Path, folder: Path, rounds: int) -> None:
    cost(mill("curate", rows, "-o", plain := folder / "plain", "--duplicates", "keep"))
    output = folder / "out"
    commands = {
        "curate --duplicates near": mill("curate", rows, "-o", output, "--duplicates", "near"),
        "datatrove": [python, HERE / "datatrove_minhash.py", plain, output, WORKERS],
    }
    race("Near duplicates among the pages and their copies", commands, output, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="with the columns url and html")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--content", default="main", help="for the near duplicates")
    parser.add_argument("--duplicates", default="exact", help="for the short rows")
    parser.add_argument("--rows", type=int, nargs="+", default=[5_000_000, 50_000_000], help="how many short rows")
    parser.add_argument("--datatrove", type=Path, default=sys.executable, help="a Python that has datatrove")
    parser.add_argument("--folder", type=Path, help="keep the inputs here, for the next time")
    args = parser.parse_args()
    with TemporaryDirectory() as temporary:
        (folder := args.folder or Path(temporary)).mkdir(exist_ok=True)
        if "copy" in args.only:
            against_a_copy(args.pages, folder, args.rounds)
        if "growth" in args.only:
            growth(folder, args.rounds, args.duplicates, args.rows)
        if {"near", "datatrove"} & set(args.only):
            crawl = apart(crawls.with_copies, args.pages, folder / f"copies-{args.content}.parquet", args.content)
            rows = rows_of(crawl, "--no-html")
        if "near" in args.only:
            near_quality(rows, folder)
        if "datatrove" in args.only:
            against_datatrove(rows, args.datatrove, folder, args.rounds)


if __name__ == "__main__":
    main()
