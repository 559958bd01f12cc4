"""Works out which shards to make. It reads and writes nothing, and finds what is wrong with the job as a whole."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.job.inspect import Findings, Inspected
from htmlmill.job.lineage import is_another_night
from htmlmill.job.names import AbsentSources, recorded_base
from htmlmill.job.reconvert import conflicting_settings
from htmlmill.job.units import Unit, current_shards
from htmlmill.options import Options
from htmlmill.output.footer import FileRecord, Footer, Recipe, common_schema, pack_schema
from htmlmill.output.shards import Shard
from htmlmill.output.winners import winners
from htmlmill.rows.schema import row_schema
from htmlmill.sources.folders import partitions
from htmlmill.sources.roles import Roles, is_carried, leads_to
from htmlmill.sources.types import Inspection, Piece, Source, label
from htmlmill.sources.value_facts import ValueFacts, with_facts

_SMALL_SHARE = 8  # A table is small if this many would fit in a shard.
_MOST_SHARING = 256


@dataclass(frozen=True)
class Assignment:
    """One shard to make."""

    sources: Sequence[Source]
    piece: Piece
    inspection: Inspection
    roles: Roles
    partitions: Sequence[Any]
    """The values of the columns that the source's folders give it."""
    footer: Footer
    """The shard's footer, as far as it is known beforehand."""
    previous: str | None
    """The shard that an earlier attempt wrote. If this one comes out the same, nothing is rewritten."""
    earlier: dict[str, FileRecord]
    """The latest record of each source that the output knows."""
    lookalikes: Sequence[FileRecord] = ()
    """The output's records of this piece of any table that has this one's size and checksum."""


@dataclass(frozen=True)
class Plan:
    files: list[list[Assignment]]
    """The shards to make, by the file that they share."""
    schema: pa.Schema
    """The schema of the whole output."""
    serial: int


def make_plan(
    units: list[Unit],
    shards: Collection[Shard],
    findings: Findings,
    absent: AbsentSources,
    options: Options,
    output: str,
) -> Plan:
    """Plans the missing shards, and one schema for the output. Raises UsageError if the rows would not fit together."""
    recipe, current = Recipe.of(options), current_shards(units)
    redone = (unit for unit in units if unit.first.name not in findings.failures)
    going = absent.pruned.union(absent.aliases, (source.name for unit in redone for source in unit.sources))
    staying = [shard for shard, names in winners(shards, current).items() if shard in current or not names <= going]
    _check_settings([shard for shard in staying if shard not in current], findings, recipe, output)

    serial = 1 + max((shard.footer.serial for shard in shards), default=0)
    by_age = sorted(shards, key=lambda shard: shard.footer.serial) if findings.inspected else []
    earlier = {record.name: record for shard in by_age for record in shard.footer.files}
    alike = [shard for shard in shards if shard.footer.fits(recipe) and not shard.footer.of_page_files]
    editions = {_identity(shard.footer.files[0]): shard.footer.edition for shard in sorted(alike, key=_edition)}
    tables = defaultdict[object, list[Footer]](list)
    for footer in (shard.footer for shard in by_age if not shard.footer.of_page_files):
        tables[footer.files[0].size, footer.files[0].checksum].append(footer)
    footers = [shard.footer for shard in staying]
    assignments: list[Assignment] = []
    work = [(unit, findings.inspected[unit.first.name]) for unit in units if unit.first.name in findings.inspected]
    packed: dict[object, str] = {}  # Thousands of small tables have the very same schema.
    base_of = cache(partial(recorded_base, output=output))
    for unit, found in work:
        first, schema = unit.first, found.inspection.schema
        constants = _partitions(first, schema, options)
        key = (id(schema), found.roles, *constants.items())
        if key not in packed:
            fields = [_partition_field(name, value) for name, value in constants.items()]
            packed[key] = pack_schema(row_schema(schema, found.roles, options, fields))
        record = FileRecord(first.name, first.size, first.mtime, first.ctime, found.checksum, url=first.url)
        footer = Footer(
            kind=first.kind,
            base=base_of(first.base),
            files=[record],
            recipe=recipe,
            columns=packed[key],
            pieces=len(found.inspection.pieces),
            serial=serial,
            edition=max(map(_edition, unit.done.values()), default=editions.get(_identity(record), -1) + 1),
            pruning=absent.pruning,
        )
        footers.append(footer)
        made = _assignments(unit, found, list(constants.values()), footer, earlier, options)
        lookalikes = tables.get((first.size, found.checksum), [])
        lookalikes = [
            other
            for other in lookalikes
            if other.first_name in absent.names or not is_another_night(first.name, other.first_name)
        ]
        assignments += _with_lookalikes(made, lookalikes) if lookalikes else made
    schema = common_schema(footers, options)
    if len({footer.first_name for footer in footers}) >= len(units) and not findings.failures:
        _check_carried(schema, options)
    return Plan(_in_files(assignments, options.shard_bytes), schema, serial)


