"""Kills the driver or a worker at random moments while the inputs keep changing, and checks that no page suffers.

    python benchmarks/soak.py [--kills 50] [--seed 1]

Needs `ps`. Exits with 1 at the first page that is lost, stale or there twice.
"""

import argparse
import gzip
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

PADDING = f"<!--{'padding ' * 1000}-->"
TABLES = ["a.parquet", "b.parquet", "c.jsonl.gz"]


class Crawl:
    """The input folder, and what the output may hold for each file that has ever been in it."""

    def __init__(self, folder: Path, generator: random.Random) -> None:
        self.folder, self.generator, self.edition = folder, generator, 0
        self.allowed: dict[str, list[list[str]]] = {}
        self.present: dict[str, list[str]] = {}
        folder.mkdir()
        for name in [*TABLES, *(f"{number}.html" for number in range(300))]:
            self.write(name)

    def write(self, name: str) -> None:
        self.edition += 1
        count = self.generator.randrange(100, 600) if name in TABLES else 1
        texts = [f"{name} edition {self.edition} page {number}" for number in range(count)]
        pages = [f"<p>{text}</p>{PADDING}" for text in texts]
        if name.endswith(".parquet"):
            extra = {f"column{self.edition % 3}": range(count)}  # Makes the other shards change their schema.
            pq.write_table(pa.table({"html": pages, **extra}), self.folder / name, row_group_size=200)
        elif name.endswith(".gz"):
            (self.folder / name).write_bytes(
                gzip.compress("\n".join(json.dumps({"html": it}) for it in pages).encode())
            )
        else:
            (self.folder / name).write_text(pages[0])
        self.present[name] = sorted(texts)
        # A file that goes before any run finishes may have left its old rows, its new rows, or none if it was new.
        self.allowed.setdefault(name, [[]]).append(sorted(texts))

    def change(self) -> None:
        for _ in range(self.generator.randrange(3, 12)):
            name = self.generator.choice([*TABLES, *(f"{self.generator.randrange(400)}.html" for _ in range(9))])
            if name in self.present and self.generator.random() < 0.3:
                (self.folder / name).unlink()
                del self.present[name]
            else:
                self.write(name)

    def check(self, output: Path) -> int:
        rows = pq.read_table(output, columns=["id", "source", "text"]).to_pylist()
        found: dict[str, list[str]] = {name: [] for name in self.allowed}
        for row in rows:
            found[Path(row["source"]).name].append(row["text"])
        for name, texts in found.items():
            if sorted(texts) not in ([self.present[name]] if name in self.present else self.allowed[name]):
                sys.exit(f"wrong rows for {name}: {Counter(str(text).partition(' page')[0] for text in texts)}")
            self.allowed[name] = [sorted(texts)]
        if len({row["id"] for row in rows}) < len(rows):
            sys.exit("an id is there twice")
        if [name for name in os.listdir(output) if not name.startswith("part-")] != ["_SUCCESS"]:
            sys.exit(f"the folder is not clean: {os.listdir(output)}")
        return len(rows)


def children(parent: int) -> list[int]:
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True)
    return [int(pid) for pid, ppid in map(str.split, table.splitlines()) if int(ppid) == parent]


def kill_something(command: list[str], delay: float, generator: random.Random) -> str | None:
    """What was killed. None if the job had finished by then."""
    with subprocess.Popen(command) as job:
        time.sleep(delay)
        victim = generator.choice(["driver", "worker"])
        for pid in [job.pid] if victim == "driver" else children(job.pid)[:1]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
                if job.wait() == 0 and victim == "worker":
                    return victim
        if job.wait() and (victim, job.returncode) != ("driver", -signal.SIGKILL):
            sys.exit(f"the job ended with {job.returncode} after the loss of a {victim}")
    return victim if job.returncode else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    generator, kills, checks = random.Random(arguments.seed), Counter[str](), 0
    with tempfile.TemporaryDirectory() as scratch:
        crawl, output = Crawl(Path(scratch, "crawl"), generator), Path(scratch, "out")
        command = [sys.executable, "-m", "htmlmill", "run", str(crawl.folder), "-o", str(output)]
        command += ["--workers", "2", "--shard-bytes", "400KB", "--quiet"]
        seconds = 1.0
        while kills.total() < arguments.kills:
            for _ in range(generator.randrange(1, 4)):  # Crashes pile up before a run gets through.
                crawl.change()
                if victim := kill_something(command, generator.uniform(0.15, 1) * seconds, generator):
                    kills[victim] += 1
            crawl.change()
            started = time.monotonic()
            subprocess.run(command, check=True)
            seconds = time.monotonic() - started
            rows, checks = crawl.check(output), checks + 1
    print(f"{kills['driver']} drivers and {kills['worker']} workers killed; all {checks} checks found each page once")
    print(f"{rows:,} rows at the end")


if __name__ == "__main__":
    main()
