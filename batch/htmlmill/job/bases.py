"""Where the files that an output knows are now. A footer records the base folder that its sources' names start from."""

import os
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from htmlmill.output.footer import FileRecord
from htmlmill.output.shards import Shard
from htmlmill.sources.listing.find import Listing

_FROM_ODD_PART = re.compile(r"/(?:/|\.\.?(?:/|$)).*", re.S)


class Bases(NamedTuple):
    by_name: dict[str, str]
    outdated: set[tuple[str, ...]]
    """Recorded bases whose files have moved away from the output."""


def join(base: str, name: str) -> str:
    return f"{base.rstrip('/')}/{name}" if base else name


def recorded_base(base: str, output: str) -> list[str]:
    """A base as footers hold it: relative to the output, to survive a move of both, and absolute."""
    is_near = base and store_of(base) == store_of(output)
    return [os.path.relpath(path_of(base), path_of(output)) if is_near else "", base]


def present_bases(listing: Listing, shards: list[Shard], output: str) -> Bases:
    records: dict[tuple[str, ...], list[FileRecord]] = {}
    for shard in sorted(shards, key=lambda shard: shard.footer.serial):
        key = tuple(shard.footer.base)
        records[key] = records.pop(key, [])  # The base that was used last has the last word on a name.
        records[key] += shard.footer.files
    bases = Bases({}, set())
    for (relative, absolute), files in records.items():
        names = [record.name for record in files]
        base = store_of(output) + os.path.normpath(os.path.join(path_of(output), relative)) if relative else absolute
        output_has_moved = base != absolute
        if output_has_moved:  # With its input, or without.
            base = max(base, absolute, key=lambda it: _evidence(it, names, listing))
        if not any(join(base, name) in listing.sources for name in names) and not os.path.lexists(join(base, names[0])):
            found, votes = _rediscovered(files, listing)
            if votes and output_has_moved:
                base = found
            elif 2 * votes > len(files) and not store_of(base):
                base = found
                bases.outdated.add((relative, absolute))
        bases.by_name.update(dict.fromkeys(names, base))
    return bases


def _rediscovered(files: list[FileRecord], listing: Listing) -> tuple[str, int]:
    """The folder that holds most of these files, by their names, sizes and times, and how many."""
    known = defaultdict(list)
    for record in files:
        known[os.path.basename(record.name), record.size, record.mtime].append(f"/{record.name}")
    found = Counter(
        source.location.removesuffix(name) or "/"
        for source in listing.sources.values()
        for name in known.get((os.path.basename(source.location), source.size, source.mtime), ())
        if source.location.endswith(name)
    )
    return max(found.items(), key=lambda it: it[1], default=("", 0))


def _evidence(base: str, names: list[str], listing: Listing) -> tuple[int, bool]:
    return sum(join(base, name) in listing.sources for name in names), os.path.lexists(join(base, names[0]))


def store_of(location: str) -> str:
    """`s3://bucket` for a URI, and nothing for a path."""
    return "" if location.startswith("/") else "/".join(location.split("/")[:3])


def path_of(location: str) -> str:
    """The path in the store, up to any part of a key that os.path would tidy away. Such parts belong to the name."""
    return _FROM_ODD_PART.sub("", location.removeprefix(store_of(location))) or "/"
