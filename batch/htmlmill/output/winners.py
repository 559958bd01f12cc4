"""Decides which rows count when the output holds a source's rows more than once.

New shards are committed before old ones are deleted, so a crash can leave both, and the source itself may be gone by
the next run. The choice therefore needs nothing but footers, and it always keeps the best copy that exists.
In each rank, earlier fields weigh more, and the highest wins.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from htmlmill.output.shards import Shard

Kept = dict[Shard, set[str]]
"""Shards, each with the names of the sources whose rows in it count."""


class PieceRank(NamedTuple):
    """A shard's rank among those that were made from the same input with the same recipe."""

    is_final: bool
    """Nothing went wrong that another try could mend."""
    rows: int
    """Of a table: how far the reading got."""
    serial: int
    revision: int
    name: str
    location: str
    """Two parts of a job may each have copied it."""


class PageRank(NamedTuple):
    """A shard's rank among those that hold the same page file."""

    was_read: bool
    """A page beats the note that it could not be read."""
    is_current: bool
    serial: int
    revision: int
    name: str


class VersionRank(NamedTuple):
    """A version's rank among those of a table. One replaces another as a whole."""

    is_sound: bool
    """It has all its pieces, and none is damaged."""
    rows_saved: int
    """The rows of a version that is not sound."""
    is_current: bool
    serial: int
    name: str


def winners(shards: Collection[Shard], current: Collection[Shard] = ()) -> Kept:
    """The best copy of each source's rows. `current` shards match today's input and recipe."""
    kept: Kept = defaultdict(set)
    pages = _best_pages([shard for shard in shards if shard.footer.of_page_files], current)
    for name, versions in table_versions(shards).items():
        for shard in max(versions, key=lambda version: version_rank(version, current)):
            kept[shard] = {name}
            if shard.footer.rows_read:  # A file whose name does not tell its kind may have been a page before.
                pages.pop(name, None)
    for name, shard in pages.items():
        kept[shard].add(name)
    return dict(kept)


def without(kept: Kept, gone: Collection[str]) -> Kept:
    return {shard: left for shard, names in kept.items() if (left := names.difference(gone))} if gone else kept


def table_versions(shards: Iterable[Shard]) -> dict[str, list[list[Shard]]]:
    """For each table, its versions, each as the best shard of every piece."""
    tables: dict[str, dict[object, list[Shard]]] = defaultdict(lambda: defaultdict(list))
    for shard in sorted(shards, key=piece_rank):
        if not shard.footer.of_page_files:
            tables[shard.footer.first_name][shard.footer.version].append(shard)
    return {
        name: [version for alike in found.values() for version in _by_rules(alike)] for name, found in tables.items()
    }


def _by_rules(ranked: list[Shard]) -> list[list[Shard]]:
    """A version for each set of rules for domains. A piece that has none of a rule's pages serves with and without it.

    The pieces that older rules have left are no version if they all serve in another.
    """
    recipes = {shard.footer.recipe.key: shard.footer.recipe for shard in ranked}.values()
    versions = (
        list({shard.footer.piece: shard for shard in ranked if shard.footer.fits(by)}.values()) for by in recipes
    )
    if len(recipes) == 1:
        return list(versions)
    distinct = {frozenset(version): version for version in versions}
    return [version for pieces, version in distinct.items() if not any(pieces < other for other in distinct)]


def piece_rank(shard: Shard) -> PieceRank:
    footer = shard.footer
    rows = 0 if footer.of_page_files else footer.rows_read
    return PieceRank(not footer.retry, rows, footer.serial, footer.revision, shard.name, shard.location)


def version_rank(version: list[Shard], current: Collection[Shard] = ()) -> VersionRank:
    footers = [shard.footer for shard in version]
    is_sound = len(footers) == footers[0].pieces and not any(footer.problems for footer in footers)
    return VersionRank(
        is_sound,
        rows_saved=0 if is_sound else sum(footer.rows for footer in footers),
        is_current=all(shard in current for shard in version),
        serial=max(footer.serial for footer in footers),
        name=version[0].name,
    )


def _best_pages(shards: list[Shard], current: Collection[Shard]) -> dict[str, Shard]:
    origins = {shard.footer.origin or shard.name for shard in current}  # A revision must outrank what it replaces.
    copies: list[tuple[PageRank, Iterable[str], Shard]] = []
    for shard in shards:
        footer = shard.footer
        rank = PageRank(True, (footer.origin or shard.name) in origins, footer.serial, footer.revision, shard.name)
        copies.append((rank, [record.name for record in footer.files if record.name not in footer.problems], shard))
        copies.append((rank._replace(was_read=False), footer.problems, shard))
    return {name: shard for _, names, shard in sorted(copies, key=lambda copy: copy[0]) for name in names}
