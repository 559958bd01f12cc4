"""Carries out the reconciliation: deletes, rewrites and joins shards, and marks the output as complete."""

from dataclasses import replace

from htmlmill.job.kept_rows import convert_again, protect
from htmlmill.job.names import join
from htmlmill.job.reconcile import Reconciliation, in_input_order, reconcile
from htmlmill.job.state import Job
from htmlmill.output.rewrite import Remains, RewriteTask
from htmlmill.output.shards import Shard
from htmlmill.output.winners import Kept


def finish(job: Job) -> Kept:
    """Removes or rewrites what is outdated, marks the output, and returns what it holds in the end."""
    job.refresh()
    is_sound = _note_damage(job)
    remains = protect(job)
    last = _tidy(job, remains)
    if not (last.is_pending or job.summary.is_refused or last.conflict) and convert_again(job, last.kept):
        last = _tidy(job, {})
    job.output.sweep()  # Lost workers leave their drafts.
    is_sound &= _note_damage(job)
    has_failed = bool(job.summary.problems or job.summary.is_refused)
    job.summary.complete = is_sound and not last.is_pending and not has_failed
    untouched = job.protected.spared - {shard.footer.first_name for shard, left in remains.items() if left.removed_rows}
    job.summary.pruned = 0 if last.is_pending else len(job.absent.pruned - job.renamed - untouched)
    job.summary.renamed = len(job.renamed)
    # A part that saw others still at work must not undo the mark of one that has finished since.
    if job.summary.complete or has_failed:
        job.output.mark(job.summary.complete)
    return last.kept


def _tidy(job: Job, remains: dict[Shard, Remains]) -> Reconciliation:
    return _finish_file(job, remains) if job.output.single_file else _finish_folder(job, remains)


def _reconcile(job: Job, remains: dict[Shard, Remains]) -> Reconciliation:
    """Works out the next steps, and notes any refusal or conflict in the summary.

    Shards that are to lose fetches are among those to rewrite, unless that loss is refused.
    """
    steps = reconcile(job.units, job.shards, job.absent, job.options, job.serial, job.protected)
    job.renamed |= steps.renamed
    if loss := steps.refused_loss:
        job.summary.refused_shrink = f"from {loss.before:,} {loss.unit} to {loss.after:,}"
        job.absent = replace(job.absent, pruned=set())  # The next round would see less of a loss.
    if steps.conflict:
        job.note_problem(job.output.location, steps.conflict)
    if job.summary.refused_shrink:
        remains.clear()
    shrinking = [
        shard
        for shard, left in remains.items()
        if shard in steps.kept and (left.removed_rows or left.removed_responses)
    ]
    return replace(steps, to_rewrite=steps.to_rewrite + shrinking) if steps.schema else steps


def _finish_folder(job: Job, remains: dict[Shard, Remains]) -> Reconciliation:
    output = job.output
    stuck = {}
    while True:
        steps = _reconcile(job, remains)
        spent, todo = steps.by_file(job.shards)
        output.remove(spent)
        tasks = [
            RewriteTask(
                kept, steps.schema, output.place, remains={shard: remains[shard] for shard in kept if shard in remains}
            )
            for file, kept in todo.items()
            if file not in stuck
        ]
        for task, failure in job.executor.run(tasks):
            location = next(iter(task.shards)).location
            if failure:
                stuck[location] = failure
            else:
                output.remove([location])
        if not spent and not tasks:
            break
        job.summary.shards_removed += len(spent) + len(tasks)
        job.refresh()
    for location, problem in output.damaged.items():
        job.note_problem(location, problem)
    for shard in job.shards:
        if shard.location in stuck:  # If it is gone, another part has rewritten it.
            job.note_problem(shard.location, stuck[shard.location])
    return steps


def _finish_file(job: Job, remains: dict[Shard, Remains]) -> Reconciliation:
    """Writes the single file, unless it is as it should be."""
    output, steps = job.output, _reconcile(job, remains)
    if steps.conflict:
        return steps
    ordered = in_input_order(steps.kept, job.units)
    joined = [shard for shard in job.shards if shard.location == output.location]
    problems = dict(job.summary.problems)
    if job.summary.refused_shrink:
        problems["--max-shrink"] = f"the output would have shrunk {job.summary.refused_shrink}"
    if job.summary.refused_notices:
        problems["--max-shrink"] = f"one notice came in place of many pages: {job.summary.refused_notices}"
    if ordered and (ordered != joined or steps.to_rewrite or problems.keys() != output.recorded_problems.keys()):
        shards = {shard: steps.kept[shard] for shard in ordered}
        mtime = job.stamp.failed_time if job.stamp else None
        task = RewriteTask(shards, steps.schema, output.place, output.location, problems, mtime, remains)
        [(_, failure)] = job.executor.run([task])
        output.forget(output.location)
        if failure:
            job.note_problem(output.location, failure)
            return steps
        job.has_joined = True
    leftovers = sorted({shard.location for shard in job.shards} - {output.location})
    job.refresh()
    if output.location in output.damaged:
        job.note_problem(output.location, "it cannot be read back; its shards are kept beside it")
        return steps
    output.remove(leftovers + list(output.damaged))
    job.summary.shards_removed = sum(shard not in steps.kept for shard in joined)
    job.refresh()
    return _reconcile(job, {})


def _note_damage(job: Job) -> bool:
    """Notes the damage that this part met in its inputs. Returns whether all parts' inputs were sound."""
    troubled = [(unit, shard) for unit in job.units for shard in unit.done.values() if shard.footer.problems]
    for unit, shard in troubled:
        if unit.belongs_to(job.options.shard, shard.footer.piece):
            for name, problem in shard.footer.problems.items():
                job.note_problem(join(unit.first.base, name), problem)
    return not troubled
