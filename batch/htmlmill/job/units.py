"""Divides the sources into units of work, and finds the shards that each unit already has."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from htmlmill.job.footer import FileRecord, Recipe
from htmlmill.job.shards import Shard
from htmlmill.sources.kinds import LOOSE
from htmlmill.sources.model import Source

_FILE_COST_BYTES = 4096  # Opening a file takes as long as converting this much.
_LOOSE_SHARE = 4  # Loose files make shards this many times smaller, because one changed page redoes its shard.


@dataclass(eq=False)
class Unit:
    """A run of loose files, which makes one shard, or a large file, which makes one for each of its pieces."""

    sources: list[Source]
    done: dict[int, Shard] = field(default_factory=dict)
    """Shards of these very files with this very recipe, by piece."""

    @property
    def loose(self) -> bool:
        return self.sources[0].kind in LOOSE

    @property
    def is_whole(self) -> bool:
        return any(shard.footer.pieces == len(self.done) for shard in self.done.values())

    @property
    def needs_work(self) -> bool:
        return not self.is_whole or any(shard.footer.retry for shard in self.done.values())

    @property
    def loose_weight(self) -> int:
        return sum(source.size for source in self.sources)

    def part_of(self, piece: int, parts: int) -> int:
        """Which part of a split job makes a piece. Only one part has to survey a JSON Lines file."""
        return (name_hash(self.sources[0].name) + (piece if self.sources[0].kind == "parquet" else 0)) % parts


def name_hash(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(errors="surrogateescape"), digest_size=4).digest())


def make_units(sources: Iterable[Source], shard_bytes: int) -> list[Unit]:
    return [Unit(run) for run in _runs(sources, max(1, shard_bytes // _LOOSE_SHARE))]


def _runs(sources: Iterable[Source], mean_bytes: int) -> Iterator[list[Source]]:
    """A loose file ends its shard by a lottery on its name, with odds in step with its size.

    No other file has a say, so adding, changing or removing a page moves at most the one boundary that is its own.
    """
    run: list[Source] = []
    for source in sources:
        if source.kind not in LOOSE:
            if run:
                yield run
                run = []
            yield [source]
            continue
        if run and source.base != run[0].base:
            yield run
            run = []
        run.append(source)
        if name_hash(source.name) * mean_bytes < (source.size + _FILE_COST_BYTES) << 32:
            yield run
            run = []
    if run:
        yield run


def match_shards(units: list[Unit], shards: list[Shard], recipe: Recipe, checksums: dict[str, int]) -> None:
    """Fills in each unit's `done`. `checksums` holds those that are known, by name, and gains those that are read."""
    candidates = defaultdict(list)
    for shard in sorted(shards, key=piece_rank):
        if shard.footer.recipe == recipe and not shard.footer.trimmed:
            candidates[shard.footer.files[0].name, len(shard.footer.files)].append(shard)
    for unit in units:
        unit.done = {
            shard.footer.piece: shard
            for shard in candidates[unit.sources[0].name, len(unit.sources)]
            if all(_is_same(*pair, checksums) for pair in zip(unit.sources, shard.footer.files, strict=True))
        }


def piece_rank(shard: Shard) -> tuple[bool, int, int, int, str]:
    """Of two shards made from the same piece, the higher ranks as the better."""
    footer = shard.footer
    return not footer.retry, 0 if footer.loose else footer.rows, footer.serial, footer.revision, shard.name


def _is_same(source: Source, record: FileRecord, checksums: dict[str, int]) -> bool:
    if source.name != record.name or source.size != record.size or source.mtime != record.mtime:
        return False
    if source.ctime == record.ctime:
        return True
    # The file was moved, copied or given other permissions, or else rewritten with its old size and time.
    if source.name not in checksums:
        try:
            checksums[source.name] = source.checksum()
        except OSError:
            return False
    return checksums[source.name] == record.checksum
