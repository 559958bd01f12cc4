"""One run, from top to bottom: list the inputs, plan, convert, reconcile, sum up."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import pyarrow as pa

from htmlmill.job.convert import ConvertTask
from htmlmill.job.finish import finish
from htmlmill.job.inspect import inspect_units
from htmlmill.job.names import name_sources, present_bases
from htmlmill.job.non_inputs import decide_kinds
from htmlmill.job.plan import Assignment, Plan, make_plan
from htmlmill.job.state import Job, MakeGuards
from htmlmill.job.summary import Summary, check_limits
from htmlmill.job.units import ChangeDetector, make_units
from htmlmill.options import Options
from htmlmill.output.footer import Footer
from htmlmill.output.hosts import may_have_any
from htmlmill.output.outputs import output_at
from htmlmill.output.shards import placed
from htmlmill.output.stamp import Stamp
from htmlmill.output.winners import Kept
from htmlmill.rows.version import rows_identity
from htmlmill.sources.bookmark import close_bookmarks
from htmlmill.sources.listing.find import Listing, find_sources
from htmlmill.sources.types import label
from htmlmill.storage import check_distinct
from htmlmill.terminal import counted, say
from htmlmill.urls.rules import fixed_ending
from htmlmill.workers.executor import Executor, Failed
from htmlmill.workers.progress import progress


def drive(
    inputs: list[str], destination: str, options: Options, executor: Executor, config: str | None, guards: MakeGuards
) -> Summary:
    output = output_at(destination, options.shard)
    output.check()
    check_distinct(inputs)
    listing = find_sources(inputs, output.locations, options)
    job = Job(options, output, executor, Summary(label(output.location), skipped=listing.skipped), guards)
    if output.is_local:
        newest_file = max((source.mtime for source in listing.sources.values()), default=0)
        job.stamp = Stamp.before_run(output.target, inputs, config, newest_file)
    with output.claimed(on_wait=None if options.quiet else say):
        plan = _plan(job, listing)
        try:
            output.sweep()
            output.mark_compacting(False)
            if job.summary.problems or not all(unit.is_whole for unit in job.units):
                output.mark(complete=False)
            _convert(job, _tasks(job, plan.files, plan.schema))
            kept = finish(job)
        except BaseException:
            executor.close()
            if output.is_local:  # A remote store may be what hangs. The next run sweeps it.
                with suppress(OSError):
                    output.sweep()
            raise
        finally:
            close_bookmarks()
    _sum_up(job, kept)
    if job.stamp:
        job.stamp.after_run(not job.summary.exit_status, job.has_joined)
    return job.summary


def _plan(job: Job, listing: Listing) -> Plan:
    """Gathers what the plan depends on. Nothing is written yet."""
    options, shards = job.options, job.output.shards()
    bases = present_bases(listing, shards, job.output.location)
    job.absent = name_sources(listing, shards, bases.by_name, options.prune)
    job.changes = ChangeDetector(bases.outdated)
    decide_kinds(listing, shards, options)
    for location, problem in listing.problems.items():
        job.note_problem(location, problem)
    notes = {location: note for location, note in listing.left_out.items() if location not in listing.problems}
    job.units = make_units(listing.sources.values(), options.shard_bytes)
    job.refresh()
    with_rows = {record.name for shard in shards if shard.footer.rows_read for record in shard.footer.files}
    findings = inspect_units(job.units, with_rows, options, job.executor)
    others = {
        unit.first.location: findings.non_inputs[unit.first.name]
        for unit in job.units
        if unit.first.name in findings.non_inputs
    }
    job.units = [unit for unit in job.units if unit.first.location not in others]
    job.summary.skipped.update(other.reason for other in others.values())
    notes |= {location: other.note for location, other in others.items() if other.note}
    job.summary.left_out = {label(location): note for location, note in notes.items()}
    for unit in job.units:
        if failure := findings.failures.get(unit.first.name):
            job.note_problem(unit.first.location, failure)
    plan = make_plan(job.units, job.shards, findings, job.absent, options, job.output.location)
    job.serial = plan.serial
    return plan


def _tasks(job: Job, files: list[list[Assignment]], schema: pa.Schema) -> list[ConvertTask]:
    def alone(assignment: Assignment) -> Assignment:
        """Leaves out the file's other pieces, or each piece would travel to its worker with the list of them all."""
        if assignment.footer.pieces > 1:
            return replace(assignment, inspection=assignment.inspection._replace(pieces=[assignment.piece]))
        return assignment

    return [ConvertTask(list(map(alone, file)), schema, job.output.place, job.options) for file in files]


