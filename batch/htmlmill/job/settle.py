"""After the conversions: leaves each file's rows in the output exactly once, and all in one schema.

Every step can be repeated, and none deletes a row before a copy that ranks higher is committed. So a crash anywhere
is mended by the next run, and the parts of a split job need no coordinator: each settles what it sees to be whole.
"""

from dataclasses import dataclass

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.job.choose import choose
from htmlmill.job.footer import layout_of
from htmlmill.job.messages import Executor, Failed
from htmlmill.job.names import join
from htmlmill.job.output import Output
from htmlmill.job.plan import Plan, output_schema
from htmlmill.job.rewrite import RewriteTask
from htmlmill.job.shards import Shard
from htmlmill.job.units import Unit

Kept = dict[Shard, set[str]]


@dataclass
class Settled:
    kept: Kept
    complete: bool
    removed: int = 0
    """Shards that were deleted or rewritten."""


def settle(plan: Plan, output: Output, executor: Executor) -> Settled:
    stuck: dict[str, str] = {}
    removed, sound = 0, True
    while True:
        shards = output.shards()
        current = plan.match(shards)
        sound &= not _note_problems(plan)
        pending = {source.name for unit in plan.units if _is_pending(unit, plan) for source in unit.sources}
        kept = {shard: left for shard, names in choose(shards, current).items() if (left := names - plan.pruned)}
        if output.is_file:
            removed = _join(plan, output, executor, shards, kept)
            output.sweep()
            shards = output.shards()
            return Settled(choose(shards, plan.match(shards)), sound and not plan.problems, removed)

        free = [it for it in shards if not pending or pending.isdisjoint(record.name for record in it.footer.files)]
        obsolete = [shard.location for shard in free if shard not in kept]
        output.remove(obsolete)
        tasks = (
            [] if pending else _rewrites({it: kept[it] for it in kept if it.location not in stuck}, kept, plan, output)
        )
        for task, outcome in executor.run(tasks):
            if isinstance(outcome, Failed):
                stuck[task.shards[0][0].location] = outcome.reason
            else:
                output.remove([task.shards[0][0].location])
        removed += len(obsolete) + len(tasks)
        if not obsolete and not tasks:
            break
    output.sweep()  # Lost workers leave their drafts.
    plan.problems |= output.damaged | {it.location: stuck[it.location] for it in shards if it.location in stuck}
    complete = sound and not pending and not plan.problems
    # A part that saw others still at work must not undo the mark of one that has finished since.
    if complete or plan.problems:
        output.mark(complete)
    return Settled(kept, complete, removed)


def _is_pending(unit: Unit, plan: Plan) -> bool:
    """Whether another part of the job may still be making the unit's shards."""
    shared = unit.sources[0].kind == "parquet" and plan.options.shard[1] > 1
    return not unit.is_whole and (shared or not plan.is_mine(unit, 0))


def _note_problems(plan: Plan) -> bool:
    """Adds the damage that this part met to the plan's problems. Returns whether any part met any."""
    troubled = [(unit, shard) for unit in plan.units for shard in unit.done.values() if shard.footer.problems]
    for unit, shard in troubled:
        if plan.is_mine(unit, shard.footer.piece):
            plan.problems |= {join(unit.sources[0].base, name): it for name, it in shard.footer.problems.items()}
    return bool(troubled)


def _rewrites(candidates: Kept, kept: Kept, plan: Plan, output: Output) -> list[RewriteTask]:
    try:
        schema = _schema(kept)
    except UsageError as error:  # Only files that other parts surveyed, or rows kept after a failure, can do this.
        plan.problems[output.location] = str(error)
        return []
    layout = layout_of(schema)
    return [
        RewriteTask([(shard, names)], schema, output.place)
        for shard, names in candidates.items()
        if len(names) < len(shard.footer.files) or shard.footer.layout != layout
    ]


def _schema(kept: Kept) -> pa.Schema:
    return output_schema({shard.footer.files[0].name: shard.footer.columns for shard in kept})


def _join(plan: Plan, output: Output, executor: Executor, shards: list[Shard], kept: Kept) -> int:
    """Writes the single file in input order, unless it is as it should be. Rows of absent files come last."""
    places = {source.name: place for place, source in enumerate(it for unit in plan.units for it in unit.sources)}

    def place(shard: Shard) -> tuple[int, str, int]:
        return min(places.get(name, len(places)) for name in kept[shard]), min(kept[shard]), shard.footer.piece

    ordered, joined = sorted(kept, key=place), [shard for shard in shards if shard.location == output.location]
    rewrites = _rewrites(kept, kept, plan, output)
    if output.location in plan.problems:
        return 0
    if ordered and (ordered != joined or rewrites):
        task = RewriteTask([(shard, kept[shard]) for shard in ordered], _schema(kept), output.place, output.location)
        [(_, outcome)] = executor.run([task])
        output.forget_file()
        if isinstance(outcome, Failed):
            plan.problems[output.location] = outcome.reason
            return 0
    output.remove([shard.location for shard in shards if shard.location != output.location] + list(output.damaged))
    return sum(shard not in kept for shard in joined)
