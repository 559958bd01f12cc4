"""What this process may use of its machine."""

import os
from contextlib import suppress


def usable_cores() -> int:
    """The cores that this process may use, under its affinity mask and its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join(map(_cgroup_setting, files)).split())
            if quota > 0:
                cores = min(cores, -(-quota // period))
    return cores


def _cgroup_setting(name: str) -> str:
    with open(f"/sys/fs/cgroup/{name}") as file:
        return file.read()


def usable_memory() -> int:
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