def _in_files(assignments: list[Assignment], shard_bytes: int) -> list[list[Assignment]]:
    """Groups the shards into files, the heaviest source first. Each has its own file, but small tables share one.

    Each keeps a footer of its own, so no row depends on its neighbours, and a change to one table converts no other.
    """
    files, shared, room = list[list[Assignment]](), list[Assignment](), 0
    for assignment in assignments:
        if (
            assignment.footer.is_whole_table
            and not assignment.previous
            and assignment.piece.weight < shard_bytes // _SMALL_SHARE
        ):
            if room <= 0:
                shared = []
                files.append(shared)
                room = shard_bytes
            shared.append(assignment)
            room -= assignment.piece.weight + shard_bytes // _MOST_SHARING
        else:
            files.append([assignment])
    # Heavy sources come first, so that no worker is left alone with one at the end.
    heaviest = Counter[str]()
    for file in files:
        name = file[0].footer.first_name
        heaviest[name] = max(heaviest[name], sum(assignment.piece.weight for assignment in file))
    return sorted(files, key=lambda file: -heaviest[file[0].footer.first_name])


def _edition(shard: Shard) -> int:
    return shard.footer.edition


def _identity(record: FileRecord) -> tuple[str, int, int, int]:
    return record.name, record.size, record.mtime, record.checksum


def _assignments(
    unit: Unit, found: Inspected, constants: list[Any], footer: Footer, earlier: dict[str, FileRecord], options: Options
) -> Iterator[Assignment]:
    inspection, numbered = found.inspection, enumerate(found.inspection.pieces)
    own_earlier = {source.name: earlier[source.name] for source in unit.sources if source.name in earlier}
    for index, piece in numbered if inspection.in_order else sorted(numbered, key=lambda pair: -pair[1].weight):
        previous = unit.done.get(index)
        if unit.belongs_to(options.shard, index) and (previous is None or previous.footer.retry):
            own_footer, name = replace(footer, piece=index), previous.name if previous else None
            yield Assignment(unit.sources, piece, inspection, found.roles, constants, own_footer, name, own_earlier)


def _with_lookalikes(assignments: Iterator[Assignment], footers: list[Footer]) -> Iterator[Assignment]:
    """Gives each assignment the records of the same piece in `footers`.

    A digest is of one piece's stretch of the bytes, so it says nothing if the table was cut otherwise.
    """
    by_piece = defaultdict[tuple[int, int], list[FileRecord]](list)
    for footer in footers:
        by_piece[footer.piece, footer.pieces].append(footer.files[0])
    for assignment in assignments:
        same_cut = by_piece.get((assignment.footer.piece, assignment.footer.pieces))
        yield replace(assignment, lookalikes=same_cut or [footers[0].files[0]._replace(digest="")])


def _partitions(source: Source, schema: pa.Schema, options: Options) -> dict[str, Any]:
    found = {} if source.is_page_file else partitions(label(source.name))
    own = {name.lower() for name in schema.names} if found else set()
    return {key: value for key, value in found.items() if key.lower() not in own and is_carried(key, options)}


def _partition_field(name: str, value: str | int | None) -> pa.Field:
    is_wide = isinstance(value, int) and abs(value) > 2**53
    return with_facts(pa.field(name, pa.scalar(value).type), ValueFacts(inferred=True, wide=((),) if is_wide else ()))


def _check_carried(schema: pa.Schema, options: Options) -> None:
    named = dict.fromkeys(options.carry or (), "carry")
    if options.date_column:
        named[options.date_column] = "date_column"
    for wanted, option in named.items():
        if not any(leads_to(name, wanted) for name in schema.names):
            raise UsageError(f"{option}: no input has a column {wanted!r}")


def _check_settings(kept: list[Shard], findings: Findings, recipe: Recipe, output: str) -> None:
    """Refuses the job if kept shards were made with other settings and cannot be redone.

    Rows from an older release may stay: otherwise no upgrade could run.
    """
    for shard in kept:
        is_an_input = shard.footer.first_name in findings.failures
        if changed := conflicting_settings(shard.footer, recipe, is_an_input):
            was = ", ".join(f"{name}={shard.footer.recipe.setting(name)!r}" for name in changed)
            raise UsageError(
                f"{output} holds rows made with other settings ({was}) that this run cannot redo, such as those of "
                f"{shard.footer.first_name}; use the old settings or a new output, make that file a readable "
                "input again, or add --prune to delete the rows of files that are not inputs"
            )
