"""Makes good the cuts that an inspection only guessed, where the reading has not proved them."""

from collections.abc import Collection
from dataclasses import replace

from htmlmill.job.plan import Assignment
from htmlmill.job.state import Job


def redo_uncut(job: Job, failed: Collection[Assignment], written: Collection[str]) -> list[Assignment]:
    """The files of the failed pieces, each in one piece. `written` names the shards of this run.

    A piece's shard proves that the next piece begins with a record. Those after a gap may hold what only looked like
    pages, so they go at once. Those before it are a version of the file that loses to the whole one.
    """
    job.refresh()
    units, uncut = {unit.first.name: unit for unit in job.units}, []
    for name, assignment in {it.sources[0].name: it for it in failed}.items():
        done = units[name].done
        gap = min(set(range(len(done) + 1)) - done.keys())
        job.output.remove([shard.location for index, shard in done.items() if index > gap])
        redone = [shard for shard in done.values() if shard.name in written]
        job.summary.converted -= sum(shard.footer.rows for shard in redone)
        job.summary.shards_written -= len(redone)
        footer = replace(assignment.footer, piece=0, pieces=1, edition=assignment.footer.edition + 1)
        inspection = assignment.inspection.in_one_piece()
        uncut.append(
            replace(assignment, piece=inspection.pieces[0], inspection=inspection, footer=footer, previous=None)
        )
    return uncut
