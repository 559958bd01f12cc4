"""The peak memory of a job's largest process on small pages that could cost a great deal. Linux only."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

MEMORY_CAP = 8 << 30  # Of address space, much of which Arrow reserves and never uses.
COMPILED_DROP, LXML_DROP = ["--drop", ".ad"], ["--drop", "div p:last-child, .ad:has(b)"]
SETTINGS = [[], ["--format", "markdown"], ["--content", "main"], COMPILED_DROP, LXML_DROP, ["--engine", "elements"]]
PAGES: dict[str, Callable[[], str]] = {
    "21 MB of unclosed <i>": lambda: "<i>" * 7_000_000 + "text",
    "200 open <b>, 1 MB of <p>": lambda: "<p>" + "".join(f"<b id={n}>" for n in range(200)) + "<p>x</p>" * 125_000,
    "44,000 attributes": lambda: f"<p {' '.join(f'a{n}=1' for n in range(44_000))}>text",
    "a 60 MB table": lambda: "<table>" + "<tr><td>12345</td><td>abcdef</td><td>6.75</td></tr>" * 1_175_000,
    "60 MB of tiny cells": lambda: "<table>" + "<tr><td>1<td>2<td>3<td>4" * 2_500_000,
    "60 MB of tiny items": lambda: "<li>a" * 4_990_000 + "<!--" + "-" * 35_000_000,
    "5 MB of tiny lines": lambda: "<p>a" * 999_000 + "<i>b</i>" * 100,
}
# Rows are read in another process, because a child's peak starts from its parent's.
READ_ROW = "import sys, pyarrow.parquet as pq; print(pq.read_table(sys.argv[1], columns=['status'])['status'][0])"


def run_job(page: Path, output: Path, flags: list[str]) -> tuple[str, float, float]:
    """The row's status, the peak in MB, and the seconds."""
    command = [sys.executable, "-m", "htmlmill", "run", page, "-o", output, "--workers", "1", "--quiet", *flags]
    started = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, preexec_fn=_cap_memory) as job:
        peak = os.wait4(job.pid, 0)[2].ru_maxrss / 1000
    seconds = time.perf_counter() - started
    return subprocess.check_output([sys.executable, "-c", READ_ROW, output], text=True).strip(), peak, seconds


def _cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def main() -> None:
    for name, make in PAGES.items():
        print(name)
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "page.html")
            page.write_text(make())
            for number, flags in enumerate(SETTINGS):
                status, peak, seconds = run_job(page, Path(folder, str(number)), flags)
                print(f"  {' '.join(flags):40}{status:10}{peak:7,.0f} MB{seconds:6.1f} s", flush=True)


if __name__ == "__main__":
    main()
