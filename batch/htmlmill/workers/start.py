"""Starts the executor that the options name."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from htmlmill.options import JobOptions, Options
from htmlmill.workers.executor import Executor
from htmlmill.workers.inline import Inline
from htmlmill.workers.machine import usable_cores
from htmlmill.workers.pool import Pool
from htmlmill.workers.worker import tune_process


@contextmanager
def executor_for(options: JobOptions, module: str, own_process: bool) -> Iterator[Executor]:
    """Starts the executor, and closes it afterwards.

    `module` has the tasks. `own_process` says that this process was started for the job, and has not used Arrow.
    """
    executor: Executor
    timeout = getattr(options, "page_timeout", Options.page_timeout)
    if options.executor == "inline":
        executor = Inline()
    elif options.executor == "ray":
        from htmlmill.workers.ray_pool import RayPool

        executor = RayPool(options.workers, timeout, module)
    else:
        executor = Pool(options.workers or usable_cores(), timeout, module)
    with closing(executor):
        if own_process and isinstance(executor, Pool):
            tune_process()
            if sys.platform == "linux":  # On macOS, system libraries do not survive a fork.
                executor.fork_workers()
        yield executor
