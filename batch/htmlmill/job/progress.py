"""The progress bar. It is shown only on a terminal, so cron logs stay clean."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(total_bytes: int, quiet: bool) -> Iterator[Callable[[int], None] | None]:
    """Gives a function that takes the bytes done so far."""
    if quiet or not total_bytes or not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    from tqdm import tqdm

    with tqdm(total=total_bytes, unit="B", unit_scale=True, leave=False, dynamic_ncols=True, miniters=0) as bar:

        def show(done: int) -> None:
            bar.update(max(done - bar.n, 0))  # A shard that starts again does not move the bar back.

        yield show
