"""Limits of control groups, in trees laid out as the kernel lays them out, and the workers that they allow."""

import os
from pathlib import Path

import pytest

from htmlmill.workers import machine
from jobs import command, rows, write, write_pages, write_rows

pytestmark = pytest.mark.usefixtures("here")
GIB = 1 << 30


def write_groups(membership, mounts, settings):
    """Returns what stands for /proc/self."""
    top = str(Path("sys fs").absolute()).replace(" ", r"\040")
    lines = [
        f"30 20 0:9 {root} {top}/{point} rw shared:1 - {kind} none {flags}\n" for root, point, kind, flags in mounts
    ]
    write("proc/mountinfo", "".join(["20 1 8:1 / / rw - ext4 /dev/sda rw\n", *lines]))
    write("proc/cgroup", membership)
    write("proc/statm", "9 0 0")
    for path, value in settings.items():
        write(f"sys fs/{path}", f"{value}\n")
    return Path("proc").absolute()


V2 = [("/", "", "cgroup2", "rw")]


def v1(root):
    return [(root, "cpu,cpuacct", "cgroup", "rw,cpu,cpuacct"), (root, "memory", "cgroup", "rw,memory")]


def quota(group, microseconds):
    return {f"cpu,cpuacct/{group}/cpu.cfs_quota_us": microseconds, f"cpu,cpuacct/{group}/cpu.cfs_period_us": 100_000}


LAYOUTS = {
    "v2, container": ("0::/\n", V2, {"cpu.max": "250000 100000", "memory.max": GIB}),
    "v2, own group": ("0::/a/b\n", V2, {"a/b/cpu.max": "300000 100000", "a/b/memory.high": GIB, "a/c/memory.max": 9}),
    "v2, group above": (
        "0::/a/b:c\n",
        V2,
        {"a/cpu.max": "30000 10000", "a/b:c/cpu.max": "max 100000", "a/memory.max": GIB, "a/b:c/memory.max": "max"},
    ),
    "v1, group above, beside an empty v2": (
        "5:cpuset:/x\n4:memory:/m/n\n3:cpu,cpuacct:/a/b\n0::/\n",
        [*v1("/"), ("/", "unified", "cgroup2", "rw")],
        quota("a", 300_000)
        | quota("a/b", -1)
        | {"memory/m/memory.limit_in_bytes": GIB, "memory/m/n/memory.limit_in_bytes": 2**63 - 4096},
    ),
    "v1, container that sees a part": (
        "4:memory:/docker/1/job\n3:cpu,cpuacct:/docker/1/job\n",
        v1("/docker/1"),
        quota("", 800_000) | quota("job", 300_000) | {"memory/job/memory.stat": f"hierarchical_memory_limit {GIB}"},
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_tightest_limit_of_all_groups_counts(monkeypatch, layout):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(machine, "_PROCESS", write_groups(*LAYOUTS[layout]))
    assert (machine.usable_cores(), machine.usable_memory()) == (3, GIB)


def test_without_control_groups_the_whole_machine_counts(here, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(machine, "_PROCESS", here)
    assert machine.usable_cores() == 64 and machine.usable_memory() > machine.own_memory() > 1 << 20


def most_workers(inject, megabytes, flags, task_megabytes=0):
    """Runs a job under a limit. Returns the most workers at any time, the most once it converts, and its messages."""
    process = write_groups("0::/job\n", V2, {"job/memory.max": megabytes << 20})
    inject(f"""
import os, pathlib, sys
from htmlmill.workers import machine, pool
machine._PROCESS = pathlib.Path({str(process)!r})
os.sched_getaffinity = lambda _: range(4)
def log(self, *words, original=pool.Pool._wait):
    with open("counts", "a") as file:
        is_converting = any(type(busy.task).__name__ == "ConvertTask" for busy in self._busy.values())
        print(len(self._idle) + len(self._busy), int(is_converting), file=file)
    return original(self)
pool.Pool._wait = log
def warm_up(self, original=pool.Pool.warm_up):
    original(self)
    print(len(self._idle), 0, file=open("counts", "w"), flush=True)
    import htmlmill.job.convert
    htmlmill.job.convert.ConvertTask.memory = {task_megabytes} << 20
pool.Pool.warm_up = warm_up
""")
    errors = command(f"run in -o out --shard-bytes 100KB {flags}").stderr
    counts = [tuple(map(int, line.split())) for line in Path("counts").read_text().splitlines()]
    return max(count for count, _ in counts), max(count for count, converting in counts if converting), errors


@pytest.mark.parametrize(("megabytes", "expected"), [(100, 1), (350, 2), (4000, 4)])
def test_no_more_workers_are_ever_started_than_memory_holds(inject, megabytes, expected):
    write_pages()
    most, converting, errors = most_workers(inject, megabytes, "")
    assert most == converting == expected and "memory" not in errors and len(rows()) == 40


def test_hungry_tasks_lower_the_workers_and_an_explicit_number_is_told_so(inject):
    write_rows("in/t.parquet", 60)
    _, converting, errors = most_workers(inject, 2000, "--workers 4", task_megabytes=700)
    assert converting == 2 and "using 2 workers, not 4" in errors and len(rows()) == 60
