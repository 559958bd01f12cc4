"""What `curate`, `chunk` and `diff` do around their steps: claim the results, start the workers, and commit."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from htmlmill.curate.importing import import_tables
from htmlmill.curate.inputs import Input
from htmlmill.curate.passes import Workers
from htmlmill.curate.scratch import scratch_in, temporary_scratch
from htmlmill.options import CurateOptions, Options
from htmlmill.output.commit import SUCCESS
from htmlmill.output.result import Result
from htmlmill.terminal import printable, say
from htmlmill.workers.executor import Executor
from htmlmill.workers.inline import Inline

TASKS = "htmlmill.curate.job"
# Less than either is done before worker processes would have started.
FEW_BYTES, FEW_ROWS = 24 << 20, 50_000


class Refused(Exception):
    """Leaves the results as a failure does, so that the folders that were made for them go again."""


@contextmanager
def session(
    inputs: list[Input], results: list[Result], executor: Executor, options: CurateOptions, config: str | None
) -> Iterator[Workers]:
    """Unless the block raises Refused, the results are committed after it. The first is the one that make waits for."""
    locations = sorted({table.location for table in inputs})
    for index, result in enumerate(results):
        for location in [*locations, *(it.location for it in results[:index])]:
            result.keep_apart_from(location)
    with suppress(Refused):
        with ExitStack() as stack:
            for result in results:
                stack.enter_context(result.claimed(None if options.quiet else say))
            # The usual folder for temporary files is often small, and no other machine sees it.
            is_beside = results[0].is_local or options.executor == "ray"
            with stack.enter_context(ExitStack()) as work:
                with results[0].place.changing():
                    place = results[0].place
                    scratch = work.enter_context(
                        scratch_in(place.storage, place.folder) if is_beside else temporary_scratch()
                    )
                work.callback(executor.close)  # No worker may write on while the files are cleared away.
                workers = Workers(
                    Inline() if options.executor == "local" and is_little(inputs) else executor, scratch, options.quiet
                )
                import_tables(inputs, workers)
                yield workers
            for result in reversed(results):
                result.commit()
        for result in results:
            result.stamp([*locations, *(f"{it}/{SUCCESS}" for it in locations), *options.drop_urls], config)


def is_little(inputs: list[Input]) -> bool:
    ranges = [row_range for table in inputs for row_range in table.ranges]
    unread = [file.entry.size for table in inputs if not table.ranges for file in table.files if file.entry]
    size = sum(it.count * it.row_bytes[0] for it in ranges) + 4 * sum(unread)  # Text packs to about a quarter.
    return size < FEW_BYTES and sum(it.count for it in ranges) < FEW_ROWS


def announce(summary: Any, started: float, options: Options) -> None:
    """Warnings are printed even by a quiet call, so that cron sends them."""
    summary.seconds = round(time.monotonic() - started, 3)
    for line in [] if options.quiet else summary.lines():
        print(printable(line), file=sys.stderr)
    for line in filter(None, [*summary.warnings, summary.refused]):
        say(line)
    if options.json:
        print(json.dumps(vars(summary) | {"exit_status": summary.exit_status}, indent=2))


def shrinkage(before: int, after: int, max_shrink: float, noun: str = "pages") -> str:
    """How a corpus would shrink, if that is more than is allowed."""
    if before and (before - after) / before > max_shrink:
        return f"from {before:,} {noun} to {after:,}, more than --max-shrink allows"
    return ""
