"""Kills the driver or a worker at random moments while the inputs keep changing, and checks that no page suffers.

    python benchmarks/soak.py [--kills 50] [--seed 1]

Files are added, changed, renamed and deleted, columns change their types, and runs start from different roots.
Needs `ps`. Exits with 1 at the first page that is lost, stale or there twice, and at the first value that changes.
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
from collections import Counter, defaultdict
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

PADDING = f"<!--{'padding ' * 1000}-->"
FOLDER = "crawl/site.example/docs"
ROOTS = ["crawl", "crawl/site.example", FOLDER]
TABLES = ["a.parquet", "b.parquet", "c.jsonl.gz", "d.jsonl.gz"]
# Each edition of a table has one of these in its column `value`, so the output's type keeps changing.
NUMBERS = [7, 123456789012, 2**60 + 1, 0.1, 7.0, Decimal("19.99")]
JSON_VALUES = [*NUMBERS[:5], *NUMBERS[:5], "n/a", ["x"], {"k": 1}]


class Crawl:
    """The input folder, and what the output may hold of each edition of a file that has ever been in it."""

    def __init__(self, scratch: Path, generator: random.Random) -> None:
        self.folder, self.generator = scratch / FOLDER, generator
        self.editions: list[tuple[int, object]] = []
        """Each one's pages and value."""
        self.present: dict[str, int] = {}
        self.owed: set[str] = set()
        """Names that had rows at the last check, and have been neither pruned nor renamed."""
        self.folder.mkdir(parents=True)
        for name in [*TABLES, *(f"{number}.html" for number in range(300))]:
            self.write(name)

    def write(self, name: str) -> None:
        edition, path = len(self.editions), self.folder / name
        count = 1 if name.endswith(".html") else self.generator.randrange(100, 600)
        pages, value = [f"<p>{edition} {number}</p>{PADDING}" for number in range(count)], None
        if name.endswith(".parquet"):
            value = self.generator.choice(NUMBERS)
            columns = {"html": pages, "value": [value] * count, f"column{edition % 3}": range(count)}
            pq.write_table(pa.table(columns), path, row_group_size=200)
        elif name.endswith(".gz"):
            value = self.generator.choice(JSON_VALUES)
            lines = "\n".join(json.dumps({"html": page, "value": value}) for page in pages)
            path.write_bytes(gzip.compress(lines.encode()))
        else:
            path.write_text(pages[0])
        self.editions.append((count, value))
        self.present[name] = edition

    def change(self) -> None:
        for _ in range(self.generator.randrange(3, 12)):
            table = self.generator.choice(["", "x"]) + self.generator.choice(TABLES)
            name = table if self.generator.random() < 0.25 else f"{self.generator.randrange(400)}.html"
            other, roll = name[1:] if name.startswith("x") else f"x{name}", self.generator.random()
            if name in self.present and roll < 0.3:
                (self.folder / name).unlink()
                del self.present[name]
            elif name in self.present and roll < 0.5:
                (self.folder / name).rename(self.folder / other)
                self.present[other] = self.present.pop(name)
                self.owed.discard(name)
            else:
                self.write(name)

    def pruning(self) -> list[str]:
        """Flags for a run, which prunes now and then."""
        if self.generator.random() > 0.2:
            return []
        self.owed &= self.present.keys()
        return ["--prune"]

    def check(self, output: Path, was_pruned: bool) -> int:
        table = pq.read_table(output)
        rows = table.select(
            [name for name in ("id", "source", "domain", "text", "value") if name in table.column_names]
        )
        found = defaultdict(list)
        for row in rows.to_pylist():
            found[Path(row["source"]).name].append(row)
        if lost := (self.owed | self.present.keys()) - found.keys():
            sys.exit(f"no rows for {lost}")
        for name, source_rows in found.items():
            edition = self.present.get(name, int(source_rows[0]["text"].split()[0]))
            count, value = self.editions[edition]
            texts = Counter(row["text"] for row in source_rows)
            whole = Counter(f"{edition} {number}" for number in range(count))
            # A file that went before any run had finished it may have left only some of its rows.
            is_right = texts == whole if name in self.present or name in self.owed else texts <= whole
            if not is_right or (name not in self.present and (was_pruned or edition in self.present.values())):
                sys.exit(f"wrong rows for {name}: {Counter(text.split()[0] for text in texts.elements())}")
            if wrong := [row.get("value") for row in source_rows if not is_same_value(row.get("value"), value)]:
                sys.exit(f"{value!r} in {name} became {wrong[0]!r}")
            if name in self.present and name.endswith(".html") and source_rows[0]["domain"] != "site.example":
                sys.exit(f"{name} has lost its domain")
        self.owed = set(self.present) | self.owed
        if len(set(rows["id"].to_pylist())) < len(rows):
            sys.exit("an id is there twice")
        if [name for name in os.listdir(output) if not name.startswith("part-")] != ["_SUCCESS"]:
            sys.exit(f"the folder is not clean: {os.listdir(output)}")
        return len(rows)


def is_same_value(stored: object, original: object) -> bool:
    if original is None or isinstance(original, str):
        return stored == original
    if isinstance(stored, str):
        return stored == (str(original) if isinstance(original, Decimal) else json.dumps(original))
    return stored == original or Decimal(str(stored)) == Decimal(str(original))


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
        crawl, output = Crawl(Path(scratch), generator), Path(scratch, "out")
        command = [sys.executable, "-m", "htmlmill", "run", "-o", str(output)]
        command += ["--workers", "2", "--shard-bytes", "400KB", "--max-shrink", "100%", "--quiet"]
        seconds = 1.0
        while kills.total() < arguments.kills:
            for _ in range(generator.randrange(1, 4)):  # Crashes pile up before a run gets through.
                crawl.change()
                words = [*command, f"{scratch}/{generator.choice(ROOTS)}", *crawl.pruning()]
                if victim := kill_something(words, generator.uniform(0.15, 1) * seconds, generator):
                    kills[victim] += 1
            crawl.change()
            started, flags = time.monotonic(), crawl.pruning()
            subprocess.run([*command, f"{scratch}/{generator.choice(ROOTS[:2])}", *flags], check=True)
            seconds = time.monotonic() - started
            rows, checks = crawl.check(output, bool(flags)), checks + 1
    print(f"{kills['driver']} drivers and {kills['worker']} workers killed; all {checks} checks found each page once")
    print(f"{rows:,} rows at the end")


if __name__ == "__main__":
    main()
