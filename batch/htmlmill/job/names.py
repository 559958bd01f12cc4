"""Gives each input file the name that stands for it in rows and footers.

A name is a path from a base folder, by default the one that holds the inputs. So it does not depend on the working
directory or on where the output is. No two files share one. A file that the output already knows keeps its name,
unless the folders in a fresh one would give its rows another domain or other partitions.
"""

import os
from collections import defaultdict
from functools import lru_cache

from htmlmill.job.bases import join, path_of, store_of
from htmlmill.sources.folders import mirror_host, partitions
from htmlmill.sources.listing.find import Listing
from htmlmill.sources.types import Source, label


def stored_names(listing: Listing, bases: dict[str, str]) -> dict[str, list[str]]:
    """For each source that the output knows, by location, its names there. `bases` has each name's folder."""
    known, absent = defaultdict[str, list[str]](list), list[str]()
    for name, base in bases.items():
        (known[location] if (location := join(base, name)) in listing.sources else absent).append(name)
    if absent and len(known) < len(listing.sources):  # It may have been reached through a link last time, or be so now.
        real = {_real(join(bases[name], name)): name for name in absent if os.path.lexists(join(bases[name], name))}
        for location in listing.sources if real else ():
            if location not in known and (found := real.pop(_real(location), "")):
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
    """Names start from a base in use if there is one above them, and from higher up while any of them is taken."""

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
    """What a name adds to its file's rows."""
    return _folders_meaning(name.rpartition("/")[0])


@lru_cache(maxsize=1024)
def _folders_meaning(folders: str) -> object:
    return mirror_host(label(folders)), partitions(f"{label(folders)}/")


def _real(location: str) -> str:
    return os.path.realpath(location) if location.startswith("/") else location
