"""Works out which shards must be made. Whatever is wrong with the job as a whole is found here, before any writing."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import cast

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.job.choose import choose
from htmlmill.job.convert import ConvertTask
from htmlmill.job.footer import FileRecord, Footer, Recipe, pack_schema, unpack_schema
from htmlmill.job.messages import Executor
from htmlmill.job.names import assign_names, join, recorded_base
from htmlmill.job.output import Output
from htmlmill.job.shards import Shard
from htmlmill.job.survey import Findings, survey_units
from htmlmill.job.units import Unit, make_units, match_shards
from htmlmill.options import Options
from htmlmill.rows.schema import unify
from htmlmill.sources.find import Listing
from htmlmill.sources.kinds import Kind


@dataclass
class Plan:
    options: Options
    recipe: Recipe
    units: list[Unit]
    problems: dict[str, str]
    """Locations that could not be read whole, with the cause."""
    checksums: dict[str, int] = field(default_factory=dict)
    pruned: set[str] = field(default_factory=set)
    """The files whose rows are to go."""
    tasks: list[ConvertTask] = field(default_factory=list)

    def match(self, shards: list[Shard]) -> set[Shard]:
        """The shards that are up to date."""
        match_shards(self.units, shards, self.recipe, self.checksums)
        return {shard for unit in self.units for shard in unit.done.values()}

    def is_mine(self, unit: Unit, piece: int) -> bool:
        return unit.part_of(piece, self.options.shard[1]) == self.options.shard[0]


def make_plan(listing: Listing, output: Output, options: Options, executor: Executor) -> Plan:
    shards = output.shards()
    bases = assign_names(listing, shards, output.location)
    _recall_kinds(listing, shards)
    units = make_units(listing.sources.values(), options.shard_bytes)
    plan = Plan(options, Recipe.of(options), units, listing.problems)
    current = plan.match(shards)
    with_rows = {record.name for shard in shards if shard.footer.rows for record in shard.footer.files}
    findings = survey_units(units, with_rows, options, executor)
    plan.checksums |= findings.checksums
    plan.problems |= {unit.sources[0].location: reason for unit, reason in findings.failures.items()}
    plan.units = [unit for unit in units if unit not in findings.strays]
    listing.skipped.update(findings.strays.values())
    if options.prune:
        plan.pruned = _prunable(bases, listing, shards)

    going = plan.pruned.union(it.name for unit in plan.units if unit not in findings.failures for it in unit.sources)
    staying = [shard for shard, names in choose(shards, current).items() if shard in current or not names <= going]
    _check_settings(staying, plan.recipe, output.location)
    columns = {shard.footer.files[0].name: shard.footer.columns for shard in staying}
    for unit, (_, layout) in findings.surveys.items():
        columns[unit.sources[0].name] = pack_schema(layout.rows(unit.sources[0], options))
    serial = 1 + max((shard.footer.serial for shard in shards), default=0)
    plan.tasks = list(_tasks(plan, findings, output, output_schema(columns), serial))
    return plan


def _recall_kinds(listing: Listing, shards: list[Shard]) -> None:
    """A table known only by its first bytes stays one, or damage to them would leave its old rows in, unremarked."""
    kinds = {it.footer.files[0].name: it.footer.kind for it in shards if it.footer.rows and not it.footer.loose}
    for source in listing.sources.values() if kinds else ():
        if source.kind == "maybe" and source.name in kinds:
            source.kind = cast(Kind, kinds[source.name])


def output_schema(columns: dict[str, str]) -> pa.Schema:
    """One schema from the packed schemas of the named files."""
    first_names = {packed: name for name, packed in sorted(columns.items(), reverse=True)}
    return unify((name, unpack_schema(packed)) for packed, name in sorted(first_names.items(), key=lambda it: it[1]))


def _tasks(plan: Plan, findings: Findings, output: Output, schema: pa.Schema, serial: int) -> Iterator[ConvertTask]:
    """Heavy pieces come first, so that no worker is left alone with one at the end."""
    surveys = sorted(findings.surveys.items(), key=lambda it: -max(piece.weight for piece in it[1][0].pieces))
    for unit, (survey, layout) in surveys:
        first = unit.sources[0]
        footer = Footer(
            kind="files" if unit.loose else first.kind,
            base=recorded_base(first.base, output.location),
            files=[FileRecord(first.name, first.size, first.mtime, first.ctime, plan.checksums.get(first.name, -1))],
            recipe=plan.recipe,
            columns=pack_schema(layout.rows(first, plan.options)),
            pieces=len(survey.pieces),
            serial=serial,
        )
        for index, piece in sorted(enumerate(survey.pieces), key=lambda it: 0 if survey.in_order else -it[1].weight):
            previous = unit.done.get(index)
            if plan.is_mine(unit, index) and (previous is None or previous.footer.retry):
                its, name = replace(footer, piece=index), previous.name if previous else None
                yield ConvertTask(unit.sources, piece, layout, its, schema, output.place, plan.options, name)


def _prunable(bases: dict[str, str], listing: Listing, shards: list[Shard]) -> set[str]:
    """The files that are not among the inputs, but for those where the listing could not look."""
    unseen = set(listing.unseen)
    for shard in shards:
        mounts = (join(bases[shard.footer.files[0].name], folder) for folder in shard.footer.mounts)
        unseen.update(folder for folder in mounts if os.path.exists(folder) and not os.path.ismount(folder))
    hidden = tuple(f"{location}/" for location in unseen)
    absent = bases.keys() - {source.name for source in listing.sources.values()}
    return {name for name in absent if not f"{join(bases[name], name)}/".startswith(hidden)}


def _check_settings(staying: list[Shard], recipe: Recipe, output: str) -> None:
    """Rows from an older release may stay: otherwise no upgrade could run. A setting that it lacked is the default."""
    defaults = Recipe.of(Options()).settings
    for shard in staying:
        old = defaults | shard.footer.recipe.settings
        if changed := [name for name, value in recipe.settings.items() if old[name] != value]:
            was = ", ".join(f"{name}={old[name]!r}" for name in changed)
            raise UsageError(
                f"{output} holds rows made with other settings ({was}) that this run cannot redo, such as those of "
                f"{shard.footer.files[0].name}; use the old settings or a new output, make that file a readable "
                "input again, or add --prune to delete the rows of files that are not inputs"
            )