def _convert(job: Job, tasks: list[ConvertTask]) -> None:
    place, summary = job.output.place, job.summary
    asked, fitting = job.options.workers or 0, job.executor.workers_that_fit(tasks)
    if fitting < min(asked, len(tasks)) and not job.options.quiet:
        say(f"using {counted(fitting, 'worker')}, not {asked}: memory holds no more for this input")
    again, miscut, written = list[ConvertTask](), list[Assignment](), set[str]()
    with progress("converting", sum(task.weight for task in tasks), job.options.quiet) as on_tick:
        for task, outcome in job.executor.run(tasks, on_tick):
            if isinstance(outcome, Failed):
                if len(task.assignments) > 1:  # One table must not cost its neighbours their rows.
                    again += task.halves()
                elif task.assignments[0].inspection.uncut:
                    miscut += task.assignments
                else:
                    for source in task.assignments[0].sources:
                        job.note_problem(source.location, outcome)
                continue
            for traceback in outcome.bugs:
                job.note_bug(traceback)
            if outcome.is_new:
                named_footers = ((footer, footer.name) for footer in outcome.footers)
                job.output.remember(placed(named_footers, place.at(outcome.name)))
                written.add(outcome.name)
                summary.converted += sum(footer.rows for footer in outcome.footers)
                summary.shards_written += 1
    if miscut:
        again += _tasks(job, [[assignment] for assignment in redo_uncut(job, miscut, written)], tasks[0].schema)
    if again:
        _convert(job, again)


def _sum_up(job: Job, kept: Kept) -> None:
    summary, units = job.summary, {source.name: unit for unit in job.units for source in unit.sources}
    footers = []
    for shard, names in kept.items():
        footer, unit = shard.footer, next((units[name] for name in names if name in units), None)
        if unit is None:
            summary.kept += footer.rows_of(names)
        elif unit.belongs_to(job.options.shard, footer.piece):
            footers.append(footer)
            summary.add(footer.rows, footer.counts)
            summary.left_out |= {label(unit.first.location): note for note in footer.counts.get("left_out", ())}
    check_limits(summary, footers, job.options)
    if summary.complete:
        summary.unmatched_rules = _unmatched_rules(job.options, [shard.footer for shard in kept])
    summary.problems = dict(sorted(summary.problems.items()))
    summary.workers_lost = job.executor.workers_lost


def _unmatched_rules(options: Options, footers: list[Footer]) -> list[str]:
    """The patterns under `[domains]` that apply to no page.

    The footers of kept rows may not say which rules applied, and then their hosts must tell.
    """
    matched = {pattern for footer in footers for pattern in footer.counts.get("rules", ())}
    unsure = [footer for footer in footers if footer.is_trimmed or footer.recipe.rows != rows_identity()]
    return [
        rule.pattern
        for rule in options.domains
        if rule.pattern not in matched
        and not any(may_have_any(footer.hosts, [fixed_ending(rule.pattern)]) for footer in unsure)
    ]


def redo_uncut(job: Job, failed: Collection[Assignment], written: Collection[str]) -> list[Assignment]:
    """Plans to convert the files of the failed pieces again, each in one piece.

    `written` names the shards of this run. A piece's shard proves that the next piece begins with a record. Shards
    after a missing piece may hold what only looked like pages, so they are deleted at once, unless an earlier run made
    them under other rules for domains. The shards before it are a version of the file that loses to the whole one.
    """
    job.refresh()
    units, uncut = {unit.first.name: unit for unit in job.units}, []
    for name, assignment in {assignment.sources[0].name: assignment for assignment in failed}.items():
        done = units[name].done
        gap = min(set(range(len(done) + 1)) - done.keys())
        own = {index: shard for index, shard in done.items() if shard.footer.recipe.key == assignment.footer.recipe.key}
        job.output.remove([shard.location for index, shard in own.items() if index > gap])
        redone = [shard for shard in done.values() if shard.name in written]
        job.summary.converted -= sum(shard.footer.rows for shard in redone)
        job.summary.shards_written -= len(redone)
        footer = replace(assignment.footer, piece=0, pieces=1, edition=assignment.footer.edition + 1)
        inspection = assignment.inspection.in_one_piece()
        uncut.append(
            replace(assignment, piece=inspection.pieces[0], inspection=inspection, footer=footer, previous=None)
        )
    return uncut
