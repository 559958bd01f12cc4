"""Measures how the job scales, on the pages of any Parquet file with an `html` column.

    python benchmarks/scale.py files  CORPUS.parquet   an unchanged folder of 100,000 files, against its first run
    python benchmarks/scale.py memory CORPUS.parquet   0.4 and 4 GB, in many row groups and in one: time and memory
    python benchmarks/scale.py kinds  CORPUS.parquet   processor time for each kind of input

Scratch files go to TMPDIR, about 2 GB at most. Writing the single row group takes about 1 GB of memory.
"""

import argparse
import gzip
import json
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import accumulate, cycle, islice
from pathlib import Path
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


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_bytes: float
    """Of the largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s, {self.processor_seconds:6.2f} s of processor, {self.peak_bytes / 1e6:4.0f} MB"


def measure(source: Path, fresh: bool = True) -> Cost:
    output = source.with_name("out")
    if fresh:
        shutil.rmtree(output, ignore_errors=True)
    job = [sys.executable, "-m", "htmlmill", "run", source, "-o", output, "--workers", "2", "--quiet"]
    started = time.perf_counter()
    figures = subprocess.check_output([sys.executable, "-c", MEASURE, *job, "--max-failed", "100%"])
    return Cost(time.perf_counter() - started, *map(float, figures.split()))


def files(pages: list[bytes], scratch: Path) -> None:
    for number, page in enumerate(islice(cycle(pages), 100_000)):
        folder = scratch / f"crawl/site{number // 100}.example"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.html").write_bytes(page[:2048])
    print(f"first run    {measure(scratch / 'crawl')}")
    print(f"unchanged    {measure(scratch / 'crawl', fresh=False)}")
    (scratch / "crawl/site500.example/new.html").write_text("<p>new")
    print(f"a page added {measure(scratch / 'crawl', fresh=False)}")


def write_parquet(pages: list[bytes], path: Path, size: float, group_rows: int | None) -> None:
    count = next(count for count, total in enumerate(accumulate(map(len, cycle(pages))), 1) if total >= size)
    column = pa.chunked_array([pa.array(pages, pa.large_binary())] * (count // len(pages) + 1))[:count]
    settings = {"compression": "zstd", "use_dictionary": False, "write_statistics": False, "write_batch_size": 16}
    pq.write_table(pa.table({"html": column}), path, row_group_size=group_rows or count, **settings)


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
    return gzip.compress(head.encode() + block + b"\r\n\r\n", 6)


def kinds(pages: list[bytes], scratch: Path) -> None:
    size = sum(map(len, pages))
    write_parquet(pages, scratch / "in.parquet", size, 128)
    (scratch / "in.warc.gz").write_bytes(b"".join(warc_record(*item) for item in enumerate(pages)))
    with open(scratch / "in.jsonl", "w") as file:
        file.writelines(json.dumps({"html": page.decode(errors="replace")}) + "\n" for page in pages)
    (scratch / "files").mkdir()
    for number, page in enumerate(pages):
        (scratch / f"files/{number}.html").write_bytes(page)
    print(f"{len(pages):,} pages, {size / 1e6:.0f} MB")
    for name in ("in.parquet", "files", "in.warc.gz", "in.jsonl"):
        cost = sorted((measure(scratch / name) for _ in range(3)), key=lambda it: it.processor_seconds)[1]
        print(f"{name:11} {cost}: {size / 1e6 / cost.processor_seconds:.0f} MB/s a core")


def main() -> None:
    measurements = {it.__name__: it for it in (files, memory, kinds)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measurement", choices=measurements)
    parser.add_argument("corpus")
    arguments = parser.parse_args()
    pages = pq.read_table(arguments.corpus, columns=["html"])["html"].cast(pa.large_binary()).drop_null().to_pylist()
    with tempfile.TemporaryDirectory() as scratch:
        measurements[arguments.measurement](pages, Path(scratch))


if __name__ == "__main__":
    main()
