"""What all the commands do around their steps: start the workers, claim the results, commit, and announce."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from htmlmill.corpus.engine.scratch import Scratch, scratch_in, temporary_scratch
from htmlmill.corpus.engine.tasks import Workers
from htmlmill.corpus.summary import CommandSummary, CorpusSummary
from htmlmill.corpus.tables.importing import import_tables
from htmlmill.corpus.tables.inputs import Input, open_input
from htmlmill.errors import UsageError
from htmlmill.job.limits import FEWEST_TO_JUDGE, shrinks_too_far
from htmlmill.options import JobOptions
from htmlmill.output.commit import SUCCESS, Workplace
from htmlmill.output.result import Result
from htmlmill.records import Location
from htmlmill.storage import Local
from htmlmill.terminal import listed, printable, say
from htmlmill.workers.executor import Executor
from htmlmill.workers.inline import Inline
from htmlmill.workers.start import executor_for

# An input that is under both is done before worker processes would have started.
FEW_BYTES, FEW_ROWS = 24 << 20, 50_000
MOST_COPIED_BYTES = 512 << 20  # So much is gone again before the system would write it to disk.
SHRINK_ADVICE = "run once with --max-shrink 100% if this is meant"

S = TypeVar("S", bound=CommandSummary)


class Refused(Exception):
    """Ends a command without writing. As after a failure, the folders that were made for its results are removed."""


@dataclass(frozen=True)
class Invocation:
    """How a command was called."""

    config: str | None = None
    own_process: bool = False
    """This process was started for the command, and has done nothing else."""


def paths_of(tables: Location | Iterable[Location]) -> list[str]:
    return list(map(os.fsdecode, [tables] if isinstance(tables, str | os.PathLike) else tables))


def open_inputs(spellings: list[str]) -> list[Input]:
    """Opens the tables. One that is named twice counts once."""
    if not spellings:
        raise UsageError("name at least one table, such as a folder that `htmlmill run` or `htmlmill curate` wrote")
    return list({(table.files[0].storage, table.location): table for table in map(open_input, spellings)}.values())


@dataclass
class Session:
    options: JobOptions
    invocation: Invocation
    executor: Executor
    started: float

    @contextmanager
    def writing(
        self, inputs: list[Input], results: list[Result], other_files: Sequence[str] = (), is_slow: bool = False
    ) -> Iterator[Workers]:
        """Claims the results, gives the workers, and commits the results after the block, unless that raises Refused.

        The first result is the one that make waits for. The `other_files` are prerequisites besides the inputs.
        `is_slow` says that even a few rows are worth the workers.
        """
        locations = sorted({table.location for table in inputs})
        for index, result in enumerate(results):
            for location in [*locations, *(earlier.location for earlier in results[:index])]:
                result.keep_apart_from(location)
        with suppress(Refused):
            with ExitStack() as claims:
                for result in results:
                    claims.enter_context(result.claimed(None if self.options.quiet else say))
                with workers_beside(results[0].place, inputs, self.options, self.executor, is_slow) as workers:
                    import_tables(inputs, workers)
                    yield workers
                for result in reversed(results):
                    result.commit()
            prerequisites = [*locations, *(f"{location}/{SUCCESS}" for location in locations), *other_files]
            for result in results:
                result.stamp(prerequisites, self.invocation.config)

    def announce(self, summary: S) -> S:
        """Prints the summary. Warnings are printed even by a quiet call, so that cron sends them."""
        summary.seconds = round(time.monotonic() - self.started, 3)
        for line in [] if self.options.quiet else summary.lines():
            print(printable(line), file=sys.stderr)
        for line in filter(None, [*summary.warnings, summary.refused]):
            say(line)
        if self.options.json:
            figures = {name: value for name, value in vars(summary).items() if name != "details"}
            print(json.dumps(figures | {"exit_status": summary.exit_status}, indent=2))
        return summary


@contextmanager
def session(options: JobOptions, invocation: Invocation, module: str) -> Iterator[Session]:
    """Starts the executor for a command. `module` has the command's tasks."""
    started = time.monotonic()
    with executor_for(options, module, invocation.own_process) as executor:
        yield Session(options, invocation, executor, started)


@contextmanager
def workers_beside(
    place: Workplace, inputs: list[Input], options: JobOptions, executor: Executor, is_slow: bool = False
) -> Iterator[Workers]:
    """Gives workers whose scratch files are in a claimed folder.

    The usual folder for temporary files is often small, and no other machine sees it.
    """
    is_beside = isinstance(place.storage, Local) or options.executor == "ray"
    with ExitStack() as stack:
        with place.changing():
            name = f".htmlmill-scratch-{place.part[0]}"
            scratch = stack.enter_context(
                scratch_in(place.storage, place.at(name)) if is_beside else temporary_scratch()
            )
        try:
            yield _workers(inputs, options, executor, scratch, is_slow)
        except BaseException:
            executor.close()  # No worker may write on while the files are cleared away.
            raise


def _workers(
    inputs: list[Input], options: JobOptions, executor: Executor, scratch: Scratch, is_slow: bool = False
) -> Workers:
    ranges = [row_range for table in inputs for row_range in table.ranges]
    unread = [file.entry.size for table in inputs if not table.ranges for file in table.files if file.entry]
    size = sum(row_range.count * row_range.row_bytes[0] for row_range in ranges) + 4 * sum(unread)  # Compressed 4:1.
    is_little = size < FEW_BYTES and sum(row_range.fetches for row_range in ranges) < FEW_ROWS
    is_inline = is_little and options.executor == "local" and not is_slow
    held = sum(row_range.count * row_range.row_bytes[1] for row_range in ranges) + 4 * sum(unread)
    scratch = replace(
        scratch, may_spill=not is_little, has_room_for_copies=scratch.is_local and held < MOST_COPIED_BYTES
    )
    return Workers(Inline() if is_inline else executor, scratch, options.quiet)


@contextmanager
def reading_workers(inputs: list[Input]) -> Iterator[Workers]:
    """Gives workers with temporary scratch files, for a command that only looks at the inputs."""
    options = JobOptions(quiet=True)
    with temporary_scratch() as scratch, executor_for(options, __name__, own_process=False) as executor:
        yield _workers(inputs, options, executor, scratch)


def refuse_shrinkage(summary: CorpusSummary, size: int, noun: str, max_shrink: float) -> None:
    """Raises Refused if a result of this size, in pages or chunks, is too small."""
    advice = f"check the crawl and the filters, or {SHRINK_ADVICE}"
    before = summary.previous_rows or 0
    if shrinks_too_far(before, size, max_shrink):
        loss = f"from {before:,} {noun} to {size:,}, more than --max-shrink allows"
        result = "corpus" if noun == "pages" else "output"
        summary.refused = f"the {result} would shrink {loss}, so it is left as it was; {advice}"
    elif not size and summary.rows_in >= FEWEST_TO_JUDGE and max_shrink < 1:  # A new name has no result before it.
        summary.refused = f"all rows would be dropped ({listed(summary.dropped)}), so nothing was written; {advice}"
    if summary.refused:
        raise Refused
