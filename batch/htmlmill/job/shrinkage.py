"""Whether tonight's changes would take most of the output's rows, or of its usable ones, as a failed crawl's do."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from htmlmill.job.limits import shrinks_too_far
from htmlmill.output.footer import FileRecord, Footer
from htmlmill.output.shards import Shard
from htmlmill.output.winners import Kept, table_versions, version_rank, winners, without

Shrunk = dict[str, list[Shard]]
"""Sources that have lost something, each with the shards that still hold it."""


class Measure(NamedTuple):
    name: str
    of: Callable[[Footer], int]


ROWS = Measure("rows", lambda footer: footer.rows)
USABLE_ROWS = Measure("usable rows", lambda footer: footer.usable)


class Shrinkage(NamedTuple):
    before: int
    after: int
    unit: str

    def exceeds(self, share: float) -> bool:
        return shrinks_too_far(self.before, self.after, share)


def shrunk_sources(shards: Collection[Shard], best: Kept, measure: Measure) -> Shrunk:
    """The sources whose best copy has less than a sound one that it replaces."""
    shrunk = _spoilt_pages(shards, best) if measure is USABLE_ROWS else {}
    for name, versions in table_versions(shards).items():
        for kept in (version for version in versions if len(versions) > 1 and all(shard in best for shard in version)):
            record = kept[0].footer.files[0]
            others = [version for version in versions if measure is ROWS or _differ(version[0].footer.files[0], record)]
            sound = [version for version in others if version_rank(version).is_sound]
            largest = max(sound, key=lambda version: _total(version, measure), default=[])
            if _total(kept, measure) < _total(largest, measure):
                shrunk[name] = largest
    return shrunk


def shrinkage(
    shards: Collection[Shard], kept: Kept, serial: int, pruning: str, measure: Measure, spared: int
) -> Shrinkage:
    """The output's size before this run and after it. `spared` rows stay besides the kept ones.

    Before it, all shards count but this run's and those of earlier tries at the same pruning.
    """
    earlier = [
        shard for shard in shards if shard.footer.serial < serial and not (pruning and shard.footer.pruning == pruning)
    ]
    of_pages = [shard for shard in earlier if shard.footer.of_page_files]
    pages = winners(of_pages)
    pages = restored(pages, shrunk_sources(of_pages, pages, measure))  # A killed run's shards count as earlier too.
    tables = sum(max(_total(version, measure) for version in versions) for versions in table_versions(earlier).values())
    return Shrinkage(_count(pages, measure) + tables, _count(kept, measure) + spared, measure.name)


def restored(kept: Kept, shrunk: Shrunk) -> Kept:
    """`kept`, with the older copies of the shrunk sources in place of their best ones."""
    result = without(kept, set(shrunk))  # Where anything is added below, this is a copy.
    for name, shards in shrunk.items():
        for shard in shards:
            result.setdefault(shard, set()).add(name)
    return result


def _spoilt_pages(shards: Collection[Shard], best: Kept) -> Shrunk:
    """Changed page files whose old shard has more usable rows a file. Footers do not tell which rows those are."""
    losers = [
        shard for shard in shards if shard.footer.of_page_files and len(best.get(shard, ())) < len(shard.footer.files)
    ]
    winning = (shard for shard in best if shard.footer.of_page_files) if losers else ()
    newest = {
        record.name: (record, shard) for shard in winning for record in shard.footer.files if record.name in best[shard]
    }
    spoilt = {}
    for old in sorted(losers, key=lambda shard: (_usable_share(shard), shard.name)):
        for record in old.footer.files:
            new_record, new = newest.get(record.name, (record, old))
            was_read = record.name not in old.footer.problems
            if was_read and _differ(record, new_record) and _usable_share(new) < _usable_share(old):
                spoilt[record.name] = [old]
    return spoilt


def _differ(one: FileRecord, other: FileRecord) -> bool:
    """Whether a file's content has changed. What new settings alone cost is no loss: the old ones bring it back."""
    return (one.size, one.checksum) != (other.size, other.checksum)


def _usable_share(shard: Shard) -> float:
    return shard.footer.usable / len(shard.footer.files)


def _total(version: list[Shard], measure: Measure) -> int:
    return sum(measure.of(shard.footer) for shard in version)


def _count(kept: Kept, measure: Measure) -> int:
    return sum(shard.footer.share_of(measure.of(shard.footer), names) for shard, names in kept.items())
