"""One run, from top to bottom: list the inputs, plan, convert, settle, count."""

from contextlib import suppress

from htmlmill.job.messages import Executor, Failed
from htmlmill.job.output import Output
from htmlmill.job.plan import Plan, make_plan
from htmlmill.job.progress import progress
from htmlmill.job.settle import Settled, settle
from htmlmill.job.shards import Shard
from htmlmill.job.summary import HARMLESS, Summary
from htmlmill.options import Options
from htmlmill.sources.find import find_sources
from htmlmill.sources.model import label


def drive(inputs: list[str], destination: str, options: Options, executor: Executor) -> Summary:
    output = Output(destination, options.shard)
    output.check()
    listing = find_sources(inputs, output.locations)
    summary = Summary(label(output.location))
    with output.claimed():
        plan = make_plan(listing, output, options, executor)
        try:
            output.prepare()
            if plan.problems or not all(unit.is_whole for unit in plan.units):
                output.mark(complete=False)
            _convert(plan, output, executor, summary)
            settled = settle(plan, output, executor)
        except BaseException:
            executor.close()
            if output.is_local:  # A remote store may be what hangs. The next run sweeps it.
                with suppress(OSError):
                    output.sweep()
            raise
    summary.skipped.update(listing.skipped)
    summary.workers_lost = executor.workers_lost
    _count(plan, settled, summary)
    return summary


def _convert(plan: Plan, output: Output, executor: Executor, summary: Summary) -> None:
    with progress(sum(task.weight for task in plan.tasks), plan.options.quiet) as on_tick:
        for task, outcome in executor.run(plan.tasks, on_tick):
            if isinstance(outcome, Failed):
                plan.problems |= {source.location: outcome.reason for source in task.sources}
            elif outcome.is_new:
                output.remember(Shard(outcome.name, output.place.at(outcome.name), outcome.footer))
                summary.converted += outcome.footer.rows
                summary.shards_written += 1


def _count(plan: Plan, settled: Settled, summary: Summary) -> None:
    units = {source.name: unit for unit in plan.units for source in unit.sources}
    for shard, names in settled.kept.items():
        footer, unit = shard.footer, next((units[name] for name in names if name in units), None)
        if unit is None:
            summary.kept += min(footer.rows, len(names)) if footer.loose else footer.rows
        elif plan.is_mine(unit, footer.piece):
            summary.rows += footer.rows
            summary.status.update(footer.counts["status"])
            summary.encoding_source.update(footer.counts["encoding_source"])
            summary.skipped.update(footer.counts.get("skipped", {}))
            effort = footer.counts.get("decoder", {})
            summary.cache_hits += effort.get("cache_hits", 0)
            summary.detector_calls += effort.get("detector_calls", 0)
            summary.overruled_labels += effort.get("overruled_labels", 0)
    summary.failed = sum(count for status, count in summary.status.items() if status not in HARMLESS)
    summary.too_many_failed = summary.failed / max(summary.rows, 1) > plan.options.max_failed
    summary.problems = {label(location): reason for location, reason in sorted(plan.problems.items())}
    summary.pruned, summary.shards_removed, summary.complete = len(plan.pruned), settled.removed, settled.complete
