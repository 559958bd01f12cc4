"""Whether tonight's changes would take most of the output's rows, as a failed crawl's do."""

from collections.abc import Collection
from typing import NamedTuple

from htmlmill.output.shards import Shard
from htmlmill.output.winners import Kept, table_versions, version_rank, winners

MIN_ROWS = 100  # A smaller output can halve on an ordinary night.


class Shrinkage(NamedTuple):
    before: int
    after: int

    def exceeds(self, share: float) -> bool:
        return self.before >= MIN_ROWS and self.before - self.after > share * self.before


def shrinkage(shards: Collection[Shard], kept: Kept, serial: int, pruning: str) -> Shrinkage:
    """What came before is all but this run's shards, and those of earlier tries at the same pruning."""
    earlier = [it for it in shards if it.footer.serial < serial and not (pruning and it.footer.pruning == pruning)]
    pages = winners([shard for shard in earlier if shard.footer.of_page_files])
    tables = sum(max(map(_rows, versions)) for versions in table_versions(earlier).values())
    return Shrinkage(_count(pages) + tables, _count(kept))


def shrunk_tables(shards: Collection[Shard], kept: Kept) -> dict[str, list[Shard]]:
    """The tables whose kept version has fewer rows than a sound one that it replaces, each with that one."""
    shrunk = {}
    for name, versions in table_versions(shards).items():
        largest = max((it for it in versions if version_rank(it).is_sound), key=_rows, default=[])
        if any(version[0] in kept and _rows(version) < _rows(largest) for version in versions):
            shrunk[name] = largest
    return shrunk


def _rows(version: list[Shard]) -> int:
    return sum(shard.footer.rows for shard in version)


def _count(kept: Kept) -> int:
    return sum(shard.footer.rows_of(names) for shard, names in kept.items())
