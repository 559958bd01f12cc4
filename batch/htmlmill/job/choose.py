"""Decides which rows stay when the output holds a file's rows more than once.

New shards are committed before old ones are deleted, so a crash can leave both, and the file itself may be gone by
the next run. The choice therefore needs nothing but footers, and it always keeps the best copy that exists.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from htmlmill.job.footer import digest
from htmlmill.job.shards import Shard
from htmlmill.job.units import piece_rank


def choose(shards: list[Shard], current: Collection[Shard] = ()) -> dict[Shard, set[str]]:
    """The shards to keep, each with the files whose rows it is to keep. `current` shards match today's input."""
    kept: dict[Shard, set[str]] = defaultdict(set)
    loose = _best_loose([shard for shard in shards if shard.footer.loose], current)
    versions: dict[str, dict[str, dict[int, Shard]]] = defaultdict(lambda: defaultdict(dict))
    for shard in sorted(shards, key=piece_rank):
        if not shard.footer.loose:
            versions[shard.footer.files[0].name][digest(shard.footer.contents)][shard.footer.piece] = shard
    for name, its in versions.items():
        for shard in max((list(pieces.values()) for pieces in its.values()), key=lambda it: _rank(it, current)):
            kept[shard] = {name}
            if shard.footer.rows:  # A file whose name does not tell its kind may have been a page before.
                loose.pop(name, None)
    for name, shard in loose.items():
        kept[shard].add(name)
    return dict(kept)


def _best_loose(shards: list[Shard], current: Collection[Shard]) -> dict[str, Shard]:
    """A page that was read beats the note that it could not be. Then the current shard wins, and then the latest."""
    read: dict[str, Shard] = {}
    unread: dict[str, Shard] = {}
    origins = {shard.footer.origin or shard.name for shard in current}  # A revision must outrank what it replaces.

    def rank(shard: Shard) -> tuple[bool, int, int, str]:
        footer = shard.footer
        return (footer.origin or shard.name) in origins, footer.serial, footer.revision, shard.name

    for shard in sorted(shards, key=rank):
        for record in shard.footer.files:
            (unread if record.name in shard.footer.problems else read)[record.name] = shard
    return unread | read


def _rank(version: list[Shard], current: Collection[Shard]) -> tuple[Any, ...]:
    """A version of a large file replaces another as a whole. A damaged or unfinished one never replaces a sound one."""
    footers = [shard.footer for shard in version]
    serial = max(footer.serial for footer in footers)
    sound = len(footers) == footers[0].pieces and not any(footer.problems for footer in footers)
    return sound, 0 if sound else sum(footer.rows for footer in footers), version[0] in current, serial, version[0].name
