"""Which of today's input files is which of those that the output knows, and which of those are absent.

A file stands in rows and footers by its name: a path from a base folder, by default the one that holds the inputs. So
it does not depend on the working directory or on where the output is. No two files share one. A file that the output
already knows keeps its name, unless the folders in a fresh one would give its rows another domain or other partitions.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from htmlmill.output.footer import FileRecord, digest
from htmlmill.output.shards import Shard
from htmlmill.sources.folders import partitions
from htmlmill.sources.listing.find import Listing
from htmlmill.sources.types import Source, label
from htmlmill.storage import real_location
from htmlmill.urls.mirrors import mirror_host

_FROM_ODD_PART = re.compile(r"/(?:/|\.\.?(?:/|$)).*", re.S)


@dataclass(frozen=True)
class AbsentSources:
    names: set[str] = field(default_factory=set)
    """The output's sources that are not inputs now, except those in folders that could not be listed."""
    pruned: set[str] = field(default_factory=set)
    deleted: set[str] = field(default_factory=set)
    """The pruned sources that a table's log has deleted. Nothing of them is spared."""
    aliases: dict[str, str] = field(default_factory=dict)
    """Earlier names of today's sources, each with the present one."""
    namesakes: list[list[str]] = field(default_factory=list)
    """Groups of absent names that stand for one file. A crash while its name was changing leaves those."""
    is_gone: Callable[[str], bool] = lambda name: True
    """Whether an absent file is surely no longer in its place."""

    @cached_property
    def pruning(self) -> str:
        return digest(sorted(self.pruned)) if self.pruned else ""


def name_sources(listing: Listing, shards: list[Shard], bases: dict[str, str], prune: bool) -> AbsentSources:
    """Names today's sources, and says what became of the output's others. `bases` has each stored name's folder."""
    known = stored_names(listing, bases)
    hidden, logged = _prefixes(_unseen(listing, shards, bases)), _prefixes(listing.logged)
    others = bases.keys() - {name for names in known.values() for name in names}
    absent = {name for name in others if not f"{join(bases[name], name)}/".startswith(hidden)}
    deleted = {name for name in absent if join(bases[name], name).startswith(logged)}
    pruned = absent if prune else deleted
    # A name that is being pruned is free, so that tonight's file gets the ids that it would in a fresh output.
    aliases = assign_names(listing, known, {name: base for name, base in bases.items() if name not in pruned}, prune)
    reused = {source.name for source in listing.sources.values()} if pruned else set()

    @cache
    def is_gone(name: str) -> bool:
        location = join(bases[name], name)
        if not (store := store_of(location)):
            return not os.path.lexists(location)
        storages = (source.storage for source in listing.sources.values() if source.location.startswith(f"{store}/"))
        try:
            storage = next(storages, None)
            return storage is not None and not storage.stat(location)
        except OSError:
            return False

    by_location = defaultdict(list)
    for name in absent - reused:
        by_location[join(bases[name], name)].append(name)
    namesakes = [names for names in by_location.values() if len(names) > 1]
    return AbsentSources(absent - reused, pruned - reused, deleted, aliases, namesakes, is_gone)


def _unseen(listing: Listing, shards: list[Shard], bases: dict[str, str]) -> set[str]:
    unseen = set(listing.unseen)
    for shard in shards:
        mounts = (join(bases[shard.footer.first_name], folder) for folder in shard.footer.mounts)
        unseen.update(folder for folder in mounts if os.path.exists(folder) and not os.path.ismount(folder))
    return unseen


def _prefixes(folders: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{folder}/" for folder in folders)


def stored_names(listing: Listing, bases: dict[str, str]) -> dict[str, list[str]]:
    """For each source that the output knows, by location, its names there. `bases` has each name's folder."""
    known, absent = defaultdict[str, list[str]](list), list[str]()
    for name, base in bases.items():
        location = join(base, name)
        if location in listing.sources:
            known[location].append(name)
        else:
            absent.append(name)
    if absent and len(known) < len(listing.sources):  # It may have been reached through a link last time, or be so now.
        real = {
            real_location(join(bases[name], name)): name for name in absent if os.path.lexists(join(bases[name], name))
        }
        for location in listing.sources if real else ():
            if location not in known and (found := real.pop(real_location(location), "")):
                known[location].append(found)
    return dict(known)


def assign_names(listing: Listing, known: dict[str, list[str]], bases: dict[str, str], prune: bool) -> dict[str, str]:
    """Sets every source's base and name. `bases` has the names that are in use, with their folders.

    Returns the stored names of files that go by another now, each with that one.
    """
    by_store, parents = defaultdict(list), defaultdict(list)
    for source in listing.sources.values():
        by_store[store_of(source.location)].append(source)
    for parent in listing.parents:
        parents[store_of(parent)].append(path_of(parent))
    taken, aliases = set(bases), dict[str, str]()
    for store, sources in sorted(by_store.items()):
        fresh_base, new = store + os.path.commonpath(parents[store]), []
        for source in sources:
            if not (names := known.get(source.location)):
                new.append(source)
                continue
            name, fresh = max(names, key=len), source.location.removeprefix(join(fresh_base, ""))
            source.base, source.name = bases[name], name
            # A run on one folder of a mirror must not cost its rows their domain, unless it is to be all there is.
            may_change = fresh != name and (prune or len(fresh) > len(name)) and (fresh in names or fresh not in taken)
            if may_change and _meaning(fresh) != _meaning(name):
                source.base, source.name = fresh_base, fresh
                taken.add(fresh)
            aliases |= {other: source.name for other in names if other != source.name}
        _name_new(new, fresh_base, set(bases.values()), taken, prune)
    return aliases


def _name_new(sources: list[Source], base: str, known_bases: set[str], taken: set[str], prune: bool) -> None:
    """Names the sources that the output does not know yet.

    Names start from a base in use if there is one above them, and from higher up while any of them is taken.
    """

    def names_from(folder: str) -> list[str]:
        prefix = join(folder, "")
        return [source.location.removeprefix(prefix) for source in sources]

    above = max((known for known in known_bases if join(base, "").startswith(join(known, ""))), key=len, default=base)
    if above != base and (not prune or [*map(_meaning, names_from(above))] == [*map(_meaning, names_from(base))]):
        base = above
    while not taken.isdisjoint(names := names_from(base)) and base:
        base = "" if path_of(base) == "/" else os.path.dirname(base)
    for source, name in zip(sources, names, strict=True):
        source.base, source.name = base, name
    taken.update(names)


def _meaning(name: str) -> object:
    """What a name adds to its file's rows: a mirror's host, and partition columns."""
    return _folders_meaning(name.rpartition("/")[0])


@lru_cache(maxsize=1024)
def _folders_meaning(folders: str) -> object:
    return mirror_host(label(folders)), partitions(f"{label(folders)}/")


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
            base = max(base, absolute, key=lambda candidate: _evidence(candidate, names, listing))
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
    return max(found.items(), key=lambda item: item[1], default=("", 0))


def _evidence(base: str, names: list[str], listing: Listing) -> tuple[int, bool]:
    return sum(join(base, name) in listing.sources for name in names), os.path.lexists(join(base, names[0]))


def store_of(location: str) -> str:
    """`s3://bucket` for a URI, and nothing for a path."""
    return "" if location.startswith("/") else "/".join(location.split("/")[:3])


def path_of(location: str) -> str:
    """The path in the store, up to any part of a key that os.path would tidy away. Such parts belong to the name."""
    return _FROM_ODD_PART.sub("", location.removeprefix(store_of(location))) or "/"
