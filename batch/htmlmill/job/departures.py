"""The sources that have rows in the output but are not among today's inputs, and which of their rows are to go."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property

from htmlmill.job.bases import join, store_of
from htmlmill.job.names import assign_names, stored_names
from htmlmill.output.footer import digest
from htmlmill.output.shards import Shard
from htmlmill.sources.listing.find import Listing


@dataclass(frozen=True)
class Departures:
    absent: set[str] = field(default_factory=set)
    """All their names, but for those where the listing could not look."""
    pruned: set[str] = field(default_factory=set)
    aliases: dict[str, str] = field(default_factory=dict)
    """Earlier names of today's sources, each with the present one."""
    namesakes: list[list[str]] = field(default_factory=list)
    """Groups of absent names that stand for one file. A crash while its name was changing leaves those."""
    is_gone: Callable[[str], bool] = lambda name: True
    """Whether an absent file is surely no longer in its place."""

    @cached_property
    def pruning(self) -> str:
        return digest(sorted(self.pruned)) if self.pruned else ""


def name_sources(listing: Listing, shards: list[Shard], bases: dict[str, str], prune: bool) -> Departures:
    """Names today's sources, and says what became of the output's others. `bases` has each stored name's folder."""
    known = stored_names(listing, bases)
    hidden, logged = _prefixes(_unseen(listing, shards, bases)), _prefixes(listing.logged)
    others = bases.keys() - {name for names in known.values() for name in names}
    absent = {name for name in others if not f"{join(bases[name], name)}/".startswith(hidden)}
    pruned = absent if prune else {name for name in absent if join(bases[name], name).startswith(logged)}
    # A name that is being pruned is free, so that tonight's file gets the ids that it would in a fresh output.
    aliases = assign_names(listing, known, {name: it for name, it in bases.items() if name not in pruned}, prune)
    reused = {source.name for source in listing.sources.values()} if pruned else set()

    @cache
    def is_gone(name: str) -> bool:
        location = join(bases[name], name)
        if not (store := store_of(location)):
            return not os.path.lexists(location)
        storages = (source.storage for source in listing.sources.values() if source.location.startswith(f"{store}/"))
        try:
            return (storage := next(storages, None)) is not None and not storage.stat(location)
        except OSError:
            return False

    by_location = defaultdict(list)
    for name in absent - reused:
        by_location[join(bases[name], name)].append(name)
    namesakes = [names for names in by_location.values() if len(names) > 1]
    return Departures(absent - reused, pruned - reused, aliases, namesakes, is_gone)


def _unseen(listing: Listing, shards: list[Shard], bases: dict[str, str]) -> set[str]:
    unseen = set(listing.unseen)
    for shard in shards:
        mounts = (join(bases[shard.footer.first_name], folder) for folder in shard.footer.mounts)
        unseen.update(folder for folder in mounts if os.path.exists(folder) and not os.path.ismount(folder))
    return unseen


def _prefixes(folders: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{folder}/" for folder in folders)
