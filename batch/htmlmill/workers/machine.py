"""What this process may use of its machine.

Containers, systemd and Slurm set limits on control groups. A limit holds for all groups below its own, so each group
from the process's up to the top is read, in both versions of the interface.
"""

import os
import re
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_PROCESS = Path("/proc/self")


def usable_cores() -> int:
    """The cores that this process may use, under its affinity mask and its quotas."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _groups("cpu"):
        words = _read(group / "cpu.max") or f"{_read(group / 'cpu.cfs_quota_us')} {_read(group / 'cpu.cfs_period_us')}"
        with suppress(ValueError):  # Without a quota, the first word is `max` or -1.
            quota, period = map(int, words.split())
            if quota > 0:
                cores = min(cores, -(-quota // period))
    return cores


def usable_memory() -> int:
    """The bytes that this process and its children may use together."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for group in _groups("memory"):
        words = [_read(group / name).strip() for name in ("memory.max", "memory.high", "memory.limit_in_bytes")]
        # Version 1 also tells of the groups above those that a container can see.
        words += re.findall(r"^hierarchical_memory_limit (\d+)", _read(group / "memory.stat"), re.M)
        limits += map(int, filter(str.isdigit, words))
    return min(limits)


def own_memory() -> int:
    """The bytes that this process holds."""
    if pages := _read(_PROCESS / "statm").split():
        return int(pages[1]) * os.sysconf("SC_PAGE_SIZE")
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and of those above it; see cgroups(7) and proc_pid_mountinfo(5)."""
    paths = {}
    for names, path in re.findall(r"^\d+:([^:]*):(.*)", _read(_PROCESS / "cgroup"), re.M):
        if not names or controller in names.split(","):
            paths["cgroup" if names else "cgroup2"] = PurePosixPath(path)
    mounts = re.findall(r"^\S+ \S+ \S+ (\S+) (\S+) .* - (cgroup2?) \S+ (\S+)$", _read(_PROCESS / "mountinfo"), re.M)
    for root, mount_point, kind, options in mounts:
        if kind in paths and (kind == "cgroup2" or controller in options.split(",")):
            path, root = paths[kind], _unescape(root)
            # A container is often shown only its own part of the tree.
            own = path.relative_to(root) if path.is_relative_to(root) and ".." not in path.parts else PurePosixPath()
            yield from (Path(_unescape(mount_point), group) for group in (own, *own.parents))


def _unescape(field: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), field)


def _read(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""
