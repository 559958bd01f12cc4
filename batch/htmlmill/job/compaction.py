"""Replaces shards by copies that hold less. The footers stay, so `run` still knows every source that it has read.

A copy is committed before its original goes, so a kill leaves both. A hidden file then says that nothing else is wrong
with the output, so that `compact` can carry on without a run.
"""

from collections import defaultdict
from collections.abc import Mapping

from htmlmill.errors import JobError
from htmlmill.output.outputs import Output
from htmlmill.output.rewrite import Remains, RewriteTask, stored_schema
from htmlmill.output.shards import Shard
from htmlmill.output.winners import Kept, winners
from htmlmill.workers.executor import Executor, Failed


def rewrite_files(
    output: Output, files: list[list[Shard]], remains: Mapping[Shard, Remains], executor: Executor
) -> None:
    """Replaces files of shards by copies that hold only their `remains`. The output must be complete.

    `files` lists the shards of each new file. If it has one shard of an old file, it must have them all.
    """
    if not files:
        return
    output.mark_compacting(True)
    _rewrite(output, [{shard: _names(shard) for shard in file} for file in files], remains, executor)
    _end(output)


def settle(output: Output, executor: Executor) -> None:
    """Leaves one copy of each shard after a kill."""
    shards = output.shards()
    kept = winners(shards)
    by_file, losers = defaultdict[str, Kept](dict), set[str]()
    for shard in shards:
        if shard in kept:
            by_file[shard.location][shard] = kept[shard]
        else:
            losers.add(shard.location)
    output.remove(sorted(losers - by_file.keys()))
    _rewrite(output, [by_file[location] for location in sorted(losers & by_file.keys())], {}, executor)
    _end(output)


def _names(shard: Shard) -> set[str]:
    return {record.name for record in shard.footer.files}


def _rewrite(output: Output, files: list[Kept], remains: Mapping[Shard, Remains], executor: Executor) -> None:
    tasks = [
        RewriteTask(
            file,
            stored_schema(output.storage, next(iter(file)).location),
            output.place,
            output.single_file,
            remains={shard: remains[shard] for shard in file if shard in remains},
            layout=next(iter(file)).footer.layout,
        )
        for file in files
    ]
    for task, failure in executor.run(tasks):
        if failure:
            reason = failure.reason if isinstance(failure, Failed) else failure
            raise JobError(f"cannot compact {output.location}: {reason}")
        output.remove(sorted({shard.location for shard in task.shards} - {task.target}))


def _end(output: Output) -> None:
    output.sweep()
    output.mark(complete=True)
    output.mark_compacting(False)
