"""Divides the sources into units of work, and finds the shards of each that are up to date."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat

from htmlmill.output.footer import FileRecord, Footer, Recipe
from htmlmill.output.shards import Shard
from htmlmill.output.winners import piece_rank, table_versions, version_rank
from htmlmill.records import JobPart
from htmlmill.sources.reader import FORMATS
from htmlmill.sources.types import Source
from htmlmill.storage import Local

_FILE_COST_BYTES = 4096  # Opening a file takes as long as converting this much.
_PAGE_FILES_SHARE = 4  # Page files make shards this many times smaller, because one changed page redoes its shard.


@dataclass(frozen=True, eq=False)
class Unit:
    """A run of page files, which makes one shard, or a table, which makes one for each of its pieces."""

    sources: Sequence[Source]
    done: Mapping[int, Shard] = field(default_factory=dict)
    """Shards of these very files that fit the recipe, by piece."""

    @property
    def first(self) -> Source:
        return self.sources[0]

    @property
    def is_whole(self) -> bool:
        return any(shard.footer.pieces == len(self.done) for shard in self.done.values())

    @property
    def needs_work(self) -> bool:
        return not self.is_whole or any(shard.footer.retry for shard in self.done.values())

    @property
    def is_spread(self) -> bool:
        """Whether the parts of a split job share its pieces."""
        return FORMATS[self.first.kind].spread_over_parts

    def belongs_to(self, part: JobPart, piece: int = 0) -> bool:
        number, count = part
        lot = _name_hash(self.first.name) + (piece if self.is_spread else 0)
        return lot % count == number


def make_units(sources: Iterable[Source], shard_bytes: int) -> list[Unit]:
    return [Unit(run) for run in _runs(sources, max(1, shard_bytes // _PAGE_FILES_SHARE))]


def with_shards(
    units: Iterable[Unit],
    shards: Iterable[Shard],
    recipe: Recipe,
    is_unchanged: Callable[[Source, FileRecord, Footer], bool],
) -> list[Unit]:
    """The units, each with its shards that are up to date."""
    candidates = defaultdict(list)
    for shard in sorted(shards, key=piece_rank):
        if shard.footer.recipe.general_key == recipe.general_key and not shard.footer.is_trimmed:
            candidates[shard.footer.first_name, len(shard.footer.files)].append(shard)

    def matches(unit: Unit, footer: Footer) -> bool:
        return all(map(is_unchanged, unit.sources, footer.files, repeat(footer)))

    def done(unit: Unit) -> dict[int, Shard]:
        found = candidates[unit.first.name, len(unit.sources)]
        if unit.first.is_page_file:
            return {
                shard.footer.piece: shard
                for shard in found
                if shard.footer.fits(recipe) and matches(unit, shard.footer)
            }
        # Each shard vouches for one stretch of the table's bytes, which is not quite the one that its rows came from.
        unchanged = [
            fitting
            for version in table_versions(found).get(unit.first.name, ())
            if (fitting := [shard for shard in version if shard.footer.fits(recipe)])
            and all(matches(unit, shard.footer) for shard in version)
        ]
        best = max(
            unchanged, key=lambda version: (version[0].footer.edition, len(version), version_rank(version)), default=[]
        )
        return {shard.footer.piece: shard for shard in best}

    return [replace(unit, done=done(unit)) for unit in units]


def current_shards(units: Iterable[Unit]) -> set[Shard]:
    return {shard for unit in units for shard in unit.done.values()}


def _name_hash(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(errors="surrogateescape"), digest_size=4).digest())


def _runs(sources: Iterable[Source], mean_bytes: int) -> Iterator[list[Source]]:
    """Groups the sources into units: each table alone, and page files in runs of about `mean_bytes`.

    A page file ends its shard by a lottery on its name, with odds in step with its size. No other file has a say, so
    adding, changing or removing a page moves at most the one boundary that is its own.
    """
    run: list[Source] = []
    for source in sources:
        if run and (not source.is_page_file or source.base != run[0].base):
            yield run
            run = []
        run.append(source)
        if not source.is_page_file or _name_hash(source.name) * mean_bytes < (source.size + _FILE_COST_BYTES) << 32:
            yield run
            run = []
    if run:
        yield run


class ChangeDetector:
    """Tells whether a source has changed. It reads a file only when its times leave a doubt, and once in a run."""

    def __init__(self, outdated_bases: Collection[tuple[str, ...]] = ()) -> None:
        """Shards that record one of the `outdated_bases` are made again, so that they say where their files are."""
        self._outdated_bases = outdated_bases
        self._verdicts: dict[tuple[FileRecord, int], bool] = {}

    def is_unchanged(self, source: Source, record: FileRecord, footer: Footer) -> bool:
        if (source.name, source.size, source.mtime, source.url) != (record.name, record.size, record.mtime, record.url):
            return False
        if self._outdated_bases and tuple(footer.base) in self._outdated_bases:
            return False
        if source.ctime == record.ctime:
            return True
        if not record.digest and not isinstance(source.storage, Local):  # Its ETag differs, and is all there is.
            return False
        # The file was moved, copied or given other permissions, or else rewritten with its old size and time.
        if (key := (record, footer.piece)) not in self._verdicts:
            self._verdicts[key] = _has_content(source, record, footer)
        return self._verdicts[key]


def _has_content(source: Source, record: FileRecord, footer: Footer) -> bool:
    try:
        if record.digest:
            return source.digest(footer.piece, footer.pieces) == record.digest
        return source.checksum() == record.checksum
    except OSError:
        return False
