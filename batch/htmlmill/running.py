"""The entry to `run`. It stands above `corpus/`, from which it gives the job its guards.

It starts the workers before this process uses Arrow, which costs them the least time.
"""

import json
import os
import sys
import time
from collections.abc import Iterable
from typing import Any

from htmlmill.job.summary import Summary
from htmlmill.options import Options, options_of_call
from htmlmill.records import Location
from htmlmill.terminal import printable, say, say_bug
from htmlmill.workers.start import executor_for

_TASKS = "htmlmill.job.convert"


def run(
    inputs: Location | Iterable[Location], output: Location, *, config: Location | None = None, **options: Any
) -> Summary:
    """Does what `htmlmill run` does. Raises UsageError for a wrong call and OSError if it cannot write."""
    settings = options_of_call(options | {"config": config}, Options)
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    return run_job(
        list(map(os.fsdecode, paths)), os.fsdecode(output), settings, os.fsdecode(config) if config else None
    )


def run_job(inputs: list[str], output: str, options: Options, config: str | None, own_process: bool = False) -> Summary:
    """`own_process` says that this process was started for the job and has done nothing else."""
    started = time.monotonic()
    with executor_for(options, _TASKS, own_process) as executor:
        executor.warm_up()
        from htmlmill.job.driver import drive

        summary = drive(inputs, output, options, executor, config, _guards)
    summary.seconds = round(time.monotonic() - started, 3)
    for line in [] if options.quiet else summary.lines():
        print(printable(line), file=sys.stderr)
    for traceback in summary.bugs:
        say_bug(traceback)
    for line in summary.errors():
        say(line)
    if options.json:
        print(json.dumps(vars(summary) | {"exit_status": summary.exit_status}, indent=2))
    return summary


def _guards(*given: Any) -> Any:
    """Most runs need none, and so do not import them."""
    from htmlmill.corpus.guards import Guards

    return Guards(*given)
