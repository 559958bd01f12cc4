"""The entry to the job. It starts the workers before Arrow is imported here, so that the imports overlap."""

import json
import os
import sys
import time
from collections.abc import Iterable
from contextlib import closing
from typing import Any

from htmlmill.job.messages import Executor
from htmlmill.job.pool import Pool
from htmlmill.job.process import usable_cores
from htmlmill.job.ray_pool import RayPool
from htmlmill.job.summary import Summary
from htmlmill.options import Options, make_options, read_config
from htmlmill.terminal import printable, say

Location = str | os.PathLike[str]


def run(
    inputs: Location | Iterable[Location], output: Location, *, config: Location | None = None, **options: Any
) -> Summary:
    """Does what `htmlmill run` does. Raises UsageError for a wrong call and OSError if it cannot write."""
    settings = make_options(read_config(os.fspath(config)) if config else {}, options)
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    return run_job(list(map(os.fsdecode, paths)), os.fsdecode(output), settings)


def run_job(inputs: list[str], output: str, options: Options) -> Summary:
    started = time.monotonic()
    with closing(_executor(options)) as executor:
        if not os.path.exists(os.path.join(output, "_SUCCESS")):  # After a complete run there may be nothing to do.
            executor.warm_up()
        from htmlmill.job.driver import drive

        summary = drive(inputs, output, options, executor)
    summary.seconds = round(time.monotonic() - started, 3)
    for line in [] if options.quiet else summary.lines():
        print(printable(line), file=sys.stderr)
    for line in summary.errors():
        say(line)
    if options.json:
        print(json.dumps(vars(summary) | {"exit_status": summary.exit_status}, indent=2))
    return summary


def _executor(options: Options) -> Executor:
    if options.executor == "ray":
        return RayPool(options.workers, options.page_timeout)
    return Pool(options.workers or usable_cores(), options.page_timeout)
