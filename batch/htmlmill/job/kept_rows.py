"""Looks after the rows that a run has not made: it protects those that must not go, and brings them up to date."""

from collections import defaultdict

from htmlmill.errors import ChangedError
from htmlmill.job.reconcile import Protected, pending_sources, renamed_sources
from htmlmill.job.reconvert import ReconvertTask, converted_footer, is_outdated
from htmlmill.job.shrinkage import Shrunk
from htmlmill.job.state import Job
from htmlmill.job.units import current_shards
from htmlmill.output.footer import Footer, Recipe, common_schema
from htmlmill.output.rewrite import Remains
from htmlmill.output.shards import Shard
from htmlmill.output.winners import Kept, table_versions, version_rank, winners, without
from htmlmill.sources.types import label
from htmlmill.terminal import some_of
from htmlmill.workers.progress import progress

_FEWEST_REPLACED = 5  # Fewer changed pages than this cannot show a site-wide notice.


def protect(job: Job) -> dict[Shard, Remains]:
    """Sets `job.protected`, and gives what is to remain of the shards that are spared from pruning."""
    while True:
        try:
            return _protect(job)
        except ChangedError:  # Another part of the job is tidying up too.
            before = job.shards
            job.refresh()
            if job.shards == before:
                raise


def _protect(job: Job) -> dict[Shard, Remains]:
    best = winners(job.shards, current_shards(job.units))
    best = without(best, renamed_sources(best, job.absent))
    if not all(shard.footer.recipe.setting("metadata") for shard in job.shards):  # There is nothing to compare.
        return {}
    remains = {} if pending_sources(job.units, job.options.shard) else _spared(job, best)
    spared = {shard.footer.first_name for shard in remains}
    spared_rows = sum(left.rows.true_count for left in remains.values())
    replaced = _replaced_by_notices(job, best) if job.options.max_shrink < 1 else {}
    job.protected = Protected(spared, spared_rows, replaced)
    return remains


def _spared(job: Job, best: Kept) -> dict[Shard, Remains]:
    """What must remain of the pruned tables that hold fetches which are still needed.

    A table is spared with all its pieces. A page file never is: if it has left its mirror, it has left its site.
    """
    shards = list(without(best, job.absent.deleted))
    pruned = {
        shard for shard in shards if shard.footer.first_name in job.absent.pruned and not shard.footer.of_page_files
    }
    if not pruned:
        return {}
    remains = job.make_guards(job.output, job.options, job.executor).still_needed(shards, pruned)
    names = {
        shard.footer.first_name
        for shard, left in remains.items()
        if left.rows.true_count or left.responses or left.traces
    }
    return {shard: left for shard, left in remains.items() if shard.footer.first_name in names}


def _replaced_by_notices(job: Job, best: Kept) -> Shrunk:
    """The sources that were overwritten while their site was down, each with its old shards."""
    changed = _changed_sources(job, best)
    old = list(dict.fromkeys(shard for shards in changed.values() for shard in shards))
    new = [shard for shard, names in best.items() if not names.isdisjoint(changed)]
    pages = sum(
        1 if shards[0].footer.of_page_files else sum(shard.footer.rows for shard in shards)
        for shards in changed.values()
    )
    if pages < _FEWEST_REPLACED:
        return {}
    others = [shard for shard in best if best[shard].isdisjoint(changed)]
    sites = job.make_guards(job.output, job.options, job.executor).replaced_by_notices(old, new, others)
    if sites:
        job.summary.refused_notices = some_of({site: sources.total() for site, sources in sites.items()})
    spoilt = {source for sources in sites.values() for source in sources}
    return {name: shards for name, shards in changed.items() if label(name) in spoilt}


def _changed_sources(job: Job, best: Kept) -> Shrunk:
    """The sources whose content has changed, each with the shards that hold its old rows."""
    now = {
        record.name: record for shard, names in best.items() for record in shard.footer.files if record.name in names
    }
    losers = [shard for shard in job.shards if len(best.get(shard, ())) < len(shard.footer.files)]
    sound = [
        shards for versions in table_versions(losers).values() for shards in versions if version_rank(shards).is_sound
    ]
    changed: Shrunk = {}
    page_files = [[shard] for shard in losers if shard.footer.of_page_files]
    for shards in sorted(sound + page_files, key=lambda shards: -shards[0].footer.serial):  # The oldest counts.
        footer = shards[0].footer
        for record in footer.files:
            new = now.get(record.name, record)
            if (new.size, new.checksum) != (record.size, record.checksum) and record.name not in footer.problems:
                changed[record.name] = shards
    return changed


def convert_again(job: Job, kept: Kept) -> bool:
    """Converts the kept rows again that other settings or another release made. Returns whether there were any."""
    recipe, inputs = Recipe.of(job.options), {source.name for unit in job.units for source in unit.sources}
    files, footers = defaultdict[str, Kept](dict), list[Footer]()
    for shard, names in kept.items():
        if (absent := names - inputs) and is_outdated(shard.footer, recipe):
            files[shard.location][shard] = absent
            footers.append(converted_footer(shard.footer, absent, job.options, job.serial))
        else:
            footers.append(shard.footer)
    if not files:
        return False
    schema = common_schema(footers, job.options)
    tasks = [ReconvertTask(file, schema, job.output.place, job.options, job.serial) for file in files.values()]
    with progress("converting kept rows", sum(task.weight for task in tasks), job.options.quiet, " rows") as on_tick:
        for task, failure in job.executor.run(tasks, on_tick):
            if failure:
                job.note_problem(next(iter(task.shards)).location, failure)
    job.refresh()
    return True
