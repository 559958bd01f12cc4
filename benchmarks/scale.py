"""Measures how the job scales, on the pages of any Parquet file with an `html` column.

    python benchmarks/scale.py files  CORPUS.parquet   an unchanged folder of 100,000 files, against its first run
    python benchmarks/scale.py memory CORPUS.parquet   0.4 and 4 GB, in many row groups and in one: time and memory
    python benchmarks/scale.py kinds  CORPUS.parquet   processor time for each kind of input
    python benchmarks/scale.py json   CORPUS.parquet   the job from JSON Lines against the job from Parquet
    python benchmarks/scale.py warc   CORPUS.parquet   one large archive, two workers against one
    python benchmarks/scale.py growth CORPUS.parquet   300,000 page files against 30,000
    python benchmarks/scale.py chunk  CORPUS.parquet   memory, with the corpus as one chunk in pyarrow's defaults
    python benchmarks/scale.py keys   CORPUS.parquet   time and memory for small JSON Lines whose keys keep changing

Scratch files go to TMPDIR, about 2 GB at most. Writing the single row group takes about 1 GB of memory.
"""

import argparse
import csv
import gzip
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from itertools import accumulate, cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

# A child starts with its parent's peak memory on record, so a small process stands between this one and the job.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""
SMALL_PAGES = {"compression": "zstd", "use_dictionary": False, "write_statistics": False, "write_batch_size": 16}


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_bytes: float
    """Of the largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s, {self.processor_seconds:6.2f} s of processor, {self.peak_bytes / 1e6:4.0f} MB"


def measure(source: Path, fresh: bool = True, workers: int = 2) -> Cost:
    output = source.with_name("out")
    if fresh:
        shutil.rmtree(output, ignore_errors=True)
    job = [sys.executable, "-m", "htmlmill", "run", source, "-o", output, "--workers", str(workers), "--quiet"]
    no_guards = ["--max-failed", "100%", "--max-empty", "100%"]
    started = time.perf_counter()
    figures = subprocess.check_output([sys.executable, "-c", MEASURE, *job, *no_guards])
    return Cost(time.perf_counter() - started, *map(float, figures.split()))


def compare(title: str, one: tuple[Path, int], other: tuple[Path, int], rounds: int = 5) -> None:
    """Alternating runs of two inputs, each with its workers, and the medians of the ratios of their times."""
    costs = [[measure(source, workers=workers) for source, workers in (one, other)] for _ in range(rounds)]
    clock, processor = (median(first[at] / second[at] for first, second in costs) for at in (0, 1))
    print(f"{title}: {clock:.2f} by the clock, {processor:.2f} in processor time")
    for side in zip(*costs, strict=True):
        print(f"    {sorted(side)[rounds // 2]}", flush=True)


def write_files(pages: list[bytes], crawl: Path, count: int) -> None:
    for number, page in enumerate(islice(cycle(pages), count)):
        folder = crawl / f"site{number // 100}.example"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.html").write_bytes(page[:2048])


def growth(pages: list[bytes], scratch: Path) -> None:
    for count in (30_000, 300_000):
        write_files(pages, scratch / str(count), count)
    compare("300,000 files over 30,000", (scratch / "300000", 2), (scratch / "30000", 2), 3)


def files(pages: list[bytes], scratch: Path) -> None:
    write_files(pages, scratch / "crawl", 100_000)
    print(f"first run    {measure(scratch / 'crawl')}")
    print(f"unchanged    {measure(scratch / 'crawl', fresh=False)}")
    (scratch / "crawl/site500.example/new.html").write_text("<p>new")
    print(f"a page added {measure(scratch / 'crawl', fresh=False)}")


def write_parquet(pages: list[bytes], path: Path, size: float, group_rows: int | None) -> None:
    count = next(count for count, total in enumerate(accumulate(map(len, cycle(pages))), 1) if total >= size)
    column = pa.chunked_array([pa.array(pages, pa.large_binary())] * (count // len(pages) + 1))[:count]
    pq.write_table(pa.table({"html": column}), path, row_group_size=group_rows or count, **SMALL_PAGES)


def memory(pages: list[bytes], scratch: Path) -> None:
    for layout, group_rows in {"many row groups": 128, "one row group": None}.items():
        for size in (0.4e9, 4e9):
            write_parquet(pages, scratch / "in.parquet", size, group_rows)
            print(f"{layout:16} {size / 1e9:.1f} GB {measure(scratch / 'in.parquet')}")


def warc_record(number: int, page: bytes) -> bytes:
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page
    head = (
        f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:example:{number}>\r\n"
        f"WARC-Target-URI: https://example.org/{number}\r\nContent-Type: application/http; msgtype=response\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def write_json_lines(rows: Iterable[dict[str, object]], path: Path, ensure_ascii: bool = True) -> None:
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=ensure_ascii) + "\n" for row in rows)


def json_lines(pages: list[bytes], scratch: Path) -> None:
    """The same ids, URLs and strings in both. The rate from JSON Lines is the inverse of its time."""
    texts = [page.decode(errors="replace") for page in pages]
    pieces = [text[start : start + 2000] for text in texts for start in range(0, len(text), 2000)]
    for title, htmls in {"The corpus twice": texts * 2, "Pieces of 2 KB": pieces}.items():
        rows = [{"id": at, "url": f"https://example.org/{at}", "html": html} for at, html in enumerate(htmls)]
        group_rows = len(rows) * 36_000_000 // sum(map(len, htmls))
        pq.write_table(pa.Table.from_pylist(rows), scratch / "in.parquet", group_rows, **SMALL_PAGES)
        for spelling, ensure_ascii in {"escaped": True, "UTF-8": False}.items():
            write_json_lines(rows, scratch / "in.jsonl", ensure_ascii)
            compare(
                f"{title}, Parquet over JSON Lines ({spelling})", (scratch / "in.parquet", 2), (scratch / "in.jsonl", 2)
            )


def warc(pages: list[bytes], scratch: Path) -> None:
    codecs = {"gz": lambda data: gzip.compress(data, 6), "zst": lambda data: pa.compress(data, "zstd"), "": bytes}
    for suffix, compress in codecs.items():
        records, path = (
            [compress(warc_record(*item)) for item in enumerate(pages)],
            scratch / f"in.warc.{suffix}".strip("."),
        )
        with open(path, "wb") as file:
            file.writelines(records * 4)
        compare(f"The corpus four times as {path.name}, one worker over two", (path, 1), (path, 2))
        path.unlink()


def chunk(pages: list[bytes], scratch: Path) -> None:
    pq.write_table(pa.table({"html": pages}), scratch / "in.parquet")
    print(f"one chunk of {sum(map(len, pages)) / 1e6:.0f} MB {measure(scratch / 'in.parquet')}")


def keys(pages: list[bytes], scratch: Path) -> None:
    random = Random(1)

    def key(count: int) -> str:
        return f"k{random.randrange(count)}"

    kinds = {
        "nested": (18_000, lambda: {"x": {key(200): {key(200): 1}}}),
        "just within the limit": (18_000, lambda: {"x": {key(31): {key(31): 1}}}),
        "in lists": (6, lambda: {"x": [{key(200): 1} for _ in range(10_000)]}),
        "at the top": (26_000, lambda: {key(990): 1}),
        "at the top and nested": (20_000, lambda: {key(900): {key(200): 1}}),
    }
    for title, (count, fields) in kinds.items():
        write_json_lines(({"html": "<p>x"} | fields() for _ in range(count)), path := scratch / "in.jsonl")
        print(f"{title:22} {path.stat().st_size / 1e3:4.0f} KB {measure(path)}", flush=True)


def kinds(pages: list[bytes], scratch: Path) -> None:
    size = sum(map(len, pages))
    write_parquet(pages, scratch / "in.parquet", size, 128)
    (scratch / "in.warc.gz").write_bytes(
        b"".join(gzip.compress(warc_record(*numbered), 6) for numbered in enumerate(pages))
    )
    texts = [page.decode(errors="replace") for page in pages]
    write_json_lines(({"html": text} for text in texts), scratch / "in.jsonl")
    with open(scratch / "in.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["html"], *([text] for text in texts)])
    with pa.ipc.new_stream(scratch / "in.arrow", pa.schema({"html": pa.string()})) as writer:
        writer.write_table(pa.table({"html": texts}), max_chunksize=1000)
    (scratch / "files").mkdir()
    for number, page in enumerate(pages):
        (scratch / f"files/{number}.html").write_bytes(page)
    for archive in ("zip", "gztar"):
        shutil.make_archive(str(scratch / "in"), archive, scratch / "files")
    print(f"{len(pages):,} pages, {size / 1e6:.0f} MB")
    for name in ("in.parquet", "in.arrow", "files", "in.warc.gz", "in.jsonl", "in.csv", "in.zip", "in.tar.gz"):
        cost = sorted((measure(scratch / name) for _ in range(3)), key=lambda cost: cost.processor_seconds)[1]
        print(f"{name:11} {cost}: {size / 1e6 / cost.processor_seconds:.0f} MB/s a core")


def main() -> None:
    measurements = {
        measurement.__name__: measurement for measurement in (files, memory, kinds, warc, growth, chunk, keys)
    } | {"json": json_lines}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measurement", choices=measurements)
    parser.add_argument("corpus")
    arguments = parser.parse_args()
    pages = pq.read_table(arguments.corpus, columns=["html"])["html"].cast(pa.large_binary()).drop_null().to_pylist()
    with tempfile.TemporaryDirectory() as scratch:
        measurements[arguments.measurement](pages, Path(scratch))


if __name__ == "__main__":
    main()
