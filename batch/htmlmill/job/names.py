"""Gives each input file the name that stands for it in rows and footers.

A name is a path from a base folder, by default the one that holds the inputs. So it does not depend on the working
directory or on where the output is. A file that the output already knows keeps its name, and no two files share one.
"""

import os
from collections import Counter, defaultdict

from htmlmill.output.footer import FileRecord
from htmlmill.output.shards import Shard
from htmlmill.sources.listing.find import Listing
from htmlmill.sources.types import Source


def join(base: str, name: str) -> str:
    return f"{base.rstrip('/')}/{name}" if base else name


def recorded_base(base: str, output: str) -> list[str]:
    """A base as footers hold it: relative to the output, to survive a move of both, and absolute."""
    same_store = base and _store(base) == _store(output)
    return [os.path.relpath(_path(base), _path(output)) if same_store else "", base]


def assign_names(listing: Listing, shards: list[Shard], output: str) -> dict[str, str]:
    """Sets every source's base and name. Returns the present base of each name that the output holds."""
    bases = _present_bases(listing, shards, output)
    new = dict(listing.sources)
    absent = [name for name, base in bases.items() if not _claim(new, join(base, name), base, name)]
    if new and absent:  # The same file may have been reached through a link last time, or be so now.
        real = {_real(join(bases[name], name)): name for name in absent if os.path.lexists(join(bases[name], name))}
        for location in list(new) if real else ():
            if name := real.pop(_real(location), None):
                _claim(new, location, bases[name], name)
    by_store = defaultdict(list)
    for source in new.values():
        by_store[_store(source.location)].append(source)
    taken = set(bases)
    for store, sources in sorted(by_store.items()):
        parents = [parent for parent in listing.parents if _store(parent) == store]
        _name_new(sources, store + os.path.commonpath(map(_path, parents)), set(bases.values()), taken)
    return bases


def _present_bases(listing: Listing, shards: list[Shard], output: str) -> dict[str, str]:
    records: dict[tuple[str, ...], list[FileRecord]] = defaultdict(list)
    for shard in sorted(shards, key=lambda shard: shard.footer.serial):
        records[tuple(shard.footer.base)] += shard.footer.files
    bases: dict[str, str] = {}
    for (relative, absolute), files in records.items():
        names = [record.name for record in files]
        base = _store(output) + os.path.normpath(os.path.join(_path(output), relative)) if relative else absolute
        if base != absolute:  # The output has moved, with its input or without.
            base = max(base, absolute, key=lambda it: _evidence(it, names, listing))
            if not any(_evidence(base, names, listing)):
                base = _rediscovered(files, listing) or base
        bases |= dict.fromkeys(names, base)
    return bases


def _rediscovered(files: list[FileRecord], listing: Listing) -> str | None:
    """Footers are not rewritten after a move, so a second one can outdate both their bases. The files still tell."""
    known = defaultdict(list)
    for record in files:
        known[os.path.basename(record.name), record.size, record.mtime].append(f"/{record.name}")
    found = Counter(
        source.location.removesuffix(name) or "/"
        for source in listing.sources.values()
        for name in known.get((os.path.basename(source.location), source.size, source.mtime), ())
        if source.location.endswith(name)
    )
    return max(found, key=found.__getitem__, default=None)


def _evidence(base: str, names: list[str], listing: Listing) -> tuple[int, bool]:
    return sum(join(base, name) in listing.sources for name in names), os.path.lexists(join(base, names[0]))


def _claim(sources: dict[str, Source], location: str, base: str, name: str) -> bool:
    if source := sources.pop(location, None):
        source.base, source.name = base, name
    return source is not None


def _name_new(sources: list[Source], base: str, known_bases: set[str], taken: set[str]) -> None:
    """Names start from a base in use if there is one above them, and from higher up while any of them is taken."""
    base = max((known for known in known_bases if join(base, "").startswith(join(known, ""))), key=len, default=base)
    while True:
        prefix = join(base, "")
        names = [source.location.removeprefix(prefix) for source in sources]
        if not base or taken.isdisjoint(names):
            break
        base = "" if _path(base) == "/" else os.path.dirname(base)
    for source, name in zip(sources, names, strict=True):
        source.base, source.name = base, name
    taken.update(names)


def _store(location: str) -> str:
    """`s3://bucket` for a URI, and nothing for a path."""
    return "" if location.startswith("/") else "/".join(location.split("/")[:3])


def _path(location: str) -> str:
    return location.removeprefix(_store(location)) or "/"


def _real(location: str) -> str:
    return os.path.realpath(location) if location.startswith("/") else location
