"""Works out what leaves each source's rows in the output exactly once, and all in one schema. It does none of it.

Every step can be repeated, and none deletes a row before a copy that ranks higher is committed. So a crash anywhere
is mended by the next run, and the parts of a split job need no coordinator: each tidies what it sees to be whole.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.job.names import AbsentSources
from htmlmill.job.shrinkage import ROWS, USABLE_ROWS, Shrinkage, Shrunk, restored, shrinkage, shrunk_sources
from htmlmill.job.units import Unit, current_shards
from htmlmill.options import Options
from htmlmill.output.footer import common_schema, schema_digest
from htmlmill.output.shards import Shard
from htmlmill.output.winners import Kept, winners, without
from htmlmill.records import JobPart


@dataclass(frozen=True)
class Protected:
    """Old rows that stay although a newer copy or --prune would take them."""

    spared: set[str] = field(default_factory=set)
    """Pruned sources, some of whose fetches are still needed."""
    spared_rows: int = 0
    """How many rows of the spared sources stay."""
    replaced: Shrunk = field(default_factory=dict)
    """Sources whose pages a notice has replaced."""


@dataclass(frozen=True)
class Reconciliation:
    kept: Kept
    obsolete: list[Shard]
    """Shards to delete."""
    renamed: set[str]
    refused_loss: Shrinkage | None
    """Set if too many rows would have gone. All of them are then among the kept."""
    to_rewrite: list[Shard] = field(default_factory=list)
    """Kept shards that hold other rows as well, or are not in `schema`."""
    schema: pa.Schema | None = None
    is_pending: bool = False
    """Other parts of the job may still be at work."""
    conflict: str | None = None
    """Why the kept rows have no common schema."""

    def by_file(self, shards: Collection[Shard]) -> tuple[list[str], dict[str, Kept]]:
        """The files of a folder that are to be deleted, and those that are to be rewritten with what they keep."""
        obsolete = set(self.obsolete)
        spent = {shard.location for shard in obsolete} - {shard.location for shard in shards if shard not in obsolete}
        stale = {shard.location for shard in [*self.to_rewrite, *obsolete]} - spent if self.schema else set()
        todo = defaultdict[str, Kept](dict)
        for shard in shards:
            if shard.location in stale and shard in self.kept:
                todo[shard.location][shard] = self.kept[shard]
        return sorted(spent), todo


def reconcile(
    units: list[Unit],
    shards: Collection[Shard],
    absent: AbsentSources,
    options: Options,
    serial: int,
    protected: Protected | None = None,
) -> Reconciliation:
    """Decides which shards to keep, delete and rewrite. `serial` is this run's."""
    protected = protected or Protected()
    pending = pending_sources(units, options.shard)
    best = winners(shards, current_shards(units))
    renamed = renamed_sources(best, absent)
    kept, loss = without(best, renamed | absent.pruned), None
    shrunk = {measure: shrunk_sources(shards, best, measure) for measure in (ROWS, USABLE_ROWS)}
    if pending:  # Only the last part can tell how much the output would shrink.
        kept, pending = without(best, renamed), pending.union(*shrunk.values())
    else:
        at_risk = (measure for measure, sources in shrunk.items() if sources or absent.pruned)
        losses = (
            shrinkage(shards, kept, serial, absent.pruning, measure, protected.spared_rows) for measure in at_risk
        )
        if loss := next((loss for loss in losses if loss.exceeds(options.max_shrink)), None):
            kept = restored(without(best, renamed), shrunk[ROWS] | shrunk[USABLE_ROWS])
        else:
            kept = without(best, renamed | (absent.pruned - protected.spared))
    present = set(shards)
    kept = restored(kept, {name: old for name, old in protected.replaced.items() if present.issuperset(old)})
    obsolete = [
        shard
        for shard in shards
        if shard not in kept and pending.isdisjoint(record.name for record in shard.footer.files)
    ]
    steps = Reconciliation(kept, obsolete, renamed, loss, is_pending=bool(pending))
    if pending:
        return steps
    try:
        schema = common_schema((shard.footer for shard in kept), options)
    except UsageError as error:  # Only files that other parts inspected, or rows kept after a failure, can do this.
        return replace(steps, conflict=str(error))
    wanted = schema_digest(schema)
    to_rewrite = [
        shard for shard, names in kept.items() if len(names) < len(shard.footer.files) or shard.footer.layout != wanted
    ]
    return replace(steps, to_rewrite=to_rewrite, schema=schema)


def in_input_order(kept: Kept, units: list[Unit]) -> list[Shard]:
    """The order of a single-file output. Rows of absent sources come last."""
    places = {source.name: place for place, source in enumerate(source for unit in units for source in unit.sources)}

    def place(shard: Shard) -> tuple[int, str, int]:
        return min(places.get(name, len(places)) for name in kept[shard]), min(kept[shard]), shard.footer.piece

    return sorted(kept, key=place)


def pending_sources(units: list[Unit], part: JobPart) -> set[str]:
    """The sources that other parts of the job may still be converting."""
    return {source.name for unit in units if _is_pending(unit, part) for source in unit.sources}


def _is_pending(unit: Unit, part: JobPart) -> bool:
    return not unit.is_whole and part[1] > 1 and (unit.is_spread or not unit.belongs_to(part))


class _Content(NamedTuple):
    size: int
    checksum: int
    digests: tuple[str, ...]
    """One for each piece."""
    since: int
    is_sound: bool

    def equals(self, other: "_Content") -> bool:
        """Whether two files of equal size and checksum have the same content.

        Without digests to compare they do, as a table in an object store has only its size and checksum.
        """
        comparable = len(self.digests) == len(other.digests) and all(self.digests + other.digests)
        return not comparable or self.digests == other.digests


def renamed_sources(kept: Kept, absent: AbsentSources) -> set[str]:
    """The old names of renamed files. A file that is gone was renamed if another file has its content.

    Two files that came in one run and always were alike are two files, and the rows of one stay when it goes.
    """
    if not absent.names and not absent.aliases:
        return set()
    contents = _contents(kept)
    sound = {name for name, content in contents.items() if content.is_sound}
    alike = defaultdict(set)
    for name in sound - absent.names - absent.aliases.keys():
        alike[contents[name][:2]].add(contents[name])
    renamed = {old for old, new in absent.aliases.items() if new in sound}
    for names in absent.namesakes:
        ranked = sorted((contents[name].is_sound, contents[name].since, name) for name in names if name in contents)
        renamed.update(name for *_, name in ranked[:-1])
    for name in absent.names & contents.keys():
        was = contents[name]
        has_copy = any(content.since != was.since and content.equals(was) for content in alike.get(was[:2], ()))
        if has_copy and absent.is_gone(name):
            renamed.add(name)
    return renamed


def _contents(kept: Kept) -> dict[str, _Content]:
    contents, tables = {}, defaultdict[str, list[Shard]](list)
    for shard, names in kept.items():
        if not shard.footer.of_page_files:
            tables[shard.footer.first_name].append(shard)
            continue
        for record in shard.footer.files:
            if record.name in names:
                is_sound = record.name not in shard.footer.problems
                contents[record.name] = _Content(record.size, record.checksum, (record.digest,), record.since, is_sound)
    for name, shards in tables.items():
        footers = sorted((shard.footer for shard in shards), key=lambda footer: footer.piece)
        records = [footer.files[0] for footer in footers]
        is_sound = len(footers) == footers[0].pieces and not any(footer.problems for footer in footers)
        digests, since = tuple(record.digest for record in records), min(record.since for record in records)
        contents[name] = _Content(records[0].size, records[0].checksum, digests, since, is_sound)
    return contents
