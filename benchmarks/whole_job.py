"""Whole commands, from the start of the process to its end."""

import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import Sample, size_of, write_files, write_parquet
from timing import ALL_COLUMNS, SAME_WORK, print_race, race

PEER_JOB = Path(__file__).with_name("peer_job.py")
WORKERS = 2


def compare_jobs(title: str, pages: list[Sample], loose: bool, rounds: int, floor: bool = False) -> dict[str, float]:
    """MB/s by tool. With `floor`, also the plain copy, and htmlmill on one worker."""
    with TemporaryDirectory() as folder:
        source, output = Path(folder, "input" if loose else "input.parquet"), Path(folder, "out")
        (write_files if loose else write_parquet)(pages, source)
        mill = ["-m", "htmlmill", "run", source, "-o", output, "--quiet", "--workers"]
        commands = {
            ALL_COLUMNS: [*mill, WORKERS],
            SAME_WORK: [*mill, WORKERS, "--no-metadata"],
            "turbohtml script": [PEER_JOB, "turbohtml", source, output, WORKERS],
        }
        if floor:
            commands |= {"copy": [PEER_JOB, "copy", source, output, WORKERS], "htmlmill, one worker": [*mill, 1]}

        def reset() -> None:
            shutil.rmtree(output, ignore_errors=True)
            os.sync()  # Or one contender would wait for the disk to take what the last one left unsynced.

        seconds = race({name: partial(_python, *command) for name, command in commands.items()}, rounds, reset)
    print_race(f"{title}, {len(pages):,} pages, {WORKERS} workers", seconds, size_of(pages))
    return {name: size_of(pages) / 1e6 / taken for name, taken in seconds.items()}


def measure_show(rounds: int) -> None:
    page = Path(__file__).parents[1] / "examples" / "harbour.example" / "index.html"
    legacy = Path(__file__).parents[1] / "examples" / "parom.example" / "raspisanie.html"
    show = partial(_python, "-m", "htmlmill", "show")
    contenders = {
        "python": partial(_python, "-c", ""),
        "UTF-8": partial(show, page),
        "undeclared": partial(show, legacy),
    }
    seconds = race(contenders, 4 * rounds)
    print("\nhtmlmill show on a small page, beyond the interpreter's start")
    for name in ("UTF-8", "undeclared"):
        print(f"  {name:28}{seconds[name] - seconds['python']:8.3f} s")


def _python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
